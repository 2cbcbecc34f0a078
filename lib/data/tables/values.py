"""From columns of text to values. A column that has a reading is read by it, and any other is detected.

Detecting a column means parsing it, so a first file keeps those values. A test holds that its reading gives the same.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lib.data import tidying
from lib.data.cells import labels
from lib.data.cells.text import as_series, is_filled
from lib.data.columns import Column, read_column, read_column_as, with_date_order
from lib.data.model import Kind, Notation
from lib.data.tables import decimals
from lib.data.tables.decimals import Marks
from lib.data.tables.opening import Cells
from lib.data.tables.reading import ColumnReading, Options, Reading
from lib.i18n import Message


@dataclass(frozen=True)
class Values:
    columns: dict[str, Column]
    marks: Marks
    codes: dict[str, tuple[str, ...]]  # by column, what means "missing"
    notes: tuple[Message, ...]  # on what was tidied, and each column's doubts


def read(cells: Cells, options: Options, reading: Reading, *, tidy: bool = True) -> Values:
    """What the user has chosen for this file goes before the reading."""
    known = reading.known(cells.columns)
    marks = decimals.find(cells, options.decimal, reading, known)
    codes = tidying.codes_by_column(options.missing, cells.columns)
    codes |= {name: (*one.codes, *codes.get(name, ())) for name, one in known.items() if one.codes}
    columns = {}
    for name, column in cells.columns.items():
        how = partial(_as_known, known[name]) if name in known else partial(_as_detected, cells)
        reader = partial(how, name, marks.of(name), options.dates)
        columns[name] = _without_codes(reader, column, codes.get(name, ()))
    kept = set(options.keep if tidy else columns)
    refusals = {name: values for name, values in cells.refusals.items() if name not in kept}
    tidied = tidying.tidy(columns, {*kept, *known}, refusals)
    codes |= {name: (*codes.get(name, ()), *found) for name, found in tidied.codes.items()}
    doubts = (note for column in columns.values() for note in column.notes)
    return Values(tidied.columns, marks, codes, (*tidied.notes, *doubts))


def left_to_detection(cells: Cells, options: Options, reading: Reading) -> tuple[str, ...]:
    """The columns that were read by their cells alone, with no word from the file, the user or a reading."""
    told = {*cells.kinds, *cells.refusals, *cells.lengths, *options.keep, *reading.known(cells.columns)}
    told |= tidying.codes_by_column(options.missing, cells.columns).keys()
    return tuple(name for name in cells.columns if name not in told)


def _as_known(
    known: ColumnReading, name: str, mark: str | None, date_order: Notation | None, cells: pa.StringArray
) -> Column:
    if known.kind is Kind.NUMBER and (digits := labels.as_digits(cells)):
        column = read_column_as(digits, name, known.kind, ".")
        return replace(column, written=as_series(cells, ~is_filled(cells)))
    column = read_column_as(cells, name, known.kind, mark, known.notation, known.unit)
    return with_date_order(column, name, date_order or known.notation) if column.kind is Kind.DATE else column


def _as_detected(
    table: Cells, name: str, mark: str | None, date_order: Notation | None, cells: pa.StringArray
) -> Column:
    """A column of the kind that the file declares, or else that its cells show."""
    if name in table.kinds:
        column = read_column_as(cells, name, table.kinds[name], None)
    else:
        column = read_column(cells, name, table.places[name], mark, lengths=name in table.lengths)
    return with_date_order(column, name, date_order) if column.kind is Kind.DATE else column


def _without_codes(read: Callable[[pa.StringArray], Column], cells: pa.StringArray, codes: tuple[str, ...]) -> Column:
    """The codes go before the column is read, since a word among numbers would change its kind."""
    if not codes or not (coded := tidying.spelled_like(cells, codes)).any():
        return tidying.without_numbers(read(cells), codes)
    column = tidying.without_numbers(read(pc.if_else(coded, "", cells)), codes)
    written = column.written if column.written.dtype == "str" else column.written.astype(object)
    return replace(column, written=written.mask(coded, cells.to_pandas()))
