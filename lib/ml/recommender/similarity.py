"""How alike two users are, on the items that both rated.

Euclidean score = 1 / (1 + √Σ(x − y)²), and 0 with nothing in common.
Pearson = Σ(x − x̄)(y − ȳ) / √(Σ(x − x̄)² Σ(y − ȳ)²), and 0 where either user's ratings do not vary.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from lib.ml.recommender.rating_matrix import Profile, RatingMatrix, User, profile

SIMILARITIES = ("pearson", "euclidean")
# Values are compared at this many decimals, so that rounding error decides neither a sign nor a tie.
DECIMALS = 10


@dataclass(frozen=True, eq=False)
class Pair:
    """Each step of both scores for two people."""

    items: np.ndarray  # the columns of the items that both rated
    x: np.ndarray  # the first person's ratings of them
    y: np.ndarray  # the second person's
    squared_distance: float  # Σ(x − y)²
    euclidean: float  # the Euclidean score
    mean_x: float  # x̄
    mean_y: float  # ȳ
    sxy: float  # Σ(x − x̄)(y − ȳ)
    sxx: float  # Σ(x − x̄)²
    syy: float  # Σ(y − ȳ)²
    varies: bool  # whether both people's ratings vary, without which Pearson is 0
    pearson: float  # the correlation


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


def _varies(sxx: np.ndarray, syy: np.ndarray, spread: float) -> np.ndarray:
    return np.round(np.minimum(sxx, syy) / spread**2, DECIMALS) > 0


def _pearson(sxy: np.ndarray, sxx: np.ndarray, syy: np.ndarray, spread: float) -> np.ndarray:
    scale = np.sqrt(np.where(_varies(sxx, syy, spread), sxx * syy, np.inf))
    # Adding 0 turns -0.0, which would be shown with its sign, into 0.0.
    return np.round(sxy / scale, DECIMALS) + 0.0


def pair(matrix: RatingMatrix, first: Profile, second: Profile) -> Pair:
    """The arithmetic of both scores for two people."""
    items, in_first, in_second = np.intersect1d(first.items, second.items, return_indices=True)
    x, y = first.ratings[in_first], second.ratings[in_second]
    mean_x, mean_y = (x.mean(), y.mean()) if len(items) else (0.0, 0.0)
    dx, dy = x - mean_x, y - mean_y
    squared_distance, sxy, sxx, syy = (x - y) @ (x - y), dx @ dy, dx @ dx, dy @ dy
    return Pair(
        items=items,
        x=x,
        y=y,
        squared_distance=float(squared_distance),
        euclidean=float(_euclidean(squared_distance, np.array(len(items)))),
        mean_x=float(mean_x),
        mean_y=float(mean_y),
        sxy=float(sxy),
        sxx=float(sxx),
        syy=float(syy),
        varies=bool(_varies(sxx, syy, matrix.spread)),
        pearson=float(_pearson(sxy, sxx, syy, matrix.spread)),
    )


def similarity_table(matrix: RatingMatrix, users: Sequence[User], similarity: str, visitor: str = "") -> pd.DataFrame:
    """Every pair among a few people, with columns first, second, similarity and overlap.

    `visitor` is the name to give someone who is not in the data.
    """
    people = [profile(matrix, user) for user in users]
    known = [matrix.users[person.row] for person in people if person.row >= 0]
    if visitor in known:
        visitor += " *"
    names = [matrix.users[person.row] if person.row >= 0 else visitor for person in people]
    rows = []
    for (first, a), (second, b) in product(zip(names, people, strict=True), repeat=2):
        found = pair(matrix, a, b)
        rows.append((first, second, getattr(found, similarity), len(found.items)))
    return pd.DataFrame(rows, columns=["first", "second", "similarity", "overlap"])
