"""Support vector classification."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from lib.errors import UserError
from lib.ml.supervised import metrics
from lib.ml.supervised.machines import QuickSVC
from lib.ml.supervised.problem import Problem

TRAINING_SCORE_ROWS = 2000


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
class Settings(Kernel):
    balanced: bool = False  # whether rare classes weigh as much as common ones

    def estimator(self) -> SVC:
        """As the exported script writes it."""
        return SVC(**self.params(), class_weight=class_weight(self.balanced))

    def machine(self, weights: np.ndarray | None = None) -> QuickSVC:
        return QuickSVC(**self.params(), class_weight=class_weight(self.balanced, weights))


def class_weight(balanced: bool, weights: np.ndarray | None = None) -> str | dict[int, float] | None:
    """scikit-learn's setting. Without balancing, the `weights` of a sample give the classes their real mix back."""
    if balanced:
        return "balanced"
    return None if weights is None or not np.ptp(weights) else dict(enumerate((weights / weights.min()).tolist()))


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted classifier and its scores."""

    model: QuickSVC  # its gamma is a number
    test: metrics.Confusion  # on the test rows
    train: metrics.Confusion  # on up to TRAINING_SCORE_ROWS training rows
    baseline: float  # the test accuracy of always guessing the commonest class
    shown: np.ndarray  # the problem's rows that a chart draws
    predicted: np.ndarray  # the class of each of those
    support: np.ndarray  # the problem's rows that are support vectors
    decisions: np.ndarray  # as `decision_function`, for each of the problem's rows; NaN unless it is scored or shown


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


def fit(problem: Problem, settings: Settings) -> Fit:
    X, y, count = problem.X, problem.y, len(problem.classes)
    model = trained(settings.machine(problem.weights), X[problem.train], y[problem.train])
    shown, seen = problem.shown(), problem.training.at_most(TRAINING_SCORE_ROWS)
    needed = np.unique(np.concatenate([shown, seen.rows, problem.test]))
    predicted = np.zeros(len(y), dtype=int)
    decisions = np.full(len(y) if count == 2 else (len(y), count), np.nan)
    predicted[needed], decisions[needed] = judged(model, X[needed], count)
    return Fit(
        model=model,
        test=metrics.of(problem.testing, predicted[problem.test]),
        train=metrics.of(seen, predicted[seen.rows]),
        baseline=metrics.of(problem.testing, np.full(len(problem.test), problem.rates.argmax())).accuracy,
        shown=shown,
        predicted=predicted[shown],
        support=problem.train[model.support_],
        decisions=decisions,
    )


def judged(model: QuickSVC, X: np.ndarray, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's class and decision values, among all `classes`. A class that the model never saw gets -1."""
    predicted, decisions = model.judge(X)
    if len(model.classes_) == classes:
        return predicted, decisions
    widened = np.full((len(X), classes), -1.0)
    widened[:, model.classes_] = np.column_stack([-decisions, decisions]) if decisions.ndim == 1 else decisions
    return predicted, widened
