"""Grid search: try every combination of settings by cross-validation, and test the winner once."""

from lib.ui.frame import page, screen
from lib.ui.tables import predicting, source, testing

page.start("grid_search")
table = testing.with_test_file(source.choose())
shown = screen.live(table)
screen.views(shown, predict=predicting.show)
