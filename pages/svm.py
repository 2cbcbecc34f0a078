"""SVM classification: the widest road between the classes."""

from lib.ui.shell import page, screen
from lib.ui.tables import predicting, probes, searching, source

page.start("svm")
table = source.with_test_file(source.choose())
shown = screen.live(table)
searching.offer(shown)
screen.views(shown, picture=probes.edit, predict=predicting.show)
