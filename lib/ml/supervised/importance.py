"""Which of the table's columns a model leans on: over the test rows, and for one row."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyRegressor
from sklearn.inspection import permutation_importance

from lib.ml import preparation
from lib.ml.supervised import confidence, estimates
from lib.ml.supervised.calibration import Calibration
from lib.ml.supervised.predictors import Trained
from lib.ml.supervised.problem import Problem, most_telling

REPEATS, MOST_FEATURES = 5, 40
LEAST_ROWS, MOST_ROWS = 300, 2000
# How many kernel values all the shuffles may need together, which takes a few seconds.
KERNEL_VALUES = 5e8
BACKGROUND_ROWS = 100


@dataclass(frozen=True, eq=False)
class Importances:
    names: list[str]  # the features that were shuffled
    drops: np.ndarray  # (features, REPEATS): by how much each shuffle lowered the score
    measure: str  # that score's id
    rows: int  # how many test rows were used


@dataclass(frozen=True, eq=False)
class Effects:
    """Why one row gets its prediction."""

    values: dict[str, str]  # by feature, the row's cell as the user would write it
    moves: np.ndarray  # by how much each of them raises the prediction, against other rows' values in its place
    prediction: float  # the amount, or the probability of the class explained


def _score(model: Trained, measure: str, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> float:
    match measure:
        case "auc":
            return estimates.auc(y, model.decision_function(X)).value
        case "r2":
            return estimates.of_amounts(y, model.predict(X))["r2"].value
        case "accuracy":
            return float(np.average(model.predict(X) == y, weights=weights))
    return estimates.balanced_accuracy(y, model.predict(X)).value


def permuted(problem: Problem, model: Trained) -> Importances:
    """scikit-learn's permutation importance. All the prepared columns of one feature are shuffled together."""
    names, places = most_telling(problem, MOST_FEATURES), preparation.columns_by_feature(problem.transformer)
    affordable = KERNEL_VALUES / (REPEATS * len(names) * max(model.predictor.effort, 1))
    scored = problem.testing.at_most(int(np.clip(affordable, LEAST_ROWS, MOST_ROWS)))
    test = scored.rows
    X, measure = problem.X[test], estimates.main_measure(problem)

    def score(_estimator: Any, sources: np.ndarray, y: np.ndarray) -> float:
        mixed = X.copy()
        for name, rows in zip(names, sources.T, strict=True):
            mixed[:, places[name]] = X[np.ix_(rows, places[name])]
        return _score(model, measure, mixed, y, scored.row_weights)

    # What is shuffled is the row that each cell is taken from, so that nothing is prepared twice.
    sources = np.tile(np.arange(len(test))[:, None], len(names))
    # The estimator that scikit-learn asks for is only handed back to `score`.
    found = permutation_importance(
        DummyRegressor(), sources, problem.y[test], scoring=score, n_repeats=REPEATS, random_state=problem.split.seed
    )
    return Importances(names, found.importances, measure, len(test))


def on_amount(problem: Problem, model: Trained, row: pd.DataFrame) -> Effects:
    return _effects(problem, model.predict, row)


def on_probability(
    problem: Problem, model: Trained, calibration: Calibration, label: int, row: pd.DataFrame
) -> Effects:
    return _effects(problem, lambda X: confidence.judge(model, calibration, X)[1][:, label], row)


def _effects(problem: Problem, predict: Callable[[np.ndarray], np.ndarray], row: pd.DataFrame) -> Effects:
    """The row's prediction, less its mean prediction when one feature is taken from training rows instead."""
    x = preparation.transform(problem.transformer, row)
    background = problem.X[problem.training.in_real_mix()[:BACKGROUND_ROWS]]
    names, places = most_telling(problem, MOST_FEATURES), preparation.columns_by_feature(problem.transformer)
    prediction, moves = float(predict(x)[0]), []
    for name in names:
        mixed = np.repeat(x, len(background), axis=0)
        mixed[:, places[name]] = background[:, places[name]]
        moves.append(prediction - predict(mixed).mean())
    values = {name: preparation.shown(row[name].iloc[0], problem.kinds[name]) for name in names}
    return Effects(values, np.array(moves), prediction)
