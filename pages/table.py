"""Your table: how the file was read, and what each column holds."""

import streamlit as st

from lib.analysis.sources import UPLOAD
from lib.data import roles
from lib.i18n import _
from lib.ui.shell import downloads, page, screen, widgets
from lib.ui.tables import cards, reading, shaping, source
from lib.work.state import UNSEEN, without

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
shaping.show(shown)
cards.preview(chosen.table)
cards.show(chosen, table if chosen.id == UPLOAD else None)

named = without(chosen.params, "tab", *UNSEEN)
with st.container(horizontal=True, vertical_alignment="center"):
    widgets.link("kmeans", _("Find clusters in it"), named)
    if roles.default_class(chosen.table):
        widgets.link("svm", _("Predict a class"), named)
    if roles.default_amount(chosen.table):
        widgets.link("svr", _("Predict an amount"), named)
    downloads.table_buttons(lambda: shown.result.rows, f"{chosen.stem}_clean")
