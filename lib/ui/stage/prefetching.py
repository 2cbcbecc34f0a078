"""Answers the browser's requests for frames. It is a fragment, so a request does not run the page again."""

import os
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from lib.analysis import gestures
from lib.analysis.form import Entry
from lib.analysis.settings import Number, Setting
from lib.export.frames import Frame
from lib.formats import as_text
from lib.ui.runtime import jobs, session
from lib.ui.runtime.compute import InWorkers, NotReady
from lib.ui.stage import ahead, component, messages
from lib.ui.stage.ahead import Groundwork, Query

KEY = "prefetching"
# What one slider's row of frames may cost, in processor time and bytes. Past either, only the stop in hand comes.
ROW_SECONDS, ROW_BYTES = float(os.environ.get("FITSCOPE_AHEAD_SECONDS", "30")), 8 * 2**20
REPLY_BYTES = 2**19
# So much of one visitor's work waits in the queue, in at most so many stops. A stop in the hand comes after them.
QUEUED_SECONDS, QUEUED_STOPS = 0.5, 16
# Until one is measured, a stop is taken to repeat this share of its screen's work.
REPEATED_SHARE = 0.25
WAIT_SECONDS, WAIT_STEPS = 0.3, 10
# Frames that need no fit are made on the spot, for this long at a time.
ON_THE_SPOT_SECONDS = 0.06


def row_name(query: Query, setting: Setting) -> str:
    """Stands for the frames of one slider. Moving that slider leaves it as it is."""
    return f"{setting.id}/{query.with_changes(setting.changes(None)).key[:16]}"


@dataclass
class Prefetcher:
    """Serves one screen, by one rule: stops are computed nearest first, while they are affordable."""

    query: Query
    sliders: Mapping[str, Entry]
    compute: InWorkers  # the page's own, which has its fits at hand
    ground: Groundwork
    costs: dict[str, list[float]] = field(default_factory=dict)  # by slider, the seconds of each stop so far
    queued: dict[Future[float], str] = field(default_factory=dict)  # the stops under way, each with its slider
    dead_ends: set[tuple[str, str]] = field(default_factory=set)  # the sliders' values that have no frame
    begun: bool = False

    @property
    def first(self) -> dict[str, Any] | None:
        """The stop around which frames are fetched unasked. After a costly screen, they wait for the user's hand."""
        main = next((entry for entry in self.sliders.values() if entry.setting.place == "main"), None)
        if not main or not ROW_SECONDS or self.ground.seconds > ahead.STOP_SECONDS:
            return None
        return {"id": main.setting.id, "row": row_name(self.query, main.setting), "value": as_text(main.value)}

    def get_ahead(self) -> None:
        """Start on those frames. The browser cannot ask for them while the page waits for its slow part."""
        if stop := self.first:
            self._start(stop["id"], self._wanted({**stop, "have": [], "bytes": 0}))

    def reply(self, request: Mapping[str, Any]) -> dict[str, Any]:
        frames: dict[str, Frame | None]
        slider = self.sliders.get(request.get("id", ""))
        if slider and isinstance(slider.setting, Number) and request["row"] != row_name(self.query, slider.setting):
            frames, done = {}, False  # The browser has yet to learn the row's new name.
        elif slider and isinstance(slider.setting, Number) and not slider.setting.refits:
            frames, done = self._row_without_fits(self._wanted(request))
        elif "gesture" in request:
            frames, done = self._drag(request["gesture"])
        else:
            frames, done = self._row(request) if request["id"] in self.sliders else ({}, True)
        parts = {name: part for frame in frames.values() if frame for name, part in frame.body.parts.items()}
        return {
            "number": request["number"],
            "frames": {
                value: frame and {"head": frame.head, "body": frame.body.outline, "whole": frame.whole}
                for value, frame in frames.items()
            },
            "parts": {name: part for name, part in parts.items() if name not in request["parts"]},
            "done": done,
        }

    def _drag(self, gesture: Mapping[str, Any]) -> tuple[dict[str, Frame | None], bool]:
        """The frame for a dragged mark. It takes a worker from the pages, so a slow screen gets none."""
        if self.ground.seconds > jobs.QUICK_SECONDS:
            return {}, True
        query = self.query.with_changes(gestures.changes(self.query.params, gesture))
        for _step in range(WAIT_STEPS):
            self._count_finished()
            if known := query.known():
                return {"drag": known[0]}, True
            if "drag" not in self.queued.values():
                self.queued[ahead.start(query, self.ground, jobs.queue, self.compute.slow)] = "drag"
            self._wait([stop for stop, id in self.queued.items() if id == "drag"])
        return {}, False

    def _wanted(self, request: Mapping[str, Any]) -> dict[str, Query]:
        """By value, the affordable stops whose frames the browser lacks, nearest to the user's hand first."""
        id, entry = request["id"], self.sliders[request["id"]]
        assert isinstance(entry.setting, Number)
        stops = entry.setting.stops(entry.value)
        here = stops.index(request["value"]) if request["value"] in stops else 0
        # Beyond a stop that was refused or took too long, the others are seldom better.
        ends = [at for at, value in enumerate(stops) if (id, value) in self.dead_ends]
        low = max((at for at in ends if at < here), default=-1)
        high = min((at for at in ends if at > here), default=len(stops))
        self._count_finished()
        spent = sum(self.costs.get(id, [])) >= ROW_SECONDS or request["bytes"] > ROW_BYTES
        reach = [here] if spent and entry.setting.refits else range(low + 1, high)
        values = [stops[at] for at in sorted(reach, key=lambda at: abs(at - here)) if stops[at] not in request["have"]]
        return {value: self.query.with_changes(entry.setting.changes(value)) for value in values}

    def _row(self, request: Mapping[str, Any]) -> tuple[dict[str, Frame | None], bool]:
        """The frames that the browser lacks and the cache has, nearest first. More are started if there is room."""
        id, wanted = request["id"], self._wanted(request)
        awaited = [wanted[request["value"]]] if request["value"] in wanted else list(wanted.values())
        for _step in range(WAIT_STEPS):
            self._start(id, wanted)
            if all(query.known() for query in awaited):
                break
            self._wait(list(self.queued))
        frames: dict[str, Frame | None] = {}
        size = 0
        for value, query in wanted.items():
            if size < REPLY_BYTES and (known := query.known()):
                frames[value], size = known[0], size + known[1]
        self.dead_ends |= {(id, value) for value, frame in frames.items() if frame is None}
        return frames, len(frames) == len(wanted)

    def _row_without_fits(self, wanted: Mapping[str, Query]) -> tuple[dict[str, Frame | None], bool]:
        """Make the frames in this process, which is quicker than sending the page's fits to a worker."""
        began, frames = time.monotonic(), {}
        with suppress(NotReady), self.compute.within(WAIT_SECONDS):
            for value, asked in wanted.items():
                frames[value] = asked.framing(self.compute, whole=True)()
                if time.monotonic() - began > ON_THE_SPOT_SECONDS:
                    break
        return frames, len(frames) == len(wanted)

    def _start(self, id: str, wanted: Mapping[str, Query]) -> None:
        """Queue the nearest stops that have no frame yet. Each is expected to cost as much as the last two."""
        self._count_finished()
        cost = max(self.costs.get(id, [self.ground.seconds * REPEATED_SHARE])[-2:])
        slow = cost > jobs.QUICK_SECONDS
        for query in wanted.values():
            if len(self.queued) >= QUEUED_STOPS or len(self.queued) * cost > (0 if slow else max(QUEUED_SECONDS, cost)):
                break
            if not query.known():
                self.queued[ahead.start(query, self.ground, jobs.spare_queue, slow)] = id

    def _count_finished(self) -> None:
        for stop in [stop for stop in self.queued if stop.done()]:
            self.costs.setdefault(self.queued.pop(stop), []).append(stop.result())

    def _wait(self, stops: Sequence[Future[float]]) -> None:
        wait(stops, WAIT_SECONDS / WAIT_STEPS)
        session.current()  # Gives way if a run of the page is due.


def mount(
    query: Query, entries: Mapping[str, Entry], compute: InWorkers, ground: Groundwork, alone: Sequence[str]
) -> Prefetcher:
    """Offer the frames of every slider, and of drags. Letting go of a slider that is `alone` needs no server."""
    sliders = {id: entry for id, entry in entries.items() if isinstance(entry.setting, Number) and entry.setting.slider}
    prefetcher, who = Prefetcher(query, sliders, compute, ground), session.current()
    state = {"screen": f"{who.id}/{who.run}", "alone": alone, "first": prefetcher.first}

    @st.fragment
    def serve() -> None:
        request = component.report(KEY) if prefetcher.begun else None  # The first call is part of the page's run.
        if prefetcher.begun and (not who.connected or who.visit.touched or messages.unheard(who.visit)):
            st.rerun()
        prefetcher.begun = True
        reply = prefetcher.reply(request) if request and request.get("screen") == state["screen"] else None
        component.mount("prefetching", {**state, "reply": reply}, KEY)

    with st.container(key="unseen-prefetching"):
        serve()
    return prefetcher
