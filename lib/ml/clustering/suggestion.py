"""Which of the four clusterers suits some points, and with which settings. True labels play no part.

Each clusterer tries a few promising settings, and the verdict judges each partition. The best is the one that tells
the most real groups apart, with the fewest cuts through a group and the least noise.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist
from scipy.stats import entropy

from lib.errors import UserError
from lib.formats import rounded
from lib.ml.clustering import dbscan, kmeans, mean_shift, survey
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import by_size
from lib.ml.clustering.verdict import Judgement, Terrain, Verdict

# Each hundredth of the links between nearest neighbours that a partition tears costs about this many of its merit.
TEAR_COST = 3
# A later trial must beat an earlier one by this factor, so that among equals the plainest wins.
CLEARLY = 1.03
# Of all the settings only eps depends on the number of rows, so the others are chosen on a sample of this many.
TRIAL_ROWS = 1000
QUANTILES = (0.2, 0.1)
MIN_SAMPLES, EPS_STEPS = (5, 12), 24
# DBSCAN's clusters must hold this share of the rows, over a run of eps at least this share as long as the longest.
LEAST_COVERED, SHORTEST_RUN = 0.7, 0.4

Trial = tuple[Mapping[str, Any], np.ndarray]  # settings, and the labels that they give


@dataclass(frozen=True)
class Proposal:
    """One clusterer at its best."""

    method: str  # the path of its page
    settings: Mapping[str, Any]  # by the names of that page's parameters
    count: int  # of clusters
    judgement: Judgement  # on those clusters
    merit: float  # 0 without real groups, and ln k at best


def best_of(proposals: Sequence[Proposal]) -> Proposal:
    """The first, unless a later one is clearly better."""
    best = proposals[0]
    for proposal in proposals[1:]:
        if proposal.merit > CLEARLY * best.merit:
            best = proposal
    return best


# A slider's frames are made a few at a time, and each batch asks again. A proposal holds nothing of the table.
@cached(LRUCache(64), key=lambda method, points, seed: (method, points.digest, seed))
def propose(method: str, points: Points, seed: int) -> Proposal | None:
    """The best of this clusterer's trials, if it has any."""
    if method != "dbscan":
        points = points.sample(TRIAL_ROWS)
    terrain, proposals = Terrain(points.X), []
    for settings, found in TRIALS[method](points, seed):
        labels = by_size(found)[0]
        judgement = terrain.judge(labels)
        proposals.append(
            Proposal(method, settings, int(labels.max()) + 1, judgement, _merit(labels, judgement, terrain))
        )
    return best_of(proposals) if proposals else None


def _merit(labels: np.ndarray, judgement: Judgement, terrain: Terrain) -> float:
    """The entropy of the real groups, less that of the cuts through them. Noise and torn links lower it."""
    if judgement.verdict == Verdict.NO_EVIDENCE:
        return 0.0
    sizes = np.bincount(labels[labels >= 0])
    groups = [sizes[list(group)] for group in judgement.groups]
    told_apart = entropy([group.sum() for group in groups])
    pieces = np.concatenate(groups)
    cuts = entropy(pieces) - told_apart
    beside = labels[terrain.neighbours]
    torn = np.mean((beside != labels[:, None]) & (beside >= 0) & (labels[:, None] >= 0))
    covered = pieces.sum() / len(labels)
    return float(max(told_apart - cuts, 0) * covered * (1 - torn) ** TEAR_COST)


def _kmeans(points: Points, seed: int) -> Iterator[Trial]:
    X = points.X
    for k in survey.promising_counts(points):
        yield {"n_clusters": k}, kmeans.estimator(k, seed).fit_predict(X)


def _agglomerative(points: Points, seed: int) -> Iterator[Trial]:
    gaps = pdist(points.X)
    for method in ("ward", "average"):
        cuts = survey.cuts(linkage(gaps, method), survey.counts(points))
        for k in survey.peaks(points.X, cuts):
            yield {"n_clusters": k, "linkage": method}, cuts[k]


def _mean_shift(points: Points, seed: int) -> Iterator[Trial]:
    for quantile in QUANTILES:
        with suppress(UserError):
            yield {"quantile": quantile}, mean_shift.fit(points, quantile).labels


def _dbscan(points: Points, seed: int) -> Iterator[Trial]:
    """One eps from each run over which the number of sizeable clusters holds."""
    X = points.X
    for min_samples in MIN_SAMPLES:
        spacing = np.median(dbscan.k_distances(X, min_samples))
        if spacing <= 1e-6 * np.ptp(X, axis=0).max():  # Most rows are repeats.
            continue
        labels_at = dbscan.at_any_eps(X, min_samples)
        steps = [rounded(eps, 3) for eps in np.geomspace(spacing, 6 * spacing, EPS_STEPS)]
        partitions = {eps: labels_at(eps) for eps in steps}
        counts = {eps: _sizeable(labels) for eps, labels in partitions.items()}
        runs = [list(run) for count, run in groupby(steps, counts.__getitem__) if count > 1]
        runs.sort(key=len, reverse=True)
        for run in [run for run in runs[:3] if len(run) >= SHORTEST_RUN * len(runs[0])]:
            eps = run[2 * len(run) // 3]
            yield {"eps": eps, "min_samples": min_samples}, partitions[eps]


def _sizeable(labels: np.ndarray) -> int:
    """How many clusters hold 1% of the rows, or 0 if together they leave too many out."""
    sizes = np.bincount(labels[labels >= 0])
    sizes = sizes[sizes >= 0.01 * len(labels)]
    return len(sizes) if sizes.sum() >= LEAST_COVERED * len(labels) else 0


# In the order of preference among equals: K-means takes any number of rows, and can place new ones.
TRIALS: dict[str, Callable[[Points, int], Iterator[Trial]]] = {
    "kmeans": _kmeans,
    "agglomerative": _agglomerative,
    "mean_shift": _mean_shift,
    "dbscan": _dbscan,
}
