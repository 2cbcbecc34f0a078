"""The row that was typed on a pin's Predict tab. It is in no link, so it is added to the link's result."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from lib.analysis import columns
from lib.analysis.result import Finding, Result
from lib.analysis.saved import fitted, typed
from lib.export.report.exhibit import TYPED_TAB, origin_of
from lib.i18n import _
from lib.ml.supervised.problem import typical_inputs


def added_to(result: Result, values: Mapping[str, Any]) -> Result:
    """The result with the row's prediction among its findings, and the row on its tab. `values` are by `typed.key`."""
    if TYPED_TAB not in result.tabs:
        return result
    origin = origin_of(result)
    model = fitted.kept(result, origin.form.compute)
    usual = origin.form.compute(typical_inputs, origin.inputs.problem).iloc[0].to_dict()
    row = typed.row(model.features, usual, values)
    row |= typed.by_formulas(model.features, row, origin.inputs.source.shaping)
    title, answer, _remark = typed.answer(typed.predicted(model, row))
    finding = Finding(_("For the row that was typed in, “{name}” is {value}.", name=title, value=answer))
    is_wide = len(row) > columns.MOST_LISTED
    listed = [feature for feature in model.features if not is_wide or typed.key(feature) in values]
    tab = replace(result.tabs[TYPED_TAB], blocks=partial(typed.describe, model, row, listed))
    return replace(result, findings=[finding, *result.findings], tabs={**result.tabs, TYPED_TAB: tab})
