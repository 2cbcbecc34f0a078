"""A fitted SVM: with its support vectors for the views, and as plain numbers for answering and saving."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np

from lib.ml.supervised.predictors import Predictor, Trained
from lib.ml.supervised.solver.kernels import Gram


def scale_gamma(X: np.ndarray) -> float:
    """What scikit-learn means by gamma="scale"."""
    variance = X.var()
    return float(1 / (X.shape[1] * variance)) if variance else 1.0


@dataclass(frozen=True, eq=False)
class Machine(Predictor):
    """A fitted SVM as plain numbers."""

    kernel: str  # this and the next three are scikit-learn's settings
    gamma: float
    degree: int
    coef0: float
    vectors: np.ndarray  # the support vectors, class by class
    counts: list[int]  # how many of them each class has; empty for amounts, and once it is folded
    weights: np.ndarray  # scikit-learn's `dual_coef_`; empty once it is folded
    intercepts: np.ndarray  # its `intercept_`; once it is folded, as `values` adds them

    def folded(self) -> Self:
        """A linear machine needs only one vector for each of its values. Any other stays as it is."""
        if self.kernel != "linear":
            return self
        weights, intercepts = self._by_value()
        vectors = weights.T @ self.vectors
        return replace(self, vectors=vectors, counts=[], weights=np.empty((0, 0)), intercepts=intercepts)

    def pairs(self) -> Iterator[tuple[int, int, np.ndarray, np.ndarray, float]]:
        """For each pair of classes: the two, their support vectors, those vectors' weights, and the intercept.

        A positive value favours the first class.
        """
        own = np.split(np.arange(len(self.vectors)), np.cumsum(self.counts)[:-1])
        # scikit-learn flips the signs for two classes.
        sign = -1.0 if len(own) == 2 else 1.0
        for (first, second), intercept in zip(combinations(range(len(own)), 2), self.intercepts, strict=True):
            weights = np.append(self.weights[second - 1, own[first]], self.weights[first, own[second]])
            yield first, second, np.append(own[first], own[second]), sign * weights, sign * float(intercept)

    def values(self, X: np.ndarray) -> np.ndarray:
        """A column for each pair of classes, in which positive favours the pair's first. Regression has one."""
        X = np.asarray(X, dtype=float)
        if not len(self.weights):
            return X @ self.vectors.T + self.intercepts
        weights, intercepts = self._by_value()
        return Gram.of(self, X, self.vectors).sums(weights) + intercepts

    def decide(self, values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        if count == 2:
            return (values[:, 0] <= 0).astype(int), -values[:, 0]
        first, second = np.eye(count)[np.array(np.triu_indices(count, 1))]
        # Each pair of classes votes, and a tie goes to the first class.
        votes = (values > 0) @ first + (values <= 0) @ second
        # scikit-learn adds the summed margins, squeezed so that they never outweigh a vote.
        margins = values @ (first - second)
        return votes.argmax(axis=1), votes + margins / (3 * (np.abs(margins) + 1))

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
        return len(self.vectors) if len(self.weights) else 0

    def _by_value(self) -> tuple[np.ndarray, np.ndarray]:
        """Each support vector's weight in each of the values, and their intercepts."""
        if not self.counts:
            return self.weights.T, self.intercepts
        weights, intercepts = np.zeros((len(self.vectors), len(self.intercepts))), np.zeros(len(self.intercepts))
        for pair, (_first, _second, vectors, signed, intercept) in enumerate(self.pairs()):
            weights[vectors, pair] = signed
            intercepts[pair] = intercept
        return weights, intercepts


@dataclass(frozen=True, eq=False, kw_only=True)
class Solved(Trained):
    """A trained SVM, with what the views of its support vectors need."""

    machine: Machine  # the predictor before it was folded
    C: float
    class_weight_: np.ndarray  # what C is multiplied by for each class

    @property
    def coef_(self) -> np.ndarray:
        """The weights of a linear machine, for amounts or two classes."""
        return self.machine.weights @ self.machine.vectors
