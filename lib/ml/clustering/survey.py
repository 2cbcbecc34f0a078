"""A quick look at every number of clusters up to 30, far cheaper than a full K-means fit for each."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import euclidean_distances

from lib.ml.clustering.points import Points
from lib.ml.clustering.result import possible_count
from lib.ml.clustering.verdict import shrunk

MOST_CLUSTERS, MOST_PEAKS = 30, 3
# Clusters of fewer rows than this, on average, are not looked for.
LEAST_ROWS = 4


def counts(points: Points) -> range:
    """The numbers of clusters worth trying."""
    most = min(MOST_CLUSTERS, max(2, len(points) // LEAST_ROWS))
    return range(2, possible_count(points, most)[0] + 1)


def cuts(tree: np.ndarray, counts: Iterable[int]) -> dict[int, np.ndarray]:
    """The labels for each number of clusters, from a SciPy tree. Merges are undone in their order, even if they tie."""
    order = np.arange(len(tree), dtype=float)
    return {k: fcluster(tree, k, "maxclust_monocrit", monocrit=order) - 1 for k in counts}


def promising_counts(points: Points) -> list[int]:
    """The values of k worth a full K-means fit, best first. Ward's tree gives each fit its one start."""
    X, partitions = points.X, {}
    for k, labels in cuts(linkage(X, "ward"), counts(points)).items():
        start = np.array([X[labels == cluster].mean(axis=0) for cluster in range(k)])
        partitions[k] = KMeans(k, init=start, max_iter=20).fit(X).labels_
    return peaks(X, partitions)


def peaks(X: np.ndarray, partitions: Mapping[int, np.ndarray]) -> list[int]:
    """Best first: where the silhouette peaks, its runner-up, and one cluster more than its best."""
    distances = euclidean_distances(shrunk(X)).astype(np.float32)
    means = {k: _silhouette(distances, labels) for k, labels in partitions.items()}
    found = [k for k, mean in means.items() if mean >= max(means.get(k - 1, -1), means.get(k + 1, -1))]
    ranking = sorted(means, key=lambda k: -means[k])
    highest = [k for k in ranking if k in found][:MOST_PEAKS]
    return [k for k in ranking if k in highest or k in ranking[:2] or k == ranking[0] + 1]


def _silhouette(distances: np.ndarray, labels: np.ndarray) -> float:
    """The mean, by one matrix product. It is only used to rank partitions."""
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    sums, own = distances @ np.eye(len(sizes), dtype=np.float32)[labels], (np.arange(len(labels)), labels)
    a = sums[own] / np.maximum(sizes[labels] - 1, 1)
    sums[own] = np.inf
    b = (sums / sizes).min(axis=1)
    return float(np.mean((sizes[labels] > 1) * (b - a) / np.maximum(np.maximum(a, b), 1e-30)))
