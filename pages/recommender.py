"""The recommender: people who agreed in the past suggest what to try next."""

from lib.ui.frame import page, screen
from lib.ui.ratings import source, stars

page.start("recommender")
ratings = source.choose()
shown = screen.live(ratings)
screen.views(shown, beside=stars.form if shown.settings.visitor else None)
