"""The parts of the component that can be seen: panels and sliders."""

from typing import Any

from lib.analysis import markup
from lib.analysis.form import Entry
from lib.analysis.result import Result
from lib.analysis.settings import Number
from lib.analysis.sources import DRAWING
from lib.export import frames
from lib.export.frames import Panel
from lib.formats import as_text
from lib.i18n import _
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


def head(result: Result) -> None:
    screen("head", Panel(frames.head(result)))


def still(panel: Panel, key: str) -> None:
    """A panel that nothing plays."""
    component.mount("still", _shown(panel), f"still-{key}")


def slider(entry: Entry, query: Query) -> None:
    setting = entry.setting
    assert isinstance(setting, Number)
    data = {
        "id": setting.id,
        "label": _(setting.label),
        "help": _(setting.help),
        "boxLabel": _("{name}, exact value", name=_(setting.label)),
        "value": as_text(entry.value),
        "stops": setting.stops(entry.value),
        "row": prefetching.row_name(query, setting),
        "heard": session.current().visit.heard,
    }
    component.mount("slider", data, f"slider-{query.path}-{setting.id}")
