"""Names beside points, and labelled arrows, that never overprint.

Only the browser knows how large a chart is, and how far it is zoomed. So each label gets the least size of chart at
which it clears every label placed before it, and is hidden on a smaller one, as towns are on a map.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import east_asian_width

import altair as alt
import numpy as np

from lib.charts.base import INK, Figure, data_set, source, spec
from lib.ml.plane import Plane

FONT_SIZE, LINE, GAP, LONGEST = 11, 13, 5, 24
MOST_NAMES = 150
# An arrow is kept clear at so many points along it.
SHAFT_POINTS = 40
# A scale is the pixels in half the height of the plot. These are about a phone's and a laptop's.
SMALL_SCALE, USUAL_SCALE = 90, 170
# A plot's usual width over its height, where the axes need not be to the same scale.
USUAL_ASPECT = 1.5
# Where a name may stand: to the left (-1), centred or to the right (1) of its point, and so many lines above it.
AROUND = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 0.6), (-1, 0.6), (1, -0.6), (-1, -0.6)]


@dataclass(frozen=True, eq=False)
class Labels:
    xy: np.ndarray  # (labels, 2): what each points at, in the units of the axes
    texts: Sequence[str]
    colours: Sequence[str]


NO_LABELS = Labels(np.empty((0, 2)), [], [])


def annotated(figure: Figure, plane: Plane, names: Labels = NO_LABELS, arrows: Labels = NO_LABELS) -> Figure:
    """A scatter chart with the `names` of its points, and with `arrows` from the origin."""
    if not names.texts and not arrows.texts:
        return figure
    aspect = plane.x.half / plane.y.half if plane.equal else USUAL_ASPECT

    def centred(xy: np.ndarray) -> np.ndarray:
        """In halves of the plot's height, from its middle."""
        return (plane.prepared(xy) - (plane.x.middle, plane.y.middle)) / (plane.x.half / aspect, plane.y.half)

    # Arrows go from the bottom up, so that each label can rise above the earlier ones. Of names, the outermost win.
    arrows = _chosen(arrows, np.argsort(arrows.xy[:, 1], kind="stable"))
    names = _chosen(names, np.argsort(-np.linalg.norm(centred(names.xy), axis=1), kind="stable")[:MOST_NAMES])
    xy, texts = np.vstack([arrows.xy, names.xy]), [_shortened(text) for text in (*arrows.texts, *names.texts)]
    spots = [_beside_tip(x, most_lines=earlier) for earlier, x in enumerate(arrows.xy[:, 0])]
    shafts = (np.linspace(0, 1, SHAFT_POINTS)[:, None, None] * arrows.xy).reshape(-1, 2)
    offsets, scales = _arrange(centred(xy), texts, spots + [AROUND] * len(names.texts), centred(shafts), aspect)
    labels = data_set(
        x=xy[:, 0],
        y=xy[:, 1],
        text=np.array(texts, dtype=object),
        colour=[*arrows.colours, *names.colours],
        bold=np.arange(len(xy)) < len(arrows.texts),
        side=np.sign(offsets[:, 0]),
        dy=-offsets[:, 1].round(1),
        least_width=np.ceil(2 * aspect * scales),
        least_height=np.ceil(2 * scales),
    )
    data = {"arrows": data_set(x=arrows.xy[:, 0], y=arrows.xy[:, 1]), "names": labels}
    layered = {**figure.spec, "layer": [*figure.spec["layer"], *_layers()["layer"]]}
    return replace(figure, spec=layered, data={**figure.data, **data})


def _beside_tip(x: float, most_lines: int) -> list[tuple[float, float]]:
    """Where an arrow's label may stand, best first. The highest spot lies above all that an earlier label can take."""
    outwards = -1 if x < 0 else 1
    heights = [0, -0.5, *np.arange(0.5, most_lines + 0.5, 0.5)]
    return [(side, lines) for side in (outwards, -outwards) for lines in heights]


def _chosen(labels: Labels, order: np.ndarray) -> Labels:
    return Labels(labels.xy[order], [labels.texts[at] for at in order], [labels.colours[at] for at in order])


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST else f"{line[: LONGEST - 1]}…"


def _width(text: str) -> float:
    """In pixels, a little more than the usual fonts take."""
    ems = (1 if east_asian_width(one) == "W" or one in "mwMW…" else 0.72 if one.isupper() else 0.56 for one in text)
    return FONT_SIZE * sum(ems) + 2


def _arrange(
    points: np.ndarray,
    texts: Sequence[str],
    spots: Sequence[Sequence[tuple[float, float]]],
    shafts: np.ndarray,
    aspect: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Each label's centre, in pixels from its point, and the least scale at which it is shown.

    A label takes the spot that is clear soonest, stays within the plot, and covers the fewest points. A name must
    also clear the arrows' `shafts`. An arrow's own label only tries to, since it is always shown.
    """
    halves = np.array([(_width(text) / 2, LINE / 2) for text in texts])
    offsets, scales = np.zeros((len(texts), 2)), np.zeros(len(texts))
    marks = np.vstack([points, shafts]) * USUAL_SCALE
    for at, (point, half) in enumerate(zip(points, halves, strict=True)):
        tried, is_name = np.array(spots[at]) * (half[0] + GAP, LINE), spots[at] is AROUND
        clear_from = _clear_from(point - points[:at], tried[:, None] - offsets[:at], half + halves[:at])
        # A label that is itself hidden up to that scale is not in the way.
        needed = np.where(clear_from > scales[:at], clear_from, 0).max(axis=1, initial=0)
        if is_name:
            needed = np.maximum(needed, _clear_from(point - shafts, tried[:, None], half).max(axis=1, initial=0))
        centres = point * USUAL_SCALE + tried
        outside = (np.abs(centres) + half > USUAL_SCALE * np.array([max(aspect, USUAL_ASPECT), 1])).any(axis=1)
        covered = (np.abs(centres[:, None] - marks) < half + 2).all(axis=2).sum(axis=1)
        enough = USUAL_SCALE if is_name else SMALL_SCALE * min(1, USUAL_ASPECT / aspect)
        best = np.lexsort((covered, outside, np.maximum(needed, enough)))[0]
        offsets[at], scales[at] = tried[best], needed[best]
    return offsets, scales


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
    quiet: dict[str, Any] = {"clip": True, "aria": False}
    return alt.layer(
        source("arrows").mark_rule(strokeWidth=1.3, color=INK, **quiet).encode(x2=alt.datum(0), y2=alt.datum(0)),
        source("arrows").mark_point(shape="wedge", filled=True, opacity=1, size=220, angle=angle, color=INK, **quiet),
        source("names").mark_text(
            text=alt.ExprRef(f"{has_room} ? datum.text : ''"),
            color=alt.ExprRef("datum.colour"),
            fontSize=FONT_SIZE,
            fontWeight=alt.ExprRef("datum.bold ? 'bold' : 'normal'"),
            align=alt.ExprRef("['right', 'center', 'left'][datum.side + 1]"),
            dx=alt.ExprRef(f"{GAP + 1} * datum.side"),
            dy=alt.ExprRef("datum.dy"),
            **quiet,
        ),
    )
