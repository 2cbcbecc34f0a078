"""scikit-learn's SVMs, with their kernels worked out by matrix products.

libsvm works out one kernel value at a time. A product of two matrices gives the same values several times sooner.
"""

import math
import mmap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, product
from typing import Any, Self

import numpy as np
from sklearn.svm import SVC, SVR

from lib.ml.supervised.predictors import Predictor

# Training uses a whole kernel matrix between these sizes. Below, there is little to gain. Above, it passes 300 MB.
LEAST_MATRIX_ROWS, MOST_MATRIX_ROWS = 750, 6000
# With fewer columns libsvm is as quick for a single fit, since it works out only the values that it needs.
LEAST_MATRIX_COLUMNS = 8
# libsvm copies the rows that it uses into its cache. Beside a whole matrix, a larger one only costs memory.
MATRIX_CACHE_MB = 16
# Kernel values are worked out in squares of this side, which stay in the processor's cache.
TILE = 250
# What libsvm takes for each pair of training rows when all are support vectors, and what each column adds to that.
PAIR_SECONDS, COLUMN_SECONDS = 20e-9, 0.75e-9
FIT_SECONDS = 10


def affordable_rows(columns: int) -> int:
    """How many training rows the default settings can fit in about FIT_SECONDS, however hard the table is.

    It is an estimate and not a measurement, so that a link gives the same model on every machine.
    """
    rows = math.sqrt(FIT_SECONDS / (PAIR_SECONDS + COLUMN_SECONDS * columns))
    return max(MOST_MATRIX_ROWS, int(rows))


def scale_gamma(X: np.ndarray) -> float:
    """What scikit-learn means by gamma="scale"."""
    variance = X.var()
    return float(1 / (X.shape[1] * variance)) if variance else 1.0


def _settle_gamma(model: Any, X: np.ndarray) -> None:
    if model.gamma == "scale":
        model.gamma = scale_gamma(X)


def _factors(model: Any, rows: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two matrices whose rows' dot products are the kernel's argument: what is raised to a power, or e is raised to."""
    if model.kernel == "linear":
        return rows, others
    ones, other_ones = np.ones(len(rows)), np.ones(len(others))
    if model.kernel == "poly":
        return np.column_stack([rows, ones]), np.column_stack([model.gamma * others, model.coef0 * other_ones])
    # -|a - b|² is the product of (a, |a|², 1) and (2b, -1, -|b|²). Centring keeps its digits.
    centre = others.mean(axis=0) if len(others) else 0.0
    rows, others = rows - centre, others - centre
    left = np.column_stack([rows, (rows**2).sum(axis=1), ones])
    return left, model.gamma * np.column_stack([2 * others, -other_ones, -(others**2).sum(axis=1)])


def _kernel(model: Any, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The kernel between some rows of each of the two `_factors`."""
    block = left @ right.T
    if model.kernel == "rbf":
        # Smaller values would be denormal, and far slower to compute with.
        return np.exp(block.clip(-600, 0, out=block), out=block)
    return _power(block, model.degree) if model.kernel == "poly" else block


def _tiles(count: int) -> list[slice]:
    return [slice(start, start + TILE) for start in range(0, count, TILE)]


def _power(base: np.ndarray, degree: int) -> np.ndarray:
    """By multiplying, which is much quicker than `**` on negative numbers."""
    result = base.copy()
    with np.errstate(over="ignore"):  # The fit refuses values that are not finite.
        for _ in range(degree - 1):
            result *= base
    return result


def _matrix_space() -> np.ndarray:
    """Room for a matrix of any size, since pages that are never written cost nothing.

    `np.empty` would ask for huge pages, which a virtual machine can take three times as long to provide.
    """
    return np.frombuffer(mmap.mmap(-1, 8 * MOST_MATRIX_ROWS**2, access=mmap.ACCESS_COPY))


def kernel_matrix(model: Any, X: np.ndarray, fits: int = 1, spent: np.ndarray | None = None) -> np.ndarray | None:
    """The kernel between all training rows, for so many `fits` that differ in C. None if it would not pay.

    It may overwrite a `spent` matrix, since fresh memory costs about as much as the arithmetic.
    """
    count = len(X)
    if not LEAST_MATRIX_ROWS <= count <= MOST_MATRIX_ROWS or (fits == 1 and X.shape[1] < LEAST_MATRIX_COLUMNS):
        return None
    _settle_gamma(model, X)
    space: Any = _matrix_space() if spent is None else spent.base
    matrix = space[: count * count].reshape(count, count)
    left, right = _factors(model, X, X)
    for down, across in combinations_with_replacement(_tiles(count), 2):
        matrix[down, across] = block = _kernel(model, left[down], right[across])
        matrix[across, down] = block.T
    if model.kernel == "rbf":
        np.fill_diagonal(matrix, 1)
    return matrix


def _fit(model: Any, libsvm_fit: Any, X: np.ndarray, y: np.ndarray, matrix: np.ndarray | None) -> None:
    """Fit on the kernel matrix where there is one, and leave the model as if it had been fitted on X."""
    _settle_gamma(model, X)
    if matrix is None:
        matrix = kernel_matrix(model, X)
    if matrix is None:
        libsvm_fit(X, y)
        return
    kernel, model.kernel, model.cache_size = model.kernel, "precomputed", MATRIX_CACHE_MB
    libsvm_fit(matrix, y)
    model.kernel = kernel
    model.support_vectors_ = X[model.support_]
    model.shape_fit_, model.n_features_in_ = X.shape, X.shape[1]


Pair = tuple[int, int, np.ndarray, np.ndarray, float]


def pairs(model: SVC) -> Iterator[Pair]:
    """Each pair's classes, support vectors, their weights and its intercept. Positive favours the first class."""
    return _pairs(model.n_support_, model.dual_coef_, model.intercept_)


def _pairs(counts: Sequence[int], coefficients: np.ndarray, intercepts: np.ndarray) -> Iterator[Pair]:
    own = [np.arange(end - size, end) for end, size in zip(np.cumsum(counts), counts, strict=True)]
    # scikit-learn flips the signs for two classes.
    sign = -1.0 if len(own) == 2 else 1.0
    for (first, second), intercept in zip(combinations(range(len(own)), 2), intercepts, strict=True):
        weights = np.append(coefficients[second - 1, own[first]], coefficients[first, own[second]])
        yield first, second, np.append(own[first], own[second]), sign * weights, sign * float(intercept)


@dataclass(frozen=True, eq=False)
class Machine(Predictor):
    """A fitted SVM as plain numbers. A linear one needs only one vector for each of its values."""

    kernel: str  # this and the next three are scikit-learn's settings
    gamma: float
    degree: int
    coef0: float
    vectors: np.ndarray  # the support vectors, class by class
    counts: list[int]  # how many of them each class has; empty for regression and for a linear machine
    weights: np.ndarray  # scikit-learn's `dual_coef_`; empty for a linear machine
    intercepts: np.ndarray  # its `intercept_`; for a linear machine, as `values` adds them

    @classmethod
    def of(cls, model: SVC | SVR) -> Self:
        counts = model.n_support_.tolist() if isinstance(model, SVC) else []
        settings = model.kernel, float(model.gamma), int(model.degree), float(model.coef0)
        machine = cls(*settings, model.support_vectors_, counts, model.dual_coef_, model.intercept_)
        if model.kernel != "linear":
            return machine
        weights, intercepts = machine._by_value()
        return cls(*settings, weights.T @ machine.vectors, [], np.empty((0, 0)), intercepts)

    def values(self, X: np.ndarray) -> np.ndarray:
        """A column for each pair of classes, in which positive favours the pair's first. Regression has one."""
        X = np.asarray(X, dtype=float)
        if self.kernel == "linear":
            return X @ self.vectors.T + self.intercepts
        weights, intercepts = self._by_value()
        sums = np.zeros((len(X), len(intercepts)))
        left, right = _factors(self, X, self.vectors)
        for rows, vectors in product(_tiles(len(left)), _tiles(len(right))):
            sums[rows] += _kernel(self, left[rows], right[vectors]) @ weights[vectors]
        return sums + intercepts

    def decide(self, values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        return voted(values, count)

    @property
    def cells(self) -> int:
        return len(self.intercepts)

    @property
    def effort(self) -> int:
        return max(len(self.vectors), len(self.intercepts))

    @property
    def gives(self) -> str:
        return "margins"

    @property
    def rows_held(self) -> int:
        return 0 if self.kernel == "linear" else len(self.vectors)

    def _by_value(self) -> tuple[np.ndarray, np.ndarray]:
        """Each support vector's weight in each of the values, and their intercepts."""
        if not self.counts:
            return self.weights.T, self.intercepts
        weights, intercepts = np.zeros((len(self.vectors), len(self.intercepts))), np.zeros(len(self.intercepts))
        for pair, (*_classes, vectors, signed, intercept) in enumerate(
            _pairs(self.counts, self.weights, self.intercepts)
        ):
            weights[vectors, pair] = signed
            intercepts[pair] = intercept
        return weights, intercepts


def voted(contests: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """From a machine's values among `count` classes: each row's class, and what `decision_function` gives."""
    if count == 2:
        return (contests[:, 0] <= 0).astype(int), -contests[:, 0]
    first, second = np.eye(count)[np.array(np.triu_indices(count, 1))]
    # Each pair of classes votes, and a tie goes to the first class.
    votes = (contests > 0) @ first + (contests <= 0) @ second
    # scikit-learn adds the summed margins, squeezed so that they never outweigh a vote.
    margins = contests @ (first - second)
    return votes.argmax(axis=1), votes + margins / (3 * (np.abs(margins) + 1))


class QuickSVC(SVC):
    """Gives what `SVC` gives. Once it is fitted, its gamma is a number."""

    def fit(self, X: np.ndarray, y: np.ndarray, matrix: np.ndarray | None = None) -> Self:
        _fit(self, super().fit, X, y, matrix)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.judge(X)[0]

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        if self.decision_function_shape == "ovo" and len(self.classes_) > 2:
            return Machine.of(self).values(X)
        return self.judge(X)[1]

    def judge(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What `predict` and `decision_function` give, for the price of one."""
        winners, decisions = voted(Machine.of(self).values(X), len(self.classes_))
        return self.classes_[winners], decisions


class QuickSVR(SVR):
    """Gives what `SVR` gives. Once it is fitted, its gamma is a number."""

    def fit(self, X: np.ndarray, y: np.ndarray, matrix: np.ndarray | None = None) -> Self:
        _fit(self, super().fit, X, y, matrix)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return Machine.of(self).values(X)[:, 0]
