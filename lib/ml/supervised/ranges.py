"""A range around each predicted amount: conformal intervals, from the errors on held-out training rows.

Each error is divided by the size that errors have for rows like it. A range is the prediction plus that size times
two quantiles of the ratios. See docs/method/uncertainty.md.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.stats import rankdata

from lib.errors import UserError
from lib.formats import percent
from lib.ml.supervised import fits, folds
from lib.ml.supervised.learner import Learner
from lib.ml.supervised.problem import Problem, telling_shares

LEVEL = 0.9
# Three folds in time each look about as far ahead as the usual test rows lie.
FOLDS, FOLDS_IN_TIME = 5, 3
# No more folds are fitted once so many rows have been held out.
ENOUGH_ROWS = 1500
KNOTS, PARTS, MOST_COLUMNS = 5, 5, 30
# Ridge penalties, for each unit of a term's sum of squares. The first one leaves the term out.
PENALTIES = (1e9, 3.0, 0.3, 0.03)
# No row's errors are taken to be smaller than this share of the usual size.
LEAST_SIZE = 0.1


@dataclass(frozen=True, eq=False)
class Sizes:
    """How large errors are: the square of a line through the prediction, plus terms for some columns."""

    knots: list[float]  # predicted amounts, in order
    heights: list[float]  # the line's value at each knot
    columns: list[int]  # of the prepared matrix
    centres: list[float]  # for each column
    slopes: list[float]  # for each column's distance above its centre, and then for each one's distance below
    bounds: list[float]  # the least and the greatest value before squaring

    def of(self, X: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        root = np.interp(predicted, self.knots, self.heights) + _hinges(X[:, self.columns], self.centres) @ self.slopes
        return np.clip(root, self.bounds[0], self.bounds[1]) ** 2


@dataclass(frozen=True, eq=False)
class Ranges:
    level: float  # the share of new rows whose amount should lie in its range
    sizes: Sizes
    below: float  # how many sizes the range reaches down from the prediction
    above: float  # and up
    never_negative: bool  # whether no training amount was below 0

    def around(self, X: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's lowest and highest amount. The prediction lies between them."""
        sizes = self.sizes.of(X, predicted)
        low, high = predicted - self.below * sizes, predicted + self.above * sizes
        if self.never_negative:
            low, high = np.maximum(low, np.minimum(predicted, 0)), np.maximum(high, 0)
        return low, high


@dataclass(frozen=True, eq=False)
class Errors:
    """What the held-out rows say of a model's errors. It serves any level."""

    sizes: Sizes
    ratios: np.ndarray  # each row's error, over a size that was learnt without that row
    never_negative: bool

    def ranges(self, level: float) -> Ranges:
        tail = (1 - level) / 2
        if len(self.ratios) < (needed := math.ceil(round(1 / (1 - level), 6)) - 1):
            raise UserError(
                "The predictions have no ranges: a {level} range needs the errors of {needed} training rows, and "
                "there are only {count}.",
                level=percent(level),
                needed=needed,
                count=len(self.ratios),
            )
        # The method "weibull" takes rank (n + 1) × share, as a conformal interval does.
        if len(self.ratios) > 2 * needed:
            lowest, highest = np.quantile(self.ratios, [tail, 1 - tail], method="weibull")
        else:  # Too few rows to measure each tail by itself.
            highest = np.quantile(np.abs(self.ratios), level, method="weibull")
            lowest = -highest
        return Ranges(level, self.sizes, max(-float(lowest), 0.0), max(float(highest), 0.0), self.never_negative)


def held_out(problem: Problem, learner: Learner) -> Errors:
    """Refit on folds of the training rows. These keep groups whole, and train on the past."""
    rows, predicted = list[np.ndarray](), []
    for inside, outside in reversed(folds.of(problem, FOLDS if problem.moments is None else FOLDS_IN_TIME)):
        rows.append(outside)
        predicted.append(fits.trained(problem, learner, inside).predict(problem.X[outside]))
        if sum(map(len, rows)) >= ENOUGH_ROWS:
            break
    return errors(problem, np.concatenate(rows), np.concatenate(predicted))


def errors(problem: Problem, rows: np.ndarray, predicted: np.ndarray) -> Errors:
    """Learn how large errors are, from predictions of training rows by models that had not seen them."""
    X, misses, parts = problem.X[rows], problem.y[rows] - predicted, _parts(problem, rows)
    # A few huge errors would decide a fit to the errors themselves, and a few tiny ones a fit to their logarithms.
    roots = np.sqrt(np.abs(misses))
    knots = np.unique(np.quantile(predicted, np.linspace(0.02, 0.98, KNOTS)))
    columns = np.sort(np.argsort(-telling_shares(problem), kind="stable")[:MOST_COLUMNS])
    centres = np.median(X[:, columns], axis=0)
    along = np.column_stack([np.interp(predicted, knots, one) for one in np.eye(len(knots))])
    terms = np.hstack([along, _hinges(X[:, columns], centres)])
    # The simplest comes first, and so wins a tie.
    options = np.repeat(list(product(PENALTIES, repeat=2)), [len(knots), 2 * len(columns)], axis=1)
    validated = _validated(terms, roots, parts, options)
    best = int(np.argmin(((validated - roots) ** 2).sum(axis=1)))
    weights = _ridge(terms, roots, options[best][None])[0]
    intercept = roots.mean() - terms.mean(axis=0) @ weights
    least, most = np.quantile(intercept + terms @ weights, [0.02, 1])
    least = max(least, math.sqrt(LEAST_SIZE) * roots.mean(), 1e-100)
    most = max(least, most)
    bounds = [float(least), float(most)]
    heights, slopes = intercept + weights[: len(knots)], weights[len(knots) :]
    sizes = Sizes(knots.tolist(), heights.tolist(), columns.tolist(), centres.tolist(), slopes.tolist(), bounds)
    return Errors(sizes, misses / np.clip(validated[best], least, most) ** 2, bool(problem.y[problem.train].min() >= 0))


def _hinges(X: np.ndarray, centres: Sequence[float] | np.ndarray) -> np.ndarray:
    distances = X - np.asarray(centres)
    return np.hstack([np.maximum(distances, 0), np.maximum(-distances, 0)])


def _parts(problem: Problem, rows: np.ndarray) -> np.ndarray:
    """Which of PARTS parts each row is in. A group stays in one part, and so does a stretch of time."""
    if problem.moments is not None:
        return (rankdata(problem.moments[rows], "min") - 1) * PARTS // len(rows)
    units = np.arange(len(rows)) if problem.units is None else problem.units[rows]
    return np.unique(units, return_inverse=True)[1] % PARTS


def _validated(terms: np.ndarray, roots: np.ndarray, parts: np.ndarray, options: np.ndarray) -> np.ndarray:
    """For each option of penalties, each row's value by a fit to the other parts. With one part, it is the mean."""
    found = np.full((len(options), len(roots)), roots.mean())
    for part in np.unique(parts) if np.ptp(parts) else []:
        out, inside = parts == part, parts != part
        weights = _ridge(terms[inside], roots[inside], options)
        found[:, out] = roots[inside].mean() + weights @ (terms[out] - terms[inside].mean(axis=0)).T
    return found


def _ridge(terms: np.ndarray, values: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """Ridge regression's weights, for each row of penalties."""
    spreads = terms.std(axis=0)
    spreads[spreads <= 1e-9 * np.abs(terms).max(axis=0)] = np.inf
    scaled = (terms - terms.mean(axis=0)) / spreads
    systems = scaled.T @ scaled / len(values) + penalties[:, :, None] * np.eye(terms.shape[1])
    return np.linalg.solve(systems, scaled.T @ (values - values.mean()) / len(values)) / spreads
