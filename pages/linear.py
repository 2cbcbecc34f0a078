"""Linear models: one weight for each column, which can be read as an equation."""

from lib.ui.shell import page, screen
from lib.ui.tables import predicting, source

page.start("linear")
table = source.with_test_file(source.choose())
screen.views(screen.live(table), predict=predicting.show)
