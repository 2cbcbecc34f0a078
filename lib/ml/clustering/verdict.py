"""Are these clusters real? Every algorithm returns clusters, even from pure noise."""

from collections.abc import Iterator
from enum import StrEnum

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances

from lib.ml import sampling
from lib.ml.clustering import silhouette
from lib.ml.clustering.points import Points

ROWS = 1500
SMALL_SHARE = 0.05
NEIGHBOURS, GAP = 10, 1.3
REFERENCES, MARGIN = 10, 0.05


class Verdict(StrEnum):
    SEPARATED = "separated"
    GROUPS = "groups"
    NO_EVIDENCE = "no evidence"


def judge(points: Points, labels: np.ndarray, seed: int = 0) -> Verdict:
    """The verdict on a sample of ROWS, ignoring noise and clusters under SMALL_SHARE."""
    rows = sampling.at_most(len(labels), ROWS)
    X, labels = points[rows], labels[rows]
    sizes = np.bincount(labels[labels >= 0])
    large = np.flatnonzero(sizes >= max(3, SMALL_SHARE * len(labels)))
    if len(large) < 2:
        return Verdict.NO_EVIDENCE
    kept = np.isin(labels, large)
    X, labels = X[kept], np.searchsorted(large, labels[kept])
    if _has_gaps(X, labels):
        return Verdict.SEPARATED
    # K-means nearly maximises the silhouette, so it sets the highest bar, whichever algorithm found these clusters.
    chance = max(
        silhouette.measure(reference, KMeans(len(large), n_init=2, random_state=seed).fit_predict(reference)).mean
        for reference in _references(X, seed)
    )
    return Verdict.GROUPS if silhouette.measure(X, labels).mean > chance + MARGIN else Verdict.NO_EVIDENCE


def _has_gaps(X: np.ndarray, labels: np.ndarray) -> bool:
    """Whether every cluster is further from the rest, by mutual reachability, than its own points' spacing."""
    distances = pairwise_distances(X - X.mean(axis=0))
    neighbours = min(NEIGHBOURS, np.bincount(labels).min() - 1)
    core = np.partition(distances, neighbours, axis=1)[:, neighbours]
    reach = np.maximum(distances, np.maximum.outer(core, core))
    apart = distances > 1e-6 * distances.max()
    for cluster in range(labels.max() + 1):
        own = labels == cluster
        # Rounded values repeat, and the step from one value to the next is no gap.
        steps = np.where(apart, distances, np.inf)[np.ix_(own, own)].min(axis=1)
        spacing = max(np.median(core[own]), np.median(steps) if np.isfinite(steps).all() else 0)
        if reach[np.ix_(own, ~own)].min() <= GAP * spacing:
            return False
    return True


def _references(X: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """Data without clusters: uniform in the box of the principal components, and Gaussian with their variances."""
    rng, centred = np.random.default_rng(seed), X - X.mean(axis=0)
    turned = centred @ np.linalg.svd(centred, full_matrices=False).Vh.T
    for _turn in range(REFERENCES // 2):
        yield rng.uniform(turned.min(axis=0), turned.max(axis=0), turned.shape)
        yield rng.normal(0, turned.std(axis=0), turned.shape)
