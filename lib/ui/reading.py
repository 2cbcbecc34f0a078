"""The controls for how an upload is read. A change reaches the link only if the file can be read that way."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from lib.data.tables import ENCODINGS, SEPARATORS, Options, ReadTable
from lib.data.tables.workbooks import is_workbook
from lib.i18n import N_, _
from lib.ui import controls, page, picker, run, sources
from lib.ui.runtime import session

ENCODING_LABELS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb18030": N_("GBK (simplified Chinese)"),
    "big5": N_("Big5 (traditional Chinese)"),
    "cp932": N_("Shift JIS (Japanese)"),
    "cp1252": N_("Windows-1252 (Western)"),
    "cp949": N_("EUC-KR (Korean)"),
    "cp1250": N_("Windows-1250 (Central European)"),
    "cp1251": N_("Windows-1251 (Cyrillic)"),
    "mac_roman": "Mac Roman",
    "utf_16_le": N_("UTF-16 without a byte-order mark"),
}
SEPARATOR_LABELS = {
    ",": N_("Comma"),
    ";": N_("Semicolon"),
    "\t": N_("Tab"),
    "|": N_("Vertical bar"),
    " ": N_("Spaces"),
    "::": N_("Two colons"),
    "": N_("No separator (one column)"),
}
HEADER_LABELS = {True: N_("Column names"), False: N_("Data, with no names")}
DECIMAL_LABELS = {".": N_("Point: 1,234.5"), ",": N_("Comma: 1.234,5")}


def bound(name: str, value: object, change: Callable[[Any], None]) -> dict[str, Any]:
    """Widget keywords that show `value`, and call `change(new value)`."""

    def changes(new: Any) -> Mapping[str, object]:
        change(new)
        return {}

    return controls.bound(name, value, changes)


def _reread(options: Options) -> None:
    """Try the last file offered again, even one that was refused. Its kinds are detected anew."""
    changes: dict[str, object] = {"kind": None}
    for name, value in asdict(options).items():
        spellings = {meant: text for text, meant in sources.SPELLINGS.get(name, {}).items()}
        changes[name] = spellings.get(value, value)
    if options.sheet != st.query_params.get("sheet"):
        changes |= dict.fromkeys([*sources.TABLES.tied, *sources.TABLES.in_units])
    if file := picker.refused(sources.TABLES) or picker.held(sources.TABLES):
        picker.offer(sources.TABLES, file, changes)


def second_try() -> bool:
    """If the last file was refused, offer the controls for that one. Returns whether it was."""
    refused = picker.refused(sources.TABLES)
    if refused is None:
        return False
    with controls.main():
        page.note(_("“{name}” could not be read. Other settings may help.", name=refused.name))
        # It may take two changes to make a file readable, so those that failed are remembered.
        tried = st.session_state.get("tried-options", {}).get(refused.name, Options())
        _controls(tried, None, is_workbook(refused.data))
        if held := picker.held(sources.TABLES):
            label = run.plain(_("Keep “{name}”", name=held.name))
            st.button(label, key="keep-upload", on_click=picker.withdraw, args=(sources.TABLES,))
    return True


def settings(table: ReadTable) -> None:
    """How the upload was read, with each finding open to change."""
    options = sources.options_in(session.current().visit.topic("reading")[sources.TABLES.id])
    with controls.main():
        _controls(options, table, table.sheet is not None)
        if options != Options():
            st.button(_("Detect everything again"), key="detect-again", on_click=_reread, args=(Options(),))


def _controls(options: Options, table: ReadTable | None, workbook: bool) -> None:
    def keywords(name: str) -> dict[str, Any]:
        def reread(value: Any) -> None:
            # What was set for one sheet says nothing about another.
            new = replace(Options() if name == "sheet" else options, **{name: value})
            if refused := picker.refused(sources.TABLES):
                st.session_state["tried-options"] = {refused.name: new}
            _reread(new)

        shown = getattr(table or options, name)
        return {"placeholder": _("Automatic"), **bound(f"read-{name}", shown, reread)}

    def choose(name: str, label: str, tip: str, labels: Mapping[Any, str]) -> None:
        st.selectbox(label, list(labels), None, labels.__getitem__, help=tip, **keywords(name))

    if table and workbook:
        choose("sheet", _("Sheet"), _("The sheet that holds the table."), {name: name for name in table.sheets})
    if not workbook:
        encodings = {code: _(ENCODING_LABELS[code]) for code in ENCODINGS}
        choose("encoding", _("Encoding"), _("Change this if letters look garbled."), encodings)
        separators = {sign: _(SEPARATOR_LABELS[sign]) for sign in SEPARATORS}
        choose("separator", _("Separator"), _("What stands between the cells of a row."), separators)
    st.number_input(
        _("Lines to skip"),
        min_value=0,
        value=None,
        step=1,
        help=_("How many lines of titles and remarks stand above the table."),
        **keywords("skip"),
    )
    headers = {flag: _(label) for flag, label in HEADER_LABELS.items()}
    choose("header", _("The first row holds"), _("Columns with no name are called x1, x2 and so on."), headers)
    marks = {mark: _(label) for mark, label in DECIMAL_LABELS.items()}
    choose("decimal", _("Decimal mark"), _("The other mark is taken to separate thousands."), marks)
