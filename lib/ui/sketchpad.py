"""Drawing your own data: the tools above the chart, and what a click on the chart does with them."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import streamlit as st

from lib.charts import layers, scene
from lib.charts.base import colours, shapes
from lib.data import drawing, samples
from lib.data.drawing import CLASSES, Drawing
from lib.errors import UserError
from lib.export import spreadsheets
from lib.i18n import N_, _
from lib.ml import plane
from lib.ml.preparation import Scaling
from lib.settings import Choice
from lib.ui import controls, downloads, link, page, run
from lib.ui.runtime import session

DRAWING = "drawing"
UNDO_STEPS = 100
TOOLS = {"point": N_("Point"), "spray": N_("Spray"), "erase": N_("Erase"), "inspect": N_("Inspect")}
TOOL = Choice("tool", N_("Tool"), N_("What a click on the chart does."), "point", TOOLS)
PEN = Choice("pen", N_("Class"), N_("The class of new points."), "a", {name.lower(): name for name in CLASSES})


def _current() -> Drawing:
    kept = session.current().visit.topic("drawing")
    return Drawing(tuple(map(tuple, kept["points"])), tuple(kept["box"])) if kept else Drawing()


def _keep(new: Drawing) -> None:
    session.current().visit.topic("drawing").update(points=new.points, box=new.box)
    link.write({"point": None})


def _edit(change: Callable[[Drawing], Drawing]) -> None:
    before, undo = _current(), session.current().visit.undo
    try:
        if (changed := change(before)) != before:
            undo[:] = [*undo[-UNDO_STEPS:], before]
            _keep(changed)
    except UserError as problem:
        st.toast(run.plain(problem))


def _undo() -> None:
    if undo := session.current().visit.undo:
        _keep(undo.pop())


def toolbar() -> Drawing:
    """Draws the tools, and returns the drawing. While no model can be fitted to it, the bare canvas is shown."""
    current = _current()
    with run.slot("status").container(horizontal=True, vertical_alignment="bottom"):
        controls.choice(TOOL, in_a_row=True)
        controls.choice(PEN, in_a_row=True)
        st.button(_("Undo"), on_click=_undo, disabled=not session.current().visit.undo, key="undo")
        st.button(_("Clear"), on_click=_edit, args=(lambda old: Drawing(),), key="clear")
        with st.popover(_("Table and samples"), key="sketch-table", on_change="rerun") as popover:
            if popover.open:
                _keyboard_route(current)
    run.current.get().fallback = _canvas
    if len(current.points) < 2:
        raise UserError("Click on the canvas to add points, or start from a sample under “Table and samples”.")
    return current


def _keyboard_route(current: Drawing) -> None:
    flat = [name for name, sample in samples.SAMPLES.items() if sample.flat]
    labels = {name: _(samples.SAMPLES[name].label) for name in flat}

    def start_from() -> None:
        if name := st.session_state["sketch-start"]:
            _edit(lambda old: drawing.from_sample(samples.load(name)))
        st.session_state["sketch-start"] = None

    st.selectbox(
        _("Start from a sample"),
        flat,
        index=None,
        format_func=labels.__getitem__,
        placeholder=_("Choose data"),
        key="sketch-start",
        on_change=start_from,
    )
    rows = pd.DataFrame(list(current.points), columns=["x", "y", samples.CLASS]).astype(
        {"x": float, "y": float, samples.CLASS: "str"}
    )
    kind = st.column_config.SelectboxColumn(_("Class"), options=CLASSES, default=CLASSES[0])
    with st.form(f"sketch-{hash(current)}", border=False):
        edited = st.data_editor(
            rows, num_rows="dynamic", height=250, hide_index=True, column_config={samples.CLASS: kind}
        )
        if st.form_submit_button(_("Apply")):
            _edit(lambda old: drawing.with_rows(old, edited))
            st.rerun()
    downloads.button(_("Download CSV"), lambda: spreadsheets.to_csv(rows), "drawing.csv")


def on_click(inspect: Callable[[float, float], None] | None = None) -> Callable[[float, float], None]:
    """What a click on a page's main chart does: draw while a drawing tool is in hand, else `inspect`."""

    def clicked(x: float, y: float) -> None:
        tool = st.query_params.get(TOOL.id, TOOL.default) if st.query_params.get("data") == DRAWING else "inspect"
        label = st.query_params.get(PEN.id, PEN.default).upper()
        if tool == "erase":
            _edit(lambda old: drawing.remove(old, x, y))
        elif tool != "inspect":
            _edit(lambda old: drawing.add(old, x, y, label, drawing.SPRAY if tool == "spray" else 1))
        elif inspect:
            inspect(x, y)

    return clicked


def _canvas() -> None:
    current = _current()
    corners = np.array(current.box).reshape(2, 2).T
    bare = plane.through_columns(corners, {"x": Scaling(0), "y": Scaling(1)}, ["x", "y"], np.zeros(2))
    groups = np.array([CLASSES.index(point[2]) for point in current.points], dtype=int)
    dots = layers.dots(current.xy, fill=colours(groups), shape=shapes(groups))
    with st.columns([3, 2], gap="medium")[0]:
        page.draw(
            scene.figure(plane.framed(bare, current.box), dots, clickable=True),
            key="canvas",
            on_click=on_click(),
        )
