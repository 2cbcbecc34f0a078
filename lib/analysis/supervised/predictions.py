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
from lib.formats import listed
from lib.i18n import _
from lib.ml import preparation
from lib.ml.supervised import confidence, new_rows, svr
from lib.ml.supervised.new_rows import NewRows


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
    if len(rows.unseen.columns):
        flags = rows.unseen.notna().to_numpy()
        added[_("unseen value in")] = np.array([", ".join(rows.unseen.columns[row]) or None for row in flags])
    if problem.sampled:
        added[_("model")] = np.full(len(rows.X), _("fit on a sample"), dtype=object)
    notes = [remark, str(problem.sampled or ""), columns.filled_note(rows.filled)]
    return Predictions(rows, added, remark, [note for note in notes if note], _warnings(model.inputs, rows))


def _classified(model: Classifier, title: str, X: np.ndarray, compute: Compute) -> tuple[dict[str, np.ndarray], str]:
    """The class and the probabilities, and a remark on them."""
    problem = model.inputs.problem
    names = np.array(problem.classes, dtype=object)
    try:
        temperature = compute(confidence.calibrate, problem, model.settings)
    except UserError as reason:
        return {title: names[compute(model.fit.model.predict, X)]}, str(reason)
    classes, shares = compute(confidence.judge, model.fit.model, temperature, X)
    added = {title: names[classes], **{f"P({name})": shares[:, label].round(4) for label, name in enumerate(names)}}
    if remark := str(confidence.assumption(model.settings) or ""):  # A CSV file has no other place for it.
        added[_("about the probabilities")] = np.full(len(X), remark, dtype=object)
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
    far = [
        _(
            "“{name}” lies far outside the range of the training rows. Trust those predictions less. "
            "Rows affected: {count:,}.",
            name=name,
            count=count,
        )
        for name, count in rows.far.items()
    ]
    return unseen + far
