"""What a table is, once read."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import pandas as pd


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    TIME = "time"
    DATE = "date"
    IDENTIFIER = "identifier"


@dataclass(frozen=True, eq=False)
class Table:
    """Rows and columns, with unique text names and a RangeIndex.

    `frame` holds numbers as numbers (a column of numeric ids too) and all else as trimmed text, with NaN
    for a missing cell. `written` has the same shape and holds what an export gives back: numbers as numbers,
    and identifiers, dates, times and text as the file had them, leading zeros included. `digest` stands for
    the contents and the kinds in cache keys, so that nothing is hashed twice.
    """

    name: str
    frame: pd.DataFrame
    written: pd.DataFrame
    kinds: Mapping[str, Kind]
    digest: str
