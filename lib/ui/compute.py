"""The one way to compute: cached, in a worker, with progress, a Cancel button and a time budget.

The function must be importable and pure. Its result is shared with the cache, so never change it.
"""

import pickle
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn, ParamSpec, Protocol, Self, TypeVar

import streamlit as st
from pebble import ProcessExpired

from lib.errors import UserError
from lib.i18n import _
from lib.ui import cache, run, waiting
from lib.ui.visit import visitor, yield_to_streamlit

P = ParamSpec("P")
T = TypeVar("T")

BUDGET_SECONDS = 60
# In a search, one stuck candidate is given up so that the others still get their turn.
ITEM_BUDGET_SECONDS = 15
# Work that ends sooner than this shows neither progress nor a preview.
PATIENCE_SECONDS = 0.4
POLL_SECONDS = 0.05


class Stopped(Exception):
    """The work was cancelled or ran out of time, and the page has already said so."""


class Previewable(Protocol):
    def preview(self) -> Self | None:
        """A small seeded sample of the data, or None if the data is small already."""


D = TypeVar("D", bound=Previewable)


def compute(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """`function(*args, **kwargs)`. Raises `Stopped` if the user or the time budget ends it."""
    call = partial(function, *args, **kwargs)
    key = cache.key_of(call)
    if held := cache.get(visitor().id, key):
        return held[0]
    _wait_or_stop(key, call)
    return _collect(key)


def unless_trivial(trivial: bool, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """As `compute`, but a call that is sure to be quicker than the trip to a worker is simply made."""
    return function(*args, **kwargs) if trivial else compute(function, *args, **kwargs)


def previewed(function: Callable[..., T], data: D, /, *args: Any, **kwargs: Any) -> tuple[D, T]:
    """`data` and its result or, while that is slow, a sample and its result.

    Draw the picture, then call `finish()` before anything that must not come from a preview.
    """
    who, call = visitor(), partial(function, data, *args, **kwargs)
    key = cache.key_of(call)
    if held := cache.get(who.id, key):
        return data, held[0]
    sample, began = data.preview(), time.monotonic()

    def ended_by(seconds: float) -> bool:
        return key not in who.stopped and who.job(key, call).wait(max(0.0, began + seconds - time.monotonic()))

    if sample is None or ended_by(PATIENCE_SECONDS / 4):
        return data, compute(function, data, *args, **kwargs)
    preview = compute(function, sample, *args, **kwargs)
    if ended_by(PATIENCE_SECONDS):
        return data, compute(function, data, *args, **kwargs)
    pending = run.current.get().pending
    if not pending:
        run.slot("status").info(_("Preview from a sample of the rows. The scores are not final."))
    pending[key] = call
    return sample, preview


def finish() -> None:
    """If a preview is on screen, wait for the full result and draw the page again."""
    for key, call in run.current.get().pending.items():
        _wait_or_stop(key, call)
        st.rerun()


def each(function: Callable[..., T], items: Sequence[Any], /, *args: Any) -> list[T | None]:
    """`function(*args, item)` for each item, under one progress bar. None stands for one that ran out of time."""
    who, calls = visitor(), [partial(function, *args, item) for item in items]
    keys = [cache.key_of(call) for call in calls]
    whole = cache.key_of(partial(tuple, keys))
    if whole in who.stopped:
        _explain_stop(whole)
    budget, progress = ITEM_BUDGET_SECONDS * who.extra_time.get(whole, 1), waiting.Progress(whole, patience=0)
    results: list[T | None] = []
    try:
        for index, (key, call) in enumerate(zip(keys, calls, strict=True)):
            if held := cache.get(who.id, key):
                results.append(held[0])
            elif key not in who.stopped and _wait(key, call, budget, progress, (index, len(calls))):
                results.append(_collect(key))
            else:
                results.append(None)
    except UserError:
        progress.close()
        raise
    progress.close()
    if late := [key for key, result in zip(keys, results, strict=True) if result is None and key in who.stopped]:
        text = _(
            "{late} of {count} fits were given up after {seconds} s each.",
            late=len(late),
            count=len(keys),
            seconds=budget,
        )
        waiting.offer_ways_out(text, whole, late, more_time=True)
    return results


def when_slow(cause: str, cure: run.Cure | None = None) -> None:
    """What to tell the user, and to offer, if this page's work turns out slow."""
    state = run.current.get()
    state.slow_cause, state.slow_cure = cause, cure


def _budget(key: str) -> float:
    return BUDGET_SECONDS * visitor().extra_time.get(key, 1)


def _wait(
    key: str, call: Callable[[], Any], budget: float, progress: waiting.Progress, counted: tuple[int, int] | None = None
) -> bool:
    """Whether the call ended within its budget. It is ended if not."""
    who = visitor()
    while True:
        # Asked for on every turn, in case the clean-up of an earlier run has just ended it.
        job = who.job(key, call)
        progress.show(job, budget, counted)
        ended = job.wait(POLL_SECONDS)
        yield_to_streamlit()
        if ended and not job.cancelled:
            return True
        if job.seconds > budget:
            who.stopped[key] = "time"
            who.jobs.pop(key, None)
            job.cancel()
            return False


def _wait_or_stop(key: str, call: Callable[[], Any]) -> None:
    progress = waiting.Progress(key, PATIENCE_SECONDS)
    ended = key not in visitor().stopped and _wait(key, call, _budget(key), progress)
    progress.close()
    if not ended:
        _explain_stop(key)


def _collect(key: str) -> Any:
    who = visitor()
    try:
        data = who.jobs.pop(key)[0].future.result()
    except (ProcessExpired, MemoryError) as error:
        raise UserError(
            "The computation ended unexpectedly, most likely for lack of memory. Try fewer rows or columns."
        ) from error
    result = pickle.loads(data)
    cache.put(who.id, key, result, len(data))
    return result


def _explain_stop(key: str) -> NoReturn:
    out_of_time = visitor().stopped[key] == "time"
    text = _("Stopped after {seconds} s without a result.", seconds=_budget(key)) if out_of_time else _("Cancelled.")
    waiting.offer_ways_out(text, key, [key], more_time=out_of_time)
    raise Stopped
