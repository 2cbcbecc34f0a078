"""Reading a table as people save it."""

import re
from collections import Counter
from dataclasses import dataclass

import pandas as pd

from lib.data import decoding, delimited, limits, numerals, workbooks
from lib.data.cells import Grid
from lib.data.columns import assembled, digest, read_column, tidied, unique_names
from lib.data.decoding import ENCODINGS as ENCODINGS
from lib.data.delimited import SEPARATORS as SEPARATORS
from lib.data.identifiers import Place
from lib.data.layout import Body, find_body
from lib.data.model import Table
from lib.errors import UserError
from lib.i18n import Message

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
    """How to read a file. What is None is detected.

    `encoding` is a Python codec name and `separator` one of `SEPARATORS`; a workbook ignores both. `skip`
    counts the lines above the header, or above the first row if there is none. `decimal` is "." or ",".
    """

    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    skip: int | None = None
    decimal: str | None = None
    sheet: str | None = None


@dataclass(frozen=True, eq=False)
class ReadTable(Table):
    """A table and how it was read. A workbook has no encoding or separator, and a text file no sheets.

    `dropped` breaks `lines_dropped` down by reason. `notes` say what was doubtful and what was done about it.
    """

    encoding: str | None
    separator: str | None
    header: bool
    skip: int
    decimal: str
    sheet: str | None
    sheets: tuple[str, ...]
    lines_dropped: int
    dropped: tuple[Message, ...]
    notes: tuple[Message, ...]


def read_table(
    data: bytes,
    name: str,
    options: Options = Options(),
    *,
    max_rows: int = limits.MAX_ROWS,
    to_learn_from: bool = True,
) -> ReadTable:
    """The table in a text file or workbook. Raises UserError if there is none, or it is past a limit.

    A table `to_learn_from` needs rows that differ. Rows to predict do not.
    """
    _check_file(data)
    encoding = separator = sheet = None
    sheets: tuple[str, ...] = ()
    notes: tuple[Message, ...] = ()
    if workbooks.is_workbook(data):
        grid, sheet, sheets = workbooks.read_sheet(data, options.sheet, max_rows)
    else:
        text, skip = decoding.decode(data, options.encoding), options.skip or 0
        dialect = delimited.find_dialect(text.utf8, skip, options.separator)
        grid = delimited.split(text.utf8, dialect, skip, max_rows)
        encoding, separator = text.encoding, dialect.separator

    notes += grid.notes
    body = find_body(grid, options.skip, options.header, max_rows)
    if not body.columns:
        raise UserError("The file has a header but no rows below it. Upload a file with data in it.")
    if to_learn_from and len(body.columns[0]) == 1:
        raise UserError("The table has only one row, and there is nothing to learn from one. Add more rows.")

    names = _names(body)
    marks, decimal, doubts = _decimal_marks(grid, body, names, options.decimal, separator)
    columns = {
        label: read_column(cells, label, Place(body.names[at] if body.names else None, at, len(names)), mark)
        for at, (label, cells, mark) in enumerate(zip(names, body.columns, marks, strict=True))
    }
    frame, written, kinds = assembled(columns)
    if (separator, options.separator, body.skip, body.names) == (",", None, 1, None) and _could_be_one(frame):
        notes += (
            Message(
                "The first line has one cell and the others two. If this is one column with decimal commas, "
                "choose no separator."
            ),
        )
    if to_learn_from and all(frame[label].head(100).nunique() < 2 and frame[label].nunique() < 2 for label in names):
        raise UserError("Every column is constant, so nothing tells the rows apart. Upload another table.")
    return ReadTable(
        name=name,
        frame=frame,
        written=written,
        kinds=kinds,
        digest=digest(data, options),
        encoding=encoding,
        separator=separator,
        header=body.names is not None,
        skip=body.skip,
        decimal=decimal,
        sheet=sheet,
        sheets=sheets,
        lines_dropped=body.lines_dropped,
        dropped=body.dropped,
        notes=(*notes, *doubts, *body.notes, *(note for column in columns.values() for note in column.notes)),
    )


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


def _could_be_one(frame: pd.DataFrame) -> bool:
    return [dtype.kind for dtype in frame.dtypes] == ["i", "i"]


def _names(body: Body) -> list[str]:
    """A unique name for each column. One that has none is x1, x2... by its position."""
    given = [tidied(name) for name in body.names or [""] * len(body.columns)]
    named = unique_names(name for name in given if name)
    unnamed = unique_names((f"x{at + 1}" for at, name in enumerate(given) if not name), taken=named)
    return [(named if name else unnamed).pop(0) for name in given]


def _decimal_marks(
    grid: Grid, body: Body, names: list[str], chosen: str | None, separator: str | None
) -> tuple[list[str | None], str, list[Message]]:
    """Each column's decimal mark (None for text), the file's, and a note if nothing settles it."""
    numeric = [at for at, cells in enumerate(body.columns) if numerals.number_share(cells) >= 0.5]
    stored = {at for at in numeric if body.sources[at] in grid.stored_numbers}
    found = {at: numerals.evidence(body.columns[at]) for at in numeric if not chosen and at not in stored}
    votes = Counter(evidence.mark for evidence in found.values() if evidence.mark)
    doubtful = [(names[at], evidence.doubtful) for at, evidence in found.items() if evidence.doubtful]

    notes = []
    decimal = chosen or max(votes, key=votes.__getitem__, default=".")
    if doubtful and len(votes) != 1:
        column, value = doubtful[0]
        # Semicolons are what a spreadsheet separates with where the comma is the decimal mark.
        if not votes and separator == ";" and any("," in value for column, value in doubtful):
            decimal = ","
        if decimal in value:
            note = Message(
                "“{value}” in “{column}” is read as a number with decimals. If it means thousands, "
                "choose the other decimal mark.",
                value=value,
                column=column,
            )
        else:
            note = Message(
                "“{value}” in “{column}” is read as thousands. If it is a number with decimals, "
                "choose the other decimal mark.",
                value=value,
                column=column,
            )
        notes.append(note)

    marks: list[str | None] = [None] * len(names)
    for at in numeric:
        marks[at] = "." if at in stored else (at in found and found[at].mark) or decimal
    return marks, decimal, notes
