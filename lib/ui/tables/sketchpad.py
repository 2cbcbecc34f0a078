"""Drawing your own data: the tools above the chart, and what a click on the chart does with them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from lib.analysis import gestures
from lib.analysis.blocks import row
from lib.analysis.catalogue import PAGES
from lib.analysis.form import Entry
from lib.analysis.result import Finding, Result, Score, Tab
from lib.analysis.settings import Choice
from lib.analysis.sources import DRAWING
from lib.charts import layers, scene
from lib.charts.base import Key, colours, glyph, shapes
from lib.data import drawing, drawing_links, samples
from lib.data.drawing import CLASSES, Drawing
from lib.errors import UserError
from lib.export import spreadsheets
from lib.i18n import N_, _
from lib.ml import plane
from lib.ml.preparation import Scaling
from lib.ui.frame import controls, downloads, layout, link
from lib.ui.frame.text import note, plain
from lib.ui.runtime import session

UNDO_STEPS = 100
TOOLS = {"point": N_("Point"), "spray": N_("Spray"), "erase": N_("Erase"), "inspect": N_("Inspect")}
TOOL = Choice(N_("Tool"), N_("What a click on the chart does."), "point", "tool", options=TOOLS)
PEN = Choice(N_("Class"), N_("The class of new points."), "a", "pen", options={name.lower(): name for name in CLASSES})


def _current() -> Drawing:
    kept = session.current().visit.topic("drawing")
    return Drawing(tuple(map(tuple, kept["points"])), tuple(kept["box"]), kept["reach"]) if kept else Drawing()


def _store(new: Drawing) -> None:
    session.current().visit.topic("drawing").update(points=new.points, box=new.box, reach=new.reach)


def _replace(before: Drawing, new: Drawing) -> None:
    """Store a drawing, and keep the one before it for Undo."""
    if new != before:
        undo = session.current().visit.undo
        undo[:] = [*undo[-UNDO_STEPS:], before]
        _store(new)


def _put_in_link(new: Drawing) -> None:
    link.write({"point": None, drawing_links.PARAMETER: drawing_links.spell(new)})


def _follow_link() -> None:
    """Take up the link's drawing, so that Undo brings back the visitor's own. A link without one is given theirs."""
    current, texts = _current(), link.everything().get(drawing_links.PARAMETER)
    if texts is None:
        if current.points:
            link.write({drawing_links.PARAMETER: drawing_links.spell(current)})
    elif texts[-1] != drawing_links.spell(current):
        try:
            linked = drawing_links.parse(texts[-1])
        except UserError as problem:
            layout.warn(problem)
        else:
            _replace(current, linked)


def edit(change: Callable[[Drawing], Drawing]) -> None:
    before = _current()
    try:
        if (changed := change(before)) != before:
            _replace(before, changed)
            _put_in_link(changed)
    except UserError as problem:
        st.toast(plain(problem))


def _undo() -> None:
    if undo := session.current().visit.undo:
        _store(earlier := undo.pop())
        _put_in_link(earlier)


def toolbar() -> Drawing:
    """Draws the tools, and returns the drawing."""
    _follow_link()
    current = _current()
    with layout.current().places["status"].container(horizontal=True, vertical_alignment="bottom"):
        for setting in (TOOL, PEN):
            controls.draw(Entry(setting, controls.read(setting)))
        st.button(_("Undo"), on_click=_undo, disabled=not session.current().visit.undo, key="undo")
        st.button(_("Clear"), on_click=edit, args=(lambda old: Drawing(),), key="clear")
        with st.popover(_("Table and samples"), key="sketch-table", on_change="rerun") as popover:
            if popover.open:
                _keyboard_route(current)
        if drawing_links.left_out(drawing_links.spell(current)):
            note(_("Too many points for a link. To share them, download the CSV."))
    return current


def _keyboard_route(current: Drawing) -> None:
    flat = [name for name, sample in samples.SAMPLES.items() if sample.flat]
    labels = {name: _(samples.SAMPLES[name].label) for name in flat}

    def start_from() -> None:
        if name := st.session_state["sketch-start"]:
            edit(lambda old: drawing.from_sample(samples.load(name)))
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
            edit(lambda old: drawing.with_rows(old, edited))
            st.rerun()
    downloads.button(_("Download CSV"), lambda: spreadsheets.to_csv(rows), "drawing.csv")


def takes(gesture: Mapping[str, Any]) -> bool:
    """Apply a gesture to the drawing, if it is one that draws. Returns whether it was."""
    if st.query_params.get("data") != DRAWING or gesture["gestures"].get("columns") != [0, 1]:
        return False
    tool, label = st.query_params.get(TOOL.id, TOOL.default), st.query_params.get(PEN.id, PEN.default).upper()
    label = label if label in CLASSES else CLASSES[0]
    match gesture.get("handle", "").split(":"), tool:
        case ["point", index], _:
            edit(lambda old: drawing.move(old, int(index), gesture["x"], gesture["y"]))
        case [""], "point":
            edit(lambda old: drawing.add(old, gesture["x"], gesture["y"], label))
        case [""], "spray" if "stroke" in gesture:
            edit(lambda old: drawing.spray(old, gesture["stroke"], label))
        case [""], "erase" if "stroke" in gesture:
            edit(lambda old: drawing.erase(old, gesture["stroke"]))
        case _:
            return False
    return True


def bare_canvas(current: Drawing, problem: UserError) -> Result:
    """Stands in while no model can be fitted. It is laid out like a result, so that the canvas does not jump."""
    corners = np.array(current.box).reshape(2, 2).T
    bare = plane.through_columns(corners, {"x": Scaling(0), "y": Scaling(1)}, ["x", "y"], np.zeros(2))
    groups = np.array([CLASSES.index(point[2]) for point in current.points], dtype=int)
    dots = layers.dots(current.xy, fill=colours(groups), shape=shapes(groups), row=np.arange(len(groups)))
    legend = [Key(glyph(group), str(colours(group)), name) for group, name in enumerate(CLASSES)]
    canvas = gestures.taking(scene.figure(plane.framed(bare, current.box), dots, legend=legend), columns=[0, 1])
    family = PAGES[layout.current().path].analysis.family.id
    return Result(
        headline=[Score("points", _("Points"), len(groups))],
        findings=[Finding(str(problem))],
        tabs={
            "picture": Tab(
                _("Picture"), lambda: [row([canvas], [], widths=(3, 2)) if family == "clustering" else canvas]
            )
        },
        model=None,
    )
