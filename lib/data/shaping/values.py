"""The four types of value in a formula, and how a table's columns become such values and back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from lib.data.cells import dates
from lib.data.cells.days import days
from lib.data.columns import Column, was_numbers
from lib.data.columns.values import as_number_series
from lib.data.model import Kind, Table
from lib.data.shaping import functions
from lib.i18n import N_


class Type(StrEnum):
    NUMBER = N_("a number")
    TEXT = N_("text")
    TRUTH = N_("a condition")
    DATE = N_("a date")  # held as whole days since the start of 1970


DTYPES = {Type.NUMBER: "Float64", Type.TEXT: "string", Type.TRUTH: "boolean", Type.DATE: "Float64"}


@dataclass(frozen=True, eq=False)
class Value:
    type: Type | None  # None for the word `missing`, which fits any
    data: Any  # a Series, or else one value for all rows
    code: str  # the Python that gives it in an exported script
    helpers: tuple[Callable[..., Any], ...] = ()  # the functions that the code calls

    @property
    def is_constant(self) -> bool:
        return not isinstance(self.data, pd.Series)

    @property
    def dtype(self) -> str:
        return DTYPES[self.type or Type.NUMBER]

    def in_rows(self, rows: np.ndarray) -> "Value":
        return replace(self, data=pd.Series(self.data.array.take(rows), copy=False))

    def in_every_row(self, index: pd.Index) -> "Value":
        """A constant as a column with this index. A column stays as it is."""
        if not self.is_constant:
            return self
        code = f"pd.Series({self.code}, index=table.index, dtype={self.dtype!r})"
        return Value(self.type or Type.NUMBER, pd.Series(self.data, index=index, dtype=self.dtype), code)


def constant(data: Any, type: Type | None = None) -> Value:
    data = data.item() if isinstance(data, np.generic) else data
    if pd.isna(data) or data in (np.inf, -np.inf):
        return Value(type, pd.NA, "pd.NA")
    usual = Type.TRUTH if isinstance(data, bool) else Type.TEXT if isinstance(data, str) else Type.NUMBER
    return Value(type or usual, data, f"({data!r})" if usual is Type.NUMBER and repr(data)[0] == "-" else repr(data))


def of_column(table: Table, name: str, as_text: bool | None = None) -> Value:
    """Times of day are hours. Unless `as_text` says otherwise, codes that were read as numbers stay numbers."""
    cells, kind, code = table.frame[name], table.kinds[name], f"table[{name!r}]"
    if kind is Kind.DATE:
        return Value(Type.DATE, _nullable(np.floor(days(cells).to_numpy())), code)
    if kind is Kind.TIME:
        return Value(Type.NUMBER, _nullable(dates.hours(cells)), code)
    if as_text is False or (as_text is None and was_numbers(table, name)):
        numbers = cells if cells.dtype.kind in "iuf" else pd.to_numeric(cells, errors="coerce")
        if numbers is cells or as_text is False or numbers.count() == cells.count():
            return Value(Type.NUMBER, _nullable(numbers.to_numpy(float)), code)
    return Value(Type.TEXT, cells.astype("string"), code)


def _nullable(numbers: np.ndarray) -> pd.Series:
    return pd.Series(pd.arrays.FloatingArray(numbers, np.isnan(numbers)), copy=False)


def to_column(type: Type | None, values: pd.Series) -> Column:
    if type is Type.DATE:
        moments = functions.as_dates(values)
        cells = pd.Series(np.datetime_as_string(moments.to_numpy(), "D"), dtype="str").mask(moments.isna())
        return Column(Kind.DATE, cells, cells)
    cells = functions.as_column(values)
    if cells.dtype.kind != "f":
        return Column(Kind.CATEGORY, cells, cells)
    numbers = as_number_series(cells.to_numpy())
    return Column(Kind.NUMBER, numbers, numbers)
