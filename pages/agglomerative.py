"""Agglomerative clustering: merge the closest two clusters, again and again."""

from lib.ui.shell import page, screen
from lib.ui.tables import segments, source

page.start("agglomerative")
table = source.choose()
shown = screen.live(table)
segments.find_row(shown)
screen.views(shown, segments=segments.name_and_download)
