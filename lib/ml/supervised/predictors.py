"""A fitted model as plain numbers. In this form it answers new rows, and is saved."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np

from lib.ml.preparation import MAX_MAGNITUDE


class Predictor(ABC):
    """Each kind is a frozen dataclass of numbers and arrays, which a model file holds as they are."""

    @abstractmethod
    def values(self, X: np.ndarray) -> np.ndarray:
        """A row of values for each prepared row. For amounts there is one column, the prediction."""

    @property
    @abstractmethod
    def effort(self) -> int:
        """About what one row's answer costs, counted in an SVM's kernel values."""

    @property
    @abstractmethod
    def cells(self) -> int:
        """About how many numbers it keeps for each row that it is answering."""

    @property
    def gives(self) -> str:
        """What the values are, for classes: "log odds", "shares" that add up to 1, or "margins"."""
        return "log odds"

    @property
    def rows_held(self) -> int:
        """How many training rows it contains."""
        return 0

    def judge(self, X: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Each row's class among `count`, and its decision values."""
        return self.decide(self.values(X), count)

    def decide(self, values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Two classes have one decision value, which is positive for the second. A tie goes to the first class."""
        if count > 2:
            return values.argmax(axis=1), values
        decisions = values[:, 0] if values.shape[1] == 1 else values[:, 1] - values[:, 0]
        return (decisions > 0).astype(int), decisions


@dataclass(frozen=True, eq=False)
class Trained:
    """A predictor with the methods of a fitted estimator. It gives what the estimator that it came from gives."""

    predictor: Predictor
    classes_: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # those that the training rows had
    support_: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # an SVM's support vectors, among those rows
    offset: float = 0.0  # an amount is the predictor's value × unit + offset
    unit: float = 1.0
    log: bool = False  # whether that is the amount's logarithm instead

    def judge(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What `predict` and `decision_function` give, for the price of one."""
        winners, decisions = self.predictor.judge(X, len(self.classes_))
        return self.classes_[winners], decisions

    def predict(self, X: np.ndarray) -> np.ndarray:
        if len(self.classes_):
            return self.judge(X)[0]
        values = self.predictor.values(X)[:, 0] * self.unit + self.offset
        # A row far outside the training range gets a huge amount, but never an infinite one.
        return np.exp(np.minimum(values, np.log(MAX_MAGNITUDE))) if self.log else values

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self.judge(X)[1]
