"""SVM regression: the flattest curve that keeps most points inside a tube."""

from lib.ui.frame import page, screen
from lib.ui.tables import predicting, source

page.start("svr")
table = source.choose()
shown = screen.live(table)
screen.views(shown, predict=predicting.show)
