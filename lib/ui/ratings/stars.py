"""The visitor's own ratings: the stars or ticks that give them, and keeping them for each set of data."""

from collections.abc import Mapping

import numpy as np
import streamlit as st

from lib.analysis.catalogue import PAGES
from lib.formats import as_text
from lib.i18n import _
from lib.ml.recommender.search import find_items
from lib.ui.frame import controls, link
from lib.ui.frame.screen import Screen
from lib.ui.frame.text import note, plain
from lib.ui.runtime import session

OFFERED = 10
STARS = 5


def _shelf() -> str:
    """The name under which the visit keeps the visitor's ratings of the data in use."""
    return st.query_params.get("file") or st.query_params.get("data", PAGES["recommender"].analysis.sample)


def _kept() -> list[str]:
    return session.current().visit.topic("rated").get(_shelf(), [])


def _in_force() -> list[str]:
    """The link's ratings, each written as `rated=4:Title`, or else those that the visitor gave earlier."""
    return link.everything().get("rated") or _kept()


def _keep(texts: list[str]) -> Mapping[str, object]:
    """Make these the visitor's ratings. Returns the changes to the link."""
    session.current().visit.topic("rated")[_shelf()] = texts
    return {"rated": texts or None}


def rename_items(names: Mapping[str, str]) -> None:
    parts = (text.partition(":") for text in _in_force())
    link.write(_keep([f"{number}:{names.get(item, item)}" for number, _colon, item in parts]))


def bring_back() -> None:
    """Put the ratings that the visitor gave to this data earlier into the link, unless it has its own."""
    if st.query_params.get("visitor") == "true" and "rated" not in st.query_params and _kept():
        link.write({"rated": _kept()})


def _remove_all() -> None:
    st.session_state["removed-ratings"] = (_shelf(), _in_force())
    link.write(_keep([]))


def form(screen: Screen) -> None:
    """Stars or tick boxes for the best-known items, or for those that a search finds, and for all that are rated."""
    matrix, rated = screen.result.model.advice.model.matrix, screen.result.model.rated
    # Half stars are left out, so that a star is a star on MovieLens's scale too.
    lowest = 1 if (matrix.low, matrix.high) == (0.5, STARS) else matrix.low
    levels = np.linspace(lowest, matrix.high, STARS).tolist()
    words = st.text_input(
        _("Find an item"), placeholder=_("Find an item"), label_visibility="collapsed", key="find-item"
    )
    offered = find_items(matrix, words, OFFERED)
    if not offered:
        note(_("No item has “{words}” in its name.", words=words))
    with st.container(gap=None, height=340, border=False):
        for item in dict.fromkeys([*offered, *rated]):
            if matrix.is_log:
                _tick_box(item, matrix.items.get_loc(item), rated, matrix.top)
            else:
                _stars(item, matrix.items.get_loc(item), rated, levels)
    if not matrix.is_log and levels != list(range(1, STARS + 1)):
        note(_("One star stands for {low:g}, and five for {high:g}.", low=levels[0], high=levels[-1]))
    shelf, removed = st.session_state.get("removed-ratings", ("", []))
    if rated:
        st.button(
            _("Untick all") if matrix.is_log else _("Remove all my ratings"), type="tertiary", on_click=_remove_all
        )
    elif shelf == _shelf() and removed:
        label = _("Tick them again") if matrix.is_log else _("Bring my ratings back")
        st.button(label, type="tertiary", on_click=lambda: link.write(_keep(removed)))


def _rate(item: str, rating: float | None) -> Mapping[str, object]:
    """Give an item this rating, or none. Returns the changes to the link."""
    # From the link as it is now: a quick second click may come before the page has been drawn again.
    others = [text for text in _in_force() if text.partition(":")[2] != item]
    return _keep(others if rating is None else [*others, f"{as_text(rating)}:{item}"])


def _tick_box(item: str, column: int, rated: Mapping[str, float], count: float) -> None:
    keywords = controls.bound(f"tick-{column}", item in rated, lambda ticked: _rate(item, count if ticked else None))
    st.checkbox(plain(item), **keywords)


def _stars(item: str, column: int, rated: Mapping[str, float], levels: list[float]) -> None:
    def changes(star: int | None) -> Mapping[str, object]:
        return _rate(item, None if star is None else levels[star])

    shown = int(np.abs(np.subtract(levels, rated[item])).argmin()) if item in rated else None
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.feedback("stars", **controls.bound(f"stars-{column}", shown, changes))
        st.text(item, width="stretch")
