"""The list under the SVM's picture, for typing the exact places of probes or of a line's two handles."""

import pandas as pd
import streamlit as st

from lib.analysis.settings import spelled_places
from lib.ui.runtime import session
from lib.ui.shell.screen import Shown
from lib.work.actions import Set


def edit(screen: Shown) -> None:
    name = "line" if "line" in screen.form.entries else "probe"
    if screen.settings is None or not (screen.settings.confidence or name == "line"):
        return
    places, plane = getattr(screen.settings, name), screen.settings.plane(screen.result.model.inputs, screen.compute)
    titles = {"x": plane.x.title, "y": plane.y.title or "–"}
    config = {key: st.column_config.NumberColumn(title, format="plain") for key, title in titles.items()}
    rows = pd.DataFrame(list(places), columns=["x", "y"], dtype=float)
    key = f"{name}s-{places}"
    edited = st.data_editor(rows, num_rows="dynamic", hide_index=True, column_config=config, key=key, width=360)
    if not edited.isna().any(axis=None) and edited.to_numpy().tolist() != rows.to_numpy().tolist():
        visit = session.current().visit  # A half-typed row is no probe yet, and must not reset the editor.
        visit.act(Set({name: spelled_places(edited.to_numpy().tolist())}))
        st.rerun()
