"""Where the ratings come from: a sample, an upload with its reading options, or GroupLens."""

from dataclasses import replace

import streamlit as st

from lib.analysis.own_data import TITLES
from lib.analysis.recommender.inputs import SAMPLES
from lib.data.files import File
from lib.data.ratings import Ratings, movielens
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import downloads, layout, picker
from lib.ui.text import note, plain
from lib.work.actions import UseFile
from lib.work.state import file_name, last, only


def choose() -> Ratings | None:
    """Draws the picker. Returns the user's own ratings, or None for a sample."""
    labels, place = {id: _(label) for id, label in SAMPLES.items()}, layout.current().places["data"]
    formats = _(
        "A table of users and items, with or without a rating or count; or a matrix, nested JSON or a MovieLens zip."
    )
    try:
        found: Ratings | None = picker.pick(_("Upload ratings or purchases"), formats, labels)[1]
    finally:
        with place:  # A link to a MovieLens screen ends the page early, and this button is then the way on.
            _fetch_button()
    if found and found.unsure and not only(session.work().params, "user_column", "item_column", "rating_column"):
        with place:
            note(_("The header does not say which column is which. Check these guesses."))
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
