"""One connection of a tab: its computations, and what happens when it goes."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from lib.ui.runtime import cache, internals, jobs, memory, uploads
from lib.ui.runtime.jobs import Job
from lib.ui.runtime.visit import Visit
from lib.work.state import Work

# Work outlives its run this long, so that a rerun with the same settings can take it over.
GRACE_SECONDS = 0.7
# Leftover work that has run no longer than this may run out, which is cheaper than replacing its worker.
BRIEF_SECONDS = 0.4
# A session is closed just before Streamlit would stop letting its tab reconnect.
RECONNECT_SHARE = 0.9
# Runs that are cut short leave results behind. Those of this many runs are held for the next one.
KEPT_RUNS = 3


@dataclass(eq=False)
class Session:
    """A connection's jobs and results, by their cache keys.

    A run and the timer of an earlier run both change `_jobs`, so there is a lock.
    """

    visit: Visit
    id: str = field(default_factory=lambda: uuid4().hex)
    connected: bool = True
    stopped: dict[str, str] = field(default_factory=dict)  # why a call was stopped: "user", "time" or "killed"
    extra_time: dict[str, int] = field(default_factory=dict)  # the factor on a call's time budget
    run: int = 0  # counts the runs
    grace: float = GRACE_SECONDS  # how long this run's work outlives it
    _jobs: dict[str, tuple[Job, int]] = field(default_factory=dict)  # each with the last run that wanted it
    _held: dict[str, tuple[Any, int]] = field(default_factory=dict)  # results, with the last run that used them
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def hold(self, key: str, result: Any) -> Any:
        """Keep a result while it is on the screen, whatever the cache does with it."""
        with self._lock:
            self._held[key] = (result, self.run)
        return result

    def held(self, key: str) -> tuple[Any, int] | None:
        return self._held.get(key)

    def job(self, key: str, call: Callable[[], Any], slow: bool) -> Job:
        """The job for this call, taken over from an earlier run or started now."""
        if key not in self._jobs:
            self.end_jobs(lambda job, run: run < self.run and not 0 < job.seconds <= BRIEF_SECONDS)
        with self._lock:
            job = self._jobs[key][0] if key in self._jobs else jobs.queue.add(call, self.id, slow)
            self._jobs[key] = (job, self.run)
        return job

    def end_job(self, key: str) -> None:
        with self._lock:
            if entry := self._jobs.pop(key, None):
                jobs.queue.cancel(entry[0])

    def end_jobs(self, chosen: Callable[[Job, int], bool] = lambda job, run: True) -> None:
        with self._lock:
            # The last first: ending a running job would start those that wait behind it.
            for key in [key for key, entry in reversed(self._jobs.items()) if chosen(*entry)]:
                jobs.queue.cancel(self._jobs.pop(key)[0])

    def _let_go(self, before: int) -> None:
        with self._lock:
            self._held = {key: entry for key, entry in self._held.items() if entry[1] >= before}

    @contextmanager
    def running(self) -> Iterator[None]:
        """Around a run of a page. Afterwards, only its results are held, and work that nobody takes over ends."""
        self.run = this = self.run + 1
        self.grace = GRACE_SECONDS
        self._let_go(before=this - KEPT_RUNS)
        try:
            yield
            self._let_go(before=this)
        finally:
            if self._jobs:
                timer = threading.Timer(self.grace, self.end_jobs, [lambda job, run: run == this])
                timer.daemon = True
                timer.start()

    def leave(self) -> None:
        self.connected = False
        self.end_jobs()
        self._let_go(before=self.run + 1)
        cache.forget(self.id)
        for queue in jobs.QUEUES:
            queue.forget(self.id)
        self.visit.suspend()


def current() -> Session:
    """This tab's session. Like any look at Streamlit's state, it raises if a newer run is due or the tab has closed."""
    session: Session | None = st.session_state.get("session")
    if session is None or not session.connected:
        session = Session(st.session_state["visit"])
        _until_disconnected(session.id, session)
        st.session_state["session"] = session
    return session


def work() -> Work:
    return current().visit.work


def _disconnected(watched: tuple[Session, Callable[[], None]]) -> None:
    session, close = watched
    session.leave()
    with suppress(RuntimeError):  # Without a server there is no event loop, and nothing to free later.
        later, reconnect = asyncio.get_running_loop().call_later, st.get_option("server.disconnectedSessionTTL")
        later(RECONNECT_SHARE * reconnect, close)
        later(reconnect, _tidy_up)
        later(uploads.AWAY_SECONDS + 1, _tidy_up)


@st.cache_resource(scope="session", on_release=_disconnected, show_spinner=False)
def _until_disconnected(id: str, _session: Session) -> tuple[Session, Callable[[], None]]:
    """Streamlit tells of a lost connection only by releasing the session's cached resources."""
    return _session, internals.session_closer()


def _tidy_up() -> None:
    def tidy() -> None:
        if uploads.end_overdue():
            for queue in jobs.QUEUES:
                queue.renew_if_idle()
        memory.release()

    threading.Thread(target=tidy, daemon=True).start()
