"""From scikit-learn's settings to support vectors, by libsvm or by our own solver."""

import warnings
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn import clone, config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, SVR
from threadpoolctl import ThreadpoolController

from lib.ml.supervised.solver import dual
from lib.ml.supervised.solver.kernels import Gram


class Solution(NamedTuple):
    """As scikit-learn's `support_`, `dual_coef_` and `intercept_`."""

    support: np.ndarray
    coefficients: np.ndarray
    intercepts: np.ndarray


class TooManySteps(Exception):
    """libsvm has reached the estimator's `max_iter`."""


def by_libsvm(estimator: SVC | SVR, X: np.ndarray, y: np.ndarray, matrix: np.ndarray | None = None) -> Solution:
    """scikit-learn's own fit. It is several times quicker when given the kernel `matrix` of X."""
    estimator = clone(estimator)
    if matrix is not None:
        estimator.kernel, X = "precomputed", matrix
    try:
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):  # noqa: SIM117
            with config_context(assume_finite=True, skip_parameter_validation=True):
                estimator.fit(X, y)
    except ValueError as error:
        if "not finite" not in str(error):
            raise
        raise FloatingPointError from error
    if estimator.fit_status_:
        raise TooManySteps
    return Solution(estimator.support_, estimator.dual_coef_, estimator.intercept_)


def of_amounts(estimator: SVR, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Solution:
    """A row's weight multiplies its C."""
    bounds = estimator.C * weights
    coefficients, intercept = _solved(estimator, X, y, -bounds, bounds)
    support = np.flatnonzero(coefficients)
    return Solution(support, coefficients[None, support], np.array([intercept]))


def of_classes(estimator: SVC, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Solution:
    """Each class against each other one. A row's weight multiplies its C."""
    classes, y = np.unique(y, return_inverse=True)
    coefficients, intercepts = np.zeros((len(classes) - 1, len(y))), []
    for first, second in combinations(range(len(classes)), 2):
        rows = np.flatnonzero((y == first) | (y == second))
        signs = np.where(y[rows] == first, 1.0, -1.0)
        bounds = estimator.C * weights[rows] * signs
        found, intercept = _solved(estimator, X[rows], signs, bounds.clip(max=0), bounds.clip(min=0))
        # A row has one coefficient for each class but its own.
        coefficients[np.where(signs > 0, second - 1, first), rows] = found
        intercepts.append(intercept)
    support = np.flatnonzero(coefficients.any(axis=0))
    support = support[np.argsort(y[support], kind="stable")]
    sign = -1 if len(classes) == 2 else 1  # scikit-learn flips the signs for two classes.
    return Solution(support, sign * coefficients[:, support], sign * np.array(intercepts))


def warm_up() -> None:
    """Have the solver's loops compiled and kept on disk, so that no later fit waits for that."""
    of_amounts(SVR(gamma=1), np.eye(2), np.array([-1.0, 1.0]), np.ones(2))


def _solved(
    estimator: SVC | SVR, X: np.ndarray, targets: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, float]:
    """Equal rows are solved as one, with wider bounds. Apart, they would leave the solver endless equal choices."""
    rows = np.ascontiguousarray(np.column_stack([X, targets, low, high]))
    as_bytes = rows.view(f"V{rows.strides[0]}").ravel()
    _rows, first, groups, counts = np.unique(as_bytes, return_index=True, return_inverse=True, return_counts=True)
    # The first blocks go by the rows' order, and should not all come from one corner.
    order = np.random.default_rng(0).permutation(len(first))
    first, groups, counts = first[order], order.argsort()[groups], counts[order]
    # Moving the origin changes only a linear machine's intercept, and keeps the kernel's digits.
    origin = X.mean(axis=0) if estimator.kernel == "linear" else np.zeros(X.shape[1])
    X, bounds = X[first] - origin, (low[first] * counts, high[first] * counts)
    # More threads inside a product would change its last digits, and are slower on such small ones.
    with _libraries().limit(limits=1, user_api="blas"):
        gram = Gram.of(estimator, X, X)
        totals, intercept = dual.solve(gram, targets[first], *bounds, estimator.epsilon, estimator.tol)
        return _shared_out(totals, groups, np.maximum(high, -low)), intercept - totals @ X @ origin


def _shared_out(totals: np.ndarray, groups: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Each group's coefficient fills its rows one after another, so that few of them are support vectors."""
    taken = room * pd.Series(groups).groupby(groups).cumcount().to_numpy()
    left, dust = np.abs(totals[groups]) - taken, 1e-12 * taken
    return np.sign(totals[groups]) * np.select([left <= dust, left >= room - dust], [0, room], left)


@cache
def _libraries() -> ThreadpoolController:
    """Finding them takes milliseconds."""
    return ThreadpoolController()
