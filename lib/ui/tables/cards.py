"""The parts of the table page: the first rows, and a card for each column."""

from functools import partial

import pandas as pd
import streamlit as st

from lib.analysis import overview
from lib.analysis.sources import Source
from lib.data import roles
from lib.data.model import Kind, Table
from lib.data.tables import ReadTable
from lib.i18n import N_, _
from lib.ui.runtime import session
from lib.ui.shell import widgets
from lib.ui.stage import mounts
from lib.ui.tables import reading
from lib.ui.text import note, plain

KINDS = {
    Kind.NUMBER: N_("Number"),
    Kind.CATEGORY: N_("Category"),
    Kind.TIME: N_("Time of day"),
    Kind.DATE: N_("Date"),
    Kind.IDENTIFIER: N_("Identifier"),
}
PREVIEW_ROWS = 1000
PREVIEW_COLUMNS = 100
PREVIEW_CELLS = 50_000
CARDS_ACROSS = 4
CARDS = 3 * CARDS_ACROSS


def preview(table: Table) -> None:
    """The first rows: numbers as the models get them, and all else as it was written."""
    names = _most_telling(table, PREVIEW_COLUMNS)
    rows = min(len(table.frame), PREVIEW_ROWS, PREVIEW_CELLS // len(names))
    shown = {
        name: (table.written if table.kinds[name] == Kind.IDENTIFIER else table.frame)[name].head(rows)
        for name in names
    }
    # By default a number is rounded to four decimals, which would hide how it was read.
    exact = {name: st.column_config.NumberColumn(format="%.12g") for name in names if table.kinds[name] == Kind.NUMBER}
    st.dataframe(pd.DataFrame(shown), height=176, row_height=28, hide_index=True, placeholder="", column_config=exact)
    note(
        rows < len(table.frame) and _("The first {rows:,} of {total:,} rows.", rows=rows, total=len(table.frame)),
        len(names) < len(table.kinds)
        and _("The {count} most informative of {total:,} columns.", count=len(names), total=len(table.kinds)),
    )


def _most_telling(table: Table, most: int) -> list[str]:
    names = list(table.kinds)
    return names if len(names) <= most else roles.telling(table, names, most, roles.true_labels(table))


def show(source: Source, upload: object) -> None:
    """Each column's kind, missing cells and distribution, a page of them at a time."""
    table = source.table
    names = list(table.kinds)
    if len(names) > PREVIEW_COLUMNS:
        label = _("The list has the most informative columns. Type a name to see another.")
        chosen = st.selectbox(_("Columns shown"), names, None, placeholder=label, label_visibility="collapsed")
        names = [chosen] if chosen else _most_telling(table, CARDS)
    elif len(names) > CARDS:
        spans = {
            first: _("Columns {first} to {last}", first=first + 1, last=min(first + CARDS, len(names)))
            for first in range(0, len(names), CARDS)
        }
        first = st.selectbox(
            _("Columns shown"),
            list(spans),
            format_func=spans.__getitem__,
            key=f"cards-{len(names)}",
            label_visibility="collapsed",
            width=220,
        )
        names = names[first : first + CARDS]
    for first in range(0, len(names), CARDS_ACROSS):
        for at, place in enumerate(st.columns(CARDS_ACROSS)[: len(names) - first], first):
            with place.container(border=True, height="stretch", gap="xsmall"):
                _kind(source, names[at], upload)
                mounts.show(overview.column_card(table, names[at]), f"column-{at}")


def _kind(source: Source, name: str, upload: object) -> None:
    """Only a column that was read from the upload can be read another way."""
    table, [old] = source.table, source.shaping.old_names([name])
    title, labels = f"**{plain(name)}**", {kind: _(label) for kind, label in KINDS.items()}
    if source.summary or not isinstance(upload, ReadTable) or old not in upload.kinds:
        st.markdown(f"{title} :gray-badge[{labels[table.kinds[name]]}]")
        return
    change = partial(reading.change_kind, session.current().visit, upload, old)
    why = _("What this column holds. Identifiers and dates are left out of the models.")
    widgets.select(title, labels, table.kinds[name], change, help=why)
