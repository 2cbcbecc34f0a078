"""Curves within the unit square, such as ROC's, and bars for what each column does."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa

from lib.charts.base import ALERT, COLOURS, INK, Figure, Key, data_set, source, spec
from lib.i18n import _

# Not the first two colours, which belong to the classes.
CURVE_COLOURS = (COLOURS[7], COLOURS[9])
MOST_POINTS = 600
BAR_HEIGHT, LONGEST_LABEL = 22, 44


def _thinned(points: np.ndarray) -> np.ndarray:
    """Both ends, and a point wherever the curve has moved on by a small part of its length."""
    if len(points) <= MOST_POINTS:
        return points
    length = np.append(0, np.cumsum(np.abs(np.diff(points, axis=0)).sum(axis=1)))
    return points[np.union1d(np.unique(length // (length[-1] / MOST_POINTS), return_index=True)[1], [len(points) - 1])]


def unit_curves(
    curves: Mapping[str, np.ndarray],
    titles: tuple[str, str],
    reference: tuple[str, float, float],
    point: tuple[float, float] | None,
    height: int,
    reach: float = 1.0,
) -> Figure:
    """Curves by name, a dashed `reference` line with its heights at 0 and at `reach`, and the decision's point."""
    parts, legend = [], []
    for (name, points), colour in zip(curves.items(), CURVE_COLOURS, strict=False):
        x, y = _thinned(points).T
        parts.append(data_set(x=x, y=y, step=np.arange(len(x)), colour=colour))
        legend.append(Key("━", colour, name))
    legend.append(Key("┄", INK, reference[0]))
    marked = np.array([point] if point else np.empty((0, 2)), dtype=float)
    if point:
        legend.append(Key("●", ALERT, _("threshold")))
    data = {
        "curves": pa.concat_tables(parts[::-1]),
        "reference": data_set(x=[0.0, reach], y=reference[1:]),
        "point": data_set(x=marked[:, 0], y=marked[:, 1]),
    }
    return Figure(_unit_curves(titles, point is None, height), data, legend)


@spec
def _unit_curves(titles: tuple[str, str], dotted: bool, height: int) -> Any:
    looks: dict[str, Any] = {"scale": alt.Scale(zero=True), "axis": alt.Axis(format=".1~%", tickCount=5)}
    place = {"x": alt.X("x:Q", title=titles[0], **looks), "y": alt.Y("y:Q", title=titles[1], **looks)}
    tooltip = [alt.Tooltip(f"{axis}:Q", title=title, format=".1%") for axis, title in zip("xy", titles, strict=True)]
    lines = source("curves").mark_line(point=dotted, strokeWidth=2.2)
    return alt.layer(
        source("reference").mark_line(color=INK, strokeDash=[5, 4], strokeWidth=1.2).encode(**place),
        lines.encode(
            color=alt.Color("colour:N", scale=None), detail="colour:N", order="step:Q", tooltip=tooltip, **place
        ),
        source("point").mark_circle(color=ALERT, size=130, opacity=1).encode(tooltip=tooltip, **place),
        height=height,
    )


def bars(labels: Sequence[str], values: np.ndarray, spreads: np.ndarray | float, title: str) -> Figure:
    """A bar for each label from the top down, with a whisker of its spread on both sides."""
    short = [label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 1]}…" for label in labels]
    # Invisible characters keep apart labels that were cut to the same text.
    unique = [label + "\u200b" * short[:place].count(label) for place, label in enumerate(short)]
    colour = np.where(values < 0, CURVE_COLOURS[1], CURVE_COLOURS[0])
    rows = data_set(label=unique, full=labels, value=values, low=values - spreads, high=values + spreads, colour=colour)
    return Figure(_bars(title, 60 + BAR_HEIGHT * len(labels)), {"bars": rows})


@spec
def _bars(title: str, height: int) -> Any:
    down = alt.Y("label:N", sort=None, title=None, axis=alt.Axis(labelLimit=230, labelOverlap=False, ticks=False))
    across: dict[str, Any] = {"title": title, "axis": alt.Axis(tickCount=4)}
    tooltip = [alt.Tooltip("full:N", title=_("Column")), alt.Tooltip("value:Q", title=title, format=",.3~r")]
    rows = source("bars").encode(y=down)
    return alt.layer(
        rows.mark_bar().encode(x=alt.X("value:Q", **across), color=alt.Color("colour:N", scale=None), tooltip=tooltip),
        rows.mark_rule(color=INK, strokeWidth=2, aria=False).encode(x=alt.X("low:Q", **across), x2="high"),
        height=height,
    )
