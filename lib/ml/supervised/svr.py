"""Support vector regression."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from lib.ml.supervised import svm
from lib.ml.supervised.machines import Machine, QuickSVR
from lib.ml.supervised.problem import Problem


@dataclass(frozen=True)
class Settings(svm.KernelLearner):
    epsilon: float = 0.1  # errors up to this size cost nothing

    def estimator(self, problem: Problem, weighted: bool = False) -> SVR | TransformedTargetRegressor:
        return _with_target(SVR(**self.params(), epsilon=self.epsilon), problem)

    def machine(self) -> QuickSVR:
        """Takes the target as it is given."""
        return QuickSVR(**self.params(), epsilon=self.epsilon)

    def train(self, problem: Problem, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Any:
        with warnings.catch_warnings():
            # Rounding fails this check where amounts near 0 stand among huge ones. Scaling is invertible all the same.
            warnings.filterwarnings("ignore", "The provided functions or transformer are not strictly inverse")
            return svm.trained(_with_target(self.machine(), problem), X, y)

    def predictor(self, model: Any) -> Machine:
        return Machine.of(_inner(model))

    def target_scale(self, model: Any) -> tuple[float, float]:
        if not isinstance(model, TransformedTargetRegressor):
            return 0.0, 1.0
        return model.transformer_.mean_.item(), model.transformer_.scale_.item()

    def support(self, model: Any) -> np.ndarray:
        return _inner(model).support_

    def tube(self, model: Any) -> float:
        return self.epsilon * self.target_scale(model)[1]


def _with_target(model: SVR, problem: Problem) -> SVR | TransformedTargetRegressor:
    """Where the features are scaled the target is too, so that C and epsilon mean the same on any table."""
    return model if problem.recipe.scale == "none" else TransformedTargetRegressor(model, transformer=StandardScaler())


def _inner(model: Any) -> SVR:
    return model.regressor_ if isinstance(model, TransformedTargetRegressor) else model
