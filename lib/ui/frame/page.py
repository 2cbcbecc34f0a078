"""The frame of a page: its title, its sidebar, and the places for what follows."""

import runpy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.analysis.catalogue import MENU, PAGES
from lib.analysis.settings import Choice
from lib.errors import UserError
from lib.i18n import LANGUAGES, _, language
from lib.ui.frame import controls, layout, lesson_card, link
from lib.ui.frame.text import plain
from lib.ui.runtime.compute import InWorkers, Stopped
from lib.ui.runtime.waiting import Waiting

APP = Path(__file__).parents[3] / "streamlit_app.py"
LANGUAGE = Choice(id="lang", options=LANGUAGES)

# Whether the router is running the page.
routed: ContextVar[bool] = ContextVar("routed", default=False)


def start(path: str) -> None:
    """Every page calls this first, with its path in the catalogue."""
    if not routed.get():
        # On a fresh server, Streamlit runs a deep link's file from pages/ without the main script.
        runpy.run_path(str(APP), run_name="__main__")
        st.stop()
    with (top := st.container(horizontal=True, wrap=False, vertical_alignment="center")):
        st.title(_(MENU[path].title) if path in MENU else "Fitscope", anchor=False)
        pin = st.container(key="pin-place", width="content")
    places = {name: st.container(key=name) for name in ("status", "head", "tabs")} | {"pin": pin}
    if path in PAGES:
        places |= _sidebar(path)
    layout.use(layout.Layout(path, places, InWorkers(Waiting(places["status"]))))
    with top:
        _language_switch()
    with places["status"]:
        lesson_card.show(path)
    controls.read(LANGUAGE)
    controls.explain_mistyped()


def _sidebar(path: str) -> dict[str, DeltaGenerator]:
    """On a phone the sidebar covers the picture, so the main controls stand below that instead."""
    parameters = PAGES[path].analysis.parameters.values()
    named = controls.named_by_lesson(path)
    places = {"data": st.sidebar.container(key="data" if named is None or "data" in named else "unseen-data")}
    if named is None and any(setting.place == "columns" for setting in parameters):
        places |= _fold("columns", _("Columns"))
    main_parent = st if st.session_state.get("narrow") and path != "table" else st.sidebar
    places["main"] = main_parent.container(key="main-controls")
    if named is None:
        places |= _fold("more", _("More"))
    course = {setting.id: setting.course for setting in parameters if setting.course is not None}
    if "more" in places and len(course) > 1:
        why = _("Splits, prepares and scores as the course does, so that its files give its numbers.")
        places["more"].button(_("Course settings"), help=why, on_click=link.write, args=(course,))
    return places


def _fold(name: str, label: str) -> dict[str, DeltaGenerator]:
    fold = st.sidebar.expander(label, key=f"fold-{name}", on_change="rerun")
    return {name: fold} if fold.open else {}


def _language_switch() -> None:
    def changes(code: str) -> Mapping[str, object]:
        st.session_state["lang-chosen"] = True
        return {"lang": code}

    st.segmented_control(
        _("Language"),
        list(LANGUAGES),
        format_func=LANGUAGES.__getitem__,
        required=True,
        label_visibility="collapsed",
        size="small",
        **controls.bound("lang", language.get(), changes),
    )


@contextmanager
def section() -> Iterator[None]:
    """A part of the page that may end early with a message, without taking the rest with it."""
    try:
        yield
    except UserError as problem:
        st.warning(plain(problem))
    except Stopped:
        pass
