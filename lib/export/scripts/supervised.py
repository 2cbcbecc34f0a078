"""The scripts of the pages that predict."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor

from lib.analysis.result import Score
from lib.analysis.supervised.inputs import Inputs
from lib.analysis.supervised.models import Classifier, Regressor
from lib.data.model import Kind
from lib.export import spreadsheets
from lib.export.scripts.bundle import Script
from lib.export.scripts.shaping import shaped
from lib.export.scripts.table import loading
from lib.export.scripts.writing import Remark, write
from lib.ml.supervised import folds, search
from lib.ml.supervised.decision import Rule
from lib.ml.supervised.learner import Learner
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.trees import Boosting, Forest


def of_classifier(model: Classifier, scores: Sequence[Score]) -> Script:
    validated = any(score.id.startswith("cv_") for score in scores)
    problem, learner = model.inputs.problem, model.settings
    whole, in_folds = (one.estimator(problem).get_params() for one in (learner, search.for_folds(problem, learner)))
    return _supervised(
        model,
        scores,
        cv=model.cv if validated and model.folds else None,
        fold_settings={f"model__{name}": value for name, value in in_folds.items() if value != whole[name]},
        votes=model.predictor.gives == "shares",
        positive=model.positive,
        rule=model.rule and _plain(model.rule),
        calibrated=not model.own_calibration,
        costs=vars(model.costs),
    )


def _plain(rule: Rule) -> dict[str, Any]:
    calibration = rule.calibration
    return {"temperature": calibration.temperature, "offsets": calibration.offsets or 0, "threshold": rule.threshold}


def of_regressor(model: Regressor, scores: Sequence[Score]) -> Script:
    return _supervised(model, scores, cv=None, positive=0, rule=None)


def _supervised(model: Classifier | Regressor, scores: Sequence[Score], cv: int | None, **given: Any) -> Script:
    files, splitting = split_and_prepared(model.inputs, model.settings, cv)
    return write(templates(splitting, "supervised"), scores, files, **splitting, **given)


def templates(given: dict[str, Any], last: str) -> list[str]:
    return ["table", "split", "weights", last] if given["weighted"] else ["table", "split", last]


def split_and_prepared(inputs: Inputs, learner: Learner, cv: int | None) -> tuple[dict[str, Any], dict[str, Any]]:
    """The files of the templates that come before the fit, and what those are given."""
    problem = inputs.problem
    target = inputs.source.table.frame[problem.target].iloc[problem.rows].reset_index(drop=True)
    numeric = pd.api.types.is_numeric_dtype(target)
    validated = problem.training.at_most(search.ROWS) if cv else problem.training
    parts = folds.of(problem, cv, validated.rows) if cv else []
    weighted = problem.weighted or bool(np.ptp(validated.weights))
    if problem.classes and numeric and (target % 1 != 0).any():
        target = pd.Series(problem.y)  # scikit-learn takes fractions for amounts.
    weighs_by_name = weighted or (learner.balanced and isinstance(learner, Forest))
    if weighs_by_name and not numeric and any(name.lstrip("+-").isdigit() for name in problem.classes):
        target, numeric = pd.Series(problem.y), True  # It looks for the weight of "1" under 1.
    rows = pd.concat([problem.inputs, target.rename(problem.target)], axis=1)
    files = {"data.csv": partial(spreadsheets.to_csv, rows)}
    listed = weighted or problem.split.how != "random"
    if listed:
        files["split.json"] = partial(_split_json, problem, parts)
    estimator = learner.estimator(problem, weighted)
    # Where classes are numbers, data.csv may hold their codes instead.
    made = [*problem.kinds] if problem.classes and numeric else [*problem.kinds, problem.target]
    more_files, shaping = shaped(inputs.source, made, problem.rows)
    kinds = {**problem.kinds, problem.target: Kind.NUMBER if numeric else Kind.CATEGORY}
    return files | more_files, {
        **loading(kinds, *inputs.source.about_summary, problem.sampled),
        **shaping,
        **vars(problem.split),
        "listed": listed,
        "reason": Remark(problem.reason),
        "prepare": problem.transformer,
        "model": _on_logarithm(estimator) if learner.log else estimator,
        "folds": len(parts),
        "classes": problem.classes,
        "search_rows": search.ROWS,
        "weighted": weighted,
        "weights": problem.weights.tolist(),
        "fold_weights": validated.weights.tolist(),
        "unbalanced": weighted and not learner.balanced,
        "by_number": isinstance(learner, Boosting),  # Its estimator numbers the classes before it weighs them.
    }


def _on_logarithm(estimator: Any) -> TransformedTargetRegressor:
    return TransformedTargetRegressor(estimator, func=np.log, inverse_func=np.exp)


def _split_json(problem: Problem, parts: list[folds.Fold]) -> bytes:
    """The rows of each side, and the folds as positions among the training rows."""
    places = pd.Index(problem.train)
    listed = [[places.get_indexer(side).tolist() for side in fold] for fold in parts]
    return json.dumps({"train": problem.train.tolist(), "test": problem.test.tolist(), "folds": listed}).encode()
