"""What a fitted model says of rows that it may not have seen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.analysis import columns
from lib.analysis.computing import Compute
from lib.analysis.supervised.inputs import Inputs
from lib.analysis.supervised.picture import Classifier
from lib.data.answers import with_columns
from lib.data.model import Table
from lib.errors import UserError
from lib.formats import as_text, joined, listed
from lib.i18n import _
from lib.ml import preparation
from lib.ml.supervised import confidence, new_rows, svr
from lib.ml.supervised.new_rows import NewRows
from lib.ml.supervised.problem import Problem


@dataclass(frozen=True)
class Regressor:
    """The `model` of the regression page's result."""

    inputs: Inputs
    settings: svr.Settings
    fit: svr.Fit


@dataclass(frozen=True)
class Predictions:
    rows: NewRows
    columns: dict[str, np.ndarray]  # by name, the prediction first
    marks: tuple[str, ...]  # those of the columns that mark rows unlike the training rows
    remark: str  # on the probabilities
    notes: list[str]  # that, and what else a download should say
    warnings: list[str]  # on rows that are unlike the training rows

    def added_to(self, table: Table) -> pd.DataFrame:
        """Every line of the table, with its prediction or the reason why it has none."""
        return with_columns(table, self.columns, self.rows.skipped)


def of_table(model: Classifier | Regressor, table: Table, compute: Compute) -> Predictions:
    return of_rows(model, compute(new_rows.from_table, model.inputs.problem, table), compute)


def download(model: Classifier | Regressor, compute: Compute) -> pd.DataFrame:
    """The model's own table, with a prediction for every row."""
    table = model.inputs.source.table
    return of_table(model, table, compute).added_to(table)


def of_rows(model: Classifier | Regressor, rows: NewRows, compute: Compute) -> Predictions:
    problem = model.inputs.problem
    title, remark = _("predicted {name}", name=problem.target), ""
    if isinstance(model, Regressor):
        added = {title: compute(model.fit.model.predict, rows.X)}
    else:
        added, remark = _classified(model, title, rows.X, compute)
    marks = {_("outside the training range in"): rows.beyond, _("unseen value in"): rows.unseen.notna()}
    marks = {mark: flags for mark, flags in marks.items() if len(flags.columns)}
    added |= {mark: _flagged(flags) for mark, flags in marks.items()}
    if problem.sampled:
        added[_("model")] = np.full(len(rows.X), _("fit on a sample"), dtype=object)
    notes = [remark, str(problem.sampled or ""), columns.filled_note(rows.filled)]
    return Predictions(
        rows, added, tuple(marks), remark, [note for note in notes if note], _warnings(model.inputs, rows)
    )


def _flagged(flags: pd.DataFrame) -> np.ndarray:
    """For each row, the names of its flagged columns, or None."""
    names, cells = np.full(len(flags), None, dtype=object), flags.to_numpy()
    for row in np.flatnonzero(cells.any(axis=1)):
        names[row] = listed(list(flags.columns[cells[row]]))
    return names


def _classified(model: Classifier, title: str, X: np.ndarray, compute: Compute) -> tuple[dict[str, np.ndarray], str]:
    """The class and the probabilities, and a remark on them."""
    problem = model.inputs.problem
    names = np.array(problem.classes, dtype=object)
    try:
        temperature = model.temperature(compute)
    except UserError as reason:
        return {title: names[compute(model.fit.model.predict, X)]}, str(reason)
    classes, shares = compute(confidence.judge, model.fit.model, temperature, X)
    if rule := model.rule:
        classes = np.where(shares[:, rule.positive] >= rule.threshold, rule.positive, 1 - rule.positive)
    added = {title: names[classes], **{f"P({name})": shares[:, label].round(4) for label, name in enumerate(names)}}
    if remark := str(confidence.assumption(model.settings) or ""):  # A CSV file has no other place for it.
        added[_("about the probabilities")] = np.full(len(X), remark, dtype=object)
    if rule:
        called = {"name": problem.classes[rule.positive], "threshold": as_text(rule.threshold)}
        remark = joined(_("“{name}” is called from P = {threshold}.", **called), remark)
    return added, remark


def _warnings(inputs: Inputs, rows: NewRows) -> list[str]:
    unseen = [
        _(
            "“{name}” has values that no training row had: {values}. Trust those predictions less. "
            "Rows affected: {count:,}.",
            name=name,
            values=listed([preparation.shown(value, inputs.problem.kinds[name]) for value in values.dropna().unique()]),
            count=values.count(),
        )
        for name, values in rows.unseen.items()
    ]
    return unseen + _beyond_warnings(inputs.problem, rows.beyond)


def _beyond_warnings(problem: Problem, beyond: pd.DataFrame) -> list[str]:
    if beyond.empty:
        return []
    low, high = new_rows.training_range(problem)
    ranges = [
        _(
            "“{name}” ({low} to {high})",
            name=name,
            low=preparation.shown(low[name], problem.kinds[name]),
            high=preparation.shown(high[name], problem.kinds[name]),
        )
        for name in beyond.columns
    ]
    text = _(
        "Outside the range of the training rows: {ranges}. The model has seen nothing there, and may even turn back. "
        "Rows affected: {count:,}.",
        ranges=listed(ranges, most=3),
        count=int(beyond.any(axis="columns").sum()),
    )
    return [text]
