"""Grid search: try every combination of settings by cross-validation, and test the winner once."""

from lib.ui.shell import page, screen
from lib.ui.tables import predicting, source

page.start("grid_search")
table = source.with_test_file(source.choose())
shown = screen.live(table)
screen.views(shown, predict=predicting.show)
