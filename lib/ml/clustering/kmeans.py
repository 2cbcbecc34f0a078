"""K-means, and the evidence for choosing k."""

import time
from dataclasses import dataclass
from functools import partial

from sklearn.cluster import KMeans

from lib.ml.clustering import silhouette, survey
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering, by_size, labels_by, possible_count

# One start sometimes ends in a poor optimum; the best of ten very rarely does.
RESTARTS = 10
SWEEP_ROWS, SWEEP_UP_TO = 2000, 10


@dataclass(frozen=True, eq=False, kw_only=True)
class KMeansResult(Clustering):
    inertia: float  # the sum of squared distances to the centres


def estimator(n_clusters: int, seed: int) -> KMeans:
    return KMeans(n_clusters, n_init=RESTARTS, random_state=seed)


def fit(points: Points, n_clusters: int, seed: int = 0) -> KMeansResult:
    count, notes = possible_count(points, n_clusters)
    began = time.perf_counter()
    model = estimator(count, seed).set_params(copy_x=False).fit(points.X)  # `X` is a copy already.
    seconds = time.perf_counter() - began
    labels, order = by_size(model.labels_)
    return KMeansResult(
        labels=labels,
        silhouette=silhouette.measure(points, labels),
        estimator=estimator(count, seed),
        refit=partial(labels_by, estimator(count, seed)),
        seconds=seconds,
        centres=model.cluster_centers_[order],
        notes=notes,
        inertia=float(model.inertia_),
    )


def counts_to_try(points: Points) -> list[int]:
    """1 to 10, and the higher values around those that a quick survey finds promising."""
    promising = survey.promising_counts(points)[:2]
    counts = {*range(1, SWEEP_UP_TO + 1), *(k + step for k in promising for step in (-1, 0, 1))}
    most = possible_count(points, survey.MOST_CLUSTERS)[0]
    return sorted(k for k in counts if k <= most)
