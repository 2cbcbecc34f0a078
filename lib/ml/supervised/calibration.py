"""From a model's decision values to probabilities that mean the real rate."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from lib.ml.supervised.problem import Problem
from lib.ml.supervised.search import HeldOut

# The temperature stays within this factor of the decision values' spread.
REACH = 1e5


@dataclass(frozen=True)
class Calibration:
    """The probabilities are softmax(decision values / temperature + offsets)."""

    temperature: float
    offsets: tuple[float, ...] = ()  # one for each class; without any, the model's boundary lies at P = 0.5
    balanced: bool = False  # whether the offsets undo balancing, so that the model's class need not be the likeliest

    def probabilities(self, decisions: np.ndarray) -> np.ndarray:
        """A column for each class."""
        return softmax(_by_class(decisions) / self.temperature + np.array(self.offsets or 0.0), axis=1)

    def shares(self, classes: np.ndarray, decisions: np.ndarray) -> np.ndarray:
        """The probabilities beside the model's own `classes`. Without balancing, that class gets the largest.

        Among many classes it may not have it already, as where votes tie and the model takes the first.
        """
        shares = self.probabilities(decisions)
        if not self.balanced:
            rows, largest = np.arange(len(classes)), shares.argmax(axis=1)
            shares[rows, classes], shares[rows, largest] = shares[rows, largest], shares[rows, classes]
        return shares

    def boundary(self, positive: int) -> float:
        """Of two classes, the probability of this one on the model's own boundary."""
        return float(self.probabilities(np.zeros(1))[0, positive])


@dataclass(frozen=True)
class Votes(Calibration):
    """For decision values that are shares already."""

    temperature: float = 1.0

    def probabilities(self, decisions: np.ndarray) -> np.ndarray:
        # Rounded, so that two votes of five reach a threshold of 0.4.
        return decisions if decisions.ndim == 2 else ((1 + _by_class(decisions)) / 2).round(12)


def own(gives: str, count: int) -> Calibration | None:
    """What gives scikit-learn's `predict_proba` among `count` classes; see `Predictor.gives`. An SVM has none."""
    return {"shares": Votes(), "log odds": Calibration(2.0 if count == 2 else 1.0)}.get(gives)


def calibrate(problem: Problem, held: HeldOut, balanced: bool) -> Calibration:
    """The calibration with the least log loss on held-out training rows.

    Two classes without balancing need no offsets, so their probabilities change sides where the model does.
    """
    y, scores = problem.y[np.concatenate(held.rows)], _by_class(np.concatenate(held.decisions))
    count, spread = len(problem.classes), scores.std() or 1.0
    weights = held.weights[y] / held.weights.min()
    # Platt's targets stop short of 1. Otherwise classes that do not overlap would be certain right up to the boundary.
    doubt = 1 / (np.bincount(y, weights)[y, None] + 2)
    targets = np.where(y[:, None] == np.arange(count), 1 - doubt, doubt / (count - 1))
    weights, scores = weights[:, None] / weights.sum(), scores / spread

    def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
        log_shares = log_softmax(values[0] * scores + values[1:], axis=1)
        excess = weights * (np.exp(log_shares) - targets)
        return -(weights * targets * log_shares).sum(), np.append((excess * scores).sum(), excess.sum(axis=0))

    shifted = balanced or count > 2
    bounds = [(1 / REACH, REACH), *[(None, None) if shifted else (0, 0)] * count]
    start, exactly = np.append(1.0, np.zeros(count)), {"ftol": 1e-12, "gtol": 1e-8}
    slope, *offsets = minimize(loss_and_gradient, start, jac=True, bounds=bounds, options=exactly).x.tolist()
    return Calibration(float(spread / slope), tuple(offsets) if shifted else (), balanced)


def _by_class(decisions: np.ndarray) -> np.ndarray:
    """Decision values with a column for each class. For two classes scikit-learn gives only the second."""
    return np.column_stack([-decisions, decisions]) if decisions.ndim == 1 else decisions
