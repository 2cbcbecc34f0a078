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
    """A line of a file that is or may be a record, but is not among the table's rows.

    It stood below `rows_above` of those rows. `cells` has its text, one cell for each of the table's columns.
    """

    rows_above: int
    cells: tuple[str, ...]
    reason: Message


@dataclass(frozen=True, eq=False)
class Table:
    """Rows and columns, with unique text names and a RangeIndex.

    `frame` holds numbers as numbers (a column of numeric ids too) and all else as trimmed text, with NaN
    for a missing cell. `written` has the same shape and holds what an export gives back: numbers as numbers,
    and identifiers, dates, times and text as the file had them, leading zeros included. `digest` stands for
    the contents and the kinds in cache keys, so that nothing is hashed twice.

    Only a table from a file has `unused` lines, and `decimal_marks`: each column's, if any was chosen or seen.
    """

    name: str
    frame: pd.DataFrame
    written: pd.DataFrame
    kinds: Mapping[str, Kind]
    digest: str
    unused: tuple[UnusedLine, ...] = field(default=(), kw_only=True)
    decimal_marks: Mapping[str, str] = field(default_factory=dict, kw_only=True)
