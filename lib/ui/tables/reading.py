"""The controls for how an upload is read. A change reaches the link only if the file can be read that way."""

from dataclasses import replace
from typing import Any

import streamlit as st

from lib.analysis import catalogue
from lib.analysis.form import Form
from lib.analysis.settings import Choice, Setting, declared
from lib.analysis.sources import MEANINGS, Reading
from lib.data.model import Kind
from lib.data.tables import ReadTable
from lib.data.tables.workbooks import is_workbook
from lib.i18n import _
from lib.ui.frame import controls, layout, link, picker
from lib.ui.frame.text import note, plain
from lib.ui.tables.source import TABLES

TEXT_ONLY = ("encoding", "separator")


def _in_force() -> Reading:
    return Form(link.with_changes({})).read(Reading)


def change_kind(name: str, kind: Kind) -> None:
    kinds = {**dict(_in_force().kind), name: kind}
    if file := picker.held(TABLES):
        picker.offer(TABLES, file, {"kind": [f"{kind}:{name}" for name, kind in kinds.items()]})


def _reread(reading: Reading) -> None:
    """Try the last file offered again, even one that was refused. Its kinds are detected anew."""
    changes = {**vars(reading), "kind": None}
    if reading.sheet != _in_force().sheet:
        changes |= dict.fromkeys(catalogue.scoped("table", "names", "units"))
    if refused := picker.refused(TABLES):
        st.session_state["tried-reading"] = {refused.digest: reading}
    if file := refused or picker.held(TABLES):
        picker.offer(TABLES, file, changes)


def offer_choices(table: object) -> None:
    """How the upload was read, with each finding open to change. If the last file was refused, they are for that."""
    refused, held = picker.refused(TABLES), picker.held(TABLES)
    with layout.current().places["main"]:
        if refused:
            note(_("“{name}” could not be read. Other settings may help.", name=refused.name))
            # It may take two changes to make a file readable, so those that failed are remembered.
            _controls(
                st.session_state.get("tried-reading", {}).get(refused.digest, Reading()),
                None,
                is_workbook(refused.data),
            )
            if held:
                label = plain(_("Keep “{name}”", name=held.name))
                st.button(label, key="keep-upload", on_click=picker.withdraw, args=(TABLES,))
        elif isinstance(table, ReadTable):
            _controls(chosen := replace(_in_force(), kind=()), table, table.sheet is not None)
            if chosen != Reading():
                st.button(_("Detect everything again"), key="detect-again", on_click=_reread, args=(Reading(),))


def _controls(chosen: Reading, table: ReadTable | None, workbook: bool) -> None:
    for id, setting in declared(Reading).items():
        if id == "sheet" and table and workbook:
            st.selectbox(options=table.sheets, **_keywords(setting, chosen, table))
        elif id == "skip":
            st.number_input(min_value=0, value=None, step=1, **_keywords(setting, chosen, table))
        elif isinstance(setting, Choice) and not (workbook and id in TEXT_ONLY):
            labels = {option: _(label) for option, label in setting.options.items()}
            st.selectbox(
                options=list(labels), index=None, format_func=labels.__getitem__, **_keywords(setting, chosen, table)
            )


def _keywords(setting: Setting, chosen: Reading, table: ReadTable | None) -> dict[str, Any]:
    """They show what the table was read with, or else what was chosen."""
    id = setting.id
    spellings = {meaning: word for word, meaning in MEANINGS.get(id, {}).items()}
    shown = spellings.get(getattr(table, id), getattr(table, id)) if table else getattr(chosen, id)
    # What was set for one sheet says nothing about another.
    kept = Reading() if id == "sheet" else chosen
    keywords = controls.bound(f"read-{id}", shown, lambda new: _reread(replace(kept, **{id: new})))
    return {"label": _(setting.label), "help": _(setting.help), "placeholder": _("Automatic"), **keywords}
