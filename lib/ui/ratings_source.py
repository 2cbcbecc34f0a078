"""Where the ratings come from: a sample, an upload with its reading options, or GroupLens."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lib.data import rating_samples
from lib.data.files import File
from lib.data.ratings import Ratings, Reading, movielens, read_ratings, with_titles
from lib.data.tables import ENCODINGS
from lib.errors import UserError
from lib.i18n import N_, _
from lib.ml.recommender.rating_matrix import RatingMatrix
from lib.settings import Setting
from lib.ui import controls, link, picker, ratings_people, run
from lib.ui.runtime import session
from lib.ui.runtime.compute import compute

SAMPLES = {"tastes": N_("300 viewers (synthetic)"), "tiny": N_("7 viewers (synthetic)")}
# These name users and items, so they lose their meaning when the file is read another way.
NAMES = ("user", "other", "rated", "place")
LAYOUT = Setting("layout", N_("A row of the file holds"), N_("Change this if users and items are mixed up."))
LAYOUT_LABELS = {"long": N_("One rating"), "users": N_("A user's ratings"), "items": N_("An item's ratings")}
ROLES = (
    Setting("user_column", N_("User column"), N_("Who gave the rating.")),
    Setting("item_column", N_("Item column"), N_("What was rated.")),
    Setting("rating_column", N_("Rating column"), N_("A number: higher is better.")),
)
ENCODING = Setting("encoding", N_("Encoding"), N_("Change this if names look garbled."))
FAMILY = picker.Family(
    "ratings",
    lambda file, params: compute(file.read, read_ratings),
    N_("Upload ratings"),
    N_("A table of user, item and rating, a matrix, nested JSON or a MovieLens zip."),
    tied=(*NAMES, LAYOUT.id, ENCODING.id, *(role.id for role in ROLES)),
)


def ratings() -> Ratings:
    """Draws the picker, and returns what it has chosen."""
    try:
        chosen = picker.pick(FAMILY, {name: _(label) for name, label in SAMPLES.items()}, default="tastes")
    finally:
        # A link to a MovieLens screen ends the page early, and this button is then the way on.
        with run.slot("data"):
            _fetch_button()
    if isinstance(chosen, str):
        return rating_samples.load(chosen)
    found: Ratings = chosen.value
    reading = _reading(found)
    if reading != Reading():
        found = compute(chosen.file.read, read_ratings, reading)
    titles = _titles(found)
    return compute(titles.read, partial(with_titles, found)) if titles else found


def about(found: Ratings, matrix: RatingMatrix) -> list[str]:
    """Small print on the data: its size and scale, where it is from, and what was done in reading it."""
    size = _(
        "{count:,} ratings from {low:g} to {high:g}, by {users:,} users of {items:,} items.",
        count=len(found.frame),
        users=len(matrix.users),
        items=len(matrix.items),
        low=matrix.low,
        high=matrix.high,
    )
    origin = ""
    if not found.reading.layout:
        origin = _("The data is synthetic: the viewers and films are invented.")
    elif found.name == movielens.NAME:
        origin = _("MovieLens is by GroupLens (Harper and Konstan, 2015), for non-commercial use.")
    return [size, origin, *map(str, found.notes)]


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
        with run.slot("status"), st.spinner(_("Fetching MovieLens from GroupLens…")):
            picker.offer(FAMILY, File.of(movielens.NAME, movielens.fetch(movielens.URL)))
    except UserError as problem:
        run.slot("status").error(run.plain(problem))
    else:
        st.rerun()


def _pick(setting: Setting, labels: dict[str, str], default: str) -> str:
    """A choice of how to read the file. Changing it lets go of the names that the old reading gave."""
    options = list(labels)
    value = link.read(setting.id, lambda text: options[options.index(text)], default)
    if controls.visible():
        keywords = controls.bound(setting.id, value, lambda new: {**dict.fromkeys(NAMES), setting.id: new})
        st.selectbox(_(setting.label), options, format_func=labels.__getitem__, help=_(setting.help), **keywords)
    return value


def _reading(found: Ratings) -> Reading:
    """What the user wants read otherwise than it was detected."""
    detected, wanted = found.reading, Reading()
    # Nothing in a matrix proves which way round it is, so its switch stays in sight.
    with controls.more() if detected.layout == "long" else run.slot("data"):
        layout = _pick(LAYOUT, {name: _(label) for name, label in LAYOUT_LABELS.items()}, detected.layout or "")
    if layout != detected.layout:
        wanted = replace(wanted, layout=layout)
    with controls.more():
        if layout == "long" and detected.roles:
            columns = {name: name for name in found.columns}
            roles = tuple(_pick(role, columns, name) for role, name in zip(ROLES, detected.roles, strict=True))
            wanted = replace(wanted, roles=roles if roles != detected.roles else None)
        if detected.encoding:
            encodings = {name: name for name in (detected.encoding, *ENCODINGS)}
            encoding = _pick(ENCODING, encodings, detected.encoding)
            wanted = replace(wanted, encoding=encoding if encoding != detected.encoding else None)
    return wanted


def _titles(found: Ratings) -> File | None:
    """The file of titles for these ratings. It stays when a file of the same name replaces them."""
    visit = session.current().visit
    titles = visit.files.get("titles") if visit.topic("files").get("titled") == found.name else None
    with controls.more():
        if not controls.visible():
            return titles
        explanation = _("A table of item ids and titles, such as MovieLens's movies.csv.")
        picker.uploader("titles", _("Upload titles"), explanation, partial(visit.files.__setitem__, "titles/offered"))
        if titles and st.button(run.plain(_("Remove “{name}”", name=titles.name)), type="tertiary"):
            _change_titles(found, titles, None)
    if offered := visit.files.get("titles/offered"):
        try:
            _change_titles(found, titles, offered)
        except UserError as problem:
            del visit.files["titles/offered"]
            run.slot("status").warning(run.plain(problem))
    return titles


def _change_titles(found: Ratings, old: File | None, new: File | None) -> None:
    """Put other titles in force. The visitor's own ratings follow their items to the new names."""
    before, after = (compute(file.read, partial(with_titles, found)) if file else found for file in (old, new))
    visit = session.current().visit
    visit.files.pop("titles/offered", None)
    visit.files.pop("titles", None)
    if new:
        visit.files["titles"], visit.topic("files")["titled"] = new, found.name
    ratings_people.rename_items(dict(zip(before.frame["item"], after.frame["item"], strict=True)))
    st.rerun()
