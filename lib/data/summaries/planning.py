"""Which columns a log can be summarised by, and what to make of the others."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from lib.data import roles
from lib.data.model import Kind, Table
from lib.data.roles import evidence
from lib.data.roles.clocks import BIRTH
from lib.data.roles.groups import ORDER_NAME
from lib.data.summaries.summary import Summary, days_of, id_numbers

# A few ids that come twice are slips, not a log.
ROWS_PER_ID = 1.5
FEWEST_IDS = 5
# These patterns are searched for in a name's words.
QUANTITY_NAME = re.compile(r"\b(quantity|qty|units|menge|anzahl|cantidad|quantité)\b|数量|件数")
PRICE_NAME = re.compile(r"price|preis|precio|prix|unit cost|单价|价格")
# What was paid, the plainest names first.
MONEY_NAMES = (
    re.compile(r"total|revenue|sales|turnover|spen[dt]|paid|payment|umsatz|gesamt|销售额|实付|总[价额]"),
    re.compile(r"amount|value|price|cost|charge|betrag|preis|importe|precio|montant|prix|金额|价格|消费"),
)
NOT_PAID_NAME = re.compile(r"discount|\b(tax|vat|fees?|points)\b|shipping|freight|weight|rabatt|折扣|优惠|税|运费|积分")
CUSTOMER_NAME = re.compile(r"customer|client|buyer|kunde|客户|顾客|会员")
OTHER_DATE_NAME = re.compile(r"ship|deliver|\bdue\b|expir|sign ?up|regist|join|return|liefer|发货|送达|到期|注册")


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
    ids = id_numbers(table, by, nobody)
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
    return _with_orders(_with_sales(table, Summary(by, *parts, nobody=nobody), numbers))


def plan_in_full(table: Table, by: str) -> Summary:
    """The summary that the pages make: with the days since each id's first row, and with readable names."""
    return replace(plan(table, by), clock=(date,) if (date := clock(table, by)) else ()).titled()


@evidence.once_per_table
def clock(log: Table, by: str) -> str:
    """The column of dates that says when a row happened, if there is one."""
    names = [name for name, kind in log.kinds.items() if kind is Kind.DATE and name != by]
    names = [name for name in names if not BIRTH.search(roles.words(name))]
    names = [name for name in names if not OTHER_DATE_NAME.search(roles.words(name))] or names
    if len(names) < 2 or by not in log.kinds:
        return "".join(names[:1])
    # The day on which a customer joined is the same in all their rows.
    ids = id_numbers(log, by, ())
    changes = {name: (pd.Series(days_of(log, name)).groupby(ids).nunique() > 1).sum() for name in names}
    return next(name for name in names if 2 * changes[name] >= max(changes.values()))


def is_of_sales(log: Table) -> bool:
    """Whether any column is named like those of a shop."""
    patterns = (*MONEY_NAMES, QUANTITY_NAME, ORDER_NAME, CUSTOMER_NAME)
    return any(pattern.search(roles.words(name)) for name in log.kinds for pattern in patterns)


def paid(summary: Summary) -> tuple[str, ...]:
    """The columns whose product is what a row cost. There are none if the log does not say."""
    if "paid" in summary.amounts:
        return ("paid",)
    if summary.spend:
        return summary.spend
    said = {name: roles.words(name) for name in summary.amounts}
    said = {name: words for name, words in said.items() if not QUANTITY_NAME.search(words)}
    said = {name: words for name, words in said.items() if not NOT_PAID_NAME.search(words)}
    named = [name for pattern in MONEY_NAMES for name, words in said.items() if pattern.search(words)]
    return tuple(named[:1])


def signed(summary: Summary) -> tuple[str, ...]:
    """The columns in which a return is negative: the quantity, and what was paid."""
    quantities = [name for name in summary.amounts if QUANTITY_NAME.search(roles.words(name))]
    return tuple(dict.fromkeys([*quantities[:1], *paid(summary)]))


def _with_orders(summary: Summary) -> Summary:
    order = next((name for name in summary.identifiers if ORDER_NAME.search(roles.words(name))), None)
    signs = signed(summary)
    return replace(summary, orders=(order, signs[0])) if order and signs else summary


def _with_sales(table: Table, summary: Summary, numbers: list[str]) -> Summary:
    """A log of quantities and unit prices gives what each customer spent."""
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
    return replace(
        summary,
        amounts=tuple(name for name in summary.amounts if name not in prices),
        prices=tuple(name for name in summary.amounts if name in prices),
        spend=() if has_total else (quantity, prices[0]),
    )


def _is_unit_price(values: pd.Series, quantities: pd.Series) -> bool:
    """A line's whole price rises with its quantity, and the price of one unit does not."""
    name = roles.words(str(values.name))
    if not PRICE_NAME.search(name) or re.search(r"total|gesamt|extended|总", name):
        return False
    if re.search(r"unit|each|einzel|单价", name) or min(values.nunique(), quantities.nunique()) < 2:
        return True
    return values.abs().corr(quantities.abs(), method="spearman") < 0.2


def _is_fixed(values: pd.Series, ids: np.ndarray) -> bool:
    # The first rows usually settle it.
    return all(values[part].groupby(ids[part]).nunique().max() <= 1 for part in (slice(5000), slice(None)))
