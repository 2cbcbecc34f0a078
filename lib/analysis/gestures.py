"""What a click or a drag on a figure does to the link.

A figure's `gestures` say which it takes. The browser sends them back with each gesture, so nothing else is needed here.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lib.analysis.settings import MOST_PLACES, Params
from lib.analysis.sources import Source
from lib.charts.base import Figure
from lib.data.model import Kind
from lib.formats import as_text
from lib.i18n import _

MOST_MOVED_CELLS = 200


def taking(figure: Figure, **gestures: Any) -> Figure:
    """The figure with more gestures: `click` names the setting that a click adds to or sets."""
    return replace(figure, gestures={**figure.gestures, **gestures})


def movable(figure: Figure, source: Source, features: int) -> Figure:
    """The figure with points that can be dragged, if its axes are all that the model sees: two number columns."""
    names = list(source.table.kinds)
    if features != 2 or any(source.table.kinds.get(title) != Kind.NUMBER for title in figure.axes or [""]):
        return figure
    return taking(figure, columns=[names.index(title) for title in figure.axes])


def hint(figure: Figure) -> str:
    return _("Drag a point, and the model follows.") if "columns" in figure.gestures else ""


def changes(params: Params, gesture: Mapping[str, Any]) -> dict[str, object]:
    """A gesture has the figure's `gestures`, and an `x` and `y`. A drag has a `handle`, and a click a `row`."""
    offered, x, y = gesture["gestures"], float(gesture["x"]), float(gesture["y"])
    place = f"{as_text(x)},{as_text(y)}"  # The browser has rounded them to a pixel.
    match gesture.get("handle", "").split(":"), offered.get("click"):
        case ["point", row], _:
            return {"moved": _with_point_moved(params.get("moved", []), row, offered["columns"], place.split(","))}
        case ["probe", index], _:
            return {"probe": _replaced(params.get("probe", []), int(index), place)}
        case ["start", index], _:
            return {"init": "placed", "start": _replaced(offered["starts"], int(index), place)}
        case ["cut"], _:
            return {"n_clusters": 1 + sum(height > y for height in offered["merges"])}
        case _, "probe":
            return {"probe": [*params.get("probe", []), place][-MOST_PLACES:], "confidence": True}
        case _, "start":
            return {"start": [*params.get("start", []), place][:MOST_PLACES]}
        case _, "point" | "row" as name:
            return {name: gesture["row"] + 1}
    return {}


def _replaced(places: list[str], index: int, place: str) -> list[str]:
    return [place if at == index else old for at, old in enumerate(places)]


def _with_point_moved(moved: list[str], row: str, columns: list[int], values: list[str]) -> list[str]:
    cells = dict(text.rpartition(":")[::2] for text in moved)
    cells |= {f"{int(row) + 1}:{column + 1}": value for column, value in zip(columns, values, strict=True)}
    return [f"{cell}:{value}" for cell, value in cells.items()][-MOST_MOVED_CELLS:]
