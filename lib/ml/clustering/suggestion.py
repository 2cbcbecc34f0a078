"""Which of the four clusterers suits some points, and with which settings. True labels play no part.

Each clusterer tries a few promising settings, and the verdict judges each partition. The best is the one that tells
the most real groups apart, with the fewest cuts through a group and the least noise. It is suggested only if it also
passes the checks of its own page; otherwise the next best has its turn.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist
from scipy.stats import entropy

from lib.errors import UserError
from lib.formats import rounded
from lib.ml.clustering import agglomerative, dbscan, kmeans, mean_shift, stability, survey, verdict
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering, by_size
from lib.ml.clustering.verdict import Judgement, Terrain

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
# Without real groups, these numbers of clusters are the last resort. Few clusters are the likeliest to be stable.
PLAIN_COUNTS = (4, 3, 2)

Trial = tuple[Mapping[str, Any], np.ndarray]  # settings, and the labels that they give


@dataclass(frozen=True)
class Proposal:
    """A clusterer with settings that are worth a try."""

    method: str  # the path of its page
    settings: Mapping[str, Any]  # by the names of that page's parameters
    merit: float = 0.0  # 0 without real groups, and ln k at best


@dataclass(frozen=True)
class Suggestion:
    """A proposal that its own page has nothing against."""

    proposal: Proposal
    count: int  # of clusters, as that page counts them
    judgement: Judgement  # on those clusters


def fit(method: str, points: Points, seed: int, **settings: Any) -> Clustering:
    """What the clusterer's own page gives with these settings."""
    if method == "kmeans":
        return kmeans.fit(points, seed=seed, **settings)
    fits: dict[str, Callable[..., Clustering]] = {
        "agglomerative": agglomerative.fit,
        "mean_shift": mean_shift.fit,
        "dbscan": dbscan.fit,
    }
    return fits[method](points, **settings)


def best_of(proposals: Sequence[Proposal]) -> Proposal:
    """The first, unless a later one is clearly better."""
    best = proposals[0]
    for proposal in proposals[1:]:
        if proposal.merit > CLEARLY * best.merit:
            best = proposal
    return best


# A slider's frames are made a few at a time, and each batch asks again. Neither cache holds anything of the table.
@cached(LRUCache(64), key=lambda method, points, seed: (method, points.digest, seed))
def propose(method: str, points: Points, seed: int) -> list[Proposal]:
    """This clusterer's trials, each with its merit."""
    if method != "dbscan":
        points = points.sample(TRIAL_ROWS)
    terrain, trials = Terrain(points.X), TRIALS[method](points, seed)
    return [Proposal(method, settings, _merit(by_size(labels)[0], terrain)) for settings, labels in trials]


@cached(LRUCache(16), key=lambda proposals, points, seed: (repr(proposals), points.digest, seed))
def suggest(proposals: Sequence[Proposal], points: Points, seed: int) -> Suggestion | None:
    """The best proposal whose clusters are all large enough to judge and come back in resamples, if there is one."""
    for proposal in _best_first(proposals):
        with suppress(UserError):
            clustering = fit(proposal.method, points, seed, **proposal.settings)
            if _is_unbalanced(clustering, points):
                continue
            judgement = verdict.judge(points, clustering.labels)
            all_judged = sum(map(len, judgement.groups)) == clustering.count
            as_promised = judgement.has_groups or not proposal.merit
            if all_judged and as_promised and stability.all_trusted(points, clustering.labels, clustering.refit, seed):
                return Suggestion(proposal, clustering.count, judgement)
    return None


def _best_first(proposals: Sequence[Proposal]) -> Iterator[Proposal]:
    """Those that find real groups, by merit. Then K-means' practical divisions, by silhouette."""
    real = [one for one in proposals if one.merit]
    while real:
        yield real.pop(real.index(best_of(real)))
    divisions = [one for one in proposals if one.method == "kmeans"]
    counts = dict.fromkeys([*(one.settings["n_clusters"] for one in divisions), *PLAIN_COUNTS])
    yield from (Proposal("kmeans", {"n_clusters": k}) for k in counts if k <= kmeans.SWEEP_UP_TO)


def _is_unbalanced(clustering: Clustering, points: Points) -> bool:
    """Whether the clusterer's own page would warn that outlying rows have made clusters of their own."""
    return clustering.is_lopsided or (clustering.has_tiny_cluster and bool(points.skewed))


def _merit(labels: np.ndarray, terrain: Terrain) -> float:
    """The entropy of the real groups, less that of the cuts through them. Noise and torn links lower it."""
    judgement = terrain.judge(labels)
    if not judgement.has_groups:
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
        counts = {eps: dbscan.count_sizeable(labels, 0.01, LEAST_COVERED) for eps, labels in partitions.items()}
        runs = dbscan.steady_runs(counts)
        for run in [run for run in runs[:3] if len(run) >= SHORTEST_RUN * len(runs[0])]:
            # A stray clump of a few rows would not survive resampling, so an eps without any is preferred.
            usable = [eps for eps in run if by_size(partitions[eps])[0].max() + 1 == counts[eps]] or run
            eps = usable[2 * len(usable) // 3]
            yield {"eps": eps, "min_samples": min_samples}, partitions[eps]


# In the order of preference among equals: K-means takes any number of rows, and can place new ones.
TRIALS: dict[str, Callable[[Points, int], Iterator[Trial]]] = {
    "kmeans": _kmeans,
    "agglomerative": _agglomerative,
    "mean_shift": _mean_shift,
    "dbscan": _dbscan,
}
