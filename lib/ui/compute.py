"""The one way to compute: cached, in a worker, with progress, a Cancel button and a time budget.

The function must be importable and pure. Its result is shared with the cache, so never change it.
"""

import pickle
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn, ParamSpec, Protocol, Self, TypeVar

import streamlit as st
from pebble import ProcessExpired

from lib.errors import UserError
from lib.i18n import _
from lib.ui import cache, controls, run
from lib.ui.workers import Job

P = ParamSpec("P")
T = TypeVar("T")

BUDGET_SECONDS = 60
# In a search, one stuck candidate is given up so that the others still get their turn.
ITEM_BUDGET_SECONDS = 15
MORE_TIME, MOST_TIME = 4, 16
# Work that ends sooner than this shows neither progress nor a preview.
PATIENCE_SECONDS = 0.4
# Work outlives its run this long, so that a rerun with the same settings can take it over.
GRACE_SECONDS = 0.7
POLL_SECONDS = 0.05


class Stopped(Exception):
    """The work was cancelled or ran out of time, and the page has already said so."""


class Previewable(Protocol):
    def preview(self) -> Self | None:
        """A small seeded sample of the data, or None if the data is small already."""


D = TypeVar("D", bound=Previewable)


@dataclass
class _Visitor:
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    jobs: dict[str, tuple[Job, run.Run]] = field(default_factory=dict)
    stopped: dict[str, str] = field(default_factory=dict)
    extra_time: dict[str, int] = field(default_factory=dict)


def _leave(visitor: _Visitor) -> None:
    cache.forget(visitor.id)
    for job, _owner in list(visitor.jobs.values()):
        job.cancel()


@st.cache_resource(scope="session", on_release=_leave, show_spinner=False)
def _visitor() -> _Visitor:
    return _Visitor()


def compute(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """`function(*args, **kwargs)`. Raises `Stopped` if the user or the time budget ends it."""
    call = partial(function, *args, **kwargs)
    key = cache.key_of(call)
    if held := cache.get(_visitor().id, key):
        return held[0]
    _wait_or_stop(key, call)
    return _collect(key)


def previewed(function: Callable[..., T], data: D, /, *args: Any, **kwargs: Any) -> tuple[D, T]:
    """`data` and its result or, while that is slow, a sample and its result.

    Draw the picture, then call `finish()` before anything that must not come from a preview.
    """
    visitor, call = _visitor(), partial(function, data, *args, **kwargs)
    key = cache.key_of(call)
    if held := cache.get(visitor.id, key):
        return data, held[0]
    sample = data.preview()
    if sample is None or (key not in visitor.stopped and _job(key, call).wait(PATIENCE_SECONDS)):
        return data, compute(function, data, *args, **kwargs)
    if not _pending():
        run.slot("status").info(_("Preview from a sample of the rows. The scores are not final."))
    _pending()[key] = call
    return sample, compute(function, sample, *args, **kwargs)


def finish() -> None:
    """If a preview is on screen, wait for the full result and draw the page again."""
    for key, call in _pending().items():
        _wait_or_stop(key, call)
        st.rerun()


def each(function: Callable[..., T], items: Sequence[Any], /, *args: Any) -> list[T | None]:
    """`function(*args, item)` for each item, under one progress bar. None stands for one that ran out of time."""
    visitor, calls = _visitor(), [partial(function, *args, item) for item in items]
    keys = [cache.key_of(call) for call in calls]
    whole = cache.key_of(partial(tuple, keys))
    if whole in visitor.stopped:
        _explain_stop(whole, [whole])
    budget = ITEM_BUDGET_SECONDS * visitor.extra_time.get(whole, 1)
    results: list[T | None] = []
    with _progress(whole, patience=0) as show:
        for index, (key, call) in enumerate(zip(keys, calls, strict=True)):
            if held := cache.get(visitor.id, key):
                results.append(held[0])
            elif key not in visitor.stopped and _wait(key, call, budget, partial(show, (index, len(calls)))):
                results.append(_collect(key))
            else:
                results.append(None)
    if late := [key for key in keys if key in visitor.stopped]:
        text = _(
            "{late} of {count} fits were given up after {seconds} s each.",
            late=len(late),
            count=len(keys),
            seconds=budget,
        )
        _offer_ways_out(text, whole, late, more_time=True)
    return results


def when_slow(cause: str, cure: run.Cure | None = None) -> None:
    """What to tell the user, and to offer, if this page's work turns out slow."""
    state = run.current.get()
    state.slow_cause, state.slow_cure = cause, cure


@contextmanager
def tidied() -> Iterator[None]:
    """Around a page: end the work that it leaves behind, unless the next run takes it over."""
    visitor, state = _visitor(), run.current.get()
    try:
        yield
    finally:
        if any(owner is state for _job_, owner in list(visitor.jobs.values())):
            timer = threading.Timer(GRACE_SECONDS, _end_jobs, [visitor, lambda job, owner: owner is state])
            timer.daemon = True
            timer.start()


def _pending() -> dict[str, Callable[[], Any]]:
    return run.current.get().pending


def _end_jobs(visitor: _Visitor, chosen: Callable[[Job, run.Run], bool]) -> None:
    for key, (job, owner) in list(visitor.jobs.items()):
        if chosen(job, owner):
            visitor.jobs.pop(key, None)
            job.cancel()


def _job(key: str, call: Callable[[], Any]) -> Job:
    """The job for this call, taken over from an earlier run or started now."""
    visitor, state = _visitor(), run.current.get()
    _yield_to_streamlit()
    if key in visitor.jobs:
        job = visitor.jobs[key][0]
    else:
        # Quick leftovers may run out, which is cheaper than replacing their worker.
        _end_jobs(visitor, lambda job, owner: owner is not state and job.seconds > PATIENCE_SECONDS)
        job = Job(call)
    visitor.jobs[key] = (job, state)
    return job


def _yield_to_streamlit() -> None:
    """Any look at the session state raises if the visitor has changed a setting or closed the tab."""
    st.session_state.get("page")


def _wait(key: str, call: Callable[[], Any], budget: float, show: Callable[[Job], None]) -> bool:
    """Whether the call ended within its budget. It is ended if not."""
    job = _job(key, call)
    while True:
        show(job)
        ended = job.wait(POLL_SECONDS)
        _yield_to_streamlit()
        if job.cancelled:  # The clean-up of an earlier run got there first.
            _visitor().jobs.pop(key, None)
            job = _job(key, call)
        elif ended:
            return True
        elif job.seconds > budget:
            _stop(key, "time")
            return False


def _wait_or_stop(key: str, call: Callable[[], Any]) -> None:
    visitor = _visitor()
    if key not in visitor.stopped:
        with _progress(key, PATIENCE_SECONDS) as show:
            if _wait(key, call, BUDGET_SECONDS * visitor.extra_time.get(key, 1), partial(show, None)):
                return
    _explain_stop(key, [key])


def _collect(key: str) -> Any:
    visitor = _visitor()
    job = visitor.jobs.pop(key)[0]
    try:
        data = job.future.result()
    except (ProcessExpired, MemoryError) as error:
        raise UserError(
            "The computation ended unexpectedly, most likely for lack of memory. Try fewer rows or columns."
        ) from error
    result = pickle.loads(data)
    cache.put(visitor.id, key, result, len(data))
    return result


def _stop(key: str, reason: str) -> None:
    visitor = _visitor()
    visitor.stopped[key] = reason
    _end_jobs(visitor, lambda job, owner: reason == "user" or visitor.jobs.get(key, (None,))[0] is job)


@contextmanager
def _progress(key: str, patience: float) -> Iterator[Callable[[tuple[int, int] | None, Job], None]]:
    """A function that draws and updates the progress bar, once the user has waited `patience` seconds."""
    state, began = run.current.get(), time.monotonic()
    place: Any = None
    bar: Any = None
    hint: Any = None
    shown = ""

    def show(counted: tuple[int, int] | None, job: Job) -> None:
        nonlocal place, bar, hint, shown
        waited = time.monotonic() - began
        if waited < patience:
            return
        if place is None:
            place = run.slot("status").empty()
            with place.container():
                with st.container(horizontal=True, vertical_alignment="center"):
                    bar = st.container().empty()
                    st.button(_("Cancel"), key=state.unique("cancel"), on_click=_stop, args=(key, "user"))
                hint = st.container()
        if hint is not None and waited > 2 and state.slow_cause:
            with hint:
                _say_cause(st.caption, "")
            hint = None
        budget = BUDGET_SECONDS * _visitor().extra_time.get(key, 1)
        if job.queued:
            text = _("Waiting for other visitors' long computations to end…")
        elif counted:
            text = _("Fitting {number} of {count}…", number=counted[0] + 1, count=counted[1])
        else:
            text = _("Computing: {seconds} s of at most {budget} s…", seconds=int(job.seconds), budget=budget)
        if text != shown:
            shown = text
            bar.progress(counted[0] / counted[1] if counted else min(1.0, job.seconds / budget), text)

    yield show
    if place is not None:
        place.empty()


def _say_cause(write: Callable[[str], Any], lead: str) -> None:
    state = run.current.get()
    write(run.plain(f"{lead} {state.slow_cause or _('Fewer rows or columns would be quicker.')}"))
    if state.slow_cure:
        controls.cure(state.slow_cure, state.unique("slow"))


def _explain_stop(key: str, keys: Sequence[str]) -> NoReturn:
    visitor = _visitor()
    out_of_time = visitor.stopped[key] == "time"
    seconds = BUDGET_SECONDS * visitor.extra_time.get(key, 1)
    text = (
        _("Stopped after {seconds} s without a result.", seconds=seconds) if out_of_time else _("Cancelled.")
    )
    _offer_ways_out(text, key, keys, more_time=out_of_time)
    raise Stopped


def _offer_ways_out(text: str, key: str, keys: Sequence[str], *, more_time: bool) -> None:
    visitor = _visitor()
    factor = visitor.extra_time.get(key, 1) * (MORE_TIME if more_time else 1)

    def again() -> None:
        visitor.extra_time[key] = factor
        for stopped in keys:
            visitor.stopped.pop(stopped, None)

    with run.slot("status").container(horizontal=True, vertical_alignment="center"):
        _say_cause(st.warning, text)
        if factor <= MOST_TIME:
            label = _("Allow more time") if more_time else _("Run again")
            st.button(label, key=run.current.get().unique("again"), on_click=again)
