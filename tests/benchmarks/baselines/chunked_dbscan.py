"""DBSCAN in bounded memory by scikit-learn's searches alone. Its own would hold every neighbourhood."""

import numpy as np
from scipy.spatial import KDTree
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import gen_batches

from lib.ml import sampling

CHUNK_CELLS, WITNESS_ROWS, ROUNDING = 6_000_000, 4000, 1e-6


def in_chunks(X: np.ndarray, eps: float, min_samples: int) -> tuple[np.ndarray, np.ndarray]:
    """scikit-learn's labels and core mask, without ever holding all neighbourhoods.

    Clusters grow one after another, as there. Neighbours are sought only among the points that no cluster has
    yet, so a dense blob costs a few searches that find much, and many that find nothing.
    """
    core = _core_mask(X, eps, min_samples)
    labels, count = np.full(len(X), -1), 0
    free = np.arange(len(X))  # the points in the index
    index = NearestNeighbors(radius=eps).fit(X)
    wasted = 0  # hits on points that already had a cluster
    for first in np.flatnonzero(core).tolist():
        if labels[first] >= 0:
            continue
        labels[first], frontier = count, np.array([first])
        while len(frontier) and len(free):
            step = max(1, CHUNK_CELLS // len(free))
            chunk, frontier = frontier[:step], frontier[step:]
            hits = free[np.concatenate(index.radius_neighbors(X[chunk], return_distance=False))]
            new = np.unique(hits[labels[hits] < 0])
            labels[new] = count
            frontier = np.append(frontier, new[core[new]])
            wasted += len(hits) - len(new)
            if wasted > 4 * len(free):  # By now a smaller index would have paid for itself.
                free, wasted = np.flatnonzero(labels < 0), 0
                if len(free):
                    index.fit(X[free])
                    frontier = _bordering(X, frontier, free, eps)
        count += 1
    return labels, core


def _bordering(X: np.ndarray, frontier: np.ndarray, free: np.ndarray, eps: float) -> np.ndarray:
    """The frontier without points that have no free neighbour. One search for all saves thousands of small ones."""
    if len(frontier) * len(free) < 100 * CHUNK_CELLS:
        return frontier
    gaps = KDTree(X[free], balanced_tree=False).query(X[frontier], distance_upper_bound=(1 + ROUNDING) * eps)[0]
    return frontier[np.isfinite(gaps)]


def _core_mask(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    reach = np.full(len(X), np.inf)
    # Enough neighbours among a few rows prove that a point is core, and are far quicker to find.
    for among in (X[sampling.at_most(len(X), WITNESS_ROWS)], X):
        unproven = np.flatnonzero(reach > (1 - 2 * ROUNDING) * eps)
        if len(unproven) and min_samples <= len(among):
            reach[unproven] = k_distances(X[unproven], min_samples, among)
    core = reach <= eps
    # At a distance of exactly eps rounding decides, so ask the same search that scikit-learn asks.
    doubtful = np.flatnonzero(np.isclose(reach, eps, rtol=ROUNDING, atol=0))
    if len(doubtful):
        index = NearestNeighbors(radius=eps).fit(X)
        for chunk in gen_batches(len(doubtful), 1 + CHUNK_CELLS // len(X)):
            rows = doubtful[chunk]
            core[rows] = [len(near) >= min_samples for near in index.radius_neighbors(X[rows], return_distance=False)]
    return core


def k_distances(X, count, among):
    index = NearestNeighbors(n_neighbors=count).fit(among)
    chunks = gen_batches(len(X), 1 + CHUNK_CELLS // (4 * count))
    return np.concatenate([index.kneighbors(X[chunk])[0][:, -1].copy() for chunk in chunks])
