"""What a click or a drag on a figure does to the link.

A figure's `gestures` say which it takes. The browser sends them back with each gesture, so nothing else is needed here.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from lib.analysis import blocks, shaping
from lib.analysis.settings import MOST_PLACES, Params
from lib.analysis.sources import DRAWING, Source
from lib.charts.base import Figure
from lib.data.model import Kind
from lib.formats import as_text
from lib.i18n import _

MOST_MOVED_CELLS = 200


def taking(figure: Figure, **gestures: Any) -> Figure:
    """The figure with more gestures: `click` names the setting that a click adds to or sets."""
    return replace(figure, gestures={**figure.gestures, **gestures})


def movable(figure: Figure, source: Source, features: int) -> Figure:
    """The figure with points that can be dragged, if its axes are all that the model sees: two number columns.

    They can always be left out. Formulas would not follow a point that is dragged, so with those it stays put.
    """
    figure, names = omittable(figure, source), list(source.table.kinds)
    if source.shaping.derive:
        return figure
    if features != 2 or any(source.table.kinds.get(title) != Kind.NUMBER for title in figure.axes or [""]):
        return figure
    return taking(figure, columns=[names.index(title) for title in figure.axes])


def omittable(figure: Figure, source: Source) -> Figure:
    """The figure with points that offer to be left out. Those after the `last` number are a test file's, and stay."""
    if source.id == DRAWING or "dots" not in figure.data:
        return figure
    own = source.shaped.table if source.shaped else source.given or source.table
    if len(own.frame) < len(source.table.frame):
        figure = taking(figure, last=len(own.frame) + own.numbering.dropped)
    return taking(numbered(figure, source), omit=True)


def numbered(figure: Figure, source: Source) -> Figure:
    """Where rows are filtered, each point carries its row's `number`."""
    if not (numbering := source.table.numbering).dropped:
        return figure
    dots = pa.table(figure.data["dots"])
    rows = dots["row"].to_numpy()
    dots = dots.append_column("number", pa.array(np.where(rows < 0, 0, numbering.of(rows)), pa.int32()))
    return replace(figure, data={**figure.data, "dots": dots})


def hint(figure: Figure, *more: object) -> blocks.Hint:
    return blocks.hint("columns" in figure.gestures and _("Drag a point, and the model follows."), *more)


def changes(params: Params, gesture: Mapping[str, Any]) -> dict[str, object]:
    """A gesture has the figure's `gestures`, and an `x` and `y`. A drag has a `handle`, and a click a `row`.

    Where rows are filtered, a click also has the `number` of that row.
    """
    offered, x, y = gesture["gestures"], float(gesture["x"]), float(gesture["y"])
    place = f"{as_text(x)},{as_text(y)}"  # The browser has rounded them to a pixel.
    match gesture.get("handle", "").split(":"), offered.get("click"):
        case ["point", row], _:
            return {"moved": _with_point_moved(params.get("moved", []), row, offered["columns"], place.split(","))}
        case ["omit", row, number], _:
            return _omitting(params, int(row) + 1, int(number), place)
        case ["probe", index], _:
            return {"probe": _replaced(params.get("probe", []), int(index), place)}
        case ["start", index], _:
            return {"init": "placed", "start": _replaced(offered["starts"], int(index), place)}
        case ["line", index], _:
            # The link is ahead of the figure if the other handle has only just been moved.
            ends = params["line"] if len(params.get("line", [])) == 2 else offered["line"]
            return {"line": _replaced(ends, int(index), place)}
        case ["cut"], _:
            return {"n_clusters": 1 + sum(height > y for height in offered["merges"])}
        case _, "probe":
            return {"probe": [*params.get("probe", []), place][-MOST_PLACES:], "confidence": True}
        case _, "start":
            return {"start": [*params.get("start", []), place][:MOST_PLACES]}
        case _, "point" | "row" as name:
            return {name: gesture.get("number") or gesture["row"] + 1}
    return {}


def _omitting(params: Params, row: int, number: int, place: str) -> dict[str, object]:
    """`row` counts the rows in view. The click that chose the point leaves no probe, and moved points stay moved."""
    cells = [
        (int(at), rest)
        for at, _colon, rest in (text.partition(":") for text in params.get("moved", []))
        if at.isdecimal()
    ]
    moved = [f"{at - (at > row)}:{rest}" for at, rest in cells if at != row]
    probes = [probe for probe in params.get("probe", []) if probe != place]
    unprobed = {"probe": probes} if probes else {"probe": None, "confidence": None}
    return (
        shaping.omitting(params, number)
        | {"moved": moved or None}
        | (unprobed if place in params.get("probe", []) else {})
    )


def _replaced(places: list[str], index: int, place: str) -> list[str]:
    return [place if at == index else old for at, old in enumerate(places)]


def _with_point_moved(moved: list[str], row: str, columns: list[int], values: list[str]) -> list[str]:
    cells = dict(text.rpartition(":")[::2] for text in moved)
    cells |= {f"{int(row) + 1}:{column + 1}": value for column, value in zip(columns, values, strict=True)}
    return [f"{cell}:{value}" for cell, value in cells.items()][-MOST_MOVED_CELLS:]
