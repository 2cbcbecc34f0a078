"""Grid search: try every combination of settings by cross-validation, and test the winner once."""

from lib.ui.frame import page, screen
from lib.ui.tables import source

page.start("grid_search")
table = source.choose()
shown = screen.live(table)
screen.views(shown)
