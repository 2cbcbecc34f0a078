"""A script's lines for the formulas and filters. They are written from the parsed form, never from what was typed."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lib.analysis.sources import Source
from lib.data.model import Table
from lib.data.shaping import functions
from lib.data.shaping.evaluating import Scope
from lib.data.shaping.formulas import worked_out
from lib.data.shaping.parsing import definition, parse
from lib.data.shaping.values import DTYPES, Type, of_column
from lib.export.scripts.writing import Code

Files = dict[str, Callable[[], bytes]]


def shaped(source: Source, columns: Collection[str], rows: np.ndarray) -> tuple[Files, dict[str, Any]]:
    """The files and the values for the Shape cell of templates/table.py. `rows` are those that data.csv holds.

    A log comes as its summary, and a test file as it was shaped, so those have no such lines.
    """
    steps, whole = source.shaping.part(on_log=False), source.whole
    if not (source.shaped and whole and (steps.derive or steps.where)) or rows.max() >= len(source.shaped.table.frame):
        return {}, {"shaping": None}
    scope = Scope(replace(whole, frame=whole.frame.head(1), written=whole.written.head(1)))
    lines, helpers = [], [functions.as_column]
    for formula in steps.derive:
        name, node = definition(formula.text)
        value = scope.made[name] = worked_out(scope, formula, node)[0]
        lines.append(f"table[{name!r}] = {value.code}")
        helpers += value.helpers
    for formula in steps.where:
        value = worked_out(scope, formula, parse(formula.text), Type.TRUTH)[0]
        lines.append(f"table = table[{value.code}.fillna(False)]")
        helpers += value.helpers
    lines.append("data = data[data.index.isin(table.index)]")
    made = [(name, old) for name, old in zip(columns, steps.old_names(columns), strict=True) if old in scope.made]
    lines += [f"data[{name!r}] = as_column(table[{old!r}])" for name, old in made]
    types = {name: value.dtype for name, value in scope.read.items()}
    places = rows if source.shaped.rows is None else source.shaped.rows[rows]
    files: Files = {"table.json": partial(_table_json, whole, types, places)}
    return files, {"shaping": Code("\n".join(lines), helpers), "types": types, "row_count": len(whole.frame)}


def _table_json(table: Table, types: Mapping[str, str], places: np.ndarray) -> bytes:
    """The columns that formulas read, before any filter, and the place among them of each row of data.csv."""
    columns = {name: of_column(table, name, dtype == DTYPES[Type.TEXT]).data for name, dtype in types.items()}
    cells = {name: values.to_numpy(object, na_value=None).tolist() for name, values in columns.items()}
    return json.dumps({"columns": cells, "rows": places.tolist()}).encode()
