"""The first answers for a new table, as the screen shows them."""

import numpy as np
import pandas as pd

from lib.analysis import blocks
from lib.analysis.blocks import Block, Text, hint, note, say
from lib.analysis.saved import changes
from lib.analysis.saved.changes import Applied
from lib.data import roles
from lib.data.model import Table
from lib.data.tables import ReadTable
from lib.i18n import _
from lib.ml.saved.rules import Amounts

ROWS, ANSWERS = 6, 3


def headline(applied: Applied) -> list[Text]:
    count = _("Rows predicted: {count:,}.", count=len(applied.found.rows.inputs))
    return [say(count, applied.caveat, changes.verdict(applied.drifted))]


def first_rows(applied: Applied, given: Table) -> list[Block]:
    """The first rows, and the first of those that carry a mark. `given` is the table before any summary."""
    found, table = applied.found, applied.table
    every, marks = pd.DataFrame(found.columns()), list(found.marks())
    marked = every.index[every[marks].notna().any(axis="columns")]
    shown = every.index[:ROWS].union(marked[:ROWS])
    first = every.loc[shown, list(dict.fromkeys([*every.columns[:ANSWERS], *marks]))]
    if isinstance(found.rule, Amounts):
        amounts = np.array([found.rounded(at) for at in shown])
        first[first.columns[: amounts.shape[1]]] = amounts
    places = found.rows.positions[shown]
    names = table.written[roles.identifiers(table)[:1]].iloc[places]
    cells = np.hstack([part.astype(object).where(part.notna(), "") for part in (names.astype("str"), first)])
    unanswered = len(found.rows.skipped) + len(table.unused)
    return [
        blocks.table(
            [_("Row"), *names.columns, *first.columns],
            ([int(at) + 1, *line] for at, line in zip(places, cells, strict=True)),
        ),
        note(
            unanswered and _("Rows that got no result: {count:,}.", count=unanswered),
            *found.notes,
            *(given.notes if isinstance(given, ReadTable) else ()),
        ),
        hint(
            unanswered and _("The download says why for each."), _("The download has all rows, with their own columns.")
        ),
    ]
