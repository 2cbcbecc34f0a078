"""Agglomerative clustering: the tree is grown once, and can then be cut anywhere."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from sklearn import clone
from sklearn.cluster import AgglomerativeClustering
from sklearn.neighbors import kneighbors_graph

from lib.errors import UserError
from lib.i18n import Message
from lib.ml import sampling, scratch
from lib.ml.clustering import silhouette, stability
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering, by_size, labels_by, possible_count
from lib.ml.clustering.ward import ward_tree

# scikit-learn's tree needs every pairwise distance: 130 MB at this size.
FIT_ROWS = 4000
# `ward_tree` grows Ward's tree without holding them. Its time goes with rows² × features.
WARD_ROWS, WARD_WORK = 30_000, 20_000**2 * 50
# The distances to so many branches are summed once. They give the silhouette of every cut into no more clusters.
BRANCHES = 30


Merges = tuple[np.ndarray, np.ndarray, tuple[Message, ...]]  # a tree's `children`, `distances` and `notes`


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered as in scikit-learn: the leaves, then one node for each merge in order."""

    points: Points  # all of them, even if the tree was grown on a sample
    position: np.ndarray  # for each point, the place of its leaf (or its nearest leaf) from the left
    children: np.ndarray  # (merges, 2): the nodes that each merge joins
    distances: np.ndarray  # at which each merge happens
    start: np.ndarray  # for each node, the place of its leftmost leaf
    size: np.ndarray  # for each node, how many leaves it covers
    estimator: AgglomerativeClustering  # unfitted, with the settings that grew the tree
    refit: Callable[..., np.ndarray]  # from other rows and `n_clusters` to their labels
    seconds: float  # the time of the fit alone
    notes: tuple[Message, ...]  # what the user should know about the fit
    digest: str  # stands for the tree in cache keys
    sums: np.ndarray | None = None  # `silhouette.sums_by_group` of its top branches

    @property
    def leaves(self) -> int:
        return len(self.children) + 1

    def roots(self, count: int) -> np.ndarray:
        """The nodes that are left when there are `count` clusters, from left to right."""
        undone = self.children[self.leaves - count :].ravel()
        nodes = undone[undone < 2 * self.leaves - count] if count > 1 else np.array([2 * self.leaves - 2])
        return nodes[np.argsort(self.start[nodes])]

    def groups(self, count: int) -> np.ndarray:
        """For each row, which of `roots(count)` holds it."""
        return np.searchsorted(self.start[self.roots(count)], self.position, side="right") - 1


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """The top merges of a tree, in order."""

    x: np.ndarray  # (merges, 2): where both children are drawn, from 0 to 1
    below: np.ndarray  # (merges, 2): the heights of both children
    height: np.ndarray  # of the merge itself
    position: np.ndarray  # the place of a leaf below the merge


def grow(points: Points, linkage: str, n_neighbors: int = 0) -> Tree:
    """With `n_neighbors`, only clusters that the nearest-neighbour graph joins may merge."""
    _check_measurable(points)
    is_plain_ward = linkage == "ward" and not n_neighbors
    whole = is_plain_ward and len(points) <= WARD_ROWS and len(points) ** 2 * points.width <= WARD_WORK
    fitted = sampling.at_most(len(points), len(points) if whole else FIT_ROWS)
    X, count = points[fitted], len(fitted)
    model = _estimator(linkage, points.metric, min(n_neighbors, count - 1))
    began = time.perf_counter()
    merges, distances, notes = _by_ward_tree(X) if count > FIT_ROWS else _by_scikit_learn(model, X)
    seconds = time.perf_counter() - began

    size = [1] * count
    start = [0] * (2 * count - 1)
    children = merges.tolist()
    for left, right in children:
        size.append(size[left] + size[right])
    for merge in range(count - 2, -1, -1):
        left, right = children[merge]
        start[left], start[right] = start[count + merge], start[count + merge] + size[left]
    leaf = np.arange(count)
    if count < len(points):
        leaf = points.nearest(X)
        leaf[fitted] = np.arange(count)
    tree = Tree(
        points=points,
        position=np.array(start)[leaf],
        children=merges,
        distances=distances,
        start=np.array(start),
        size=np.array(size),
        estimator=model,
        refit=partial(_labels, linkage=linkage, metric=points.metric, n_neighbors=n_neighbors),
        seconds=seconds,
        notes=notes,
        digest=repr((points.digest, linkage, n_neighbors)),
    )
    return replace(tree, sums=silhouette.sums_by_group(points, tree.groups(min(BRANCHES, count))))


def _check_measurable(points: Points) -> None:
    if points.metric not in ("cosine", "correlation"):
        return
    X = points.X
    flat = np.flatnonzero(np.ptp(X, axis=1) == 0 if points.metric == "correlation" else ~X.any(axis=1))
    if len(flat):
        raise UserError(
            "This distance compares the pattern of highs and lows within rows, but all numbers in row {row} are "
            "equal after preparation. Choose another distance or scaling.",
            row=int(points.numbering.of(points.rows[flat[0]])),
        )


def _estimator(linkage: str, metric: str, n_neighbors: int) -> AgglomerativeClustering:
    measured = {} if metric == "euclidean" else {"metric": metric}
    graph = partial(kneighbors_graph, n_neighbors=n_neighbors, **measured) if n_neighbors else None
    return AgglomerativeClustering(1, linkage=linkage, metric=metric, connectivity=graph)


def _by_scikit_learn(estimator: AgglomerativeClustering, X: np.ndarray) -> Merges:
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        model = clone(estimator).set_params(compute_distances=True).fit(X)
    notes = []
    if any("connected components" in str(warning.message) for warning in raised):
        notes.append(
            Message("Some groups of points had no link to the others, so they were linked at their closest points.")
        )
    return model.children_, model.distances_, tuple(notes)


def _by_ward_tree(X: np.ndarray) -> Merges:
    tree = ward_tree(X)
    return tree[:, :2].astype(int), tree[:, 2], ()


@dataclass(frozen=True)
class _KeptTrees:
    """An estimator's `memory`. Stability refits to the same resampled rows at every cut, so their trees are kept."""

    settings: tuple[str, str, int]

    def cache(self, build: Callable[..., Any]) -> Callable[..., Any]:
        trees: LRUCache[Any, Any] = scratch.kept(self.settings, partial(LRUCache, stability.RESAMPLES), "trees")
        return cached(trees, key=lambda X, n_clusters, **rest: (X.shape, sha256(X.tobytes()).digest(), n_clusters))(
            build
        )


def _labels(X: np.ndarray, n_clusters: int, linkage: str, metric: str, n_neighbors: int) -> np.ndarray:
    estimator = _estimator(linkage, metric, min(n_neighbors, len(X) - 1))
    estimator.set_params(n_clusters=n_clusters, memory=_KeptTrees((linkage, metric, n_neighbors)))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*connected components")
        return labels_by(estimator, X)


def cut(tree: Tree, n_clusters: int) -> Clustering:
    count, notes = possible_count(tree.points, n_clusters)
    labels = by_size(tree.groups(count))[0]
    return Clustering(
        labels=labels,
        silhouette=silhouette.measure(tree.points, labels, _sums_by_cluster(tree, labels)),
        estimator=clone(tree.estimator).set_params(n_clusters=count),
        refit=partial(tree.refit, n_clusters=count),
        seconds=tree.seconds,
        sampled=tree.leaves if tree.leaves < len(tree.points) else None,
        notes=notes + tree.notes,
    )


def _sums_by_cluster(tree: Tree, labels: np.ndarray) -> np.ndarray | None:
    if tree.sums is None or labels.max() >= BRANCHES:
        return None
    branches = tree.sums.shape[1]
    belongs = np.zeros((branches, labels.max() + 1))
    belongs[tree.groups(branches), labels] = 1
    return tree.sums @ belongs


def fit(points: Points, n_clusters: int, linkage: str, n_neighbors: int = 0) -> Clustering:
    return cut(grow(points, linkage, n_neighbors), n_clusters)


def dendrogram(tree: Tree, count: int) -> Dendrogram:
    """The merges that join `count` clusters into one.

    Under connectivity a later merge can be closer than an earlier one. It is drawn level with that one, so that
    a horizontal line still cuts the tree into the clusters shown.
    """
    heights = np.maximum.accumulate(tree.distances)
    place = {int(node): ((index + 0.5) / count, 0.0) for index, node in enumerate(tree.roots(count))}
    merges = np.arange(tree.leaves - count, tree.leaves - 1)
    ends = np.empty((len(merges), 2, 2))
    for row, merge in enumerate(merges):
        ends[row] = [place[child] for child in tree.children[merge]]
        place[tree.leaves + int(merge)] = (ends[row, :, 0].mean(), heights[merge])
    return Dendrogram(ends[:, :, 0], ends[:, :, 1], heights[merges], tree.start[tree.leaves + merges])


def edges(points: Points, n_neighbors: int) -> np.ndarray:
    """The pairs of rows (m, 2) that the connectivity graph joins."""
    graph = kneighbors_graph(points.X, min(n_neighbors, len(points) - 1), metric=points.metric)
    return np.unique(np.sort(np.column_stack(graph.nonzero()), axis=1), axis=0)
