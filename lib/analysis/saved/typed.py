"""One row that the user types, and a model's answer to it."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from lib.analysis.blocks import Block, note, say, table
from lib.analysis.saved import predictions
from lib.analysis.saved.model import Model
from lib.analysis.saved.predictions import Predictions
from lib.data.columns import digest
from lib.data.model import Kind, Table
from lib.data.shaping.repeating import repeated
from lib.data.shaping.steps import Shaping
from lib.formats import joined, percent
from lib.i18n import _
from lib.ml import preparation
from lib.ml.matrices import Feature, Features
from lib.ml.saved import new_rows
from lib.ml.saved.features import kinds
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


def by_formulas(features: Features, values: Row, shaping: Shaping) -> Row:
    """The features that formulas make from other features, worked out for this row. They are not typed."""
    steps, kind = shaping.part(on_log=False), kinds(features)
    old = dict(zip(kind, steps.old_names(kind), strict=True))
    made, texts = {one.name for one in steps.derive}, {name for one in steps.derive for name in one.texts}
    given = {
        old[name]: name
        for name in kind
        if old[name] not in made and kind[name] == (Kind.CATEGORY if old[name] in texts else Kind.NUMBER)
    }
    wanted = [name for name in kind if old[name] in made and given.keys() >= set(steps.given([old[name]]))]
    if not wanted:
        return {}
    types = {own: "str" if own in texts else "float" for own in given}
    cells = pd.DataFrame([{own: values[name] for own, name in given.items()}]).astype(types)
    one = Table("row", cells, cells, {own: kind[name] for own, name in given.items()}, digest(values))
    frame = repeated(one, one, {}, Shaping(derive=steps.derive), None).frame
    inputs = preparation.inputs(frame, {old[name]: kind[name] for name in wanted}).iloc[0]
    return {name: None if pd.isna(inputs[old[name]]) else inputs[old[name]] for name in wanted}


def in_words(feature: Feature, value: Any) -> str:
    shown = _("missing") if value is None else preparation.shown(value, feature.kind)
    return _("By its formula, “{name}” is {value}.", name=feature.name, value=shown)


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
        return (
            str(title),
            amount,
            _("For {level} of rows like this one, the true value lies between {low} and {high}.", **span),
        )
    shares = [f"{name} = {column[0]:.3f}" for name, column in others if column.dtype.kind == "f"]
    return str(title), predictions.titles(rule)[int(answers.given[0])], joined(*shares, found.remark)


def describe(model: Model, values: Row, listed: Sequence[Feature]) -> list[Block]:
    """The answer to a row, and its `listed` features, for a report."""
    found = predicted(model, values)
    title, given, remark = answer(found)
    cells = [(feature.name, preparation.shown(values[feature.name], feature.kind)) for feature in listed]
    return [
        say(_("{name}: {value}", name=title, value=given)),
        note(remark, *found.warnings),
        table([_("Column"), _("Value")], cells),
        note(len(listed) < len(values) and _("The columns that are not listed have their typical values.")),
    ]
