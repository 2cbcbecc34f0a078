"""What changed between a model's training table and a new one: the scores, the answers and the columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.analysis import blocks
from lib.analysis.blocks import Block, heading, note, row
from lib.analysis.saved import predictions
from lib.analysis.saved.model import Model
from lib.analysis.saved.predictions import Predictions
from lib.analysis.supervised.scores import MEASURES, from_to
from lib.charts import changes
from lib.charts.base import Figure
from lib.data.cells.labels import respelled
from lib.data.columns import with_kinds
from lib.data.model import Kind, Table
from lib.data.periods import Period
from lib.data.tables.template import Matched, found_in
from lib.errors import UserError
from lib.formats import listed
from lib.i18n import Message, _
from lib.ml import preparation
from lib.ml.saved import drift, features
from lib.ml.saved.drift import Change
from lib.ml.saved.rules import Amounts, Classes, Progress, Segments
from lib.ml.supervised import estimates, ties

MOST_CHARTS, CHARTS_IN_A_ROW, MOST_BARS = 12, 3, 20


@dataclass(frozen=True)
class Scored:
    """How the model does on the rows that have the target."""

    scores: dict[str, tuple[float, float, float]]  # by id: the value, and the ends of its 95% interval
    rows: int  # how many were scored
    strangers: int  # how many more have a class that the model does not know
    held: float | None = None  # the share of them that lie in their ranges, if the model has any


@dataclass(frozen=True, eq=False)
class Applied:
    """A model on one table."""

    table: Table  # the rows that were answered: the file's, or their summary
    found: Predictions
    drifted: dict[str, Change]  # the largest change first
    scored: Scored | None  # None without the target
    period: Period | None  # see `Model.period`
    caveat: Message | None  # see `Model.caveat`


def examine(model: Model, table: Table, matched: Matched, progress: Progress | None = None) -> Applied:
    rows = model.rows(table, matched)
    found = model.predict(rows, matched, progress)
    drifted = drift.drifted(model.training.columns, found.rows.inputs, _ageing(model, rows))
    return Applied(rows, found, drifted, score(rows, found, matched), model.period(rows), model.caveat(rows))


def _ageing(model: Model, rows: Table) -> dict[str, int]:
    """For each column of “days since …”, by how many days it may grow just because this log is longer."""
    then, now = model.reading.period, rows.period
    return dict.fromkeys(model.reading.leeway, now.length - then.length) if then and now else {}


def score(table: Table, found: Predictions, matched: Matched) -> Scored | None:
    rule, answers = found.rule, found.answers
    if isinstance(rule, Segments) or not (name := found_in(table, [rule.target], matched).get(rule.target)):
        return None
    if isinstance(rule, Classes):
        labels = preparation.as_labels(table.frame[name]).astype("str").iloc[found.rows.positions]
        y = pd.Index(rule.names).get_indexer(respelled(labels, rule.names))
        known, strangers = y >= 0, int(labels.count() - np.count_nonzero(y >= 0))
    else:
        try:
            y = with_kinds(table, {name: Kind.NUMBER}).frame[name].to_numpy(float)[found.rows.positions]
        except UserError:  # It holds no number at all.
            return None
        known, strangers = np.abs(y) <= preparation.MAX_MAGNITUDE, 0
    if not known.any():
        return Scored({}, 0, strangers) if strangers else None
    if isinstance(rule, Classes):
        estimated = estimates.of_classes(y[known], answers.given[known], answers.evidence[known])
    else:
        estimated = estimates.of_amounts(y[known], answers.given[known])
    groups = ties.repeating_identifiers(table, found.rows.positions[known], name)
    related = next((units for units in groups.values() if ties.can_be_split(units)), None)
    scores = {id: (one.value, *one.interval(related)) for id, one in estimated.items()}
    if answers.ends is None:
        return Scored(scores, int(known.sum()), strangers)
    low, high = answers.ends.T
    return Scored(scores, int(known.sum()), strangers, float(((low <= y) & (y <= high))[known].mean()))


def verdict(drifted: dict[str, Change]) -> str:
    if not drifted:
        return _("No column differs from the training table by more than chance explains.")
    return _(
        "These columns differ from the training table, the largest change first: {names}.", names=listed(list(drifted))
    )


def describe(model: Model, applied: Applied) -> list[Block]:
    kinds = features.kinds(model.features)
    charts: list[list[Block]] = [
        [
            note(
                _(
                    "“{name}”: {share:.0%} of the rows would have to change to match the training table.",
                    name=name,
                    share=one.size,
                )
            ),
            _bars(one, kinds[name]),
        ]
        for name, one in list(applied.drifted.items())[:MOST_CHARTS]
    ]
    charts += [[]] * (-len(charts) % CHARTS_IN_A_ROW)
    method = _(
        "“Then” is the table that the model was made from, and “Now” is the new one. A column gets a chart only if it "
        "differs by more than chance explains. If nothing has changed, that happens for at most one table in 20."
    )
    return [
        row(*filter(None, [_answers(model, applied), _scores(model, applied.scored)])),
        *(row(*charts[at : at + CHARTS_IN_A_ROW]) for at in range(0, len(charts), CHARTS_IN_A_ROW)),
        note(method),
    ]


def _answers(model: Model, applied: Applied) -> list[Block]:
    rule, before, given = model.rule, model.training.answers, applied.found.answers.given
    if isinstance(rule, Amounts):
        change = drift.change(before, pd.Series(given))
        return [heading(_("Predicted {name}", name=rule.target)), _bars(change, Kind.NUMBER)]
    titles, counts = predictions.titles(rule), dict(zip(before.labels, before.counts, strict=True))
    then = np.array([counts.get(str(label), 0) for label in titles])
    now = np.bincount(given + 1, minlength=len(rule.names) + 1)[np.array(list(titles)) + 1]
    lines = [
        (title, f"{old / max(then.sum(), 1):.1%}", f"{new / len(given):.1%}", old, new)
        for title, old, new in zip(titles.values(), then.tolist(), now.tolist(), strict=True)
    ]
    subject = _("Segment") if isinstance(rule, Segments) else _("Predicted {name}", name=rule.target)
    # Noise comes last, and is always shown.
    shown = lines if len(lines) <= MOST_BARS else [*lines[: MOST_BARS - 1], lines[-1]]
    return [
        blocks.table([subject, _("Share then"), _("Share now"), _("Rows then"), _("Rows now")], shown),
        note(
            model.training.tested
            and _("In this table, “then” counts only the rows that were held back to test the model."),
            len(shown) < len(lines) and _("Groups that are not listed: {count:,}.", count=len(lines) - len(shown)),
        ),
    ]


def _scores(model: Model, scored: Scored | None) -> list[Block]:
    if scored is None:
        return []
    then = _("At training, on the test rows") if model.training.tested else _("On the training rows")
    lines = [
        (_(MEASURES[id]), model.training.scores.get(id, np.nan), float(value), from_to(low, high))
        for id, (value, low, high) in scored.scores.items()
    ]
    return [
        blocks.table([_("Score"), then, _("Now"), _("95% interval")], lines),
        note(
            _("Rows scored: {count:,}.", count=scored.rows),
            scored.held is not None
            and _("For {share:.0%} of them, the true value lies within the predicted range.", share=scored.held),
            scored.strangers
            and _("Rows left out because the model does not know their class: {count:,}.", count=scored.strangers),
        ),
    ]


def _bars(change: Change, kind: Kind) -> Figure:
    """Both distributions. Among many labels, it shows those that changed most."""
    if change.edges:
        edges = [preparation.shown(edge, kind) for edge in change.edges]
        labels = [f"< {edges[0]}", *edges[:-1], f"> {edges[-1]}", _("missing")]
    else:
        labels = [*change.labels, _("rare values"), _("missing")]
    then, now = change.then / change.then.sum(), change.now / change.now.sum()
    used = np.flatnonzero(then + now)
    if change.edges:
        used = np.union1d(used, np.arange(1, len(change.edges)))
    else:
        used = np.sort(used[np.argsort(-np.abs(now - then)[used], kind="stable")[:MOST_BARS]])
    return changes.then_and_now([labels[at] for at in used], then[used], now[used], binned=bool(change.edges))


def has_moves(model: Model) -> bool:
    """Whether the model puts rows into classes or segments, between which they can move."""
    return not isinstance(model.rule, Amounts)
