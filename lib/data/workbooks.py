"""Excel and OpenDocument workbooks: from bytes to a grid of cells."""

import datetime
import io
import re
import zipfile
import zlib
from itertools import islice

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from lib.data import limits
from lib.data.cells import Grid, spelled, trimmed
from lib.errors import UserError

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_BATCH_CELLS = 200_000


def is_workbook(data: bytes) -> bool:
    """Judged by the contents: many a file named .xls is text, and the reverse."""
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_sheet(data: bytes, wanted: str | None, max_rows: int) -> tuple[Grid, str, tuple[str, ...]]:
    """The cells of one sheet, its name, and the names of all. By default it is the first with a table."""
    try:
        if data.startswith(_ZIP):
            _check_archive(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = tuple(sheet.name for sheet in sheets)
            if wanted is not None and wanted not in names:
                raise UserError("The workbook has no sheet “{sheet}”. Choose another one.", sheet=wanted)
            visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            sheet = _first_table(book, visible) if wanted is None else _sheet(book, wanted)
            if sheet is None or sheet.end is None:
                raise UserError("The sheet is empty. Choose another sheet or another file.")
            return _grid(sheet, max_rows), sheet.name, names
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise UserError(
            "The file cannot be opened as a workbook. It may be damaged, protected by a password, "
            "or an archive or document of another kind. Save the table again as .xlsx or CSV."
        ) from None


def _check_archive(data: bytes) -> None:
    """Refuse what would exhaust memory, before the reader sets it aside."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            if member.filename.startswith("xl/worksheets/") and member.filename.endswith(".xml"):
                _check_span(archive, member)


def _check_span(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """The reader allots the whole rectangle up to the farthest cell, and the declared size may be wrong."""
    rows = columns = 0
    with archive.open(member) as file:
        while block := file.read(4 * limits.MEGABYTE):
            if cells := _FILLED_CELL.findall(block):
                rows = max(rows, int(cells[-1][1]))
                columns = max(columns, *map(_column_number, {letters for letters, row in cells}))
                limits.check_cells(rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _first_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet | None:
    """The first sheet that is more than a cover of a few lines, else the largest."""
    small = []
    for name in names:
        sheet = _sheet(book, name)
        if sheet.height >= 10 and sheet.width >= 2:
            return sheet
        small.append(sheet)
    return max(small, key=lambda sheet: sheet.height * sheet.width, default=None)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return value.isoformat(" ") if isinstance(value, datetime.datetime) else spelled(value)


def _grid(sheet: CalamineSheet, max_rows: int) -> Grid:
    if sheet.height > max_rows + limits.SPARE_ROWS:
        limits.check_rows(sheet.height, max_rows)
    if sheet.width > 2 * limits.MAX_COLUMNS:
        limits.check_columns(sheet.width)
    parts: list[list[pa.StringArray]] = [[] for position in range(sheet.width)]
    stored_numbers = set()
    rows = sheet.iter_rows()
    # In batches, so that only a few of the cells are Python objects at a time.
    while batch := list(islice(rows, _BATCH_CELLS // sheet.width)):
        for position, values in enumerate(zip(*batch, strict=True)):
            parts[position].append(pa.array(map(_text, values), pa.string()))
            if any(isinstance(value, float) and not value.is_integer() for value in values):
                stored_numbers.add(position)
    return Grid([trimmed(pa.concat_arrays(part)) for part in parts], sheet.width, {}, frozenset(stored_numbers))
