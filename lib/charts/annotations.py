"""Names beside points, and labelled arrows, that never overprint.

Only the browser knows how large a chart is, and how far it is zoomed. So each name gets the least size of chart at
which it clears every label placed before it, and is hidden on a smaller one, as towns are on a map. An arrow's label
is always shown: it stands in empty space near the tip, and a dotted line leads to it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import east_asian_width

import altair as alt
import numpy as np
import pyarrow as pa

from lib.charts import free_space
from lib.charts.base import INK, Figure, data_set, source, spec
from lib.charts.layers import ON_WHITE
from lib.ml.plane import WIDEST, Plane

FONT_SIZE, LINE, GAP, LONGEST = 11, 13, 5, 24
MOST_NAMES = 150
# Names keep clear of so many points along each arrow.
SHAFT_POINTS = 40
# A scale is the pixels in half the height of the plot. This is about a laptop's.
USUAL_SCALE = 170
# A plot's usual width over its height, where the axes need not be to the same scale.
USUAL_ASPECT = 1.5
# The arrows' labels are placed for each of these ranges of a plot's height: the least, a phone's and a laptop's.
# What is clear on the lowest plot of a range is clear on the others.
HEIGHTS = ((210, 250), (250, 330), (330, 100_000))
# No plot is narrower than this, as width over height.
LEAST_ASPECT = 1.2
# Where a name may stand: to the left (-1), centred or to the right (1) of its point, and so many lines above it.
AROUND = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 0.6), (-1, 0.6), (1, -0.6), (-1, -0.6)])


@dataclass(frozen=True, eq=False)
class Labels:
    xy: np.ndarray  # (labels, 2): what each points at, in the units of the axes
    texts: Sequence[str]
    colours: Sequence[str] = ()  # for names; arrows are grey


NO_LABELS = Labels(np.empty((0, 2)), [])


def annotated(figure: Figure, plane: Plane, names: Labels = NO_LABELS, arrows: Labels = NO_LABELS) -> Figure:
    """A scatter chart with the `names` of its points, and with `arrows` from the origin."""
    if not names.texts and not arrows.texts:
        return figure
    dots = _columns(pa.table(figure.data["dots"]), "x", "y")
    labelled = pa.concat_tables(_labelled_arrows(arrows, dots, plane, heights) for heights in HEIGHTS)
    data = {"arrows": labelled, "names": _names(names, labelled, plane)}
    layered = {**figure.spec, "layer": [*figure.spec["layer"], *_layers()["layer"]]}
    return replace(figure, spec=layered, data={**figure.data, **data})


def _labelled_arrows(arrows: Labels, dots: np.ndarray, plane: Plane, heights: tuple[int, int]) -> pa.Table:
    """Each arrow, with its label's place on plots of these heights: a point of the axes, and a shift in pixels."""
    middle = np.array([plane.x.middle, plane.y.middle])
    room = np.array([LEAST_ASPECT, 1]) * heights[0] / 2
    pixels = room / (plane.x.half, plane.y.half)  # in one unit of each axis
    if plane.equal:
        pixels[:] = pixels.min()
        room[1] = max(pixels[1] * plane.y.half, room[0] / WIDEST)  # A flatter plot shows less above and below.

    def on_plot(xy: np.ndarray) -> np.ndarray:
        return (plane.prepared(xy) - middle) * pixels

    texts = [_shortened(text) for text in arrows.texts]
    marks = np.vstack([dots, _shafts(arrows.xy)])
    anchors, shifts = free_space.nearest(on_plot(arrows.xy), _half_sizes(texts), on_plot(marks), room)
    label_x, label_y = plane.original(anchors / pixels + middle).T
    return data_set(
        x=arrows.xy[:, 0],
        y=arrows.xy[:, 1],
        text=np.array(texts, dtype=object),
        label_x=label_x,
        label_y=label_y,
        dx=shifts[:, 0],
        dy=-shifts[:, 1],
        lowest=heights[0],
        too_high=heights[1],
    )


def _names(names: Labels, arrows: pa.Table, plane: Plane) -> pa.Table:
    """Each name in the spot that is clear soonest, stays within the plot, and covers the fewest points."""
    aspect = plane.x.half / plane.y.half if plane.equal else USUAL_ASPECT

    def centred(xy: np.ndarray) -> np.ndarray:
        """In halves of the plot's height, from its middle."""
        return (plane.prepared(xy) - (plane.x.middle, plane.y.middle)) / (plane.x.half / aspect, plane.y.half)

    outermost = np.argsort(-np.linalg.norm(centred(names.xy), axis=1), kind="stable")[:MOST_NAMES]
    xy, texts = names.xy[outermost], [_shortened(names.texts[at]) for at in outermost]
    # The arrows' labels come first in these arrays, and stay where they are.
    points = centred(np.vstack([_columns(arrows, "label_x", "label_y"), xy]))
    halves = _half_sizes([*arrows["text"].to_pylist(), *texts])
    shifts = np.vstack([_columns(arrows, "dx", "dy") * (1, -1), np.zeros(xy.shape)])
    scales, first = np.zeros(len(points)), len(arrows)
    shafts = centred(_shafts(_columns(arrows, "x", "y")))
    marks = np.vstack([points[first:], shafts]) * USUAL_SCALE
    for at in range(first, len(points)):
        point, half = points[at], halves[at]
        tried = AROUND * (half[0] + GAP, LINE)
        clear_from = _clear_from(point - points[:at], tried[:, None] - shifts[:at], half + halves[:at])
        # A name that is itself hidden up to that scale is not in the way.
        needed = np.where(clear_from > scales[:at], clear_from, 0).max(axis=1, initial=0)
        needed = np.maximum(needed, _clear_from(point - shafts, tried[:, None], half).max(axis=1, initial=0))
        centres = point * USUAL_SCALE + tried
        outside = (np.abs(centres) + half > USUAL_SCALE * np.array([max(aspect, LEAST_ASPECT), 1])).any(axis=1)
        covered = (np.abs(centres[:, None] - marks) < half + 2).all(axis=2).sum(axis=1)
        best = np.lexsort((covered, outside, np.maximum(needed, USUAL_SCALE)))[0]
        shifts[at], scales[at] = tried[best], needed[best]
    return data_set(
        x=xy[:, 0],
        y=xy[:, 1],
        text=np.array(texts, dtype=object),
        colour=np.array(names.colours, dtype=object)[outermost],
        side=np.sign(shifts[first:, 0]),
        dy=-shifts[first:, 1].round(1),
        least_width=np.ceil(2 * aspect * scales[first:]),
        least_height=np.ceil(2 * scales[first:]),
    )


def _columns(table: pa.Table, *names: str) -> np.ndarray:
    return np.column_stack([table[name].to_numpy() for name in names])


def _shafts(tips: np.ndarray) -> np.ndarray:
    """Points along the arrows to these tips."""
    return np.linspace(0, np.unique(tips, axis=0), SHAFT_POINTS).reshape(-1, 2)


def _half_sizes(texts: Sequence[str]) -> np.ndarray:
    return np.reshape([(_width(text) / 2, LINE / 2) for text in texts], (-1, 2))


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST else f"{line[: LONGEST - 1]}…"


def _width(text: str) -> float:
    """In pixels, a little more than the usual fonts take."""
    ems = (1 if east_asian_width(one) == "W" or one in "mwMW…" else 0.72 if one.isupper() else 0.56 for one in text)
    return FONT_SIZE * sum(ems) + 2


def _clear_from(apart: np.ndarray, shifts: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """The scale above which two boxes never overlap. It is enough that they are clear along either axis.

    Their centres are `apart` times the scale plus `shifts` from each other, and must be `reach` apart, in pixels.
    """
    missing = reach - np.where(apart < 0, -shifts, shifts)
    return (missing / np.maximum(np.abs(apart), 1e-9)).min(axis=-1)


@spec
def _layers() -> Any:
    angle = alt.ExprRef("atan2(scale('x', datum.x) - scale('x', 0), scale('y', 0) - scale('y', datum.y)) * 180 / PI")
    has_room = "width * view[0] >= datum.least_width && height * view[0] >= datum.least_height"
    suits = f"datum.lowest <= max(height, {HEIGHTS[0][0]}) && height < datum.too_high"
    arrows = source("arrows").transform_filter(suits)
    quiet: dict[str, Any] = {"clip": True, "aria": False}
    text = {"fontSize": FONT_SIZE, "dy": alt.ExprRef("datum.dy"), **quiet}
    labels = arrows.encode(x="label_x:Q", y="label_y:Q", text="text:N")
    bold = {"fontWeight": "bold", "dx": alt.ExprRef("datum.dx"), **text}
    return alt.layer(
        arrows.mark_rule(strokeWidth=1.3, color=INK, **quiet).encode(x2=alt.datum(0), y2=alt.datum(0)),
        arrows.mark_point(shape="wedge", filled=True, opacity=1, size=220, angle=angle, color=INK, **quiet),
        arrows.mark_rule(strokeDash=[2, 2], color=INK, **quiet).encode(x2="label_x", y2="label_y"),
        # A white outline keeps a label readable where there was no empty space.
        labels.mark_text(color="white", stroke="white", strokeWidth=5, strokeJoin="round", **bold),
        labels.mark_text(color=ON_WHITE, **bold),
        source("names").mark_text(
            text=alt.ExprRef(f"{has_room} ? datum.text : ''"),
            color=alt.ExprRef("datum.colour"),
            align=alt.ExprRef("['right', 'center', 'left'][datum.side + 1]"),
            dx=alt.ExprRef(f"{GAP + 1} * datum.side"),
            **text,
        ),
    )
