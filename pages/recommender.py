"""The recommender: what people rated or bought suggests what to try next."""

from lib.ui.ratings import downloads, source, stars
from lib.ui.shell import page, screen

page.start("recommender")
ratings = source.choose()
shown = screen.live(ratings)
screen.views(shown, beside=stars.form if shown.settings.visitor else None, picture=downloads.offer)
