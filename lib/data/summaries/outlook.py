"""Targets from a log: a summary of its rows up to one day, and what each id did in the days after it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from lib.data.cells import dates
from lib.data.cells.days import as_date
from lib.data.cells.text import as_cells
from lib.data.columns import Column, read_column_as, unique_names, updated
from lib.data.model import Kind, Outcome, Table
from lib.data.periods import Period
from lib.data.roles import evidence
from lib.data.summaries import planning
from lib.data.summaries.summary import Summary, days_of, id_numbers
from lib.data.tables.parts import read_alone
from lib.errors import UserError
from lib.i18n import N_, Message, _

TITLES = {Outcome.BOUGHT: N_("bought again"), Outcome.SPENT: N_("spent")}
# The horizons that are proposed, in days. One takes at most this share of the log, and leaves the rest to learn from.
USUAL_HORIZONS, USUAL_SHARE = (1, 7, 14, 30, 60, 90), 0.2


@dataclass(frozen=True)
class Outlook:
    """The day to predict from, and how far ahead. A field that is None is chosen from the log."""

    until: int | None = None  # the last day that features know of, in days since 1970
    horizon: int | None = None  # the targets are about so many days after it

    def days_in(self, period: Period) -> tuple[int, int]:
        """Both values, for a log of these days. Raises UserError if they do not fit in it."""
        horizon = self.horizon or usual_horizon(period)
        if self.until is not None and not self.horizon:
            horizon = max(min(horizon, period.last - self.until), 1)
        until = period.last - horizon if self.until is None else self.until
        facts = {"until": as_date(until), "horizon": horizon, "first": as_date(period.first)}
        if until + horizon > period.last:
            raise UserError(
                "Looking {horizon:,} {horizon:day|days} ahead from {until} runs past the log's end on {last}, so it "
                "is not known who bought again. Choose an earlier date or fewer days.",
                last=as_date(period.last),
                **facts,
            )
        if until < period.first:
            raise UserError(
                "The log begins on {first}, so there is nothing to learn from up to {until}. Choose a later date or "
                "fewer days.",
                **facts,
            )
        return until, horizon


def usual_horizon(period: Period) -> int:
    return max((days for days in USUAL_HORIZONS if days <= USUAL_SHARE * period.length), default=1)


@evidence.once_per_table
def proposed_horizon(log: Table, by: str) -> int | None:
    """How many days ahead to offer, from a sample of the rows for speed. None unless the log covers several days."""
    clock = planning.clock(log, by)
    period = Period.of([dates.parse(evidence.sampled(log, clock))]) if clock else None
    return usual_horizon(period) if period and period.length > 1 else None


@evidence.once_per_table
def period_of(log: Table, by: str) -> Period | None:
    """The days that a log covers. None if it has no dates, or just one."""
    clock = planning.clock(log, by)
    period = Period.of([days_of(log, clock)]) if clock else None
    return period if period and period.length > 1 else None


@dataclass(frozen=True, eq=False)
class Cut:
    """Where a log is cut in two: at the end of a day."""

    clock: str  # the column of dates
    until: int
    horizon: int

    @classmethod
    def of(cls, log: Table, by: str, outlook: Outlook) -> Self:
        if not (period := period_of(log, by)):
            raise UserError("To predict what happens next, the file needs a column of dates that covers several days.")
        return cls(planning.clock(log, by), *outlook.days_in(period))

    def _days_after(self, log: Table) -> np.ndarray:
        """NaN for a row without a date."""
        return (days_of(log, self.clock) - np.datetime64(self.until, "D")) / np.timedelta64(1, "D")

    def past(self, log: Table) -> Table:
        """The rows up to that day, read again so that later rows cannot affect even the kinds of the columns."""
        return read_alone(log, self._days_after(log) <= 0)

    def plan(self, past: Table, by: str) -> Summary:
        """The summary to predict from. It has the days since the last row even if nobody has come twice yet."""
        summary = planning.plan(past, by)
        dates = tuple(dict.fromkeys([self.clock, *summary.dates]))
        summary = replace(summary, dates=dates, clock=(self.clock,), horizon=self.horizon).titled()
        ids = _target_ids(summary)
        titles = unique_names((_(TITLES[one]) for one in ids), taken=[by, *summary.fixed, *summary.made])
        return replace(summary, titles=summary.titles | dict(zip(ids.values(), titles, strict=True)))

    def with_targets(self, rows: Table, summary: Summary, log: Table) -> Table:
        """Add the target columns to `rows`, the summary of the past. `log` has the later rows too."""
        days, ids = self._days_after(log), id_numbers(log, summary.by, ())
        later = np.flatnonzero((days > 0) & (days <= self.horizon) & (ids >= 0))
        who, buyers = _numbered_as(rows.written[summary.by], log.written[summary.by], ids), ids[later]
        amounts = {name: _numbers(log, name, later) for name in planning.signed(summary)}
        returns = np.any([values < 0 for values in amounts.values()], axis=0) if amounts else buyers < 0
        bought = pd.Series(np.where(np.isin(who, buyers[~returns]), "yes", "no"), dtype="str")
        targets = {Outcome.BOUGHT: Column(Kind.CATEGORY, bought, bought)}
        if paid := planning.paid(summary):
            lines = pd.Series(np.prod([amounts[name] for name in paid], axis=0))
            spent = lines.groupby(buyers).sum().reindex(who, fill_value=0).round(8).reset_index(drop=True)
            targets[Outcome.SPENT] = Column(Kind.NUMBER, spent, spent, unit=log.units.get(paid[-1]))
        return _beside(rows, summary, targets)


def _numbered_as(cells: pd.Series, others: pd.Series, ids: np.ndarray) -> np.ndarray:
    """Look each of the `cells` up among the `others` by its text, and give that row's entry in `ids`, or -1."""
    firsts = np.flatnonzero(~others.duplicated())
    by_text = dict(zip(as_cells(others.iloc[firsts]).to_pylist(), ids[firsts], strict=True))
    return np.array([by_text.get(text, -1) for text in as_cells(cells).to_pylist()])


def _numbers(log: Table, name: str, rows: np.ndarray) -> np.ndarray:
    """These rows of a column as numbers, even if text after `until` made the whole column be read as text."""
    values = log.frame[name].iloc[rows]
    if values.dtype.kind not in "iuf":
        values = read_column_as(as_cells(values), name, Kind.NUMBER, log.decimal_marks.get(name, ".")).values
    return values.to_numpy(float, na_value=np.nan)


def _target_ids(summary: Summary) -> dict[Outcome, str]:
    return dict(zip(TITLES, unique_names(map(str, TITLES), taken=[summary.by, *summary.fixed]), strict=True))


def _beside(rows: Table, summary: Summary, targets: dict[Outcome, Column]) -> Table:
    ids = _target_ids(summary)
    names = {one: summary.titles[ids[one]] for one in targets}
    table = updated(rows, {names[one]: column for one, column in targets.items()}, names)
    made = {**rows.made, **{name: ids[one] for one, name in names.items()}}
    return replace(table, made=made, outcomes={name: one for one, name in names.items()})


def described(summary: Summary, until: int) -> list[Message]:
    """What the features know, and what the targets mean."""
    names = {outcome: summary.titles[id] for outcome, id in _target_ids(summary).items()}
    text = N_(
        "The features come from the log up to {until}. “{name}” says what happened in the {horizon:,} "
        "{horizon:day|days} after that."
    )
    told = [Message(text, until=as_date(until), name=names[Outcome.BOUGHT], horizon=summary.horizon)]
    if paid := planning.paid(summary):
        text = N_("“{name}” is each customer's total of “{paid}” in the days after that date.")
        told.append(Message(text, name=names[Outcome.SPENT], paid="” × “".join(paid)))
    else:
        told.append(Message("To predict spending too, add a new column “paid” that says what each line cost."))
    return told
