"""The scores of predictions, each with its influences and so with its interval.

Where there are `weights`, they say for each row how many of the table's rows it stands for.
"""

import numpy as np
from scipy.stats import rankdata

from lib.ml.intervals import Error, Estimate, Mean, Share, Total
from lib.ml.sampling import RARE
from lib.ml.supervised.problem import Problem


def _undefined(rows: int) -> Estimate:
    return Estimate(np.nan, np.zeros(rows), np.zeros(rows, dtype=bool))


def blocks_of(problem: Problem) -> np.ndarray | None:
    """Numbers that put related test rows together: by group or by stretch of time, whichever makes fewer blocks."""
    ways = [] if problem.units is None else [problem.units[problem.test]]
    # A test file may lack the dates that its training table has.
    if problem.moments is not None and (problem.split.how == "time" or np.ptp(problem.moments[problem.test])):
        ways.append((rankdata(problem.moments[problem.test], "min") - 1) // np.sqrt(len(problem.test)))
    return min((np.unique(way, return_inverse=True)[1] for way in ways), key=np.max, default=None)


def rare_class(problem: Problem) -> int | None:
    """The rarest class among the training rows, if it is rare."""
    rates = problem.rates
    return int(rates.argmin()) if rates.min() < RARE * rates.mean() else None


def share(hits: np.ndarray, among: np.ndarray | None = None, weights: np.ndarray | None = None) -> Estimate:
    """The share of hits among all rows, or among those of a mask."""
    among = np.ones(len(hits), dtype=bool) if among is None else among
    weights = np.ones(len(hits)) if weights is None else weights
    if not among.any():
        return _undefined(len(hits))
    value, whole = float(np.average(hits[among], weights=weights[among])), weights[among].sum()
    rows = _effective_rows(hits, among, weights) if np.ptp(weights) else float(among.sum())
    return Share(value, among * weights * (hits - value) / whole, among, rows)


def _effective_rows(hits: np.ndarray, among: np.ndarray, weights: np.ndarray) -> float:
    """How many equal rows a weighted share is worth: as it is or, if less, with the heaviest hit and miss added."""

    def worth(hits: np.ndarray, weights: np.ndarray) -> float:
        value = np.average(hits, weights=weights)
        variance = ((weights * (hits - value) / weights.sum()) ** 2).sum()
        return float(value * (1 - value) / variance) if 0 < hits.mean() < 1 else np.inf

    heaviest = [weights[hits & among].max(initial=weights.min()), weights.max()]
    hits, weights = hits[among], weights[among]
    with_more = worth(np.append(hits, [True, False]), np.append(weights, heaviest)) * len(hits) / (len(hits) + 2)
    return min(worth(hits, weights), with_more)


def _mean(parts: list[Estimate], rows: int) -> Estimate:
    """The mean of the estimates that are defined."""
    parts = [part for part in parts if not np.isnan(part.value)]
    if not parts:
        return _undefined(rows)
    value, influence = np.mean([part.value for part in parts]), np.mean([part.influence for part in parts], axis=0)
    return Mean(float(value), influence, min((part.basis for part in parts), key=np.count_nonzero), tuple(parts))


def balanced_accuracy(y: np.ndarray, predicted: np.ndarray) -> Estimate:
    return _mean([share(predicted == y, y == label) for label in np.unique(y)], len(y))


def auc(y: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> Estimate:
    """The area under the ROC curve. With a column of scores for each class, the mean of each against the rest."""
    if scores.ndim == 2:
        return _mean([auc(y == label, scores[:, label], weights) for label in np.unique(y)], len(y))
    positive, weights = y == 1, np.ones(len(y)) if weights is None else weights
    if positive.all() or not positive.any():
        return _undefined(len(y))
    # For each row, the share of the other class that it is rightly ordered with.
    places = np.unique(scores, return_inverse=True)[1]
    ordered = np.where(positive, _below(places, weights * ~positive), 1 - _below(places, weights * positive))
    value = float(np.average(ordered[positive], weights=weights[positive]))
    influence = weights * (ordered - value) / np.where(positive, weights @ positive, weights @ ~positive)
    rarer = positive if positive.mean() < 0.5 else ~positive
    variance = _auc_variance(value, influence[positive]) + _auc_variance(value, influence[~positive])
    # An AUC is never less certain than a share of the rarer class's rows.
    return Share(value, influence, rarer, max(value * (1 - value) / variance, float(rarer.sum())))


def _below(places: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row, the share of the weight that has a lower place. Ties count half."""
    at = np.bincount(places, weights)
    up_to = np.cumsum(at)
    return (up_to - at / 2)[places] / up_to[-1]


def _auc_variance(value: float, influence: np.ndarray) -> float:
    """One class's part of DeLong's variance, and that of one more row, ranked at random.

    A few rows may all be easy ones by luck, and DeLong's variance alone would then be near 0.
    """
    count = len(influence)
    unseen = ((value - 0.5) ** 2 + 1 / 12) / count**2
    return float(influence @ influence * count / max(count - 1, 1) + unseen)


def total(amounts: np.ndarray, dearest: float) -> Estimate:
    """The sum of the rows' costs. `dearest` is the most that one row could add."""
    return Total(float(amounts.sum()), amounts - amounts.mean(), np.ones(len(amounts), dtype=bool), dearest)


def of_classes(
    y: np.ndarray, predicted: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None
) -> dict[str, Estimate]:
    return {
        "auc": auc(y, scores, weights),
        "accuracy": share(predicted == y, weights=weights),
        "balanced_accuracy": balanced_accuracy(y, predicted),
    }


def of_amounts(y: np.ndarray, predicted: np.ndarray) -> dict[str, Estimate]:
    misses, squared, spread = np.abs(y - predicted), (y - predicted) ** 2, (y - y.mean()) ** 2
    every = np.ones(len(y), dtype=bool)
    mae = Error(float(misses.mean()), (misses - misses.mean()) / len(y), every, best=0.0)
    if not spread.any():
        return {"r2": _undefined(len(y)), "mae": mae}
    unexplained = squared.sum() / spread.sum()
    r2 = Error(float(1 - unexplained), (unexplained * spread - squared) / spread.sum(), every, best=1.0)
    return {"r2": r2, "mae": mae}


def main_measure(problem: Problem) -> str:
    """The score by which models are compared and columns are ranked."""
    if not problem.classes:
        return "r2"
    if len(problem.classes) == 2 and np.ptp(problem.y[problem.test]):
        return "auc"
    return "accuracy" if rare_class(problem) is None else "balanced_accuracy"
