"""The k nearest training rows vote on a class, or their amounts are averaged."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors
from sklearn.utils import compute_class_weight

from lib.ml.supervised.learner import Learner, class_weight
from lib.ml.supervised.predictors import Predictor
from lib.ml.supervised.problem import Problem

MOST_NEIGHBOURS = 200


@dataclass(frozen=True, eq=False)
class Voters(Predictor):
    """The training rows themselves."""

    rows: np.ndarray  # prepared, in their order of training, which settles ties in distance
    targets: np.ndarray  # each row's amount, or the number of its class
    k: int
    weighting: str  # "uniform", or "distance" for votes of 1 / distance
    class_weights: np.ndarray  # what a vote for each class counts; empty for amounts

    def votes(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's k nearest training rows, their distances, and the weights of their votes."""
        distances, nearest = NearestNeighbors(n_neighbors=self.k).fit(self.rows).kneighbors(X)
        weights = np.ones_like(distances)
        if self.weighting == "distance":
            # As in scikit-learn, rows at no distance outvote all others.
            same = distances == 0
            weights = np.where(same.any(axis=1, keepdims=True), same, 1 / np.where(same, 1, distances))
        if len(self.class_weights):
            weights = weights * self.class_weights[self.targets[nearest]]
        return nearest, distances, weights

    def values(self, X: np.ndarray) -> np.ndarray:
        nearest, _distances, weights = self.votes(X)
        targets, count = self.targets[nearest], len(self.class_weights)
        if not count:
            return np.average(targets, axis=1, weights=weights, keepdims=True)
        cells = targets + count * np.arange(len(X))[:, None]
        totals = np.bincount(cells.ravel(), weights.ravel(), count * len(X)).reshape(len(X), count)
        return totals / totals.sum(axis=1, keepdims=True)

    @property
    def cells(self) -> int:
        return self.k + len(self.class_weights)

    @property
    def effort(self) -> int:
        return len(self.rows) + 20 * self.k

    @property
    def gives(self) -> str:
        return "shares"

    @property
    def rows_held(self) -> int:
        return len(self.rows)


class WeightedNeighbours(KNeighborsClassifier):
    """scikit-learn's neighbours, where a vote counts as much as its class's weight."""

    def __init__(self, n_neighbors: int = 5, *, weights: str = "uniform", class_weight: object = None) -> None:
        super().__init__(n_neighbors, weights=weights)
        self.class_weight = class_weight

    def fit(self, X: np.ndarray, y: np.ndarray) -> "WeightedNeighbours":
        self.class_weight_ = compute_class_weight(self.class_weight, classes=np.unique(y), y=y)
        return super().fit(X, y)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        votes = super().predict_proba(X) * self.class_weight_
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


@dataclass(frozen=True)
class Neighbours(Learner):
    k: int = 5
    weighting: str = "uniform"  # see `Voters`

    def estimator(self, problem: Problem, weighted: bool = False) -> KNeighborsClassifier | KNeighborsRegressor:
        k = min(self.k, len(problem.train))
        if not problem.classes:
            return KNeighborsRegressor(k, weights=self.weighting)
        if weighted or self.balanced:
            return WeightedNeighbours(k, weights=self.weighting, class_weight=class_weight(self.balanced))
        return KNeighborsClassifier(k, weights=self.weighting)

    @property
    def least_rows(self) -> int:
        return self.k

    def plain(self, estimator: Any, X: np.ndarray, y: np.ndarray) -> Voters:
        k = min(self.k, len(X))
        if isinstance(estimator, KNeighborsRegressor):
            return Voters(X, y, k, self.weighting, np.empty(0))
        classes, numbers = np.unique(y, return_inverse=True)
        weights = compute_class_weight(getattr(estimator, "class_weight", None), classes=classes, y=y)
        return Voters(X, numbers, k, self.weighting, weights)
