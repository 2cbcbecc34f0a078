"""The panels of the recommender: the choice of data, the visitor's own ratings, and the downloads."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import streamlit as st

from lib.analysis.own_data import TITLES
from lib.analysis.recommender import takeaway
from lib.analysis.recommender.inputs import SAMPLES
from lib.data.files import File
from lib.data.ratings import Ratings, movielens
from lib.i18n import _
from lib.ml.recommender import everyone
from lib.ml.recommender.search import find_items
from lib.ui.runtime import session
from lib.ui.shell import downloads, layout, picker, widgets
from lib.ui.shell.screen import Shown
from lib.ui.text import note, plain
from lib.work.actions import Rate, Set, UseFile
from lib.work.state import file_name, last, only

OFFERED = 10
STARS = 5


def choose() -> Ratings | None:
    """Draws the picker. Returns the user's own ratings, or None for a sample."""
    labels, place = {id: _(label) for id, label in SAMPLES.items()}, layout.current().places["data"]
    formats = _(
        "A table with a user and an item in each row, and perhaps a rating or a quantity. Shopping baskets, a grid "
        "of ratings, JSON and MovieLens zips are read too."
    )
    try:
        found: Ratings | None = picker.pick(_("Upload ratings or purchases"), formats, labels)[1]
    finally:
        with place:  # A link to a MovieLens screen ends the page early, and this button is then the way on.
            _fetch_button()
    if found and found.unsure and not only(session.work().params, "user_column", "item_column", "rating_column"):
        with place:
            note(_("The column names do not say which holds the users and which the items. Check these guesses."))
    if found:
        _offer_titles(found)
    return found


def _fetch_button() -> None:
    visit = session.current().visit

    def fetch(press: downloads.Press) -> None:
        with layout.current().places["status"], st.spinner(_("Fetching MovieLens from GroupLens…")):
            file = File.of(movielens.NAME, movielens.fetch(movielens.URL))
            visit.attempt(UseFile("ratings", file.digest), file)
            press.done = True
        st.rerun()

    credit = _(
        "Downloads ml-latest-small (1 MB, 100,836 real film ratings) from GroupLens at the University of "
        "Minnesota. Its terms allow research, but no commercial use."
    )
    if not (held := visit.file("ratings")) or held.name != movielens.NAME:
        downloads.pressed(
            _("Fetch MovieLens"), "fetch", fetch, icon=":material/cloud_download:", help=credit, type="tertiary"
        )


def _offer_titles(found: Ratings) -> None:
    visit = session.current().visit

    def renaming(attempt: UseFile) -> UseFile:
        """The visitor's own ratings follow their items to the new names."""
        names = dict(zip(found.frame["item"], picker.data_after(attempt).frame["item"], strict=True))
        parts = (text.partition(":") for text in visit.work.params.get("rated", []))
        rated = [f"{number}:{names.get(item, item)}" for number, _colon, item in parts]
        return replace(attempt, changes={"item": names.get(last(visit.work.params, "item")), "rated": rated or None})

    numbered = not visit.file(TITLES) and found.frame["item"].str.isdigit().all()
    if (place := layout.current().places.get("data" if numbered else "more")) is not None:
        with place:
            note(numbered and _("The items are bare numbers. Add a file of titles to see their names."))
            picker.offer(
                TITLES, _("Upload titles"), _("A table of item ids and titles, such as MovieLens's movies.csv.")
            )
            if digest := visit.work.files.get(TITLES):
                label = plain(_("Remove “{name}”", name=file_name(digest)))
                st.button(label, type="tertiary", on_click=visit.attempt, args=(UseFile(TITLES, None),))
    picker.finish(TITLES, renaming)


def offer_rating(screen: Shown) -> None:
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


def offer_downloads(screen: Shown) -> None:
    """The list on the screen, and every user's."""
    advice = screen.result.model.advice
    with st.expander(_("Download the lists"), icon=":material/download:"):
        this, all_users = st.columns(2)
        # The top of the tab is out of sight from here, so progress and Cancel go under the buttons.
        screen.compute.waiting.place = st.container()
        with this:
            note(_("The list on the screen, with reasons."))
            downloads.table_buttons(lambda: everyone.list_of(advice), "list")
        with all_users:
            note(_("Every user's top ten, with reasons."))
            downloads.table_buttons(lambda: takeaway.everyones_lists(advice.model, screen.compute), "all-lists")
