"""The sidebar's choice of table: a sample, the visitor's upload, or their drawing."""

import streamlit as st

from lib.analysis.form import Form
from lib.analysis.settings import Params, declared
from lib.analysis.sources import DRAWING, ENCODINGS, Reading, summarising
from lib.data import samples, summaries
from lib.data.columns import with_kinds
from lib.data.drawing import Drawing
from lib.data.files import File
from lib.data.tables import ReadTable, read_table
from lib.i18n import N_, _
from lib.ui.frame import controls, layout, link, picker
from lib.ui.frame.text import note
from lib.ui.tables import sketchpad


def _read(file: File, params: Params) -> ReadTable:
    reading = Form(params).read(Reading)
    table = picker.read(file, read_table, reading.options())
    return layout.current().compute(with_kinds, table, dict(reading.kind)) if reading.kind else table


TABLES = picker.Family(
    "table",
    _read,
    N_("Or upload a table"),
    N_("CSV, text, Excel, ARFF, SPSS, Stata or Parquet, up to 50 MB. It is kept only for your visit."),
)


def choose() -> ReadTable | Drawing | None:
    """Draws the picker. Returns the user's own data, or None for a sample."""
    labels = {name: _(sample.label) for name, sample in samples.SAMPLES.items()}
    choice, table = picker.pick(TABLES, {DRAWING: _("Draw your own"), **labels})
    if table:
        with layout.current().places["data"]:
            if layout.current().path != "table":
                _name_the_reading(table)
            _offer_summary(table)
    return sketchpad.toolbar() if choice == DRAWING else table


def _name_the_reading(table: ReadTable) -> None:
    """The sheet and an unusual encoding. Doubts stand among the page's findings, and `/table` has the choices."""
    if len(table.sheets) > 1:
        note(_("Sheet: {name}", name=table.sheet))
    if table.encoding not in (None, "utf_8") or "encoding" in link.everything():
        setting, labels = declared(Reading)["encoding"], encodings(table)
        keywords = controls.bound("encoding", table.encoding, _change_encoding)
        st.selectbox(_(setting.label), list(labels), format_func=labels.__getitem__, help=_(setting.help), **keywords)
    if len(table.sheets) > 1 or table.notes:
        link.to("table", _("Check how the file was read"))


def encodings(table: ReadTable | None) -> dict[str, str]:
    """The labels of the encodings on offer. The one that was detected may be a rare one."""
    found = {table.encoding: table.encoding.replace("_", "-").upper()} if table and table.encoding else {}
    return found | {name: _(label) for name, label in ENCODINGS.items()}


def _change_encoding(encoding: str) -> None:
    """Garbled names change with it, so what the link says about columns goes."""
    changes = dict.fromkeys([*TABLES.scoped("names"), "kind", "keep", "per"])
    if file := picker.held(TABLES):
        picker.offer(TABLES, file, {**changes, "encoding": encoding})


def _offer_summary(table: ReadTable) -> None:
    setting, chosen = declared(Reading)["per"], link.everything().get("per", [""])[-1]
    chosen = chosen if chosen in table.kinds else ""
    names = {name: name for name in [*summaries.repeating(table), chosen] if name}
    if names:
        labels = {"": _("Line of the file"), **names}
        keywords = controls.bound("per", chosen, summarising)
        st.selectbox(_(setting.label), list(labels), format_func=labels.__getitem__, help=_(setting.help), **keywords)
