"""SVM regression: the flattest curve that keeps most points inside a tube."""

from lib.ui.shell import page, screen
from lib.ui.tables import predicting, searching, source

page.start("svr")
table = source.with_test_file(source.choose())
shown = screen.live(table)
searching.offer(shown)
screen.views(shown, predict=predicting.show)
