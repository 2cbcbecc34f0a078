"""SVM classification: the widest road between the classes."""

from lib.ui.frame import page, screen
from lib.ui.tables import predicting, probes, source

page.start("svm")
table = source.choose()
shown = screen.live(table)
screen.views(shown, picture=probes.edit, predict=predicting.show)
