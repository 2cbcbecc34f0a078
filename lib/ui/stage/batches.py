"""What a worker does to make frames. It imports nothing of Streamlit, which would slow every worker's start."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from lib.analysis.computing import Compute
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.analysis.result import Result
from lib.analysis.settings import Params
from lib.errors import UserError
from lib.export import frames
from lib.export.frames import Frame
from lib.i18n import in_language
from lib.ui.runtime import cache

# A batch hands in its frames after the first that ends past this time.
SECONDS = 0.25


class Remembering(Compute):
    """Within one batch, makes each call only once."""

    def __init__(self) -> None:
        self._results: dict[str, Any] = {}

    def __call__(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        call = partial(function, *args, **kwargs)
        if (key := cache.key_of(call)) not in self._results:
            self._results[key] = call()
        return self._results[key]


def open_tab(result: Result, params: Params) -> str:
    tab = params.get("tab", [""])[-1].lower()
    return tab if tab in (*result.tabs, "learn", "code") else result.opens


def _frame(path: str, form: Form, data: Any) -> Frame | None:
    try:
        result = result_of(path, form, data)
        return frames.frame(result, open_tab(result, form.params))
    except UserError:
        return None


def first_frames(
    path: str,
    links: Sequence[Params],
    data: Any,
    names: Mapping[str, Any],
    language: str,
    compute: Compute | None = None,
    seconds: float = SECONDS,
) -> list[Frame | None]:
    """The frames of the first few links of one page. A link that is refused has None."""
    began, compute, made = time.monotonic(), compute or Remembering(), []
    for params in links:
        made.append(in_language(language, _frame, path, Form(params, compute, names), data))
        if time.monotonic() - began > seconds:
            break
    return made
