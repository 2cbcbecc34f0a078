"""Reading a table as people save it: bytes -> `opening` -> cells -> `values` -> table."""

from dataclasses import replace

import pandas as pd

from lib.data import limits
from lib.data.columns import digest, table_parts
from lib.data.tables import values
from lib.data.tables.delimited import SEPARATORS as SEPARATORS
from lib.data.tables.opening import TEXT as TEXT
from lib.data.tables.opening import WORKBOOK as WORKBOOK
from lib.data.tables.opening import Opened, open_file
from lib.data.tables.opening import format_of as format_of
from lib.data.tables.opening import no_usable_row as no_usable_row
from lib.data.tables.reading import NO_CHOICES, Origin, Reading
from lib.data.tables.reading import Options as Options
from lib.data.tables.reading import ReadTable as ReadTable
from lib.data.tables.reading import matching as matching
from lib.errors import UserError
from lib.i18n import N_, Message


def read_table(
    data: bytes,
    name: str,
    options: Options = NO_CHOICES,
    *,
    max_rows: int = limits.MAX_ROWS,
    max_bytes: int = limits.MAX_BYTES,
    to_learn_from: bool = True,
    tidy: bool = True,
) -> ReadTable:
    """The table in a file. Raises UserError if there is none, or it is past a limit.

    With `to_learn_from`, a table whose rows are all alike is refused.
    With `tidy`, codes such as -999 become missing cells, and spellings such as Yes and YES are merged.
    """
    file = open_file(data, options, Reading(), max_rows, max_bytes)
    table = table_of(file, name, digest(data, options), options, Reading(), tidy=tidy)
    if to_learn_from and len(table.frame) == 1:
        raise UserError("The table has only one row, and there is nothing to learn from one. Add more rows.")
    if to_learn_from and all(_is_constant(cells) for _name, cells in table.frame.items()):
        raise UserError("Every column is constant, so nothing tells the rows apart. Upload another table.")
    return replace(table, origin=Origin(data, options))


def table_of(
    file: Opened, name: str, stamp: str, options: Options, reading: Reading, *, tidy: bool = True
) -> ReadTable:
    """Read the cells of an opened file, whether a training file or new rows. `stamp` becomes the table's digest."""
    body = file.body
    cells = file.cells()
    found = values.read(cells, options, reading, tidy=tidy)
    frame, written, kinds = table_parts(found.columns)
    split = _split_at_decimal_commas(file, frame) if options.separator is None else ()
    return ReadTable(
        *(name, frame, written, kinds, stamp),
        unused=body.unused,
        decimal_marks=found.marks.of_columns if found.marks.seen else {},
        declared_target=None if body.declared.target is None else file.names.get(body.declared.target),
        codes=found.codes,
        notations={name: column.notation for name, column in found.columns.items() if column.notation},
        units={name: column.unit for name, column in found.columns.items() if column.unit},
        descriptions=file.by_name(body.declared.descriptions),
        detected=values.left_to_detection(cells, options, reading) if tidy else (),
        format=file.format,
        encoding=file.encoding,
        separator=file.separator,
        header=body.names is not None,
        skip=body.skip,
        decimal=found.marks.of_file,
        sheet=file.sheet,
        sheets=file.sheets,
        lines_dropped=body.lines_dropped,
        dropped=body.dropped,
        notes=(*file.grid.notes, *split, *found.marks.notes, *body.notes, *found.notes),
        sources=tuple(body.sources),
        row_names=body.row_names,
        guesses=body.guesses,
    )


def _is_constant(values: pd.Series) -> bool:
    # The first rows usually settle it.
    return values.head(100).nunique() < 2 and values.nunique() < 2


def _split_at_decimal_commas(file: Opened, frame: pd.DataFrame) -> tuple[Message, ...]:
    """A doubt if one name stands above two columns of whole numbers, as when 1,5 is split at its comma."""
    titled = file.separator == "," and file.body.skip == 1 and file.body.names is None
    if not titled or [dtype.kind for dtype in frame.dtypes] != ["i", "i"]:
        return ()
    text = N_(
        "The first line has one cell and the others two. If this is one column with decimal commas, "
        "choose no separator."
    )
    return (Message(text),)
