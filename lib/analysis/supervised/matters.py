"""The "What matters" tab: which columns a model leans on, why one row gets its prediction, and a linear equation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lib.analysis.blocks import Block, formula, heading, note, row, say
from lib.analysis.computing import Compute
from lib.analysis.form import Context
from lib.analysis.settings import Number, setting
from lib.analysis.supervised import scores
from lib.analysis.supervised.picture import Classifier
from lib.analysis.supervised.predictions import Regressor
from lib.charts import quality
from lib.errors import UserError
from lib.formats import readable
from lib.i18n import N_, _
from lib.ml import preparation
from lib.ml.supervised import equations, importance
from lib.ml.supervised.problem import Problem

MOST_BARS, MOST_EQUATIONS = 10, 6


def _row(context: Context) -> dict[str, Any]:
    problem, table = context.data.problem, context.data.source.table
    return {"default": int(problem.rows[problem.test].min()) + 1, "high": len(table.frame)}


@dataclass(frozen=True)
class RowSettings:
    """They adapt to `Inputs`."""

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


def tab(model: Classifier | Regressor, number: int, compute: Compute) -> list[Block]:
    try:
        one_row = _one_row(model, number, compute)
    except UserError as reason:
        one_row = [note(reason)]
    return [row(_overall(model, compute), one_row), *_equations(model)]


def _overall(model: Classifier | Regressor, compute: Compute) -> list[Block]:
    problem = model.inputs.problem
    found = compute(importance.permuted, problem, model.fit.model, len(model.fit.support))
    means, spreads = np.nan_to_num(found.drops.mean(axis=1)), np.nan_to_num(found.drops.std(axis=1))
    top = np.argsort(-means, kind="stable")[:MOST_BARS]
    title = _("{score}: drop when the column is shuffled", score=scores.label(problem, found.measure))
    return [
        say(_("The columns that the model leans on")),
        quality.bars([found.names[at] for at in top], means[top], spreads[top], title),
        note(
            _(
                "The mean and standard deviation of {repeats} shuffles of {count:,} rows. "
                "Columns that say the same share their credit, and none need be a cause.",
                repeats=importance.REPEATS,
                count=found.rows,
            ),
            len(found.names) < len(problem.kinds)
            and _("Only the {count} most telling features were tried.", count=len(found.names)),
            len(top) < len(found.names) and _("The top {count} are drawn.", count=len(top)),
        ),
    ]


def _inputs_of(model: Classifier | Regressor, number: int) -> pd.DataFrame:
    problem = model.inputs.problem
    return preparation.inputs(model.inputs.source.table.frame.iloc[[number - 1]], problem.kinds)


def _one_row(model: Classifier | Regressor, number: int, compute: Compute) -> list[Block]:
    problem, cells = model.inputs.problem, _inputs_of(model, number)
    if isinstance(model, Regressor):
        found = compute(importance.on_amount, problem, model.fit.model, cells)
        what = problem.target
        text = _("Row {row} is predicted at {amount}", row=number, amount=readable(found.prediction))
    else:
        called = int(model.predict(preparation.transform(problem.transformer, cells))[0])
        label = model.positive if len(problem.classes) == 2 else called
        found = compute(importance.on_probability, problem, model.fit.model, model.calibration(compute), label, cells)
        what = f"P({problem.classes[label]})"
        share = f"{what} = {found.prediction:.3f}"
        text = _(
            "Row {row} is called “{name}”, with {probability}",
            row=number,
            name=problem.classes[called],
            probability=share,
        )
    labels = [f"{name} = {value}" for name, value in found.values.items()]
    top = np.argsort(-np.abs(found.moves), kind="stable")[:MOST_BARS]
    return [
        say(text),
        quality.bars([labels[at] for at in top], found.moves[top], 0.0, _("Effect on {name}", name=what)),
        note(_("Each bar is what this value adds, against other rows' values in its place. They need not add up.")),
    ]


def _margin(problem: Problem, linear: equations.Linear) -> str:
    if problem.recipe.scale == "none":
        return _("The margin is {width:.3g} wide.", width=linear.margin)
    return _("The margin is {width:.3g} wide, in scaled units.", width=linear.margin)


def boundary_sentence(classifier: Classifier) -> str:
    """For the headline, where the picture shows one straight line."""
    problem = classifier.inputs.problem
    if classifier.settings.kernel != "linear" or len(problem.classes) > 2 or problem.X.shape[1] > 2:
        return ""
    linear = equations.of_classifier(problem, classifier.fit.model)[0, 1]
    if not linear.has_boundary:
        return ""
    return _("The boundary is {equation}. {margin}", equation=linear.boundary(), margin=_margin(problem, linear))


def _equations(model: Classifier | Regressor) -> list[Block]:
    problem, blocks = model.inputs.problem, list[Block]()
    if model.settings.kernel != "linear":
        return []
    if isinstance(model, Regressor):
        blocks.append(formula(f"{problem.target} = {equations.of_regressor(problem, model.fit.model).text()}"))
        every = []
    else:
        every = list(equations.of_classifier(problem, model.fit.model).items())
    for (first, second), linear in every[:MOST_EQUATIONS]:
        names = {"first": problem.classes[first], "second": problem.classes[second]}
        sides = _("Where f is positive, “{second}” wins over “{first}”.", **names)
        blocks += [formula(f"f = {linear.text()}"), note(sides, linear.has_boundary and _margin(problem, linear))]
    cut = problem.X.shape[1] > equations.MOST_TERMS
    return [
        heading(_("The equation, in your units")),
        *blocks,
        note(
            len(problem.numbers) < len(problem.kinds) and _("A term in square brackets is 1 if it holds, and else 0."),
            cut and _("The {count} strongest terms are written out.", count=equations.MOST_TERMS),
            len(every) > MOST_EQUATIONS and _("These are the first {count} pairs of classes.", count=MOST_EQUATIONS),
        ),
    ]
