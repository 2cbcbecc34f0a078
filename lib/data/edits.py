"""Making a table from another: with other cells, fewer rows or new names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lib.data.columns import digest
from lib.data.model import BY_COLUMN, Kind, Table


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


def with_rows(table: Table, kept: np.ndarray) -> Table:
    """The table with only the rows that the mask `kept` marks; the table itself if that is all of them."""
    if kept.all():
        return table
    rows = np.flatnonzero(kept)
    frame = table.frame.take(rows).reset_index(drop=True)
    written = frame.copy(deep=False)
    for name, cells in table.written.items():
        if not _is_shared(cells, table.frame[name]):
            written[name] = cells.take(rows).reset_index(drop=True)
    stamp = digest(table.digest, np.packbits(kept).tobytes())
    return replace(table, frame=frame, written=written, unused=(), digest=stamp)


def _is_shared(written: pd.Series, values: pd.Series) -> bool:
    """Most columns are written just as they are read, so their rows need to be picked only once."""
    if written.dtype != values.dtype:
        return False
    same_array = values.dtype.kind in "if" and np.may_share_memory(written.to_numpy(), values.to_numpy())
    return same_array or written.equals(values)


def renamed(table: Table, names: Mapping[str, str]) -> Table:
    if not names:
        return table
    parts: dict[str, Any] = {
        part: {names.get(name, name): one for name, one in getattr(table, part).items()} for part in BY_COLUMN
    }
    parts |= {"frame": table.frame.rename(columns=names), "written": table.written.rename(columns=names)}
    target = table.declared_target and names.get(table.declared_target, table.declared_target)
    return replace(table, declared_target=target, digest=digest(table.digest, names), **parts)
