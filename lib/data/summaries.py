"""One row per customer: a log summarised by an identifier that repeats."""

import re
from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lib.data import roles
from lib.data.cells import dates
from lib.data.columns import Column, digest, table_parts, unique_names
from lib.data.model import Kind, Table
from lib.data.periods import Period
from lib.data.roles import evidence
from lib.data.roles.groups import ORDER_NAME, is_among
from lib.errors import UserError
from lib.i18n import N_, Message

# A few ids that come twice are slips, not a log.
ROWS_PER_ID = 1.5
FEWEST_IDS = 5
# These patterns are searched for in a name's words.
QUANTITY_NAME = re.compile(r"\b(quantity|qty|units|menge|anzahl|cantidad|quantité)\b|数量|件数")
PRICE_NAME = re.compile(r"price|preis|precio|prix|unit cost|单价|价格")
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


@evidence.once_per_table
def repeating(table: Table) -> list[str]:
    """The columns that a summary is offered for. Those that name a person come first."""
    named = [guess.value.column for guess in roles.groupings(table) if not guess.value.by_stem]
    return [name for name in named if _repeats(table, name)]


def _repeats(table: Table, name: str) -> bool:
    count = table.frame[name].count()
    return 2 * count >= len(table.frame) and FEWEST_IDS <= roles.distinct(table)[name] <= count / ROWS_PER_ID


@evidence.once_per_table
def possible(table: Table) -> list[str]:
    """Every column that repeats: those on offer, then other labels, then numbers."""
    counts, filled = roles.distinct(table), table.frame.count()
    names = [name for name, count in filled.items() if 1 < counts[str(name)] < count]
    others = sorted(map(str, names), key=lambda name: table.kinds[name] is Kind.NUMBER)
    return list(dict.fromkeys([*repeating(table), *others]))


def plan(table: Table, by: str) -> Summary:
    """The summary that suits this table. Times of day and the ids of single rows have no part in it."""
    naming = roles.identifiers(table)
    nobody = roles.placeholders(table, by) if by in naming else ()
    ids = _ids(table, by, nobody)
    rows = table.frame[ids >= 0] if ids.min() < 0 else table.frame
    ids = ids[ids >= 0]
    kinds = {name: kind for name, kind in table.kinds.items() if name != by}
    kinds |= {name: Kind.IDENTIFIER for name in naming if kinds.get(name) is Kind.NUMBER}
    fixed = [name for name in kinds if kinds[name] is not Kind.DATE and _is_fixed(rows[name], ids)]

    def varying(kind: Kind) -> tuple[str, ...]:
        return tuple(name for name in kinds if kinds[name] is kind and name not in fixed)

    identifiers = tuple(name for name in varying(Kind.IDENTIFIER) if not rows[name].is_unique)
    parts = (varying(Kind.DATE), varying(Kind.NUMBER), varying(Kind.CATEGORY), identifiers, tuple(fixed))
    numbers = [name for name in kinds if kinds[name] is Kind.NUMBER]
    return _with_sales(table, Summary(by, *parts, nobody=nobody), numbers)


def _with_sales(table: Table, summary: Summary, numbers: list[str]) -> Summary:
    """A log of quantities and unit prices gives what each customer spent, and how many orders they placed."""
    quantity = next((name for name in numbers if QUANTITY_NAME.search(roles.words(name))), None)
    if quantity is None:
        return summary
    lines = table.frame[numbers].iloc[evidence.sample_rows(table)].astype(float)
    prices = [name for name in numbers if name != quantity and _is_unit_price(lines[name], lines[quantity])]
    if not prices:
        return summary
    products = lines[quantity] * lines[prices[0]]
    others = [name for name in summary.amounts if name not in (quantity, *prices)]
    has_total = any(np.isclose(lines[name], products, atol=0.011).mean() > 0.9 for name in others)
    order = next((name for name in summary.identifiers if ORDER_NAME.search(roles.words(name))), None)
    return replace(
        summary,
        amounts=tuple(name for name in summary.amounts if name not in prices),
        prices=tuple(name for name in summary.amounts if name in prices),
        spend=() if has_total else (quantity, prices[0]),
        orders=(order, quantity) if order else (),
    )


def _is_unit_price(values: pd.Series, quantities: pd.Series) -> bool:
    """A line's whole price rises with its quantity, and the price of one unit does not."""
    name = roles.words(str(values.name))
    if not PRICE_NAME.search(name) or re.search(r"total|gesamt|extended|总", name):
        return False
    if re.search(r"unit|each|einzel|单价", name) or min(values.nunique(), quantities.nunique()) < 2:
        return True
    return values.abs().corr(quantities.abs(), method="spearman") < 0.2


def summarise(table: Table, summary: Summary) -> Table:
    """A row for each id, in the order of their first rows. Rows without an id are left out.

    Days are counted back from the latest date of the whole column. The new columns' names are never translated.
    Other columns than the identifier may be absent, as the target is from next month's log.
    """
    if summary.by not in table.kinds:
        raise UserError("The table has no column “{column}”.", column=summary.by)
    summary = summary.within(table.kinds)
    ids = _ids(table, summary.by, tuple(summary.nobody))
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
    return Table(table.name, *table_parts(columns), stamp, declared_target=target, period=period)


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


def _ids(table: Table, by: str, nobody: tuple[str, ...]) -> np.ndarray:
    """A number from 0 for each row's id, and -1 where it has none. As written, 007 and 7 are two ids."""
    values = table.frame[by]
    labels = table.written[by] if table.kinds[by] is Kind.IDENTIFIER else values
    known = values.notna() & ~is_among(values, nobody) if nobody else values.notna()
    return pd.factorize(labels.where(known))[0]


def _is_fixed(values: pd.Series, ids: np.ndarray) -> bool:
    # The first rows usually settle it.
    return all(values[part].groupby(ids[part]).nunique().max() <= 1 for part in (slice(5000), slice(None)))


def _commonest(values: pd.Series, ids: np.ndarray) -> pd.Series:
    """Each id's commonest label. A tie goes to the first in the alphabet, whatever the order of the rows."""
    codes, labels = pd.factorize(values, sort=True)
    present = (ids >= 0) & (codes >= 0)
    pairs, counts = np.unique(ids[present] * len(labels) + codes[present], return_counts=True)
    owners, choices = np.divmod(pairs[np.argsort(-counts, kind="stable")], len(labels))
    owners, best = np.unique(owners, return_index=True)
    return pd.Series(labels[choices[best]], index=owners, dtype="str").reindex(range(ids.max() + 1))
