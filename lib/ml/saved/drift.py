"""Whether a batch's columns are distributed as the training table's were.

Both are samples, so each column gets two-sample tests. All the tests share one small chance of a false alarm.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc, xlogy

from lib.ml import preparation

# The chance that a batch without drift has any column named is at most this.
FALSE_ALARMS = 0.05
BINS = 16
# Numbers with no more values than this are counted value by value.
FEW_VALUES = 12
# Labels with fewer rows than this, in both tables together, are counted as one.
RARE_ROWS = 10
LONG_TAIL = 2.0


@dataclass(frozen=True)
class Distribution:
    """One column's values, counted in bins or by label."""

    edges: list[float]  # between the bins, of which the outer two are open; empty if it is counted by label
    labels: list[str]
    counts: list[int]  # for each bin or label
    missing: int


@dataclass(frozen=True, eq=False)
class Change:
    """One column's counts in training and in the batch. The last count is that of the missing cells."""

    edges: list[float]  # as in `Distribution`
    labels: list[str]  # those that are not rare; the count after theirs is that of all the rare ones
    then: np.ndarray
    now: np.ndarray

    @property
    def size(self) -> float:
        """The share of rows that would have to change bins. For numbers, the largest share that crosses one edge."""
        gaps = self.now / self.now.sum() - self.then / self.then.sum()
        if self.edges:
            return float(max(np.abs(np.cumsum(gaps)).max(), np.abs(gaps).max()))
        return float(np.abs(gaps).sum() / 2)

    @property
    def chance(self) -> float:
        """At most how often two samples of one population differ as much."""
        counts = np.array([self.then, self.now], dtype=float)
        totals, present = counts.sum(axis=1), counts[:, :-1]
        if not self.edges:
            return _chance_of_parts(counts, totals)
        # Each bin, and everything below each edge.
        parts = _chance_of_parts(np.hstack([counts, present.cumsum(axis=1)]), totals)
        return 2 * min(parts, _chance_of_shift(present))


def describe(values: pd.Series) -> Distribution:
    """Count the values of one column of `preparation.inputs`."""
    missing = int(values.isna().sum())
    if values.dtype.kind != "f" or values.nunique() <= FEW_VALUES:
        counts = preparation.as_labels(values.dropna().sort_values()).value_counts(sort=False)
        return Distribution([], counts.index.tolist(), counts.tolist(), missing)
    edges = _edges(values.dropna())
    return Distribution(edges, [], _binned(values, edges).tolist(), missing)


def _edges(values: pd.Series) -> list[float]:
    """Evenly spaced over all but the outer hundredths, or on a log scale if there is a long tail."""
    low, high = values.quantile([0.01, 0.99], interpolation="nearest")
    edges = np.linspace(low, high, BINS + 1)
    if low >= 0 and values.clip(low, high).skew() > LONG_TAIL:
        edges = np.geomspace(values[values > 0].quantile(0.01, interpolation="lower"), high, BINS + 1)
    if (values % 1 == 0).all():
        edges = np.ceil(edges)
    return np.unique([low, *edges[:-1], np.nextafter(high, np.inf)]).tolist()


def _binned(values: pd.Series, edges: list[float]) -> np.ndarray:
    return np.bincount(np.searchsorted(edges, values.dropna(), side="right"), minlength=len(edges) + 1)


def change(then: Distribution, values: pd.Series) -> Change:
    missing = int(values.isna().sum())
    if then.edges:
        now = _binned(values, then.edges)
        return Change(then.edges, [], np.append(then.counts, then.missing), np.append(now, missing))
    before = Counter(dict(zip(then.labels, then.counts, strict=True)))
    after = Counter(preparation.as_labels(values).value_counts().to_dict())
    # Choosing labels by one table's counts alone would favour those that it happens to have many of.
    labels = [label for label, count in (before + after).items() if count >= RARE_ROWS]

    def counted(counts: Counter[str], gaps: int) -> np.ndarray:
        common = [counts[label] for label in labels]
        return np.array([*common, counts.total() - sum(common), gaps])

    return Change([], labels, counted(before, then.missing), counted(after, missing))


def _chance_of_parts(inside: np.ndarray, totals: np.ndarray) -> float:
    """A G-test with Yates's correction of each part against the rest, with Bonferroni's correction for their number."""
    inside = np.unique(inside[:, (inside.sum(axis=0) > 0) & (inside.sum(axis=0) < totals.sum())], axis=1)
    if not inside.size:
        return 1.0
    seen = np.array([inside, totals[:, None] - inside])
    expected = seen.sum(axis=1, keepdims=True) * totals[:, None] / totals.sum()
    seen += np.clip(expected - seen, -0.5, 0.5)
    statistic = 2 * xlogy(seen, seen / expected).sum(axis=(0, 1))
    return float(chdtrc(1, max(statistic.max(), 0)) * inside.shape[1])


def _chance_of_shift(counts: np.ndarray) -> float:
    """Mann and Whitney's test on the bins. Its normal approximation fails where one bin has most rows."""
    pooled, (before, after) = counts.sum(axis=0), counts.sum(axis=1)
    total = before + after
    if not before or not after or pooled.max() > total / 2:
        return 1.0
    ranks = pooled.cumsum() - pooled / 2 - total / 2
    variance = before * after * (pooled @ ranks**2) / (total * (total - 1))
    return float(chdtrc(1, (counts[1] @ ranks) ** 2 / variance))


def _chance_beyond(found: Change, values: pd.Series, growth: int) -> float:
    """As `Change.chance`, but each value may have grown by up to `growth` for a harmless reason."""
    if not growth:
        return found.chance
    if not found.edges:  # So few values cannot be told from their neighbours.
        return 1.0
    # How many rows lie below each edge, with and without that growth. In between, take what is closest to training.
    fewest, most = np.sort([_binned(values - days, found.edges).cumsum() for days in (0, growth)], axis=0)
    expected = found.then[:-1].cumsum() * found.now.sum() / found.then.sum()
    below = np.clip(expected.round(), fewest, most)
    return replace(found, now=np.append(np.diff(below, prepend=0), found.now[-1])).chance


def drifted(
    training: Mapping[str, Distribution], inputs: pd.DataFrame, growth: Mapping[str, int] | None = None
) -> dict[str, Change]:
    """The columns that differ by more than chance and their expected `growth` explain, the largest change first."""
    changes, growth = {name: change(then, inputs[name]) for name, then in training.items()}, growth or {}
    chances = {name: _chance_beyond(found, inputs[name], growth.get(name, 0)) for name, found in changes.items()}
    named = [name for name, chance in chances.items() if chance <= FALSE_ALARMS / len(changes)]
    return {name: changes[name] for name in sorted(named, key=lambda name: -changes[name].size)}
