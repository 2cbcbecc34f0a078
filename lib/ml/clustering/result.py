"""What every clusterer returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lib.i18n import Message
from lib.ml.clustering.points import Points
from lib.ml.clustering.silhouette import Silhouette


@dataclass(frozen=True, eq=False, kw_only=True)
class Clustering:
    """`labels` number the clusters by size, 0 being the largest, with -1 for noise. Users count from 1.

    `estimator` is scikit-learn's, unfitted, with the settings that gave these labels. `sampled` is the number
    of rows that it was fitted on, if not all. `seconds` is the time of the fit alone.
    """

    labels: np.ndarray
    silhouette: Silhouette
    estimator: Any
    seconds: float
    centres: np.ndarray | None = None
    sampled: int | None = None
    notes: tuple[Message, ...] = ()

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels[self.labels >= 0], minlength=self.count)

    @property
    def noise_share(self) -> float:
        return float((self.labels < 0).mean())


def by_size(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The labels renumbered from largest to smallest, and the old number of each new one. Ties go by first row."""
    old, first, sizes = np.unique(labels[labels >= 0], return_index=True, return_counts=True)
    order = old[np.lexsort((first, -sizes))]
    new = np.full(labels.max() + 2, -1, dtype=np.int32)
    new[order] = np.arange(len(order))
    return new[labels], order


def possible_count(points: Points, wanted: int) -> tuple[int, tuple[Message, ...]]:
    """`wanted`, or the number of distinct rows if that is smaller, with a note that says so."""
    # The first rows usually settle it, without sorting all of them.
    if points.count_distinct(4 * wanted) >= wanted or (distinct := points.count_distinct()) >= wanted:
        return wanted, ()
    return distinct, (
        Message("The number of clusters was lowered to {count}, the number of different rows.", count=distinct),
    )
