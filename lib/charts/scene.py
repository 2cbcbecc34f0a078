"""The scatter chart behind every picture of points: regions, lines, dots and labels on a plane.

Each function here makes the rows of one layer, and `figure` puts the layers together.
"""

import base64
import io
from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from PIL import Image, ImageColor, ImageDraw

from lib.charts.base import HEIGHT, INK, Figure, Key, colours, reacting, source, spec
from lib.i18n import _
from lib.ml.plane import GRID_PIXELS, Axis, Plane
from lib.ml.regions import Regions

CROSS = "M-1,-1L1,1M-1,1L1,-1"
BADGE_SIZE = 400
# On lower charts than this, dots are drawn at half their size.
SMALL_HEIGHT = 350
# A rounded label with a tip that points down at its position.
FLAG = "M0,0L-.5,-.9H-2.3a1,1 0 0 1 0,-2H2.3a1,1 0 0 1 0,2H.5Z"
NOWHERE = np.empty((0, 2))
REGION_ALPHA, SURE_ALPHA, EDGE_ALPHA = 44, 80, 120


def dots(xy: np.ndarray, **looks: Any) -> pd.DataFrame:
    """Each look is one value or one for each point. `tip` is shown on hovering."""
    usual = {"fill": "transparent", "stroke": "transparent", "shape": "circle", "size": 45, "width": 1.4}
    return pd.DataFrame({"x": xy[:, 0], "y": xy[:, 1], **usual, "opacity": 0.9, "tip": "", **looks})


def labels(xy: np.ndarray, text: Any = "", colour: Any = INK, lift: float = 0) -> pd.DataFrame:
    """Text, `lift` pixels above its position."""
    return pd.DataFrame({"x": xy[:, 0], "y": xy[:, 1], "text": text, "colour": colour, "lift": lift})


def badges(xy: np.ndarray, groups: np.ndarray, tips: Any = "") -> tuple[pd.DataFrame, pd.DataFrame]:
    """The dots and labels of numbered white discs, which read well on any background."""
    discs = dots(
        xy, fill="#ffffff", stroke=colours(groups), size=BADGE_SIZE, width=2.5, opacity=0.95, tip=tips
    )
    return discs, labels(xy, (groups + 1).astype(str), "#1d2630")


def flags(xy: np.ndarray, groups: np.ndarray, texts: Sequence[str], tips: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """As `badges`, with a short text, standing above their positions."""
    return badges(xy, groups, tips)[0].assign(shape=FLAG, width=1.8), labels(xy, texts, "#1d2630", lift=19)


def lines(
    paths: Sequence[np.ndarray], colour: str = INK, width: float = 1.5, dashed: bool = False
) -> pd.DataFrame:
    """Paths, each (n, 2), as one line that a row without a position breaks after each."""
    xy = np.vstack([NOWHERE, *(np.vstack([path, [np.nan, np.nan]]) for path in paths)])
    return pd.DataFrame({"x": xy[:, 0], "y": xy[:, 1], "colour": colour, "width": width, "dashed": dashed})


def circles(plane: Plane, centres: np.ndarray, radius: float) -> list[np.ndarray]:
    """Paths at a distance of `radius` from each of `centres` (n, features), to the chart's scale."""
    turn = np.linspace(0, 2 * np.pi, 41)
    ring = np.column_stack([radius * np.cos(turn), (radius if plane.y.title else 0.9) * np.sin(turn)])
    return [plane.original(centre + ring) for centre in (centres - plane.origin) @ plane.basis.T]


def painted(plane: Plane, regions: Regions, strength: np.ndarray | None = None) -> pd.DataFrame:
    """Regions as one image: far quicker than a mark for each cell. `strength`, 0 to 1, shades each pixel."""
    owner = regions.labels[::-1]
    count = int(owner.max()) + 1
    if strength is None:
        alphas, shade = [REGION_ALPHA, EDGE_ALPHA], np.zeros(owner.shape, dtype=np.uint8)
        if not regions.boundary:  # Otherwise the boundary is drawn as a line.
            shade[1:] |= owner[1:] != owner[:-1]
            shade[:, 1:] |= owner[:, 1:] != owner[:, :-1]
    else:
        steps = min(24, 256 // count)
        alphas = np.linspace(0, SURE_ALPHA, steps).round().astype(int).tolist()
        shade = np.rint(np.clip(strength[::-1], 0, 1) * (steps - 1)).astype(np.uint8)
    image = Image.fromarray(owner * np.uint8(len(alphas)) + shade)
    rgb = [ImageColor.getrgb(colour) for colour in colours(np.arange(count))]
    image.putpalette([part for colour in rgb for alpha in alphas for part in (*colour, alpha)], "RGBA")
    return _image(plane, image, regions.xs, regions.ys)


def strokes(plane: Plane, pairs: np.ndarray) -> pd.DataFrame:
    """Thousands of faint lines, each between a pair of positions (n, 2, 2), as one image."""
    xs, ys = plane.grid(2 * GRID_PIXELS)
    u = plane.prepared(pairs.reshape(-1, 2))
    pixels = (u - (xs[0], ys[-1])) / (xs[1] - xs[0], ys[0] - ys[1])
    image = Image.new("P", (len(xs), len(ys)))
    image.putpalette([*ImageColor.getrgb(INK), 0, *ImageColor.getrgb(INK), 170], "RGBA")
    pen = ImageDraw.Draw(image)
    for ends in pixels.reshape(-1, 4).tolist():
        pen.line(ends, fill=1)
    return _image(plane, image, xs, ys)


def _image(plane: Plane, image: Image.Image, xs: np.ndarray, ys: np.ndarray) -> pd.DataFrame:
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    (x, y), (x2, y2) = plane.original(np.column_stack([xs[[0, -1]], ys[[0, -1]]]))
    url = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    return pd.DataFrame({"x": [x], "y": y, "x2": x2, "y2": y2, "url": url})


def figure(
    plane: Plane,
    *layers: pd.DataFrame,
    legend: Sequence[Key] = (),
    height: int = HEIGHT,
    clickable: bool = False,
) -> Figure:
    """Layers of the same kind are drawn in the order given."""
    data = {}
    for name, telling in {"regions": "url", "lines": "dashed", "dots": "shape", "labels": "text"}.items():
        parts = [layer for layer in layers if telling in layer and len(layer)]
        if name == "lines":
            parts = [part.assign(path=index) for index, part in enumerate(parts)]
        data[name] = pd.concat(parts, ignore_index=True) if len(parts) > 1 else parts[0] if parts else EMPTY
    if height < SMALL_HEIGHT and len(data["dots"]):
        sizes = data["dots"]["size"]
        data["dots"] = data["dots"].assign(size=sizes.where(sizes >= BADGE_SIZE, sizes / 2))
    if clickable:
        data["backdrop"] = BACKDROP
    return Figure(_scene(plane.x, plane.y, plane.equal, height, clickable), data, legend)


EMPTY, BACKDROP = pd.DataFrame({"x": np.empty(0)}), pd.DataFrame({"clicks": [0]})


def positions(x: Axis, y: Axis, equal: bool) -> dict[str, Any]:
    """The x and y encodings. With `equal`, the browser widens one range until a unit is as long on both."""
    per_pixel = f"max({x.half!r} / width, {y.half!r} / height)"

    def encoding(axis: Axis, extent: str) -> dict[str, Any]:
        half = f"{per_pixel} * {extent}" if equal else repr(axis.half)
        ends = [
            f"(({axis.middle!r} {sign} {half}) * {axis.scaling.unit!r} + {axis.scaling.offset!r})"
            for sign in "-+"
        ]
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


def dot_layer(chart: alt.Chart, **more: Any) -> alt.Chart:
    """Draws the rows that `dots` makes."""
    return chart.mark_point(clip=True, aria=False).encode(
        fill=alt.Fill("fill:N", scale=None),
        stroke=alt.Stroke("stroke:N", scale=None),
        shape=alt.Shape("shape:N", scale=None),
        size=alt.Size("size:Q", scale=None),
        strokeWidth=alt.StrokeWidth("width:Q", scale=None),
        opacity=alt.Opacity("opacity:Q", scale=None),
        **more,
    )


def line_layer(chart: alt.Chart, **more: Any) -> alt.Chart:
    """Draws the rows that `lines` makes, once they are numbered by `path`."""
    return chart.mark_line(
        clip=True, aria=False, invalid="break-paths-filter-domains", strokeJoin="round"
    ).encode(
        color=alt.Color("colour:N", scale=None),
        strokeWidth=alt.StrokeWidth("width:Q", scale=None),
        strokeDash=alt.StrokeDash(
            "dashed:N", scale=alt.Scale(domain=[False, True], range=[[1, 0], [5, 4]]), legend=None
        ),
        detail="path:N",
        order=alt.value(None),
        **more,
    )


def label_layer(chart: alt.Chart, **more: Any) -> alt.Chart:
    """Draws the rows that `labels` makes."""
    marks = chart.mark_text(clip=True, fontWeight="bold", fontSize=12, dy=alt.ExprRef("0.5 - datum.lift"))
    return marks.encode(text="text:N", color=alt.Color("colour:N", scale=None), **more)


@spec
def _scene(x: Axis, y: Axis, equal: bool, height: int, clickable: bool) -> Any:
    at = positions(x, y, equal)
    tooltip = [alt.Tooltip("tip:N", title=_("Point"))]
    tooltip += [
        alt.Tooltip(f"{field}:Q", title=a.title, format=",.5~r")
        for field, a in (("x", x), ("y", y))
        if a.title
    ]
    layers = [
        source("regions")
        .mark_image(aspect=False, clip=True, aria=False)
        .encode(x2="x2", y2="y2", url="url:N", **at),
        line_layer(source("lines"), **at),
        dot_layer(source("dots"), tooltip=tooltip, **at),
        label_layer(source("labels"), **at),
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
