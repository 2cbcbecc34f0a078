"""Ratings as a sparse users-by-items matrix, with the means and biases that every method starts from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from lib.errors import UserError

# A bias is estimated as if there were this many more ratings, all of them exactly average.
BIAS_DAMPING = 5
BIAS_ROUNDS = 10
# The top quarter of the scale counts as liked: 4 and above on a five-star scale.
LIKED = 0.75
# Ratings below this point of the scale count against an item. It lies under the middle, because choosing
# to watch a film at all shows some interest.
NEUTRAL = 1 / 3

# An id in the data, or a visitor's own ratings by item.
User = str | int | Mapping[str, float]


@dataclass(frozen=True, eq=False)
class RatingMatrix:
    """Every stored entry is a rating, a stored 0 included. Ids are sorted, so row order changes nothing."""

    users: pd.Index
    items: pd.Index
    by_user: sparse.csr_array
    by_item: sparse.csc_array
    low: float
    high: float
    mean: float
    spread: float
    user_bias: np.ndarray
    item_bias: np.ndarray
    item_mean: np.ndarray
    likes: np.ndarray  # per item, how many users liked it
    typical_liking: float  # a user's sum of squared likings, averaged over users

    @property
    def liked_from(self) -> float:
        return self.low + LIKED * (self.high - self.low)


@dataclass(frozen=True, eq=False)
class Profile:
    """One person's ratings. `row` is -1 for someone who is not in the matrix."""

    row: int
    items: np.ndarray
    ratings: np.ndarray
    bias: float


def build(frame: pd.DataFrame) -> RatingMatrix:
    """The matrix of a frame with columns user, item and rating. Of repeated pairs the last counts."""
    frame = frame[["user", "item", "rating"]].dropna()
    frame = frame.astype({"user": str, "item": str, "rating": float})
    frame = frame[np.isfinite(frame["rating"])].drop_duplicates(["user", "item"], keep="last")
    if frame.empty:
        raise UserError("There are no ratings to learn from.")
    rows, users = pd.factorize(frame["user"], sort=True)
    columns, items = pd.factorize(frame["item"], sort=True)
    by_user = sparse.csr_array(
        (frame["rating"].to_numpy(), (rows.astype(np.int32), columns.astype(np.int32)))
    )
    entries = by_user.tocoo()
    rows, columns, ratings = entries.row, entries.col, entries.data
    low, high, mean = float(ratings.min()), float(ratings.max()), float(ratings.mean())

    per_user, per_item = np.bincount(rows), np.bincount(columns)
    user_bias = np.zeros(len(users))
    for _round in range(BIAS_ROUNDS):
        item_bias = np.bincount(columns, ratings - mean - user_bias[rows]) / (per_item + BIAS_DAMPING)
        user_bias = np.bincount(rows, ratings - mean - item_bias[columns]) / (per_user + BIAS_DAMPING)

    return RatingMatrix(
        users=users,
        items=items,
        by_user=by_user,
        by_item=by_user.tocsc(),
        low=low,
        high=high,
        mean=mean,
        spread=float(ratings.std()) if high > low else 1.0,
        user_bias=user_bias,
        item_bias=item_bias,
        item_mean=np.bincount(columns, ratings) / per_item,
        likes=np.bincount(columns, ratings >= low + LIKED * (high - low)),
        typical_liking=float(np.sum(liking(ratings, low, high) ** 2)) / len(users),
    )


def liking(ratings: np.ndarray, low: float, high: float) -> np.ndarray:
    """From -0.5 for the lowest rating to 1 for the highest. Where all are the same, as with purchases, 1."""
    position = np.clip((ratings - low) / (high - low), 0, 1) if high > low else np.ones_like(ratings)
    return (position - NEUTRAL) / (1 - NEUTRAL)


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


def most_rated(matrix: RatingMatrix, n: int) -> list[str]:
    """The items that a visitor is likeliest to know."""
    return list(matrix.items[np.argsort(-np.diff(matrix.by_item.indptr), kind="stable")[:n]])
