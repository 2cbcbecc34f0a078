"""A score against a setting, with some values marked."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from lib.charts.base import COLOURS, HEIGHT, INK, Figure, Key, data_set, source, spec

MARK_COLOURS = (INK, COLOURS[2], COLOURS[4])


def curve(
    x: ArrayLike,
    y: ArrayLike | Mapping[str, ArrayLike],
    titles: tuple[str, str],
    *,
    marks: Sequence[tuple[str, float]] = (),
    spread: Mapping[str, ArrayLike] | None = None,
    across: bool = False,
    log: bool = False,
    dotted: bool = True,
    height: int = HEIGHT,
) -> Figure:
    """One line, or several by name. `marks` are labelled rules at values of x or, with `across`, of y."""
    series = y if isinstance(y, Mapping) else {"": y}
    parts, legend = [], []
    for (name, values), colour in zip(series.items(), COLOURS, strict=False):
        middle, width = np.asarray(values, dtype=float), np.asarray((spread or {}).get(name, 0.0))
        parts.append(data_set(x=x, y=middle, low=middle - width, high=middle + width, colour=colour))
        legend += [Key("●", colour, name)] if name else []
    rules = data_set(at=[float(at) for label, at in marks], colour=MARK_COLOURS[: len(marks)])
    legend += [
        Key("┄" if across else "┆", colour, label) for (label, at), colour in zip(marks, MARK_COLOURS, strict=False)
    ]
    log = log and bool(np.min(x) > 0)  # A log scale has no place for 0.
    whole = np.asarray(x).dtype.kind == "i"
    return Figure(
        _curve(titles, across, log, dotted, whole, height), {"curve": pa.concat_tables(parts), "rules": rules}, legend
    )


@spec
def _curve(titles: tuple[str, str], across: bool, log: bool, dotted: bool, whole: bool, height: int) -> Any:
    scale = alt.Scale(type="log" if log else "linear", zero=False, nice=False, padding=10)
    x: dict[str, Any] = {
        "title": titles[0],
        "scale": scale,
        "axis": alt.Axis(tickMinStep=int(whole), format=",.4~r", grid=False),
    }
    y: dict[str, Any] = {"title": titles[1], "scale": alt.Scale(zero=False)}
    tooltip = [
        alt.Tooltip("x:Q", title=titles[0], format=".4~g"),
        alt.Tooltip("y:Q", title=titles[1], format=",.3~f"),
    ]
    colour = alt.Color("colour:N", scale=None)
    line = source("curve").encode(x=alt.X("x:Q", **x), color=colour, detail="colour:N")
    rule: dict[str, Any] = {"y": alt.Y("at:Q", **y)} if across else {"x": alt.X("at:Q", **x)}
    return alt.layer(
        line.mark_area(opacity=0.15, aria=False).encode(y=alt.Y("low:Q", **y), y2="high"),
        line.mark_line(point=dotted).encode(y=alt.Y("y:Q", **y), tooltip=tooltip),
        source("rules").mark_rule(strokeDash=[5, 4], strokeWidth=1.5).encode(color=colour, **rule),
        height=height,
    )


def intervals(
    names: Sequence[str], scores: Sequence[tuple[float, float, float]], title: str, marked: Sequence[bool]
) -> Figure:
    """For each name, a score and the two ends of its interval."""
    value, low, high = np.transpose(scores)
    colour = np.where(marked, COLOURS[4], COLOURS[0])
    return Figure(_intervals(title), {"scores": data_set(name=names, value=value, low=low, high=high, colour=colour)})


@spec
def _intervals(title: str) -> Any:
    x: dict[str, Any] = {"title": title, "scale": alt.Scale(zero=False), "axis": alt.Axis(tickCount=5)}
    rows = source("scores").encode(y=alt.Y("name:N", title=None, sort=None), color=alt.Color("colour:N", scale=None))
    tooltip = alt.Tooltip("value:Q", title=title, format=",.3f")
    return alt.layer(
        rows.mark_rule(strokeWidth=2).encode(x=alt.X("low:Q", **x), x2="high"),
        rows.mark_circle(size=90, opacity=1).encode(x=alt.X("value:Q", **x), tooltip=tooltip),
        height=250,
    )
