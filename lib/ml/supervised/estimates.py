"""Scores with their uncertainty.

To first order each score is a sum over the test rows. A row's term in that sum is its influence, and the score's
standard error follows from the influences. For AUC this is DeLong's method.
"""

from dataclasses import dataclass, replace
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
    basis: np.ndarray  # a mask of the rows that limit what is known of it, such as those of the rarer class
    lowest: float = -np.inf  # the least that the score can be
    highest: float = np.inf  # and the most
    parts: tuple["Estimate", ...] = ()  # if it is the mean of scores on separate rows, those scores

    def minus(self, other: Self) -> "Estimate":
        """The difference of two scores on the same rows."""
        return Estimate(self.value - other.value, self.influence - other.influence, self.basis)

    def interval(self, blocks: np.ndarray | None = None) -> tuple[float, float]:
        """The 95% interval: Wilson's for a share, else Student's. Rows of one block count as one observation."""
        if np.isnan(self.value):
            return np.nan, np.nan
        if self.parts:
            gaps = np.array([np.subtract(part.interval(blocks), part.value) for part in self.parts])
            below, above = np.linalg.norm(gaps, axis=0) / len(self.parts)
            return self.value - float(below), self.value + float(above)
        sums = self.influence if blocks is None else np.bincount(blocks, self.influence)
        count = int(self.basis.sum()) if blocks is None else len(np.unique(blocks[self.basis]))
        # Influences can cancel within a block, but related rows never tell more than separate ones.
        variance = float(max(sums @ sums, self.influence @ self.influence))
        if (self.lowest, self.highest) == (0, 1):
            return _wilson(self.value, variance, count, related=blocks is not None)
        if count < 2:
            return np.nan, np.nan
        # Where a few rows make nearly all the variance, it is known only as well as from those few.
        carrying = (sums @ sums) ** 2 / (sums**4).sum() if (sums**4).any() else count
        half = stdtrit(min(carrying, count - 1), LEVEL) * np.sqrt(variance * count / (count - 1))
        return max(self.value - half, self.lowest), min(self.value + half, self.highest)


def _wilson(value: float, variance: float, count: int, related: bool) -> tuple[float, float]:
    """As for a share of so many separate rows as would give this variance. Without one, `count` stands for them."""
    known = count > 1 and variance > 1e-20 and 0 < value < 1
    rows = value * (1 - value) / variance if known else count
    z = stdtrit(count - 1, LEVEL) if related and known else ndtri(LEVEL)
    middle = (value + z**2 / (2 * rows)) / (1 + z**2 / rows)
    half = z * np.sqrt(value * (1 - value) / rows + z**2 / (4 * rows**2)) / (1 + z**2 / rows)
    return max(float(middle - half), 0.0), min(float(middle + half), 1.0)


def _undefined(rows: int) -> Estimate:
    return Estimate(np.nan, np.zeros(rows), np.zeros(rows, dtype=bool))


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
        return _undefined(len(hits))
    value = float(hits[among].mean())
    return Estimate(value, among * (hits - value) / among.sum(), among, 0, 1)


def _mean(parts: list[Estimate], rows: int) -> Estimate:
    """Of those that are defined."""
    parts = [part for part in parts if not np.isnan(part.value)]
    if not parts:
        return _undefined(rows)
    value, influence = np.mean([part.value for part in parts]), np.mean([part.influence for part in parts], axis=0)
    return Estimate(float(value), influence, min((part.basis for part in parts), key=np.count_nonzero), 0, 1)


def balanced_accuracy(y: np.ndarray, predicted: np.ndarray) -> Estimate:
    recalls = [share(predicted == y, y == label) for label in np.unique(y)]
    return replace(_mean(recalls, len(y)), parts=tuple(recalls))


def auc(y: np.ndarray, scores: np.ndarray) -> Estimate:
    """The area under the ROC curve. With a column of scores for each class, the mean of each against the rest."""
    if scores.ndim == 2:
        return _mean([auc(y == label, scores[:, label]) for label in np.unique(y)], len(y))
    positive = y == 1
    if positive.all() or not positive.any():
        return _undefined(len(y))
    ranks = rankdata(scores)
    # For each row, the share of the other class that it is rightly ordered with.
    ordered = np.empty(len(y))
    ordered[positive] = (ranks[positive] - rankdata(scores[positive])) / (~positive).sum()
    ordered[~positive] = 1 - (ranks[~positive] - rankdata(scores[~positive])) / positive.sum()
    value = float(ordered[positive].mean())
    influence = (ordered - value) / np.where(positive, positive.sum(), (~positive).sum())
    return Estimate(value, influence, positive if positive.mean() < 0.5 else ~positive, 0, 1)


def total(amounts: np.ndarray) -> Estimate:
    return Estimate(float(amounts.sum()), amounts - amounts.mean(), np.ones(len(amounts), dtype=bool), lowest=0.0)


def of_classes(y: np.ndarray, predicted: np.ndarray, scores: np.ndarray) -> dict[str, Estimate]:
    return {
        "auc": auc(y, scores),
        "accuracy": share(predicted == y),
        "balanced_accuracy": balanced_accuracy(y, predicted),
    }


def of_amounts(y: np.ndarray, predicted: np.ndarray) -> dict[str, Estimate]:
    misses, squared, spread = np.abs(y - predicted), (y - predicted) ** 2, (y - y.mean()) ** 2
    every = np.ones(len(y), dtype=bool)
    mae = Estimate(float(misses.mean()), (misses - misses.mean()) / len(y), every, lowest=0.0)
    if not spread.any():
        return {"r2": _undefined(len(y)), "mae": mae}
    unexplained = squared.sum() / spread.sum()
    r2 = Estimate(float(1 - unexplained), (unexplained * spread - squared) / spread.sum(), every, highest=1.0)
    return {"r2": r2, "mae": mae}


def main_measure(problem: Problem) -> str:
    """The score by which models are compared and columns are ranked."""
    if not problem.classes:
        return "r2"
    if len(problem.classes) == 2 and np.ptp(problem.y[problem.test]):
        return "auc"
    return "accuracy" if rare_class(problem) is None else "balanced_accuracy"
