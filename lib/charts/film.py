"""A film of an algorithm's steps. All frames are sent once, and playing and scrubbing stay in the browser.

Every mark is visible from frame `start` up to, but not including, frame `stop`.
"""

import textwrap
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from lib.charts import clusters, layers, scene, trees
from lib.charts.base import AS_SVG, COLOURS, INK, NOISE, TEXT, Figure, colours, reacting, shapes, source, spec
from lib.i18n import _
from lib.ml.clustering.points import Points
from lib.ml.clustering.steps import Film
from lib.ml.plane import Axis

FOREVER = 10_000
NOTHING = pd.DataFrame({"x": np.empty(0)})
MILLISECONDS_PER_FRAME = 900


def figure(points: Points, film: Film, *, narrow: bool = False) -> Figure:
    plane, frames = points.plane, film.frames
    labels = np.array([frame.labels for frame in frames])
    # A dot is sent again only when its cluster changes.
    row, start = np.nonzero(np.vstack([np.ones(len(points), dtype=bool), labels[1:] != labels[:-1]]).T)
    stop = np.where(np.append(row[1:] == row[:-1], False), np.roll(start, -1), FOREVER)
    group = labels[start, row]
    xy = points.place()[row]
    looks = {"fill": colours(group), "shape": shapes(group), "size": clusters.dot_size(len(points))}
    dots, trails, windows = [layers.marks(xy, **looks, start=start, stop=stop)], [NOTHING], [NOTHING]
    for index, frame in enumerate(frames):
        now = {"start": index, "stop": index + 1}
        if frame.centres is not None:
            at, shade = plane.place(frame.centres), colours(film.groups)
            dots.append(layers.marks(at, fill="#ffffff", stroke=shade, size=70 if film.radius else 220, width=3, **now))
            if index and (before := frames[index - 1].centres) is not None:
                trails.append(_segments(*plane.place(before).T, *at.T, colour=shade, start=index))
        if frame.windows is not None:
            rings = np.array(layers.circles(plane, frame.windows, film.radius))
            windows.append(_segments(*rings.min(axis=1).T, *rings.max(axis=1).T, **now))
    sentences = [textwrap.fill(str(frame.sentence), _line_length(str(frame.sentence), narrow)) for frame in frames]
    side_title, side = _side(film)
    data = {
        "dots": layers.stacked(dots),
        "trails": pd.concat(trails),
        "windows": pd.concat(windows),
        "side": side,
        "captions": pd.DataFrame({"text": sentences, "start": range(len(frames)), "stop": range(1, len(frames) + 1)}),
        "buttons": pd.DataFrame({"action": ["back", "play", "next"], "at": [0, 84, 168]}),
    }
    return Figure(_film(plane.x, plane.y, plane.equal, len(frames) - 1, side_title), data)


def _line_length(text: str, narrow: bool) -> int:
    return (42 if narrow else 110) // (1 if text.isascii() else 2)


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


def _pressed(action: str) -> str:
    return f"click[event.item && event.item.datum && event.item.datum.action == '{action}']"


@spec
def _film(x: Axis, y: Axis, equal: bool, last: int, side_title: str) -> Any:
    def now(name: str) -> alt.Chart:
        return source(name).transform_filter("datum.start <= frame && frame < datum.stop")

    at, colour = scene.positions(x, y, equal), alt.Color("colour:N", scale=None)
    words = {"back": _("Back"), "next": _("Next"), "play": _("Play"), "pause": _("Pause")}
    wording = alt.param("words", value=words)
    buttons = source("buttons").encode(tooltip=alt.value(None))
    parts = [
        now("windows")
        .mark_rect(cornerRadius=9999, fill=f"{INK}14", stroke=INK, clip=True, aria=False)
        .encode(x2="x2", y2="y2", **at),
        scene.symbols(now("dots"), strokeWidth=alt.StrokeWidth("width:Q", scale=None), **at),
        now("trails")
        .mark_rule(strokeWidth=2.5, strokeCap="round", clip=True, aria=False)
        .encode(x2="x2", y2="y2", color=colour, **at),
        now("captions")
        .mark_text(
            x=0,
            y=-52,
            align="left",
            baseline="top",
            fontSize=14,
            lineBreak="\n",
            color=TEXT,
        )
        .encode(text="text:N"),
        buttons.mark_rect(
            x=alt.ExprRef("datum.at"),
            x2=alt.ExprRef("datum.at + 76"),
            y=-92,
            y2=-64,
            cornerRadius=6,
            fill=COLOURS[0],
            cursor="pointer",
        ),
        buttons.mark_text(
            x=alt.ExprRef("datum.at + 38"),
            y=-77,
            color="#ffffff",
            fontSize=14,
            cursor="pointer",
            text=alt.ExprRef("words[datum.action == 'play' && playing && frame < last ? 'pause' : datum.action]"),
        ),
    ]
    if side_title:
        # Beyond the plot's right edge. The chart is fitted to its container, so the plot makes room.
        ends = {"x": "width + 24 + datum.x * side", "x2": "width + 24 + datum.x2 * side"}
        ends |= {"y": "height * (1 - 0.92 * datum.y)", "y2": "height * (1 - 0.92 * datum.y2)"}
        placed: dict[str, Any] = {name: alt.value(alt.ExprRef(value)) for name, value in ends.items()}
        lines = now("side").mark_rule(strokeWidth=2, strokeCap="round", aria=False)
        parts.append(lines.encode(color=colour, **placed))
        parts.append(
            now("captions").mark_text(
                x=alt.ExprRef("width + 24"), y=6, align="left", color=INK, fontSize=13, text=side_title
            )
        )

    tick = {"type": "timer", "throttle": MILLISECONDS_PER_FRAME}
    frame = reacting(
        alt.param("frame", value=0, bind=alt.binding_range(min=0, max=last, step=1, name=_("Step") + " ")),
        (tick, "playing ? min(frame + 1, last) : frame"),
        (_pressed("back"), "max(frame - 1, 0)"),
        (_pressed("next"), "min(frame + 1, last)"),
        (_pressed("play"), "frame == last ? 0 : frame"),
    )
    playing = reacting(
        alt.param("playing", value=False),
        (_pressed("play"), "!playing"),
        (f"{_pressed('back')}, {_pressed('next')}", "false"),
        (tick, "playing && frame < last"),
    )
    side = alt.param("side", expr="0.25 * windowSize()[0]")
    chart = alt.layer(*parts, height=500, usermeta={"reacting": [playing, frame], **AS_SVG})
    return chart.add_params(alt.param("last", value=last), side, wording)
