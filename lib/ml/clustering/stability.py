"""Whether each cluster comes back when the rows are resampled (Hennig's clusterwise bootstrap).

A stable cluster need not be a real one: K-means cuts a uniform square in much the same way every time.
"""

from collections.abc import Callable, Iterator

import numpy as np

from lib.ml import sampling
from lib.ml.clustering.points import Points

ROWS, RESAMPLES = 1500, 20
# The usual reading of a mean overlap. Under the last, a cluster is not to be trusted.
HIGHLY_STABLE, STABLE, DOUBTFUL = 0.85, 0.75, 0.6
# After this many resamples, means that lie so far above or below DOUBTFUL will not cross it.
FIRST_RESAMPLES, SURE_MARGIN = 4, 0.3

Refit = Callable[[np.ndarray], np.ndarray]


def measure(points: Points, labels: np.ndarray, refit: Refit, seed: int) -> np.ndarray:
    """Each cluster's mean Jaccard overlap with its best match in a refit. NaN for one that no resample holds."""
    return list(_running_means(points, labels, refit, seed))[-1]


def all_trusted(points: Points, labels: np.ndarray, refit: Refit, seed: int) -> bool:
    """Whether `measure` puts no cluster under DOUBTFUL. It stops as soon as that is plain."""
    for done, means in enumerate(_running_means(points, labels, refit, seed), 1):
        lead = means.min() - DOUBTFUL
        margin = SURE_MARGIN * (RESAMPLES - done) / (RESAMPLES - FIRST_RESAMPLES)
        if done >= FIRST_RESAMPLES and abs(lead) > margin:
            break
    return bool(lead >= 0)


def _running_means(points: Points, labels: np.ndarray, refit: Refit, seed: int) -> Iterator[np.ndarray]:
    """Each cluster's mean overlap so far, after each resample."""
    rng, count = np.random.default_rng(seed), labels.max() + 1
    sums, seen = np.zeros(count), np.zeros(count)
    for _resample in range(RESAMPLES):
        # A row that is drawn twice counts once, or it would be its own dense neighbourhood.
        drawn = np.flatnonzero(np.bincount(rng.integers(len(labels), size=len(labels))))
        rows = drawn[sampling.at_most(len(drawn), ROWS, seed)]
        if len(rows) > 1:
            sums += overlaps(labels[rows], refit(points[rows]), count)
            seen += np.isin(np.arange(count), labels[rows])
        yield np.divide(sums, seen, out=np.full(count, np.nan), where=seen > 0)


def overlaps(labels: np.ndarray, others: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` clusters, its largest |A ∩ B| / |A ∪ B| with a cluster of `others`. Noise is no cluster."""
    both = (labels >= 0) & (others >= 0)
    (own, other), common = np.unique([labels[both], others[both]], axis=1, return_counts=True)
    unions = np.bincount(labels[labels >= 0])[own] + np.bincount(others[others >= 0])[other] - common
    best = np.zeros(count)
    np.maximum.at(best, own, common / unions)
    return best
