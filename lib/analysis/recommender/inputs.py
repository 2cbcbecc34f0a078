"""The recommender's ratings and settings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lib.analysis import sources
from lib.analysis.form import Context, Form
from lib.analysis.settings import Choice, Flag, Name, Number, Texts, setting
from lib.data import rating_samples
from lib.data.ratings import Ratings, Reading
from lib.i18n import N_
from lib.ml import recommender
from lib.ml.recommender import rating_matrix
from lib.ml.recommender.rating_matrix import RatingMatrix

SAMPLES = {"tastes": N_("300 viewers (synthetic)"), "tiny": N_("7 viewers (synthetic)")}
METHODS = {"tuned": N_("Tuned"), "textbook": N_("Textbook")}
SIMILARITIES = {"pearson": N_("Pearson"), "euclidean": N_("Euclidean")}
LAYOUTS = {"long": N_("One rating"), "users": N_("A user's ratings"), "items": N_("An item's ratings")}
# These name users and items, so they lose their meaning when the file is read another way.
NAMES = ("user", "other", "rated", "place")


def _layout(context: Context) -> dict[str, Any]:
    detected = context.data.reading.layout
    # Nothing in a matrix proves which way round it is, so its switch stays in sight.
    return {"default": detected, "place": "more" if detected == "long" else "data"}


def _role(label: str, help: str, position: int) -> Any:
    def adapt(context: Context) -> dict[str, Any] | None:
        found: Ratings = context.data
        if context["layout"] != "long" or not found.reading.roles:
            return None
        return {"options": {name: name for name in found.columns}, "default": found.reading.roles[position]}

    return setting(Name(label, help), place="more", scope="reading", resets=NAMES, adapt=adapt)


def _encoding(context: Context) -> dict[str, Any] | None:
    detected = context.data.reading.encoding
    return {"default": detected, "options": {detected: detected, **sources.ENCODINGS}} if detected else None


@dataclass(frozen=True)
class Layout:
    """How an uploaded file is read. Adapts to the `Ratings` as they were detected."""

    layout: str = setting(
        Choice(N_("A row of the file holds"), N_("Change this if users and items are mixed up."), options=LAYOUTS),
        in_a_row=False,
        scope="reading",
        resets=NAMES,
        adapt=_layout,
    )
    user_column: str = _role(N_("User column"), N_("Who gave the rating."), 0)
    item_column: str = _role(N_("Item column"), N_("What was rated."), 1)
    rating_column: str = _role(N_("Rating column"), N_("A number: higher is better."), 2)
    encoding: str | None = setting(
        Choice(N_("Encoding"), N_("Change this if names look garbled."), options=sources.ENCODINGS, in_a_row=False),
        place="more",
        scope="reading",
        resets=NAMES,
        adapt=_encoding,
    )

    def beyond(self, detected: Reading) -> Reading:
        """What the user wants read otherwise than it was detected."""
        roles = (self.user_column, self.item_column, self.rating_column)
        return Reading(
            self.layout if self.layout != detected.layout else None,
            roles if all(roles) and roles != detected.roles else None,
            self.encoding if self.encoding != detected.encoding else None,
        )


@dataclass(frozen=True)
class Inputs:
    ratings: Ratings
    matrix: RatingMatrix
    users: dict[str, str]  # in the order in which they are listed, with 2 before 10


def prepare(form: Form, data: Ratings | None, default: str) -> Inputs:
    ratings = data or rating_samples.load(sources.sample_id(form, SAMPLES, default))
    return Inputs(ratings, *form.compute(_indexed, ratings))


def _indexed(ratings: Ratings) -> tuple[RatingMatrix, dict[str, str]]:
    matrix = rating_matrix.of(ratings)
    users = sorted(matrix.users, key=lambda name: (len(name), name) if name.isdigit() else (np.inf, name))
    return matrix, dict(zip(users, users, strict=True))


def _user(context: Context) -> dict[str, Any] | None:
    """The default is the first user who has an item left to rate."""
    matrix, users = context.data.matrix, context.data.users
    finished = set(matrix.users[np.diff(matrix.by_user.indptr) == len(matrix.items)])
    default = next((user for user in users if user not in finished), matrix.users[0])
    return None if context["visitor"] else {"options": users, "default": default}


@dataclass(frozen=True)
class Settings:
    """Adapts to `Inputs`."""

    visitor: bool = setting(Flag(N_("Rate a few yourself"), N_("Give some items stars, and get a list of your own.")))
    user: str = setting(Name(N_("Recommend for"), N_("The user whose list is shown.")), adapt=_user)
    rated: tuple[str, ...] = setting(Texts(), scope="names")
    method: str = setting(
        Choice(
            N_("Method"),
            N_("Textbook ranks by the neighbours' mean rating. Tuned also weighs how much evidence there is."),
            recommender.Model.method,
            options=METHODS,
        )
    )
    similarity: str = setting(
        Choice(
            N_("Similarity"),
            N_("Pearson asks whether two users' ratings rise and fall together, Euclidean whether they are equal."),
            recommender.Model.similarity,
            options=SIMILARITIES,
        )
    )
    n_neighbors: int = setting(
        Number(
            N_("Neighbours"),
            N_("How many similar users the tuned method listens to. The textbook method listens to all."),
            recommender.N_NEIGHBORS,
            low=1,
            high=300,
            whole=True,
        ),
        adapt=lambda context: {} if context["method"] == "tuned" else {"place": "more"},
    )
    seed: int = setting(sources.SEED)
    place: int = setting(Number(default=1, low=1, high=10, whole=True), place="", scope="names")
    other: str = setting(
        Name(
            N_("Compare with"), N_("Any user. The first of the pair is chosen in the sidebar."), blank=N_("The nearest")
        ),
        place="neighbours",
        adapt=lambda context: {"options": context.data.users},
    )


def own_ratings(matrix: RatingMatrix, texts: tuple[str, ...]) -> tuple[dict[str, float], list[str]]:
    """The visitor's ratings, each written as `4:Title`, and the texts that rate no item of this data."""
    rated, unknown = {}, []
    for text in texts:
        number, _colon, item = text.partition(":")
        rating = pd.to_numeric(number, errors="coerce")
        if item in matrix.items and matrix.low <= rating <= matrix.high:
            rated[item] = float(rating)
        else:
            unknown.append(text)
    return rated, unknown
