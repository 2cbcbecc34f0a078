"""The scatter chart behind every picture of points. It puts `layers` together on a plane.

The ranges of the axes are signals, so that other data, zooming and panning all keep the same spec.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pyarrow as pa

from lib.charts.base import ALERT, AS_CANVAS, HEIGHT, INK, Figure, Key, source, spec
from lib.charts.layers import BADGE_SIZE, ON_WHITE, Layer, stacked
from lib.ml.plane import Plane

# In the order of drawing. Every scene has them all, so that a new kind needs no new chart. The browser fills "lit".
KINDS = ("regions", "lines", "rings", "dots", "marks", "labels", "lit")
# On lower charts than this, dots are drawn smaller.
SMALL_HEIGHT = 350


class Shape(NamedTuple):
    """All that a spec depends on of its plane."""

    titles: tuple[str, str]
    logs: tuple[bool, bool]
    equal: bool


def shape_of(plane: Plane) -> Shape:
    return Shape((plane.x.label, plane.y.label), (plane.x.scaling.log, plane.y.scaling.log), plane.equal)


def ranges(plane: Plane) -> dict[str, list[float]]:
    """The signals for each axis: its middle and half its length, the way back to its own units, and its room below."""
    return {
        name: [axis.middle, axis.half, axis.scaling.unit, axis.scaling.offset, min(axis.room, 1e3 * axis.half)]
        for name, axis in (("x_range", plane.x), ("y_range", plane.y))
    }


def variables() -> list[Any]:
    """`view` is the zoom, then how far the view has moved across and up, in halves of the whole."""
    return [
        *(alt.param(name, value=[0, 1, 1, 0, 1e3]) for name in ("x_range", "y_range")),
        alt.param("view", value=[1, 0, 0]),
    ]


def figure(plane: Plane, *layers: Layer, legend: Sequence[Key] = (), height: int = HEIGHT) -> Figure:
    """Layers are drawn in the order of KINDS, and within a kind in the order given."""
    data = {kind: stacked([_with_positions(layer, plane) for layer in layers if layer.kind == kind]) for kind in KINDS}
    # The layers take ten times as long to build as the axes, and only the axes depend on the table.
    axes = {"encoding": _axes(shape_of(plane))["encoding"]}
    titles = (plane.x.title, plane.y.title)
    named = {"description": " · ".join(filter(None, titles))}
    return Figure(_layers(height) | axes | named, data, legend, signals=ranges(plane), axes=titles)


def with_layers(figure: Figure, *layers: Layer) -> Figure:
    """The figure with more layers, which have no tips."""
    data = dict(figure.data)
    for layer in layers:
        parts = [part for part in (pa.table(data[layer.kind]), stacked([layer])) if len(part)]
        data[layer.kind] = pa.concat_tables(parts, promote_options="permissive") if parts else data[layer.kind]
    return replace(figure, data=data)


def _with_positions(layer: Layer, plane: Plane) -> Layer:
    """Each tip, followed by its place on the axes. The browser would take far longer to format them."""
    if "tip" not in layer.columns:
        return layer
    tips, xs, ys = (layer.columns[name].tolist() for name in ("tip", "x", "y"))
    across, up = f"{plane.x.title[:40]} = ", f" · {plane.y.title[:40]} = "
    told = [
        f"{tip and f'{tip} · '}{across}{x:,.6g}" + (f"{up}{y:,.6g}" if plane.y.title else "")
        for tip, x, y in zip(tips, xs, ys, strict=True)
    ]
    return Layer(layer.kind, {**layer.columns, "tip": np.array(told, dtype=object)})


def positions(shape: Shape) -> dict[str, Any]:
    """The x and y encodings. With `equal`, the browser widens one range until a unit is as long on both."""

    def encoding(index: int, signal: str, extent: str) -> dict[str, Any]:
        half = f"max(x_range[1] / width, y_range[1] / height) * {extent}" if shape.equal else f"{signal}[1]"
        sides = [f"(view[{index + 1}] {sign} 1 / view[0])" for sign in "-+"]
        middle = f"{signal}[0] + max(0, {half} - {signal}[1] - {signal}[4])" if shape.equal else f"{signal}[0]"
        ends = [f"(({middle} + {side} * {half}) * {signal}[2] + {signal}[3])" for side in sides]
        title, log = shape.titles[index], shape.logs[index]
        ticks: dict[str, Any] = {"tickCount": 7}
        if log:
            ends = [f"({end} < 0 ? 1 - exp(-{end}) : exp({end}) - 1)" for end in ends]
            ticks = {"values": [0, *(step * 10**power for power in range(13) for step in (1, 2, 5))]}
        domain = [alt.ExprRef(end) for end in ends]
        scale = alt.Scale(type="symlog" if log else "linear", domain=domain, nice=False, zero=False)
        look = alt.Axis(title=title, grid=False, domain=True, ticks=True, labelOverlap=True, **ticks)
        return {"type": "quantitative", "scale": scale, "axis": look if title else None}

    return {"x": alt.X("x", **encoding(0, "x_range", "width")), "y": alt.Y("y", **encoding(1, "y_range", "height"))}


def symbols(chart: alt.Chart, shrink: float = 1, **more: Any) -> alt.Chart:
    """Draws the rows of `layers.dots` or `layers.marks`."""
    tip: Any = alt.ExprRef("datum.tip")
    size = alt.ExprRef("datum.size" if shrink == 1 else f"datum.size * (datum.size < {BADGE_SIZE} ? {shrink} : 1)")
    return chart.mark_point(
        clip=True, aria=False, invalid=None, opacity=0.9, strokeWidth=1.5, size=size, tooltip=tip
    ).encode(
        fill=alt.Fill("fill:N", scale=None),
        stroke=alt.Stroke("stroke:N", scale=None),
        shape=alt.Shape("shape:N", scale=None),
        **more,
    )


@spec
def _axes(shape: Shape) -> Any:
    return source("dots").mark_point().encode(**positions(shape))


@spec
def _layers(height: int) -> Any:
    shrink = 0.5 if height < SMALL_HEIGHT else 1
    layers = [_layer(kind, shrink) for kind in KINDS]
    return alt.layer(*layers, height=height, usermeta=AS_CANVAS).add_params(*variables())


def _layer(kind: str, shrink: float) -> alt.Chart:
    chart, look = source(kind), "split(datum.look, ' ')"
    quiet: dict[str, Any] = {"clip": True, "aria": False, "tooltip": False}
    match kind:
        case "regions":
            return chart.mark_image(aspect=False, **quiet).encode(x2="x2", y2="y2", url="url:N")
        case "lines":
            return chart.mark_line(
                invalid="break-paths-filter-domains",
                strokeJoin="round",
                stroke=alt.ExprRef(f"{look}[0]"),
                fill=alt.ExprRef(f"{look}[3]"),
                strokeWidth=alt.ExprRef(f"+{look}[1]"),
                strokeDash=alt.ExprRef(f"[5, +{look}[2]]"),
                **quiet,
            ).encode(detail="look:N", order=alt.value(None))
        case "rings":
            size = alt.ExprRef(f"datum.size * {shrink}")
            return chart.mark_point(stroke=INK, strokeWidth=0.9, opacity=0.75, invalid=None, size=size, **quiet)
        case "lit":
            return chart.mark_point(stroke=ALERT, strokeWidth=2.5, opacity=1, size=220, **quiet)
        case "dots":
            return symbols(chart, shrink)
        case "marks":
            return symbols(chart, shrink, strokeWidth=alt.StrokeWidth("width:Q", scale=None))
    lift = alt.ExprRef("0.5 - datum.lift")
    return chart.mark_text(color=ON_WHITE, fontWeight="bold", fontSize=12, dy=lift, **quiet).encode(text="text:N")
