"""The "What matters" tab: which columns a model leans on, and why one row gets its prediction."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lib.analysis.blocks import Block, note, row, say
from lib.analysis.computing import Compute
from lib.analysis.form import Context
from lib.analysis.settings import Number, setting
from lib.analysis.supervised import scores
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.models import Classifier, Regressor
from lib.charts import quality
from lib.errors import UserError
from lib.formats import significant
from lib.i18n import N_, _
from lib.ml import preparation
from lib.ml.supervised import importance

MOST_BARS = 10


def _row(context: Context) -> dict[str, Any]:
    problem, table = context.data.problem, context.data.source.table
    first = table.numbering.of(problem.rows[problem.test].min())
    return {"default": int(first), "high": len(table.frame) + table.numbering.dropped}


@dataclass(frozen=True)
class RowSettings:
    """The row to explain. It adapts to `Inputs`."""

    row: int = setting(
        Number(
            N_("Row to explain"),
            N_("A row of the table, counting from 1. At first it is the first test row."),
            low=1,
            high=10**9,
            whole=True,
            slider=False,
            place="matters",
            scope="names",
        ),
        adapt=_row,
    )


def tab(model: Classifier | Regressor, guide: Guide, number: int, compute: Compute) -> list[Block]:
    try:
        one_row = _one_row(model, model.inputs.problem.numbering.nearest(number), compute)
    except UserError as reason:
        one_row = [note(reason)]
    return [row(_overall(model, compute), one_row), *guide.equation(model)]


def _overall(model: Classifier | Regressor, compute: Compute) -> list[Block]:
    problem = model.inputs.problem
    found = compute(importance.permuted, problem, model.fit.model)
    means, spreads = np.nan_to_num(found.drops.mean(axis=1)), np.nan_to_num(found.drops.std(axis=1))
    top = np.argsort(-means, kind="stable")[:MOST_BARS]
    title = _("{score}: drop when the column is shuffled", score=scores.label(problem, found.measure))
    return [
        say(_("The columns that the model relies on")),
        quality.bars([found.names[at] for at in top], means[top], spreads[top], title),
        note(
            _(
                "Each column was shuffled {repeats} times over {count:,} rows; the chart shows the mean drop in the "
                "score and its standard deviation. Similar columns share their importance, and an important column "
                "need not be a cause.",
                repeats=importance.REPEATS,
                count=found.rows,
            ),
            len(found.names) < len(problem.kinds)
            and _("Only the {count} features that are most related to the target were tried.", count=len(found.names)),
            len(top) < len(found.names) and _("The chart shows the {count} most important.", count=len(top)),
        ),
    ]


def _inputs_of(model: Classifier | Regressor, number: int) -> pd.DataFrame:
    problem = model.inputs.problem
    return preparation.inputs(model.inputs.source.table.frame.iloc[[problem.numbering.position(number)]], problem.kinds)


def prepared_row(model: Classifier | Regressor, number: int) -> np.ndarray:
    """The table's row with this number from 1, as a matrix of one row."""
    return preparation.transform(model.inputs.problem.transformer, _inputs_of(model, number))


def answer(model: Classifier | Regressor, number: int) -> str:
    """What the model says of that row."""
    problem, x = model.inputs.problem, prepared_row(model, number)
    number = problem.numbering.nearest(number)
    if isinstance(model, Regressor):
        amount = significant(model.fit.model.predict(x)[0], model.fit.mae)
        return _("Row {row} is predicted at {amount}.", row=number, amount=amount)
    return _("Row {row} is predicted to be “{name}”.", row=number, name=problem.classes[model.predict(x)[0]])


def _one_row(model: Classifier | Regressor, number: int, compute: Compute) -> list[Block]:
    problem, cells = model.inputs.problem, _inputs_of(model, number)
    if isinstance(model, Regressor):
        found = compute(importance.on_amount, problem, model.fit.model, cells)
        what, share = problem.target, ""
    else:
        label = model.positive if len(problem.classes) == 2 else int(model.predict(prepared_row(model, number))[0])
        found = compute(importance.on_probability, problem, model.fit.model, model.calibration(compute), label, cells)
        what = f"P({problem.classes[label]})"
        share = f"{what} = {found.prediction:.3f}"
    labels = [f"{name} = {value}" for name, value in found.values.items()]
    top = np.argsort(-np.abs(found.moves), kind="stable")[:MOST_BARS]
    return [
        say(answer(model, number), share),
        quality.bars([labels[at] for at in top], found.moves[top], 0.0, _("Effect on {name}", name=what)),
        note(
            _(
                "Each bar shows how much this row's value raises or lowers the prediction, compared with the values of "
                "other rows. The bars need not add up to the prediction."
            )
        ),
    ]
