"""The controls for how an upload is read. A change reaches the link only if the file can be read that way."""

from dataclasses import replace
from typing import Any, cast

import streamlit as st

from lib.analysis import catalogue
from lib.analysis.form import Form
from lib.analysis.settings import Choice, Setting, declared
from lib.analysis.sources import MEANINGS, Reading
from lib.data.model import Kind, Notation
from lib.data.tables import TEXT, WORKBOOK, ReadTable, format_of
from lib.data.tidying import Change
from lib.errors import UserError
from lib.i18n import _
from lib.ui.frame import controls, layout, link, picker
from lib.ui.frame.text import note, plain
from lib.ui.tables.source import TABLES, encodings

# The controls for the layout of each format. The other formats declare theirs.
LAYOUT = {
    TEXT: ("encoding", "separator", "skip", "header", "decimal"),
    WORKBOOK: ("sheet", "skip", "header", "decimal"),
    "ARFF": ("encoding",),
}


def _in_force() -> Reading:
    return Form(link.with_changes({})).read(Reading)


def change_kind(name: str, kind: Kind) -> None:
    kinds = {**dict(_in_force().kind), name: kind}
    if file := picker.held(TABLES):
        picker.offer(TABLES, file, {"kind": [f"{kind}:{name}" for name, kind in kinds.items()]})


def _reread(reading: Reading) -> None:
    """Try the last file offered again, even one that was refused. With another layout, kinds are detected anew."""
    changes = {id: list(value) or None if isinstance(value, tuple) else value for id, value in vars(reading).items()}
    if replace(reading, missing=(), keep=()) == replace(_in_force(), missing=(), keep=(), kind=()):
        del changes["kind"]
    if (reading.sheet, reading.per or None) != (_in_force().sheet, _in_force().per or None):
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
            if (format := _format_of_refused(refused.data)) in LAYOUT:
                note(_("“{name}” could not be read. Other settings may help.", name=refused.name))
            # It may take two changes to make a file readable, so those that failed are remembered.
            _controls(
                st.session_state.get("tried-reading", {}).get(refused.digest, Reading()),
                None,
                format,
            )
            if held:
                label = plain(_("Keep “{name}”", name=held.name))
                st.button(label, key="keep-upload", on_click=picker.withdraw, args=(TABLES,))
        elif isinstance(table, ReadTable):
            _controls(chosen := replace(_in_force(), kind=()), table, table.format)
            _cell_controls(chosen, table)
            if chosen != Reading(per=chosen.per):
                st.button(
                    _("Detect everything again"), key="detect-again", on_click=_reread, args=(Reading(per=chosen.per),)
                )


def _format_of_refused(data: bytes) -> str:
    """Empty if no setting could help."""
    try:
        return format_of(data)
    except UserError:
        return ""


def _controls(chosen: Reading, table: ReadTable | None, format: str) -> None:
    for id in LAYOUT.get(format, ()):
        setting = declared(Reading)[id]
        if id == "sheet" and table:
            st.selectbox(options=table.sheets, **_keywords(setting, chosen, table))
        elif id == "skip":
            st.number_input(min_value=0, value=None, step=1, **_keywords(setting, chosen, table))
        elif isinstance(setting, Choice):
            _select(setting, chosen, table)


def _select(setting: Choice, chosen: Reading, table: ReadTable | None) -> None:
    labels = encodings(table) if setting.id == "encoding" else {id: _(label) for id, label in setting.options.items()}
    st.selectbox(options=list(labels), index=None, format_func=labels.__getitem__, **_keywords(setting, chosen, table))


def _cell_controls(chosen: Reading, table: ReadTable) -> None:
    """What cells mean. Each control shows only where it applies."""
    settings = declared(Reading)
    if {Notation.DAY_FIRST, Notation.MONTH_FIRST} & set(table.notations.values()):
        _select(cast(Choice, settings["dates"]), chosen, None)
    keywords = _keywords(settings["missing"], chosen, None, _("Type your own"))
    st.multiselect(options=chosen.missing, accept_new_options=True, select_all=False, **keywords)
    tidied = [name for note in table.notes if isinstance(note, Change) for name in note.columns]
    if options := list(dict.fromkeys([*chosen.keep, *tidied])):
        st.multiselect(options=options, **_keywords(settings["keep"], chosen, None, _("None chosen")))


def _keywords(setting: Setting, chosen: Reading, table: ReadTable | None, blank: str = "") -> dict[str, Any]:
    """They show what the table was read with, or else what was chosen."""
    id = setting.id
    spellings = {meaning: word for word, meaning in MEANINGS.get(id, {}).items()}
    shown = spellings.get(getattr(table, id), getattr(table, id)) if table else getattr(chosen, id)
    # What was set for one sheet says nothing about another.
    kept = Reading() if id == "sheet" else chosen

    def change(new: Any) -> None:
        value: Any = tuple(new) if isinstance(new, list) else new
        _reread(replace(kept, **{id: value}))

    keywords = controls.bound(f"read-{id}", list(shown) if isinstance(shown, tuple) else shown, change)
    return {"label": _(setting.label), "help": _(setting.help), "placeholder": blank or _("Automatic"), **keywords}
