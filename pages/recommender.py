"""The recommender: people who agreed in the past suggest what to try next."""

import streamlit as st

from lib.errors import UserError
from lib.export.scripts.recommender import script
from lib.i18n import N_, _
from lib.ml import recommender
from lib.ml.recommender import rating_matrix
from lib.settings import Choice, Flag, Number, Setting
from lib.ui import controls, page, ratings_list, ratings_panels, ratings_people, ratings_source
from lib.ui.runtime.compute import compute

VISITOR = Flag(
    "visitor",
    N_("Rate a few yourself"),
    N_("Give some items stars, and get a list of your own."),
    default=False,
)
USER = Setting("user", N_("Recommend for"), N_("The user whose list is shown."))
METHOD = Choice(
    "method",
    N_("Method"),
    N_("Textbook ranks by the neighbours' mean rating. Tuned also weighs how much evidence there is."),
    default="tuned",
    options=ratings_panels.METHODS,
)
SIMILARITY = Choice(
    "similarity",
    N_("Similarity"),
    N_("Pearson asks whether two users' ratings rise and fall together, Euclidean whether they are equal."),
    default="pearson",
    options=ratings_panels.SIMILARITIES,
)
N_NEIGHBORS = Number(
    "n_neighbors",
    N_("Neighbours"),
    N_("How many similar users the tuned method listens to. The textbook method listens to all."),
    default=recommender.N_NEIGHBORS,
    low=1,
    high=300,
    whole=True,
)

page.start(_("Recommender"))
ratings = ratings_source.ratings()
matrix = compute(rating_matrix.of, ratings)

with controls.main():
    visiting = controls.flag(VISITOR)
    who = ratings_people.own_ratings(matrix) if visiting else ratings_people.user(USER, matrix)
    method, similarity = controls.choice(METHOD), controls.choice(SIMILARITY)
with controls.main() if method == "tuned" else controls.more():
    n_neighbors = controls.integer(N_NEIGHBORS)
seed = controls.seed()

# One person's list takes milliseconds: less than sending the matrix to a worker would.
advice = recommender.advise(recommender.Model(matrix, method, similarity, n_neighbors), who)
top = recommender.top_list(advice)

with st.container():
    if top.empty:
        page.say(_("This user has rated every item, so there is nothing left to recommend."))
    else:
        ratings_list.scores(advice, top)
        page.say(ratings_list.meaning(advice, top), ratings_list.caution(advice))
form, picture = st.columns([2, 3], gap="large") if visiting else (None, st.container())
if form and isinstance(who, dict):
    with form:
        ratings_people.rating_form(matrix, who)
with picture:
    if not top.empty:
        ratings_list.chart(advice, top)
page.note(*ratings_source.about(ratings, matrix))

tab, place = page.tabs(
    why=_("Why"), neighbours=_("Neighbours"), evaluate=_("Evaluate"), learn=_("Learn"), code=_("Code")
)
with place, page.section():
    if tab == "neighbours":
        ratings_panels.neighbours(advice, who)
    elif tab == "evaluate":
        ratings_panels.evaluation(ratings, n_neighbors, seed)
    elif tab == "learn":
        ratings_panels.learn()
    elif top.empty:
        raise UserError("There is no list to explain. Choose a user who has not rated every item.")
    elif tab == "why":
        ratings_list.why(advice, top)
    else:
        page.code(script(ratings.frame, advice))
