"""Widgets drawn from settings. Each shows its value in the link, and writes changes back to it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from lib import lessons
from lib.analysis.catalogue import PAGES
from lib.analysis.form import Entry, Form
from lib.analysis.settings import Choice, Flag, Name, Names, Number, Numbers, Setting
from lib.formats import as_text
from lib.i18n import _, language
from lib.ui.frame import layout, link
from lib.ui.runtime import internals, session

# A longer list would slow every redraw, so beyond this a name is typed.
MOST_LISTED = 2000
# Streamlit sends a value to the browser only in the run that sets it, and a run that is cut short may send nothing.
# So a new value is set in this many runs in a row.
SENDING_RUNS = 3


def bound(name: str, value: object, changes: Callable[[Any], Mapping[str, object] | None]) -> dict[str, Any]:
    """Widget keywords that show `value`, and write `changes(new value)` to the link."""
    # The browser knows options by their labels, so another language needs another widget. Another page gets one
    # in any case, which would stay blank if the key still held the value from the last page.
    key = f"{name}-{layout.current().path}-{language.get()}"
    run, set_in = session.current().run, st.session_state.setdefault("set-in-run", {})
    if key not in st.session_state or st.session_state[key] != value:
        set_in[key] = run
    if run - set_in.get(key, 0) < SENDING_RUNS:
        st.session_state[key] = value
    return reporting(key, lambda new: link.write(changes(new) or {}))


def reporting(key: str, take: Callable[[Any], object]) -> dict[str, Any]:
    """Widget keywords that hand each new value to `take`. Streamlit reports a change once, so that must not be cut."""

    def changed() -> None:
        with internals.uninterrupted():
            take(st.session_state[key])

    return {"key": key, "on_change": changed}


def read(setting: Setting) -> Any:
    """The value of a parameter that belongs to no analysis, such as the open tab."""
    form = Form(link.everything())
    value = form.value(setting)
    give_notices(form)
    return value


def give_notices(form: Form) -> None:
    for notice in form.notices.values():
        layout.warn(notice)
    link.drop_at_next_write(*form.notices)


def named_by_lesson(path: str) -> tuple[str, ...] | None:
    """The ids of the only controls to show, or None for all."""
    return lessons.named_controls(path, link.everything())


def _place(setting: Setting) -> str:
    """Where a control stands, or "" for nowhere. A lesson that names its controls has no folds, and no others."""
    if is_left_out(setting):
        return ""
    limited = named_by_lesson(layout.current().path) is not None
    return "main" if limited and setting.place in ("data", "columns", "more") else setting.place


def is_left_out(setting: Setting) -> bool:
    """Whether a lesson hides this setting of the page."""
    path = layout.current().path
    named = named_by_lesson(path)
    return named is not None and setting.id not in named and setting.id in PAGES[path].analysis.parameters


def draw_in_place(entries: Iterable[Entry], slider: Callable[[Entry], None]) -> None:
    """Draw each entry where it belongs. One in a closed fold, or in a tab, is not drawn here."""
    places = layout.current().places
    for entry in entries:
        if (place := _place(entry.setting)) in places:
            with places[place]:
                (slider if isinstance(entry.setting, Number) and entry.setting.slider else draw)(entry)


def draw(entry: Entry) -> None:
    setting, value = entry.setting, entry.value
    if is_left_out(setting):
        return
    match setting:
        case Number():
            values = value if isinstance(setting, Numbers) else [] if value is None else [value]
            keywords = bound(setting.id, ", ".join(map(as_text, values)), partial(typed, setting))
            st.text_input(
                _(setting.label), help=_(setting.help), placeholder=setting.blank and _(setting.blank), **keywords
            )
        case Choice():
            labels = {id: _(label) for id, label in setting.options.items()}
            widget: Any = partial(st.segmented_control, required=True) if setting.in_a_row else st.selectbox
            widget(options=list(labels), format_func=labels.__getitem__, **_keywords(setting, value))
        case Flag():
            st.toggle(**_keywords(setting, value))
        case Names():
            keywords = _keywords(setting, [id for id, name in setting.options.items() if name in value])
            st.multiselect(
                options=list(setting.options),
                format_func=setting.options.__getitem__,
                select_all=False,
                placeholder=_("None chosen"),
                **keywords,
            )
        case Name() if len(setting.options) > MOST_LISTED:
            st.text_input(**_keywords(setting, value, lambda text: text.strip() or None))
        case Name():
            names = {**({"": _(setting.blank)} if setting.blank else {}), **setting.options}
            chosen = next((id for id, name in setting.options.items() if name == value), "")
            st.selectbox(options=list(names), format_func=names.__getitem__, **_keywords(setting, chosen))


def _keywords(setting: Setting, value: object, spell: Callable[[Any], object] = lambda new: new) -> dict[str, Any]:
    # In a link, an empty parameter says that a list is empty.
    keywords = bound(setting.id, value, lambda new: setting.changes("" if new == [] else spell(new)))
    return {"label": _(setting.label), "help": _(setting.help), **keywords}


def typed(setting: Number, text: str) -> dict[str, object]:
    """The changes for a typed value. A mistyped one changes nothing, and the next run says why."""
    if not text.strip() and not isinstance(setting, Numbers):
        return {setting.id: None}
    try:
        setting.parse(text)
    except ValueError:
        st.session_state["mistyped"] = setting
        return {}
    return setting.changes(text.strip())


def explain_mistyped() -> None:
    if (setting := st.session_state.pop("mistyped", None)) is None:
        return
    span = {"name": _(setting.label), "low": as_text(setting.low), "high": as_text(setting.high)}
    if isinstance(setting, Numbers):
        layout.warn(_("{name} takes up to {most} numbers from {low} to {high}.", most=setting.most, **span))
    elif setting.whole:
        layout.warn(_("{name} takes a whole number from {low} to {high}.", **span))
    else:
        layout.warn(_("{name} takes a number from {low} to {high}, with a point for decimals.", **span))
