"""Silhouettes, s = (b - a) / max(a, b), in bounded memory. Noise (label -1) is no cluster and takes no part."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.utils import gen_batches

from lib.i18n import Message
from lib.ml import sampling
from lib.ml.clustering.points import Points

EXACT_ROWS = 10_000
ESTIMATE_ROWS = 2_000
CHUNK_CELLS = 2_000_000
TILE_COLUMNS = 2000

Summed = tuple[slice, np.ndarray]  # for a span of the measured rows, their summed distances to each cluster


@dataclass(frozen=True, eq=False)
class Silhouette:
    mean: float  # counts each noise point as 0, so that discarding points is not rewarded
    clustered_mean: float  # leaves noise out
    rows: np.ndarray  # all clustered rows, or a sample of them
    values: np.ndarray  # one for each of those rows
    error: float = 0.0  # the 95% margin of a mean estimated from a sample, else 0
    reason: Message | None = None  # why the silhouette is not defined, if the means are NaN


@dataclass(frozen=True, eq=False)
class Parts:
    """The terms of the silhouette, for some rows."""

    a: np.ndarray  # the mean distance to the rest of the row's cluster
    b: np.ndarray  # the mean distance to the nearest other cluster
    nearest: np.ndarray  # that cluster
    values: np.ndarray  # (b - a) / max(a, b)


def parts(X: np.ndarray | Points, labels: np.ndarray, rows: np.ndarray, against: np.ndarray | None = None) -> Parts:
    """Exact for clustered `rows`, or estimated from the rows `against`, among which every cluster must occur."""
    others = np.flatnonzero(labels >= 0) if against is None else against
    return _parts_from(_summed(X, labels, rows, others), labels, rows, others)


def _parts_from(summed: Iterable[Summed], labels: np.ndarray, rows: np.ndarray, others: np.ndarray) -> Parts:
    sizes = np.bincount(labels[others])
    itself = np.bincount(others, minlength=len(labels))  # 1 for a row that is among the others
    a, b, nearest = np.empty(len(rows)), np.empty(len(rows)), np.empty(len(rows), dtype=int)
    for span, sums in summed:
        chunk = rows[span]
        own = (np.arange(len(chunk)), labels[chunk])
        a[span] = sums[own] / np.maximum(sizes[labels[chunk]] - itself[chunk], 1)
        sums[own] = np.inf
        means = sums / sizes
        nearest[span], b[span] = means.argmin(axis=1), means.min(axis=1)
    larger = np.maximum(a, b)
    has_company = np.bincount(labels[labels >= 0])[labels[rows]] > 1
    return Parts(a, b, nearest, np.divide(b - a, larger, out=np.zeros(len(rows)), where=has_company & (larger > 0)))


def _summed(X: np.ndarray | Points, labels: np.ndarray, rows: np.ndarray, others: np.ndarray) -> Iterator[Summed]:
    others = others[np.argsort(labels[others], kind="stable")]
    for span in gen_batches(len(rows), 1 + CHUNK_CELLS // max(TILE_COLUMNS, labels.max() + 1)):
        yield span, _distance_sums(X, labels, rows[span], others)


def _distance_sums(X: np.ndarray | Points, labels: np.ndarray, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Each row's summed distances to the `others` of each cluster. `others` must be sorted by cluster."""
    here, metric = X[rows], X.metric if isinstance(X, Points) else "euclidean"
    # Centring keeps the matrix product accurate far from the origin. With few columns, direct sums are quicker.
    middle = here.mean(axis=0) if metric == "euclidean" else 0
    centred = here - middle
    direct = partial(cdist, metric="cityblock" if metric == "manhattan" else metric)
    distances = euclidean_distances if metric == "euclidean" and here.shape[1] > 12 else direct
    sums = np.zeros((len(rows), labels[others[-1]] + 1))
    for span in gen_batches(len(others), TILE_COLUMNS):
        clusters, starts = np.unique(labels[others[span]], return_index=True)
        sums[:, clusters] += np.add.reduceat(distances(centred, X[others[span]] - middle), starts, axis=1)
    return sums


def _why_undefined(labels: np.ndarray) -> Message | None:
    count = labels.max() + 1
    if count == 0:
        return Message("The silhouette is not defined, because every point is noise.")
    if count == 1:
        return Message("The silhouette is not defined, because there is no second cluster to compare with.")
    if count == (labels >= 0).sum():
        return Message("The silhouette is not defined, because every cluster is a single point.")
    return None


def _measured_rows(clustered: np.ndarray) -> np.ndarray:
    return clustered if len(clustered) <= EXACT_ROWS else clustered[sampling.at_most(len(clustered), ESTIMATE_ROWS)]


def sums_by_group(points: Points, groups: np.ndarray) -> np.ndarray:
    """The summed distances from each row that `measure` looks at to each group. Merged groups add up."""
    everyone = np.arange(len(groups))
    return np.vstack([sums for _span, sums in _summed(points, groups, _measured_rows(everyone), everyone)])


def measure(X: np.ndarray | Points, labels: np.ndarray, sums: np.ndarray | None = None) -> Silhouette:
    """Exact up to EXACT_ROWS clustered rows; above that, the mean of exact values for a sample.

    Given the labels' `sums_by_group`, it measures no distance.
    """
    if reason := _why_undefined(labels):
        return Silhouette(np.nan, np.nan, np.array([], dtype=int), np.array([]), reason=reason)
    clustered = np.flatnonzero(labels >= 0)
    rows, share = _measured_rows(clustered), len(clustered) / len(labels)
    summed = _summed(X, labels, rows, clustered) if sums is None else [(slice(None), sums.copy())]
    values = _parts_from(summed, labels, rows, clustered).values
    error = 1.96 * values.std(ddof=1) * np.sqrt((1 - len(rows) / len(clustered)) / len(rows))
    return Silhouette(float(values.mean() * share), float(values.mean()), rows, values, float(error * share))


def of_every_row(points: Points, labels: np.ndarray, known: Silhouette) -> np.ndarray:
    """A value for each row, NaN where there is none. Above EXACT_ROWS, each is measured against a sample."""
    values = np.full(len(labels), np.nan)
    clustered = np.flatnonzero(labels >= 0)
    if len(known.rows) not in (0, len(clustered)):
        limit = max(ESTIMATE_ROWS, 4 * (labels.max() + 1))
        against = clustered[sampling.keeping_rare(labels[clustered], limit)]
        values[clustered] = parts(points, labels, clustered, against).values
    values[known.rows] = known.values
    return values
