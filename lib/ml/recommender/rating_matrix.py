"""Ratings as a sparse users-by-items matrix, with the means and biases that every method starts from."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from lib.data.ratings.roles import look_counted
from lib.errors import UserError

# A bias is estimated as if there were this many more ratings, all of them exactly average.
BIAS_DAMPING = 5
BIAS_ROUNDS = 10
# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "ʼ": ""})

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
    raters: np.ndarray  # per item, how many users rated it
    is_log: bool  # whether the ratings are counts of purchases or plays, each of which is a like
    digest: str | None = None  # stands for the matrix in cache keys

    @cached_property
    def by_likes(self) -> np.ndarray:
        """The columns, most liked first."""
        return np.lexsort((-self.item_mean, -self.likes))

    @cached_property
    def search_names(self) -> pd.Index:
        """The items' names as a search compares them."""
        return self.items.map(folded)


@dataclass(frozen=True, eq=False)
class Profile:
    """One person's ratings."""

    row: int  # in the matrix; -1 for someone who is not in it
    items: np.ndarray  # the columns of the rated items
    ratings: np.ndarray  # one for each of those
    bias: float  # how far above the mean the person rates


def build(frame: pd.DataFrame, is_log: bool | None = None, digest: str | None = None) -> RatingMatrix:
    """The matrix of a frame with columns user, item and perhaps rating. Without ratings, each pair has 1.

    Of repeated ratings the last counts, and repeated counts add up. Unless `is_log` says, the values tell which
    they are.
    """
    has_values = "rating" in frame
    frame = frame.assign(rating=frame["rating"].astype(float) if has_values else 1.0)[["user", "item", "rating"]]
    frame = frame[np.isfinite(frame["rating"])].dropna()
    if is_log is None:
        is_log = look_counted(frame["rating"])
    if is_log:
        frame = frame[frame["rating"] > 0]
    if frame.empty:
        raise UserError("There are no ratings to learn from.")
    (rows, users), (columns, items) = _numbered(frame["user"]), _numbered(frame["item"])
    values = frame["rating"].to_numpy()
    if not is_log or (values == 1).all():
        last = ~pd.Index(rows.astype(np.int64) * len(items) + columns).duplicated(keep="last")
        rows, columns, values = rows[last], columns[last], values[last]
    by_user = sparse.csr_array((values, (rows, columns)))
    entries = by_user.tocoo()
    rows, columns, ratings = entries.row.astype(np.intp), entries.col.astype(np.intp), entries.data
    low, high, mean = float(ratings.min()), float(ratings.max()), float(ratings.mean())

    per_user, per_item = np.bincount(rows), np.bincount(columns)
    user_bias = np.zeros(len(users))
    for _round in range(BIAS_ROUNDS):
        item_bias = np.bincount(columns, ratings - mean - user_bias[rows]) / (per_item + BIAS_DAMPING)
        user_bias = np.bincount(rows, ratings - mean - item_bias[columns]) / (per_user + BIAS_DAMPING)

    neutral, liked_from, top = _count_scale(ratings) if is_log else _rating_scale(ratings)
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
        raters=per_item,
        is_log=is_log,
        digest=digest,
    )


def folded(name: str) -> str:
    """The letters and digits alone, without case or accents, so that "Spider-Man" and "spiderman" are equal."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN)))


def _numbered(ids: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each id's position among the distinct ids, and those, as sorted text."""
    codes, distinct = pd.factorize(ids)
    positions, texts = pd.factorize(distinct.astype(str), sort=True)
    return positions.astype(np.int32)[codes], texts


def liking(ratings: np.ndarray, neutral: float, top: float) -> np.ndarray:
    """0 at the neutral rating and 1 from the top one up. Lower ratings count against, down to -0.5."""
    return np.clip((ratings - neutral) / (top - neutral), -0.5, 1)


def likings_of(matrix: RatingMatrix, ratings: sparse.csr_array) -> sparse.csr_array:
    """The `liking` of each entry in some rows of ratings."""
    return with_values(ratings, liking(ratings.data, matrix.neutral, matrix.top))


def with_values(block: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """The same entries with other values. Sparse arithmetic would drop the zeros, which are ratings too."""
    return sparse.csr_array((values, block.indices, block.indptr), shape=block.shape)


def _count_scale(counts: np.ndarray) -> tuple[float, float, float]:
    """As `_rating_scale`. Every count is a like: the lowest has liking 0.5, unless nearly all are equal."""
    low, top = np.quantile(counts, [0, 0.95], method="higher").tolist()
    return low - (top - low or 1), low, top


def _rating_scale(ratings: np.ndarray) -> tuple[float, float, float]:
    """The neutral rating, the least that counts as liked, and the top one: 2.33, 4 and 5 for 1 to 5 stars.

    Neutral lies under the middle, because choosing to watch a film at all shows some interest. The quantiles
    keep a mistyped 45 from making every other rating look like a dislike.
    """
    low, quartile, top, high = np.quantile(ratings, [0, 0.25, 0.95, 1], method="higher").tolist()
    if low == high:  # Every entry is a like.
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


def as_row(matrix: RatingMatrix, person: Profile) -> sparse.csr_array:
    """A person's ratings as one row of the matrix."""
    order = np.argsort(person.items)
    return sparse.csr_array((person.ratings[order], person.items[order], [0, len(order)]), shape=(1, len(matrix.items)))


def baseline(matrix: RatingMatrix, person: Profile) -> np.ndarray:
    """Per item, the rating to expect without any neighbour: mean + user bias + item bias."""
    return matrix.mean + person.bias + matrix.item_bias
