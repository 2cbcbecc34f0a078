"""Two other models, on the same split and preparation, to hold a model against."""

import warnings
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge

from lib.ml import preparation
from lib.ml.intervals import Estimate
from lib.ml.supervised import estimates
from lib.ml.supervised.learner import class_weight
from lib.ml.supervised.problem import Problem, most_telling

IDS = ("linear", "trees")
# Trees on thousands of columns would take minutes.
MOST_TREE_FEATURES = 200


def _model(problem: Problem, id: str, balanced: bool) -> Any:
    """scikit-learn's defaults, but for smaller leaves on a table too small for leaves of 20 rows."""
    leaf = int(np.clip(len(problem.train) // 10, 1, 20))
    trees = {"min_samples_leaf": leaf, "early_stopping": False, "random_state": problem.split.seed}
    if not problem.classes:
        return Ridge() if id == "linear" else HistGradientBoostingRegressor(**trees)
    weights = class_weight(balanced, problem.weights)
    if id == "linear":
        return LogisticRegression(max_iter=1000, class_weight=weights)
    return HistGradientBoostingClassifier(**trees, class_weight=weights)


def tested(problem: Problem, id: str, balanced: bool = False) -> dict[str, Estimate]:
    """One yardstick's scores on the test rows."""
    X = problem.X
    if id == "trees" and len(problem.kinds) > MOST_TREE_FEATURES:
        places = preparation.columns_by_feature(problem.transformer)
        X = X[:, np.concatenate([places[name] for name in most_telling(problem, MOST_TREE_FEATURES)])]
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):  # Unscaled columns slow it down.
        model = _model(problem, id, balanced).fit(X[problem.train], problem.y[problem.train])
    X, y = X[problem.test], problem.y[problem.test]
    if not problem.classes:
        return estimates.of_amounts(y, model.predict(X))
    scores = model.decision_function(X) if len(problem.classes) == 2 else model.predict_proba(X)
    return estimates.of_classes(y, model.predict(X), scores, problem.testing.row_weights)


def test_scores(problem: Problem) -> dict[str, dict[str, float]]:
    """By yardstick, its scores on the test rows."""
    return {id: {name: score.value for name, score in tested(problem, id).items()} for id in IDS}
