"""A file's cells as text, before anything is known about them.

Cells stay in Arrow arrays: making a Python string of each would take ten times as long as parsing the file.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lib.i18n import Message

# Besides white space: the NULs of fixed-width exports, and the invisible marks that pasting leaves.
PADDING = " \t\r\n\0\xa0\u2009\u202f\u3000\u200b\ufeff"


@dataclass(frozen=True)
class Grid:
    """Columns of trimmed text, "" where a cell is empty. Row i is line i + 1 of the file or sheet."""

    columns: Sequence[pa.StringArray]
    # How many fields most rows have, and for each of the other rows, how many it has.
    width: int
    uneven: Mapping[int, int] = field(default_factory=dict)
    # The columns in which a workbook stores real numbers, whose decimal mark is not in doubt.
    stored_numbers: frozenset[int] = frozenset()
    # What stood between the cells of a line. A workbook has nothing there, so a space stands in.
    separator: str = " "
    # The lines that have separators but nothing between them, unlike an empty line.
    blank_records: Sequence[int] = ()
    notes: tuple[Message, ...] = ()

    def rows(self, positions: Sequence[int] | np.ndarray) -> list[tuple[str, ...]]:
        wanted = pa.array(positions, pa.int64())
        return list(zip(*(column.take(wanted).to_pylist() for column in self.columns), strict=True))


def trimmed(cells: pa.StringArray) -> pa.StringArray:
    # Most columns hold printable ASCII alone, and a look at the bytes is cheaper than trimming.
    # As signed bytes, everything beyond ASCII is negative.
    if np.frombuffer(characters(cells), np.int8).min(initial=127) > ord(" "):
        return cells
    return pc.utf8_trim(cells, PADDING)


def characters(cells: pa.StringArray) -> memoryview:
    """The bytes of all the cells, end to end."""
    if not len(cells):
        return memoryview(b"")
    bounds = offsets(cells)
    return memoryview(cells.buffers()[2] or b"")[bounds[0] : bounds[-1]]


def offsets(cells: pa.StringArray) -> np.ndarray:
    """Where each cell starts in the array's buffer, and where the last one ends."""
    return np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)


def transposed(rows: Iterable[Sequence[str]]) -> list[pa.StringArray]:
    """Rows of any length as columns of one length."""
    return [pa.array(column, pa.string()) for column in zip_longest(*rows, fillvalue="")]


def filled(cells: pa.StringArray) -> np.ndarray:
    bounds = offsets(cells)
    return bounds[1:] > bounds[:-1]


def flags(answers: pa.BooleanArray) -> np.ndarray:
    return answers.to_numpy(zero_copy_only=False)


def among(cells: pa.StringArray, values: Collection[str]) -> np.ndarray:
    """Which cells are one of the values."""
    found = ~filled(cells) if "" in values else np.zeros(len(cells), bool)
    if len(characters(cells)):
        # The first byte rules out nearly every cell, for much less than a look-up.
        initials = np.zeros(256, bool)
        initials[[value.encode()[0] for value in values if value]] = True
        first = np.frombuffer(cells.buffers()[2], np.uint8).take(offsets(cells)[:-1], mode="clip")
        likely = np.flatnonzero(initials.take(first))
        found[likely] = flags(pc.is_in(cells.take(likely), pa.array(values, pa.string())))
    return found


def matches(cells: pa.StringArray, pattern: str) -> np.ndarray:
    """Which cells match the pattern from end to end, in either letter case."""
    return flags(pc.match_substring_regex(cells, f"^(?:{pattern})$", ignore_case=True))


def sample(cells: pa.StringArray, size: int = 400) -> pa.StringArray:
    """Some filled cells from all over the column."""
    present = filled(cells)
    count = np.count_nonzero(present)
    if count <= size:
        return cells.filter(present)
    # Even steps could fall in with a period of the data, such as the hours of a day.
    chosen = np.sort(np.random.default_rng(0).choice(count, size, replace=False))
    return cells.take(chosen if count == len(cells) else np.flatnonzero(present)[chosen])


def as_series(cells: pa.StringArray, missing: np.ndarray) -> pd.Series:
    """A text column of a frame, with NaN where `missing`."""
    return pd.Series(pc.if_else(missing, None, cells) if missing.any() else cells, dtype="str")


def as_cells(values: pd.Series) -> pa.StringArray:
    """Any column of a frame as cells. A whole number has no ".0"."""
    if pd.api.types.is_float_dtype(values) or pd.api.types.is_object_dtype(values):
        values = values.map(spelled, na_action="ignore")
    cells = pa.chunked_array(pa.array(values.astype("str"))).cast(pa.string()).combine_chunks()
    return trimmed(cells.fill_null(""))


def loosely(text: str) -> str:
    """The text without regard to letter case and spacing."""
    return " ".join(text.casefold().split())


def spelled(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
