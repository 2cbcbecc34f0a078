"""One visitor's work in progress, and the end of their visit."""

import asyncio
import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lib.ui import cache, run
from lib.ui.workers import Job

# Work outlives its run this long, so that a rerun with the same settings can take it over.
GRACE_SECONDS = 0.7
# Leftover work that has run no longer than this may run out, which is cheaper than replacing its worker.
BRIEF_SECONDS = 0.4
# Streamlit lets a tab reconnect for a while, but frees its session only when another one ends.
RECONNECT_SHARE = 0.9

_closing: dict[str, asyncio.TimerHandle] = {}


@dataclass
class Visitor:
    """All three tables go by cache key. `stopped` says why: "user" or "time"."""

    session: str
    state: Any = None
    id: str = field(default_factory=lambda: uuid4().hex)
    jobs: dict[str, tuple[Job, run.Run]] = field(default_factory=dict)
    stopped: dict[str, str] = field(default_factory=dict)
    extra_time: dict[str, int] = field(default_factory=dict)

    def end_jobs(self, chosen: Callable[[Job, run.Run], bool] = lambda job, owner: True) -> None:
        for key, (job, owner) in list(self.jobs.items()):
            if chosen(job, owner):
                self.jobs.pop(key, None)
                job.cancel()

    def job(self, key: str, call: Callable[[], Any]) -> Job:
        """The job for this call, taken over from an earlier run or started now."""
        state = run.current.get()
        yield_to_streamlit()
        job = self.jobs.get(key, (None,))[0]
        if job is None or job.cancelled:
            self.end_jobs(lambda other, owner: owner is not state and other.seconds > BRIEF_SECONDS)
            job = Job(call)
        self.jobs[key] = (job, state)
        return job


def _leave(gone: Visitor) -> None:
    gone.end_jobs()
    cache.forget(gone.id)
    if earlier := _closing.pop(gone.session, None):
        earlier.cancel()
    with suppress(RuntimeError):  # Without a server there is no event loop, and no session to close.
        delay = RECONNECT_SHARE * st.get_option("server.disconnectedSessionTTL")
        _closing[gone.session] = asyncio.get_running_loop().call_later(delay, _close, gone)


def _close(gone: Visitor) -> None:
    """Free the session, and with it the upload, unless its tab has come back."""
    del _closing[gone.session]
    if not runtime.get_instance().is_active_session(gone.session):
        # The server keeps hold of the last session that it served, even once that is closed.
        for key in gone.state.filtered_state:
            del gone.state[key]
        runtime.get_instance().close_session(gone.session)
        threading.Timer(1, gc.collect).start()


@st.cache_resource(scope="session", on_release=_leave, show_spinner=False)
def _visitor() -> Visitor:
    context = get_script_run_ctx()
    return Visitor(context.session_id, context.session_state) if context else Visitor("")


def visitor() -> Visitor:
    state = run.current.get()
    state.visitor = state.visitor or _visitor()
    return state.visitor


def yield_to_streamlit() -> None:
    """Any look at the session state raises if the visitor has changed a setting or closed the tab."""
    st.session_state.get("page")


@contextmanager
def tidied() -> Iterator[None]:
    """Around a page: end the work that it leaves behind, unless the next run takes it over."""
    here, state = visitor(), run.current.get()
    try:
        yield
    finally:
        if here.jobs:
            timer = threading.Timer(GRACE_SECONDS, here.end_jobs, [lambda job, owner: owner is state])
            timer.daemon = True
            timer.start()
