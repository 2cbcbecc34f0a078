"""The numbers behind one point's place in a clustering."""

from dataclasses import dataclass

import numpy as np
from sklearn.neighbors import NearestNeighbors

from lib.ml.clustering import silhouette
from lib.ml.clustering.points import Points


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


def to_centres(points: Points, centres: np.ndarray, row: int) -> tuple[np.ndarray, np.ndarray]:
    """The point's differences from each centre (k, features), and its Euclidean distances (k)."""
    differences = points[[row]] - centres
    return differences, np.linalg.norm(differences, axis=1)


def within(points: Points, row: int, eps: float) -> np.ndarray:
    """The rows in the point's circle, itself included."""
    return NearestNeighbors(radius=eps).fit(points.X).radius_neighbors(points[[row]], return_distance=False)[0]
