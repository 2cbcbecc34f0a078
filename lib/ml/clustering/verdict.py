"""Are these clusters real? Every algorithm returns clusters, even from pure noise.

Each cluster is held against its neighbours. Two that neither a gap nor a valley parts are one mass, cut in two.
"""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

import numpy as np
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.utils import gen_batches

from lib.ml import sampling
from lib.ml.clustering import valleys
from lib.ml.clustering.points import Points

ROWS = 3000
# Distances are worked out in parts, since getting fresh memory for all at once takes longer than the arithmetic.
ROWS_AT_ONCE = 250
# A cluster is judged if it has this many rows, or a tenth of a small table.
LEAST_ROWS = 10
NEIGHBOURS = 5
# A gap is this many times as wide as the spacing within the denser cluster, and within the sparser one.
GAP_TO_DENSER, GAP_TO_SPARSER = 1.5, 1.3
# Chance leaves wider gaps along a curve than in a plane, by up to this factor.
ON_A_CURVE = 2.0
# It also makes clumps of fewer rows than this, so they need a somewhat wider gap.
FEW_ROWS = 30
# A valley needs this many standard errors. One that is all but empty counts as a gap.
SURE, EMPTY = 3.0, 0.1


class Verdict(StrEnum):
    SEPARATED = "separated"
    GROUPS = "groups"
    NO_EVIDENCE = "no evidence"
    TOO_FEW = "too few rows"


class Border(IntEnum):
    """What lies between two clusters."""

    NOTHING = 0
    VALLEY = 1
    GAP = 2


@dataclass(frozen=True)
class Judgement:
    """Clusters go by their labels. One that is too small to judge is in no field."""

    apart: tuple[int, ...] = ()  # parted from every neighbour by a gap
    touching: tuple[int, ...] = ()  # parted from every neighbour, but from some only by a valley
    masses: tuple[tuple[int, ...], ...] = ()  # each is two or more clusters that nothing parts
    few_rows: bool = False  # whether most rows are in clusters so small that a valley between them would be missed

    @property
    def groups(self) -> list[tuple[int, ...]]:
        """The real groups, each as the clusters that make it up."""
        return [*((cluster,) for cluster in self.apart + self.touching), *self.masses]

    @property
    def has_groups(self) -> bool:
        return len(self.groups) >= 2

    @property
    def verdict(self) -> Verdict:
        if not self.has_groups:
            return Verdict.TOO_FEW if self.few_rows else Verdict.NO_EVIDENCE
        return Verdict.GROUPS if self.touching or self.masses else Verdict.SEPARATED


def judge(points: Points, labels: np.ndarray) -> Judgement:
    """On a sample of ROWS."""
    rows = sampling.at_most(len(labels), ROWS)
    return Terrain(points.as_euclidean(rows)).judge(labels[rows])


class Terrain:
    """Where some rows lie thick and thin. It holds every pairwise distance, and can judge many partitions."""

    def __init__(self, X: np.ndarray) -> None:
        self.X = shrunk(_unrounded(X))
        self.least = int(np.clip(len(X) // 10, 3, LEAST_ROWS))
        distances, parts = np.empty((len(X), len(X)), np.float32), list(gen_batches(len(X), ROWS_AT_ONCE))
        for part in parts:
            distances[part] = euclidean_distances(self.X[part], self.X)
        np.fill_diagonal(distances, 0)
        count = min(NEIGHBOURS, self.least - 1, len(X) - 1)
        nearest = np.concatenate([_nearest(distances[part], min(3 * count, len(X) - 1)) for part in parts])
        radii = np.take_along_axis(distances, nearest, axis=1)
        self.neighbours, self.spacing = nearest[:, 1 : count + 1], radii[:, count]
        # Three times the neighbours lie √3 times as far away in a plane, and 3 times as far along a curve.
        growth = np.median(radii[:, -1] / np.maximum(self.spacing, 1e-30))
        self.caution = np.interp(growth, [np.sqrt(3), 3], [1, ON_A_CURVE])
        # Mutual reachability: a stray point between two clusters makes no bridge, because its own spacing is wide.
        np.maximum(distances, self.spacing, out=distances)
        self.reach = np.maximum(distances, self.spacing[:, None], out=distances)

    def judge(self, labels: np.ndarray) -> Judgement:
        sizes = np.bincount(labels[labels >= 0])
        judged = np.flatnonzero(sizes >= self.least)
        few_rows = len(sizes) > 1 and bool(sizes[sizes < FEW_ROWS].sum() > sizes.sum() / 2)
        if len(judged) < 2:
            return Judgement(few_rows=few_rows)
        members = [np.flatnonzero(labels == cluster) for cluster in judged]
        crossings = self._crossings(members)
        borders = np.full(crossings.shape, Border.GAP)
        for a, b in _neighbouring(crossings):
            borders[a, b] = borders[b, a] = self._border(members[a], members[b], crossings[a, b])
        count, mass = connected_components(borders == Border.NOTHING, directed=False)
        weakest = borders.min(axis=1)
        groups = [tuple(judged[mass == number].tolist()) for number in range(count)]
        return Judgement(
            apart=tuple(judged[weakest == Border.GAP].tolist()),
            touching=tuple(judged[weakest == Border.VALLEY].tolist()),
            masses=tuple(group for group in groups if len(group) > 1),
            few_rows=few_rows,
        )

    def _crossings(self, members: list[np.ndarray]) -> np.ndarray:
        """The shortest step from each cluster to each other. Noise is not empty space: it sides with the nearest."""
        side = np.argmin([self.reach[rows].min(axis=0) for rows in members], axis=0)
        for cluster, rows in enumerate(members):
            side[rows] = cluster
        lands = [np.flatnonzero(side == cluster) for cluster in range(len(members))]
        steps = np.array([self.reach[rows].min(axis=0) for rows in lands])
        crossings = np.array([steps[:, rows].min(axis=1) for rows in lands])
        np.fill_diagonal(crossings, np.inf)
        return crossings

    def _border(self, first: np.ndarray, second: np.ndarray, crossing: float) -> Border:
        denser, sparser = sorted(np.median(self.spacing[rows]) for rows in (first, second))
        caution = self.caution * max(1, FEW_ROWS / min(len(first), len(second))) ** 0.25
        if crossing > max(GAP_TO_DENSER * denser, caution * GAP_TO_SPARSER * sparser):
            return Border.GAP
        valley = valleys.between(self.X, first, second)
        if valley.sureness < SURE or valleys.is_bridged(self.X, first, second, self._contact(first, second)):
            return Border.NOTHING
        return Border.GAP if valley.level <= EMPTY else Border.VALLEY

    def _contact(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The rows of either cluster that have a neighbour in the other."""
        pairs = ((first, second), (second, first))
        return np.concatenate([own[np.isin(self.neighbours[own], other).any(axis=1)] for own, other in pairs])


def _nearest(distances: np.ndarray, count: int) -> np.ndarray:
    """For each row, itself and then its `count` nearest others, in order."""
    rows = np.argpartition(distances, count, axis=1)[:, : count + 1]
    return np.take_along_axis(rows, np.take_along_axis(distances, rows, axis=1).argsort(axis=1), axis=1)


def _neighbouring(crossings: np.ndarray) -> set[tuple[int, int]]:
    """Each cluster with its two nearest, and as many more pairs as it takes to connect them all."""
    nearest = np.argsort(crossings, axis=1)[:, : min(2, len(crossings) - 1)]
    pairs = [[a, b] for a, others in enumerate(nearest.tolist()) for b in others]
    # SciPy takes 0 for no edge.
    pairs += np.argwhere(minimum_spanning_tree(1 + crossings.astype(float)).toarray()).tolist()
    return {(min(pair), max(pair)) for pair in pairs}


def shrunk(X: np.ndarray) -> np.ndarray:
    """Centred and of size 1, so that single precision neither overflows nor wastes its digits."""
    return (X - X.mean(axis=0)) / (np.ptp(X, axis=0).max() or 1)


def _unrounded(X: np.ndarray) -> np.ndarray:
    """Repeated values spread over the interval that they were rounded from: the step from 3 to 4 stars is no gap."""
    rng, spread = np.random.default_rng(0), X.copy()
    for column in spread.T:
        values, which, counts = np.unique(column, return_inverse=True, return_counts=True)
        if 1 < len(values) < len(column):
            steps = np.diff(values)
            nearer = np.minimum(np.append(steps, np.inf), np.append(np.inf, steps))
            widths = np.minimum(nearer, 10 * np.median(steps)) * (counts > 1)
            column += widths[which] * rng.uniform(-0.5, 0.5, len(column))
    return spread
