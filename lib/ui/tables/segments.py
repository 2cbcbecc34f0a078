"""The clustering pages' own widgets: finding a row, and the "Segments" tab's total, names and download."""

from functools import partial

import streamlit as st

from lib.analysis import columns
from lib.analysis.clustering import profile, segments
from lib.analysis.sources import UPLOAD
from lib.i18n import _
from lib.ui.frame import controls, downloads, layout
from lib.ui.frame.screen import Screen
from lib.ui.frame.text import note
from lib.ui.runtime import session
from lib.ui.tables import keeping


def find_row(screen: Screen) -> None:
    """A search box, if the table's rows have names. It opens the row's arithmetic in the picture."""
    if screen.settings is None or screen.result.model.inputs.points.names is None:
        return
    points, point = screen.result.model.inputs.points, screen.settings.point
    label, why = _("Find a row"), _("Type a name to see where that row lies, and in which cluster.")

    def show(row: int | None) -> dict[str, object]:
        return {"point": None} if row is None else {"point": row + 1, "tab": "picture"}

    def search(text: str) -> dict[str, object]:
        row = points.find(text)
        st.session_state["row-not-found"] = text if row is None else ""
        return show(row)

    with layout.current().places["main"]:
        if len(points) <= controls.MOST_LISTED:
            names = points.called(list(range(len(points))))
            keywords = controls.bound("find", point - 1 if point else None, show)
            st.selectbox(label, range(len(names)), None, names.__getitem__, help=why, placeholder="", **keywords)
            return
        st.text_input(
            label, help=why, **controls.bound("sought", points.called([point - 1])[0] if point else "", search)
        )
        if missed := st.session_state.pop("row-not-found", "").strip():
            note(_("No row's name holds “{text}”.", text=missed))


def name_and_download(screen: Screen) -> None:
    found: segments.Segmentation = screen.result.model
    total = screen.form.entries.get("total")
    if total and found.inputs.source.id == UPLOAD and len(found.inputs.source.table.kinds) <= columns.MOST_LISTED:
        controls.draw(total)
    st.subheader(_("Take the segments away"), anchor=False)
    _name_boxes(found)
    notes = segments.download_notes(found)
    note(
        _("Every row and column of the table, in its own order, with the cluster and the silhouette."),
        _("The Excel file also has the two tables above."),
        *notes,
    )
    sheets = partial(profile.sheets, found, screen.compute)
    downloads.table_buttons(lambda: screen.result.rows, f"{found.inputs.source.stem}_segments", notes, sheets)
    saving, uploading = st.columns(2, gap="large")
    keeping.offer(screen, saving, uploading, answers=st.container())


def _name_boxes(found: segments.Segmentation) -> None:
    def rename(cluster: int, name: str) -> None:
        found.rename(session.current().visit.topic("names"), cluster, name)

    typed = found.inputs.names.get(found.subject, {})
    with st.container(horizontal=True):
        for cluster in range(len(found.titles)):
            name = typed.get(found.name_keys.get(cluster, ""), "")
            keywords = controls.bound(f"name-{found.partition}-{cluster}", name, partial(rename, cluster))
            st.text_input(
                _("Name of cluster {cluster}", cluster=cluster + 1), max_chars=60, width=170, live=True, **keywords
            )
