"""The screen of any model that predicts an amount."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lib.analysis import columns, gestures
from lib.analysis.blocks import Block, note, row, table
from lib.analysis.computing import Compute
from lib.analysis.form import Context
from lib.analysis.result import Result, Tab, sentences
from lib.analysis.settings import Name, setting
from lib.analysis.supervised import advice, assumptions, matters, poor, predictions, residuals, rivals, scores
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.inputs import Inputs
from lib.analysis.supervised.models import Regressor
from lib.charts import models
from lib.data.model import Kind
from lib.formats import significant
from lib.i18n import N_, _
from lib.ml.supervised import fits
from lib.ml.supervised.learner import Learner
from lib.ml.supervised.problem import most_telling

# Times first, then numbers: they make the most telling curves.
KINDS_ALONG = (Kind.TIME, Kind.NUMBER, Kind.DATE, Kind.CATEGORY)
TYPED_HEIGHT = 300


def along_options(context: Context) -> dict[str, Any] | None:
    problem = context.data.problem
    if problem.classes:
        return None
    names = [
        name for name in most_telling(problem, columns.MOST_LISTED) if problem.inputs[name].iloc[problem.train].count()
    ]
    names.sort(key=lambda name: KINDS_ALONG.index(problem.kinds[name]))
    place = "main" if len(names) > 1 else ""
    return {"options": context.data.source.by_id(names), "default": "".join(names[:1]), "place": place}


@dataclass(frozen=True)
class AmountSettings(matters.RowSettings, residuals.RangeSettings):
    along: str = setting(
        Name(
            N_("Prediction along"),
            N_(
                "The chart shows how the prediction changes with this feature, while all others stay at typical values."
            ),
        ),
        adapt=along_options,
    )
    log_target: bool = setting(residuals.LOG_TARGET)


def result(inputs: Inputs, learner: Learner, guide: Guide, settings: AmountSettings, compute: Compute) -> Result:
    problem, learner = inputs.problem, replace(learner, log=settings.log_target)
    fit = compute(fits.of_amounts, problem, learner)
    regressor = Regressor(inputs, learner, fit, settings.level)
    tabs = {
        "picture": Tab(_("Picture"), partial(guide.picture, regressor)),
        "residuals": Tab(_("Residuals"), partial(residuals.tab, regressor, compute)),
        "compare": Tab(_("Compare"), partial(rivals.blocks, regressor, guide, compute)),
        "matters": Tab(_("What matters"), partial(matters.tab, regressor, guide, settings.row, compute)),
        "predict": Tab(_("Predict")),
    }
    return Result(
        headline=list(scores.of(regressor).values()),
        findings=[
            *poor.findings(regressor, guide),
            *sentences(
                _meaning(regressor),
                learner.log and _("The model was trained on the logarithm of the target."),
                guide.sentence(regressor),
            ),
            *advice.about_data(inputs, compute),
        ],
        assumptions=assumptions.of(inputs),
        tabs=tabs,
        model=regressor,
        more_scores={"baseline_r2": fit.baseline_r2},
        make_rows=partial(predictions.download, regressor, compute),
    )


def _meaning(regressor: Regressor) -> str:
    return _(
        "Predictions of “{target}” are off by {mae} on average, against {baseline} for always guessing the mean.",
        target=regressor.inputs.problem.target,
        mae=significant(regressor.fit.mae),
        baseline=significant(regressor.fit.baseline_mae),
    )


def plain_picture(settings: AmountSettings, compute: Compute, regressor: Regressor) -> list[Block]:
    problem, fit, along = regressor.inputs.problem, regressor.fit, settings.along
    others = _("The prediction along “{name}” holds all other features at typical values.", name=along)
    notes = note(
        *regressor.inputs.notes, len(problem.kinds) > 1 and others, columns.sample_note(len(fit.shown), len(problem.y))
    )
    curve = [_prediction_along(regressor, along, compute)] if along else []
    # With one number as the feature, the curve says it all.
    if len(problem.kinds) == 1 and problem.kinds.get(along, Kind.CATEGORY) != Kind.CATEGORY:
        return [*curve, notes]
    against = gestures.omittable(models.against_actual(problem, fit), regressor.inputs.source)
    return [row(curve, [against], widths=(3, 2)), notes]


def _prediction_along(regressor: Regressor, name: str, compute: Compute) -> Block:
    problem, fit = regressor.inputs.problem, regressor.fit
    values, rows = compute(fits.along, problem, name)
    predicted = compute(fit.model.predict, rows)
    if problem.kinds[name] == Kind.CATEGORY:
        amounts = [significant(amount, regressor.fit.mae) for amount in predicted.tolist()]
        return table([name, _("Predicted {name}", name=problem.target)], zip(values, amounts, strict=True))
    figure = models.curve(problem, fit, name, values, predicted, box=regressor.inputs.source.box)
    return gestures.movable(figure, regressor.inputs.source, len(problem.kinds) + 1)


def typed_row(regressor: Regressor, along: str, typed: pd.DataFrame, compute: Compute) -> list[Block]:
    """The picture with one typed row marked on it. The curve runs through that row, and as far out as it lies."""
    problem, fit = regressor.inputs.problem, regressor.fit
    rows = predictions.prepared(problem, typed, compute)
    amount = float(fit.model.predict(rows.X)[0])
    # Where the row leaves the training range is where the curve is most worth seeing.
    name = along if along in rows.beyond or rows.beyond.empty else rows.beyond.columns[0]
    if problem.kinds.get(name, Kind.CATEGORY) == Kind.CATEGORY or pd.isna(value := typed[name].iloc[0]):
        return [models.against_actual(problem, fit, amount, height=TYPED_HEIGHT)]
    values = compute(fits.along, problem, name)[0]
    if name in rows.beyond:
        values = np.linspace(min(values[0], value), max(values[-1], value), len(values))
    varied = typed.iloc[np.zeros(len(values), dtype=int)].reset_index(drop=True)
    varied[name] = values
    predicted = compute(fit.model.predict, predictions.prepared(problem, varied, compute).X)
    return [
        models.curve(problem, fit, name, values, predicted, marked=(value, amount), height=TYPED_HEIGHT),
        note(len(problem.kinds) > 1 and _("The curve holds all other features at your row's values.")),
    ]
