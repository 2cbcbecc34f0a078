"""Support vector regression."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from lib.ml.supervised import svm
from lib.ml.supervised.machines import Solved
from lib.ml.supervised.predictors import Trained
from lib.ml.supervised.problem import Problem


@dataclass(frozen=True)
class Settings(svm.KernelLearner):
    epsilon: float = 0.1  # errors up to this size cost nothing

    def estimator(self, problem: Problem, weighted: bool = False) -> SVR | TransformedTargetRegressor:
        """Where the features are scaled the target is too, so that C and epsilon mean the same on any table."""
        model = self.machine(len(problem.train))
        if problem.recipe.scale == "none":
            return model
        return TransformedTargetRegressor(model, transformer=StandardScaler())

    def machine(self, rows: int, weights: np.ndarray | None = None) -> SVR:
        return SVR(**self.params_for(rows), epsilon=self.epsilon)

    @property
    def tolerance(self) -> float:
        """Coarser than for classes, since a tiny error can change a row's class but hardly changes an amount."""
        return min(10 * super().tolerance, 1e-3)

    def train(self, problem: Problem, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Solved:
        offset, unit = 0.0, 1.0
        if problem.recipe.scale != "none":
            scaler = StandardScaler().fit(y[:, None])
            offset, unit = scaler.mean_.item(), scaler.scale_.item()
        model = svm.trained(self.machine(len(problem.train)), X, (y - offset) / unit, table_rows=len(problem.train))
        return replace(model, offset=offset, unit=unit)

    def tube(self, model: Trained) -> float:
        return self.epsilon * model.unit
