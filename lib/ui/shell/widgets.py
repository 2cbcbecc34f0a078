"""Streamlit's widgets as views of the work. Each shows a value, and turns the user's change into an action.

The server never sets a widget's value, since that could cross a change that is on its way. A widget that has to show
another value than it does is replaced by a new one.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.analysis.addresses import shortened
from lib.analysis.settings import changed
from lib.data.files import File
from lib.export.frames import Panel
from lib.i18n import _
from lib.ui.runtime import internals, session
from lib.ui.stage import component, mounts
from lib.ui.text import plain
from lib.work.actions import Action, Open
from lib.work.state import Screen, only

# From a widget's new value to its action, if any. It must call nothing of Streamlit.
Respond = Callable[[Any], Action | None]


@dataclass
class _InBrowser:
    looks: object  # all but the value that tells it from another widget
    value: Any
    key: str = field(default_factory=lambda: uuid4().hex)

    def __post_init__(self) -> None:
        self.first = self.value


def bound(name: str, value: Any, respond: Respond, looks: object = None) -> dict[str, Any]:
    """The `key` and `on_change` for a widget that shows `value`. It is replaced if `looks` changes."""
    visit = session.current().visit
    on, shown = visit.on, visit.widgets.get(name)
    if not shown or (shown.looks, shown.value) != (looks, value) or shown.key not in st.session_state:
        shown = visit.widgets[name] = _InBrowser(looks, value)

    def take() -> None:
        if (new := st.session_state.get(shown.key, shown.value)) != shown.value:
            shown.value = new
            if action := respond(new):
                visit.act(action, on)

    return {"key": shown.key, "on_change": lambda: visit.touched.append(take)}


def select(label: str, labels: Mapping[Any, str], value: Any, respond: Respond, name: str = "", **more: Any) -> None:
    """A list. `labels` are by option, and none is chosen if `value` is not among them."""
    options = list(labels)
    index = options.index(value) if value in labels else None
    keywords = bound(name or label, None if index is None else value, respond, labels)
    st.selectbox(label, options, index, labels.__getitem__, **keywords, **more)


def in_a_row(label: str, labels: Mapping[Any, str], value: Any, respond: Respond, name: str = "", **more: Any) -> None:
    keywords = bound(name or label, value, respond, labels)
    st.segmented_control(
        label, list(labels), default=value, format_func=labels.__getitem__, required=True, **keywords, **more
    )


def several(
    label: str, labels: Mapping[Any, str], values: Sequence[Any], respond: Respond, name: str = "", **more: Any
) -> None:
    keywords = bound(name or label, list(values), respond, set(labels) | set(values))
    st.multiselect(label, list(labels), values, lambda id: labels.get(id, id), select_all=False, **keywords, **more)


def tabs(labels: Mapping[str, str], value: str, respond: Respond) -> DeltaGenerator:
    """Returns the open tab."""
    ids = {label: id for id, label in labels.items()}
    keywords = bound("tabs", labels[value], lambda label: respond(ids[label]), labels)
    first = session.current().visit.widgets["tabs"].first  # Another default would make other tabs.
    return st.tabs(list(ids), default=first, **keywords)[list(labels).index(value)]


def button(label: str, action: Action, **more: Any) -> None:
    visit = session.current().visit
    on = visit.on
    st.button(label, on_click=visit.touched.append, args=(lambda: visit.act(action, on),), **more)


def arranging(id: str, screen: Screen, move: Callable[[int], Action], remove: Action, at: int, count: int) -> None:
    """The buttons of a pin or a lesson: open, up, down and remove. It has the place `at`, from 0, among `count`."""
    button(_("Open"), Open(screen), key=f"open-{id}", help=_("Go back to this screen, with its data and settings."))
    for sign, by, why in [("↑", -1, _("Move up")), ("↓", 1, _("Move down"))]:
        button(sign, move(by), key=f"move{by}-{id}", help=why, disabled=at + by not in range(count))
    button(_("Remove"), remove, key=f"remove-{id}", type="tertiary")


def text_box(label: str, key: str, most: int, lines: int = 1, placeholder: str = "") -> str:
    """A box for the written entry of this key, which the browser stores as it is typed. Returns the text."""
    data = {"key": key, "label": label, "most": most, "lines": lines, "placeholder": placeholder}
    component.mount("textBox", data, f"text-{hash(key)}")
    return session.work().written.get(key, "")


def uploader(role: str, label: str, help: str, take: Callable[[File], None], many: bool = False) -> None:
    """An uploader that hands each file to `take`, and is then empty again."""

    def respond(given: Any) -> None:
        for file in given if many else [given]:
            if hasattr(file, "getvalue"):  # A file that was taken already has no contents.
                take(File.of(file.name, file.getvalue()))
                internals.forget_upload(file)

    keywords = bound(f"uploader-{role}", [] if many else None, respond)
    st.file_uploader(label, help=help, accept_multiple_files=many, **keywords)


def link(path: str, label: str, params: Mapping[str, object] | None = None, icon: str = "arrow_forward") -> None:
    """A link to a page. Without `params` it is like the menu's, and brings back that page's settings."""
    query = shortened(changed(only(session.work().params, "lang"), params or {}))
    st.page_link(f"pages/{path}.py", label=plain(label), icon=f":material/{icon}:", query_params=query)


def rich(html: str, key: str) -> None:
    """What `rich_text.as_html` gives. Streamlit's own HTML element would strip its formulas."""
    mounts.still(Panel(f'<div class="rich">{html}</div>'), f"rich-{key}")
