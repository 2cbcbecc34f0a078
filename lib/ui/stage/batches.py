"""What a worker does to make a frame. It imports nothing of Streamlit, which would slow every worker's start."""

import signal
import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from lib.analysis.computing import Compute
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.analysis.result import Result
from lib.analysis.settings import Params
from lib.data.model import Table
from lib.errors import UserError
from lib.export import frames
from lib.export.frames import Frame
from lib.i18n import in_language
from lib.ml import scratch
from lib.ui.runtime import cache

# Windows has no timer of processor time.
CAN_LIMIT = hasattr(signal, "setitimer")
# What a frame leaves for the next is dropped if none comes within this time.
KEEP_SECONDS = 3

_shelf: scratch.Shelf = {}
_clearing = threading.Timer(KEEP_SECONDS, _shelf.clear)


class Remembering(Compute):
    """Makes each call only once, and none whose result is `known`."""

    def __init__(self, known: Mapping[str, Any] | None = None) -> None:
        self._results = dict(known or {})

    def __call__(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        call = partial(function, *args, **kwargs)
        if (key := cache.key_of(call)) not in self._results:
            self._results[key] = call()
        return self._results[key]


def open_tab(result: Result, params: Params) -> str:
    tab = params.get("tab", [""])[-1].lower()
    return tab if tab in (*result.tabs, "learn", "code") else result.opens


def frame_of(
    path: str, params: Params, data: Any, names: Mapping[str, Any], language: str, compute: Compute, whole: bool
) -> Frame | None:
    """The frame of a link, or None if that is refused. Unless it is to be `whole`, the slow part is left out."""

    if isinstance(data, Table):  # Much is remembered of a table for as long as that very object lives.
        data = scratch.kept((type(data).__name__, data.name, data.digest), lambda: data, "table")

    def make() -> Frame:
        result = result_of(path, Form(params, compute, names), data, whole)
        return frames.frame(result, open_tab(result, params))

    try:
        return in_language(language, make)
    except UserError:
        return None


def as_job(owner: str, seconds: float, call: Callable[[], Any]) -> Any:
    """Make the call with what this owner's last frames have left. After so much processor time, the process ends."""
    global _clearing
    _clearing.cancel()
    _end_after(seconds)
    try:
        with scratch.keeping(_shelf), scratch.keeping(scratch.kept(owner, dict)):
            return call()
    finally:
        _end_after(0)
        _clearing = threading.Timer(KEEP_SECONDS, _shelf.clear)
        _clearing.start()


def _end_after(seconds: float) -> None:
    """Waiting for a core does not count. With 0, the process may go on for ever."""
    if CAN_LIMIT:
        signal.setitimer(signal.ITIMER_PROF, seconds)
