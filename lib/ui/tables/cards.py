"""The parts of the table page: the first rows, and a card for each column."""

from functools import partial

import pandas as pd
import streamlit as st

from lib.analysis import overview
from lib.data import roles
from lib.data.model import Kind, Table
from lib.export import frames
from lib.i18n import N_, _
from lib.ui.frame import controls
from lib.ui.frame.text import note, plain
from lib.ui.stage import mounts
from lib.ui.tables import reading

KINDS = {
    Kind.NUMBER: N_("Number"),
    Kind.CATEGORY: N_("Category"),
    Kind.TIME: N_("Time of day"),
    Kind.DATE: N_("Date"),
    Kind.IDENTIFIER: N_("Identifier"),
}
PREVIEW_ROWS = 1000
PREVIEW_CELLS = 50_000
CARDS_ACROSS = 4
CARDS = 3 * CARDS_ACROSS


def preview(table: Table) -> None:
    """The first rows: numbers as the models get them, and all else as it was written."""
    rows = min(len(table.frame), PREVIEW_ROWS, PREVIEW_CELLS // len(table.kinds))
    shown = {
        name: (table.written if kind == Kind.IDENTIFIER else table.frame)[name].head(rows)
        for name, kind in table.kinds.items()
    }
    # By default a number is rounded to four decimals, which would hide how it was read.
    exact = {name: st.column_config.NumberColumn(format="%.12g") for name in roles.amount_columns(table)}
    st.dataframe(pd.DataFrame(shown), height=176, row_height=28, hide_index=True, placeholder="", column_config=exact)
    if rows < len(table.frame):
        note(_("The first {rows:,} of {total:,} rows.", rows=rows, total=len(table.frame)))


def show(table: Table, *, editable: bool) -> None:
    """Each column's kind, missing cells and distribution, a page of them at a time."""
    names = list(table.kinds)
    if len(names) > CARDS:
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
                _kind(table, names[at], editable)
                mounts.still(frames.panel(overview.column_card(table, names[at])), f"column-{at}")


def _kind(table: Table, name: str, editable: bool) -> None:
    title, labels = f"**{plain(name)}**", {kind: _(label) for kind, label in KINDS.items()}
    if not editable:
        st.markdown(f"{title} :gray-badge[{labels[table.kinds[name]]}]")
        return
    st.selectbox(
        title,
        list(labels),
        format_func=labels.__getitem__,
        help=_("What this column holds. Identifiers and dates are left out of the models."),
        **controls.bound(f"kind-{name}", table.kinds[name], partial(reading.change_kind, name)),
    )
