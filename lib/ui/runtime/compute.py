"""The one way to compute: cached, in a worker, with progress, a Cancel button and a time budget.

The function must be importable and pure. Its result is shared with the cache, so never change it.
"""

import pickle
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from functools import partial
from typing import Any, NoReturn, ParamSpec, Protocol, Self, TypeVar

import streamlit as st
from pebble import ProcessExpired

from lib.errors import UserError
from lib.i18n import _
from lib.ui import run
from lib.ui.runtime import cache, jobs, session, waiting
from lib.ui.runtime.jobs import Job

P = ParamSpec("P")
T = TypeVar("T")

BUDGET_SECONDS = 60
# In a search, one stuck candidate is given up so that the others still get their turn.
ITEM_BUDGET_SECONDS = 15
# Work that ends sooner than this shows neither progress nor a preview.
PATIENCE_SECONDS = 0.4
POLL_SECONDS = 0.05


class Stopped(Exception):
    """The work was cancelled, killed or ran out of time, and the page has already said so."""


class Previewable(Protocol):
    def preview(self) -> Self | None:
        """A small seeded sample of the data, or None if the data is small already."""


D = TypeVar("D", bound=Previewable)


def compute(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """`function(*args, **kwargs)`. Raises `Stopped` if the user or the time budget ends it."""
    call = partial(function, *args, **kwargs)
    key = cache.key_of(call)
    found = _results({key: call}, key, BUDGET_SECONDS, PATIENCE_SECONDS)
    if key not in found:
        _explain_stop(key)
    if isinstance(found[key], UserError):
        raise found[key].with_traceback(None)
    return found[key]


def unless_trivial(trivial: bool, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """As `compute`, but a call that is sure to be quicker than the trip to a worker is simply made."""
    return function(*args, **kwargs) if trivial else compute(function, *args, **kwargs)


def previewed(function: Callable[..., T], data: D, /, *args: Any, **kwargs: Any) -> tuple[D, T]:
    """`data` and its result or, while that is slow, a sample and its result.

    Draw the picture, then call `finish()` before anything that must not come from a preview.
    """
    who, call = session.current(), partial(function, data, *args, **kwargs)
    key, sample = cache.key_of(call), data.preview()
    if sample is None or _known(key):
        return data, compute(function, data, *args, **kwargs)
    if key not in who.stopped and wait([who.job(key, call, slow=False).outcome], PATIENCE_SECONDS).done:
        return data, compute(function, data, *args, **kwargs)
    preview = compute(function, sample, *args, **kwargs)
    pending = run.current.get().pending
    if not pending:
        run.slot("status").info(_("Preview from a sample of the rows. The scores are not final."))
    pending[key] = call
    return sample, preview


def finish() -> None:
    """If a preview is on screen, wait for the full result and draw the page again."""
    for call in run.current.get().pending.values():
        compute(call)
        st.rerun()


def each(function: Callable[..., T], items: Sequence[Any], /, *args: Any) -> list[T | None]:
    """`function(*args, item)` for each item, under one progress bar. None stands for one that ran out of time."""
    who, calls = session.current(), [partial(function, *args, item) for item in items]
    keys = [cache.key_of(call) for call in calls]
    whole = cache.key_of(partial(tuple, keys))
    if whole in who.stopped:
        _explain_stop(whole)
    found = _results(dict(zip(keys, calls, strict=True)), whole, ITEM_BUDGET_SECONDS, patience=0)
    for result in found.values():
        if isinstance(result, UserError):
            raise result
    if late := [key for key in keys if key not in found]:
        text = _(
            "{late} of {count} fits were given up after {seconds} s each.",
            late=len(late),
            count=len(keys),
            seconds=ITEM_BUDGET_SECONDS * who.extra_time.get(whole, 1),
        )
        waiting.offer_ways_out(text, whole, late, more_time=True)
    return [found.get(key) for key in keys]


def when_slow(cause: str, cure: run.Cure | None = None) -> None:
    """What to tell the user, and to offer, if this page's work turns out slow."""
    state = run.current.get()
    state.slow_cause, state.slow_cure = cause, cure


def _known(key: str) -> tuple[Any, int] | None:
    who = session.current()
    return who.held(key) or cache.get(who.id, key)


def _results(calls: dict[str, Callable[[], Any]], name: str, budget: float, patience: float) -> dict[str, Any]:
    """By key, the result or the refusal of each call that was not stopped. `name` is the key of them all."""
    who = session.current()
    found = {key: who.hold(key, known[0]) for key in calls if (known := _known(key))}
    budget *= who.extra_time.get(name, 1)
    progress = waiting.Progress(name, patience)
    while left := [key for key in calls if key not in found and key not in who.stopped]:
        running = {key: who.job(key, calls[key], slow=False) for key in left}
        jobs.queue.watch()
        counted = (len(calls) - len(left), len(calls)) if len(calls) > 1 else None
        progress.show(running[left[0]], budget, counted)
        wait([job.outcome for job in running.values()], POLL_SECONDS, FIRST_COMPLETED)
        session.current()
        for key, job in running.items():
            if job.outcome.done() and not job.outcome.cancelled():
                found |= _collect(key, job)
            elif job.seconds > budget:
                who.stopped[key] = "time"
                who.end_job(key)
    progress.close()
    return found


def _collect(key: str, job: Job) -> dict[str, Any]:
    who = session.current()
    who.end_job(key)
    try:
        data = job.outcome.result()
    except UserError as refusal:
        return {key: who.hold(key, refusal)}
    except MemoryError:
        return {key: UserError("The server does not have the memory for this. Try fewer rows or columns.")}
    except ProcessExpired:
        who.stopped[key] = "killed"
        return {}
    result = pickle.loads(data)
    cache.put(who.id, key, result, len(data))
    return {key: who.hold(key, result)}


def _explain_stop(key: str) -> NoReturn:
    who = session.current()
    why = who.stopped[key]
    if why == "killed":
        waiting.offer_rerun(_("The computation was ended from outside the app before it had a result."), key)
    elif why == "time":
        seconds = BUDGET_SECONDS * who.extra_time.get(key, 1)
        text = _("Stopped after {seconds} s without a result.", seconds=seconds)
        waiting.offer_ways_out(text, key, [key], more_time=True)
    else:
        waiting.offer_ways_out(_("Cancelled."), key, [key], more_time=False)
    raise Stopped
