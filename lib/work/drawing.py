"""What a click or a stroke does to the visitor's drawing."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from lib.analysis.settings import Params
from lib.analysis.sources import DRAWING
from lib.data import drawing, drawing_links
from lib.data.drawing import CLASSES, Drawing
from lib.errors import UserError
from lib.work.state import last


def in_link(params: Params) -> Drawing:
    """Empty if the link holds none that can be read."""
    with suppress(UserError):
        return drawing_links.parse(last(params, drawing_links.PARAMETER))
    return Drawing()


def changes(new: Drawing) -> dict[str, object]:
    """The changes to the link that make this the drawing. They close any other tab, which would hide the canvas."""
    return {"point": None, "tab": None, drawing_links.PARAMETER: drawing_links.spell(new)}


def after(params: Params, gesture: Mapping[str, Any]) -> Drawing | None:
    """The drawing after a gesture, or None if that gesture does not draw."""
    if last(params, "data") != DRAWING or gesture["gestures"].get("columns") != [0, 1]:
        return None
    old, pen = in_link(params), last(params, "pen").upper()
    pen = pen if pen in CLASSES else CLASSES[0]
    match gesture.get("handle", "").split(":"), last(params, "tool", "point"):
        case ["point", index], _:
            return drawing.move(old, int(index), gesture["x"], gesture["y"])
        case [""], "point" if "x" in gesture:
            return drawing.add(old, gesture["x"], gesture["y"], pen)
        case [""], "spray" if "stroke" in gesture:
            return drawing.spray(old, gesture["stroke"], pen)
        case [""], "erase" if "stroke" in gesture:
            return drawing.erase(old, gesture["stroke"])
    return None
