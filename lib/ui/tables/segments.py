"""The widgets of the "Segments" tab: the clusters' names, and the download."""

from functools import partial

import streamlit as st

from lib.analysis.clustering import segments
from lib.i18n import _
from lib.ui.frame import controls, downloads
from lib.ui.frame.screen import Screen
from lib.ui.frame.text import note
from lib.ui.runtime import session


def name_and_download(screen: Screen) -> None:
    found: segments.Segmentation = screen.result.model
    typed = session.current().visit.topic("names").get(found.partition, {})

    def rename(cluster: int, name: str) -> None:
        session.current().visit.topic("names").setdefault(found.partition, {})[str(cluster)] = name

    st.subheader(_("Take the segments away"), anchor=False)
    with st.container(horizontal=True):
        for cluster in range(len(found.titles)):
            keywords = controls.bound(
                f"name-{found.partition}-{cluster}", typed.get(str(cluster), ""), partial(rename, cluster)
            )
            st.text_input(
                _("Name of cluster {cluster}", cluster=cluster + 1), max_chars=60, width=170, live=True, **keywords
            )
    notes = segments.download_notes(found)
    note(_("Every row and column of the table, in its own order, with the cluster and the silhouette."), *notes)
    downloads.table_buttons(lambda: screen.result.rows, f"{found.inputs.source.stem}_segments", notes)
