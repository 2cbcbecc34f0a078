"""Coming to a page by the menu: it gets back the settings that it last had, on the data that is in use."""

from collections.abc import Collection

import streamlit as st

from lib.ui import link, picker, ratings_source, sources
from lib.ui.image_source import IMAGES
from lib.ui.link import Params
from lib.ui.runtime import internals, session

# Pages that do the same job work on the same columns.
JOBS = (("svm", "grid_search"), ("kmeans", "mean_shift", "agglomerative", "dbscan", "compare"))
COLUMNS = ("target", "features")


def _family(path: str) -> picker.Family | None:
    return {"home": None, "quantization": IMAGES, "recommender": ratings_source.FAMILY}.get(path, sources.TABLES)


def _part(params: Params, names: Collection[str]) -> Params:
    return {name: values for name, values in params.items() if name in names}


def _without(params: Params, names: Collection[str]) -> Params:
    return {name: values for name, values in params.items() if name not in names}


def wanted_link(path: str) -> Params:
    """The link that this page should have. It differs from the address only just after the menu was used."""
    given, last_page = link.everything(), st.session_state.get("page")
    st.session_state["page"] = path
    by_menu = last_page not in (None, path) and not set(given) - {"lang"} and not internals.came_by_history()
    if last_page != path and not by_menu and not internals.came_by_history():
        picker.link_opened(given)
    return _restored(path) | given if by_menu else given


def remember(path: str) -> None:
    """Note the page's link. The latest page comes last."""
    links = session.current().visit.topic("links")
    links.pop(path, None)
    links[path] = _without(link.everything(), ["lang"])


def _restored(path: str) -> Params:
    links, family = session.current().visit.topic("links"), _family(path)
    restored: Params = links.get(path, {})
    relatives = [other for other in links if _family(other) is family]
    if family is None or not relatives:
        return restored
    latest = links[relatives[-1]]
    if latest.get("data", [""])[0] in (picker.UPLOAD, *family.own):
        if not _same_data(latest, restored):
            restored = _without(restored, [*family.tied, *family.in_units, "lesson"])
        naming = ["data", "file", *family.reading]
        restored = _without(restored, naming) | _part(latest, naming)
    colleagues = [other for other in relatives if any(path in job and other in job for job in JOBS)]
    if colleagues and "data" in restored and _same_data(links[colleagues[-1]], restored):
        restored = _without(restored, COLUMNS) | _part(links[colleagues[-1]], COLUMNS)
    return restored


def _same_data(first: Params, second: Params) -> bool:
    naming = ("data", "file", "sheet")
    return _part(first, naming) == _part(second, naming)
