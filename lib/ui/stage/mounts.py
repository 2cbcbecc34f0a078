"""The parts of the component that can be seen: panels and sliders."""

from collections.abc import Sequence
from typing import Any

from lib.analysis import markup
from lib.analysis.blocks import Block
from lib.analysis.form import Entry
from lib.analysis.sources import DRAWING
from lib.export import frames
from lib.export.frames import Panel
from lib.ui.runtime import session
from lib.ui.stage import component, prefetching
from lib.ui.stage.ahead import Query
from lib.work.state import last


def _shown(panel: Panel) -> dict[str, Any]:
    screen = session.work().screen
    tool = last(screen.params, "tool", "point") if screen.data == DRAWING else ""
    subject = [screen.data, *(screen.params.get(name) for name in ("sheet", "per", "features", "x", "y", "view"))]
    return {
        "panel": panel.outline,
        "parts": panel.parts,
        "host": {"vega": component.vega(), "words": markup.stage_words(), "tool": tool, "subject": str(subject)},
    }


def screen(name: str, panel: Panel) -> None:
    """The "head" or the "body" of the page's result, which sliders and drags can play."""
    heard = session.current().visit.heard
    component.mount("screen", {"name": name, "heard": heard, **_shown(panel)}, f"stage-{name}")


def still(panel: Panel, key: str) -> None:
    """Draw a panel that does not follow the sliders."""
    component.mount("still", _shown(panel), f"still-{key}")


def show(blocks: Sequence[Block], key: str) -> None:
    still(frames.panel(blocks), key)


def slider(entry: Entry, query: Query) -> None:
    place = {"row": prefetching.row_name(query, entry.setting), "heard": session.current().visit.heard}
    component.mount("slider", frames.slider(entry) | place, f"slider-{query.path}-{entry.setting.id}")
