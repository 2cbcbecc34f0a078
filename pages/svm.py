"""SVM classification: the widest road between the classes."""

from lib.ui.frame import page, screen
from lib.ui.tables import predicting, probes, searching, source, testing

page.start("svm")
table = testing.with_test_file(source.choose())
shown = screen.live(table)
searching.offer(shown)
screen.views(shown, picture=probes.edit, predict=predicting.show)
