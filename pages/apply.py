"""Apply a model: a saved model on a typed row or a new table, and what has changed since it was made."""

import streamlit as st

from lib.analysis.saved import about
from lib.i18n import _
from lib.ui.shell import page, screen
from lib.ui.stage import mounts
from lib.ui.tables import applying

page.start("apply")
with st.sidebar:
    model = applying.choose_model()
    file = applying.choose_table()

if model is None:
    applying.explain()
    st.stop()
mounts.show(about.summary(model), "model")
screen.offer_pin()
if file:
    applying.show(model, file)
else:
    st.info(_("Type one row here, or upload new rows in the sidebar."))
    applying.one_row(model)
