"""DBSCAN: clusters are dense regions, and what is left over is noise."""

from lib.ui.shell import page, screen
from lib.ui.tables import segments, source

page.start("dbscan")
table = source.choose()
shown = screen.live(table)
segments.find_row(shown)
screen.views(shown, segments=segments.name_and_download)
