"""What ties a table's rows to each other, so that a random split would flatter a model: ids, copies and time."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lib.data import roles
from lib.data.cells.days import days
from lib.data.model import Kind, Table
from lib.data.roles.clocks import LEAST_DATES
from lib.data.roles.evidence import examined, pairs

LEAST_UNITS = 4
# Rows repeat by nature in a table with so few different ones, or with so many of each.
FEW_PATTERNS, MANY_REPEATS = 20, 20
# The share of steps from one date to the next that go the same way in a table "in date order".
MOSTLY = 0.9
# How many standard errors alike the targets of neighbours in time must be to count as drift.
DRIFT = 3.5


def units_of(values: pd.Series) -> np.ndarray:
    """The same number for rows with the same value. A row without one stands alone."""
    codes = pd.factorize(values)[0]
    return np.where(codes < 0, codes.max() + 1 + np.arange(len(codes)), codes)


def merged(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The smallest units that keep whole both of these kinds of unit."""
    offset = first.max() + 1
    size = offset + second.max() + 1
    links = coo_array((np.ones(len(first)), (first, offset + second)), shape=(size, size))
    return connected_components(links, directed=False)[1][first]


def can_be_split(units: np.ndarray) -> bool:
    sizes = np.bincount(units)
    return bool(np.count_nonzero(sizes) >= LEAST_UNITS and sizes.max() <= len(units) / 2)


def repeating_identifiers(table: Table, rows: np.ndarray, target: str) -> dict[str, np.ndarray]:
    """The units of each identifier that repeats, those of people first."""
    found = {}
    for grouping in (guess.value for guess in roles.groupings(table) if guess.sure):
        name, values = grouping.column, grouping.labels(table, rows)
        counts = values.value_counts()
        # A value in most rows is a placeholder, such as 0 for every guest.
        units = units_of(values.mask(values.isin(counts.index[counts > len(rows) / 2])))
        if name != target and np.bincount(units).max() > 1:
            found[name] = units
    return found


def copies(inputs: pd.DataFrame, y: np.ndarray) -> np.ndarray | None:
    """Units of rows with the same features, or None if there are none, or if the table has them by nature."""
    patterns = pd.factorize(pd.util.hash_pandas_object(inputs, index=False))[0]
    count, equal = patterns.max() + 1, pairs(patterns)
    if not equal or len(y) > MANY_REPEATS * count:
        return None
    every_pair = len(y) * (len(y) - 1) / 2
    # If the columns were unrelated, so many pairs of rows would agree in all of them.
    by_chance = every_pair * np.prod([pairs(pd.factorize(inputs[name])[0] + 1) / every_pair for name in inputs])
    if count <= FEW_PATTERNS and by_chance > equal / 20:
        return None
    labels = pd.factorize(y)[0]
    # A copy has its original's target. Rows that merely look alike often do not.
    differing = 1 - pairs(pd.factorize(patterns * len(y) + labels)[0]) / equal
    if by_chance > equal / 1.5 or (by_chance > equal / 20 and differing > (1 - pairs(labels) / every_pair) / 2):
        return None
    return patterns


def moments_of(table: Table, name: str, rows: np.ndarray) -> np.ndarray:
    """The rows' places in time, by a column of dates or numbers. A row without one counts as the earliest."""
    dated = table.kinds[name] == Kind.DATE
    numbers = days(table.frame[name]).iloc[rows] if dated else roles.timeline(table, name, rows)
    return numbers.fillna(numbers.min()).fillna(0).to_numpy()


def in_order(moments: np.ndarray) -> bool:
    """Whether time runs one way down the table, either forwards or backwards."""
    steps = np.diff(moments[moments > moments.min()])
    forwards = steps[steps != 0] > 0
    return len(np.unique(moments)) >= LEAST_DATES and max(forwards.mean(), 1 - forwards.mean()) >= MOSTLY


def ends_follow_up(table: Table, name: str, rows: np.ndarray, y: np.ndarray, classify: bool) -> bool:
    """Whether a date is part of the outcome, as a relapse's is: the wait for it is a column, and tells the target."""
    dates = [other for other in roles.clocks(table) if table.kinds[other] == Kind.DATE]
    if name not in dates:
        return False
    ends = moments_of(table, name, rows)
    waits = (ends - moments_of(table, other, rows) for other in dates if other != name)
    return any(_is_a_column(table, rows, wait) and drifts(wait, y, classify, None) for wait in waits)


def _is_a_column(table: Table, rows: np.ndarray, wait: np.ndarray) -> bool:
    numbers = table.frame[[name for name in examined(table) if table.kinds[name] == Kind.NUMBER]]
    found = numbers.iloc[rows].to_numpy(float, na_value=np.nan)
    return bool(((np.abs(found - wait[:, None]) <= 1).mean(axis=0) >= MOSTLY).any())


def drifts(moments: np.ndarray, y: np.ndarray, classify: bool, units: np.ndarray | None) -> bool:
    """Whether rows that are neighbours in time have more similar targets than other rows do."""
    # Shuffled first, so that the file's own order does not count among rows of one date.
    order = np.random.default_rng(0).permutation(len(y))
    order = order[np.argsort(moments[order], kind="stable")]
    if units is not None:  # Rows of one unit are alike for another reason.
        order = order[np.append(True, np.diff(units[order]) != 0)]
    targets: Sequence[np.ndarray] = [y == label for label in np.unique(y)] if classify else [pd.Series(y).rank()]
    centred = np.column_stack(targets).astype(float)[order]
    centred -= centred.mean(axis=0)
    if len(np.unique(moments)) < LEAST_DATES or not centred.any():
        return False
    correlation = (centred[1:] * centred[:-1]).sum() / (centred**2).sum()
    return bool(correlation * np.sqrt(len(order)) > DRIFT)
