"""Adding the columns of a second table, by a key or by the order of the rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lib.data import limits
from lib.data.cells.text import to_text
from lib.data.columns import AnyTable, digest, unique_names
from lib.data.model import BY_COLUMN, Kind, Table
from lib.data.shaping.parsing import parse, spelled_name
from lib.errors import UserError

BY_ORDER = "rows"


def beside(table: AnyTable, second: Table) -> AnyTable:
    """Attach a second table, for a link with `join` to join to the first."""
    return replace(table, second=second, digest=digest(table.digest, second.digest))


def spelled(own: str, other: str) -> str:
    """The value of `join` for a key in each table."""
    return spelled_name(own) if own == other != BY_ORDER else f"{spelled_name(own)} == {spelled_name(other)}"


def keys(text: str) -> tuple[str, str] | None:
    """The key in each table, or None for the order of the rows."""
    if text == BY_ORDER:
        return None
    node = parse(text)
    sides = node.parts if node.form == "==" else (node, node)
    if any(side.form != "column" for side in sides):
        raise UserError("Name the column that both files have, or write “rows” to join them by their order.")
    return sides[0].value, sides[1].value


def joined(table: AnyTable, text: str) -> tuple[AnyTable, int]:
    """Every row of the table with the second's columns, and how many rows found a match."""
    if (second := table.second) is None:
        raise UserError("Upload the second file on the page “Your table”.")
    by = keys(text)
    places = _by_key(table, second, *by) if by else _by_order(table, second)
    given = [name for name in second.kinds if not by or name != by[1]]
    limits.check_cells(len(places), len(table.kinds) + len(given))
    names = dict(zip(given, unique_names(given, taken=table.kinds), strict=True))
    sizes = second.frame[given].memory_usage(index=False, deep=True).sum()
    limits.check_unpacked(int(sizes * len(places) / len(second.frame)))

    def widened(own: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([own, other[given].reindex(places).rename(columns=names).set_axis(own.index)], axis=1)

    def merged(own: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, Any]:
        return {**own, **{names[name]: fact for name, fact in other.items() if name in names}}

    parts: dict[str, Any] = {part: merged(getattr(table, part), getattr(second, part)) for part in BY_COLUMN}
    parts |= {"frame": widened(table.frame, second.frame), "written": widened(table.written, second.written)}
    parts["unused"] = tuple(line.padded(len(parts["kinds"])) for line in table.unused)
    return replace(table, second=None, digest=digest(table.digest, text), **parts), int((places >= 0).sum())


def _by_order(table: Table, second: Table) -> np.ndarray:
    if len(table.frame) != len(second.frame):
        raise UserError(
            "The files have {first:,} and {second:,} rows, so they cannot be joined by order. Match rows by a column.",
            first=len(table.frame),
            second=len(second.frame),
        )
    return np.arange(len(table.frame))


def _by_key(table: Table, second: Table, own: str, other: str) -> np.ndarray:
    """For each row, its place in the second table or -1. A missing key matches nothing."""
    mine, theirs = _labels(table, own), _labels(second, other).dropna()
    if (repeated := theirs[theirs.duplicated()].loc[lambda keys: keys.isin(mine)]).size:
        raise UserError(
            "“{value}” occurs more than once in “{column}” of the second file, so joining would multiply rows. Match"
            " rows by a column in which no value repeats.",
            value=repeated.iloc[0][:40],
            column=other,
        )
    theirs = theirs.drop_duplicates()
    places = pd.Index(theirs).get_indexer(pd.Index(mine))
    if places.max() < 0:
        raise UserError(
            "No value of “{own}” is in “{other}” of the second file. Choose two columns that hold the same ids.",
            own=own,
            other=other,
        )
    return np.where(places < 0, -1, theirs.index.to_numpy()[places])


def _labels(table: Table, name: str) -> pd.Series:
    """Keys as text, so that 7 and 7.0 are one. As identifiers were written, 007 and 7 are two."""
    if name not in table.kinds:
        raise UserError("The table has no column “{column}”.", column=name)
    values = table.frame[name]
    cells = table.written[name].where(values.notna()) if table.kinds[name] is Kind.IDENTIFIER else values
    if cells.dtype != "str":
        cells = cells.map({value: to_text(value) for value in cells.dropna().unique()}).astype("str")
    return cells.str.strip().str.replace(r"^(\d+)\.0$", r"\1", regex=True)
