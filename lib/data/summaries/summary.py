"""A summary as a plain value, and carrying it out on a log."""

from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lib.data.cells import dates
from lib.data.columns import Column, digest, table_parts, unique_names
from lib.data.model import Kind, Table
from lib.data.periods import Period
from lib.data.roles import evidence
from lib.data.roles.groups import is_among
from lib.errors import UserError
from lib.i18n import N_, Message

SPEND, ORDERS = "spend", "orders"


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
    orders: tuple[str, ...] = ()  # an order's number and a quantity: "orders" counts those that are not returns
    nobody: tuple[str, ...] = ()  # values of the identifier whose rows are left out, such as 0 for every guest

    @property
    def columns(self) -> tuple[str, ...]:
        """All that it reads."""
        return tuple(dict.fromkeys([self.by, *(name for names in self._lists.values() for name in names)]))

    @property
    def _lists(self) -> dict[str, tuple[str, ...]]:
        return {part: names for part, names in vars(self).items() if part not in ("by", "nobody")}

    def within(self, names: Container[str]) -> Self:
        """The summary without the columns that are not among these."""
        kept: dict[str, Any] = {
            part: tuple(name for name in columns if name in names) for part, columns in self._lists.items()
        }
        kept |= {pair: () for pair in (SPEND, ORDERS) if len(kept[pair]) != 2}
        return replace(self, **kept)

    def feeds(self, name: str, made: Collection[str]) -> bool:
        """Whether any of these columns of the summary is made from this column of the log."""
        starts = [name, f"days since last {name}", *(pair for pair in (SPEND, ORDERS) if name in self._lists[pair])]
        return any(column == start or column.startswith(f"{start} (") for start in starts for column in made)


def summarise(table: Table, summary: Summary) -> Table:
    """A row for each id, in the order of their first rows. Rows without an id are left out.

    Days are counted back from the latest date of the whole column. The new columns' names are never translated.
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

    dated = {name: pd.Series(dates.parse(table.frame[name]).astype("datetime64[D]")) for name in summary.dates}
    made = list(_made(table.frame, summary, groups, dated))
    columns = {summary.by: first(summary.by, Kind.IDENTIFIER)}
    names = unique_names((name for name, _values in made), taken=[summary.by, *summary.fixed])
    for name, (_name, values) in zip(names, made, strict=True):
        values = values.reset_index(drop=True)
        columns[name] = Column(Kind.NUMBER if values.dtype.kind in "iuf" else Kind.CATEGORY, values, values)
    columns |= {name: first(name, table.kinds[name]) for name in summary.fixed}
    target = table.declared_target if table.declared_target in summary.fixed else None
    stamp, period = digest(table.digest, summary), Period.of(dated.values())
    units = _units(table, summary, columns)
    return Table(table.name, *table_parts(columns), stamp, declared_target=target, period=period, units=units)


def _units(log: Table, summary: Summary, made: Container[str]) -> dict[str, str]:
    """Sums and means are in the unit of their column, and spend is in that of the price."""
    units = {f"{name}{ending}": unit for name, unit in log.units.items() for ending in ("", " (sum)", " (mean)")}
    if summary.spend and summary.spend[1] in log.units:
        units.setdefault(SPEND, log.units[summary.spend[1]])
    return {name: unit for name, unit in units.items() if name in made}


@evidence.once_per_table
def described(log: Table, summary: Summary) -> list[Message]:
    """What was summarised, and what was left out."""
    ids, column = log.frame[summary.by], summary.by
    named, shared = int(ids.count()), int(is_among(ids, summary.nobody).sum())
    told = [Message("One row per “{column}”, summarised from {rows:,} rows.", column=column, rows=named - shared)]
    if named < len(ids):
        told.append(Message("Rows without one are left out: {count:,}.", count=len(ids) - named))
    if shared:
        text = N_("“{value}” seems to stand for anyone, such as a guest, so its {count:,} rows are left out.")
        told.append(Message(text, value="”, “".join(summary.nobody), count=shared))
    if summary.spend:
        text = N_("“spend” adds up “{quantity}” × “{price}”, less returns.")
        told.append(Message(text, quantity=summary.spend[0], price=summary.spend[1]))
    return told


def _made(
    log: pd.DataFrame, summary: Summary, groups: pd.Categorical, dated: dict[str, pd.Series]
) -> Iterator[tuple[str, pd.Series]]:
    """The name and the values of each new column."""

    def grouped(values: pd.Series) -> "pd.api.typing.SeriesGroupBy":
        return values.groupby(groups, observed=False)

    yield "count", grouped(log[summary.by]).size()
    for name, days in dated.items():
        yield f"days since last {name}", (days.max() - grouped(days).max()).dt.days
    if summary.orders:
        order, quantity = summary.orders
        yield ORDERS, grouped(log[order].mask(log[quantity] < 0)).nunique()
    if summary.spend:
        quantity, price = summary.spend
        yield SPEND, grouped(log[quantity].astype(float) * log[price]).sum(min_count=1).round(8)
    for name in summary.amounts:
        yield f"{name} (sum)", grouped(log[name]).sum(min_count=1)
        yield f"{name} (mean)", grouped(log[name]).mean()
    for name in summary.prices:
        yield f"{name} (mean)", grouped(log[name]).mean()
    for name in summary.identifiers:
        yield f"{name} (distinct)", grouped(log[name]).nunique()
    for name in summary.categories:
        yield f"{name} (commonest)", _commonest(log[name], groups.codes.astype(int))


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
