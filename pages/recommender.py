"""The recommender: what people rated or bought suggests what to try next."""

from lib.ui.frame import page, screen
from lib.ui.ratings import downloads, source, stars

page.start("recommender")
ratings = source.choose()
shown = screen.live(ratings)
screen.views(shown, beside=stars.form if shown.settings.visitor else None, picture=downloads.offer)
