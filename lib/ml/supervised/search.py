"""Cross-validation on the training rows: the folds, and the scores of settings on them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from lib.ml import preparation, sampling
from lib.ml.supervised import estimates, machines, metrics, svm, svr
from lib.ml.supervised.folds import of as folds_of
from lib.ml.supervised.machines import QuickSVC, QuickSVR
from lib.ml.supervised.problem import Problem

ROWS = 6000
# A sampled fold is validated on no more rows than this.
SAMPLE_VALIDATION_ROWS = 2000

Candidate = svm.Settings | svr.Settings
# By the id of each measure, its value on each fold. It is NaN on a fold that does not define it.
Scores = dict[str, np.ndarray]


class Fold(NamedTuple):
    X: np.ndarray  # to train on
    y: np.ndarray  # its classes, or its amounts as the machine takes them
    X_out: np.ndarray  # to validate on
    y_out: np.ndarray  # likewise


@dataclass(frozen=True, eq=False)
class Folds:
    """Cross-validation folds, ready for a model."""

    parts: list[Fold]  # one for each fold
    validated: list[np.ndarray]  # each fold's validation rows, as indices into the problem
    classes: int  # how many there are; 0 for amounts
    rows: int  # how many training rows were divided into folds
    digest: str  # stands for the folds in cache keys
    sample: int = 0  # if each fold trains on a sample of its rows, the size of that

    def each_alone(self) -> list[Self]:
        """One for each fold, so that workers can share them out."""
        return [
            replace(self, parts=[part], validated=[rows], digest=f"{self.digest}/fold {number}")
            for number, (part, rows) in enumerate(zip(self.parts, self.validated, strict=True))
        ]


@dataclass(frozen=True, eq=False)
class HeldOut:
    """What a classifier says of rows that it was not trained on. Each list has an entry for each fold."""

    rows: list[np.ndarray]  # indices into the problem
    predicted: list[np.ndarray]  # their classes
    decisions: list[np.ndarray]  # their decision values; see `svm.judged`


def folds(problem: Problem, cv: int) -> Folds:
    """The problem's folds of up to ROWS training rows, each prepared from its own training rows alone."""
    train = problem.train[:ROWS]
    splits = folds_of(problem, cv, train)
    matrices = preparation.refit_per_fold(problem.transformer, problem.inputs, splits)
    parts = [_fold(problem, *split, *pair) for split, pair in zip(splits, matrices, strict=True)]
    validated = [outside for _inside, outside in splits]
    return Folds(parts, validated, len(problem.classes), len(train), f"{problem.digest}/{cv}")


def sampled_folds(problem: Problem, cv: int, rows: int, least: int = 20) -> Folds:
    """Folds for a quick look. Each trains on up to `rows` rows, among which a class has `least` if it can.

    They share the preparation that was learnt from all the training rows.
    """

    def sample(among: np.ndarray, limit: int) -> np.ndarray:
        return among[sampling.keeping_rare(problem.groups(among), limit, least=least)]

    whole = folds_of(problem, cv)
    splits = [(sample(inside, rows), sample(outside, SAMPLE_VALIDATION_ROWS)) for inside, outside in whole]
    parts = [_fold(problem, inside, outside, problem.X[inside], problem.X[outside]) for inside, outside in splits]
    validated = [outside for _inside, outside in splits]
    size = rows if any(len(inside) > rows for inside, _outside in whole) else 0
    digest = f"{problem.digest}/{cv}/sample {rows} {least}"
    return Folds(parts, validated, len(problem.classes), len(problem.train), digest, size)


def _fold(problem: Problem, inside: np.ndarray, outside: np.ndarray, X: np.ndarray, X_out: np.ndarray) -> Fold:
    """Amounts are standardised where the features are, as in `svr.fit`. That does not change R²."""
    y, y_out = problem.y[inside], problem.y[outside]
    if problem.classes or problem.recipe.scale == "none":
        return Fold(X, y, X_out, y_out)
    mean, spread = y.mean(), y.std() or 1.0
    return Fold(X, (y - mean) / spread, X_out, (y_out - mean) / spread)


def held_out(problem: Problem, settings: svm.Settings, cv: int) -> HeldOut:
    prepared, predicted, decisions = folds(problem, cv), [], []
    matrix = None
    for X, y, X_out, _y_out in prepared.parts:
        matrix = machines.kernel_matrix(settings.machine(), X, spent=matrix)
        model = svm.trained(settings.machine(), X, y, matrix=matrix)
        classes, values = svm.judged(model, X_out, prepared.classes)
        predicted.append(classes)
        decisions.append(values)
    return HeldOut(prepared.validated, predicted, decisions)


def measured(model: QuickSVC | QuickSVR, X: np.ndarray, y: np.ndarray, classes: int) -> dict[str, float]:
    """Every score that a search can go by."""
    if isinstance(model, QuickSVR):
        return {"r2": 1 - np.mean((y - model.predict(X)) ** 2) / y.var() if np.ptp(y) else np.nan}
    predicted, decisions = svm.judged(model, X, classes)
    found = metrics.confusion(y, predicted, classes)
    scores = {name: getattr(found, name) for name in ("accuracy", "balanced_accuracy", "f1_macro")}
    return {**scores, "auc": estimates.auc(y, decisions).value}


def climb(prepared: Folds, ladder: Sequence[Candidate], effort: int | None = None) -> list[Scores]:
    """The scores of candidates that differ only in a rising C, and so share each fold's kernel matrix.

    A larger C takes the solver more steps. The list ends before the first candidate that needs more than `effort`
    steps for each training row.
    """
    found: list[list[dict[str, float]]] = [[] for _settings in ladder]
    matrix = None
    for X, y, X_out, y_out in prepared.parts:
        if not found:
            break
        matrix = machines.kernel_matrix(ladder[0].machine(), X, len(found), spent=matrix)
        for step, settings in enumerate(ladder[: len(found)]):
            model = settings.machine()
            model.max_iter = effort * len(X) if effort else -1
            with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
                svm.trained(model, X, y, matrix=matrix)
            if model.fit_status_:
                del found[step:]
                break
            found[step].append(measured(model, X_out, y_out, prepared.classes))
    return [{name: np.array([fold[name] for fold in one]) for name in one[0]} for one in found]


def validate(prepared: Folds, scoring: str, settings: Candidate) -> np.ndarray:
    """The score on each fold's validation rows."""
    return climb(prepared, [settings])[0][scoring]


def both_scores(prepared: Folds, scoring: str, settings: Candidate) -> np.ndarray:
    """The score on each fold's validation rows and on its training rows: shape (folds, 2)."""
    scores = []
    for X, y, X_out, y_out in prepared.parts:
        model = svm.trained(settings.machine(), X, y)
        scores.append([measured(model, *side, prepared.classes)[scoring] for side in ((X_out, y_out), (X, y))])
    return np.array(scores)
