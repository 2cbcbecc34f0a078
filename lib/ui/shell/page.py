"""The shell of a page: its title, its sidebar, and the places for what follows."""

import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.analysis.assumptions import Undecided
from lib.analysis.blocks import Buttons
from lib.analysis.catalogue import MENU, PAGES
from lib.analysis.settings import Choice, Flag
from lib.errors import UserError
from lib.i18n import LANGUAGES, _, language
from lib.ui.runtime import session
from lib.ui.runtime.compute import InWorkers, Stopped
from lib.ui.runtime.waiting import Waiting
from lib.ui.shell import controls, layout, lesson_card, widgets, work_file
from lib.ui.stage import mounts
from lib.ui.text import plain
from lib.work import actions as do
from lib.work.state import PRESENT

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
    visit = session.current().visit
    # While presenting, all but the picture stands in the sidebar. A phone has no room for one.
    aside = visit.work.is_presenting and path in PAGES and not visit.narrow
    parent = st.sidebar if aside else st
    top = parent.container(horizontal=True, wrap=False, vertical_alignment="center", key="top")
    with top:
        st.title(_(MENU[path].title) if path in MENU else "Fitscope", anchor=False)
        work, pin = (st.container(horizontal=True, wrap=False, width="content", key=key) for key in ("work", "pins"))
        _offer_presenting()
    card = parent.container(key="card") if aside else None
    places = {name: st.container(key=name) for name in ("status", "strip")} | {"pin": pin}
    places |= {"head": parent.container(key="head"), "tabs": st.container(key="tabs")}
    if path in PAGES:
        places |= _sidebar(path, aside, places["status"])
    with st.sidebar if aside else top:
        look = {"label_visibility": "collapsed", "size": "small"}
        widgets.in_a_row(_("Language"), LANGUAGES, language.get(), lambda code: do.Set({"lang": code}), **look)
    layout.use(layout.Layout(places, InWorkers(Waiting(places["status"]))))
    with card or places["status"]:
        lesson_card.show(path)
    controls.read(LANGUAGE)
    controls.read(Flag(id=PRESENT))
    with work:
        _about_the_work()


def _offer_presenting() -> None:
    button = partial(widgets.button, type="tertiary")
    if session.work().is_presenting:
        button(_("Stop presenting"), do.Set({PRESENT: None}), key="presenting", icon=":material/close_fullscreen:")
    else:
        why = _("A large picture and large type. PageDown and PageUp go through the lessons, and Escape stops.")
        button(_("Present"), do.Set({PRESENT: "true"}), key="present", icon=":material/co_present:", help=why)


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


def _sidebar(path: str, controls_first: bool, top: DeltaGenerator) -> dict[str, DeltaGenerator]:
    """The places of the controls.

    On a phone the sidebar is closed, so what a page is for stands outside it: the table page's uploader at the `top`,
    and any other page's main controls below its picture.
    """
    narrow = session.current().visit.narrow
    data_parent = top if narrow and path == "table" else st.sidebar
    main_parent = st if narrow and path != "table" else st.sidebar
    parameters, named = PAGES[path].analysis.parameters.values(), controls.named_by_lesson()
    first = ("of the tab", "main") if controls_first else ()
    places = {name: st.sidebar.container(key=f"presented-{name}") for name in first}
    places["data"] = data_parent.container(key="data" if named is None or "data" in named else "unseen-data")
    if named is None and any(setting.place == "columns" for setting in parameters):
        places |= _fold("columns", _("Columns"))
    if not controls_first:
        places["main"] = main_parent.container(key="main-controls")
    if named is None:
        places |= _fold("more", _("More"))
    cookbook = {setting.id: setting.cookbook for setting in parameters if setting.cookbook is not None}
    if "more" in places and len(cookbook) > 1:
        why = _(
            "Uses the settings of Prateek Joshi's Python Machine Learning Cookbook, so that the book's data files "
            "give the book's numbers."
        )
        with places["more"]:
            widgets.button(_("Cookbook settings"), do.Set(cookbook), help=why)
    return places


def _fold(name: str, label: str) -> dict[str, DeltaGenerator]:
    fold = st.sidebar.expander(label, key=f"fold-{name}", on_change="rerun")
    return {name: fold} if fold.open else {}


@contextmanager
def section() -> Iterator[None]:
    """A part of the page that may end early with a message, without taking the rest with it."""
    try:
        yield
    except Undecided as undecided:
        st.info(plain(undecided))
        mounts.show([Buttons(undecided.choices)], "question")
    except UserError as problem:
        st.warning(plain(problem))
    except Stopped:
        pass
