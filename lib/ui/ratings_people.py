"""Choosing whom to recommend for: a user in the data, or the visitor, who rates a few items."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import streamlit as st

from lib.i18n import _
from lib.ml import rating_matrix
from lib.ml.rating_matrix import RatingMatrix
from lib.settings import Setting, as_text
from lib.ui import controls, link, page, run

# A longer list would slow every redraw, so beyond this a user is typed.
MOST_LISTED = 2000
OFFERED = 10
STARS = 5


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


def own_ratings(matrix: RatingMatrix) -> dict[str, float]:
    """The visitor's ratings, which the link keeps as `rated=4:Title`."""
    rated = {}
    given = st.query_params.get_all("rated")
    for text in given:
        number, _colon, item = text.partition(":")
        rating = pd.to_numeric(number, errors="coerce")
        if item in matrix.items and matrix.low <= rating <= matrix.high:
            rated[item] = float(rating)
        else:
            notice = _("“{value}” in the link is not a rating of an item in this data.", value=text[:60])
            run.slot("status").warning(run.plain(notice))
    if len(rated) < len(given):
        link.write({"rated": [f"{as_text(rating)}:{item}" for item, rating in rated.items()] or None})
    return rated


def rating_form(matrix: RatingMatrix, rated: Mapping[str, float]) -> None:
    """Stars for the best-known items, or for those that a search finds, and for all that have some."""
    # Half stars are left out, so that a star is a star on MovieLens's scale too.
    lowest = 1 if (matrix.low, matrix.high) == (0.5, STARS) else matrix.low
    levels = np.linspace(lowest, matrix.high, STARS).tolist()
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        words = st.text_input(
            _("Find an item"), placeholder=_("Find an item"), label_visibility="collapsed", key="find-item"
        )
        st.button(_("Clear"), on_click=link.write, args=({"rated": None},), disabled=not rated)
    offered = rating_matrix.most_rated(matrix, OFFERED, words)
    if not offered:
        page.note(_("No item has “{words}” in its name.", words=words))
    with st.container(gap=None, height=340, border=False):
        for item in dict.fromkeys([*offered, *rated]):
            _stars(item, matrix.items.get_loc(item), rated, levels)
    if levels != list(range(1, STARS + 1)):
        page.note(_("One star stands for {low:g}, and five for {high:g}.", low=levels[0], high=levels[-1]))


def _stars(item: str, column: int, rated: Mapping[str, float], levels: list[float]) -> None:
    def changes(star: int | None) -> Mapping[str, object]:
        # From the link as it is now: a quick second click may come before the page has been drawn again.
        others = [text for text in st.query_params.get_all("rated") if text.partition(":")[2] != item]
        return {"rated": [*others, *([] if star is None else [f"{as_text(levels[star])}:{item}"])] or None}

    shown = int(np.abs(np.subtract(levels, rated[item])).argmin()) if item in rated else None
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.feedback("stars", **controls.bound(f"stars-{column}", shown, changes))
        st.text(item, width="stretch")
