"""What a table is, once read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

import pandas as pd

from lib.data.numbering import Numbering
from lib.data.periods import Period
from lib.i18n import Message

# From this many rows, it pays to look for columns that a table holds twice.
LONG_ROWS = 50_000
# The fields of a table that say something of each column.
BY_COLUMN = ("kinds", "decimal_marks", "codes", "notations", "units", "descriptions", "made", "outcomes")


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    TIME = "time"
    DATE = "date"
    IDENTIFIER = "identifier"


class Notation(StrEnum):
    """How a column's cells are understood, where they could be read in several ways."""

    PERCENT = "percent"  # 5% is 5
    FRACTION = "fraction"  # 5% is 0.05
    SECONDS = "seconds"  # this and the next three are the unit of durations
    MINUTES = "minutes"
    HOURS = "hours"
    DAYS = "days"
    ABBREVIATED = "abbreviated"  # 5k is 5,000, and so with M and B
    DAY_FIRST = "day first"  # 03/04/2024 is in April
    MONTH_FIRST = "month first"


class Outcome(StrEnum):
    """What a column says of the days after those that a summary knows. Such a column is never a feature."""

    BOUGHT = "bought again"
    SPENT = "spent"
    DERIVED = "derived"  # by a formula, from either


@dataclass(frozen=True)
class UnusedLine:
    """A line of a file that may be a record, but is not among the table's rows."""

    rows_above: int  # how many of the table's rows come before it
    cells: tuple[str, ...]  # its text, one cell for each of the table's columns
    reason: Message  # why it was left out

    def padded(self, width: int) -> Self:
        """With empty cells under the table's new columns."""
        return replace(self, cells=(*self.cells, *[""] * (width - len(self.cells))))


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
    codes: Mapping[str, tuple[str, ...]] = field(default_factory=dict, kw_only=True)  # by column, what means "missing"
    notations: Mapping[str, Notation] = field(default_factory=dict, kw_only=True)  # of the columns that have one
    units: Mapping[str, str] = field(default_factory=dict, kw_only=True)  # of numbers that were written with one
    descriptions: Mapping[str, str] = field(default_factory=dict, kw_only=True)  # by column, what the file says of it
    period: Period | None = field(default=None, kw_only=True)  # if it summarises a log with dates, the log's days
    made: Mapping[str, str] = field(default_factory=dict, kw_only=True)  # a summary's new columns, with their ids
    outcomes: Mapping[str, Outcome] = field(default_factory=dict, kw_only=True)  # by column
    detected: tuple[str, ...] = field(default=(), kw_only=True)  # the columns read by their cells alone, with no choice
    second: "Table | None" = field(default=None, kw_only=True)  # another file, for a link to join to this one
    numbering: Numbering = field(default_factory=Numbering, kw_only=True)  # of its rows, as the user knows them

    def id_of(self, name: str) -> str:
        """The name to judge a column by. A summary's columns have ids, so that no role depends on the language."""
        return self.made.get(name, name)

    def __getstate__(self) -> dict[str, Any]:
        """Most columns are written just as they are read, and pickling would copy each of them twice."""
        if len(self.frame) < LONG_ROWS:
            return vars(self)
        alike = [name for name, cells in self.written.items() if cells.equals(self.frame[name])]
        return vars(self) | {"written": self.written.drop(columns=alike)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        frame, written = state["frame"], state["written"]
        if len(written.columns) < len(frame.columns):
            written = pd.DataFrame({name: (written if name in written else frame)[name] for name in frame}, copy=False)
        vars(self).update(state, written=written)
