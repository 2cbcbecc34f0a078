"""A fitted SVM: with its support vectors for the views, and as plain numbers for answering and saving."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from lib.ml.supervised.predictors import Predictor
from lib.ml.supervised.solver.kernels import Gram


def scale_gamma(X: np.ndarray) -> float:
    """What scikit-learn means by gamma="scale"."""
    variance = X.var()
    return float(1 / (X.shape[1] * variance)) if variance else 1.0


@dataclass(eq=False)
class Solved:
    """A fitted SVM, from either solver. Its names and signs are those of scikit-learn's `SVC` and `SVR`."""

    kernel: str
    C: float
    gamma: float
    degree: int
    coef0: float
    classes_: np.ndarray  # this and the next two are empty for amounts
    class_weight_: np.ndarray
    n_support_: np.ndarray
    support_: np.ndarray
    support_vectors_: np.ndarray
    dual_coef_: np.ndarray
    intercept_: np.ndarray
    offset: float = 0.0  # an amount is the machine's value × unit + offset
    unit: float = 1.0

    @property
    def coef_(self) -> np.ndarray:
        """The weights of a linear machine, for amounts or two classes."""
        return self.dual_coef_ @ self.support_vectors_

    def predict(self, X: np.ndarray) -> np.ndarray:
        if len(self.classes_):
            return self.judge(X)[0]
        return Machine.of(self).values(X)[:, 0] * self.unit + self.offset

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self.judge(X)[1]

    def judge(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What `predict` and `decision_function` give, for the price of one."""
        winners, decisions = voted(Machine.of(self).values(X), len(self.classes_))
        return self.classes_[winners], decisions


Pair = tuple[int, int, np.ndarray, np.ndarray, float]


def pairs(model: Solved) -> Iterator[Pair]:
    """Each pair's classes, support vectors, their weights and its intercept. Positive favours the first class."""
    return _pairs(model.n_support_.tolist(), model.dual_coef_, model.intercept_)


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
    def of(cls, model: Solved) -> Self:
        counts = model.n_support_.tolist()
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
        return Gram.of(self, X, self.vectors).sums(weights) + intercepts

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
