"""A slider that works in a saved file: its frames, and the stage's own player to play them.

`offline.js` stands in for the server.
"""

import base64
import json
import re
import time
import zlib
from collections.abc import Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from lib.analysis import markup
from lib.analysis.computing import Compute
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.analysis.result import Result
from lib.analysis.settings import Params, changed
from lib.export import frames
from lib.export.frames import Frame
from lib.export.report import paper
from lib.export.report.exhibit import Exhibit, origin_of
from lib.formats import as_text
from lib.i18n import _, in_language, language

BROWSER = Path(__file__).parents[2] / "ui" / "stage" / "browser"
IMPORT = re.compile(r'^(import .*?|\} from )"\./([\w.]+)";$', re.MULTILINE)
# What one live pin may take of the file, which leaves room for the player and Vega within 2 MB. And of the user's time.
PIN_BYTES, PIN_SECONDS = 1_400_000, 40
# So many stops are computed side by side.
BATCH = 4


def _frame(result: Result, tab: str) -> Frame:
    blocks = result.tabs[tab].blocks() if tab in result.tabs else []
    return Frame(paper.head(result), frames.panel(paper.inert(blocks, scripted=True)))


def _frame_at(path: str, params: Params, names: Mapping[str, Any], data: Any, tab: str) -> Frame:
    return _frame(result_of(path, Form(params, names=names), data), tab)


def coarse_to_fine(stops: Sequence[str], first: str) -> list[str]:
    """All stops, in an order whose every beginning covers the range evenly: each is the farthest from those before."""
    chosen = [stops.index(first)]
    while len(chosen) < len(stops):
        chosen.append(max(range(len(stops)), key=lambda at: min(abs(at - other) for other in chosen)))
    return [stops[at] for at in chosen]


def _packed(row: Mapping[str, Frame]) -> dict[str, Any]:
    return {
        "frames": {value: {"head": frame.head, "body": frame.body.outline} for value, frame in row.items()},
        "parts": {name: part for frame in row.values() for name, part in frame.body.parts.items()},
    }


def _as_json(value: object) -> str:
    """Safe inside a script element, which a user's "</script>" would otherwise end."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")


def _row(exhibit: Exhibit, stops: Sequence[str], tab: str, room: int) -> dict[str, Frame]:
    """By value, the frames of as many stops as there is room and time for. A stop that is refused has none."""
    assert exhibit.result and exhibit.slider
    origin, setting, here = origin_of(exhibit.result), exhibit.slider.setting, as_text(exhibit.slider.value)
    row, began = {here: _frame(exhibit.result, tab)}, time.monotonic()
    waiting = coarse_to_fine(stops, here)[1:]

    def call(value: str) -> partial[Frame]:
        params = changed(origin.form.params, setting.changes(value))
        return partial(in_language, language.get(), _frame_at, origin.path, params, origin.form.names, origin.data, tab)

    while waiting and time.monotonic() - began < PIN_SECONDS:
        values, waiting = waiting[:BATCH], waiting[BATCH:]
        for value, frame in zip(values, origin.form.compute.each([*map(call, values)]), strict=True):
            if not isinstance(frame, Frame):
                continue
            # A slider needs the pinned stop and two more, whatever they weigh.
            if len(row) > 2 and len(_as_json(_packed({**row, value: frame})).encode()) > room:
                return row
            row[value] = frame
    return row


def stage(exhibit: Exhibit, tab: str, room: int) -> str:
    """The slider, the scores and one tab, with frames of about `room` bytes at most."""
    assert exhibit.result and exhibit.slider
    slider = frames.slider(exhibit.slider)
    stops = slider["stops"]
    row = _row(exhibit, stops, tab, room)
    slider["stops"] = [stop for stop in stops if stop in row]
    fewer = _(
        "To keep this file small, the slider has {count} of its {total} values.", count=len(row), total=len(stops)
    )
    without_script = _("The slider and its picture need a browser that runs scripts.")
    return (
        f'<div data-live><script type="application/json">{_as_json({"slider": slider, **_packed(row)})}</script>'
        f'<div data-unplayed class="stage">{paper.head(exhibit.result)}<p>{without_script}</p></div></div>'
        + (f"<small>{fewer}</small>" if len(row) < len(stops) else "")
    )


@cache
def _vega() -> str:
    """Vega, Vega-Lite and vega-embed as one script, deflated and in base 64."""
    import vl_convert  # It holds a JavaScript engine, which only this needs.

    script = vl_convert.javascript_bundle()  # type: ignore[call-arg]  # Its stub lacks the default.
    return base64.b64encode(zlib.compress(script.encode(), 9)).decode()


def _modules() -> dict[str, str]:
    """By name, `offline.js` and all that it imports, each as an address that holds its text."""
    addresses: dict[str, str] = {}
    waiting = ["offline.js"]
    while waiting:
        if (name := waiting.pop()) not in addresses:
            text = (BROWSER / name).read_text(encoding="utf-8")
            waiting += [found[2] for found in IMPORT.finditer(text)]
            # Such an address has no folder, so imports go by name.
            text = IMPORT.sub(r'\1"\2";', text)
            addresses[name] = f"data:text/javascript;base64,{base64.b64encode(text.encode()).decode()}"
    return addresses


def player(compute: Compute) -> str:
    """The scripts that play every stage of the file."""
    host = {"vega": compute(_vega), "words": markup.stage_words()}
    return (
        f'<script type="importmap">{_as_json({"imports": _modules()})}</script>'
        f'<script type="module">import {{ start }} from "offline.js"; start({_as_json(host)});</script>'
    )
