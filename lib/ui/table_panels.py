"""The parts of the table page: the first rows, and a card for each column."""

import math

import pandas as pd
import streamlit as st

from lib.charts import distributions as charts
from lib.data import distributions, roles
from lib.data.columns import hours
from lib.data.model import Kind, Table
from lib.i18n import N_, _
from lib.ui import page, reading, run, sources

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
BARS = 5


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
        page.note(_("The first {rows:,} of {total:,} rows.", rows=rows, total=len(table.frame)))


def cards(table: Table, *, editable: bool) -> None:
    """Each column's kind, missing cells and distribution, a page of them at a time."""
    names, left_out = list(table.kinds), roles.features(table).reasons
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
    for row in range(math.ceil(len(names) / CARDS_ACROSS)):
        across = names[row * CARDS_ACROSS : (row + 1) * CARDS_ACROSS]
        for name, place in zip(across, st.columns(CARDS_ACROSS), strict=False):
            with place.container(border=True, height="stretch", gap="xsmall"):
                _kind(table, name, editable)
                _distribution(table, name, used=name not in left_out)
                page.note(*_facts(table, name, left_out.get(name)))


def _kind(table: Table, name: str, editable: bool) -> None:
    title, labels = f"**{run.plain(name)}**", {kind: _(label) for kind, label in KINDS.items()}
    if not editable:
        st.markdown(f"{title} :gray-badge[{labels[table.kinds[name]]}]")
        return
    st.selectbox(
        title,
        list(labels),
        format_func=labels.__getitem__,
        help=_("What this column holds. Identifiers and dates are left out of the models."),
        **reading.bound(f"kind-{name}", table.kinds[name], lambda kind: sources.change_kind(name, kind)),
    )


def _distribution(table: Table, name: str, *, used: bool) -> None:
    kind, values = table.kinds[name], table.frame[name]
    if kind == Kind.NUMBER:
        page.draw(charts.histogram(distributions.histogram(values.to_numpy(float)), used=used))
    elif kind == Kind.TIME:
        page.draw(charts.histogram(distributions.by_hour(hours(values)), used=used))
    elif kind == Kind.CATEGORY:
        page.draw(charts.bars(distributions.commonest(values, BARS), used=used))
    else:
        examples = table.written[name].dropna().head(1000).astype("str").drop_duplicates().head(3)
        st.text("\n".join([*(" ".join(text.split())[:26] for text in examples), "…"]))


def _facts(table: Table, name: str, reason: str | None) -> list[str]:
    kind, values, distinct = table.kinds[name], table.frame[name], roles.distinct(table)[name]
    missing = int((pd.isna(hours(values)) if kind == Kind.TIME else values.isna()).sum())
    facts = [_("Missing: {missing:,}. Distinct: {distinct:,}.", missing=missing, distinct=distinct)]
    if kind == Kind.CATEGORY and distinct > BARS:
        facts.append(_("The {count} commonest are drawn.", count=BARS))
    if reason == "constant":
        facts.append(_("It is constant, so the models leave it out."))
    elif reason:
        facts.append(_("The models leave it out, and downloads keep it."))
    return facts
