"""The recommender: what people rated or bought suggests what to try next."""

from lib.ui import ratings
from lib.ui.shell import page, screen

page.start("recommender")
shown = screen.live(ratings.choose())
screen.views(shown, beside=ratings.offer_rating if shown.settings.visitor else None, picture=ratings.offer_downloads)
