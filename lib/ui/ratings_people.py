"""Choosing whom to recommend for: a user in the data, or the visitor, who rates a few items."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import streamlit as st

from lib.i18n import _
from lib.ml.recommender import rating_matrix
from lib.ml.recommender.rating_matrix import RatingMatrix
from lib.settings import Setting, as_text
from lib.ui import controls, link, page, run
from lib.ui.runtime import session

# A longer list would slow every redraw, so beyond this a user is typed.
MOST_LISTED = 2000
OFFERED = 10
STARS = 5
MOST_NOTICES = 2


def user(setting: Setting, matrix: RatingMatrix, default: str | None = None) -> str:
    """One of the users, listed with 2 before 10. The default is the first who has an item left to rate."""
    users = matrix.users
    if len(users) <= MOST_LISTED:
        options = sorted(users, key=lambda name: (len(name), name) if name.isdigit() else (np.inf, name))
        finished = set(users[np.diff(matrix.by_user.indptr) == len(matrix.items)])
        return controls.pick(setting, options, default or min(options, key=finished.__contains__))

    def known(text: str) -> str:
        if text not in users:
            raise ValueError(text)
        return text

    name = link.read(setting.id, known, default or users[0])
    keywords = controls.bound(f"{setting.id}-typed", name, lambda new: {setting.id: new.strip() or None})
    controls.draw(lambda: st.text_input(_(setting.label), help=_(setting.help), **keywords))
    return name


def _shelf() -> str:
    """The name under which the visit keeps the visitor's ratings of the data in use."""
    return st.query_params.get("file") or st.query_params.get("data", "tastes")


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


def own_ratings(matrix: RatingMatrix) -> dict[str, float]:
    """The ratings in force. Those of unknown items stay in the link, since their titles may be uploaded next."""
    rated = {}
    if _in_force() and "rated" not in st.query_params:
        link.write({"rated": _in_force()})
    unknown = []
    for text in _in_force():
        number, _colon, item = text.partition(":")
        rating = pd.to_numeric(number, errors="coerce")
        if item in matrix.items and matrix.low <= rating <= matrix.high:
            rated[item] = float(rating)
        else:
            unknown.append(text)
    for text in unknown[:MOST_NOTICES]:
        notice = _("“{value}” in the link is not a rating of an item in this data.", value=text[:60])
        run.slot("status").warning(run.plain(notice))
    return rated


def _remove_all() -> None:
    st.session_state["removed-ratings"] = (_shelf(), _in_force())
    link.write(_keep([]))


def rating_form(matrix: RatingMatrix, rated: Mapping[str, float]) -> None:
    """Stars for the best-known items, or for those that a search finds, and for all that have some."""
    # Half stars are left out, so that a star is a star on MovieLens's scale too.
    lowest = 1 if (matrix.low, matrix.high) == (0.5, STARS) else matrix.low
    levels = np.linspace(lowest, matrix.high, STARS).tolist()
    words = st.text_input(
        _("Find an item"), placeholder=_("Find an item"), label_visibility="collapsed", key="find-item"
    )
    offered = rating_matrix.most_rated(matrix, OFFERED, words)
    if not offered:
        page.note(_("No item has “{words}” in its name.", words=words))
    with st.container(gap=None, height=340, border=False):
        for item in dict.fromkeys([*offered, *rated]):
            _stars(item, matrix.items.get_loc(item), rated, levels)
    if levels != list(range(1, STARS + 1)):
        page.note(_("One star stands for {low:g}, and five for {high:g}.", low=levels[0], high=levels[-1]))
    shelf, removed = st.session_state.get("removed-ratings", ("", []))
    if rated:
        st.button(_("Remove all my ratings"), type="tertiary", on_click=_remove_all)
    elif shelf == _shelf() and removed:
        st.button(_("Bring my ratings back"), type="tertiary", on_click=lambda: link.write(_keep(removed)))


def _stars(item: str, column: int, rated: Mapping[str, float], levels: list[float]) -> None:
    def changes(star: int | None) -> Mapping[str, object]:
        # From the link as it is now: a quick second click may come before the page has been drawn again.
        others = [text for text in _in_force() if text.partition(":")[2] != item]
        return _keep(others if star is None else [*others, f"{as_text(levels[star])}:{item}"])

    shown = int(np.abs(np.subtract(levels, rated[item])).argmin()) if item in rated else None
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.feedback("stars", **controls.bound(f"stars-{column}", shown, changes))
        st.text(item, width="stretch")
