"""DBSCAN in bounded memory, and the evidence for choosing eps."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform
from sklearn import neighbors
from sklearn.cluster import DBSCAN
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import gen_batches

from lib.formats import rounded
from lib.ml import sampling
from lib.ml.clustering import shared_dbscan, silhouette, wide_dbscan
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering, by_size
from lib.ml.clustering.shared_dbscan import Nearest

# scikit-learn holds every neighbour of every point at once. Up to this size, that is at most 72 MB.
DIRECT_ROWS = 3000
CHUNK_CELLS = 6_000_000
WITNESS_ROWS = 1000
# A frontier that would take more searches than this is searched for instead.
MOST_SEARCHES = 100
# With more columns than this, a k-d tree is slower than trying every pair.
TREE_COLUMNS = 15
ROUNDING = 1e-6
# The share of the rows that a refit's eps is never widened for, if it had all of them.
LONELIEST = 0.15
SUGGEST_ROWS, SWEEP_ROWS, SWEEP_STEPS = 2000, 3000, 10


@dataclass(frozen=True, eq=False, kw_only=True)
class DBSCANResult(Clustering):
    core: np.ndarray  # a mask of the core points
    eps: float  # the radius of a neighbourhood
    min_samples: int  # how many points within it make a point core

    @property
    def roles(self) -> np.ndarray:
        """0 for core, 1 for periphery, 2 for noise."""
        return np.select([self.core, self.labels >= 0], [0, 1], default=2)


def fit(points: Points, eps: float, min_samples: int, nearest: Nearest | None = None) -> DBSCANResult:
    """With the points' `nearest` neighbours, it is the same but quicker."""
    began = time.perf_counter()
    found, core = _labels_and_core(points.X, eps, min_samples, nearest)
    seconds = time.perf_counter() - began
    labels = by_size(found)[0]
    return DBSCANResult(
        labels=labels,
        silhouette=silhouette.measure(points, labels),
        estimator=DBSCAN(eps=eps, min_samples=min_samples),
        refit=partial(_on_fewer_rows, eps=eps, min_samples=min_samples, core_share=core.mean(), rows=len(points)),
        seconds=seconds,
        core=core,
        eps=eps,
        min_samples=min_samples,
    )


def _on_fewer_rows(X: np.ndarray, eps: float, min_samples: int, core_share: float, rows: int) -> np.ndarray:
    """The labels for a part of the `rows`. It is less dense, so eps widens until as large a share of it is core."""
    min_samples = max(min(min_samples, 5), round(min_samples * len(X) / rows))
    # Making even the loneliest rows core would bridge real gaps. Only a much thinner sample needs nearly that.
    share = min(core_share, 1 - LONELIEST * len(X) / rows)
    wider = float(np.quantile(k_distances(X, min_samples), share))
    return DBSCAN(eps=max(eps, wider), min_samples=min_samples).fit_predict(X)


def _labels_and_core(
    X: np.ndarray, eps: float, min_samples: int, nearest: Nearest | None
) -> tuple[np.ndarray, np.ndarray]:
    if nearest:
        with suppress(shared_dbscan.CloseCall):
            return shared_dbscan.labels_and_core(X, nearest, eps, min_samples)
    if len(X) > DIRECT_ROWS:
        return in_chunks(X, eps, min_samples)
    model = DBSCAN(eps=eps, min_samples=min_samples).fit(X)
    return model.labels_, np.isin(np.arange(len(X)), model.core_sample_indices_)


def in_chunks(X: np.ndarray, eps: float, min_samples: int) -> tuple[np.ndarray, np.ndarray]:
    """scikit-learn's labels and core mask, without ever holding all neighbourhoods.

    Clusters grow one after another, as there. Neighbours are sought only among the points that no cluster has
    yet, and a long frontier turns the search around: each such point needs only one neighbour in it.
    """
    if X.shape[1] > TREE_COLUMNS:
        return wide_dbscan.labels_and_core(X, eps, min_samples)
    core = _has_neighbours(X, X, eps, min_samples)
    labels, count = np.full(len(X), -1), 0
    free = np.arange(len(X))  # the points in the index
    index = NearestNeighbors(radius=eps).fit(X)
    wasted = 0  # hits on points that already had a cluster
    for first in np.flatnonzero(core).tolist():
        if labels[first] >= 0:
            continue
        labels[first], frontier = count, np.array([first])
        while len(frontier) and len(free):
            if len(frontier) * len(free) >= MOST_SEARCHES * CHUNK_CELLS:
                new = _in_reach(X, np.flatnonzero(labels < 0), frontier, eps)
                labels[new], frontier = count, new[core[new]]
                continue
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
        count += 1
    return labels, core


def _in_reach(X: np.ndarray, rows: np.ndarray, frontier: np.ndarray, eps: float) -> np.ndarray:
    """Those of the `rows` that have a neighbour in the frontier."""
    hosts, margin = X[frontier], (1 + 2 * ROUNDING) * eps
    for column, low, high in zip(X.T, hosts.min(axis=0), hosts.max(axis=0), strict=True):
        values = column[rows]
        rows = rows[(low - values <= margin) & (values - high <= margin)]
    return rows[_has_neighbours(X[rows], hosts, eps, 1)]


def _has_neighbours(X: np.ndarray, among: np.ndarray, eps: float, count: int) -> np.ndarray:
    """Whether each point has `count` of the points `among` within eps."""
    reach = np.full(len(X), np.inf)
    # Enough neighbours among a few rows are proof, and are far quicker to find. They need not even be the nearest.
    for size, slack in ((WITNESS_ROWS, 1), (20 * WITNESS_ROWS, 1), (len(among), 0)):
        unproven = np.flatnonzero(reach > (1 - 2 * ROUNDING) * eps)
        if len(unproven) and count <= size and (size < len(among) or not slack):
            tree = KDTree(among[sampling.at_most(len(among), size)], balanced_tree=False)
            found = tree.query(X[unproven], [count], eps=slack, distance_upper_bound=(1 + 2 * ROUNDING) * eps)
            reach[unproven] = found[0][:, 0]
    enough = reach <= eps
    # At a distance of exactly eps rounding decides, so ask the same search that scikit-learn asks.
    doubtful = np.flatnonzero(np.isclose(reach, eps, rtol=ROUNDING, atol=0))
    if len(doubtful):
        enough[doubtful] = neighbors.KDTree(among).query_radius(X[doubtful], eps, count_only=True) >= count
    return enough


def k_distances(X: np.ndarray, min_samples: int) -> np.ndarray:
    """The eps at which each point becomes core: the distance to its `min_samples`-th neighbour, itself included."""
    count = min(min_samples, len(X))
    index = NearestNeighbors(n_neighbors=count).fit(X)
    chunks = gen_batches(len(X), 1 + CHUNK_CELLS // (4 * count))
    return np.concatenate([index.kneighbors(X[chunk])[0][:, -1].copy() for chunk in chunks])


def at_any_eps(X: np.ndarray, min_samples: int) -> Callable[[float], np.ndarray]:
    """A function from eps to DBSCAN's groups, for the price of one fit. It holds every pairwise distance.

    Two points link at the eps where both are core and within reach of each other, so the groups are cuts of one
    single-linkage tree. A periphery point in reach of two groups may get the other one than in scikit-learn.
    """
    if min_samples > len(X):
        return lambda eps: np.full(len(X), -1)
    core_at, gaps = k_distances(X, min_samples), squareform(pdist(X))
    host = np.maximum(gaps, core_at, out=gaps).argmin(axis=1)
    joins_at = gaps[np.arange(len(X)), host]
    tree = linkage(squareform(np.maximum(gaps, core_at[:, None], out=gaps), checks=False), "single")
    return lambda eps: np.where(joins_at <= eps, fcluster(tree, eps, "distance")[host], -1)


def suggest_eps(points: Points, min_samples: int) -> float:
    """The middle of the longest run of eps over which the number of sizeable clusters stays the same.

    Unlike the best silhouette and the knee of the k-distance plot, this works on curved shapes. Without such a
    run, it is the eps at which nine points in ten are core.
    """
    X = points.X
    reach = k_distances(X, min_samples + 1)
    if np.median(reach) <= 1e-6 * np.ptp(X, axis=0).max():  # Most rows are repeats.
        distinct = np.unique(X, axis=0)
        return rounded(max(np.median(k_distances(distinct, 2)) / 2, 1e-9)) if len(distinct) > 1 else 1.0
    trials = np.geomspace(np.median(reach), 4 * np.median(reach), 20)
    labels_at = at_any_eps(X, min_samples)
    counts = {eps: count_sizeable(labels_at(eps), smallest=0.02, covered=0.9) for eps in trials}
    runs = steady_runs(counts)
    eps = runs[0][len(runs[0]) // 2] if runs else np.quantile(reach, 0.9)
    return rounded(max(eps, 1e-9), 3)


def count_sizeable(labels: np.ndarray, smallest: float, covered: float) -> int:
    """How many clusters hold at least the share `smallest` of the rows; 0 if together they hold less than `covered`."""
    sizes = np.bincount(labels[labels >= 0])
    sizes = sizes[sizes >= smallest * len(labels)]
    return len(sizes) if sizes.sum() >= covered * len(labels) else 0


def steady_runs(counts: dict[float, int]) -> list[list[float]]:
    """The runs of eps that give the same number of clusters, two or more. The longest comes first."""
    runs = [list(run) for count, run in groupby(counts, counts.__getitem__) if count > 1]
    return sorted(runs, key=len, reverse=True)


def sweep(points: Points, min_samples: int, low: float, high: float) -> list[DBSCANResult]:
    tried = np.linspace(min(low, high), max(low, high), SWEEP_STEPS)
    return [fit(points, rounded(eps, 4), min_samples) for eps in tried]
