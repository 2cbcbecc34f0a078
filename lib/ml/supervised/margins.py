"""What an SVM between two classes minimises, ½‖w‖² + Σ C ξ: for the fitted one, and for any straight line."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import bisect

from lib.ml.supervised.machines import Solved
from lib.ml.supervised.problem import Problem

# The solver stops once every y·f(x) is within this much of where it belongs.
TOLERANCE = 0.001


@dataclass(frozen=True, eq=False)
class Bill:
    """What a boundary costs: the two terms of the objective. Each array has an entry for each training row."""

    signs: np.ndarray  # y: 1 for the second class, and -1 for the first
    values: np.ndarray  # f(x)
    slacks: np.ndarray  # ξ = max(0, 1 - y·f(x))
    prices: np.ndarray  # C, times the weight of the row's class
    narrowness: float  # ½‖w‖²
    objective: float

    @property
    def penalty(self) -> float:
        return float(self.prices @ self.slacks)

    @property
    def margin(self) -> float:
        """Its width, 2 / ‖w‖."""
        return float(np.sqrt(2 / self.narrowness)) if self.narrowness > 0 else np.inf

    @property
    def violations(self) -> int:
        """How many rows lie inside the margin or beyond it."""
        return int(np.count_nonzero(self.slacks > TOLERANCE))


@dataclass(frozen=True, eq=False)
class Solution(Bill):
    alphas: np.ndarray  # each row's weight in f, from 0 to its price

    @property
    def idle(self) -> np.ndarray:
        """Whether each row lies on the margin without being a support vector."""
        return (self.alphas == 0) & (self.signs * self.values <= 1 + TOLERANCE)


@dataclass(frozen=True, eq=False)
class Line(Bill):
    """f(x) = steepness × (normal · x + offset)."""

    normal: np.ndarray  # of length 1
    offset: float


def of_svm(problem: Problem, model: Solved) -> Solution:
    """The solver stops a little short of the optimum, and a large C would magnify what is left. So two rules apply.

    Only a row whose α has reached its price has slack, as at the optimum. And the objective is the dual one,
    Σα - ½‖w‖². It is the same at the optimum, and short of that no boundary can get below it.
    """
    y = problem.y[problem.train]
    signs, prices = 2.0 * y - 1, model.C * model.class_weight_[y]
    values = model.decision_function(problem.X[problem.train])
    alphas = np.zeros(len(y))
    alphas[model.support_] = np.abs(model.machine.weights[0])
    slacks = np.where(alphas >= prices * (1 - 1e-9), np.maximum(0, 1 - signs * values), 0)
    narrowness = max(0.0, float((alphas * signs) @ (values - model.machine.intercepts[0])) / 2)
    return Solution(signs, values, slacks, prices, narrowness, float(alphas.sum()) - narrowness, alphas)


def of_line(problem: Problem, ends: np.ndarray, prices: np.ndarray) -> Line:
    """The line through two prepared points, with the margin and the choice of sides that cost it least."""
    (across, up), signs = ends[1] - ends[0], 2.0 * problem.y[problem.train] - 1
    angle = np.arctan2(up, across)
    normal = np.array([-np.sin(angle), np.cos(angle)])
    distances = (problem.X[problem.train] - ends[0]) @ normal
    leads = signs * distances

    def slope(steepness: float) -> float:
        """Of the objective, which is convex in the steepness."""
        return steepness - float((prices * leads)[steepness * leads < 1].sum())

    # Any steeper, and ½‖w‖² alone would be more than the whole objective at w = 0.
    steepest = np.sqrt(2 * prices.sum()) + 1
    steepness = bisect(slope, -steepest, steepest, xtol=1e-18, maxiter=200)
    hinges = 1 - steepness * leads
    slacks, narrowness = np.where(hinges > 1e-12, hinges, 0), steepness**2 / 2
    objective = narrowness + float(prices @ slacks)
    side = np.copysign(1, steepness)
    offset = float(-side * normal @ ends[0])
    return Line(signs, steepness * distances, slacks, prices, narrowness, objective, side * normal, offset)
