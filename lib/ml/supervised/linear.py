"""Logistic regression for classes, and ridge regression for amounts."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

from lib.ml.supervised.learner import Learner, class_weight
from lib.ml.supervised.predictors import Predictor
from lib.ml.supervised.problem import Problem

# Newton's method is exact in a few steps even on unscaled columns, but its time grows with the weights squared.
MOST_NEWTON_WEIGHTS = 300


@dataclass(frozen=True, eq=False)
class Weights(Predictor):
    """value = weights · row + intercept. Amounts and two classes have one value, and more classes one each."""

    weights: np.ndarray  # (values, columns)
    intercepts: np.ndarray

    def values(self, X: np.ndarray) -> np.ndarray:
        return X @ self.weights.T + self.intercepts

    @property
    def cells(self) -> int:
        return len(self.intercepts)

    @property
    def effort(self) -> int:
        return len(self.intercepts)


@dataclass(frozen=True)
class Linear(Learner):
    alpha: float = 1.0  # the price of large weights; logistic regression's C is 1 / alpha

    def estimator(self, problem: Problem, weighted: bool = False) -> LogisticRegression | Ridge:
        if not problem.classes:
            return Ridge(alpha=self.alpha)
        few = problem.X.shape[1] * (len(problem.classes) - 1) <= MOST_NEWTON_WEIGHTS
        solver = {"solver": "newton-cholesky"} if few else {"max_iter": 1000}
        return LogisticRegression(C=1 / self.alpha, class_weight=class_weight(self.balanced), **solver)

    def plain(self, estimator: Any, X: np.ndarray, y: np.ndarray) -> Weights:
        estimator.fit(X, y)
        return Weights(np.atleast_2d(estimator.coef_), np.atleast_1d(estimator.intercept_))

    def on_fewer_rows(self, share: float) -> Self:
        return replace(self, alpha=self.alpha * share)
