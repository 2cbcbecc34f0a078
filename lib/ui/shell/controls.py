"""The controls of a page, drawn from its settings."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import partial
from typing import Any

import streamlit as st

from lib import lessons
from lib.analysis.catalogue import PAGES
from lib.analysis.form import Entry, Form
from lib.analysis.settings import EPOCH, Choice, Day, Flag, Name, Names, Number, Numbers, Setting
from lib.formats import as_text
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import layout, widgets
from lib.ui.stage import mounts
from lib.ui.stage.ahead import Query
from lib.work import actions as do
from lib.work.state import only

# A longer list would slow every redraw, so beyond this a name is typed.
MOST_LISTED = 2000
EARLIEST, LATEST = date(1900, 1, 1), date(2100, 1, 1)


def read(setting: Setting) -> Any:
    """The value of a parameter that belongs to no analysis, such as the open tab."""
    form = Form(session.work().params)
    value = form.value(setting)
    give_notices(form)
    return value


def give_notices(form: Form) -> None:
    for notice in dict.fromkeys(form.notices.values()):
        layout.warn(notice)
    session.current().visit.bad |= only(form.params, *form.notices)


def named_by_lesson() -> tuple[str, ...] | None:
    """The ids of the only controls to show, or None for all."""
    return lessons.named_controls(session.work().path, session.work().params)


def is_left_out(setting: Setting) -> bool:
    """Whether a lesson hides this setting of the page."""
    named = named_by_lesson()
    return named is not None and setting.id in PAGES[session.work().path].analysis.parameters.keys() - named


def draw_in_place(entries: Iterable[Entry], query: Query | None = None) -> None:
    """Draw each entry where it belongs. One in a closed fold, or in a tab, is not drawn here."""
    places, has_folds = layout.current().places, named_by_lesson() is None
    for entry in entries:
        place = entry.setting.place
        place = "main" if not has_folds and place in ("data", "columns", "more") else place
        if place in places and not is_left_out(entry.setting):
            with places[place]:
                draw(entry, query)


def draw(entry: Entry, query: Query | None = None) -> None:
    """Draw a setting's control. A slider plays the frames of a `query`, and without one it is a box."""
    setting, value = entry.setting, entry.value
    label, help = _(setting.label), _(setting.help)

    def choose(new: object) -> do.Set:
        return do.Set(setting.changes("" if new == [] else new))  # An empty parameter says that a list is empty.

    match setting:
        case Number(slider=True) if query:
            mounts.slider(entry, query)
        case Number():
            values = value if isinstance(setting, Numbers) else [] if value is None else [value]
            text = ", ".join(map(as_text, values))
            keywords = widgets.bound(setting.id, text, partial(do.Type, setting.id))
            st.text_input(label, text, help=help, placeholder=setting.blank and _(setting.blank), **keywords)
        case Choice():
            labels = {id: _(label) for id, label in setting.options.items()}
            (widgets.in_a_row if setting.in_a_row else widgets.select)(label, labels, value, choose, help=help)
        case Day():
            day = EPOCH + timedelta(value)
            keywords = widgets.bound(setting.id, day, lambda new: choose(new and new.isoformat()))
            st.date_input(label, day, min(day, EARLIEST), max(day, LATEST), format="YYYY-MM-DD", help=help, **keywords)
        case Flag():
            st.toggle(label, bool(value), help=help, **widgets.bound(setting.id, bool(value), choose))
        case Names():
            chosen = [id for id, name in setting.options.items() if name in value]
            widgets.several(label, setting.options, chosen, choose, help=help, placeholder=_("None chosen"))
        case Name() if len(setting.options) > MOST_LISTED:
            keywords = widgets.bound(setting.id, value, lambda text: choose(text.strip() or None))
            st.text_input(label, value, help=help, **keywords)
        case Name():
            names = {**({"": _(setting.blank)} if setting.blank else {}), **setting.options}
            id = next((id for id, name in setting.options.items() if name == value), "")
            widgets.select(label, names, id, choose, name=setting.id, help=help)
