"""What every clusterer returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from sklearn import clone

from lib.i18n import Message
from lib.ml.clustering.points import Points
from lib.ml.clustering.silhouette import Silhouette

TINY_SHARE, GIANT_SHARE = 0.02, 0.9


@dataclass(frozen=True, eq=False, kw_only=True)
class Clustering:
    labels: np.ndarray  # clusters by size, 0 being the largest, and -1 for noise; users count from 1
    silhouette: Silhouette  # of these labels
    estimator: Any  # scikit-learn's, unfitted, with the settings that gave these labels
    refit: Callable[[np.ndarray], np.ndarray]  # from some of the rows to the labels that the same method gives them
    seconds: float  # the time of the fit alone
    centres: np.ndarray | None = None  # (clusters, features), if the algorithm has any
    sampled: int | None = None  # how many rows were fitted, if not all
    notes: tuple[Message, ...] = ()  # what the user should know about the fit

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels[self.labels >= 0], minlength=self.count)

    @property
    def noise_share(self) -> float:
        return float((self.labels < 0).mean())

    @property
    def has_tiny_cluster(self) -> bool:
        return self.count > 1 and bool(self.sizes[-1] < TINY_SHARE * len(self.labels))

    @property
    def is_lopsided(self) -> bool:
        """Whether one cluster holds nearly all rows, beside a few outlying ones."""
        return self.has_tiny_cluster and bool(self.sizes[0] >= GIANT_SHARE * len(self.labels))


C = TypeVar("C", bound=Clustering)


def by_silhouette(fits: Iterable[C]) -> list[C]:
    """The fits that have a silhouette, best first. Equal ones keep their order."""
    return sorted((one for one in fits if not one.silhouette.reason), key=lambda one: -one.silhouette.mean)


def labels_by(estimator: Any, X: np.ndarray) -> np.ndarray:
    """The labels from a copy of the estimator. Few rows may not be enough for all of its clusters."""
    count = estimator.n_clusters
    if len(np.unique(X[:, 0])) < count:  # Comparing whole rows is slow.
        count = min(count, len(np.unique(X, axis=0)))
    return clone(estimator).set_params(n_clusters=count).fit_predict(X)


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
    note = Message("The number of clusters was lowered to {count}, the number of different rows.", count=distinct)
    return distinct, (note,)
