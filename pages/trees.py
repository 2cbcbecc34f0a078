"""Trees: one that can be read as rules, a forest of them, or boosting."""

from lib.ui.shell import page, screen
from lib.ui.tables import predicting, source

page.start("trees")
table = source.with_test_file(source.choose())
screen.views(screen.live(table), predict=predicting.show)
