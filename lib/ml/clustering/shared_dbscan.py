"""DBSCAN at any eps from one search for each row's nearest neighbours."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from lib.ml.clustering.points import Points

# With so many neighbours each, a dense region seldom falls into pieces.
LEAST_NEIGHBOURS = 10
# With more columns the search takes longer than a whole fit. With more neighbours in all, it is too large to keep.
MOST_COLUMNS, MOST_NEIGHBOURS = 5, 1_500_000
# Up to so many rows, a whole fit is about as quick.
LEAST_ROWS = 3000
MOST_COPIES = 50
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Nearest:
    distances: np.ndarray  # (rows, neighbours), rising; a row is its own neighbour
    rows: np.ndarray  # which rows those are
    digest: str  # stands for this in cache keys


class CloseCall(Exception):
    """Two rows are eps apart but for rounding, so only scikit-learn's own search can give scikit-learn's answer."""


def neighbours_needed(points: Points, min_samples: int) -> int:
    """How many to search for, or 0 if the search would not pay."""
    count = max(min_samples, LEAST_NEIGHBOURS)
    return count if points.width <= MOST_COLUMNS and LEAST_ROWS < len(points) <= MOST_NEIGHBOURS / count else 0


def search(points: Points, count: int) -> Nearest | None:
    """None if rows repeat so often that it would not pay, since a k-d tree compares each copy with every other."""
    X = points.X
    copies = pd.DataFrame(X).value_counts(sort=False).to_numpy()
    if copies @ copies > MOST_COPIES * len(X):
        return None
    distances, rows = KDTree(X, balanced_tree=False).query(X, count)
    return Nearest(distances, rows.astype(np.int32), f"{points.digest}/{count}")


def labels_and_core(X: np.ndarray, nearest: Nearest, eps: float, min_samples: int) -> tuple[np.ndarray, np.ndarray]:
    """scikit-learn's labels and core mask. May raise `CloseCall`."""
    within = _within(nearest.distances, eps)
    core = within[:, min_samples - 1]
    hosts = within & core[nearest.rows]
    starts, places = np.nonzero(hosts & core[:, None])
    groups = _joined(np.arange(len(X)), starts, nearest.rows[starts, places])
    # A link is missing from the lists only if both of its ends have a full list within eps.
    crowded = np.flatnonzero(within[:, -1])
    while (links := _bridges(X, crowded, groups, eps)).size:
        groups = _joined(groups, *links)

    # Clusters are numbered by their first core row, and the periphery joins the first in reach.
    labels = np.full(len(X), len(X))
    _, first_rows, group = np.unique(groups[core], return_index=True, return_inverse=True)
    labels[core] = np.argsort(np.argsort(first_rows))[group]
    labels[~core] = np.where(hosts[~core], labels[nearest.rows[~core]], len(X)).min(axis=1)
    return np.where(labels < len(X), labels, -1), core


def _within(distances: np.ndarray, eps: float) -> np.ndarray:
    if (np.abs(distances - eps) <= ROUNDING * eps).any():
        raise CloseCall
    return distances <= eps


def _joined(groups: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Each row's group, once these pairs of rows are linked."""
    graph = coo_array((np.ones(len(starts)), (groups[starts], groups[ends])), (len(groups), len(groups)))
    return connected_components(graph, directed=False)[1][groups]


def _bridges(X: np.ndarray, rows: np.ndarray, groups: np.ndarray, eps: float) -> np.ndarray:
    """Some pairs (2, n) of the `rows` that are within eps and in different groups; none only if there are none.

    The numbers of two groups differ in some bit, so one search for each bit covers every pair of groups.
    """
    numbers, links = np.unique(groups[rows], return_inverse=True)[1], [np.empty((2, 0), dtype=int)]
    for bit in range(int(numbers.max(initial=0)).bit_length()):
        has_bit = (numbers >> bit) % 2 == 1
        few, many = sorted([rows[has_bit], rows[~has_bit]], key=len)
        gaps, found = KDTree(X[many], balanced_tree=False).query(X[few], distance_upper_bound=(1 + 2 * ROUNDING) * eps)
        near = _within(gaps, eps)
        links.append(np.array([few[near], many[found[near]]]))
    return np.hstack(links)
