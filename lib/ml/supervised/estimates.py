"""Scores with their uncertainty.

To first order each score is a sum over the test rows. A row's term in that sum is its influence, and the score's
standard error follows from the influences. For AUC this is DeLong's method.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri, stdtrit
from scipy.stats import rankdata

from lib.ml.supervised.problem import Problem

LEVEL = 0.975  # the upper end of a 95% interval
# A class is rare if it has less than this part of an equal share: 20% of the rows with two classes.
RARE = 0.4


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float  # NaN if it is not defined
    influence: np.ndarray  # each row's part in the error of the value; they sum to 0
    basis: np.ndarray | None = None  # for a score from 0 to 1, a mask of the rows that limit what is known of it
    lowest: float = -np.inf  # the least that the score can be
    highest: float = np.inf  # and the most

    def minus(self, other: Self) -> "Estimate":
        """The difference of two scores on the same rows."""
        return Estimate(self.value - other.value, self.influence - other.influence)

    def interval(self, blocks: np.ndarray | None = None) -> tuple[float, float]:
        """The 95% interval: Wilson's for a share, else a symmetric one. Rows of one block count as one observation."""
        sums = self.influence if blocks is None else np.bincount(blocks, self.influence)
        if len(sums) < 2 or np.isnan(self.value):
            return np.nan, np.nan
        variance = float(sums @ sums)
        if self.basis is None:
            # Where a few rows make nearly all the variance, it is known only as well as from those few.
            carrying = 1 / (((sums**2 / variance) ** 2).sum()) if variance else 1
            half = stdtrit(min(carrying, len(sums) - 1), LEVEL) * np.sqrt(variance * len(sums) / (len(sums) - 1))
            return max(self.value - half, self.lowest), min(self.value + half, self.highest)
        z = ndtri(LEVEL) if blocks is None else stdtrit(len(sums) - 1, LEVEL)
        # The number of independent rows that would give a share this variance.
        rows = self.basis.sum() if blocks is None else len(np.unique(blocks[self.basis]))
        if variance > 1e-20 and 0 < self.value < 1:
            rows = self.value * (1 - self.value) / variance
        middle = (self.value + z**2 / (2 * rows)) / (1 + z**2 / rows)
        half = z * np.sqrt(self.value * (1 - self.value) / rows + z**2 / (4 * rows**2)) / (1 + z**2 / rows)
        return max(float(middle - half), 0.0), min(float(middle + half), 1.0)


def blocks_of(problem: Problem) -> np.ndarray | None:
    """Numbers that put related test rows together: by group or by stretch of time, whichever makes fewer blocks."""
    ways = [] if problem.units is None else [problem.units[problem.test]]
    if problem.moments is not None:
        ways.append((rankdata(problem.moments[problem.test], "min") - 1) // np.sqrt(len(problem.test)))
    return min((np.unique(way, return_inverse=True)[1] for way in ways), key=np.max, default=None)


def rare_class(problem: Problem) -> int | None:
    """The rarest class among the training rows, if it is rare."""
    counts = np.bincount(problem.y[problem.train])
    return int(counts.argmin()) if counts.min() < RARE * counts.mean() else None


def share(hits: np.ndarray, among: np.ndarray | None = None) -> Estimate:
    """The share of hits among all rows, or among those of a mask."""
    among = np.ones(len(hits), dtype=bool) if among is None else among
    if not among.any():
        return Estimate(np.nan, np.zeros(len(hits)))
    value = float(hits[among].mean())
    return Estimate(value, among * (hits - value) / among.sum(), among)


def _mean(parts: list[Estimate], rows: int) -> Estimate:
    """Of those that are defined."""
    parts = [part for part in parts if not np.isnan(part.value)]
    if not (bases := [part.basis for part in parts if part.basis is not None]):
        return Estimate(np.nan, np.zeros(rows))
    value, influence = np.mean([part.value for part in parts]), np.mean([part.influence for part in parts], axis=0)
    return Estimate(float(value), influence, min(bases, key=np.count_nonzero))


def balanced_accuracy(y: np.ndarray, predicted: np.ndarray) -> Estimate:
    return _mean([share(predicted == y, y == label) for label in np.unique(y)], len(y))


def auc(y: np.ndarray, scores: np.ndarray) -> Estimate:
    """The area under the ROC curve. With a column of scores for each class, the mean of each against the rest."""
    if scores.ndim == 2:
        return _mean([auc(y == label, scores[:, label]) for label in np.unique(y)], len(y))
    positive = y == 1
    if positive.all() or not positive.any():
        return Estimate(np.nan, np.zeros(len(y)))
    ranks = rankdata(scores)
    # For each row, the share of the other class that it is rightly ordered with.
    ordered = np.empty(len(y))
    ordered[positive] = (ranks[positive] - rankdata(scores[positive])) / (~positive).sum()
    ordered[~positive] = 1 - (ranks[~positive] - rankdata(scores[~positive])) / positive.sum()
    value = float(ordered[positive].mean())
    influence = (ordered - value) / np.where(positive, positive.sum(), (~positive).sum())
    return Estimate(value, influence, positive if positive.mean() < 0.5 else ~positive)


def total(amounts: np.ndarray) -> Estimate:
    return Estimate(float(amounts.sum()), amounts - amounts.mean(), lowest=0.0)


def of_classes(y: np.ndarray, predicted: np.ndarray, scores: np.ndarray) -> dict[str, Estimate]:
    return {
        "auc": auc(y, scores),
        "accuracy": share(predicted == y),
        "balanced_accuracy": balanced_accuracy(y, predicted),
    }


def of_amounts(y: np.ndarray, predicted: np.ndarray) -> dict[str, Estimate]:
    misses, squared, spread = np.abs(y - predicted), (y - predicted) ** 2, (y - y.mean()) ** 2
    mae = Estimate(float(misses.mean()), (misses - misses.mean()) / len(y), lowest=0.0)
    if not spread.any():
        return {"r2": Estimate(np.nan, np.zeros(len(y))), "mae": mae}
    unexplained = squared.sum() / spread.sum()
    r2 = Estimate(float(1 - unexplained), (unexplained * spread - squared) / spread.sum(), highest=1.0)
    return {"r2": r2, "mae": mae}


def main_measure(problem: Problem) -> str:
    """The score by which models are compared and columns are ranked."""
    if not problem.classes:
        return "r2"
    if len(problem.classes) == 2 and np.ptp(problem.y[problem.test]):
        return "auc"
    return "accuracy" if rare_class(problem) is None else "balanced_accuracy"
