"""Tables for download, written so that a spreadsheet shows each cell as it is here."""

import io
import math
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import xlsxwriter

from lib.data.columns import EXACT
from lib.errors import UserError
from lib.i18n import _

# A spreadsheet runs a CSV cell that starts like this, unless the whole cell is a number or a lone sign.
_FORMULA = re.compile(r"(?![+-](?:\d+[.,]?\d*|[.,]\d+)?(?:[eE][+-]?\d+)?\Z)(?:\s*[=+\-@＝＋－＠]|[\t\r])")
_SHEET_ROWS = 1_048_576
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


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. Text that would run as a formula gets a leading '."""
    safe = pd.DataFrame({at: _csv_column(values) for at, (name, values) in enumerate(frame.items())})
    file = io.BytesIO()
    header = [_inert(str(name)) for name in frame.columns]
    safe.to_csv(file, header=header, index=False, encoding="utf-8-sig", lineterminator="\r\n")
    return file.getvalue()


def to_xlsx(frame: pd.DataFrame, notes: Sequence[str] = ()) -> bytes:
    """A workbook in which text is text, whatever it looks like. Notes go on a second sheet."""
    if len(frame) >= _SHEET_ROWS:
        raise UserError(
            "A sheet holds at most {limit:,} rows. Download the table as CSV instead.", limit=_SHEET_ROWS - 1
        )
    file = io.BytesIO()
    # In this mode each finished row goes to a temporary file, which closing the workbook removes.
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet(_("Data"))
        bold = book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(map(str, frame.columns)):
            sheet.set_column(column, column, min(max(len(name) + 2, 12), 40))
            sheet.write_string(0, column, name, bold)
        step = max(_BATCH_CELLS // max(frame.shape[1], 1), 1)
        for start in range(0, len(frame), step):
            batch = frame.iloc[start : start + step].astype(object)
            for row, values in enumerate(batch.where(batch.notna(), None).to_numpy().tolist(), start + 1):
                for column, value in enumerate(values):
                    if value is not None:
                        _write(sheet, row, column, value)
        if notes:
            second = book.add_worksheet(_("Notes"))
            second.set_column(0, 0, 120)
            for row, note in enumerate(notes):
                second.write_string(row, 0, note)
    return file.getvalue()


def _write(sheet: xlsxwriter.worksheet.Worksheet, row: int, column: int, value: object) -> None:
    if isinstance(value, bool | np.bool_):
        sheet.write_boolean(row, column, bool(value))
    elif _is_number(value):
        sheet.write_number(row, column, value)
    else:
        sheet.write_string(row, column, str(value))


def _is_number(value: object) -> bool:
    """Whether a sheet can hold the value as a number without losing digits."""
    if isinstance(value, int | np.integer):
        return abs(int(value)) < EXACT
    return isinstance(value, float | np.floating) and math.isfinite(value)
