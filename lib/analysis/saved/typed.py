"""One row that the user types, and a model's answer to it."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from lib.analysis.blocks import Block, note, say, table
from lib.analysis.saved import predictions
from lib.analysis.saved.model import Model
from lib.analysis.saved.predictions import Predictions
from lib.data.model import Kind
from lib.formats import joined, percent
from lib.i18n import _
from lib.ml import preparation
from lib.ml.matrices import Feature, Features
from lib.ml.saved import new_rows
from lib.ml.saved.rules import Amounts

# By feature: a category's text, a number, a date in days, a time in hours, or None.
Row = dict[str, Any]


def key(feature: Feature) -> str:
    """What a typed value is stored under. It serves any model that has such a feature."""
    return f"{feature.kind}/{feature.name}"


def usual_row(model: Model) -> Row:
    """The medians and the commonest categories of the training table."""

    def usual(feature: Feature) -> Any:
        if feature.kind != Kind.CATEGORY:
            return feature.fill
        column = model.training.columns[feature.name]
        counts = dict(zip(column.labels, column.counts, strict=True))
        return max(feature.known, key=lambda value: counts.get(value, 0), default=None)

    return {feature.name: usual(feature) for feature in model.features}


def row(features: Features, usual: Row, typed: Mapping[str, Any]) -> Row:
    """What was typed, by `key`, where that suits the feature. Elsewhere the usual value, as a box shows it."""

    def value(feature: Feature) -> Any:
        own, default = typed.get(key(feature), ""), None if pd.isna(usual[feature.name]) else usual[feature.name]
        if feature.kind == Kind.CATEGORY:
            return own if own in feature.known else default
        if own is None or (isinstance(own, int | float) and abs(own) <= preparation.MAX_MAGNITUDE):
            return own if own is None else float(own)
        if feature.kind == Kind.NUMBER and default:
            return float(f"{default:.{4 if abs(default) < 1000 else 12}g}")
        return default

    return {feature.name: value(feature) for feature in features}


def predicted(model: Model, values: Row) -> Predictions:
    rows = new_rows.from_inputs(model.features, pd.DataFrame([values]))
    return predictions.of_rows(model.rule, model.training.sampled, rows)


def answer(found: Predictions) -> tuple[str, str, str]:
    """For the first row: what is answered, the answer, and a remark on it."""
    rule, answers = found.rule, found.answers
    (title, _values), *others = pd.DataFrame(found.columns()).items()
    if isinstance(rule, Amounts):
        amount, *ends = found.rounded(0)
        if not rule.ranges:
            return str(title), amount, found.remark
        span = {"level": percent(rule.ranges.level), "low": ends[0], "high": ends[1]}
        return str(title), amount, _("{level} of rows like this lie between {low} and {high}.", **span)
    shares = [f"{name} = {column[0]:.3f}" for name, column in others if column.dtype.kind == "f"]
    return str(title), predictions.titles(rule)[int(answers.given[0])], joined(*shares, found.remark)


def describe(model: Model, values: Row) -> list[Block]:
    """The row and its answer, for a report."""
    found = predicted(model, values)
    title, given, remark = answer(found)
    cells = [(feature.name, preparation.shown(values[feature.name], feature.kind)) for feature in model.features]
    return [
        say(_("{name}: {value}", name=title, value=given)),
        note(remark, *found.warnings),
        table([_("Column"), _("Value")], cells),
    ]
