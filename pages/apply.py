"""Apply a model: a saved model on a new table, and what has changed since it was made."""

import streamlit as st

from lib.analysis.saved import changes
from lib.export import frames
from lib.i18n import _
from lib.ui.shell import page
from lib.ui.stage import mounts
from lib.ui.tables import applying

page.start("apply")
with st.sidebar:
    model = applying.choose_model()
    file = applying.choose_table()

if model is None:
    applying.explain()
    st.stop()
mounts.still(frames.panel(changes.summary(model)), "model")
if file is None:
    st.info(_("Now upload the new rows in the sidebar."))
    st.stop()
applying.show(model, file)
