"""Principal component analysis: a few directions that keep most of the variance."""

from lib.ui.shell import page, screen
from lib.ui.tables import segments, source

page.start("pca")
table = source.choose()
screen.views(screen.live(table), scores=segments.download_scores)
