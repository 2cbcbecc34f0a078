"""Reading a file of new rows the way the training table was read."""

from itertools import product
from typing import Any

from lib.data.model import Table
from lib.data.tables import Options, ReadTable, decoding, matching, read_table, workbooks
from lib.errors import UserError


def read_like(data: bytes, name: str, like: Table, **limits: Any) -> ReadTable:
    """The new rows, read like the training table wherever the file does not show that it was saved another way.

    The training file's encoding, separator and sheet are tried against the detected ones. The reading that finds the
    most of its columns wins. `limits` are those of `read_table`.
    """
    readings: list[ReadTable] = []
    for options in _candidates(data, like):
        try:
            table = read_table(data, name, options, to_learn_from=False, like=like, **limits)
        except UserError:
            # If detection fails too, its error is the one to show.
            if options == Options() and not any(_columns_found(table, like) for table in readings):
                raise
            continue
        # New rows usually lack the target, so all the other columns are a full match.
        if _columns_found(table, like) >= max(len(like.kinds) - 1, 1):
            return table
        readings.append(table)
    return max(readings, key=lambda table: _columns_found(table, like))


def _columns_found(table: Table, like: Table) -> int:
    return len(matching(like.kinds, table.kinds))


def _candidates(data: bytes, like: Table) -> list[Options]:
    """The ways to read the file, the likeliest first. None stands for detection."""
    if not isinstance(like, ReadTable):
        return [Options()]
    if workbooks.is_workbook(data):
        return [Options(sheet=sheet) for sheet in dict.fromkeys([like.sheet, None])]
    # A code page reads almost any bytes without an error, so it must not be tried on Unicode.
    encodings = [None] if data.isascii() or _is_unicode(data) else [like.encoding, None]
    separators = [like.separator, None]
    if not like.header and like.separator in (",", " "):
        # These also occur within cells, and without a header no names would show the mistake.
        separators.reverse()
    pairs = dict.fromkeys(product(encodings, separators))
    return [Options(encoding=encoding, separator=separator) for encoding, separator in pairs]


def _is_unicode(data: bytes) -> bool:
    try:
        return decoding.decode(data, None).encoding.startswith("utf")
    except UserError:
        return False
