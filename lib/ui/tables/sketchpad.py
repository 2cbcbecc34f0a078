"""The tools above the chart for drawing your own data."""

import pandas as pd
import streamlit as st

from lib.analysis.addresses import has_whole_drawing
from lib.analysis.form import Entry
from lib.analysis.settings import Choice
from lib.data import drawing, drawing_links, samples
from lib.data.drawing import CLASSES, Drawing
from lib.errors import UserError
from lib.export import spreadsheets
from lib.i18n import N_, _
from lib.ui.runtime import session
from lib.ui.shell import controls, downloads, layout, widgets
from lib.ui.text import note
from lib.work.actions import Set
from lib.work.drawing import changes, in_link
from lib.work.state import last, only

TOOLS = {"point": N_("Point"), "spray": N_("Spray"), "erase": N_("Erase"), "inspect": N_("Inspect")}
TOOL = Choice(N_("Tool"), N_("What a click on the chart does."), "point", "tool", options=TOOLS)
PEN = Choice(N_("Class"), N_("The class of new points."), "a", "pen", options={name.lower(): name for name in CLASSES})


def _current() -> Drawing:
    """The link's drawing or, if that cannot be read, the visitor's own."""
    visit, name = session.current().visit, drawing_links.PARAMETER
    try:
        return drawing_links.parse(last(visit.work.params, name)) if name in visit.work.params else Drawing()
    except UserError as problem:
        layout.warn(problem)
        visit.bad |= only(visit.work.params, name)
        return in_link({name: visit.work.written.get("drawing", [])})


def toolbar() -> Drawing:
    """Draws the tools, and returns the drawing."""
    current = _current()
    with layout.current().places["status"].container(horizontal=True, vertical_alignment="bottom"):
        for setting in (TOOL, PEN):
            controls.draw(Entry(setting, controls.read(setting)))
        widgets.button(_("Clear"), Set(changes(Drawing())), key="clear")
        with st.popover(_("Table and samples"), key="sketch-table", on_change="rerun") as popover:
            if popover.open:
                _keyboard_route(current)
        if not has_whole_drawing(session.work().params):
            note(_("Too many points for a link. To share them, download the CSV."))
    return current


def _keyboard_route(current: Drawing) -> None:
    """Edit the points without a mouse: start from a sample, or type into a table."""

    def start_from(name: str) -> Set:
        return Set(changes(drawing.from_sample(samples.load(name))))

    flat = {name: _(sample.label) for name, sample in samples.SAMPLES.items() if sample.flat}
    widgets.select(_("Start from a sample"), flat, None, start_from, placeholder=_("Choose data"))
    rows = pd.DataFrame(list(current.points), columns=["x", "y", samples.CLASS])
    rows = rows.astype({"x": float, "y": float, samples.CLASS: "str"})
    kind = {samples.CLASS: st.column_config.SelectboxColumn(_("Class"), options=CLASSES, default=CLASSES[0])}
    edited = st.data_editor(rows, num_rows="dynamic", height=250, hide_index=True, column_config=kind)
    visit = session.current().visit

    def apply(press: downloads.Press) -> None:
        press.done = True
        visit.act(Set(changes(drawing.with_rows(current, edited))))
        st.rerun()

    downloads.pressed(_("Apply"), "edited points", apply)
    downloads.button(_("Download CSV"), lambda: spreadsheets.to_csv(rows), "drawing.csv")
