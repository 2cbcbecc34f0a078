"""Support vector classification."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from lib.errors import UserError
from lib.ml.supervised.learner import Learner, class_weight
from lib.ml.supervised.machines import Machine, QuickSVC
from lib.ml.supervised.problem import Problem


@dataclass(frozen=True)
class Kernel:
    """The settings that classification and regression share, under scikit-learn's names."""

    kernel: str = "rbf"  # "linear", "poly" or "rbf"
    C: float = 1.0  # the cost of an error
    gamma: float | str = "scale"  # for poly and rbf
    degree: int = 3  # for poly
    coef0: float = 1.0  # poly's constant term

    def params(self) -> dict[str, Any]:
        """The settings that apply to this kernel."""
        applying = {"linear": (), "poly": ("gamma", "degree", "coef0"), "rbf": ("gamma",)}[self.kernel]
        return {name: getattr(self, name) for name in ("kernel", "C", *applying)}


@dataclass(frozen=True)
class KernelLearner(Kernel, Learner):
    """Its trained model is scikit-learn's own, since the SVM's views read the support vectors from that."""

    def plain(self, estimator: Any, X: np.ndarray, y: np.ndarray) -> Machine:
        return self.predictor(trained(estimator, X, y))

    def predictor(self, model: Any) -> Machine:
        return Machine.of(model)

    def support(self, model: Any) -> np.ndarray:
        return model.support_


@dataclass(frozen=True)
class Settings(KernelLearner):
    def estimator(self, problem: Problem, weighted: bool = False) -> SVC:
        return SVC(**self.params(), class_weight=class_weight(self.balanced))

    def machine(self, weights: np.ndarray | None = None) -> QuickSVC:
        return QuickSVC(**self.params(), class_weight=class_weight(self.balanced, weights))

    def train(self, problem: Problem, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> QuickSVC:
        return trained(self.machine(weights), X, y)

    def on_fewer_rows(self, share: float) -> Self:
        return replace(self, C=self.C / share)


def trained(estimator: Any, X: np.ndarray, y: np.ndarray, **options: Any) -> Any:
    """The estimator, fitted. A plain SVC is replaced by its quick twin."""
    if type(estimator) is SVC:
        estimator = QuickSVC(**estimator.get_params())
    try:
        with config_context(assume_finite=True, skip_parameter_validation=True):
            return estimator.fit(X, y, **options)
    except ValueError as error:
        if "not finite" not in str(error):
            raise
        raise UserError(
            "The kernel's values grew too large. Scale the features, or lower gamma or the degree."
        ) from error
