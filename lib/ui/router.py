"""Navigation and language. Runs the chosen page."""

import gc
import threading
from functools import cache
from pathlib import Path

import streamlit as st
from threadpoolctl import threadpool_limits

from lib import i18n
from lib.i18n import N_, _
from lib.ui import arrival, downloads, link, pacing, page, run
from lib.ui.runtime import internals, jobs, session
from lib.ui.stage import keeper

PAGES = Path(__file__).parent.parent.parent / "pages"
# Inline, because Streamlit fetches a Material icon for the tab from Google.
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="4" cy="5" r="3" fill="#1f83c4"/>'
    '<circle cx="12" cy="11" r="3" fill="#e69f00"/><path d="M3 15 13 1" stroke="#737c88" stroke-width="1.5"/></svg>'
)
LISTENERS = {"hello": keeper.greet, "saved": downloads.saved, "wake": lambda message: None}
SECTIONS = {
    "": {"home": N_("Home"), "table": N_("Your table")},
    N_("Predict"): {
        "svm": N_("SVM classification"),
        "grid_search": N_("Grid search"),
        "svr": N_("SVM regression"),
    },
    N_("Clustering"): {
        "kmeans": N_("K-means"),
        "mean_shift": N_("Mean shift"),
        "agglomerative": N_("Agglomerative clustering"),
        "dbscan": N_("DBSCAN"),
        "compare": N_("Compare clusterers"),
    },
    N_("Apply"): {"quantization": N_("Image quantization"), "recommender": N_("Recommender")},
}


@cache
def _warm_up() -> None:
    pacing.install()
    threading.Thread(target=jobs.queue.pool.running, daemon=True).start()
    # Imported modules are never garbage, and scanning them is most of what a collection costs.
    gc.freeze()
    # Idle BLAS threads spin after even a small product, on the cores that workers need.
    threadpool_limits(1)


def _language() -> str:
    """From the link, else as chosen earlier in the visit, else the browser's."""
    browser = (st.context.locale or "en")[:2].lower()
    wishes = [st.query_params.get("lang", "").lower(), st.session_state.get("lang"), browser, "en"]
    st.session_state["lang"] = code = next(wish for wish in wishes if wish in i18n.LANGUAGES)
    return code


def _open(path: str) -> bool:
    """Hear the browser and settle the link. Returns False if the page has to wait for the browser's answer."""
    changed_page = st.session_state.get("page") not in (None, path)
    if changed_page or internals.came_by_history():
        link.trust_address()
    for message in keeper.messages():
        LISTENERS[message["kind"]](message)
    wanted = arrival.wanted_link(path)
    if i18n.language.get() != "en" or "lang-chosen" in st.session_state:
        wanted.setdefault("lang", [i18n.language.get()])
    if changed_page and wanted != link.everything():
        keeper.mount(needs_visit=False, redirect=("" if path == "home" else path, wanted))
        return False
    if wanted != link.everything():
        link.write(wanted)
    needs_visit = not session.current().greeted and st.query_params.get("data") in ("upload", "drawing")
    if not needs_visit:
        arrival.remember(path)
        downloads.drop_outdated(path)
    keeper.mount(needs_visit=needs_visit, redirect=None)
    return not needs_visit


def main() -> None:
    _warm_up()
    i18n.language.set(_language())
    menu = {
        section and _(section): [
            st.Page(PAGES / f"{path}.py", title=_(title), url_path=path, default=path == "home")
            for path, title in titles.items()
        ]
        for section, titles in SECTIONS.items()
    }
    chosen = st.navigation(menu, position="top")
    st.set_page_config(page_title=f"{chosen.title} · Fitscope", page_icon=ICON, layout="wide")
    path = chosen.url_path or "home"
    page.style()
    if not _open(path):
        return
    token = run.current.set(run.Run(path))
    try:
        with session.current().running(), page.section(fallback=True):
            chosen.run()
        run.catch_up()
    except Exception:  # Even then, the controls offer a way out. Streamlit's rerun and stop are not caught.
        run.catch_up()
        raise
    finally:
        run.current.reset(token)
