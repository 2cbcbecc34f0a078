"""The numbers behind one point's place in a clustering, and the points that stand for a cluster."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors

from lib.ml import sampling
from lib.ml.clustering import silhouette
from lib.ml.clustering.points import Points

TYPICAL, TYPICAL_AMONG = 3, 1000


@dataclass(frozen=True)
class Standing:
    """One point's silhouette, and the distances behind it."""

    a: float  # the mean distance to the rest of its cluster
    b: float  # the mean distance to the nearest other cluster
    nearest: int  # that cluster
    value: float  # (b - a) / max(a, b)


def standing(points: Points, labels: np.ndarray, row: int) -> Standing | None:
    """None for noise, and where there is no other cluster."""
    if labels[row] < 0 or labels.max() < 1:
        return None
    found = silhouette.parts(points, labels, np.array([row]))
    return Standing(float(found.a[0]), float(found.b[0]), int(found.nearest[0]), float(found.values[0]))


def typical_members(points: Points, labels: np.ndarray, count: int) -> list[np.ndarray]:
    """For the first `count` clusters, the few rows with the least mean distance to the others, in a sample of each."""
    typical = []
    for cluster in range(count):
        members = np.flatnonzero(labels == cluster)
        members = members[sampling.at_most(len(members), TYPICAL_AMONG)]
        X = points[members]
        distances = pairwise_distances(X - X.mean(axis=0) if points.metric == "euclidean" else X, metric=points.metric)
        typical.append(members[np.argsort(distances.sum(axis=1), kind="stable")[:TYPICAL]])
    return typical


def to_centres(points: Points, centres: np.ndarray, row: int) -> tuple[np.ndarray, np.ndarray]:
    """The point's differences from each centre (k, features), and its Euclidean distances (k)."""
    differences = points[[row]] - centres
    return differences, np.linalg.norm(differences, axis=1)


def within(points: Points, row: int, eps: float) -> np.ndarray:
    """The rows in the point's circle, itself included."""
    return NearestNeighbors(radius=eps).fit(points.X).radius_neighbors(points[[row]], return_distance=False)[0]
