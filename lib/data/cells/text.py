"""A file's cells as text, before anything is known about them.

Cells stay in Arrow arrays: making a Python string of each would take ten times as long as parsing the file.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lib.i18n import Message

# Besides white space: the NULs of fixed-width exports, and the invisible marks that pasting leaves.
PADDING = " \t\r\n\0\xa0\u2009\u202f\u3000\u200b\ufeff"
# Arrow compiles a pattern anew at each call, so Python is quicker for fewer cells than this.
_FEW_CELLS = 200
_MANY_CELLS = 10_000


@dataclass(frozen=True)
class Grid:
    """Columns of trimmed text, "" where a cell is empty. Row i is line i + 1 of the file or sheet."""

    columns: Sequence[pa.StringArray]  # all of one length
    width: int  # how many fields most rows have
    uneven: Mapping[int, int] = field(default_factory=dict)  # the number of fields in each of the other rows
    stored_numbers: frozenset[int] = frozenset()  # workbook columns of real numbers, whose decimal mark is certain
    separator: str = " "  # what stood between the cells; a space for a workbook
    blank_records: Sequence[int] = ()  # lines with separators but no values, such as ",,"
    notes: tuple[Message, ...] = ()  # what was left out in reading
    preamble: int = 0  # how many of the first lines are surely no part of the table
    hidden_rows: Sequence[int] = ()  # those that a sheet hides or filters out
    durations: frozenset[int] = frozenset()  # workbook columns that are formatted as lengths of time

    def rows(self, positions: Sequence[int] | np.ndarray) -> list[tuple[str, ...]]:
        wanted = pa.array(positions, pa.int64())
        return list(zip(*(column.take(wanted).to_pylist() for column in self.columns), strict=True))


def trimmed(cells: pa.StringArray) -> pa.StringArray:
    # Most columns hold printable ASCII alone, and a look at the bytes is cheaper than trimming.
    # As signed bytes, everything beyond ASCII is negative.
    if np.frombuffer(raw_bytes(cells), np.int8).min(initial=127) > ord(" "):
        return cells
    return pc.utf8_trim(cells, PADDING)


def raw_bytes(cells: pa.StringArray) -> memoryview:
    """The bytes of all the cells, end to end."""
    if not len(cells):
        return memoryview(b"")
    bounds = offsets(cells)
    return memoryview(cells.buffers()[2] or b"")[bounds[0] : bounds[-1]]


def offsets(cells: pa.StringArray) -> np.ndarray:
    """Where each cell starts in the array's buffer, and where the last one ends."""
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def to_columns(rows: Iterable[Sequence[str]]) -> list[pa.StringArray]:
    """Rows of any length as columns of one length."""
    return [pa.array(column, pa.string()) for column in zip_longest(*rows, fillvalue="")]


def is_filled(cells: pa.StringArray) -> np.ndarray:
    bounds = offsets(cells)
    return bounds[1:] > bounds[:-1]


def to_mask(answers: pa.BooleanArray) -> np.ndarray:
    return answers.to_numpy(zero_copy_only=False)


def is_in(cells: pa.StringArray, values: Collection[str]) -> np.ndarray:
    # Names and dates are longer than any mark for a gap, and their lengths are quicker to look at.
    if len(cells) > _MANY_CELLS and np.diff(offsets(cells)).min() > max(len(value.encode()) for value in values):
        return np.zeros(len(cells), bool)
    return to_mask(pc.is_in(cells, _as_array(frozenset(values))))


@lru_cache(maxsize=32)
def _as_array(values: frozenset[str]) -> pa.StringArray:
    return pa.array(values, pa.string())


def matches(cells: pa.StringArray, pattern: str) -> np.ndarray:
    """Which cells match the pattern from end to end, in either letter case."""
    if len(cells) < _FEW_CELLS:
        match = re.compile(pattern, re.IGNORECASE | re.ASCII).fullmatch
        return np.array([match(cell) is not None for cell in cells.to_pylist()], bool)
    return to_mask(pc.match_substring_regex(cells, f"^(?:{pattern})$", ignore_case=True))


def numbers_in(cells: pa.StringArray, pattern: str) -> pd.DataFrame:
    """A column for each named group of the pattern. NaN where it did not match, and 1 for a letter."""
    found = pc.extract_regex(cells, pattern)
    numbers = {}
    for group, texts in zip(found.type, found.flatten(), strict=True):
        texts = pc.if_else(pc.ascii_is_alpha(texts), "1", pc.replace_substring(texts, ",", "."))
        numbers[group.name] = pc.if_else(pc.equal(texts, ""), None, texts).cast(pa.float64()).to_numpy(False)
    return pd.DataFrame(numbers)


def sample(cells: pa.StringArray, size: int = 400) -> pa.StringArray:
    """Some filled cells from all over the column."""
    present = is_filled(cells)
    count = np.count_nonzero(present)
    if count <= size:
        return cells if count == len(cells) else cells.filter(present)
    # Even steps could fall in with a period of the data, such as the hours of a day.
    chosen = np.sort(np.random.default_rng(0).choice(count, size, replace=False))
    return cells.take(chosen if count == len(cells) else np.flatnonzero(present)[chosen])


def as_series(cells: pa.StringArray, missing: np.ndarray) -> pd.Series:
    """A text column of a frame, with NaN where `missing`."""
    return pd.Series(pc.if_else(missing, None, cells) if missing.any() else cells, dtype="str")


def as_cells(values: pd.Series) -> pa.StringArray:
    """Any column of a frame as cells. A whole number has no ".0"."""
    if pd.api.types.is_float_dtype(values) or pd.api.types.is_object_dtype(values):
        values = values.map(to_text, na_action="ignore")
    cells = pa.chunked_array(pa.array(values.astype("str"))).cast(pa.string()).combine_chunks()
    return trimmed(cells.fill_null(""))


def loosely(text: str) -> str:
    """The text without regard to letter case and spacing."""
    return " ".join(text.casefold().split())


def to_text(value: object) -> str:
    """As `str`, but a whole float has no ".0" at its end."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
