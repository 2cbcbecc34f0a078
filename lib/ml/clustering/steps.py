"""Each clustering algorithm as a short film. The last frame is scikit-learn's result from the same start."""

import warnings
from dataclasses import dataclass, field
from itertools import count as counting

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances_argmin
from sklearn.neighbors import NearestNeighbors

from lib.i18n import N_, Message
from lib.ml import sampling
from lib.ml.clustering import agglomerative, dbscan, mean_shift
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import possible_count

ROWS = 1000
MOST_FRAMES = 60
MOST_CIRCLES, MOST_MERGES = 40, 40


@dataclass(frozen=True, eq=False)
class Step:
    """One step of an algorithm."""

    sentence: Message  # what happens in it
    labels: np.ndarray  # -1 for a point in no cluster
    centres: np.ndarray | None = None  # in the same order in every frame, so that they can leave trails
    windows: np.ndarray | None = None  # the middles of the circles to draw
    level: float = np.nan  # the inertia, for K-means


@dataclass(frozen=True, eq=False)
class Film:
    frames: list[Step]  # in order
    groups: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))  # each centre's final cluster
    radius: float = 0.0  # of the circles
    tree: agglomerative.Dendrogram | None = None  # the top merges, for agglomerative clustering
    merged: tuple[tuple[int, int], ...] = ()  # the frame and the cluster of each of those merges that happens


def starting_centres(points: Points, n_clusters: int, init: str, seed: int) -> np.ndarray:
    """Centres chosen by `init`: "k-means++", or "random" points."""
    count = possible_count(points, n_clusters)[0]
    if init == "random":
        return np.random.default_rng(seed).permutation(np.unique(points.X, axis=0))[:count]
    return kmeans_plusplus(points.X, count, random_state=seed)[0]


def of_kmeans(points: Points, start: np.ndarray) -> Film:
    X, most_rounds = points.X, (MOST_FRAMES - 2) // 2
    states = [(start, pairwise_distances_argmin(X, start))]
    for turn in range(1, most_rounds + 1):
        # One round at a time, so that scikit-learn also deals with a centre that has lost all its points.
        rounds = 1 if turn < most_rounds else 300
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
            model = KMeans(len(start), init=states[-1][0], n_init=1, max_iter=rounds, tol=0).fit(X)
        states.append((model.cluster_centers_, model.labels_))
        if np.array_equal(model.labels_, states[-2][1]):
            break
    groups = np.arange(len(start))  # Centres keep the numbers and colours that they started with.

    def inertia(centres: np.ndarray, labels: np.ndarray) -> float:
        return float(((X - centres[labels]) ** 2).sum())

    frames = [Step(Message("Start with {count} {count:centre|centres}.", count=len(start)), np.full(len(X), -1), start)]
    for turn, (centres, labels) in enumerate(states):
        before = states[turn - 1][1]
        if turn == 0:
            text = Message("Assign: each point joins its nearest centre.")
        elif turn == most_rounds:
            text = Message("After the remaining rounds nothing changes.")
        else:
            frames.append(Step(_moved(np.setdiff1d(groups, before)), before, centres, level=inertia(centres, before)))
            changed = int((labels != before).sum())
            text = Message("Assign: {count} {count:point changes|points change} cluster.", count=changed)
            if not changed:
                text = Message("No point changes cluster, so this is the end.")
        frames.append(Step(text, labels, centres, level=inertia(centres, labels)))
    return Film(frames, groups)


def _moved(empty: np.ndarray) -> Message:
    """The caption of a move, given the centres that no point had joined."""
    if not len(empty):
        return Message("Move: each centre goes to the mean of its points.")
    return Message(
        "Move: a centre without points ({numbers}) has no mean, so scikit-learn puts it on the point that is farthest "
        "from its own centre. The others go to the mean of their remaining points.",
        numbers=", ".join(str(number + 1) for number in empty),
    )


def of_mean_shift(points: Points, bandwidth: float) -> Film:
    X, result = points.X, mean_shift.fit(points, 0.0, bandwidth)
    model, modes, nobody = result.estimator, np.asarray(result.centres), np.full(len(points), -1)
    seeds = mean_shift.seeds_of(model, X)
    seeds = seeds[(cdist(seeds, X) <= bandwidth).any(axis=1)].astype(float)
    trail = [seeds[sampling.at_most(len(seeds), MOST_CIRCLES)]]
    first = Message(
        "Start {count} {count:window,|windows, each} with the bandwidth as its radius.", count=len(trail[0])
    )
    frames = [Step(first, nobody, trail[0], trail[0])]
    while len(frames) < MOST_FRAMES - 1:
        inside = cdist(trail[-1], X) <= bandwidth
        trail.append(inside @ X / inside.sum(axis=1, keepdims=True))
        moving = int((np.linalg.norm(trail[-1] - trail[-2], axis=1) > mean_shift.STILL * bandwidth).sum())
        if not moving:
            break
        text = Message(
            "Each window moves to the mean of the points inside it. Windows that are still moving: {count}.",
            count=moving,
        )
        frames.append(Step(text, nobody, trail[-1], trail[-1]))
    groups = pairwise_distances_argmin(trail[-1], modes)
    last = Message(
        "Windows that met become one mode, and each point joins its nearest. Modes: {count}.",
        count=len(modes),
    )
    return Film([*frames, Step(last, result.labels, modes[groups], modes[:MOST_CIRCLES])], groups, bandwidth)


def of_agglomerative(points: Points, n_clusters: int, linkage: str, n_neighbors: int) -> Film:
    tree = agglomerative.grow(points, linkage, n_neighbors)
    result = agglomerative.cut(tree, n_clusters)
    top = min(tree.leaves, result.count + MOST_MERGES)
    counts = sorted({*range(result.count, top), *np.geomspace(top, tree.leaves, 8).round().astype(int).tolist()})
    # Going backwards from the result, the larger part of each split keeps its colour.
    labels, colours = result.labels.copy(), counting(result.count)
    merged = []
    frames: list[Step] = []
    for count in range(result.count, tree.leaves + 1):
        merge = tree.leaves - count - 1
        if count in counts:
            if merge < 0:
                text = Message("Start with every point as its own cluster: {count} of them.", count=count)
            elif count < top:
                first, second = tree.size[tree.children[merge]].tolist()
                wording = N_(
                    "Merge the closest two, of {first} and {second} {second:point|points}, at distance {distance:.3g}. "
                    "Clusters: {count}."
                )
                text = Message(wording, first=first, second=second, distance=tree.distances[merge], count=count)
                frame_number = len(counts) - 1 - len(frames)
                members = tree.position == tree.start[tree.leaves + merge]
                merged.append((frame_number, int(labels[members][0])))
            else:
                text = Message(
                    "After many more merges of close clusters, {count} {count:cluster is|clusters are} left.",
                    count=count,
                )
            frames.append(Step(text, labels.copy()))
        if merge >= 0:
            smaller = min(tree.children[merge], key=lambda node: tree.size[node])
            offset = tree.position - tree.start[smaller]
            labels[(offset >= 0) & (offset < tree.size[smaller])] = next(colours)
    return Film(frames[::-1], tree=agglomerative.dendrogram(tree, top), merged=tuple(merged[::-1]))


def of_dbscan(points: Points, eps: float, min_samples: int) -> Film:
    X, result = points.X, dbscan.fit(points, eps, min_samples)
    near = NearestNeighbors(radius=eps).fit(X).radius_neighbors(X, return_distance=False)
    labels, waves = np.full(len(X), -1), []
    for first in np.flatnonzero(result.core):
        if labels[first] >= 0:
            continue
        cluster, frontier = result.labels[first], np.array([first])
        labels[first] = cluster
        text = Message(
            "A core point with {count} {count:point|points} in its circle starts cluster {cluster}.",
            count=len(near[first]),
            cluster=cluster + 1,
        )
        while len(frontier):
            hits = np.unique(np.concatenate(near[frontier]))
            new = hits[labels[hits] < 0]
            labels[new] = cluster
            if frontier[0] != first and len(new):
                wording = N_("Its new core points reach {count} more, which join cluster {cluster}.")
                text = Message(wording, count=len(new), cluster=cluster + 1)
            elif frontier[0] != first:
                text = Message(
                    "These circles reach no new point, so cluster {cluster} is complete.", cluster=cluster + 1
                )
            circled = frontier[sampling.at_most(len(frontier), MOST_CIRCLES)]
            waves.append(Step(text, labels.copy(), windows=X[circled]))
            frontier = new[result.core[new]]
    opening = Message(
        "A point is core if its circle holds at least {count} {count:point|points}, itself included.", count=min_samples
    )
    closing = Message(
        "No core point is left. The {count} {count:point|points} that nothing reached {count:is|are} noise.",
        count=int((labels < 0).sum()),
    )
    shown = np.unique(np.linspace(0, len(waves) - 1, min(len(waves), MOST_FRAMES - 2)).round().astype(int))
    return Film([Step(opening, np.full(len(X), -1)), *(waves[i] for i in shown), Step(closing, labels)], radius=eps)
