"""Excel and OpenDocument workbooks: from bytes to a grid of cells."""

import datetime
import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_rowcol_to_cell

from lib.data import formats, limits
from lib.data.cells.text import Grid, as_cells, to_text
from lib.data.tables import spans
from lib.errors import UserError
from lib.i18n import N_, Message

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
# Other zipped documents, by a folder that they hold.
_DOCUMENTS = {"word": "Word", "ppt": "PowerPoint", "Index": "Apple Numbers"}
# What the readers raise on a damaged file.
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_OPENPYXL_DAMAGE = (LookupError, SyntaxError, ValueError)
_BATCH_CELLS = 50_000
# Up to _MOST_STRAYS cells are left out if more than _FAR empty rows or columns separate them from the table.
_MOST_STRAYS = 20
_FAR = 50
# An empty cell of a grid takes 4 bytes, so a ratings matrix may be this much larger than its filled cells.
_ROOM_PER_CELL = 200

# The rows, the columns and the values of some filled cells. Only one batch is held as Python objects at a time.
Batch = tuple[ArrayLike, ArrayLike, Sequence[object]]


def is_workbook(data: bytes) -> bool:
    """Judged by the contents: many a file named .xls is text, and the reverse."""
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_sheet(data: bytes, wanted: str | None, max_rows: int) -> tuple[Grid, str, tuple[str, ...]]:
    """The cells of one sheet, its name, and the names of all. By default it is the first with a table."""
    try:
        of_excel, of_document = _look_inside(data) if data.startswith(_ZIP) else ({}, [])
        stream = any(span.rows * span.columns > span.affordable for span in of_excel.values())
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = tuple(sheet.name for sheet in sheets)
            if wanted is not None and wanted not in names:
                raise UserError("The workbook has no sheet “{sheet}”. Choose another one.", sheet=wanted)
            visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            offered = visible if wanted is None else [wanted]
            known = of_excel or dict(zip(book.sheet_names, of_document, strict=False))
            found = {name: known.get(name, spans.Span()) for name in offered}
            loaded = (_load_sheet(book, name, found[name], with_merges=not known) for name in offered)
            cells, notes, name = _first_table(offered, _stream_sheets(data, offered) if stream else loaded, max_rows)
            grid = _to_grid(cells, notes, found[name])
            return grid, name, names
    except UserError:
        raise
    except _DAMAGE + _OPENPYXL_DAMAGE:
        raise UserError(
            "The file cannot be opened as a workbook. It may be damaged, protected by a password, "
            "or an archive or document of another kind. Save the table again as .xlsx or CSV."
        ) from None


def _look_inside(data: bytes) -> tuple[dict[str, spans.Span], list[spans.Span]]:
    """The spans of an Excel file, or those of an OpenDocument one.

    Refuses other archives, and what would exhaust memory and cannot be streamed.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        folders = {name.partition("/")[0] for name in archive.namelist()}
        if not folders & {"xl", "content.xml"}:
            raise formats.no_table(next((name for folder, name in _DOCUMENTS.items() if folder in folders), "ZIP"))
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        of_document = list(spans.of_open_document(archive))
        for span in of_document:
            limits.check_spread(span.rows, span.columns, span.affordable)
        return spans.of_excel(archive), of_document


def _load_sheet(book: CalamineWorkbook, name: str, span: spans.Span, *, with_merges: bool) -> Iterator[Batch]:
    """A sheet's cells by the fast reader. In a binary workbook only this finds the merges, and adds them to `span`."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=with_merges)
    if with_merges:
        span.merged = sheet.merged_cell_ranges
    if sheet.start is None:
        return
    top, left = 0, sheet.start[1]
    lines = sheet.iter_rows()
    while batch := list(islice(lines, max(_BATCH_CELLS // sheet.width, 1))):
        values = np.array(batch, dtype=object)
        rows, columns = np.nonzero(values != "")
        yield rows + top, columns + left, values[rows, columns].tolist()
        top += len(batch)


def _stream_sheets(data: bytes, names: Sequence[str]) -> Iterator[Iterator[Batch]]:
    """Each sheet's cells by a slower reader, which holds one row at a time."""
    # Few workbooks need it, so it is kept out of the start-up time.
    import openpyxl
    from openpyxl.cell.cell import ERROR_CODES

    with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)) as book:
        for name in names:
            # Otherwise every row is padded to the declared width.
            book[name].reset_dimensions()
            yield _batches(_filled_cells(book[name].values, blanks={None, "", *ERROR_CODES}))


def _batches(cells: Iterator[tuple[int, int, object]]) -> Iterator[Batch]:
    while batch := list(islice(cells, _BATCH_CELLS)):
        rows, columns, values = zip(*batch, strict=True)
        yield rows, columns, values


def _filled_cells(rows: Iterable[Sequence[object]], blanks: set[str | None]) -> Iterator[tuple[int, int, object]]:
    visited = 0
    for row, values in enumerate(rows):
        # A row runs to its last formatted cell, which may be far beyond its last value.
        width = max(len(values), 1)
        visited += width
        if visited > limits.MAX_CELLS:
            limits.check_cells(row + 1, width)
        for column, value in enumerate(values):
            if value not in blanks:
                yield row, column, value


def _first_table(
    names: Sequence[str], contents: Iterable[Iterator[Batch]], max_rows: int
) -> tuple[pd.DataFrame, tuple[Message, ...], str]:
    """The cells, notes and name of the first sheet with at least 10 rows and 2 columns, or else of the largest."""
    found = []
    for name, content in zip(names, contents, strict=True):
        cells = _cell_frame(content, max_rows)
        if cells.empty:
            continue
        cells, notes = _without_strays(cells)
        if cells["row"].nunique() >= 10 and cells["column"].nunique() >= 2:
            return cells, notes, name
        found.append((cells, notes, name))
    if not found:
        raise UserError("The sheet is empty. Choose another sheet or another file.")
    return max(found, key=lambda sheet: len(sheet[0]))


def _cell_text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta) and value.days >= 0:
        hours, rest = divmod(value, datetime.timedelta(hours=1))
        return f"{hours}{str(rest)[1:]}"
    return to_text(value)


def _cell_frame(batches: Iterator[Batch], max_rows: int) -> pd.DataFrame:
    """A line for each cell: its `row`, `column` and `text`, and whether it is stored as a `fraction` or `duration`."""
    parts = []
    height = 0
    for rows, columns, values in batches:
        height += len(np.unique(rows))
        limits.check_rows(height, max_rows, limits.SPARE_ROWS)
        part = {
            "row": np.array(rows, np.int32),
            "column": np.array(columns, np.int32),
            "text": pd.array(pa.array(map(_cell_text, values), pa.string()), dtype="str"),
            "fraction": np.array([isinstance(value, float) and not value.is_integer() for value in values], bool),
            "duration": np.array([isinstance(value, datetime.timedelta) for value in values], bool),
        }
        parts.append(pd.DataFrame(part))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def _far_out(positions: np.ndarray) -> np.ndarray:
    """Given the cells' rows or columns, which cells lie beyond a wide gap from the largest block."""
    used = np.flatnonzero(np.bincount(positions))
    block_starts = used[1:][np.diff(used) > _FAR + 1]
    blocks = np.searchsorted(block_starts, positions, side="right")
    return blocks != np.bincount(blocks).argmax()


def _without_strays(cells: pd.DataFrame) -> tuple[pd.DataFrame, tuple[Message, ...]]:
    rows, columns = cells["row"].to_numpy(), cells["column"].to_numpy()
    # Several cells in a row may be a record, however far down it is.
    alone = np.bincount(rows)[rows] == 1
    strays = np.flatnonzero(_far_out(columns) | (_far_out(rows) & alone))
    if not 0 < len(strays) <= min(_MOST_STRAYS, len(cells) / 2):
        return cells, ()
    note = Message(
        "Stray cells far from the table are left out: {count:,}, the first being {cell}.",
        count=len(strays),
        cell=xl_rowcol_to_cell(int(rows[strays[0]]), int(columns[strays[0]])),
    )
    return cells.drop(index=strays), (note,)


def _to_grid(cells: pd.DataFrame, notes: tuple[Message, ...], span: spans.Span) -> Grid:
    height, left = int(cells["row"].max()) + 1, int(cells["column"].min())
    width = int(cells["column"].max()) + 1 - left
    limits.check_cells(height, width)
    limits.check_spread(height, width, max(spans.SMALL, _ROOM_PER_CELL * len(cells)))
    columns = [pa.repeat("", height)] * width
    merges = defaultdict(list)
    for (top, column), (bottom, _right) in span.merged:
        merges[column].append((top, bottom))
    for column, part in cells.groupby("column"):
        # A merged cell's value fills its rows, but not its columns: across the top of a sheet it is a title.
        rows = np.arange(height)
        for top, bottom in merges[column]:
            rows[top : bottom + 1] = top
        columns[column - left] = as_cells(part.set_index("row")["text"].reindex(rows))
    if span.unsaved:
        text = N_(
            "Formulas have no saved values, so their cells are empty: {count:,}, the first being {cell}. "
            "Open the workbook in a spreadsheet program, save it, and upload it again."
        )
        notes = (*notes, Message(text, count=len(span.unsaved), cell=span.unsaved[0]))
    return Grid(
        columns,
        width,
        stored_numbers=frozenset(cells["column"][cells["fraction"]].unique() - left),
        notes=notes,
        hidden_rows=span.hidden_rows,
        durations=frozenset(cells["column"][cells["duration"]].unique() - left),
    )
