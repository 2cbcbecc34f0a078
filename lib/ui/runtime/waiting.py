"""What the user sees of slow work: its progress, its likely cause, and the ways out once it has stopped."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from lib.i18n import _
from lib.ui import controls, run
from lib.ui.runtime import session
from lib.ui.runtime.jobs import Job

CAUSE_AFTER_SECONDS = 2
MORE_TIME, MOST_TIME = 4, 16


class Progress:
    """A bar with a Cancel button, which appears once the user has waited `patience` seconds."""

    def __init__(self, key: str, patience: float) -> None:
        self._key, self._patience, self._began = key, patience, time.monotonic()
        self._place: Any = None
        self._hint: Any = None
        self._text = ""

    def show(self, job: Job, budget: float, counted: tuple[int, int] | None) -> None:
        """`counted` is how many of how many calls are done, where there are several."""
        waited = time.monotonic() - self._began
        if waited < self._patience:
            return
        if self._place is None:
            self._open()
        if self._hint is not None and waited > CAUSE_AFTER_SECONDS and run.current.get().slow_cause:
            with self._hint:
                _say_cause(st.caption, "")
            self._hint = None
        if job.attempt is None and not counted:
            text = _("Waiting for other long computations to end…")
        elif counted:
            text = _("Fitting {number} of {count}…", number=counted[0] + 1, count=counted[1])
        else:
            text = _("Computing: {seconds} s of at most {budget} s…", seconds=int(job.seconds), budget=budget)
        if text != self._text:
            self._text = text
            self._bar.progress(counted[0] / counted[1] if counted else min(1.0, job.seconds / budget), text)

    def _open(self) -> None:
        run.catch_up()
        self._place = run.slot("waiting").empty()
        with self._place.container():
            with st.container(horizontal=True, vertical_alignment="center"):
                self._bar = st.container().empty()
                st.button(_("Cancel"), key=run.current.get().unique("cancel"), on_click=_cancel, args=(self._key,))
            self._hint = st.container(horizontal=True, vertical_alignment="center")

    def close(self) -> None:
        if self._place is not None:
            self._place.empty()


def _cancel(key: str) -> None:
    who = session.current()
    who.stopped[key] = "user"
    who.end_jobs()


def _say_cause(write: Callable[[str], Any], lead: str) -> None:
    state = run.current.get()
    write(run.plain(f"{lead} {state.slow_cause or _('Fewer rows or columns would be quicker.')}"))
    if state.slow_cure:
        controls.cure(state.slow_cure, state.unique("slow"))


def offer_ways_out(text: str, key: str, stopped: Sequence[str], *, more_time: bool) -> None:
    """Say that work has stopped. Trying again lets the calls `stopped` run, under the time budget of `key`."""
    who = session.current()
    factor = who.extra_time.get(key, 1) * (MORE_TIME if more_time else 1)

    def again() -> None:
        who.extra_time[key] = factor
        for call in stopped:
            who.stopped.pop(call, None)

    with run.slot("waiting").container():
        message, buttons = st.container(), st.container(horizontal=True)
    with buttons:
        _say_cause(message.warning, text)
        if factor <= MOST_TIME:
            label = _("Allow more time") if more_time else _("Run again")
            st.button(label, key=run.current.get().unique("again"), on_click=again)


def offer_rerun(text: str, key: str) -> None:
    """Say that work has stopped for a reason that no setting explains."""

    def again() -> None:
        session.current().stopped.pop(key, None)

    with run.slot("waiting").container():
        st.warning(run.plain(text))
        st.button(_("Run again"), key=run.current.get().unique("again"), on_click=again)
