"""The shell of a page: its title, its sidebar, and the places for what follows."""

import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.analysis.assumptions import Question
from lib.analysis.blocks import Buttons
from lib.analysis.catalogue import MENU, PAGES
from lib.analysis.settings import Choice
from lib.errors import UserError
from lib.export import frames
from lib.i18n import LANGUAGES, _, language
from lib.ui.runtime import session
from lib.ui.runtime.compute import InWorkers, Stopped
from lib.ui.runtime.waiting import Waiting
from lib.ui.shell import controls, layout, lesson_card, widgets, work_file
from lib.ui.stage import mounts
from lib.ui.text import plain
from lib.work import actions as do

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
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="top"):
        st.title(_(MENU[path].title) if path in MENU else "Fitscope", anchor=False)
        work, pin = (st.container(horizontal=True, wrap=False, width="content") for _part in range(2))
        look = {"label_visibility": "collapsed", "size": "small"}
        widgets.in_a_row(_("Language"), LANGUAGES, language.get(), lambda code: do.Set({"lang": code}), **look)
    places = {name: st.container(key=name) for name in ("status", "strip", "head", "tabs")} | {"pin": pin}
    if path in PAGES:
        places |= _sidebar(path)
    layout.use(layout.Layout(places, InWorkers(Waiting(places["status"]))))
    with places["status"]:
        lesson_card.show(path)
    controls.read(LANGUAGE)
    with work:
        _about_the_work()


def _about_the_work() -> None:
    visit = session.current().visit
    if visit.work.refusal:
        layout.warn(visit.work.refusal)
    if visit.problem:
        layout.fail(visit.problem)
    if not visit.can_store and not visit.work.is_empty:
        layout.warn(_("This browser's storage is full or switched off. Press “Save work” before you leave."))
    if visit.work.undo:
        why = _("Bring back what was last removed or replaced.")
        widgets.button(_("Undo"), do.Undo(), key="undo", icon=":material/undo:", help=why, type="tertiary")
    if not visit.work.is_empty:
        work_file.offer_saving()


def _sidebar(path: str) -> dict[str, DeltaGenerator]:
    """On a phone the sidebar covers the picture, so the main controls stand below that instead."""
    parameters, named = PAGES[path].analysis.parameters.values(), controls.named_by_lesson()
    places = {"data": st.sidebar.container(key="data" if named is None or "data" in named else "unseen-data")}
    if named is None and any(setting.place == "columns" for setting in parameters):
        places |= _fold("columns", _("Columns"))
    main_parent = st if session.current().visit.narrow and path != "table" else st.sidebar
    places["main"] = main_parent.container(key="main-controls")
    if named is None:
        places |= _fold("more", _("More"))
    course = {setting.id: setting.course for setting in parameters if setting.course is not None}
    if "more" in places and len(course) > 1:
        why = _(
            "Uses the settings of Prateek Joshi's Python Machine Learning Cookbook, so that the book's data files "
            "give the book's numbers."
        )
        with places["more"]:
            widgets.button(_("Cookbook settings"), do.Set(course), help=why)
    return places


def _fold(name: str, label: str) -> dict[str, DeltaGenerator]:
    fold = st.sidebar.expander(label, key=f"fold-{name}", on_change="rerun")
    return {name: fold} if fold.open else {}


@contextmanager
def section() -> Iterator[None]:
    """A part of the page that may end early with a message, without taking the rest with it."""
    try:
        yield
    except Question as question:
        st.info(plain(question))
        mounts.still(frames.panel([Buttons(question.choices)]), "question")
    except UserError as problem:
        st.warning(plain(problem))
    except Stopped:
        pass
