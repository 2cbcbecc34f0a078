"""A summary as a plain value, and carrying it out on a log."""

from collections.abc import Collection, Container
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from lib.data.cells import dates
from lib.data.columns import Column, digest, table_parts, unique_names
from lib.data.model import Kind, Table
from lib.data.periods import Period
from lib.data.roles import evidence
from lib.data.roles.groups import is_among
from lib.errors import UserError
from lib.i18n import LANGUAGES, N_, Message, _, in_language

# For each way of summarising, the new column's id, which links use, and the title that pages show.
NAMES = {
    "count": ("count", N_("count")),
    "last": ("days since last {name}", N_("days since last {name}")),
    "first": ("days since first {name}", N_("days since first {name}")),
    "orders": ("orders", N_("orders")),
    "spend": ("spend", N_("total spend")),
    "sum": ("{name} (sum)", N_("total {name}")),
    "mean": ("{name} (mean)", N_("average {name}")),
    "distinct": ("{name} (distinct)", N_("number of different {name}")),
    "commonest": ("{name} (commonest)", N_("most common {name}")),
}
# The fields of `Summary` that list columns of the log.
LISTS = ("dates", "amounts", "categories", "identifiers", "fixed", "prices", "spend", "orders", "clock")


class Made(NamedTuple):
    """A new column."""

    id: str
    how: str  # one of NAMES
    reads: tuple[str, ...]  # columns of the log


@dataclass(frozen=True)
class Summary:
    """What is made of each column. These are names alone, so that it can be saved and repeated on another file."""

    by: str  # the identifier
    dates: tuple[str, ...] = ()  # give "days since last …"
    amounts: tuple[str, ...] = ()  # give "… (sum)" and "… (mean)"
    categories: tuple[str, ...] = ()  # give "… (commonest)"
    identifiers: tuple[str, ...] = ()  # others that repeat, such as an order's number, give "… (distinct)"
    fixed: tuple[str, ...] = ()  # never change within one id, as a birth year does not, and are kept as they are
    prices: tuple[str, ...] = ()  # of one unit; they give "… (mean)" alone, since their sum means nothing
    spend: tuple[str, ...] = ()  # a quantity and a price, whose products add up to "spend"
    orders: tuple[str, ...] = ()  # an order's number, and a number that is negative in returns, which do not count
    nobody: tuple[str, ...] = ()  # values of the identifier whose rows are left out, such as 0 for every guest
    clock: tuple[str, ...] = ()  # the one date that says when a row happened. It gives "days since first …"
    horizon: int = 0  # if it was made to predict from, for how many days ahead
    titles: dict[str, str] = field(default_factory=dict, hash=False)  # by id, what a new column is called instead

    @property
    def columns(self) -> tuple[str, ...]:
        """All that it reads."""
        return tuple(dict.fromkeys([self.by, *(name for part in LISTS for name in getattr(self, part))]))

    @property
    def made(self) -> dict[str, Made]:
        """The new columns in their order, by name."""
        ways = [
            ("count", (self.by,)),
            *(("last", (name,)) for name in self.dates),
            *((how, reads) for how, reads in [("first", self.clock), ("orders", self.orders)] if reads),
            *([("spend", self.spend)] if self.spend else []),
            *((how, (name,)) for name in self.amounts for how in ("sum", "mean")),
            *(("mean", (name,)) for name in self.prices),
            *(("distinct", (name,)) for name in self.identifiers),
            *(("commonest", (name,)) for name in self.categories),
        ]
        ids = unique_names((NAMES[how][0].format(name=reads[0]) for how, reads in ways), [self.by, *self.fixed])
        return {self.titles.get(id, id): Made(id, *way) for id, way in zip(ids, ways, strict=True)}

    def titled(self) -> Self:
        """With readable names for its new columns, in the visitor's language."""
        made = list(self.made.values())
        wished = {one.id: _(NAMES[one.how][1], name=one.reads[0]) for one in made}
        wished = {id: title for id, title in wished.items() if title != id}
        titles = unique_names(wished.values(), taken=[self.by, *self.fixed, *(one.id for one in made)])
        return replace(self, titles=dict(zip(wished, titles, strict=True)))

    @property
    def other_names(self) -> dict[str, str]:
        """A new column's name here, by its id and its title in each language. A download may have any of those."""
        titles = [in_language(code, self.titled).titles for code in LANGUAGES]
        ids = {title: id for some in titles for id, title in some.items()}
        ids |= {made.id: made.id for made in self.made.values()}
        return {other: self.titles.get(id, id) for other, id in ids.items()}

    def within(self, names: Container[str]) -> Self:
        """The summary without the columns that are not among these."""
        kept: dict[str, Any] = {part: tuple(name for name in getattr(self, part) if name in names) for part in LISTS}
        kept |= {pair: () for pair in ("spend", "orders") if len(kept[pair]) != 2}
        return replace(self, **kept)

    def made_from(self, name: str) -> list[str]:
        """The columns of the summary that are made from this column of the log."""
        return [name, *(title for title, one in self.made.items() if name in one.reads)]

    def feeds(self, name: str, made: Collection[str]) -> bool:
        """Whether this column of the log is needed for any of these columns of the summary."""
        if self.horizon and name in self.clock and any(self.feeds(date, made) for date in {*self.dates} - {name}):
            return True  # It says which day is today.
        return any(column in made for column in self.made_from(name))


def summarise(table: Table, summary: Summary, today: int | None = None) -> Table:
    """A row for each id, in the order of their first rows. Rows without an id are left out.

    Days are counted back from `today`, in days since 1970, or else from the log's latest date.
    Other columns than the identifier may be absent, as the target is from next month's log.
    """
    if summary.by not in table.kinds:
        raise UserError("The table has no column “{column}”.", column=summary.by)
    summary = summary.within(table.kinds)
    ids = id_numbers(table, summary.by, tuple(summary.nobody))
    if ids.max() < 0:
        raise UserError("“{column}” has no values to summarise by.", column=summary.by)
    groups = pd.Categorical.from_codes(ids, range(ids.max() + 1))

    def first(name: str, kind: Kind) -> Column:
        places = pd.Series(table.frame.index).where(table.frame[name].notna())
        rows = places.groupby(groups, observed=False).first()
        parts = (frame[name].reindex(rows).reset_index(drop=True) for frame in (table.frame, table.written))
        return Column(kind, *parts)

    ages, period = _ages(table, summary, today)
    columns = {summary.by: first(summary.by, Kind.IDENTIFIER)}
    for name, made in summary.made.items():
        values = _values(made, table.frame, groups, ages).reset_index(drop=True)
        columns[name] = Column(Kind.NUMBER if values.dtype.kind in "iuf" else Kind.CATEGORY, values, values)
    columns |= {name: first(name, table.kinds[name]) for name in summary.fixed}
    return Table(
        *(table.name, *table_parts(columns), digest(table.digest, summary, today)),
        declared_target=table.declared_target if table.declared_target in summary.fixed else None,
        period=period,
        units=_units(table, summary),
        made={name: made.id for name, made in summary.made.items()},
    )


@evidence.once_per_table
def days_of(log: Table, name: str) -> np.ndarray:
    return dates.parse(log.frame[name]).astype("datetime64[D]")


def _ages(log: Table, summary: Summary, today: int | None) -> tuple[dict[str, pd.Series], Period | None]:
    """By column, how many days ago each date is. And the days that the log covers."""
    dated = {name: days_of(log, name) for name in (*summary.dates, *summary.clock)}
    if not (summary.horizon and (period := Period.of(dated[name] for name in summary.clock))):
        ages = {name: (pd.Series(days).max() - pd.Series(days)).dt.days for name, days in dated.items()}
        return ages, Period.of(dated.values())
    period = Period(period.first, period.last if today is None else today)
    ages = {name: pd.Series(np.datetime64(period.last, "D") - days).dt.days for name, days in dated.items()}
    # A later date, such as that of a delivery, was not known yet.
    return {name: days.where(days >= 0) for name, days in ages.items()}, period


def _units(log: Table, summary: Summary) -> dict[str, str]:
    """Sums and means are in the unit of their column, and spend is in that of the price."""
    sources = {name: one.reads[-1] for name, one in summary.made.items() if one.how in ("sum", "mean", "spend")}
    sources |= {name: name for name in summary.fixed}
    return {name: log.units[source] for name, source in sources.items() if source in log.units}


@evidence.once_per_table
def described(log: Table, summary: Summary) -> list[Message]:
    """What was summarised, and what was left out."""
    ids, column = log.frame[summary.by], summary.by
    named, shared = int(ids.count()), int(is_among(ids, summary.nobody).sum())
    told = [Message("One row per “{column}”, summarised from {rows:,} rows.", column=column, rows=named - shared)]
    if named < len(ids):
        told.append(Message("Rows in which that column is empty are left out: {count:,}.", count=len(ids) - named))
    if shared:
        text = N_("Many people, such as guests, seem to share “{value}”, so its {count:,} rows are left out.")
        told.append(Message(text, value="”, “".join(summary.nobody), count=shared))
    for name, made in summary.made.items():
        if made.how == "spend":
            text = N_("“{name}” adds up “{quantity}” × “{price}”. Returned goods are subtracted.")
            told.append(Message(text, name=name, quantity=made.reads[0], price=made.reads[1]))
    return told


def _values(made: Made, log: pd.DataFrame, groups: pd.Categorical, ages: dict[str, pd.Series]) -> pd.Series:
    """A new column's value for each id."""

    def grouped(values: pd.Series) -> "pd.api.typing.SeriesGroupBy":
        return values.groupby(groups, observed=False)

    name, other = made.reads[0], made.reads[-1]
    ways = {
        "count": lambda: grouped(log[name]).size(),
        "last": lambda: grouped(ages[name]).min(),
        "first": lambda: grouped(ages[name]).max(),
        "orders": lambda: grouped(log[name].mask(log[other] < 0)).nunique(),
        "spend": lambda: grouped(log[name].astype(float) * log[other]).sum(min_count=1).round(8),
        "sum": lambda: grouped(log[name]).sum(min_count=1),
        "mean": lambda: grouped(log[name]).mean(),
        "distinct": lambda: grouped(log[name]).nunique(),
        "commonest": lambda: _commonest(log[name], groups.codes.astype(int)),
    }
    return ways[made.how]()


@evidence.once_per_table
def id_numbers(table: Table, by: str, nobody: tuple[str, ...]) -> np.ndarray:
    """A number from 0 for each row's id, and -1 where it has none. As written, 007 and 7 are two ids."""
    values = table.frame[by]
    labels = table.written[by] if table.kinds[by] is Kind.IDENTIFIER else values
    known = values.notna() & ~is_among(values, nobody) if nobody else values.notna()
    return pd.factorize(labels.where(known))[0]


def _commonest(values: pd.Series, ids: np.ndarray) -> pd.Series:
    """Each id's commonest label. A tie goes to the first in the alphabet, whatever the order of the rows."""
    codes, labels = pd.factorize(values, sort=True)
    present = (ids >= 0) & (codes >= 0)
    pairs, counts = np.unique(ids[present] * len(labels) + codes[present], return_counts=True)
    owners, choices = np.divmod(pairs[np.argsort(-counts, kind="stable")], len(labels))
    owners, best = np.unique(owners, return_index=True)
    return pd.Series(labels[choices[best]], index=owners, dtype="str").reindex(range(ids.max() + 1))
