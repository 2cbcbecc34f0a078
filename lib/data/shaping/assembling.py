"""Making a table of chosen rows, new columns and new names."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lib.data.columns import Column, digest
from lib.data.model import Table
from lib.data.shaping import joining
from lib.data.shaping.evaluating import Scope
from lib.data.shaping.values import to_column


def assembled(scope: Scope, rows: np.ndarray | None, steps: object) -> Table:
    """These rows of the scope's table, with its new columns. `steps` stand for both in its digest."""
    table = scope.table
    if rows is None and not scope.made:
        return table
    frame, written = table.frame, table.written
    if rows is not None:
        frame = frame.take(rows).reset_index(drop=True)
        own = [name for name in written if not _is_shared(written[name], table.frame[name])]
        written = _with(frame, dict(written[own].take(rows).reset_index(drop=True).items()))
    made: dict[str, Column] = {
        name: to_column(value.type, value.data if rows is None else pd.Series(value.data.array.take(rows), copy=False))
        for name, value in scope.made.items()
    }
    return replace(
        table,
        frame=_with(frame, {name: column.values for name, column in made.items()}),
        # A later file may have a column of that name, which downloads keep as it was.
        written=_with(written, {name: column.written for name, column in made.items() if name not in written}),
        kinds={**table.kinds, **{name: column.kind for name, column in made.items()}},
        digest=digest(table.digest, steps),
        unused=joining.padded(table, len({*table.kinds, *made})) if rows is None else (),
    )


def _is_shared(written: pd.Series, values: pd.Series) -> bool:
    """Most columns are written just as they are read, so their rows need to be picked only once."""
    if written.dtype != values.dtype:
        return False
    same_array = values.dtype.kind in "if" and np.may_share_memory(written.to_numpy(), values.to_numpy())
    return same_array or written.equals(values)


def _with(frame: pd.DataFrame, columns: Mapping[Any, pd.Series]) -> pd.DataFrame:
    frame = frame.copy(deep=False)
    for name, values in columns.items():
        frame[name] = values
    return frame


def renamed(table: Table, names: Mapping[str, str]) -> Table:
    if not names:
        return table
    parts: dict[str, Any] = {
        part: {names.get(name, name): one for name, one in getattr(table, part).items()} for part in joining.BY_COLUMN
    }
    parts |= {"frame": table.frame.rename(columns=names), "written": table.written.rename(columns=names)}
    target = table.declared_target and names.get(table.declared_target, table.declared_target)
    return replace(table, declared_target=target, digest=digest(table.digest, names), **parts)
