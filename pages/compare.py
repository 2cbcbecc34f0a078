"""The four clusterers on the same data."""

from lib.ui.shell import page, screen
from lib.ui.tables import source

page.start("compare")
table = source.choose()
shown = screen.live(table)
screen.views(shown)
