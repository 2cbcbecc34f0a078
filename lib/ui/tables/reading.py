"""The controls for how an upload is read. A change reaches the link only if the file can be read that way."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from lib.analysis.form import Form
from lib.analysis.settings import Choice, changed, declared
from lib.analysis.sources import MEANINGS, ReadingOptions
from lib.data.model import Kind, Notation
from lib.data.tables import TEXT, WORKBOOK, ReadTable, format_of
from lib.data.tables.decoding import some_words
from lib.data.tidying import Change
from lib.errors import UserError
from lib.formats import listed
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.runtime.visit import Visit
from lib.ui.shell import layout, picker, widgets
from lib.ui.text import note, plain
from lib.work.actions import UseFile
from lib.work.state import file_name, only

# The controls for the layout of each format. The other formats declare theirs.
LAYOUT = {
    TEXT: ("encoding", "separator", "skip", "header", "decimal"),
    WORKBOOK: ("sheet", "skip", "header", "decimal"),
    "ARFF": ("encoding",),
}
OPTIONS = [id for id in declared(ReadingOptions) if id not in ("kind", "per")]


def _reread(visit: Visit, changes: Mapping[str, object]) -> None:
    """Read the refused file, or else the upload, with these changes. Earlier changes to a refused file are kept."""
    before = visit.refused.get("table") or UseFile("table", visit.work.files.get("table"))
    visit.attempt(UseFile("table", before.digest, {**before.changes, **changes}))


def change_kind(visit: Visit, table: ReadTable, name: str, kind: Kind) -> None:
    kinds = {**Form(visit.work.params).read(ReadingOptions).kinds_in(table), name: kind}
    visit.withdraw("table")
    _reread(visit, {"kind": [f"{kind}:{name}" for name, kind in kinds.items() if name in table.kinds]})


def offer_choices(table: object) -> None:
    """Show the controls for how the upload is read or, if the last file was refused, for reading that."""
    visit = session.current().visit
    with layout.current().places["main"]:
        if (refused := visit.refused.get("table")) and (file := visit.files.get(refused.digest or "")):
            with suppress(UserError):  # No setting could help.
                if ids := LAYOUT.get(format_of(file.data), ()):
                    note(_("“{name}” could not be read. Try changing the settings below.", name=file.name))
                for id in ids:
                    control(id, None)
            if held := visit.work.files.get("table"):
                label = plain(_("Keep “{name}”", name=file_name(held)))
                st.button(label, key="keep-upload", on_click=visit.withdraw, args=("table",))
        elif isinstance(table, ReadTable):
            has_dates = {Notation.DAY_FIRST, Notation.MONTH_FIRST} & set(table.notations.values())
            for id in [*LAYOUT.get(table.format, ()), *["dates"] * bool(has_dates), "missing", "keep"]:
                control(id, table)
            if only(visit.work.params, *OPTIONS):
                again = partial(_reread, visit, dict.fromkeys(OPTIONS))
                st.button(_("Detect everything again"), key="detect-again", on_click=again)


def control(id: str, table: ReadTable | None) -> None:
    """The control of one option. It shows what the table was read with, or else what was chosen."""
    visit, setting = session.current().visit, declared(ReadingOptions)[id]
    params = visit.work.params if table else changed({}, visit.refused["table"].changes)
    value = getattr(Form(params).read(ReadingOptions), id)
    if table and id in LAYOUT.get(table.format, ()):
        spellings = {meaning: word for word, meaning in MEANINGS.get(id, {}).items()}
        value = spellings.get(getattr(table, id), getattr(table, id))
    label, more = _(setting.label), dict[str, Any](help=_(setting.help), placeholder=_("Automatic"))

    def respond(new: object) -> None:
        _reread(visit, {id: None if new == [] else new})

    if id == "skip":
        st.number_input(label, 0, value=value, step=1, **more, **widgets.bound(id, value, respond))
    elif isinstance(setting, Choice):
        # The encoding that was detected may be a rare one.
        labels = {value: value.replace("_", "-").upper()} if value and value not in setting.options else {}
        widgets.select(label, labels | {id: _(text) for id, text in setting.options.items()}, value, respond, **more)
    elif id == "sheet" and table:
        widgets.select(label, {name: name for name in table.sheets}, value, respond, **more)
    elif id == "missing":
        more |= {"placeholder": _("Type your own"), "accept_new_options": True}
        widgets.several(label, {code: code for code in value}, value, respond, **more)
    elif table:
        tidied = [name for note in table.notes if isinstance(note, Change) for name in note.columns]
        if names := {name: name for name in [*value, *tidied]}:
            widgets.several(label, names, value, respond, help=_(setting.help), placeholder=_("None chosen"))
    if id == "encoding" and table and value not in (None, "utf_8") and (file := visit.file("table")):
        words = picker.reader(file)(some_words, file.data, value)
        note(words and _("With this encoding, some of the file's words are: {words}", words=listed(words)))
