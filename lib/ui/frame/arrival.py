"""Coming to a page by the menu: it gets back the settings that it last had, on the data that is in use."""

from collections.abc import Collection

import streamlit as st

from lib.analysis import catalogue
from lib.analysis.catalogue import PAGES
from lib.analysis.settings import Params
from lib.analysis.sources import DRAWING, UPLOAD
from lib.data import courses
from lib.ui.frame import link, picker
from lib.ui.runtime import internals, session

COLUMNS = ("target", "features", "without", "split", "group")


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
    links = session.current().visit.topic("links")
    families = {other: PAGES[other].analysis.family for other in [*links, path] if other in PAGES}
    restored: Params = links.get(path, {})
    if path not in families:
        return restored
    family = families[path]
    relatives = [links[other] for other in links if other in families and families[other].data == family.data]
    if relatives and relatives[-1].get("data", [""])[0] in (UPLOAD, DRAWING, *courses.served().data):
        if not _same_data(relatives[-1], restored):
            restored = _without(restored, [*catalogue.scoped(family.data, "names", "units"), "lesson", "idea"])
        naming = ["data", "file", *catalogue.scoped(family.data, "reading")]
        restored = _without(restored, naming) | _part(relatives[-1], naming)
    task = _task(path, restored)
    colleagues = [links[other] for other in links if other in families and _task(other, links[other]) == task]
    if colleagues and "data" in restored and _same_data(colleagues[-1], restored):
        restored = _without(restored, COLUMNS) | _part(colleagues[-1], COLUMNS)
    return restored


def _task(path: str, params: Params) -> str:
    """The id of the family whose columns a link works on. A search can be for either of two."""
    return params.get("task", [PAGES[path].analysis.family.id])[-1]


def _same_data(first: Params, second: Params) -> bool:
    naming = ("data", "file", "sheet", "per")
    return _part(first, naming) == _part(second, naming)
