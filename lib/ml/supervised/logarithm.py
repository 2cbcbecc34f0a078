"""A target with a long tail, fitted on its logarithm and predicted in its own units."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lib.ml.preparation import MAX_MAGNITUDE
from lib.ml.supervised.problem import Problem

# The skewness from which a tail counts as long.
LONG_TAIL = 0.75


def is_possible(problem: Problem) -> bool:
    return not problem.classes and bool(problem.y[problem.train].min() > 0)


def is_promising(problem: Problem) -> bool:
    return is_possible(problem) and bool(np.greater(pd.Series(problem.y[problem.train]).skew(), LONG_TAIL))


def undone(logarithms: np.ndarray) -> np.ndarray:
    """A row far outside the training range gets a huge amount, but never an infinite one."""
    return np.exp(np.minimum(logarithms, np.log(MAX_MAGNITUDE)))


@dataclass(frozen=True, eq=False)
class OnLogarithm:
    inner: Any  # a learner's model of the logarithm

    def predict(self, X: np.ndarray) -> np.ndarray:
        return undone(self.inner.predict(X))


def inner(model: Any) -> Any:
    """The model as its learner trained it."""
    return model.inner if isinstance(model, OnLogarithm) else model
