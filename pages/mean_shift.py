"""Mean shift: windows climb to the peaks of the density, and each peak is a cluster."""

from lib.ui.shell import page, screen
from lib.ui.tables import segments, source

page.start("mean_shift")
table = source.choose()
shown = screen.live(table)
segments.find_row(shown)
screen.views(shown, segments=segments.name_and_download)
