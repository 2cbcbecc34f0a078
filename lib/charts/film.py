"""A film of an algorithm's steps. All frames are sent once, and playing and scrubbing stay in the browser.

Every mark is visible from frame `start` up to, but not including, frame `stop`. The signal `frame` says which it is.
"""

from itertools import pairwise
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from lib.charts import clusters, layers, scene, trees
from lib.charts.base import COLOURS, HEIGHT, INK, NOISE, Figure, colours, shapes, source, spec
from lib.formats import joined, significant
from lib.i18n import _
from lib.ml.clustering.points import Points
from lib.ml.clustering.steps import Film
from lib.ml.plane import Plane, holding

FOREVER = 10_000
NOTHING = pd.DataFrame({"x": np.empty(0)})


def figure(points: Points, film: Film) -> Figure:
    centres = [frame.centres for frame in film.frames if frame.centres is not None]
    plane = holding(points.plane, np.vstack(centres)) if centres else points.plane
    side_title, side = _side(film)
    data = {
        "dots": layers.stacked([_dots(points, film), *_centres(plane, film)]),
        "trails": pd.concat([NOTHING, *_trails(plane, film)]),
        "windows": pd.concat([NOTHING, *_windows(plane, film)]),
        "side": side,
    }
    return Figure(
        _film(scene.shape_of(plane), side_title),
        data,
        signals=scene.ranges(plane),
        captions=[joined(frame.sentence, _inertia(frame.level)) for frame in film.frames],
    )


def _inertia(level: float) -> str:
    return "" if np.isnan(level) else _("Inertia {inertia}.", inertia=significant(level))


def _marks(xy: np.ndarray, **looks: Any) -> layers.Layer:
    return layers.marks(xy, **({"text": "", "start": 0, "stop": FOREVER} | looks))


def _dots(points: Points, film: Film) -> layers.Layer:
    """A dot is sent again only when its cluster changes."""
    labels = np.array([frame.labels for frame in film.frames])
    changes = np.vstack([np.ones(len(points), dtype=bool), labels[1:] != labels[:-1]])
    row, start = np.nonzero(changes.T)
    comes_again = np.append(row[1:] == row[:-1], False)
    stop, group = np.where(comes_again, np.roll(start, -1), FOREVER), labels[start, row]
    size = clusters.dot_size(len(points))
    looks = {"fill": colours(group), "shape": shapes(group), "tip": "" if points.names is None else points.called(row)}
    return _marks(points.place()[row], size=size, start=start, stop=stop, **looks)


def _centres(plane: Plane, film: Film) -> list[layers.Layer]:
    """Windows have small centres. Those of K-means are numbered, and a ring stays where each began, to drag it by."""
    if film.frames[0].centres is None:
        return []
    numbers = (film.groups + 1).astype(str)
    looks = {"size": 70} if film.radius else {"size": layers.BADGE_SIZE, "text": numbers}
    drawn = [
        _marks(
            plane.place(frame.centres),
            fill="#ffffff",
            stroke=colours(film.groups),
            width=2.5,
            start=at,
            stop=at + 1,
            **looks,
        )
        for at, frame in enumerate(film.frames)
        if frame.centres is not None
    ]
    if film.radius:
        return drawn
    handles = [f"start:{index}" for index in range(len(numbers))]
    return [_marks(plane.place(film.frames[0].centres), stroke=colours(film.groups), size=260, handle=handles), *drawn]


def _trails(plane: Plane, film: Film) -> list[pd.DataFrame]:
    return [
        _segments(*plane.place(before.centres).T, *plane.place(now.centres).T, colour=colours(film.groups), start=at)
        for at, (before, now) in enumerate(pairwise(film.frames), 1)
        if before.centres is not None and now.centres is not None
    ]


def _windows(plane: Plane, film: Film) -> list[pd.DataFrame]:
    boxes = []
    for at, frame in enumerate(film.frames):
        if frame.windows is not None:
            rings = np.array(layers.circles(plane, frame.windows, film.radius))
            boxes.append(_segments(*rings.min(axis=1).T, *rings.max(axis=1).T, start=at, stop=at + 1))
    return boxes


def _segments(x: Any, y: Any, x2: Any, y2: Any, **more: Any) -> pd.DataFrame:
    return pd.DataFrame({"x": x, "y": y, "x2": x2, "y2": y2, "colour": INK, "stop": FOREVER, **more})


def _side(film: Film) -> tuple[str, pd.DataFrame]:
    """The title and the lines, from 0 to 1 both ways, of the small chart beside the points."""
    levels = np.array([frame.level for frame in film.frames])[1:]
    floor = _segments([0.0], 0.0, 1.0, 0.0, start=0, colour=NOISE)
    if film.tree is not None:
        x, y = trees.brackets(film.tree)
        y = y / (y.max() or 1)
        start, group = np.array(film.merged, dtype=int).reshape(-1, 2).T
        made = slice(len(start))
        faint = [_segments(x[:, i], y[:, i], x[:, i + 1], y[:, i + 1], start=0, colour=f"{NOISE}44") for i in range(3)]
        firm = [part[made].assign(start=start, colour=colours(group)) for part in faint]
        return _("Dendrogram"), pd.concat([floor, *faint, *firm])
    if len(levels) > 1 and np.isfinite(levels).all():
        x, y = np.linspace(0, 1, len(levels)), levels / (levels.max() or 1)
        falling = _segments(x[:-1], y[:-1], x[1:], y[1:], start=np.arange(2, len(levels) + 1), colour=COLOURS[0])
        return _("Inertia"), pd.concat([floor, _segments([0.0], 0.0, 0.0, 1.0, start=0, colour=NOISE), falling])
    return "", NOTHING


@spec
def _film(shape: scene.Shape, side_title: str) -> Any:
    def now(name: str) -> alt.Chart:
        return source(name).transform_filter("datum.start <= frame && frame < datum.stop")

    at, colour = scene.positions(shape), alt.Color("colour:N", scale=None)
    quiet: dict[str, Any] = {"clip": True, "aria": False}
    parts = [
        now("windows")
        .mark_rect(cornerRadius=9999, fill=f"{INK}14", stroke=INK, **quiet)
        .encode(x2="x2", y2="y2", **at),
        now("trails")
        .mark_rule(strokeWidth=2.5, strokeCap="round", **quiet)
        .encode(x2="x2", y2="y2", color=colour, **at),
        scene.symbols(now("dots"), strokeWidth=alt.StrokeWidth("width:Q", scale=None), **at),
        now("dots")
        .transform_filter("datum.text")
        .mark_text(color=layers.ON_WHITE, fontWeight="bold", fontSize=12, **quiet)
        .encode(text="text:N", **at),
    ]
    if side_title:
        # Beyond the plot's right edge. The chart is fitted to its container, so the plot makes room.
        ends = {"x": "width + 24 + datum.x * side", "x2": "width + 24 + datum.x2 * side"}
        ends |= {"y": "height * (1 - 0.92 * datum.y)", "y2": "height * (1 - 0.92 * datum.y2)"}
        placed: dict[str, Any] = {name: alt.value(alt.ExprRef(value)) for name, value in ends.items()}
        parts.append(now("side").mark_rule(strokeWidth=2, strokeCap="round", aria=False).encode(color=colour, **placed))
        title = alt.Chart(alt.sequence(0, 1))
        parts.append(
            title.mark_text(x=alt.ExprRef("width + 24"), y=6, align="left", color=INK, fontSize=13, text=side_title)
        )
    variables = [alt.param("frame", value=0), alt.param("side", expr="0.22 * windowSize()[0]"), *scene.variables()]
    return alt.layer(*parts, height=HEIGHT).add_params(*variables)
