"""Some of a table's rows, read as if the file had no others."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lib.data.cells.identifiers import Place
from lib.data.cells.text import as_cells
from lib.data.columns import Column, digest, table_parts
from lib.data.model import Kind, Table
from lib.data.tables import values
from lib.data.tables.opening import Cells
from lib.data.tables.reading import Options, Reading


def read_alone(table: Table, rows: np.ndarray) -> Table:
    """Kinds, codes for "missing" and usual spellings are detected anew. How dates and decimals are written stays."""
    frame, written = (part.take(rows).reset_index(drop=True) for part in (table.frame, table.written))
    names = [name for name in table.detected if table.kinds[name] is not Kind.DATE]
    stored = frozenset(name for name in names if written[name].dtype != "str")
    places = {name: Place(name, at, len(table.kinds)) for at, name in enumerate(table.kinds)}
    cells = Cells({name: as_cells(written[name]) for name in names}, places, None, stored)
    marks = {table.decimal_marks.get(name) for name in {*names} - stored if table.kinds[name] is Kind.NUMBER}
    found = values.read(cells, Options(decimal=marks.pop() if len(marks) == 1 else None), Reading())

    columns = {name: Column(kind, frame[name], written[name]) for name, kind in table.kinds.items()} | found.columns
    parts: dict[str, Any] = dict(zip(("frame", "written", "kinds"), table_parts(columns), strict=True))
    # Cells that are stored as numbers no longer show their unit.
    texts = {name: found.columns[name] for name in names if name not in stored}
    parts["codes"] = _renewed(table.codes, {name: found.codes.get(name) for name in names})
    parts["units"] = _renewed(table.units, {name: column.unit for name, column in texts.items()})
    parts["notations"] = _renewed(table.notations, {name: column.notation for name, column in texts.items()})
    return replace(table, digest=digest(table.digest, rows.tobytes()), unused=(), **parts)


def _renewed(facts: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    return {name: fact for name, fact in {**facts, **new}.items() if fact}
