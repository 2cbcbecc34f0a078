"""The visitor's own ratings: the stars or ticks that give them."""

from collections.abc import Mapping

import numpy as np
import streamlit as st

from lib.i18n import _
from lib.ml.recommender.search import find_items
from lib.ui.shell import widgets
from lib.ui.shell.screen import Shown
from lib.ui.text import note, plain
from lib.work.actions import Rate, Set

OFFERED = 10
STARS = 5


def form(screen: Shown) -> None:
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
                _tick_box(item, rated, matrix.top)
            else:
                _stars(item, rated, levels)
    if not matrix.is_log and levels != list(range(1, STARS + 1)):
        note(_("One star stands for {low:g}, and five for {high:g}.", low=levels[0], high=levels[-1]))
    if rated:
        widgets.button(
            _("Untick all") if matrix.is_log else _("Remove all my ratings"), Set({"rated": []}), type="tertiary"
        )


def _tick_box(item: str, rated: Mapping[str, float], count: float) -> None:
    keywords = widgets.bound(f"tick-{item}", item in rated, lambda ticked: Rate(item, count if ticked else None))
    st.checkbox(plain(item), item in rated, **keywords)


def _stars(item: str, rated: Mapping[str, float], levels: list[float]) -> None:
    shown = int(np.abs(np.subtract(levels, rated[item])).argmin()) if item in rated else None
    keywords = widgets.bound(f"stars-{item}", shown, lambda star: Rate(item, None if star is None else levels[star]))
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.feedback("stars", default=shown, **keywords)
        st.text(item, width="stretch")
