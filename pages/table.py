"""Your table: how the file was read, and what each column holds."""

import streamlit as st

from lib.analysis.sources import UPLOAD
from lib.data import roles
from lib.i18n import _
from lib.ui.frame import downloads, link, page, screen
from lib.ui.tables import cards, reading, source

page.start("table")
table = None
try:
    table = source.choose()
finally:
    reading.offer_choices(table)
shown = screen.live(table)

if (chosen := shown.result.model) is None:  # A drawing with too few points.
    screen.views(shown)
    st.stop()
cards.preview(chosen.table)
cards.show(chosen.table, editable=chosen.id == UPLOAD)

with st.container(horizontal=True, vertical_alignment="center"):
    link.to("kmeans", _("Find clusters in it"), chosen.params)
    if roles.default_class(chosen.table):
        link.to("svm", _("Predict a class"), chosen.params)
    downloads.table_buttons(lambda: shown.result.rows, f"{chosen.stem}_clean")
