"""Navigation and language. Runs the chosen page."""

import gc
import threading
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from threadpoolctl import threadpool_limits

from lib import i18n
from lib.analysis.catalogue import MENU, TOOLS
from lib.analysis.sources import DRAWING, UPLOAD
from lib.i18n import _
from lib.ml.supervised.solver import fitting
from lib.ui.runtime import jobs, memory, session
from lib.ui.runtime.visit import Visit
from lib.ui.shell import page
from lib.ui.stage import component, messages
from lib.work.change import begin
from lib.work.state import HOME, last

SCRIPTS = page.APP.with_name("pages")
STYLE = "".join(
    sheet.read_text(encoding="utf-8")
    for sheet in (Path(__file__).with_name("style.css"), component.FOLDER / "pins.css")
)
PRESENTING = f"@media (min-width: 769px) {{ {Path(__file__).with_name('present.css').read_text(encoding='utf-8')} }}"
# Inline, because Streamlit fetches a Material icon for the tab from Google.
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="4" cy="5" r="3" fill="#1f83c4"/>'
    '<circle cx="12" cy="11" r="3" fill="#e69f00"/><path d="M3 15 13 1" stroke="#737c88" stroke-width="1.5"/></svg>'
)


def _compile_solver() -> None:
    """Unless Numba has kept its loops since they last changed. Only loading Numba could tell for sure."""
    source = Path(fitting.__file__).with_name("pairs.py")
    kept = source.parent.glob("__pycache__/pairs._move_pairs-*.nbc")
    if not any(file.stat().st_mtime > source.stat().st_mtime for file in kept):
        jobs.spare_queue.add(fitting.warm_up, "", True, 60)


@cache
def _warm_up() -> None:
    for prepare in (jobs.queue.pool.running, component.bundle_vega, _compile_solver):
        threading.Thread(target=prepare, daemon=True).start()
    # Imported modules are never garbage, and scanning them is most of what a collection costs.
    gc.freeze()
    # Idle BLAS threads spin after even a small product, on the cores that workers need.
    threadpool_limits(1)
    memory.release_large_blocks_at_once()


def _language(wish: str) -> str:
    """As the link says, or else the browser's."""
    wishes = [wish.lower(), (st.context.locale or "en")[:2].lower(), "en"]
    return next(wish for wish in wishes if wish in i18n.LANGUAGES)


def _menu() -> dict[str, list[Any]]:
    menu = {"": [st.Page(SCRIPTS / "home.py", title=_("Home"), url_path="home", default=True)]}
    for entry in MENU.values():
        made = st.Page(SCRIPTS / f"{entry.path}.py", title=_(entry.title), url_path=entry.path)
        menu.setdefault(entry.section and _(entry.section), []).append(made)
    return menu


def _new_visit(path: str) -> Visit:
    """Only here does the server read the address. From then on, the browser reports where the user goes."""
    params = {name: st.query_params.get_all(name) for name in st.query_params}
    if "lang" not in params and _language("") != "en":
        params["lang"] = [_language("")]
    is_personal = path in TOOLS or last(params, "data").lower() in (UPLOAD, DRAWING)
    return Visit(begin(path, params), "Mobi" in st.context.headers.get("User-Agent", ""), needs_greeting=is_personal)


def main() -> None:
    _warm_up()
    if visit := st.session_state.get("visit"):
        i18n.language.set(_language(last(visit.work.params, "lang")))
        messages.hear(visit)
    i18n.language.set(_language(last(visit.work.params, "lang") if visit else st.query_params.get("lang", "")))
    # On a phone the menu is in the sidebar. Unless it is expanded, it ends in a “View more” that has no translation.
    chosen = st.navigation(_menu(), position="top", expanded=True)
    routed = chosen.url_path or HOME
    visit = st.session_state["visit"] = visit or _new_visit(routed)
    visit.presses = {key: press for key, press in visit.presses.items() if not press.is_outdated(visit.work.screen)}
    st.set_page_config(page_title=f"{chosen.title} · Fitscope", page_icon=ICON, layout="wide")
    style = STYLE + PRESENTING if visit.work.is_presenting else STYLE
    st.html(f"<style>:root {{ --upload: '{_('Upload')}'; }} {style}</style>")
    messages.mount(visit, routed)
    if visit.needs_greeting or routed != visit.work.path:  # The browser answers, and the page then runs.
        return
    token = page.routed.set(True)
    try:
        with session.current().running(), page.section():
            chosen.run()
    finally:
        page.routed.reset(token)
