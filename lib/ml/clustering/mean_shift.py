"""Mean shift: windows climb to the peaks of the density."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn import config_context
from sklearn.cluster import MeanShift, estimate_bandwidth, get_bin_seeds
from sklearn.neighbors import KDTree, NearestNeighbors
from sklearn.utils import gen_batches

from lib.errors import UserError
from lib.ml import sampling
from lib.ml.clustering import silhouette
from lib.ml.clustering.dbscan import TREE_COLUMNS
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering, by_size

FIT_ROWS, BANDWIDTH_ROWS, SWEEP_ROWS = 4000, 2000, 1000
MOST_SEEDS, WINDOWS_AT_ONCE = 300, 500
# scikit-learn's distances can be off by this share of the numbers' size. A narrower window would lose its own points.
ROUNDING = 2e-7
# A window has arrived when it moves by no more than this share of the bandwidth, as in scikit-learn.
STILL = 1e-3
QUANTILES = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)


@dataclass(frozen=True, eq=False, kw_only=True)
class MeanShiftResult(Clustering):
    bandwidth: float  # the windows' radius, given or estimated


def bandwidth_at(X: np.ndarray, quantile: float) -> float:
    """The mean radius that reaches this share of the points. Always positive."""
    X = X[sampling.at_most(len(X), BANDWIDTH_ROWS)]
    bandwidth, distinct = float(estimate_bandwidth(X, quantile=quantile)), np.unique(X, axis=0)
    if len(distinct) == 1:
        return max(1.0, float(np.abs(distinct).max()))
    if bandwidth > 1e-6 * np.ptp(X, axis=0).max():
        return bandwidth
    # Where most rows are repeats the estimate is 0, or rounding error. Half the least gap keeps them apart.
    return max(float(NearestNeighbors(n_neighbors=1).fit(distinct).kneighbors()[0].min()) / 2, 1e-12)


def _estimator(X: np.ndarray, bandwidth: float) -> MeanShift:
    """A MeanShift with seeds on a grid, as in the Cookbook, or on points if too many corners of the grid are empty."""
    corners = np.round(X / bandwidth)
    with np.errstate(over="ignore", invalid="ignore"):  # scikit-learn holds the grid in single precision.
        reached = np.linalg.norm(X - corners.astype(np.float32) * bandwidth, axis=1) < bandwidth
    if reached.mean() >= 0.9 and (X.shape[1] <= 4 or len(np.unique(corners, axis=0)) <= MOST_SEEDS):
        return MeanShift(bandwidth=bandwidth, bin_seeding=True)
    seeds = X[sampling.at_most(len(X), MOST_SEEDS)] if len(X) > MOST_SEEDS else None
    return MeanShift(bandwidth=bandwidth, seeds=seeds)


def seeds_of(model: MeanShift, X: np.ndarray) -> np.ndarray:
    """Where the windows of this estimator start."""
    if not model.bin_seeding:
        return X if model.seeds is None else model.seeds
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Binning data failed")
        return get_bin_seeds(X, model.bandwidth)


def _searcher(X: np.ndarray) -> Callable[[np.ndarray, float], np.ndarray]:
    """A function from places and a radius to the rows near each. A bare tree skips scikit-learn's slow checks."""
    index = NearestNeighbors()
    if X.shape[1] <= TREE_COLUMNS:
        return KDTree(X, index.leaf_size).query_radius
    return partial(index.fit(X).radius_neighbors, return_distance=False)


def _last_steps(model: MeanShift, X: np.ndarray) -> np.ndarray:
    """The distinct places from which the windows take their last step. From them, scikit-learn finds the same modes.

    scikit-learn moves one window at a time. Searching for all of them at once costs hardly more than for one.
    """
    search = _searcher(X)
    windows, arrived = seeds_of(model, X).astype(float), []
    for _ in range(model.max_iter):
        windows, moved = np.unique(windows, axis=0), []
        for chunk in gen_batches(len(windows), WINDOWS_AT_ONCE):
            for window, rows in zip(windows[chunk], search(windows[chunk], model.bandwidth), strict=True):
                mean = X[rows].mean(axis=0) if len(rows) else window
                if np.linalg.norm(mean - window) <= STILL * model.bandwidth:
                    arrived.append(window)
                else:
                    moved.append(mean)
        if not moved:
            break
        windows = np.array(moved)
    return np.unique(arrived + moved, axis=0)


def _climb(X: np.ndarray, bandwidth: float) -> tuple[MeanShift, MeanShift]:
    """scikit-learn's estimator, unfitted, and a fitted one with the modes that it would find."""
    # scikit-learn checks its input again for every window.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        estimator = _estimator(X, bandwidth)
        return estimator, MeanShift(bandwidth=bandwidth, seeds=_last_steps(estimator, X), max_iter=0).fit(X)


def _labels(X: np.ndarray, bandwidth: float) -> np.ndarray:
    return _climb(X, bandwidth)[1].labels_


def fit(points: Points, quantile: float, bandwidth: float | None = None) -> MeanShiftResult:
    """With the `bandwidth` given, or else estimated at `quantile`. Rows past FIT_ROWS go to their nearest mode."""
    X = points.sample(FIT_ROWS).X
    began = time.perf_counter()
    bandwidth = bandwidth or bandwidth_at(X, quantile)
    if bandwidth < ROUNDING * np.linalg.norm(X, axis=1).max():
        raise UserError("The bandwidth is too small for numbers of this size. Widen it, or scale the features.")
    estimator, model = _climb(X, bandwidth)
    sampled = len(X) < len(points)
    found = points.nearest(model.cluster_centers_) if sampled else model.labels_
    seconds = time.perf_counter() - began
    labels, order = by_size(found)
    return MeanShiftResult(
        labels=labels,
        silhouette=silhouette.measure(points, labels),
        estimator=estimator,
        refit=partial(_labels, bandwidth=bandwidth),
        seconds=seconds,
        centres=model.cluster_centers_[order],
        sampled=len(X) if sampled else None,
        bandwidth=bandwidth,
    )


def sweep(points: Points) -> list[MeanShiftResult]:
    return [fit(points, quantile) for quantile in QUANTILES]
