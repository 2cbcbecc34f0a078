"""The things that a scene can show: regions, lines, dots, marks and labels.

Layers are plain arrays, because making and joining DataFrames would take as long as the fit.
"""

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from PIL import Image, ImageColor, ImageDraw

from lib.charts.base import INK, colours, data_set
from lib.ml.plane import GRID_PIXELS, Plane
from lib.ml.regions import Regions

CROSS = "M-1,-1L1,1M-1,1L1,-1"
# A rounded label with a tip that points down at its position.
FLAG = "M0,0L-.5,-.9H-2.3a1,1 0 0 1 0,-2H2.3a1,1 0 0 1 0,2H.5Z"
BADGE_SIZE, ON_WHITE = 400, "#1d2630"
REGION_ALPHA, SURE_ALPHA, EDGE_ALPHA = 44, 80, 120
PLAIN_DOT = {"fill": "transparent", "stroke": "transparent", "shape": "circle", "size": 45.0, "tip": ""}


@dataclass(frozen=True, eq=False)
class Layer:
    """Rows for the scene's data set `kind`."""

    kind: str
    columns: Mapping[str, np.ndarray]


def layer(kind: str, xy: np.ndarray, **columns: Any) -> Layer:
    """Each column is one value, or one for each position."""
    every = {"x": xy[:, 0], "y": xy[:, 1], **columns}
    return Layer(kind, {name: np.broadcast_to(values, len(xy)) for name, values in every.items()})


def stacked(parts: Sequence[Layer]) -> pa.Table:
    """Layers of one kind as one data set."""
    parts = [part for part in parts if len(part.columns["x"])]
    if not parts:
        return data_set(x=np.empty(0))
    return data_set(**{name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns})


def dots(xy: np.ndarray, **looks: Any) -> Layer:
    """The table's rows. They have a data set of their own, which the browser skips while it is unchanged.

    `row` is each dot's row in the table, by which it is lit, inspected and dragged.
    """
    return layer("dots", xy, **(PLAIN_DOT | {"row": -1} | looks))


def rings(xy: np.ndarray, size: float) -> Layer:
    return layer("rings", xy, size=size)


def marks(xy: np.ndarray, **looks: Any) -> Layer:
    """Symbols on top of the dots. One with a `handle` can be dragged."""
    return layer("marks", xy, **(PLAIN_DOT | {"width": 1.5, "handle": ""} | looks))


def badges(xy: np.ndarray, groups: np.ndarray, tips: Any = "", handles: Any = "") -> tuple[Layer, Layer]:
    """Numbered white discs, which read well on any background."""
    discs = marks(xy, fill="#ffffff", stroke=colours(groups), size=BADGE_SIZE, width=2.5, tip=tips, handle=handles)
    return discs, layer("labels", xy, text=(groups + 1).astype(str), lift=0)


def flags(xy: np.ndarray, groups: np.ndarray, texts: Sequence[str], tips: Any, handles: Any) -> tuple[Layer, Layer]:
    """As `badges`, with a short text, standing above their positions."""
    shapes = marks(xy, fill="#ffffff", stroke=colours(groups), size=BADGE_SIZE, shape=FLAG, tip=tips, handle=handles)
    return shapes, layer("labels", xy, text=texts, lift=19)


def _joined(paths: Sequence[np.ndarray]) -> np.ndarray:
    """Paths, each (n, 2), as one line that a row without a position breaks after each."""
    return np.vstack([np.empty((0, 2)), *(np.vstack([path, [np.nan, np.nan]]) for path in paths)])


def lines(
    paths: Sequence[np.ndarray], colour: str = INK, width: float = 1.5, dashed: bool = False, fill: str = "transparent"
) -> Layer:
    return layer("lines", _joined(paths), look=f"{colour} {width} {4 * dashed} {fill}")


def cells(outlines: Sequence[np.ndarray]) -> Layer:
    """Closed paths, shaded in the colours of their numbers."""
    shades = colours(np.arange(len(outlines)))
    looks = [f"{shade}{EDGE_ALPHA:02x} 1 0 {shade}{REGION_ALPHA:02x}" for shade in shades]
    return layer("lines", _joined(outlines), look=np.repeat(looks, [len(path) + 1 for path in outlines]))


def circles(plane: Plane, centres: np.ndarray, radius: float) -> list[np.ndarray]:
    """Paths at a distance of `radius` from each of `centres` (n, features), to the chart's scale."""
    turn = np.linspace(0, 2 * np.pi, 41)
    ring = np.column_stack([radius * np.cos(turn), (radius if plane.y.title else 0.9) * np.sin(turn)])
    return [plane.original(centre + ring) for centre in (centres - plane.origin) @ plane.basis.T]


def classes(plane: Plane, regions: Regions, strength: np.ndarray | None = None) -> list[Layer]:
    """A model's regions. Two plain ones are drawn as paths, which spares the browser a second paint for an image."""
    if regions.frame is None:
        return [_painted(plane, regions, strength)]
    outlines = [plane.original(path) for path in regions.outlines]
    if strength is not None:
        return [_painted(plane, regions, strength), lines(outlines, width=2)]
    first, second = (f"{colour}{REGION_ALPHA:02x}" for colour in colours([0, 1]))
    rest = [plane.original(regions.frame), *(path[::-1] for path in outlines)]
    return [lines(rest, width=0, fill=first), lines(outlines, width=2, fill=second)]


def _painted(plane: Plane, regions: Regions, strength: np.ndarray | None) -> Layer:
    """Regions as one image: far quicker than a mark for each cell. `strength`, 0 to 1, shades each pixel."""
    owner = regions.labels[::-1]
    count = int(owner.max()) + 1
    if strength is None:
        alphas, shade = [REGION_ALPHA, EDGE_ALPHA], np.zeros(owner.shape, dtype=np.uint8)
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


def strokes(plane: Plane, pairs: np.ndarray) -> Layer:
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


def _image(plane: Plane, image: Image.Image, xs: np.ndarray, ys: np.ndarray) -> Layer:
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    (x, y), (x2, y2) = plane.original(np.column_stack([xs[[0, -1]], ys[[0, -1]]]))
    url = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    return layer("regions", np.array([[x, y]]), x2=x2, y2=y2, url=url)
