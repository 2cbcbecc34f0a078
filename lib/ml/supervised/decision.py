"""From the probability of one of two classes to a decision, at the threshold that costs least."""

from dataclasses import dataclass, replace

import numpy as np

from lib.formats import rounded
from lib.ml.supervised import estimates, fits, metrics
from lib.ml.supervised.calibration import Calibration
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.search import HeldOut

YES = {"1", "yes", "y", "true", "positive", "是"}


@dataclass(frozen=True)
class Costs:
    miss: float = 1.0  # of a positive row that is called negative
    false_alarm: float = 1.0  # of a negative row that is called positive

    def of_rows(self, positive: np.ndarray, called: np.ndarray) -> np.ndarray:
        return self.miss * (positive & ~called) + self.false_alarm * (called & ~positive)

    def weighted(self, weights: np.ndarray, positive: int) -> "Costs":
        """The costs in a sample, where each row stands for `weights` rows of its class."""
        return Costs(self.miss * float(weights[positive]), self.false_alarm * float(weights[1 - positive]))


@dataclass(frozen=True)
class Rule:
    """A row is positive if the probability of that class reaches the threshold."""

    positive: int  # the class, 0 or 1
    calibration: Calibration
    threshold: float = 0.5

    def probabilities(self, decisions: np.ndarray) -> np.ndarray:
        return self.calibration.probabilities(decisions)[:, self.positive]

    def classes(self, decisions: np.ndarray) -> np.ndarray:
        return np.where(self.probabilities(decisions) >= self.threshold, self.positive, 1 - self.positive)


def usual_positive(problem: Problem) -> int:
    """A rare class, else one named like "yes", else the smaller, and of equals the last."""
    if (rare := estimates.rare_class(problem)) is not None:
        return rare
    named = [label for label, name in enumerate(problem.classes) if name.lower() in YES]
    if named and len(problem.classes) == 2:
        return named[0]
    return len(problem.classes) - 1 - int(problem.rates[::-1].argmin())


def cheapest(positive: np.ndarray, probabilities: np.ndarray, costs: Costs) -> float:
    """The threshold at which these rows cost least; of equally cheap ones, the nearest to 0.5."""
    values, places = np.unique(probabilities, return_inverse=True)
    # Entry i is for a threshold just under values[i], and the last is for one above them all.
    missed = np.append(0, np.cumsum(np.bincount(places, positive)))
    cleared = np.append(0, np.cumsum(np.bincount(places, ~positive)))
    totals = costs.miss * missed + costs.false_alarm * (cleared[-1] - cleared)
    lows, highs = np.append(0.0, values), np.append(values, 1.0)
    totals[-1] += np.inf if values[-1] == 1 else 0  # No threshold lies above 1.
    tied = np.flatnonzero(np.isclose(totals, totals.min(), rtol=1e-12, atol=0))
    best = tied[np.abs(np.clip(0.5, lows[tied], highs[tied]) - 0.5).argmin()]
    return _short_number_between(float(lows[best]), float(highs[best]))


def _short_number_between(low: float, high: float) -> float:
    """A number near the middle that is short enough to be read and typed."""
    tries = (rounded((low + high) / 2, digits) for digits in range(2, 18))
    return next((value for value in tries if low < value <= high), high)


def proposed(problem: Problem, held: HeldOut, rule: Rule, costs: Costs) -> float:
    """The cheapest threshold on cross-validated training rows."""
    positive = problem.y[np.concatenate(held.rows)] == rule.positive
    costs = costs.weighted(held.weights, rule.positive)
    return cheapest(positive, rule.probabilities(np.concatenate(held.decisions)), costs)


def applied(problem: Problem, fit: fits.ClassFit, rule: Rule) -> fits.ClassFit:
    """The same fit, scored by the rule's classes instead of its own."""
    seen = problem.training.at_most(fits.TRAINING_SCORE_ROWS)
    return replace(
        fit,
        test=metrics.of(problem.testing, rule.classes(fit.decisions[problem.test])),
        train=metrics.of(seen, rule.classes(fit.decisions[seen.rows])),
        predicted=rule.classes(fit.decisions[fit.shown]),
    )
