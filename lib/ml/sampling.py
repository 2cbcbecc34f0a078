"""Seeded samples of rows."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

PREVIEW_ROWS = 1500
CHART_ROWS = 1500
# A class is rare if it has less than this part of an equal share: 20% of the rows with two classes.
RARE = 0.4


def at_most(count: int, limit: int, seed: int = 0) -> np.ndarray:
    """Sorted row numbers: all `count` of them, or a uniform sample of `limit`."""
    if count <= limit:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, limit, replace=False))


def keeping_rare(groups: np.ndarray, limit: int, seed: int = 0, least: int = 20) -> np.ndarray:
    """Sorted row numbers, at most `limit`, among which each group has `least` rows or all that it has.

    With very many groups `least` shrinks, so that half of the sample is still left to chance.
    """
    if len(groups) <= limit:
        return np.arange(len(groups))
    shuffled = np.random.default_rng(seed).permutation(len(groups))
    by_group = pd.Series(shuffled).groupby(groups[shuffled])
    reserved = by_group.cumcount().to_numpy() < min(least, limit // (2 * by_group.ngroups))
    return np.sort(np.concatenate([shuffled[reserved], shuffled[~reserved]])[:limit])


def has_rare(classes: np.ndarray) -> bool:
    counts = np.unique(classes, return_counts=True)[1]
    return bool(counts.min() < RARE * counts.mean())


class Weighted(NamedTuple):
    """Rows in random order, among which some classes may be commoner than in their table."""

    rows: np.ndarray
    classes: np.ndarray  # of each row
    weights: np.ndarray  # for each class, how many rows one of its rows counts for

    @property
    def row_weights(self) -> np.ndarray:
        return self.weights[self.classes]

    def at_most(self, limit: int) -> Self:
        """The first rows or, if a class is rare, a sample that keeps as much of it as `keeping_rare` can."""
        if len(self.rows) > limit and has_rare(self.classes):
            return self.only(keeping_rare(self.classes, limit, least=limit))
        return self._replace(rows=self.rows[:limit], classes=self.classes[:limit])

    def only(self, kept: np.ndarray) -> Self:
        """The rows at these places, which now count for the others of their class too."""
        before, after = (np.bincount(some, minlength=len(self.weights)) for some in (self.classes, self.classes[kept]))
        weights = self.weights * np.maximum(before, 1) / np.maximum(after, 1)
        return self._replace(rows=self.rows[kept], classes=self.classes[kept], weights=weights)

    def in_real_mix(self) -> np.ndarray:
        """A sample of the rows in which each class is as common as in the table, so that it needs no weights."""
        chances = self.row_weights / self.row_weights.max()
        return self.rows[np.random.default_rng(0).random(len(self.rows)) < chances]
