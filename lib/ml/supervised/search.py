"""Cross-validation on the training rows: the folds, and the scores of settings on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from lib.errors import UserError
from lib.ml import preparation, sampling
from lib.ml.sampling import Weighted
from lib.ml.supervised import estimates, fits, metrics, svm, svr
from lib.ml.supervised.folds import of as folds_of
from lib.ml.supervised.learner import Learner
from lib.ml.supervised.predictors import Trained
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.solver.fitting import TooManySteps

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
    weights: np.ndarray  # for each class, how many rows a training row counts for
    weights_out: np.ndarray  # and a validation row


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
    decisions: list[np.ndarray]  # their decision values; see `fits.judged`
    weights: np.ndarray  # for each class, how many rows one of these counts for


def folds(problem: Problem, cv: int) -> Folds:
    """The problem's folds of up to ROWS training rows, each prepared from its own training rows alone."""
    train = problem.training.at_most(ROWS)
    splits = folds_of(problem, cv, train.rows)
    matrices = preparation.refit_per_fold(problem.transformer, problem.inputs, splits)
    sides = [[Weighted(rows, problem.groups(rows), train.weights) for rows in split] for split in splits]
    parts = [_fold(problem, inside, outside, *pair) for (inside, outside), pair in zip(sides, matrices, strict=True)]
    validated = [outside for _inside, outside in splits]
    return Folds(parts, validated, len(problem.classes), len(train.rows), f"{problem.digest}/{cv}")


def sampled_folds(problem: Problem, cv: int, rows: int, least: int = 20) -> Folds:
    """Folds for a quick look. Each trains on up to `rows` rows, among which a class has `least` if it can.

    They share the preparation that was learnt from all the training rows.
    """

    def sample(among: np.ndarray, limit: int) -> Weighted:
        return problem.among_training(among).only(sampling.keeping_rare(problem.groups(among), limit, least=least))

    whole = folds_of(problem, cv)
    splits = [(sample(inside, rows), sample(outside, SAMPLE_VALIDATION_ROWS)) for inside, outside in whole]
    parts = [
        _fold(problem, inside, outside, problem.X[inside.rows], problem.X[outside.rows]) for inside, outside in splits
    ]
    validated = [outside.rows for _inside, outside in splits]
    size = rows if any(len(inside) > rows for inside, _outside in whole) else 0
    digest = f"{problem.digest}/{cv}/sample {rows} {least}"
    return Folds(parts, validated, len(problem.classes), len(problem.train), digest, size)


def _fold(problem: Problem, inside: Weighted, outside: Weighted, X: np.ndarray, X_out: np.ndarray) -> Fold:
    """One fold. If the features are scaled then so are amounts, as in `svr.Settings`. That does not change R²."""
    y, y_out = problem.y[inside.rows], problem.y[outside.rows]
    if not problem.classes and problem.recipe.scale != "none":
        mean, spread = y.mean(), y.std() or 1.0
        y, y_out = (y - mean) / spread, (y_out - mean) / spread
    return Fold(X, y, X_out, y_out, inside.weights, outside.weights)


def for_folds(problem: Problem, learner: Learner) -> Learner:
    """The settings under which folds that keep a rare class give the model of all the training rows.

    Balanced weights add up to the number of rows, so fewer rows need a larger C. Without it, the rare class's
    probabilities come out a third too low.
    """
    if learner.balanced and len(problem.train) > ROWS and sampling.has_rare(problem.training.classes):
        return learner.on_fewer_rows(ROWS / len(problem.train))
    return learner


def held_out(problem: Problem, learner: Learner, cv: int) -> HeldOut:
    prepared, predicted, decisions = folds(problem, cv), [], []
    if min(len(fold.y) for fold in prepared.parts) < learner.least_rows:
        raise UserError("A fold of cross-validation has fewer rows than the model needs. Lower k, or use fewer folds.")
    for fold in prepared.parts:
        model = for_folds(problem, learner).train(problem, fold.X, fold.y, fold.weights)
        classes, values = fits.judged(model, fold.X_out, prepared.classes)
        predicted.append(classes)
        decisions.append(values)
    return HeldOut(prepared.validated, predicted, decisions, prepared.parts[0].weights_out)


def measured(model: Trained, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    """Every score that a search can go by. There is a weight for each class, and just one for amounts."""
    if len(weights) == 1:
        return {"r2": 1 - np.mean((y - model.predict(X)) ** 2) / y.var() if np.ptp(y) else np.nan}
    predicted, decisions = fits.judged(model, X, len(weights))
    found = metrics.confusion(y, predicted, len(weights), weights)
    scores = {name: getattr(found, name) for name in ("accuracy", "balanced_accuracy", "f1_macro")}
    return {**scores, "auc": estimates.auc(y, decisions, weights[y]).value}


def climb(prepared: Folds, ladder: Sequence[Candidate], effort: int | None = None) -> list[Scores]:
    """The scores of candidates that differ only in a rising C. On a small fold they share its kernel matrix.

    A larger C takes libsvm more steps. With an `effort`, the folds count as a small table, and the list ends before
    the first candidate that needs more than so many steps for each training row.
    """
    found: list[list[dict[str, float]]] = [[] for _settings in ladder]
    rows = 0 if effort else prepared.rows
    for fold in prepared.parts:
        if not found:
            break
        estimators = [one.machine(rows, fold.weights) for one in ladder[: len(found)]]
        matrix = svm.kernel_matrix(estimators[0], fold.X, rows, len(estimators))
        for step, estimator in enumerate(estimators):
            estimator.max_iter = effort * len(fold.X) if effort else -1
            try:
                model = svm.trained(estimator, fold.X, fold.y, matrix, rows)
            except TooManySteps:
                del found[step:]
                break
            found[step].append(measured(model, fold.X_out, fold.y_out, fold.weights_out))
    return [{name: np.array([fold[name] for fold in one]) for name in one[0]} for one in found]


def both_scores(prepared: Folds, scoring: str, settings: Candidate) -> np.ndarray:
    """The score on each fold's validation rows and on its training rows: shape (folds, 2)."""
    scores = []
    for fold in prepared.parts:
        model = svm.trained(settings.machine(prepared.rows, fold.weights), fold.X, fold.y, table_rows=prepared.rows)
        sides = (fold.X_out, fold.y_out, fold.weights_out), (fold.X, fold.y, fold.weights)
        scores.append([measured(model, *side)[scoring] for side in sides])
    return np.array(scores)
