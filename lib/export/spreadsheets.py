"""Tables for download, written so that a spreadsheet shows each cell as it is here."""

import csv
import io
import math
import re
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from lib.data.cells import dates
from lib.data.cells.text import as_cells, matches, raw_bytes, sample
from lib.data.columns import EXACT
from lib.errors import UserError
from lib.i18n import _

# A spreadsheet runs a CSV cell that starts like this, unless the whole cell is a number or a lone sign.
_FORMULA = re.compile(r"(?![+-](?:\d+[.,]?\d*|[.,]\d+)?(?:[eE][+-]?\d+)?\Z)(?:\s*[=+\-@＝＋－＠]|[\t\r])")
# Excel's limits. The header takes one more row.
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_575, 16_384, 32_767
# A sheet counts days from here. Before March 1900 its calendar is wrong.
_DAY_ZERO, _FIRST_TRUE_DAY = np.datetime64("1899-12-30"), 61
_WITH_ZONE = r".*\d[:.]\d\d(?: ?[ap]m)? ?(?:z|[+-]\d.*|[a-z]{3,}.*)"
_BATCH_CELLS = 200_000


def _inert(value: object) -> object:
    if isinstance(value, float) and value.is_integer() and abs(value) < EXACT:
        return int(value)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _csv_column(values: pd.Series) -> pd.Series:
    # Whole numbers are floats only because some are missing, and were not written with ".0".
    if values.dtype.kind == "f" and values.hasnans and (values.round() == values).sum() == values.count():
        return values.astype("Int64") if values.abs().max() < EXACT else values
    if values.dtype.kind in "iufbmM":
        return values
    if values.dtype == "str" and not values.str.contains(r"^[\s=+\-@＝＋－＠]").any():
        return values
    return pd.Series([_inert(value) for value in values], index=values.index, dtype=object)


def _csv_cells(values: pd.Series) -> pa.DictionaryArray:
    """Each distinct value is spelled and quoted once."""
    if values.dtype == object:  # Among objects, 1 and True would count as one value.
        values = _csv_column(values).astype("str")
        rows, distinct = pd.factorize(values, use_na_sentinel=False)
    else:
        rows, distinct = pd.factorize(values, use_na_sentinel=False)
        distinct = _csv_column(pd.Series(distinct))
    texts = pd.Series(distinct).astype("str").fillna("")
    if (special := texts.str.contains('[",\r\n]')).any():
        texts = texts.mask(special, '"' + texts.str.replace('"', '""') + '"')
    return pa.DictionaryArray.from_arrays(
        rows.astype(np.int32), pa.chunked_array(pa.array(texts)).cast(pa.string()).combine_chunks()
    )


def csv_parts(frame: pd.DataFrame) -> Iterator[bytes]:
    """A CSV file, a batch of rows at a time. Arrow joins the cells, several times as fast as pandas."""
    header = io.StringIO()
    csv.writer(header).writerow(_inert(str(name)) for name in frame.columns)
    yield header.getvalue().encode("utf-8-sig")
    columns = [_csv_cells(values) for _name, values in frame.items()]
    step = max(_BATCH_CELLS // max(len(columns), 1), 1000)
    for start in range(0, len(frame), step):
        lines = pc.binary_join_element_wise(
            *(cells[start : start + step].dictionary_decode() for cells in columns), ","
        )
        # A lone empty cell would be an empty line, which readers skip.
        lines = pc.if_else(pc.equal(lines, ""), '""', lines)
        yield bytes(raw_bytes(pc.binary_join_element_wise(lines, "", "\r\n")))


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. Text that would run as a formula gets a leading '."""
    return b"".join(csv_parts(frame))


def to_xlsx(frame: pd.DataFrame, notes: Sequence[str] = (), sheets: Mapping[str, pd.DataFrame] | None = None) -> bytes:
    """A workbook in which dates are dates and other text is text, whatever it looks like.

    Further `sheets` follow the data under their titles, and the notes come last.
    """
    file = io.BytesIO()
    with _workbook(file) as book:
        for title, table in {_("Data"): frame, **(sheets or {})}.items():
            _write_sheet(book, title, table)
        if notes:
            last = book.add_worksheet(_("Notes"))
            last.set_column(0, 0, 120)
            lines = (note[at : at + _CELL_LENGTH] for note in notes for at in range(0, len(note) or 1, _CELL_LENGTH))
            for row, line in enumerate(lines):
                last.write_string(row, 0, line)
    return file.getvalue()


@contextmanager
def _workbook(file: io.BytesIO) -> Iterator[xlsxwriter.Workbook]:
    """Each finished row goes to a temporary file. A full disk raises OSError, and nothing is left behind."""
    with TemporaryDirectory(prefix="fitscope-sheets-", ignore_cleanup_errors=True) as folder:
        try:
            with xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder}) as book:
                yield book
        except FileCreateError as problem:
            # This closes the half-written archive. Left to the garbage collector, it would print a traceback.
            traceback.clear_frames(problem.args[0].__traceback__)
            raise problem.args[0] from None


def _write_sheet(book: xlsxwriter.Workbook, title: str, frame: pd.DataFrame) -> None:
    if len(frame) > _SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS:
        raise UserError(
            "An Excel sheet holds at most {rows:,} rows and {columns:,} columns. Download the table as CSV instead.",
            rows=_SHEET_ROWS,
            columns=_SHEET_COLUMNS,
        )
    sheet = book.add_worksheet(title)
    bold = book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    frame = frame.copy(deep=False)
    for column, name in enumerate(map(str, frame.columns)):
        width, style = min(max(len(name) + 2, 12), 40), None
        if dated := _as_dates(frame.iloc[:, column]):
            values, form = dated
            frame.isetitem(column, values)
            width, style = max(width, len(form) + 2), book.add_format({"num_format": form})
        sheet.set_column(column, column, width, style)
        _write_text(sheet, 0, column, name, bold)
    step = max(_BATCH_CELLS // max(frame.shape[1], 1), 1)
    for start in range(0, len(frame), step):
        batch = frame.iloc[start : start + step].astype(object)
        for row, values in enumerate(batch.where(batch.notna(), None).to_numpy().tolist(), start + 1):
            for column, value in enumerate(values):
                if value is not None:
                    _write(sheet, row, column, value)


def _as_dates(values: pd.Series) -> tuple[pd.Series, str] | None:
    """A column of dates as a sheet counts them, and their format. None for any other column.

    A date stays text where a sheet would change it: with a time zone, or if day and month cannot be told apart.
    """
    if values.dtype.kind in "iufb":
        return None
    cells = as_cells(values)
    some = sample(cells)
    if not len(some) or matches(some, dates.DATE).mean() <= 0.5 or dates.day_comes_first(cells) is None:
        return None
    days = (dates.parse(values) - _DAY_ZERO) / np.timedelta64(1, "D")
    exact = matches(cells, dates.DATE) & ~matches(cells, _WITH_ZONE) & (days >= _FIRST_TRUE_DAY)
    form = "yyyy-mm-dd hh:mm:ss" if (days[exact] % 1).any() else "yyyy-mm-dd"
    return values.astype(object).where(~exact, days), form


def _write(sheet: Worksheet, row: int, column: int, value: object) -> None:
    if isinstance(value, bool | np.bool_):
        sheet.write_boolean(row, column, bool(value))
    elif _is_number(value):
        sheet.write_number(row, column, value)
    else:
        _write_text(sheet, row, column, str(value))


def _write_text(sheet: Worksheet, row: int, column: int, text: str, style: object = None) -> None:
    if len(text) > _CELL_LENGTH:
        raise UserError(
            "Cell {cell} would hold {length:,} characters, and Excel allows {limit:,}. "
            "Download the table as CSV instead.",
            cell=xl_rowcol_to_cell(row, column),
            length=len(text),
            limit=_CELL_LENGTH,
        )
    sheet.write_string(row, column, text, style)


def _is_number(value: object) -> bool:
    """Whether a sheet can hold the value as a number without losing digits."""
    if isinstance(value, int | np.integer):
        return abs(int(value)) < EXACT
    return isinstance(value, float | np.floating) and math.isfinite(value)
