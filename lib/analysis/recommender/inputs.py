"""The recommender's ratings and settings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lib.analysis import sources
from lib.analysis.blocks import Cure
from lib.analysis.form import Context, Form
from lib.analysis.result import Finding
from lib.analysis.settings import Choice, Flag, Name, Number, Texts, setting
from lib.data import rating_samples
from lib.data.ratings import Format, Ratings, baskets, long_tables
from lib.i18n import N_
from lib.ml import recommender
from lib.ml.recommender import rating_matrix
from lib.ml.recommender.model import N_NEIGHBORS, default_method
from lib.ml.recommender.rating_matrix import RatingMatrix
from lib.ml.recommender.search import find_items

SAMPLES = {"tastes": N_("300 viewers (synthetic)"), "tiny": N_("7 viewers (synthetic)")}
METHODS = {"tuned": N_("Tuned"), "textbook": N_("Textbook"), "items": N_("Items")}
SIMILARITIES = {"pearson": N_("Pearson"), "euclidean": N_("Euclidean")}
LAYOUTS = {
    "long": N_("One user and one item"),
    "lists": N_("One user, with a list of items in one cell"),
    "baskets": N_("The items of one shopping basket"),
    "named": N_("A name, then a basket's items"),
    "users": N_("One user, with a column for each item"),
    "items": N_("One item, with a column for each user"),
}
VALUES = {"ratings": N_("Ratings"), "counts": N_("Counts")}
# The page opens on a user whose list shows enough items with some evidence. Only the first few users are tried.
USERS_TRIED, ENOUGH_ITEMS, LEAST_EVIDENCE = 20, 3, 0.01
# These name users and items, so they lose their meaning when the file is read another way.
NAMES = ("user", "other", "rated", "place", "item")


def _layout(context: Context) -> dict[str, Any]:
    detected = context.data.reading.layout
    # Nothing in a matrix proves which way round it is, so its switch stays in sight.
    return {"default": detected, "place": "more" if detected == "long" else "data"}


def _role(label: str, help: str, position: int, blank: str = "") -> Any:
    def adapt(context: Context) -> dict[str, Any] | None:
        found: Ratings = context.data
        if context["layout"] not in long_tables.LAYOUTS or not found.reading.roles:
            return None
        options, place = {name: name for name in found.columns}, "data" if found.unsure else "more"
        return {"options": options, "default": found.reading.roles[position], "place": place}

    return setting(Name(label, help, blank=blank), scope="reading", resets=NAMES, adapt=adapt)


def _values(context: Context) -> dict[str, Any] | None:
    """Whether the numbers are ratings or counts is asked only if the file has numbers."""
    found: Ratings = context.data
    if context["layout"] in baskets.LAYOUTS:
        return None
    if context["layout"] in long_tables.LAYOUTS and found.reading.roles and not context["rating_column"]:
        return None
    if found.reading.roles and context["rating_column"] != found.reading.roles[2]:
        return {"default": "counts" if context["rating_column"] in found.count_columns else "ratings"}
    return {"default": "counts" if found.is_log else "ratings"}


def _date(context: Context) -> dict[str, Any] | None:
    found: Ratings = context.data
    if context["layout"] not in long_tables.LAYOUTS or len(found.columns) < 3:
        return None
    return {"options": {name: name for name in found.columns}, "default": found.reading.time}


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
    user_column: str = _role(N_("User column"), N_("The column that says who rated, bought or played."), 0)
    item_column: str = _role(N_("Item column"), N_("The column that says what was rated, bought or played."), 1)
    rating_column: str = _role(
        N_("Rating or count column"),
        N_("The column with the rating, or with how much was bought or played."),
        2,
        N_("None"),
    )
    values: str | None = setting(
        Choice(
            N_("The numbers are"),
            N_(
                "Say whether the numbers are ratings or counts. A low rating means that the user disliked the item, "
                "but any purchase or play counts as liking it."
            ),
            options=VALUES,
        ),
        place="more",
        scope="reading",
        resets=("rated",),
        adapt=_values,
    )
    date_column: str = setting(
        Name(N_("Date column"), N_("With dates, Evaluate tests on each user's latest items."), blank=N_("None")),
        place="more",
        scope="reading",
        adapt=_date,
    )
    encoding: str | None = setting(
        Choice(N_("Encoding"), N_("Change this if names look garbled."), options=sources.ENCODINGS, in_a_row=False),
        place="more",
        scope="reading",
        resets=NAMES,
        adapt=_encoding,
    )

    def beyond(self, detected: Format) -> Format:
        """The choices in which the user departs from what was detected."""
        roles = (self.user_column, self.item_column, self.rating_column)
        chosen = bool(self.user_column) and roles != detected.roles
        counts = self.values != "ratings"
        return Format(
            layout=self.layout if self.layout != detected.layout or chosen else None,
            roles=roles if chosen else None,
            encoding=self.encoding if self.encoding != detected.encoding else None,
            counts=counts if chosen or counts != detected.counts else None,
            time=self.date_column if self.user_column and (chosen or self.date_column != detected.time) else None,
        )


def questions(ratings: Ratings) -> list[Finding]:
    """Each doubtful guess in reading the file, with a button for the other possibility."""
    findings = []
    for question in ratings.questions:
        other, changes = question.reading, dict[str, object].fromkeys(NAMES)
        if other.layout:
            changes["layout"] = other.layout
        if other.roles:
            changes["rating_column"] = other.roles[2]
        if other.counts is not None:
            changes["values"] = "counts" if other.counts else "ratings"
        findings.append(Finding(str(question.text), advice=True, cure=Cure(str(question.answer), changes)))
    return findings


@dataclass(frozen=True)
class Inputs:
    ratings: Ratings
    matrix: RatingMatrix
    users: dict[str, str]  # in the order in which they are listed, with 2 before 10
    first_user: str  # whose list the page opens on
    items: dict[str, str]  # as a list offers them


def prepare(form: Form, data: Ratings | None, default: str) -> Inputs:
    ratings = data or rating_samples.load(sources.sample_id(form, SAMPLES, default))
    return Inputs(ratings, *form.compute(_indexed, ratings))


def _indexed(ratings: Ratings) -> tuple[RatingMatrix, dict[str, str], str, dict[str, str]]:
    matrix = rating_matrix.build(ratings.frame, ratings.is_log, ratings.digest)
    users = sorted(matrix.users, key=lambda name: (len(name), name) if name.isdigit() else (np.inf, name))
    return matrix, {user: user for user in users}, _first_user(matrix, users), {item: item for item in matrix.items}


def _first_user(matrix: RatingMatrix, users: list[str]) -> str:
    """The first user who gets enough recommendations with evidence, or else the one who gets the most."""
    finished = set(matrix.users[np.diff(matrix.by_user.indptr) == len(matrix.items)])
    best, most = users[0], -1
    for user in [user for user in users if user not in finished][:USERS_TRIED]:
        advice = recommender.advise(recommender.Model(matrix), user)
        backed = int(np.sum(np.delete(advice.score, advice.person.items) >= LEAST_EVIDENCE))
        if backed >= ENOUGH_ITEMS:
            return user
        if backed > most:
            best, most = user, backed
    return best


def _user(context: Context) -> dict[str, Any] | None:
    return None if context["visitor"] else {"options": context.data.users, "default": context.data.first_user}


def _visitor(context: Context) -> dict[str, Any]:
    if context.data.matrix.is_log:
        return {"label": N_("Choose a few yourself"), "help": N_("Tick some items, and get a list of your own.")}
    return {}


def _shown_with(*methods: str) -> Callable[[Context], dict[str, Any]]:
    """Show a control with these methods. With any other, it moves under More."""
    return lambda context: {} if context["method"] in methods else {"place": "more"}


@dataclass(frozen=True, kw_only=True)
class Item(Name):
    """An item's name, or a few words of it."""

    find: Callable[[str, int], list[str]] | None = None  # the best matches of some words

    def parse(self, text: str) -> str:
        if self.find and text.strip() and text not in self.options:
            return super().parse(next(iter(self.find(text, 1)), text))
        return super().parse(text)


def _item(context: Context) -> dict[str, Any]:
    matrix = context.data.matrix
    best_known = matrix.items[matrix.raters.argmax()]
    return {"options": context.data.items, "default": best_known, "find": partial(find_items, matrix)}


@dataclass(frozen=True)
class Settings:
    """Adapts to `Inputs`."""

    visitor: bool = setting(
        Flag(N_("Rate a few yourself"), N_("Give some items stars, and get a list of your own.")), adapt=_visitor
    )
    user: str = setting(Name(N_("Recommend for"), N_("The user whose list is shown.")), adapt=_user)
    rated: tuple[str, ...] = setting(Texts(), scope="names")
    method: str = setting(
        Choice(
            N_("Method"),
            N_(
                "Textbook averages the ratings of similar users. Tuned also takes into account how many of them "
                "agree. Items learns which items are liked by the same people."
            ),
            recommender.Model.method,
            options=METHODS,
        ),
        adapt=lambda context: {"default": default_method(context.data.matrix)},
    )
    similarity: str = setting(
        Choice(
            N_("Similarity"),
            N_("Pearson asks whether two users' ratings rise and fall together, Euclidean whether they are equal."),
            recommender.Model.similarity,
            options=SIMILARITIES,
        ),
        adapt=_shown_with("tuned", "textbook"),
    )
    n_neighbors: int = setting(
        Number(
            N_("Neighbours"),
            N_("How many users with similar taste the Tuned method uses. The Textbook method uses all of them."),
            N_NEIGHBORS,
            low=1,
            high=300,
            whole=True,
        ),
        adapt=_shown_with("tuned"),
    )
    seed: int = setting(sources.SEED)
    place: int = setting(Number(default=1, low=1, high=10, whole=True), place="", scope="names")
    other: str = setting(
        Name(N_("Compare with"), N_("The user to compare with the one in the sidebar."), blank=N_("Most similar")),
        place="neighbours",
        adapt=lambda context: {"options": context.data.users},
    )
    item: str = setting(
        Item(N_("Similar to"), N_("Any item. A few words of its name are enough.")), place="similar", adapt=_item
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
