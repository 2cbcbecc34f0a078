"""Any learner, fitted on a problem's training rows and scored on its test rows."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import mean_absolute_error, r2_score

from lib.data import weekdays
from lib.data.model import Kind
from lib.ml import preparation
from lib.ml.supervised import metrics
from lib.ml.supervised.learner import Learner
from lib.ml.supervised.predictors import Trained
from lib.ml.supervised.problem import Problem, typical_inputs

TRAINING_SCORE_ROWS = 2000
CURVE_POINTS = 200


@dataclass(frozen=True, eq=False)
class Fit:
    model: Trained
    shown: np.ndarray  # the problem's rows that a chart draws
    predicted: np.ndarray  # the class or the amount of each of those
    on_test: np.ndarray  # and of each test row
    support: np.ndarray  # the problem's rows that are support vectors


@dataclass(frozen=True, eq=False)
class ClassFit(Fit):
    test: metrics.Confusion  # on the test rows
    train: metrics.Confusion  # on up to TRAINING_SCORE_ROWS training rows
    baseline: float  # the test accuracy of always guessing the commonest class
    decisions: np.ndarray  # as `decision_function`, for each of the problem's rows; NaN unless it is scored or shown


@dataclass(frozen=True, eq=False)
class AmountFit(Fit):
    r2: float  # the share of the test rows' variance that is explained
    mae: float  # their mean absolute error
    baseline_r2: float  # of always guessing the training mean
    baseline_mae: float  # likewise
    tube: float | None  # see `Learner.tube`


def trained(problem: Problem, learner: Learner, rows: np.ndarray) -> Trained:
    """The model of these training rows."""
    X, y = problem.X[rows], problem.y[rows]
    model = learner.train(problem, X, np.log(y) if learner.log else y, problem.weights)
    return replace(model, log=learner.log)


def of_classes(problem: Problem, learner: Learner) -> ClassFit:
    model, rows, count = trained(problem, learner, problem.train), len(problem.y), len(problem.classes)
    shown, seen = problem.shown(), problem.training.at_most(TRAINING_SCORE_ROWS)
    needed = np.unique(np.concatenate([shown, seen.rows, problem.test]))
    predicted = np.zeros(rows, dtype=int)
    decisions = np.full(rows if count == 2 else (rows, count), np.nan)
    predicted[needed], decisions[needed] = judged(model, problem.X[needed], count)
    return ClassFit(
        model=model,
        shown=shown,
        predicted=predicted[shown],
        on_test=predicted[problem.test],
        support=problem.train[model.support_],
        test=metrics.of(problem.testing, predicted[problem.test]),
        train=metrics.of(seen, predicted[seen.rows]),
        baseline=metrics.of(problem.testing, np.full(len(problem.test), problem.rates.argmax())).accuracy,
        decisions=decisions,
    )


def judged(model: Trained, X: np.ndarray, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's class and decision values, among all `classes`. A class that the model never saw comes last."""
    predicted, decisions = model.judge(X)
    if len(model.classes_) == classes:
        return predicted, decisions
    known = np.column_stack([-decisions, decisions]) if decisions.ndim == 1 else decisions
    widened = np.full((len(X), classes), min(-1.0, known.min()))
    widened[:, model.classes_] = known
    return predicted, widened


def of_amounts(problem: Problem, learner: Learner) -> AmountFit:
    model, y, test, shown = trained(problem, learner, problem.train), problem.y, problem.test, problem.shown()
    guess = np.full(len(test), y[problem.train].mean())
    needed = np.union1d(shown, test)
    predicted = np.zeros(len(y))
    predicted[needed] = model.predict(problem.X[needed])
    return AmountFit(
        model=model,
        shown=shown,
        predicted=predicted[shown],
        on_test=predicted[test],
        support=problem.train[model.support_],
        r2=float(r2_score(y[test], predicted[test])),
        mae=float(mean_absolute_error(y[test], predicted[test])),
        baseline_r2=float(r2_score(y[test], guess)),
        baseline_mae=float(mean_absolute_error(y[test], guess)),
        tube=None if learner.log else learner.tube(model),
    )


def along(problem: Problem, name: str) -> tuple[np.ndarray, np.ndarray]:
    """Values of one feature over its range, and prepared rows that have them, with all else typical."""
    known = problem.inputs[name].iloc[problem.train].dropna()
    if problem.kinds[name] == Kind.CATEGORY:
        commonest = known.value_counts().index[:CURVE_POINTS].sort_values()
        values = np.array(weekdays.in_order(commonest), dtype=object)
    elif problem.kinds[name] == Kind.TIME and problem.recipe.categories == "ordinal":
        values = np.unique(known)  # Other times have no code.
    else:
        values = np.linspace(problem.inputs[name].min(), problem.inputs[name].max(), CURVE_POINTS)
    rows = typical_inputs(problem).iloc[np.zeros(len(values), dtype=int)].reset_index(drop=True)
    rows[name] = values
    return values, preparation.transform(problem.transformer, rows)
