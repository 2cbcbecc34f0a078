"""One person's scores, predicted ratings and list."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from lib.ml.recommender import item_weights, neighbours, rating_matrix
from lib.ml.recommender.model import Model
from lib.ml.recommender.neighbours import Neighbours
from lib.ml.recommender.rating_matrix import Profile, RatingMatrix, User
from lib.ml.recommender.similarity import DECIMALS

# A score this near to 0 is rounding error.
NOISE = 0.5 / 10**DECIMALS


@dataclass(frozen=True, eq=False)
class Advice:
    """What a model says to one person. The arrays have shape (items,)."""

    model: Model  # that gave the advice
    person: Profile  # whom it is for
    near: Neighbours  # the neighbours; item weights have none
    score: np.ndarray  # what ranks each item
    predicted: np.ndarray  # each item's rating, within the scale
    raters: np.ndarray  # how many neighbours rated each item or, with item weights, how many users


def recommend(model: Model, user: User, n: int = 10) -> pd.DataFrame:
    """Up to n items that the user has not rated, best first; see `top_list` for the columns.

    `user` is an id, or a visitor's ratings as {item: rating}.
    """
    return top_list(advise(model, user), n)


def predict(model: Model, users: Iterable[str | int], items: Iterable[str | int]) -> np.ndarray:
    """The predicted rating of each (user, item) pair.

    The tuned method always has one: an unknown user or item has no bias and no neighbours. The textbook
    method gives NaN where no neighbour rated the item. Item weights only rank, so they give the baseline.
    """
    matrix = model.matrix
    pairs = pd.DataFrame({"user": list(users), "item": list(items)}).astype(str)
    columns = matrix.items.get_indexer(pairs["item"])
    predicted = np.empty(len(pairs))
    for user, at in pairs.groupby("user").indices.items():
        predicted[at] = predicted_at(advise(model, user), columns[at])
    return predicted


def advise(model: Model, user: User) -> Advice:
    """Every item's score and predicted rating for one person."""
    matrix = model.matrix
    person = rating_matrix.profile(matrix, user)
    if model.weights is not None:
        likings = rating_matrix.likings_of(matrix, rating_matrix.as_row(matrix, person))
        near, score = neighbours.nobody(matrix, person), item_weights.scores(model.weights, likings)[0]
        return Advice(model, person, near, score, np.clip(near.start, matrix.low, matrix.high), matrix.raters)
    if model.method == "textbook":
        near = neighbours.textbook(matrix, person, model.similarity)
    else:
        near = neighbours.tuned(matrix, person, model.similarity, model.n_neighbors)
    predicted = np.clip(near.start + near.pulls.sum(axis=0), matrix.low, matrix.high)
    raters = np.bincount(near.ratings.indices, minlength=len(matrix.items))
    return Advice(model, person, near, near.votes.sum(axis=0), predicted, raters)


def predicted_at(advice: Advice, columns: np.ndarray) -> np.ndarray:
    """The predicted ratings of some items, where column -1 is an item that nobody rated."""
    matrix = advice.model.matrix
    unknown = np.nan if advice.model.method == "textbook" else matrix.mean + advice.person.bias
    return np.where(columns >= 0, advice.predicted[columns], np.clip(unknown, matrix.low, matrix.high))


def ranked(advice: Advice, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns of the best n unrated items, and for each whether it only stands in for being popular."""
    matrix, own = advice.model.matrix, advice.person.items
    if advice.model.weights is not None:
        listed = best_or_popular(matrix, np.array([advice.score]), rating_matrix.as_row(matrix, advice.person), n)
        columns = listed[listed >= 0]
        return columns, ~is_positive(advice.score[columns])
    backed = is_positive(advice.score) if advice.model.method == "tuned" else advice.raters > 0
    backed[own] = False
    columns = (
        _best(np.flatnonzero(backed), advice.score, advice.raters, n) if backed.any() else most_liked(matrix, own, n)
    )
    return columns, ~backed[columns]


def is_positive(score: np.ndarray) -> np.ndarray:
    return score > NOISE


def best_or_popular(matrix: RatingMatrix, scores: np.ndarray, own: sparse.csr_array, n: int) -> np.ndarray:
    """For each row of scores, the columns of the n best positive ones, filled up with the most liked, then with -1.

    `own` has each row's ratings. Those items are not listed, and their scores are set to 0.
    """
    n = min(max(n, 0), len(matrix.items))
    scores[own.tocoo().coords] = 0
    rows, columns = _contenders(scores, n)
    order = np.lexsort((columns, -matrix.raters[columns], -scores[rows, columns].round(DECIMALS), rows))
    rows, columns = rows[order], columns[order]
    places = np.arange(len(rows)) - np.searchsorted(rows, rows)
    listed, fits = np.full((len(scores), n), -1), places < n
    listed[rows[fits], places[fits]] = columns[fits]
    for row in np.flatnonzero((listed < 0).any(axis=1)):
        backed, rated = listed[row, listed[row] >= 0], own.indices[slice(*own.indptr[row : row + 2])]
        popular = most_liked(matrix, np.concatenate([rated, backed]), n - len(backed))
        listed[row, len(backed) : len(backed) + len(popular)] = popular
    return listed


def _contenders(scores: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of a few positive scores that include each row's n best, found without sorting."""
    n_rows, n_items = scores.shape
    bound, lots = np.zeros(n_rows), 10 * n
    if 0 < lots <= n_items:
        # Deal the items into lots. At least n items reach the n-th highest of the lots' best scores.
        highest = scores[:, : n_items // lots * lots].reshape(n_rows, -1, lots).max(axis=1)
        bound = np.partition(highest, -n, axis=1)[:, -n]
    high = scores > np.maximum(bound - 1 / 10**DECIMALS, NOISE)[:, None]
    layout: Literal["C", "F"] = "F" if np.isfortran(high) else "C"
    rows, columns = np.unravel_index(np.flatnonzero(high.ravel(layout)), high.shape, layout)
    return rows, columns


def most_liked(matrix: RatingMatrix, left_out: np.ndarray, n: int) -> np.ndarray:
    """The columns of the n items that most users liked, apart from those `left_out`."""
    first = matrix.by_likes[: n + len(left_out)]
    return first[~np.isin(first, left_out)][: max(n, 0)]


def _best(columns: np.ndarray, score: np.ndarray, tie_break: np.ndarray, n: int) -> np.ndarray:
    values = score[columns].round(DECIMALS)
    if len(columns) > n > 0:
        high = np.flatnonzero(values >= np.partition(values, -n)[-n])
        columns, values = columns[high], values[high]
    return columns[np.lexsort((-tie_break[columns], -values))][: max(n, 0)]


def top_list(advice: Advice, n: int = 10) -> pd.DataFrame:
    """Columns: item, score (what ranks it), predicted, plain_mean, raters and popular.

    The plain mean and raters are those of the neighbours, or of all users where there are none. If the method has
    nothing to offer, every item is `popular`: its score is the number of users who liked it, and its prediction the
    baseline. Popular items also fill up a short list from item weights, with a score of 0.
    """
    matrix = advice.model.matrix
    columns, popular = ranked(advice, n)
    score, raters, predicted, mean = advice.score[columns], advice.raters, advice.predicted, matrix.item_mean
    if popular.all():
        score, raters = matrix.likes[columns], matrix.raters
        predicted = np.clip(rating_matrix.baseline(matrix, advice.person), matrix.low, matrix.high)
    elif advice.model.weights is not None:
        score = np.where(popular, 0, score)
    else:
        mean = advice.near.ratings.sum(axis=0) / np.maximum(raters, 1)
    return pd.DataFrame(
        {
            "item": matrix.items[columns],
            "score": score,
            "predicted": predicted[columns],
            "plain_mean": mean[columns],
            "raters": raters[columns],
            "popular": popular,
        }
    )
