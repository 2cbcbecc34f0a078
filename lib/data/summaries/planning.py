"""Which columns a log can be summarised by, and what to make of the others."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from lib.data import roles
from lib.data.model import Kind, Table
from lib.data.roles import evidence
from lib.data.roles.groups import ORDER_NAME
from lib.data.summaries.summary import Summary, id_numbers

# A few ids that come twice are slips, not a log.
ROWS_PER_ID = 1.5
FEWEST_IDS = 5
# These patterns are searched for in a name's words.
QUANTITY_NAME = re.compile(r"\b(quantity|qty|units|menge|anzahl|cantidad|quantité)\b|数量|件数")
PRICE_NAME = re.compile(r"price|preis|precio|prix|unit cost|单价|价格")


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


def _is_fixed(values: pd.Series, ids: np.ndarray) -> bool:
    # The first rows usually settle it.
    return all(values[part].groupby(ids[part]).nunique().max() <= 1 for part in (slice(5000), slice(None)))
