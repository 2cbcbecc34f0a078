"""The clustering pages' own widgets: finding a row, naming the segments, and the downloads."""

from functools import partial

import streamlit as st

from lib.analysis import columns
from lib.analysis.clustering import pca, profile, segments
from lib.analysis.sources import UPLOAD
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import controls, downloads, layout, widgets
from lib.ui.shell.screen import Shown
from lib.ui.tables import saving
from lib.ui.text import note
from lib.work.actions import Set


def find_row(screen: Shown) -> None:
    """A search box, if the table's rows have names. It opens the row's arithmetic in the picture."""
    if screen.settings is None or screen.result.model.inputs.points.names is None:
        return
    points, point = screen.result.model.inputs.points, screen.settings.point
    place = points.numbering.position(point) if point else None
    label, why = _("Find a row"), _("Type a name to see where that row lies, and in which cluster.")

    visit = session.current().visit

    def show(row: int | None) -> Set:
        return Set({"point": None} if row is None else {"point": int(points.numbering.of(row)), "tab": "picture"})

    def search(text: str) -> Set | None:
        if (row := points.find(text)) is None and text.strip():
            visit.problem = _("No row's name holds “{text}”.", text=text.strip())
            return None
        return show(row)

    with layout.current().places["main"]:
        if len(points) <= controls.MOST_LISTED:
            names = dict(enumerate(points.called(list(range(len(points))))))
            widgets.select(label, names, place, show, help=why, placeholder="")
        else:
            name = "" if place is None else points.called([place])[0]
            st.text_input(label, name, help=why, **widgets.bound("sought", name, search))


def name_and_download(screen: Shown) -> None:
    found: segments.Segmentation = screen.result.model
    total = screen.form.entries.get("total")
    if total and found.inputs.source.id == UPLOAD and len(found.inputs.source.table.kinds) <= columns.MOST_LISTED:
        controls.draw(total)
    st.subheader(_("Name and download the segments"), anchor=False)
    with st.container(horizontal=True, key="names"):
        for cluster in range(len(found.titles)):
            key = f"name/{found.subject}/{found.name_key(cluster)}"
            widgets.text_box(_("Name of cluster {cluster}", cluster=cluster + 1), key, most=60)
    notes = segments.download_notes(found)
    note(
        _("Every row and column of the table, in its own order, with the cluster and the silhouette."),
        _("The Excel file also has the table of differences and the rules."),
        *notes,
    )
    sheets = partial(profile.sheets, found, screen.compute)
    downloads.table_buttons(lambda: screen.result.rows, f"{found.inputs.source.stem}_segments", notes, sheets)
    left, uploading = st.columns(2, gap="large")
    saving.offer(screen, left, uploading, answers=st.container())


def download_scores(screen: Shown) -> None:
    found: pca.Projection = screen.result.model
    note(_("The Excel file also has the loadings and the variances."))
    stem = f"{found.inputs.source.stem}_components"
    downloads.table_buttons(lambda: screen.result.rows, stem, sheets=partial(pca.sheets, found))
