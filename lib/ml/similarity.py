"""How alike two users are, on the items that both rated.

Euclidean score = 1 / (1 + √Σ(x − y)²), and 0 with nothing in common.
Pearson = Σ(x − x̄)(y − ȳ) / √(Σ(x − x̄)² Σ(y − ȳ)²), and 0 where either user's ratings do not vary.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.ml.rating_matrix import Profile, RatingMatrix, User, profile

SIMILARITIES = ("pearson", "euclidean")
# Values are compared at this many decimals, so that rounding error decides neither a sign nor a tie.
DECIMALS = 10


@dataclass(frozen=True, eq=False)
class Pair:
    """Two users' shared ratings (columns item, x, y) and each step of both scores."""

    shared: pd.DataFrame
    squared_distance: float
    euclidean: float
    mean_x: float
    mean_y: float
    sxy: float
    sxx: float
    syy: float
    pearson: float


def similarities(matrix: RatingMatrix, person: Profile, similarity: str) -> tuple[np.ndarray, np.ndarray]:
    """The similarity to every user, and the number of items shared with each. Both have shape (users,).

    Only the ratings of the person's own items are visited.
    """
    block = matrix.by_item[:, person.items]
    other, y = block.indices.astype(np.intp), block.data
    x = np.repeat(person.ratings, np.diff(block.indptr))
    overlap = np.bincount(other, minlength=len(matrix.users))

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(other, values, len(matrix.users))

    if similarity == "euclidean":
        return _euclidean(total((x - y) ** 2), overlap), overlap
    count = np.maximum(overlap, 1)
    dx, dy = x - (total(x) / count)[other], y - (total(y) / count)[other]
    return _pearson(total(dx * dy), total(dx**2), total(dy**2), matrix.spread), overlap


def _euclidean(squared_distance: np.ndarray, overlap: np.ndarray) -> np.ndarray:
    return np.where(overlap > 0, 1 / (1 + np.sqrt(squared_distance)), 0.0)


def _pearson(sxy: np.ndarray, sxx: np.ndarray, syy: np.ndarray, spread: float) -> np.ndarray:
    varies = np.round(np.minimum(sxx, syy) / spread**2, DECIMALS) > 0
    # Adding 0 turns -0.0, which would be shown with its sign, into 0.0.
    return np.round(sxy / np.sqrt(np.where(varies, sxx * syy, np.inf)), DECIMALS) + 0.0


def pair(matrix: RatingMatrix, first: User, second: User) -> Pair:
    """The arithmetic of both scores for two users."""
    a, b = profile(matrix, first), profile(matrix, second)
    items, in_a, in_b = np.intersect1d(a.items, b.items, return_indices=True)
    x, y = a.ratings[in_a], b.ratings[in_b]
    mean_x, mean_y = (x.mean(), y.mean()) if len(items) else (0.0, 0.0)
    dx, dy = x - mean_x, y - mean_y
    squared_distance, sxy, sxx, syy = (x - y) @ (x - y), dx @ dy, dx @ dx, dy @ dy
    return Pair(
        shared=pd.DataFrame({"item": matrix.items[items], "x": x, "y": y}),
        squared_distance=float(squared_distance),
        euclidean=float(_euclidean(squared_distance, np.array(len(items)))),
        mean_x=float(mean_x),
        mean_y=float(mean_y),
        sxy=float(sxy),
        sxx=float(sxx),
        syy=float(syy),
        pearson=float(_pearson(sxy, sxx, syy, matrix.spread)),
    )


def similarity_table(matrix: RatingMatrix, users: Sequence[str], similarity: str) -> pd.DataFrame:
    """Every pair among a few users, with columns first, second, similarity and overlap."""
    rows = matrix.users.get_indexer(users)
    found = [similarities(matrix, profile(matrix, user), similarity) for user in users]
    return pd.DataFrame(
        {
            "first": np.repeat(users, len(users)),
            "second": np.tile(users, len(users)),
            "similarity": np.concatenate([score[rows] for score, overlap in found]),
            "overlap": np.concatenate([overlap[rows] for score, overlap in found]),
        }
    )
