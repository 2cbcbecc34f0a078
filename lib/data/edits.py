"""Changing single cells of a table."""

from collections.abc import Sequence
from dataclasses import replace

from lib.data.columns import digest
from lib.data.model import Kind, Table


def with_cells(table: Table, cells: Sequence[tuple[int, int, float]]) -> Table:
    """The table with other numbers at these rows and columns. Cells that are not in a number column are passed over."""
    frame, written, names = table.frame.copy(deep=False), table.written.copy(deep=False), list(table.kinds)
    for row, column, value in cells:
        if row < len(frame) and column < len(names) and table.kinds[names[column]] == Kind.NUMBER:
            for copy in (frame, written):
                values = copy[names[column]]
                numbers = values.to_numpy(dtype=object if values.dtype == object else float, copy=True)
                numbers[row] = value
                copy[names[column]] = numbers
    return replace(table, frame=frame, written=written, digest=digest(table.digest, cells))
