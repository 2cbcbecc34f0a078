"""Some of a table's rows, read as if the file had no others."""

from dataclasses import replace

import numpy as np

from lib.data.cells.identifiers import Place
from lib.data.cells.text import as_cells
from lib.data.columns import renewed, updated
from lib.data.edits import with_rows
from lib.data.model import Kind, Table
from lib.data.tables import values
from lib.data.tables.opening import Cells
from lib.data.tables.reading import Options, Reading


def read_alone(table: Table, kept: np.ndarray) -> Table:
    """The rows that `kept` marks, with kinds, codes for "missing" and usual spellings detected anew.

    How dates and decimals are written stays as it was found in the whole file.
    """
    table = with_rows(table, kept)
    names = [name for name in table.detected if table.kinds[name] is not Kind.DATE]
    stored = frozenset(name for name in names if table.written[name].dtype != "str")
    places = {name: Place(name, at, len(table.kinds)) for at, name in enumerate(table.kinds)}
    cells = Cells({name: as_cells(table.written[name]) for name in names}, places, None, stored)
    marks = {table.decimal_marks.get(name) for name in {*names} - stored if table.kinds[name] is Kind.NUMBER}
    found = values.read(cells, Options(decimal=marks.pop() if len(marks) == 1 else None), Reading())
    # Cells that are stored as numbers no longer show their unit.
    with_units = {
        name: replace(found.columns[name], unit=table.units.get(name), notation=table.notations.get(name))
        for name in stored
    }
    codes = renewed(table.codes, {name: found.codes.get(name) for name in names})
    return replace(updated(table, found.columns | with_units, "read alone"), codes=codes)
