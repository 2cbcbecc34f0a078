"""K-means: every point belongs to the nearest of k centres."""

from lib.ui.shell import page, screen
from lib.ui.tables import segments, source

page.start("kmeans")
table = source.choose()
shown = screen.live(table)
segments.find_row(shown)
screen.views(shown, segments=segments.name_and_download)
