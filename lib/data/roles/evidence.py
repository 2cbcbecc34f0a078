"""What the values say about how columns go together. All but `distinct` look at a sample, so size costs little."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lib.data.cells.identifiers import Place
from lib.data.model import Table

F = TypeVar("F", bound=Callable[..., Any])
SAMPLE_ROWS = 4000
# Of a wider table, half as many columns from each end are examined.
MOST_COLUMNS = 60


def once_per_table(function: F) -> F:
    """Remember the answers for as long as the table, which is the first argument, lives."""
    answers: WeakKeyDictionary[Table, dict[Hashable, Any]] = WeakKeyDictionary()

    @wraps(function)
    def remembering(table: Table, *args: Hashable) -> Any:
        known = answers.setdefault(table, {})
        if args not in known:
            known[args] = function(table, *args)
        return known[args]

    return cast(F, remembering)


@lru_cache(maxsize=2**15)
def words(name: str) -> str:
    """A name in lower case, with single spaces between its words."""
    return Place(name, 0, 0).words


@once_per_table
def distinct(table: Table) -> dict[str, int]:
    """The number of different values in each column."""
    frame, counts = table.frame, {}
    if len(frame) <= SAMPLE_ROWS:  # Sorting all at once is quicker than hashing thousands of short columns.
        floats = frame.select_dtypes(float)
        ordered = np.sort(floats.to_numpy(float, na_value=np.nan), axis=0)
        found = (ordered[1:] > ordered[:-1]).sum(axis=0) + (~np.isnan(ordered[:1])).sum(axis=0)
        counts = dict(zip(floats.columns, found.tolist(), strict=True))
    return {name: counts[name] if name in counts else _count(frame[name]) for name in frame.columns}


def _count(values: pd.Series) -> int:
    """A log's times are mostly in order, and then comparing neighbours is far quicker than hashing them all."""
    if values.dtype != "str" or len(values) <= SAMPLE_ROWS or not values.head(200).is_monotonic_increasing:
        return values.nunique()
    earlier, later = values.array[:-1], values.array[1:]
    return 1 + int(np.sum(earlier != later)) if np.all(earlier <= later) else values.nunique()


@once_per_table
def sample_rows(table: Table) -> np.ndarray:
    """Positions, in order. The first rows show which stand together, and random ones show the rest of the table."""
    count, half = len(table.frame), SAMPLE_ROWS // 2
    if count <= SAMPLE_ROWS:
        return np.arange(count)
    later = half + np.random.default_rng(0).choice(count - half, half, replace=False)
    return np.concatenate([np.arange(half), np.sort(later)])


@once_per_table
def sampled(table: Table, name: str) -> pd.Series:
    return table.frame[name].iloc[sample_rows(table)]


@once_per_table
def codes(table: Table, name: str) -> np.ndarray:
    """For each sampled row, the place of its value among the sorted values, or -1 if it has none."""
    return pd.factorize(sampled(table, name), sort=True)[0]


@once_per_table
def examined(table: Table) -> list[str]:
    """The columns that vary and whose values are looked at."""
    names, half = [name for name, count in distinct(table).items() if count > 1], MOST_COLUMNS // 2
    return names if len(names) <= MOST_COLUMNS else names[:half] + names[-half:]


@once_per_table
def is_whole(table: Table, name: str) -> bool:
    """Whether a column holds whole numbers."""
    values = sampled(table, name)
    if values.dtype.kind != "f":
        return values.dtype.kind in "iu"
    return not (np.abs(np.modf(values.to_numpy(float, na_value=np.nan))[0]) > 0).any()


def pairs(labels: np.ndarray) -> float:
    """How many pairs of rows have the same label. Labels are numbers from 0."""
    sizes = np.bincount(labels)
    return float(sizes @ (sizes - 1)) / 2


def combined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A label for each combination of two labels."""
    return pd.factorize(first * (second.max() + 2) + second)[0]


def are_crossed(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether hardly any combination comes twice, though by chance many would: each firm has each year once."""
    known = (first >= 0) & (second >= 0)
    first, second = first[known], second[known]
    if len(first) < 2:
        return False
    by_chance = pairs(first) * pairs(second) / (len(first) * (len(first) - 1) / 2)
    return by_chance >= 7 and pairs(combined(first, second)) <= by_chance / 10


def are_even(labels: np.ndarray) -> bool:
    """Whether most labels have the very same number of rows, more than one, as in a designed study."""
    sizes = np.bincount(labels[labels >= 0])
    return len(sizes) > 0 and np.bincount(sizes)[2:].max(initial=0) >= 0.8 * len(sizes)


@once_per_table
def _codes_and_squares(table: Table) -> np.ndarray:
    """The `codes` of the `examined` columns side by side, and then their squares."""
    values = np.column_stack([codes(table, name) for name in examined(table)]).astype(float)
    return np.hstack([values, values**2])


def likeness(table: Table, groups: np.ndarray) -> np.ndarray:
    """For each examined column, how much closer it is within a group than between neighbouring ones, from 0 to 1.

    `groups` are `codes`. Comparing with neighbours tells a label from a quantity: people aged 41 resemble each other,
    but no more than they resemble those aged 42.
    """
    rows = np.flatnonzero(groups >= 0)
    sizes = np.bincount(groups[rows])[:, None]
    if not 2 <= len(sizes) < len(rows):
        return np.zeros(len(examined(table)))
    members = csr_array((np.ones(len(rows)), (groups[rows], rows)), shape=(len(sizes), len(groups)))
    means, squares = np.hsplit(members @ _codes_and_squares(table) / sizes, 2)
    variances = squares - means**2
    overall = (sizes * squares).sum(axis=0) / len(rows) - ((sizes * means).sum(axis=0) / len(rows)) ** 2
    # Both are the mean squared difference between two rows.
    within = 2 * (sizes * variances).sum(axis=0) / (len(rows) - len(sizes))
    neighbours = np.diff(means, axis=0) ** 2 + variances[1:] + variances[:-1]
    between = np.average(neighbours, axis=0, weights=np.minimum(sizes[1:], sizes[:-1]).ravel())
    # An age group is the same for all of one age, but it hardly ever differs between neighbours either.
    return (between - within) / np.maximum(np.maximum(between, overall), 1e-9)


def are_twins(table: Table, first: str, second: str) -> bool:
    """Whether two columns put the rows in the same order, as a wage and its logarithm do."""
    if distinct(table)[first] != distinct(table)[second] or distinct(table)[first] <= 2:
        return False
    return np.array_equal(codes(table, first), codes(table, second))
