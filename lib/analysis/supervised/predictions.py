"""What a fitted model says of rows that it may not have seen."""

import pandas as pd

from lib.analysis.computing import Compute
from lib.analysis.saved import predictions
from lib.analysis.saved.predictions import Predictions
from lib.analysis.supervised.models import Classifier, Regressor
from lib.errors import UserError
from lib.ml.saved import features, new_rows
from lib.ml.saved.new_rows import NewRows
from lib.ml.saved.rules import Amounts, Classes
from lib.ml.supervised.problem import Problem


def rule_of(model: Classifier | Regressor, compute: Compute) -> Classes | Amounts:
    """The fitted model as plain numbers, which is how it answers new rows and how it is saved."""
    problem = model.inputs.problem
    if isinstance(model, Regressor):
        return _of_amounts(model, compute)
    try:
        calibration = None if model.own_calibration else model.calibration(compute)
    except UserError:
        calibration = None
    return Classes(
        target=problem.target,
        names=list(problem.classes),
        machine=model.predictor,
        temperature=calibration.temperature if calibration else None,
        balanced=model.settings.balanced,
        positive=model.positive,
        threshold=model.rule.threshold if model.rule else None,
        offsets=calibration.offsets if calibration else (),
    )


def _of_amounts(model: Regressor, compute: Compute) -> Amounts:
    try:
        ranges = model.ranges(compute)
    except UserError:
        ranges = None
    trained = model.fit.model
    return Amounts(model.inputs.problem.target, trained.predictor, trained.offset, trained.unit, trained.log, ranges)


def prepared(problem: Problem, inputs: pd.DataFrame, compute: Compute) -> NewRows:
    return compute(new_rows.from_inputs, compute(features.of_problem, problem), inputs)


def of_inputs(model: Classifier | Regressor, inputs: pd.DataFrame, compute: Compute) -> Predictions:
    problem = model.inputs.problem
    rows = prepared(problem, inputs, compute)
    return compute(predictions.of_rows, rule_of(model, compute), bool(problem.sampled), rows)


def download(model: Classifier | Regressor, compute: Compute) -> pd.DataFrame:
    """The model's own table, with a prediction for every row."""
    table, problem = model.inputs.source.table, model.inputs.problem
    parts = compute(features.of_problem, problem), rule_of(model, compute), bool(problem.sampled)
    return compute(predictions.of_table, *parts, table).added_to(table)
