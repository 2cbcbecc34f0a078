"""Nearest neighbours: a row is judged by the training rows that are most like it."""

from lib.ui.shell import page, screen
from lib.ui.tables import predicting, source

page.start("neighbours")
table = source.with_test_file(source.choose())
screen.views(screen.live(table), predict=predicting.show)
