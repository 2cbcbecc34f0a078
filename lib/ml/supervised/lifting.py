"""Two ways to see a kernel in three dimensions: points that are raised, and a sum of bumps."""

from dataclasses import dataclass, replace

import numpy as np

from lib.ml.supervised import svm
from lib.ml.supervised.machines import Solved
from lib.ml.supervised.problem import Problem


@dataclass(frozen=True, eq=False)
class Lifted:
    """Training points in three dimensions, in units of the farthest one's distance from their middle."""

    rows: np.ndarray  # the problem's
    points: np.ndarray  # (rows, 3), with their middle at x = y = 0
    weights: np.ndarray  # the linear SVM's plane is where weights · point + intercept = 0
    intercept: float
    wrong: np.ndarray  # whether each point is on the plane's wrong side


def lifted(problem: Problem, learner: svm.Settings, lift: float) -> Lifted:
    """The training points that a chart shows, raised to lift × (x² + y²). The kernel must be linear."""
    rows = np.intersect1d(problem.shown(), problem.train)
    flat = problem.X[rows] - problem.X[rows].mean(axis=0)
    radius = np.linalg.norm(flat, axis=1).max() or 1.0
    points = np.column_stack([flat / radius, lift * ((flat / radius) ** 2).sum(axis=1)])
    # In the page's own units, so that C means what it does there.
    model = learner.train(problem, radius * points, problem.y[rows], problem.weights)
    wrong = model.predict(radius * points) != problem.y[rows]
    return Lifted(rows, points, radius * model.coef_[0], float(model.machine.intercepts[0]), wrong)


def in_turn(model: Solved) -> np.ndarray:
    """The indices of the support vectors, so that the classes take turns. Each class begins with its largest α."""
    weights = model.machine.weights[0]
    by_size = np.argsort(-np.abs(weights), kind="stable")
    is_up = weights[by_size] > 0
    turns = np.where(is_up, np.cumsum(is_up), np.cumsum(~is_up))
    return by_size[np.argsort(turns, kind="stable")]


def with_only(model: Solved, vectors: np.ndarray) -> Solved:
    """The model with the weights of all other support vectors at 0."""
    kept = np.isin(np.arange(len(model.support_)), vectors)
    machine = replace(model.machine, weights=model.machine.weights * kept)
    return replace(model, predictor=machine, machine=machine)
