"""The scatter chart behind every picture of points. It puts `layers` together on a plane."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from lib.charts.base import AS_CANVAS, HEIGHT, INK, Click, Figure, Key, reacting, source, spec
from lib.charts.layers import BADGE_SIZE, ON_WHITE, Layer, stacked
from lib.ml.plane import Axis, Plane

KINDS = ("regions", "lines", "rings", "dots", "marks", "labels")
# A chart that gains a kind is made anew, which would blink at the first click.
ADDED_BY_CLICKS = ("lines", "marks", "labels")
# On lower charts than this, dots are drawn smaller.
SMALL_HEIGHT = 350


def figure(
    plane: Plane, *layers: Layer, legend: Sequence[Key] = (), height: int = HEIGHT, click: Click | None = None
) -> Figure:
    """Layers are drawn in the order of KINDS, and within a kind in the order given."""
    used = {"dots", *(layer.kind for layer in layers), *(ADDED_BY_CLICKS if click else ())}
    kinds = tuple(kind for kind in KINDS if kind in used)
    data = {kind: stacked([_with_positions(layer, plane) for layer in layers if layer.kind == kind]) for kind in kinds}
    # The layers take ten times as long to build as the axes, and only the axes depend on the table.
    axes = {"encoding": _axes(plane.x, plane.y, plane.equal)["encoding"]}
    named = {"description": " · ".join(axis.title for axis in (plane.x, plane.y) if axis.title)}
    return Figure(_layers(kinds, height, click is not None) | axes | named, data, legend, click)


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


def positions(x: Axis, y: Axis, equal: bool) -> dict[str, Any]:
    """The x and y encodings. With `equal`, the browser widens one range until a unit is as long on both."""
    per_pixel = f"max({x.half!r} / width, {y.half!r} / height)"

    def encoding(axis: Axis, extent: str) -> dict[str, Any]:
        half = f"{per_pixel} * {extent}" if equal else repr(axis.half)
        ends = [f"(({axis.middle!r} {sign} {half}) * {axis.scaling.unit!r} + {axis.scaling.offset!r})" for sign in "-+"]
        ticks: dict[str, Any] = {"tickCount": 7}
        if axis.scaling.log:
            ends = [f"({end} < 0 ? 1 - exp(-{end}) : exp({end}) - 1)" for end in ends]
            ticks = {"values": [0, *(step * 10**power for power in range(13) for step in (1, 2, 5))]}
        scale = alt.Scale(
            type="symlog" if axis.scaling.log else "linear",
            domain=[alt.ExprRef(end) for end in ends],
            nice=False,
            zero=False,
        )
        look = alt.Axis(
            title=axis.title, grid=False, domain=True, ticks=True, labelOverlap=True, titlePadding=6, **ticks
        )
        return {"type": "quantitative", "scale": scale, "axis": look if axis.title else None}

    return {"x": alt.X("x", **encoding(x, "width")), "y": alt.Y("y", **encoding(y, "height"))}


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
def _axes(x: Axis, y: Axis, equal: bool) -> Any:
    return source("dots").mark_point().encode(**positions(x, y, equal))


@spec
def _layers(kinds: tuple[str, ...], height: int, clickable: bool) -> Any:
    shrink = 0.5 if height < SMALL_HEIGHT else 1
    layers = [_layer(kind, shrink) for kind in kinds]
    if not clickable:
        return alt.layer(*layers, height=height, usermeta=AS_CANVAS)
    # A click on empty space selects nothing, so an invisible backdrop takes on the position of each press.
    backdrop = (
        alt.Chart(alt.sequence(0, 1))
        .transform_calculate(x="press[0]", y="press[1]", clicks="press[2]")
        .mark_rect(fill="transparent", cursor="crosshair", aria=False)
        .encode(x=alt.value(0), y=alt.value(0), x2=alt.value("width"), y2=alt.value("height"))
        .add_params(alt.selection_point("click", fields=["x", "y", "clicks"], toggle=False, clear=False))
    )
    press = reacting(
        alt.param("press", value=[0, 0, 0]), ("pointerdown", "[invert('x', x()), invert('y', y()), now()]")
    )
    return alt.layer(backdrop, *layers, height=height, usermeta={"reacting": [press], **AS_CANVAS})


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
        case "dots":
            return symbols(chart, shrink)
        case "marks":
            return symbols(chart, shrink, strokeWidth=alt.StrokeWidth("width:Q", scale=None))
    lift = alt.ExprRef("0.5 - datum.lift")
    return chart.mark_text(color=ON_WHITE, fontWeight="bold", fontSize=12, dy=lift, **quiet).encode(text="text:N")
