"""Reading a table as people save it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lib.data import formats, limits, tidying
from lib.data.cells.identifiers import Place
from lib.data.cells.text import Grid, loosely
from lib.data.columns import (
    Column,
    digest,
    normalised,
    read_column,
    read_column_as,
    table_parts,
    unique_names,
    with_date_order,
)
from lib.data.model import Kind, Notation, Table
from lib.data.tables import decimals, decoding, delimited, preamble, typed, workbooks
from lib.data.tables.delimited import SEPARATORS as SEPARATORS
from lib.data.tables.layout import Body, Expected, find_body
from lib.errors import UserError
from lib.i18n import N_, Message

TEXT, WORKBOOK = "text", "workbook"


@dataclass(frozen=True)
class Options:
    """How to read a file. What is None is detected."""

    encoding: str | None = None  # a Python codec name; a workbook ignores it
    separator: str | None = None  # one of SEPARATORS; a workbook ignores it
    header: bool | None = None  # whether the first row names the columns
    skip: int | None = None  # the lines above the header, or above the first row if there is none
    decimal: str | None = None  # "." or ","
    sheet: str | None = None  # the name of a workbook's sheet
    dates: Notation | None = None  # whether the day or the month comes first, where the cells do not show it
    missing: tuple[str, ...] = ()  # more codes for a missing value: "-1" in any column, or "glucose=0" in that one
    keep: tuple[str, ...] = ()  # columns in which no codes are looked for, and no spellings merged


@dataclass(frozen=True, eq=False)
class ReadTable(Table):
    """A table and how it was read."""

    format: str  # TEXT, WORKBOOK or one of `typed.FORMATS`
    encoding: str | None  # None for a binary file
    separator: str | None  # None unless the format is TEXT
    header: bool  # whether a row named the columns
    skip: int  # the lines above the table
    decimal: str  # the file's usual decimal mark
    sheet: str | None  # the one that was read; None for a text file
    sheets: tuple[str, ...]  # all that the workbook has
    lines_dropped: int  # lines that are neither the header nor a row
    dropped: tuple[Message, ...]  # that number, broken down by reason
    notes: tuple[Message, ...]  # what was doubtful, and what was done about it
    sources: tuple[int, ...]  # each column's position in the file
    row_names: bool  # whether the header was one name short, as R writes it


@dataclass(frozen=True)
class _Opened:
    """A file, split into cells."""

    grid: Grid
    body: Body  # the table within the grid
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


def read_table(
    data: bytes,
    name: str,
    options: Options = Options(),
    *,
    max_rows: int = limits.MAX_ROWS,
    max_bytes: int = limits.MAX_BYTES,
    to_learn_from: bool = True,
    tidy: bool = True,
    like: Table | None = None,
) -> ReadTable:
    """The table in a file. Raises UserError if there is none, or it is past a limit.

    A table `to_learn_from` needs rows that differ. Rows to predict do not. Their header, kinds, codes and notations
    follow the training table, `like`; `new_rows.read_like` also finds the options for them.
    Without `tidy`, every column is read as if it were among `options.keep`.
    """
    format = format_of(data, max_bytes)
    file = _open(data, format, options, max_rows, like)
    body, notes = file.body, list(file.grid.notes)
    if not body.columns or not len(body.columns[0]):
        if like and body.unused:
            raise no_usable_row(body.unused[0].reason)
        raise UserError("The file has a header but no rows below it. Upload a file with data in it.")
    if to_learn_from and len(body.columns[0]) == 1:
        raise UserError("The table has only one row, and there is nothing to learn from one. Add more rows.")

    names = _column_names(body)
    known = matching(names, like.kinds) if like else {}
    marks = decimals.find(file.grid, body, names, options.decimal, file.separator, like, known)
    codes = tidying.codes_by_column(options.missing, names)
    if like:
        codes |= {name: like.codes[known[name]] for name in known if known[name] in like.codes}
    columns = {}
    for at, label in enumerate(names):
        reader = partial(_column, file, at, label, marks.of(label), like, known.get(label), options.dates)
        columns[label] = without_codes(reader, body.columns[at], codes.get(label, ()))
    tidied = tidying.tidy(columns, untouched={*options.keep, *known} if tidy else set(names))
    codes |= {name: (*codes.get(name, ()), *found) for name, found in tidied.codes.items()}
    frame, written, kinds = table_parts(tidied.columns)
    by_source = dict(zip(body.sources, names, strict=True))
    split_by_guess = file.separator == "," and options.separator is None
    if split_by_guess and body.skip == 1 and body.names is None and _could_be_decimals(frame):
        advice = N_(
            "The first line has one cell and the others two. If this is one column with decimal commas, "
            "choose no separator."
        )
        notes.append(Message(advice))
    if to_learn_from and all(_is_constant(frame[label]) for label in names):
        raise UserError("Every column is constant, so nothing tells the rows apart. Upload another table.")
    return ReadTable(
        name=name,
        frame=frame,
        written=written,
        kinds=kinds,
        digest=digest(data, options, like.digest) if like else digest(data, options),
        unused=body.unused,
        decimal_marks=marks.of_columns if marks.seen else {},
        declared_target=None if body.declared.target is None else by_source.get(body.declared.target),
        codes=codes,
        notations={name: column.notation for name, column in columns.items() if column.notation},
        descriptions={by_source[at]: text for at, text in body.declared.descriptions.items() if at in by_source},
        format=format,
        encoding=file.encoding,
        separator=file.separator,
        header=body.names is not None,
        skip=body.skip,
        decimal=marks.of_file,
        sheet=file.sheet,
        sheets=file.sheets,
        lines_dropped=body.lines_dropped,
        dropped=body.dropped,
        notes=(
            *notes,
            *marks.notes,
            *body.notes,
            *tidied.notes,
            *(note for column in columns.values() for note in column.notes),
        ),
        sources=tuple(body.sources),
        row_names=body.row_names,
    )


def matching(names: Iterable[str], others: Iterable[str]) -> dict[str, str]:
    """For each name that is among the others, in any letter case and spacing, how it is spelled there."""
    exact = {other: other for other in others}
    loose = {loosely(other): other for other in exact}
    return {name: exact.get(name) or loose[loosely(name)] for name in names if loosely(name) in loose}


def no_usable_row(reason: Message) -> UserError:
    return UserError("None of the new rows can be used. The first one cannot because {reason}.", reason=reason)


def _expected(like: Table) -> Expected:
    if isinstance(like, ReadTable):
        return Expected(like.kinds, like.header, like.sources, like.row_names)
    return Expected(like.kinds)


def format_of(data: bytes, max_bytes: int = limits.MAX_BYTES) -> str:
    """TEXT, WORKBOOK or one of `typed.FORMATS`. Raises UserError for any other file, and an empty or too large one."""
    limits.check_bytes(len(data), max_bytes)
    if len(data) <= 1000 and not data.removeprefix(b"\xef\xbb\xbf").strip(b" \t\r\n\0\xff\xfe"):
        raise UserError("The file is empty. Save the table again and upload that.")
    if workbooks.is_workbook(data):
        return WORKBOOK
    name = formats.name_of(data)
    if name and name not in typed.FORMATS:
        raise formats.no_table(name)
    return name or TEXT


def _open(data: bytes, format: str, options: Options, max_rows: int, like: Table | None) -> _Opened:
    def within(grid: Grid) -> Body:
        return find_body(grid, options.skip, options.header, max_rows, _expected(like) if like else None)

    if format == WORKBOOK:
        grid, sheet, sheets = workbooks.read_sheet(data, options.sheet, max_rows)
        return _Opened(grid, within(grid), sheet=sheet, sheets=sheets)
    if format not in (TEXT, "ARFF"):
        return _open_typed(data, format, max_rows)
    text = decoding.decode(data, options.encoding)
    # In UTF-16, an ARFF file shows only now.
    if formats.name_of(text.utf8) == "ARFF":
        return replace(_open_typed(text.utf8, "ARFF", max_rows), encoding=text.encoding)
    skip = preamble.length(text.utf8) if options.skip is None else options.skip
    dialect = delimited.find_dialect(text.utf8, skip, options.separator)
    grid = delimited.split(text.utf8, dialect, skip, max_rows)
    return _Opened(grid, within(grid), text.encoding, dialect.separator)


def _open_typed(data: bytes, format: str, max_rows: int) -> _Opened:
    found = typed.read(data, format, max_rows)
    grid = Grid(found.columns, len(found.columns), stored_numbers=found.numbers, notes=found.notes)
    return _Opened(grid, Body(found.columns, range(len(found.columns)), found.names, declared=found.declared))


def _column(
    file: _Opened,
    at: int,
    name: str,
    mark: str | None,
    like: Table | None,
    known_as: str | None,
    date_order: Notation | None,
    cells: pa.StringArray,
) -> Column:
    """A column of the kind that it has in the training table, else that the file declares, else that its cells show."""
    body, source = file.body, file.body.sources[at]
    if like and known_as:
        date_order = notation = like.notations.get(known_as)
        column = read_column_as(cells, name, like.kinds[known_as], mark, notation)
    elif kind := body.declared.kinds.get(source):
        column = read_column_as(cells, name, kind, None)
    else:
        place = Place(body.names[at] if body.names else None, at, len(body.columns))
        column = read_column(cells, name, place, mark, lengths=source in file.grid.durations)
    return with_date_order(column, name, date_order) if column.kind is Kind.DATE else column


def without_codes(read: Callable[[pa.StringArray], Column], cells: pa.StringArray, codes: tuple[str, ...]) -> Column:
    """The codes go before the column is read, since a word among numbers would change its kind."""
    if not codes or not (coded := tidying.spelled_like(cells, codes)).any():
        return tidying.without_numbers(read(cells), codes)
    column = tidying.without_numbers(read(pc.if_else(coded, "", cells)), codes)
    written = column.written if column.written.dtype == "str" else column.written.astype(object)
    return replace(column, written=written.mask(coded, cells.to_pandas()))


def _is_constant(values: pd.Series) -> bool:
    # The first rows usually settle it.
    return values.head(100).nunique() < 2 and values.nunique() < 2


def _could_be_decimals(frame: pd.DataFrame) -> bool:
    """Whether the table is two columns of whole numbers, as when 1,5 is split at its comma."""
    return [dtype.kind for dtype in frame.dtypes] == ["i", "i"]


def _column_names(body: Body) -> list[str]:
    """A unique name for each column. One that has none is x1, x2... by its position."""
    given = [normalised(name) for name in body.names or [""] * len(body.columns)]
    named = unique_names(name for name in given if name)
    unnamed = unique_names((f"x{at + 1}" for at, name in enumerate(given) if not name), taken=named)
    return [(named if name else unnamed).pop(0) for name in given]
