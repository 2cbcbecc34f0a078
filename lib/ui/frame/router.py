"""Navigation and language. Runs the chosen page."""

import gc
import threading
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st
from threadpoolctl import threadpool_limits

from lib import i18n
from lib.analysis import gestures
from lib.analysis.catalogue import MENU, PAGES, TOOLS
from lib.analysis.settings import Number
from lib.analysis.sources import DRAWING, UPLOAD
from lib.i18n import _
from lib.ui.frame import arrival, controls, downloads, link, page
from lib.ui.runtime import internals, jobs, memory, session
from lib.ui.stage import component, keeper
from lib.ui.tables import sketchpad

SCRIPTS = page.APP.with_name("pages")
STYLE = "".join(
    sheet.read_text(encoding="utf-8")
    for sheet in (Path(__file__).with_name("style.css"), component.FOLDER / "pins.css")
)
# Inline, because Streamlit fetches a Material icon for the tab from Google.
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="4" cy="5" r="3" fill="#1f83c4"/>'
    '<circle cx="12" cy="11" r="3" fill="#e69f00"/><path d="M3 15 13 1" stroke="#737c88" stroke-width="1.5"/></svg>'
)


@cache
def _warm_up() -> None:
    for prepare in (jobs.queue.pool.running, component.bundle_vega):
        threading.Thread(target=prepare, daemon=True).start()
    # Imported modules are never garbage, and scanning them is most of what a collection costs.
    gc.freeze()
    # Idle BLAS threads spin after even a small product, on the cores that workers need.
    threadpool_limits(1)
    memory.release_large_blocks_at_once()


def _language() -> str:
    """From the link, else as chosen earlier in the visit, else the browser's."""
    browser = (st.context.locale or "en")[:2].lower()
    wishes = [st.query_params.get("lang", "").lower(), st.session_state.get("lang"), browser, "en"]
    st.session_state["lang"] = code = next(wish for wish in wishes if wish in i18n.LANGUAGES)
    return code


def _menu() -> dict[str, list[Any]]:
    menu = {"": [st.Page(SCRIPTS / "home.py", title=_("Home"), url_path="home", default=True)]}
    for entry in MENU.values():
        made = st.Page(SCRIPTS / f"{entry.path}.py", title=_(entry.title), url_path=entry.path)
        menu.setdefault(entry.section and _(entry.section), []).append(made)
    return menu


def _hear(path: str, message: dict[str, Any]) -> bool:
    """Act on one message from the browser. A run of the page declines none."""
    match message:
        case {"kind": "hello"}:
            keeper.greet(message)
        case {"kind": "saved", "id": id}:
            downloads.saved(id)
        case {"kind": "resize", "narrow": narrow}:
            st.session_state["narrow"] = narrow
        case {"kind": "set", "changes": changes}:
            link.write(changes)
        case {"kind": "type", "id": id, "text": text} if path in PAGES:
            if isinstance(setting := PAGES[path].analysis.parameters.get(id), Number):
                link.write(controls.typed(setting, text))
        case {"kind": "gesture", "gesture": gesture} if "gestures" in gesture:
            if not sketchpad.takes(gesture):
                link.write(gestures.changes(link.everything(), gesture))
    return True


def _settle_link(path: str) -> bool:
    """Hear the browser and bring the link up to date. Returns False if the page must wait for the browser's answer."""
    changed_page = st.session_state.get("page") not in (None, path)
    if changed_page or internals.came_by_history():
        link.trust_address()
    keeper.hear(partial(_hear, path))
    wanted = arrival.wanted_link(path)
    if i18n.language.get() != "en" or "lang-chosen" in st.session_state:
        wanted.setdefault("lang", [i18n.language.get()])
    if changed_page and wanted != link.everything():
        keeper.mount(needs_visit=False, redirect=(path if path in MENU else "", wanted))
        return False
    if wanted != link.everything():
        link.write(wanted)
    personal = path in TOOLS or st.query_params.get("data") in (UPLOAD, DRAWING)
    needs_visit = personal and not session.current().greeted
    if not needs_visit:
        arrival.remember(path)
        downloads.drop_outdated(path)
    keeper.mount(needs_visit=needs_visit, redirect=None)
    return not needs_visit


def main() -> None:
    _warm_up()
    i18n.language.set(_language())
    st.session_state.setdefault("narrow", "Mobi" in st.context.headers.get("User-Agent", ""))
    chosen = st.navigation(_menu(), position="top")
    st.set_page_config(page_title=f"{chosen.title} · Fitscope", page_icon=ICON, layout="wide")
    st.html(f"<style>:root {{ --upload: '{_('Upload')}'; }} {STYLE}</style>")
    if not _settle_link(chosen.url_path or "home"):
        return
    token = page.routed.set(True)
    try:
        with session.current().running(), page.section():
            chosen.run()
    finally:
        page.routed.reset(token)
