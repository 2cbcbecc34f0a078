"""Typed columns as text, within the limits."""

from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from lib.data import limits
from lib.data.cells.text import raw_bytes, trimmed
from lib.data.tables.declarations import Declarations
from lib.i18n import Message

# A library that makes a Python object of each cell is given only so many at a time.
CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Contents:
    """A file's columns as text, as the other readers give them."""

    names: list[str]
    columns: list[pa.StringArray]  # numbers have a decimal point
    numbers: frozenset[int]  # the positions of the columns that were stored as numbers
    declared: Declarations
    notes: tuple[Message, ...] = ()  # what was left out


def check_size(rows: int, columns: int, max_rows: int, text_bytes: int = 0) -> None:
    limits.check_rows(rows, max_rows)
    limits.check_cells(rows, columns)
    limits.check_typed(rows * columns, text_bytes)


def as_texts(columns: Iterable[pa.Array | pa.ChunkedArray]) -> tuple[list[pa.StringArray], frozenset[int]]:
    """The `columns` and `numbers` of `Contents`. Stops as soon as the text passes the limit."""
    texts, numbers, cells, size = [], set(), 0, 0
    for at, column in enumerate(columns):
        cells += len(column)
        limits.check_typed(cells, size + _label_bytes(column))
        if any(test(column.type) for test in (pa.types.is_floating, pa.types.is_integer, pa.types.is_decimal)):
            numbers.add(at)
        texts.append(as_text(column))
        size += len(raw_bytes(texts[-1]))
    limits.check_typed(cells, size)
    return texts, frozenset(numbers)


def _label_bytes(column: pa.Array | pa.ChunkedArray) -> int:
    """What a column that stores each text once takes when every cell is spelled out. 0 for other columns."""
    if not pa.types.is_dictionary(column.type):
        return 0
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    lengths = (pc.binary_length(chunk.dictionary.cast(pa.string())).take(chunk.indices) for chunk in chunks)
    return sum(pc.sum(some).as_py() or 0 for some in lengths)


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.StringArray:
    if pa.types.is_float16(column.type):
        column = column.cast(pa.float32())
    if pa.types.is_duration(column.type):
        column = pa.array(column.to_pandas().dt.total_seconds(), from_pandas=True)
    elif pa.types.is_floating(column.type):
        # Arrow would write a long id with an exponent.
        whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 1e18))
        column = column.cast(pa.int64(), safe=False) if pc.all(whole).as_py() else column
    cells = column.cast(pa.string()).fill_null("")
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()
    if pa.types.is_temporal(column.type):
        cells = pc.replace_substring_regex(cells, r"( 00:00:00(\.0+)?|\.0+)$", "")
    return trimmed(cells)
