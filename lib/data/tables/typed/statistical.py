"""SPSS and Stata files. The library leaves out the codes that a file declares as missing."""

import io
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from lib.data import limits
from lib.data.cells import codes
from lib.data.cells.identifiers import FEW
from lib.data.cells.text import to_text
from lib.data.model import Kind
from lib.data.tables.declarations import Declarations
from lib.data.tables.typed import calendars
from lib.data.tables.typed.contents import CELLS_AT_ONCE, Contents, as_texts, check_size

# In Python, a text with one emoji takes four bytes for every letter.
_TEXT_BYTES_AT_ONCE = 50 * limits.MEGABYTE


def read_spss(data: bytes, max_rows: int) -> Contents:
    return _read(partial(_call, pyreadstat.read_sav, data), calendars.from_spss, max_rows)


def read_stata(data: bytes, max_rows: int) -> Contents:
    return _read(partial(_call, pyreadstat.read_dta, data), calendars.from_stata, max_rows, _long_strings(data))


def _call(reader: Callable[..., Any], data: bytes, **options: Any) -> Any:
    # The library's own dates know no months or quarters, wrap durations at 24 hours, and overflow.
    return reader(io.BytesIO(data), disable_datetime_conversion=True, output_format="dict", **options)


def _read(
    load: Callable[..., Any],
    in_calendar: Callable[[np.ndarray, str], pa.Array | None],
    max_rows: int,
    long_strings: tuple[int, int, int] = (0, 0, 0),
) -> Contents:
    about = load(metadataonly=True)[1]
    rows, text_bytes = _size(load, about, max_rows, long_strings)
    check_size(rows, about.number_columns, max_rows, text_bytes)
    kinds, refusals = {}, {}

    def columns() -> Iterator[pa.Array]:
        for at, (name, column) in enumerate(_stored_columns(load, about, rows, text_bytes)):
            labels = about.variable_value_labels.get(name, {})
            numeric = pa.types.is_floating(column.type)
            form = about.original_variable_types[name] or ""
            if numeric and (moments := in_calendar(column.to_numpy(False), form)) is not None:
                if pa.types.is_timestamp(moments.type):
                    kinds[at] = Kind.DATE
                yield moments
                continue
            distinct = pc.unique(column).drop_null().to_pylist() if labels or numeric else []
            refused = codes.among_labelled(distinct, labels)
            if _are_categories(distinct, labels, numeric and about.variable_measure.get(name) == "nominal"):
                kinds[at], column = Kind.CATEGORY, _labelled(column, labels)
                refused = [labels[value].strip() for value in refused]
            if refused:
                refusals[at] = tuple(map(to_text, refused))
            yield column

    texts, numbers = as_texts(columns())
    descriptions = {at: label for at, label in enumerate(about.column_labels) if label}
    return Contents(about.column_names, texts, numbers, Declarations(kinds, descriptions, codes=refusals))


def _size(load: Callable[..., Any], about: Any, max_rows: int, long_strings: tuple[int, int, int]) -> tuple[int, int]:
    """The number of rows, and the most bytes that the texts can take. A text counts with its declared width."""
    widths = about.variable_storage_width
    texts = [widths[name] for name, kind in about.readstat_variable_types.items() if kind == "string"]
    rows = about.number_rows
    if rows is None or rows < 0:
        # Not every program writes the number into the file.
        narrowest = min(widths, key=widths.__getitem__)
        most = min(max_rows, limits.MAX_TYPED_BYTES // max(sum(texts), 1))
        rows = len(load(usecols=[narrowest], row_limit=most + 1)[0][narrowest])
    # Stata's long strings have the width 0. Each is stored once, and any further cell may repeat the longest.
    count, total, longest = long_strings
    repeats = max(rows * texts.count(0) - count, 0)
    return rows, rows * sum(texts) + total + repeats * longest


def _long_strings(data: bytes) -> tuple[int, int, int]:
    """How many long strings (strL) a Stata file stores, their total length, and that of the longest."""
    start = data.find(b"</data><strls>")
    head = re.match(rb"<stata_dta><header><release>(\d+)</release><byteorder>(LSF)?", data)
    lengths = []
    if head and start >= 0:
        # Each has a header: GSO, its column and row, its type, and four bytes of length.
        at, header = start + len(b"</data><strls>"), 16 if head[1] == b"117" else 20
        while data.startswith(b"GSO", at):
            lengths.append(int.from_bytes(data[at + header - 4 : at + header], "little" if head[2] else "big"))
            at += header + lengths[-1]
    return len(lengths), sum(lengths), max(lengths, default=0)


def _stored_columns(load: Callable[..., Any], about: Any, rows: int, text_bytes: int) -> Iterator[tuple[str, pa.Array]]:
    """Each column's name and values. The library makes a Python object of each cell, so it reads a block at a time."""
    width = max(1, CELLS_AT_ONCE // max(rows, 1))
    height = rows // (1 + text_bytes // _TEXT_BYTES_AT_ONCE) + 1
    types = about.readstat_variable_types
    for start in range(0, about.number_columns, width):
        parts: dict[str, list[pa.Array]] = {name: [] for name in about.column_names[start : start + width]}
        for offset in range(0, max(rows, 1), height):
            block = load(usecols=list(parts), row_offset=offset, row_limit=height)[0]
            for name, arrays in parts.items():
                kind = pa.string() if types[name] == "string" else pa.float64()
                arrays.append(pa.array(block.pop(name), kind, from_pandas=True))
        for name in list(parts):
            yield name, pa.concat_arrays(parts.pop(name))


def _are_categories(distinct: list[Any], labels: Mapping[Any, str], nominal: bool) -> bool:
    """A scale with labels at its ends alone is still a number."""
    if labels and all(value in labels or value == "" for value in distinct):
        return True
    return nominal and len(distinct) <= FEW and not any(value % 1 for value in distinct)


def _labelled(column: pa.Array, labels: Mapping[Any, str]) -> pa.DictionaryArray:
    positions, distinct = pd.factorize(column.to_pandas())
    texts = pa.array([labels.get(value, to_text(value)) for value in distinct.tolist()], pa.string())
    return pa.DictionaryArray.from_arrays(pa.array(positions, mask=positions < 0), texts)
