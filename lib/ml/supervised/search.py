"""Cross-validation on the training rows, and a grid search built on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from sklearn.svm import SVC

from lib.errors import UserError
from lib.ml import preparation
from lib.ml.supervised import metrics, svm
from lib.ml.supervised.folds import of as folds_of
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.svm import Settings

ROWS = 6000
TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Folds:
    """Cross-validation folds, each prepared from its own training rows alone."""

    parts: list[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]  # X and y to train on, then to validate on
    validated: list[np.ndarray]  # each fold's validation rows, as indices into the problem
    classes: int  # how many there are
    rows: int  # how many training rows were divided into folds
    digest: str  # stands for the folds in cache keys


@dataclass(frozen=True)
class Grid:
    """The values to try. The defaults are the course's 22 candidates, except that the course's `coef0` is 0."""

    linear_C: Sequence[float] = (1, 10, 100, 1000)  # for the linear kernel
    poly_C: Sequence[float] = (1,)  # for the polynomial kernel, with each of the degrees
    degrees: Sequence[float] = (2, 3)  # for the polynomial kernel
    rbf_C: Sequence[float] = (1, 10, 100, 1000)  # for the RBF kernel, with each of the gammas
    gammas: Sequence[float] = (0.001, 0.01, 0.1, 1)  # for the RBF kernel
    coef0: float = Settings.coef0  # shared by all polynomial candidates

    def candidates(self, balanced: bool = False) -> list[Settings]:
        """In the course's order, which decides among exact ties."""
        found = [Settings("linear", C) for C in self.linear_C]
        for C, degree in product(self.poly_C, self.degrees):
            found.append(Settings("poly", C, degree=int(degree), coef0=self.coef0))
        found += [Settings("rbf", C, gamma) for C, gamma in product(self.rbf_C, sorted(self.gammas, reverse=True))]
        return [replace(settings, balanced=balanced) for settings in found]

    def edges(self, winner: Settings) -> list[str]:
        """The winner's parameters that are the least or the greatest of several tried."""
        tried = {
            "linear": {"C": self.linear_C},
            "poly": {"C": self.poly_C, "degree": self.degrees},
            "rbf": {"C": self.rbf_C, "gamma": self.gammas},
        }[winner.kernel]
        return [name for name, v in tried.items() if len(v) > 1 and getattr(winner, name) in (min(v), max(v))]


@dataclass(frozen=True, eq=False)
class Ranking:
    """An entry for each candidate. One that did not finish has NaN scores and the last rank."""

    means: np.ndarray  # of the scores over the folds
    spreads: np.ndarray  # their standard deviations
    ranks: np.ndarray  # 1 is best, and ties share a rank

    @property
    def winner(self) -> int:
        """Among ties, the one that scikit-learn names: the last digit of the means decides, then the order."""
        return int(np.nanargmax(self.means))


@dataclass(frozen=True, eq=False)
class HeldOut:
    """What a classifier says of rows that it was not trained on. Each list has an entry for each fold."""

    rows: list[np.ndarray]  # indices into the problem
    predicted: list[np.ndarray]  # their classes
    decisions: list[np.ndarray]  # their decision values; see `svm.judged`


def folds(problem: Problem, cv: int) -> Folds:
    """The problem's folds of up to ROWS training rows."""
    train = problem.train[:ROWS]
    splits, y = folds_of(problem, cv, train), problem.y
    matrices = preparation.refit_per_fold(problem.transformer, problem.inputs, splits)
    parts = [(X, y[inside], X_out, y[outside]) for (X, X_out), (inside, outside) in zip(matrices, splits, strict=True)]
    validated = [outside for _inside, outside in splits]
    return Folds(parts, validated, len(problem.classes), len(train), f"{problem.digest}/{cv}")


def held_out(problem: Problem, settings: Settings, cv: int) -> HeldOut:
    prepared, predicted, decisions = folds(problem, cv), [], []
    for X, y, X_out, _y_out in prepared.parts:
        classes, values = svm.judged(svm.trained(settings.machine(), X, y), X_out, prepared.classes)
        predicted.append(classes)
        decisions.append(values)
    return HeldOut(prepared.validated, predicted, decisions)


def _score(prepared: Folds, scoring: str, model: SVC, X: np.ndarray, y: np.ndarray) -> float:
    return getattr(metrics.confusion(y, model.predict(X), prepared.classes), scoring)


def validate(prepared: Folds, scoring: str, settings: Settings) -> np.ndarray:
    """The score on each fold's validation rows."""
    scores = []
    for X, y, X_out, y_out in prepared.parts:
        model = svm.trained(settings.estimator(), X, y)
        scores.append(_score(prepared, scoring, model, X_out, y_out))
    return np.array(scores)


def both_scores(prepared: Folds, scoring: str, settings: Settings) -> np.ndarray:
    """The score on each fold's validation rows and on its training rows: shape (folds, 2)."""
    scores = []
    for X, y, X_out, y_out in prepared.parts:
        model = svm.trained(settings.estimator(), X, y)
        scores.append([_score(prepared, scoring, model, X_out, y_out), _score(prepared, scoring, model, X, y)])
    return np.array(scores)


def rank(scores: Sequence[np.ndarray | None]) -> Ranking:
    if all(score is None for score in scores):
        raise UserError("No candidate finished. Scale the features, or try smaller values of C.")
    means = np.array([np.nan if score is None else score.mean() for score in scores])
    spreads = np.array([np.nan if score is None else score.std() for score in scores])
    beaten_by = means > np.nan_to_num(means, nan=-1)[:, None] + TIE
    return Ranking(means, spreads, 1 + beaten_by.sum(axis=1))


def around(settings: Settings, name: str, scale_gamma: float) -> list[Settings]:
    """The same settings with one parameter varied, for a validation curve."""
    if name == "degree":
        return [replace(settings, degree=degree) for degree in range(1, 6)]
    if name == "coef0":
        return [replace(settings, coef0=coef0) for coef0 in sorted({0.0, 0.5, 1.0, 2.0, 4.0, settings.coef0})]
    if name == "C":
        return [replace(settings, C=settings.C * 10.0 ** (half / 2)) for half in range(-6, 3)]
    gamma = scale_gamma if isinstance(settings.gamma, str) else settings.gamma
    halves = range(-4, 5 if settings.kernel == "rbf" else 2)
    return [replace(settings, gamma=gamma * 10.0 ** (half / 2)) for half in halves]
