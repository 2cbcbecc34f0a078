"""What a page that predicts assumes about an upload."""

from collections.abc import Iterable

from lib.analysis import assumptions, columns, sources
from lib.analysis.blocks import Cure
from lib.analysis.result import Assumption
from lib.analysis.supervised.inputs import SPLIT, Inputs, predicting
from lib.data import roles
from lib.i18n import _


def of(inputs: Inputs) -> list[Assumption]:
    source, problem = inputs.source, inputs.problem
    if source.id != sources.UPLOAD:
        return []
    left_out = assumptions.left_out(source, list(problem.kinds), problem.target, inputs.leaks)
    return [assumptions.row(source), _target(inputs), _split(inputs), left_out]


def _target(inputs: Inputs) -> Assumption:
    target, ranked = inputs.problem.target, roles.ranked_targets(inputs.own, bool(inputs.problem.classes))
    guessed = ranked and ranked[0].value == target and ranked[0].sure
    reason = str(ranked[0].reason) if guessed else _("You chose it.")
    others = [
        predicting(inputs.source, guess.value) for guess in ranked[: columns.MOST_LISTED] if guess.value != target
    ]
    return Assumption("target", _("Target"), target, reason, others)


def _split(inputs: Inputs) -> Assumption:
    problem, table = inputs.problem, inputs.own
    ways: Iterable[tuple[str, str]] = [
        *([] if inputs.split.how == "auto" else [("auto", "")]),
        *(("group", guess.value.column) for guess in roles.groupings(table)),
        *(("time", name) for name in roles.clocks(table)),
        ("random", ""),
        ("time", ""),
        ("file", ""),
        ("none", ""),
    ]
    present = (problem.split.how, problem.split.column if problem.split.how in ("group", "time") else "")
    others = [
        Cure(_split_label(how, column), {"split": how, "group": column if column or how == "time" else None})
        for how, column in ways
        if (how, column) != present and column != problem.target
    ]
    return Assumption("split", _("Split"), _split_label(*present), str(problem.reason), others)


def _split_label(how: str, column: str) -> str:
    if how == "group":
        return _("By “{name}”", name=column) if column else _("At random, copies together")
    if how == "time":
        return _("Latest by “{name}”", name=column) if column else _("The last rows")
    return _(SPLIT.options[how])
