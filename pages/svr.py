"""SVM regression: the flattest curve that keeps most points inside a tube."""

from lib.ui.frame import page, screen
from lib.ui.tables import predicting, searching, source, testing

page.start("svr")
table = testing.with_test_file(source.choose())
shown = screen.live(table)
searching.offer(shown)
screen.views(shown, predict=predicting.show)
