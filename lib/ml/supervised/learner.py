"""All that the pages know of a kind of model. Pictures, scores, saving and scripts are written against this."""

import warnings
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from scipy.linalg import LinAlgWarning
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning

from lib.ml.supervised.predictors import Predictor, Trained
from lib.ml.supervised.problem import Problem


@dataclass(frozen=True)
class Learner(ABC):
    """A model's settings. Only `estimator` and `plain` must be written."""

    balanced: bool = field(default=False, kw_only=True)  # whether rare classes weigh as much as common ones
    log: bool = field(default=False, kw_only=True)  # whether it learns an amount's logarithm; see `fits.trained`

    @abstractmethod
    def estimator(self, problem: Problem, weighted: bool = False) -> Any:
        """scikit-learn's estimator, as the script writes it. If `weighted`, it must have a `class_weight`."""

    @abstractmethod
    def plain(self, estimator: Any, X: np.ndarray, y: np.ndarray) -> Predictor:
        """Fit the estimator on these rows, and return it as plain numbers."""

    def train(self, problem: Problem, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Trained:
        """Fit on these rows. `weights` says for each class how many rows one of its rows counts for."""
        weighted = bool(problem.classes and np.ptp(weights))
        estimator = self.estimator(problem, weighted)
        if weighted:
            present = np.unique(y).tolist()
            estimator.set_params(class_weight=class_weight(self.balanced, weights, present))
        with warnings.catch_warnings(), config_context(assume_finite=True, skip_parameter_validation=True):
            # Unscaled or repeated columns cause these, and the page has its own advice on them.
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.simplefilter("ignore", LinAlgWarning)
            predictor = self.plain(estimator, X, y)
        return Trained(predictor, np.unique(y)) if problem.classes else Trained(predictor)

    def tube(self, model: Trained) -> float | None:
        """The size of the errors that cost nothing, if there are such."""
        return None

    @property
    def least_rows(self) -> int:
        """On fewer training rows than this, the estimator cannot be fitted as it is set."""
        return 1

    def on_fewer_rows(self, share: float) -> Self:
        """The settings that give much the same model on this share of the rows, where balancing is on."""
        return self


def class_weight(
    balanced: bool, weights: np.ndarray | None = None, labels: list[int] | None = None
) -> str | dict[int, float] | None:
    """scikit-learn's setting. Without balancing, the `weights` of a sample give the classes their real mix back."""
    if balanced:
        return "balanced"
    if weights is None or not np.ptp(weights):
        return None
    return {label: float(weights[label] / weights.min()) for label in labels or range(len(weights))}
