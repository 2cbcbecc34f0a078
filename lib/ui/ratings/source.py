"""Where the ratings come from: a sample, an upload with its reading options, or GroupLens."""

from functools import partial

import streamlit as st

from lib.analysis.form import Form
from lib.analysis.recommender.inputs import SAMPLES, Layout
from lib.data.files import File
from lib.data.ratings import Ratings, Reading, movielens, read_ratings, with_titles
from lib.errors import UserError
from lib.i18n import N_, _
from lib.ui.frame import controls, layout, link, picker
from lib.ui.frame.text import note, plain
from lib.ui.ratings import stars
from lib.ui.runtime import session

FAMILY = picker.Family(
    "ratings",
    lambda file, params: picker.read(file, read_ratings),
    N_("Upload ratings or purchases"),
    N_("A table of users and items, with or without a rating or count; or a matrix, nested JSON or a MovieLens zip."),
)


def choose() -> Ratings | None:
    """Draws the picker. Returns the user's own ratings, or None for a sample."""
    try:
        found: Ratings | None = picker.pick(FAMILY, {id: _(label) for id, label in SAMPLES.items()})[1]
    finally:
        # A link to a MovieLens screen ends the page early, and this button is then the way on.
        with layout.current().places["data"]:
            _fetch_button()
    stars.bring_back()
    if found is None or (file := picker.held(FAMILY)) is None:
        return None
    form = Form(link.everything(), show=partial(controls.draw_in_place, slider=controls.draw))
    reading = form.read(Layout, found).beyond(found.reading)
    controls.give_notices(form)
    if found.unsure and not link.only("user_column", "item_column", "rating_column"):
        with layout.current().places["data"]:
            note(_("The header does not say which column is which. Check these guesses."))
    if reading != Reading():
        found = picker.read(file, read_ratings, reading)
    return _with_titles(found, _titles(found))


def _with_titles(found: Ratings, titles: File | None) -> Ratings:
    return picker.read(titles, partial(with_titles, found)) if titles else found


def _fetch_button() -> None:
    held = picker.held(FAMILY)
    if held and held.name == movielens.NAME:
        return
    credit = _(
        "Downloads ml-latest-small (1 MB, 100,836 real film ratings) from GroupLens at the University of "
        "Minnesota. Its terms allow research, but no commercial use."
    )
    if not st.button(_("Fetch MovieLens"), icon=":material/cloud_download:", help=credit, type="tertiary"):
        return
    try:
        with layout.current().places["status"], st.spinner(_("Fetching MovieLens from GroupLens…")):
            picker.offer(FAMILY, File.of(movielens.NAME, movielens.fetch(movielens.URL)))
    except UserError as problem:
        layout.fail(problem)
    else:
        st.rerun()


def _titles(found: Ratings) -> File | None:
    """The file of titles for these ratings. It stays when a file of the same name replaces them."""
    visit = session.current().visit
    titles = visit.files.get("titles") if visit.topic("files").get("titled") == found.name else None
    numbered = not titles and found.frame["item"].str.isdigit().all()
    if (place := layout.current().places.get("data" if numbered else "more")) is None:
        return titles
    with place:
        if numbered:
            note(_("The items are bare numbers. Add a file of titles to see their names."))
        explanation = _("A table of item ids and titles, such as MovieLens's movies.csv.")
        picker.uploader("titles", _("Upload titles"), explanation, partial(visit.files.__setitem__, "titles/offered"))
        if titles and st.button(plain(_("Remove “{name}”", name=titles.name)), type="tertiary"):
            _change_titles(found, titles, None)
    if offered := visit.files.get("titles/offered"):
        try:
            _change_titles(found, titles, offered)
        except UserError as problem:
            del visit.files["titles/offered"]
            layout.warn(problem)
    return titles


def _change_titles(found: Ratings, old: File | None, new: File | None) -> None:
    """Put other titles in force. The visitor's own ratings follow their items to the new names."""
    before, after = _with_titles(found, old), _with_titles(found, new)
    visit = session.current().visit
    visit.files.pop("titles/offered", None)
    visit.files.pop("titles", None)
    if new:
        visit.files["titles"], visit.topic("files")["titled"] = new, found.name
    names = dict(zip(before.frame["item"], after.frame["item"], strict=True))
    link.write({"item": names.get(st.query_params.get("item"))})
    stars.rename_items(names)
    st.rerun()
