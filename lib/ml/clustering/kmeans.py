"""K-means, and the evidence for choosing k."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn import clone
from sklearn.cluster import KMeans

from lib.ml.clustering import silhouette
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering, by_size, possible_count

# One start sometimes ends in a poor optimum; the best of ten very rarely does.
RESTARTS = 10
SWEEP_ROWS, SWEEP_UP_TO = 2000, 10


@dataclass(frozen=True, eq=False, kw_only=True)
class KMeansResult(Clustering):
    inertia: float  # the sum of squared distances to the centres


@dataclass(frozen=True, eq=False)
class Sweep:
    k: np.ndarray  # the numbers of clusters tried
    inertia: np.ndarray  # at each
    silhouette: np.ndarray  # the mean at each, NaN where it is not defined

    @property
    def ranking(self) -> list[int]:
        """The values of k that have a silhouette, best first."""
        return [int(self.k[i]) for i in np.argsort(-self.silhouette, kind="stable") if np.isfinite(self.silhouette[i])]


def fit(points: Points, n_clusters: int, seed: int = 0) -> KMeansResult:
    count, notes = possible_count(points, n_clusters)
    began = time.perf_counter()
    estimator = KMeans(count, n_init=RESTARTS, random_state=seed)
    model = clone(estimator).set_params(copy_x=False).fit(points.X)  # `X` is a copy already.
    seconds = time.perf_counter() - began
    labels, order = by_size(model.labels_)
    return KMeansResult(
        labels=labels,
        silhouette=silhouette.measure(points, labels),
        estimator=estimator,
        seconds=seconds,
        centres=model.cluster_centers_[order],
        notes=notes,
        inertia=float(model.inertia_),
    )


def counts_to_try(points: Points) -> range:
    return range(1, possible_count(points, SWEEP_UP_TO)[0] + 1)


def sweep(results: Sequence[KMeansResult]) -> Sweep:
    """Inertia and mean silhouette of the fits for k = 1, 2, and so on."""
    inertia, means = [result.inertia for result in results], [result.silhouette.mean for result in results]
    return Sweep(np.arange(1, len(results) + 1), np.array(inertia), np.array(means))
