"""The scatter chart behind every picture of points. It puts `layers` together on a plane."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from lib.charts.base import HEIGHT, INK, Figure, Key, data_set, reacting, source, spec
from lib.charts.layers import BADGE_SIZE, ON_WHITE, Layer, stacked
from lib.i18n import _
from lib.ml.plane import Axis, Plane

KINDS = ("regions", "lines", "rings", "dots", "marks", "labels")
# On lower charts than this, dots are drawn smaller.
SMALL_HEIGHT = 350


def figure(
    plane: Plane, *layers: Layer, legend: Sequence[Key] = (), height: int = HEIGHT, clickable: bool = False
) -> Figure:
    """Layers are drawn in the order of KINDS, and within a kind in the order given."""
    data = {kind: stacked([layer for layer in layers if layer.kind == kind]) for kind in KINDS}
    if clickable:
        data["backdrop"] = data_set(clicks=0)
    return Figure(_scene(plane.x, plane.y, plane.equal, height, clickable), data, legend)


def positions(x: Axis, y: Axis, equal: bool) -> dict[str, Any]:
    """The x and y encodings. With `equal`, the browser widens one range until a unit is as long on both."""
    per_pixel = f"max({x.half!r} / width, {y.half!r} / height)"

    def encoding(axis: Axis, extent: str) -> dict[str, Any]:
        half = f"{per_pixel} * {extent}" if equal else repr(axis.half)
        ends = [f"(({axis.middle!r} {sign} {half}) * {axis.scaling.unit!r} + {axis.scaling.offset!r})" for sign in "-+"]
        ticks: dict[str, Any] = {"tickCount": 7}
        if axis.scaling.log:
            ends = [f"({end} < 0 ? 1 - exp(-{end}) : exp({end}) - 1)" for end in ends]
            ticks = {"values": [0, *(10**power for power in range(13))]}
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
    size = alt.ExprRef("datum.size" if shrink == 1 else f"datum.size * (datum.size < {BADGE_SIZE} ? {shrink} : 1)")
    return chart.mark_point(clip=True, aria=False, invalid=None, opacity=0.9, strokeWidth=1.5, size=size).encode(
        fill=alt.Fill("fill:N", scale=None),
        stroke=alt.Stroke("stroke:N", scale=None),
        shape=alt.Shape("shape:N", scale=None),
        **more,
    )


@spec
def _scene(x: Axis, y: Axis, equal: bool, height: int, clickable: bool) -> Any:
    at, shrink = positions(x, y, equal), 0.5 if height < SMALL_HEIGHT else 1
    tooltip = [alt.Tooltip("tip:N", title=_("Point"))]
    tooltip += [
        alt.Tooltip(f"{field}:Q", title=a.title, format=",.5~r") for field, a in (("x", x), ("y", y)) if a.title
    ]
    quiet: dict[str, Any] = {"clip": True, "aria": False, "tooltip": False}
    look = "split(datum.look, ' ')"
    layers = [
        source("regions").mark_image(aspect=False, **quiet).encode(x2="x2", y2="y2", url="url:N", **at),
        source("lines")
        .mark_line(
            invalid="break-paths-filter-domains",
            strokeJoin="round",
            stroke=alt.ExprRef(f"{look}[0]"),
            fill=alt.ExprRef(f"{look}[3]"),
            strokeWidth=alt.ExprRef(f"+{look}[1]"),
            strokeDash=alt.ExprRef(f"[5, +{look}[2]]"),
            **quiet,
        )
        .encode(detail="look:N", order=alt.value(None), **at),
        source("rings")
        .mark_point(
            stroke=INK, strokeWidth=0.9, opacity=0.75, invalid=None, size=alt.ExprRef(f"datum.size * {shrink}"), **quiet
        )
        .encode(**at),
        symbols(source("dots"), shrink, tooltip=tooltip, **at),
        symbols(source("marks"), shrink, tooltip=tooltip, strokeWidth=alt.StrokeWidth("width:Q", scale=None), **at),
        source("labels")
        .mark_text(color=ON_WHITE, fontWeight="bold", fontSize=12, dy=alt.ExprRef("0.5 - datum.lift"), **quiet)
        .encode(text="text:N", **at),
    ]
    if not clickable:
        return alt.layer(*layers, height=height)
    # A click on empty space selects nothing, so an invisible backdrop takes on the position of each press.
    backdrop = (
        source("backdrop")
        .transform_calculate(x="press[0]", y="press[1]", clicks="press[2]")
        .mark_rect(fill="transparent", cursor="crosshair", aria=False, x=0, y=0, x2="width", y2="height")
        .add_params(alt.selection_point("click", fields=["x", "y", "clicks"], toggle=False, clear=False))
    )
    press = reacting(
        alt.param("press", value=[0, 0, 0]), ("pointerdown", "[invert('x', x()), invert('y', y()), now()]")
    )
    return alt.layer(backdrop, *layers, height=height, usermeta={"reacting": [press]})
