"""Reading new rows the way the training table was read, whether they come as a file, a table or a DataFrame."""

from dataclasses import replace
from itertools import product
from typing import Any

import pandas as pd

from lib.data import tidying
from lib.data.cells.identifiers import Place
from lib.data.cells.text import as_cells
from lib.data.columns import Column, digest, from_frame
from lib.data.model import Kind, Notation, Table
from lib.data.tables import decoding, read_table, table_of, values, workbooks
from lib.data.tables.opening import Cells, Opened, open_file
from lib.data.tables.reading import NO_CHOICES, ColumnReading, Options, Origin, Reading, ReadTable, matching
from lib.errors import UserError


def read_like(data: bytes, name: str, like: Table, **limits: int) -> ReadTable:
    """The new rows, read like the training table. `limits` are those of `read_table`."""
    return file_as(data, name, Reading.of(like), NO_CHOICES, **limits)


def file_as(data: bytes, name: str, reading: Reading, chosen: Options, **limits: int) -> ReadTable:
    """A file, by this reading wherever neither the file nor what was `chosen` shows that it was saved another way."""
    file, options = _best_opening(data, reading, chosen, limits)
    return table_of(file, name, digest(data, options, reading), options, reading)


def _best_opening(data: bytes, reading: Reading, chosen: Options, limits: dict[str, int]) -> tuple[Opened, Options]:
    """The training file's encoding, separator and sheet or the detected ones, whichever find more of its columns."""
    tried: list[tuple[int, Opened, Options]] = []
    for options in _candidates(data, reading, chosen):
        try:
            file = open_file(data, options, reading, **limits)
        except UserError:
            # If detection fails too, its error is the one to show.
            if options == chosen and not any(found for found, *_opening in tried):
                raise
            continue
        found = len(matching(reading.columns, file.names.values()))
        # New rows usually lack the target, so all the other columns are a full match.
        if found >= max(len(reading.columns) - 1, 1):
            return file, options
        tried.append((found, file, options))
    return max(tried, key=lambda one: one[0])[1:]


def _candidates(data: bytes, reading: Reading, chosen: Options) -> list[Options]:
    """The ways to open the file, the likeliest first. None stands for detection."""
    file = reading.file
    if file is None:
        return [chosen]
    if workbooks.is_workbook(data):
        return list(dict.fromkeys([replace(chosen, sheet=chosen.sheet or file.sheet), chosen]))
    # A code page reads almost any bytes without an error, so it must not be tried on Unicode.
    settled = chosen.encoding or data.isascii() or _is_unicode(data)
    encodings = [chosen.encoding] if settled else [file.encoding, None]
    separators = [file.separator, None] if chosen.separator is None else [chosen.separator]
    if not file.header and file.separator in (",", " "):
        # These also occur within cells, and without a header no names would show the mistake.
        separators.reverse()
    pairs = dict.fromkeys(product(encodings, separators))
    return [replace(chosen, encoding=encoding, separator=separator) for encoding, separator in pairs]


def _is_unicode(data: bytes) -> bool:
    try:
        return decoding.decode(data, None).encoding.startswith("utf")
    except UserError:
        return False


def unchanged_origin(table: Table, **limits: Any) -> Origin | None:
    """The file that `read_table` made this table of, unless the table has been changed since."""
    if not isinstance(table, ReadTable) or table.origin is None:
        return None
    first = read_table(table.origin.data, table.name, table.origin.options, to_learn_from=False, **limits)
    return table.origin if first.frame.equals(table.frame) else None


def frame_as(frame: pd.DataFrame, reading: Reading) -> Table:
    table = from_frame(frame, "table")
    cells = frame.set_axis(table.frame.columns, axis="columns").reset_index(drop=True)
    return table_as(replace(table, frame=cells), reading)


def table_as(table: Table, reading: Reading) -> Table:
    """A table as it stands: its numbers are numbers, and its text is read as a file's would be."""
    known = reading.known(table.kinds)
    given = {name: _to_read(table, name, known.get(name)) for name in table.kinds}
    texts = {name: cells for name, cells in given.items() if cells is not None}
    cells = Cells(
        columns={name: as_cells(column) for name, column in texts.items()},
        places={name: Place(name, at, len(given)) for at, name in enumerate(given)},
        separator=reading.separator,
        stored=frozenset(name for name in texts if _has_numbers(texts[name]) or _has_numbers(table.written[name])),
    )
    columns = values.read(cells, NO_CHOICES, reading).columns
    columns |= {name: _numbers_as(table, name, known[name]) for name in known if name not in texts}
    frame = table.frame.copy(deep=False)
    for name, column in columns.items():
        frame[name] = column.values.set_axis(frame.index)
    kinds = {**table.kinds, **{name: column.kind for name, column in columns.items()}}
    return replace(table, frame=frame, kinds=kinds, digest=digest(table.digest, reading))


def _to_read(table: Table, name: str, known: ColumnReading | None) -> pd.Series | None:
    """The cells of a column that are to be read. None if they are the right numbers already."""
    cells, written = table.frame[name], table.written[name]
    if cells.dtype.kind not in "iuf" or (known and known.kind is not Kind.NUMBER):
        return cells
    own = table.notations.get(name), table.units.get(name)
    # Such as hours, where training had minutes.
    in_other_units = known and any(own) and own != (known.notation, known.unit) and not _has_numbers(written)
    return written if in_other_units else None


def _has_numbers(cells: pd.Series) -> bool:
    return pd.api.types.infer_dtype(cells) in ("floating", "integer", "mixed-integer-float", "decimal", "mixed")


def _numbers_as(table: Table, name: str, known: ColumnReading) -> Column:
    column = tidying.without_numbers(Column(known.kind, table.frame[name], table.written[name]), known.codes)
    as_fractions = (known.notation, table.notations.get(name)) == (Notation.FRACTION, Notation.PERCENT)
    return replace(column, values=column.values / 100) if as_fractions else column
