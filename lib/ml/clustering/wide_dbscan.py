"""DBSCAN for many columns, where no search tree helps and distances come from matrix products.

Three passes over tiles of pairs count the neighbours, link the core points, and attach the periphery. Each pass
skips the pairs that can no longer change its answer.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.neighbors import NearestNeighbors

TILE_ROWS, TILE_COLUMNS = 1000, 2000


class Radius:
    """Finds the pairs within eps in single precision, which is twice as fast. scikit-learn settles the close calls.

    |x - y| <= eps is the same as x·y - |y|²/2 >= (|x|² - eps²)/2, and the left side is one matrix product.
    """

    def __init__(self, X: np.ndarray, eps: float) -> None:
        self.X, self.eps = X, eps
        # Centred and shrunk, so that single precision neither overflows nor wastes its digits.
        middle, unit = X.mean(axis=0), max(np.ptp(X, axis=0).max(), eps)
        self.rough = np.empty((len(X), X.shape[1] + 1), dtype=np.float32)
        squares = np.empty(len(X))
        for rows in _batches(np.arange(len(X)), TILE_ROWS):
            shrunk = (X[rows] - middle) / unit
            squares[rows] = (shrunk**2).sum(axis=1)
            self.rough[rows] = np.column_stack([shrunk, -squares[rows] / 2])
        # Twice the worst rounding error: of this product, and of scikit-learn's, which is not centred.
        extent = 2 * np.sqrt(squares) + eps / unit
        uncentred = extent + 2 * np.linalg.norm(middle) / unit
        single, double = np.finfo(np.float32), np.finfo(float)
        error = (X.shape[1] + 4) * (single.eps * extent**2 / 2 + double.eps * uncentred**2 + single.tiny)
        limit = (squares - (eps / unit) ** 2) / 2
        self.maybe = np.maximum(limit - error, single.min).astype(np.float32)
        self.surely = np.minimum(limit + error, single.max).astype(np.float32)

    def near(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """A mask (rows, others) of the pairs within eps."""
        left = self.rough[rows]
        left[:, -1] = 1
        closeness = left @ self.rough[others].T
        near = closeness >= self.maybe[rows, None]
        doubtful = near & (closeness < self.surely[rows, None])
        if doubtful.any():
            down, across = doubtful.any(axis=1), doubtful.any(axis=0)
            index = NearestNeighbors(radius=self.eps, algorithm="brute").fit(self.X[others[across]])
            near[np.ix_(down, across)] = index.radius_neighbors_graph(self.X[rows[down]]).toarray()
        return near


def labels_and_core(X: np.ndarray, eps: float, min_samples: int) -> tuple[np.ndarray, np.ndarray]:
    """scikit-learn's labels and core mask."""
    radius = Radius(X, eps)
    # Shuffled, so that in a sorted table too the first tiles settle most rows.
    order = np.random.default_rng(0).permutation(len(X))
    counts = _count_neighbours(radius, order, min_samples)
    core = counts >= min_samples
    cores = order[core[order]]
    groups = _link(radius, cores)

    # As in scikit-learn, clusters are numbered by their first core row, and the periphery joins the first in reach.
    labels = np.full(len(X), -1)
    _, first_rows, group = np.unique(groups[core], return_index=True, return_inverse=True)
    labels[core] = np.argsort(np.argsort(first_rows))[group]
    waiting = np.flatnonzero(~core & (counts > 1))
    for hosts in _batches(cores[np.argsort(labels[cores], kind="stable")], TILE_COLUMNS):
        for rows in _batches(waiting, TILE_ROWS):
            near = radius.near(rows, hosts)
            labels[rows] = np.where(near.any(axis=1), labels[hosts[near.argmax(axis=1)]], -1)
        waiting = waiting[labels[waiting] < 0]
    return labels, core


def _count_neighbours(radius: Radius, order: np.ndarray, enough: int) -> np.ndarray:
    """Each row's neighbours, itself included. Counts of `enough` or more may be too low."""
    counts = np.zeros(len(order), dtype=int)
    for rows, others in _tiles(order, is_settled=lambda rows: counts[rows] >= enough):
        near = radius.near(rows, others)
        counts[rows] += near.sum(axis=1, dtype=np.uint16)
        if others is not rows:
            counts[others] += near.sum(axis=0, dtype=np.uint16)
    return counts


def _link(radius: Radius, cores: np.ndarray) -> np.ndarray:
    """A group number for each row. Core points share one if a chain of core neighbours joins them."""
    count = len(radius.X)
    groups, in_largest = np.arange(count, dtype=np.int32), np.zeros(count, dtype=bool)
    for rows, others in _tiles(cores, is_settled=in_largest.take):
        links = radius.near(rows, others) & (groups[rows, None] != groups[others])
        if links.any():
            down, across = np.divmod(np.flatnonzero(links), len(others))
            graph = coo_array((np.ones(len(down)), (groups[rows[down]], groups[others[across]])), (count, count))
            groups = connected_components(graph, directed=False)[1][groups]
            in_largest[:] = groups == np.bincount(groups).argmax()
    return groups


def _tiles(
    order: np.ndarray, is_settled: Callable[[np.ndarray], np.ndarray]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each batch of rows with itself, and then with the later rows, less the pairs of two settled rows."""
    for start in range(0, len(order), TILE_ROWS):
        rows, later = order[start : start + TILE_ROWS], order[start + TILE_ROWS :]
        yield rows, rows
        if is_settled(rows).all():
            later = later[~is_settled(later)]
        for others in _batches(later, TILE_COLUMNS):
            settled = is_settled(rows)
            if not settled.all():
                yield rows[~settled], others
            if settled.any():
                yield rows[settled], others[~is_settled(others)]


def _batches(rows: np.ndarray, size: int) -> Iterator[np.ndarray]:
    return (rows[start : start + size] for start in range(0, len(rows), size))
