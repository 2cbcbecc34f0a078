"""Columns of dates: the order of day and month, and the cells that are no dates."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lib.data.cells import dates, periods
from lib.data.cells.text import as_cells, is_filled, matches, sample
from lib.data.columns.values import Column, some_values
from lib.data.model import Notation
from lib.errors import UserError
from lib.i18n import N_, Message


def with_date_order(column: Column, name: str, wanted: Notation | None) -> Column:
    """A column of dates, with its order of day and month settled: by its cells, else as `wanted`, else month first.

    Cells that are then no dates are missing. Bare numbers are spelled year first, and so are dates whose order
    `dates.parse` would not find by itself.
    """
    cells = as_cells(column.values)
    if dates.in_iso(cells) is not None:
        return column
    coded = dates.distinct_days(cells)
    days, values, notes = coded.dictionary, column.values, list(column.notes)
    seen = dates.day_comes_first(days)
    order = Notation.DAY_FIRST if seen else Notation.MONTH_FIRST
    unread = np.isnat(dates.days_of(days, bool(seen)))[coded.indices]
    # A part of a monthly series would no longer show its order.
    respell = bool(matches(days, periods.NUMBER).any() or (seen and matches(days, r"(?:0?1[-/].*)?").all()))
    if wanted not in (None, order):
        unread_as_wanted = np.isnat(dates.days_of(days, wanted == Notation.DAY_FIRST))[coded.indices]
        if unread_as_wanted.sum() <= unread.sum():
            order, unread, respell = wanted or order, unread_as_wanted, True
    if respell:
        values = pd.Series(dates.parse(values, order == Notation.DAY_FIRST), index=values.index).astype("str")
    if seen is None and wanted is None:
        text = N_("“{value}” in “{column}” is read with the month first. If it is not, change the order of dates.")
        notes.append(Message(text, value=sample(cells)[0].as_py(), column=name))
    if len(strays := cells.filter(unread & is_filled(cells))):
        text = N_("In “{column}”, cells that are not dates count as missing: {count:,}, such as “{value}”.")
        notes.append(Message(text, column=name, count=len(strays), value=strays[0].as_py()[:40]))
    ordered = matches(days, rf"{dates.YEAR_LAST}.*").any()
    return replace(column, values=values.mask(unread), notes=tuple(notes), notation=order if ordered else None)


def check_dates(values: pd.Series, written: pd.Series, name: str) -> None:
    """Raise UserError if a column of dates has cells, but none of them was read as a date."""
    if not values.count() and len(some := some_values(as_cells(written))):
        raise UserError(
            "“{column}” should hold dates, but has values such as “{value}”. Save them as dates, like 2024-12-31.",
            column=name,
            value=some[0].as_py()[:40],
        )
