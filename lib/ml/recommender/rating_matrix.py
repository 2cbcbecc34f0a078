"""Ratings as a sparse users-by-items matrix, with the means and biases that every method starts from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from lib.data.ratings import Ratings
from lib.errors import UserError

# A bias is estimated as if there were this many more ratings, all of them exactly average.
BIAS_DAMPING = 5
BIAS_ROUNDS = 10

# An id in the data, or a visitor's own ratings by item.
User = str | int | Mapping[str, float]


@dataclass(frozen=True, eq=False)
class RatingMatrix:
    """Every stored entry is a rating, a stored 0 included. Ids are sorted, so row order changes nothing."""

    users: pd.Index  # the id of each row
    items: pd.Index  # the id of each column
    by_user: sparse.csr_array  # the ratings, quick to slice by row
    by_item: sparse.csc_array  # the same, quick to slice by column
    low: float  # the lowest rating
    high: float  # the highest rating
    neutral: float  # the rating that is neither liked nor disliked
    liked_from: float  # the lowest rating that counts as liked
    top: float  # the rating from which liking is full
    mean: float  # of all ratings
    spread: float  # their standard deviation, or 1 if they are all equal
    user_bias: np.ndarray  # how far above the mean each user rates
    item_bias: np.ndarray  # how far above the mean each item is rated
    item_mean: np.ndarray  # each item's plain mean rating
    likes: np.ndarray  # per item, how many users liked it
    typical_liking: float  # a user's sum of squared likings, averaged over users


@dataclass(frozen=True, eq=False)
class Profile:
    """One person's ratings."""

    row: int  # in the matrix; -1 for someone who is not in it
    items: np.ndarray  # the columns of the rated items
    ratings: np.ndarray  # one for each of those
    bias: float  # how far above the mean the person rates


def of(ratings: Ratings) -> RatingMatrix:
    """As `build`, for ratings with a digest, by which a cache knows them without hashing the frame."""
    return build(ratings.frame)


def build(frame: pd.DataFrame) -> RatingMatrix:
    """The matrix of a frame with columns user, item and rating. Of repeated pairs the last counts."""
    frame = frame[["user", "item", "rating"]].dropna()
    frame = frame.astype({"user": str, "item": str, "rating": float})
    frame = frame[np.isfinite(frame["rating"])].drop_duplicates(["user", "item"], keep="last")
    if frame.empty:
        raise UserError("There are no ratings to learn from.")
    rows, users = pd.factorize(frame["user"], sort=True)
    columns, items = pd.factorize(frame["item"], sort=True)
    by_user = sparse.csr_array((frame["rating"].to_numpy(), (rows.astype(np.int32), columns.astype(np.int32))))
    entries = by_user.tocoo()
    rows, columns, ratings = entries.row, entries.col, entries.data
    low, high, mean = float(ratings.min()), float(ratings.max()), float(ratings.mean())

    per_user, per_item = np.bincount(rows), np.bincount(columns)
    user_bias = np.zeros(len(users))
    for _round in range(BIAS_ROUNDS):
        item_bias = np.bincount(columns, ratings - mean - user_bias[rows]) / (per_item + BIAS_DAMPING)
        user_bias = np.bincount(rows, ratings - mean - item_bias[columns]) / (per_user + BIAS_DAMPING)

    neutral, liked_from, top = _rating_scale(ratings)
    return RatingMatrix(
        users=users,
        items=items,
        by_user=by_user,
        by_item=by_user.tocsc(),
        low=low,
        high=high,
        neutral=neutral,
        liked_from=liked_from,
        top=top,
        mean=mean,
        spread=float(ratings.std()) if high > low else 1.0,
        user_bias=user_bias,
        item_bias=item_bias,
        item_mean=np.bincount(columns, ratings) / per_item,
        likes=np.bincount(columns, ratings >= liked_from),
        typical_liking=float(np.sum(liking(ratings, neutral, top) ** 2)) / len(users),
    )


def liking(ratings: np.ndarray, neutral: float, top: float) -> np.ndarray:
    """0 at the neutral rating and 1 from the top one up. Lower ratings count against, down to -0.5."""
    return np.clip((ratings - neutral) / (top - neutral), -0.5, 1)


def _rating_scale(ratings: np.ndarray) -> tuple[float, float, float]:
    """The neutral rating, the least that counts as liked, and the top one: 2.33, 4 and 5 for 1 to 5 stars.

    Neutral lies under the middle, because choosing to watch a film at all shows some interest. The quantiles
    keep a mistyped 45, or the long tail of play counts, from making every other rating look like a dislike.
    """
    low, quartile, top, high = np.quantile(ratings, [0, 0.25, 0.95, 1], method="higher").tolist()
    if low == high:  # As with purchases: every entry is a like.
        return low - 1, low, low
    top = top if top > low else high
    liked_from = float(ratings[ratings >= low + 0.75 * (top - low)].min())
    return min(low + (top - low) / 3, quartile), liked_from, top


def profile(matrix: RatingMatrix, user: User) -> Profile:
    """The ratings of a user or a visitor. An unknown id has none, and unknown items are left out."""
    if not isinstance(user, Mapping) and str(user) in matrix.users:
        row = matrix.users.get_loc(str(user))
        span = slice(*matrix.by_user.indptr[row : row + 2])
        return Profile(row, matrix.by_user.indices[span], matrix.by_user.data[span], matrix.user_bias[row])
    given = user if isinstance(user, Mapping) else {}
    items = matrix.items.get_indexer([str(item) for item in given])
    ratings = np.array(list(given.values()), dtype=float)
    known = (items >= 0) & np.isfinite(ratings)
    items, ratings = items[known], ratings[known]
    bias = np.sum(ratings - matrix.mean - matrix.item_bias[items]) / (len(items) + BIAS_DAMPING)
    return Profile(-1, items, ratings, bias)


def baseline(matrix: RatingMatrix, person: Profile) -> np.ndarray:
    """Per item, the rating to expect without any neighbour: mean + user bias + item bias."""
    return matrix.mean + person.bias + matrix.item_bias


def most_rated(matrix: RatingMatrix, n: int, words: str = "") -> list[str]:
    """The items that a visitor is likeliest to know, among those with all the words in their name."""
    columns = np.arange(len(matrix.items))
    for word in words.split():
        columns = columns[matrix.items[columns].str.contains(word, case=False, regex=False)]
    counts = np.diff(matrix.by_item.indptr)[columns]
    return list(matrix.items[columns[np.argsort(-counts, kind="stable")[:n]]])
