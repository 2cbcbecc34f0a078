"""What the user sees of slow work: its progress, its likely cause, and the ways out once it has stopped."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.analysis.blocks import Block
from lib.analysis.result import Finding
from lib.analysis.settings import changed
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.runtime.jobs import Job
from lib.ui.text import plain
from lib.work.actions import Set

# Work that ends sooner than this shows neither progress nor a preview.
PATIENCE_SECONDS = 0.4
CAUSE_AFTER_SECONDS = 2
REDRAW_SECONDS = 0.5
# On a busy server the run that redraws may be this late in taking the work over.
REDRAW_GRACE_SECONDS = 10
MORE_TIME, MOST_TIME = 4, 16


@dataclass
class Waiting:
    """Draws the progress of one run of a page, and its partial results."""

    place: DeltaGenerator
    cause: Finding | None = None  # why this page's work may be slow, with its cure
    _buttons: Iterator[int] = field(default_factory=count)  # numbers their keys
    draw: Callable[[Sequence[Block]], None] | None = None  # puts a sketch on the stage, while the stage is free
    sketched: object = None  # stands for the sketch that this run drew, if any
    _slot: tuple[DeltaGenerator, DeltaGenerator] | None = None  # a `place`, and the slot of the bar in it
    _since: float = field(default_factory=time.monotonic)  # when the run began, or drew its sketch

    def sketch(self, state: object, blocks: Callable[[], Sequence[Block]], at_once: bool) -> None:
        """Show the results so far. A run can fill the stage only once, so a new `state` starts the page again."""
        if self.draw is None or state == self.sketched:
            return
        waited = time.monotonic() - self._since
        if self.sketched is not None:
            if waited > REDRAW_SECONDS:
                session.current().grace = REDRAW_GRACE_SECONDS
                st.rerun()
        elif (at_once or waited > PATIENCE_SECONDS) and (made := blocks()):
            self.draw(made)
            self.sketched, self._since = state, time.monotonic()

    @contextmanager
    def progress(self, key: str, calls: int, budget: float) -> Iterator[Callable[[Job, int], None]]:
        """Gives a function to call, while waiting, with the next job and the number that are done."""
        began, parts, shown = time.monotonic(), dict[str, Any](), ""

        def show(job: Job, done: int) -> None:
            nonlocal shown
            waited = time.monotonic() - began
            if waited < PATIENCE_SECONDS and calls == 1:
                return
            if not parts:
                parts.update(self._bar(key))
            if waited > CAUSE_AFTER_SECONDS and self.cause and "cause" in parts:
                with parts.pop("cause"):
                    self._say_cause(st.caption, "")
            if (text := _status(job, done, calls, budget)) != shown:
                shown = text
                parts["bar"].progress(done / calls if calls > 1 else min(1.0, job.seconds / budget), text)

        yield show
        if parts:
            parts["all"].empty()

    def _bar(self, key: str) -> dict[str, DeltaGenerator]:
        who = session.current()

        def cancel() -> None:
            who.stopped[key] = "user"
            who.end_jobs()

        # Bars take turns in one slot. Otherwise that of a run which was cut short would stay beside the next.
        if self._slot is None or self._slot[0] is not self.place:
            self._slot = self.place, self.place.empty()
        place = self._slot[1]
        with place.container():
            with st.container(horizontal=True, vertical_alignment="center"):
                bar = st.container().empty()
                self._button(_("Cancel"), cancel)
            return {"all": place, "bar": bar, "cause": st.container(horizontal=True, vertical_alignment="center")}

    def _button(self, label: str, on_click: Callable[[], None]) -> None:
        key = f"waiting-{label}-{next(self._buttons)}"
        st.button(plain(label), key=key, on_click=session.current().visit.touched.append, args=(on_click,))

    def _say_cause(self, write: Callable[[str], Any], lead: str) -> None:
        write(plain(f"{lead} {self.cause or _('Fewer rows or columns would be quicker.')}"))
        cure, visit = self.cause.cure if self.cause else None, session.current().visit
        if cure and changed(visit.work.params, cure.changes) != visit.work.params:
            self._button(cure.label, partial(visit.act, Set(cure.changes), visit.on))

    def offer_ways_out(
        self, text: str, key: str, stopped: Sequence[str], *, more_time: bool = False, blameless: bool = False
    ) -> None:
        """Say that work has stopped. Trying again lets the calls `stopped` run, under the time budget of `key`."""
        who = session.current()
        factor = who.extra_time.get(key, 1) * (MORE_TIME if more_time else 1)

        def again() -> None:
            who.extra_time[key] = factor
            for call in stopped:
                who.stopped.pop(call, None)

        with self.place.container():
            message, buttons = st.container(), st.container(horizontal=True)
        with buttons:
            if blameless:
                message.warning(plain(text))
            else:
                self._say_cause(message.warning, text)
            if factor <= MOST_TIME:
                self._button(_("Allow more time") if more_time else _("Run again"), again)


def _status(job: Job, done: int, calls: int, budget: float) -> str:
    if calls > 1:
        return _("Computing part {number} of {count}…", number=done + 1, count=calls)
    if job.attempt is None:
        return _("Waiting for other long computations to end…")
    return _("Computing: {seconds} s of at most {budget} s…", seconds=int(job.seconds), budget=budget)
