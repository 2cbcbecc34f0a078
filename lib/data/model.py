"""What a table is, once read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import pandas as pd

from lib.i18n import Message


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    TIME = "time"
    DATE = "date"
    IDENTIFIER = "identifier"


@dataclass(frozen=True)
class UnusedLine:
    """A line of a file that may be a record, but is not among the table's rows."""

    rows_above: int  # how many of the table's rows come before it
    cells: tuple[str, ...]  # its text, one cell for each of the table's columns
    reason: Message  # why it was left out


@dataclass(frozen=True, eq=False)
class Table:
    """Rows and columns, with unique text names and a RangeIndex."""

    name: str  # of the file or sample
    frame: pd.DataFrame  # numbers (numeric ids too) as numbers, all else as trimmed text, NaN where missing
    written: pd.DataFrame  # the same cells for export: ids, dates, times and text exactly as the file had them
    kinds: Mapping[str, Kind]  # by column name
    digest: str  # stands for the contents and the kinds in cache keys, so that nothing is hashed twice
    unused: tuple[UnusedLine, ...] = field(default=(), kw_only=True)  # only a table from a file has any
    decimal_marks: Mapping[str, str] = field(default_factory=dict, kw_only=True)  # by column, if chosen or seen
    declared_target: str | None = field(default=None, kw_only=True)  # the column that the file itself says to predict
