"""Reading a table as people save it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from lib.data import limits
from lib.data.cells import numerals
from lib.data.cells.identifiers import Place
from lib.data.cells.text import Grid, loosely, to_text
from lib.data.columns import digest, normalised, read_column, read_column_as, table_parts, unique_names, was_numbers
from lib.data.model import Table
from lib.data.tables import decoding, delimited, workbooks
from lib.data.tables.decoding import ENCODINGS as ENCODINGS
from lib.data.tables.delimited import SEPARATORS as SEPARATORS
from lib.data.tables.layout import Body, Expected, find_body
from lib.errors import UserError
from lib.i18n import N_, Message

# The starts of files that get uploaded in place of a table.
_OTHER_FORMATS = {
    "PDF": rb"%PDF-",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "gzip": rb"\x1f\x8b",
    "Parquet": rb"PAR1\x15",
    "RTF": rb"\{\\rtf",
    "HTML": rb"(?i)\s*<(!doctype html|html|table)\b",
    "XML": rb"\s*<\?xml",
    "JSON": rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\[',
}


@dataclass(frozen=True)
class Options:
    """How to read a file. What is None is detected."""

    encoding: str | None = None  # a Python codec name; a workbook ignores it
    separator: str | None = None  # one of SEPARATORS; a workbook ignores it
    header: bool | None = None  # whether the first row names the columns
    skip: int | None = None  # the lines above the header, or above the first row if there is none
    decimal: str | None = None  # "." or ","
    sheet: str | None = None  # the name of a workbook's sheet


@dataclass(frozen=True, eq=False)
class ReadTable(Table):
    """A table and how it was read."""

    encoding: str | None  # None for a workbook
    separator: str | None  # None for a workbook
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


def read_table(
    data: bytes,
    name: str,
    options: Options = Options(),
    *,
    max_rows: int = limits.MAX_ROWS,
    to_learn_from: bool = True,
    like: Table | None = None,
) -> ReadTable:
    """The table in a text file or workbook. Raises UserError if there is none, or it is past a limit.

    A table `to_learn_from` needs rows that differ. Rows to predict do not. Their header, kinds and decimal marks
    follow the training table, `like`; `new_rows.read_like` also finds the options for them.
    """
    _check_file(data)
    encoding = separator = sheet = None
    sheets: tuple[str, ...] = ()
    if workbooks.is_workbook(data):
        grid, sheet, sheets = workbooks.read_sheet(data, options.sheet, max_rows)
    else:
        text, skip = decoding.decode(data, options.encoding), options.skip or 0
        dialect = delimited.find_dialect(text.utf8, skip, options.separator)
        grid = delimited.split(text.utf8, dialect, skip, max_rows)
        encoding, separator = text.encoding, dialect.separator

    notes = list(grid.notes)
    body = find_body(grid, options.skip, options.header, max_rows, _expected(like) if like else None)
    if not body.columns or not len(body.columns[0]):
        if like and body.unused:
            raise no_usable_row(body.unused[0].reason)
        raise UserError("The file has a header but no rows below it. Upload a file with data in it.")
    if to_learn_from and len(body.columns[0]) == 1:
        raise UserError("The table has only one row, and there is nothing to learn from one. Add more rows.")

    names = _column_names(body)
    known = matching(names, like.kinds) if like else {}
    marks = _decimal_marks(grid, body, names, options.decimal, separator, like)
    columns = {}
    for at, (label, cells) in enumerate(zip(names, body.columns, strict=True)):
        mark = marks.of_columns[label] if label in marks.numeric else None
        if like and label in known:
            columns[label] = read_column_as(cells, label, like.kinds[known[label]], mark)
        else:
            place = Place(body.names[at] if body.names else None, at, len(names))
            columns[label] = read_column(cells, label, place, mark)
    frame, written, kinds = table_parts(columns)
    split_by_guess = separator == "," and options.separator is None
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
        encoding=encoding,
        separator=separator,
        header=body.names is not None,
        skip=body.skip,
        decimal=marks.of_file,
        sheet=sheet,
        sheets=sheets,
        lines_dropped=body.lines_dropped,
        dropped=body.dropped,
        notes=(*notes, *marks.notes, *body.notes, *(note for column in columns.values() for note in column.notes)),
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


def _check_file(data: bytes) -> None:
    limits.check_bytes(len(data))
    start = data[:1000].removeprefix(b"\xef\xbb\xbf")
    if len(data) <= 1000 and not start.strip(b" \t\r\n\0\xff\xfe"):
        raise UserError("The file is empty. Save the table again and upload that.")
    for other, pattern in _OTHER_FORMATS.items():
        if re.match(pattern, start):
            raise UserError(
                "This file holds {format} data, not a table. Save the table as CSV or as an Excel workbook.",
                format=other,
            )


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


@dataclass(frozen=True)
class _Marks:
    """The decimal marks of a file."""

    of_file: str  # the usual one
    of_columns: dict[str, str]
    numeric: set[str]  # the columns to read as numbers
    seen: bool  # False if no mark was chosen or seen, so that these are a mere default
    notes: list[Message]


def _decimal_marks(
    grid: Grid, body: Body, names: list[str], chosen: str | None, separator: str | None, like: Table | None
) -> _Marks:
    """A column's mark comes from its own cells, else from the other columns, else from the training table."""
    cells = dict(zip(names, body.columns, strict=True))
    known = matching(names, like.kinds) if like else {}
    numeric = [name for name in names if name not in known and numerals.number_share(cells[name]) >= 0.5]
    numeric += [name for name in known if like and was_numbers(like, known[name])]
    numeric.sort(key=names.index)
    stored = {name for name, source in zip(names, body.sources, strict=True) if source in grid.stored_numbers}
    found = {name: numerals.evidence(cells[name]) for name in numeric if not chosen and name not in stored}
    own = {name: evidence.mark for name, evidence in found.items() if evidence.mark}
    doubtful = {name: evidence.doubtful for name, evidence in found.items() if evidence.doubtful}
    votes = Counter(own.values())
    settled = len(votes) == 1

    decimal = chosen or max(votes, key=votes.__getitem__, default=".")
    # Semicolons are what a spreadsheet separates with where the comma is the decimal mark.
    if not votes and separator == ";" and any("," in value for value in doubtful.values()):
        decimal = ","
    marks = dict.fromkeys(names, decimal)
    if isinstance(like, ReadTable) and like.decimal_marks and not chosen:
        trained = {name: like.decimal_marks[known[name]] for name in known}
        if not _saved_another_way(like, separator, decimal, own, trained):
            marks |= trained
            settled = settled or separator == like.separator
    marks |= own | dict.fromkeys(stored, ".")

    notes = []
    if doubtful and not settled:
        column, value = next(iter(doubtful.items()))
        notes.append(_doubt_note(column, value, marks[column], can_choose=like is None))
    return _Marks(decimal, marks, set(numeric), bool(chosen or votes or doubtful), notes)


def _saved_another_way(
    like: ReadTable, separator: str | None, decimal: str, own: dict[str, str], trained: dict[str, str]
) -> bool:
    """Whether new rows contradict the `trained` marks, by the columns' `own` marks or by a change of separator."""
    if own:
        return any(mark != trained.get(name, like.decimal) for name, mark in own.items())
    return separator != like.separator and (separator == "," or (separator, decimal) == (";", ","))


def _doubt_note(column: str, value: str, mark: str, *, can_choose: bool) -> Message:
    if not can_choose:
        return Message(
            "“{value}” in “{column}” is read as {number}. If that is wrong, save the new rows as an Excel workbook.",
            value=value,
            column=column,
            number=to_text(float(numerals.parse(pa.array([value]), mark).values[0])),
        )
    text = N_(
        "“{value}” in “{column}” is read as thousands. If it is a number with decimals, choose the other decimal mark."
    )
    if mark in value:
        text = N_(
            "“{value}” in “{column}” is read as a number with decimals. If it means thousands, "
            "choose the other decimal mark."
        )
    return Message(text, value=value, column=column)
