"""Answers the browser's requests for frames. It is a fragment, so a request does not run the page again."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, wait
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
from lib.ui.stage import ahead, batches, component, messages
from lib.ui.stage.ahead import Question

KEY = "prefetching"
# What one slider's row of frames may cost. Past either, only the stop in the user's hand is fetched.
ROW_SECONDS, ROW_BYTES = float(os.environ.get("FITSCOPE_AHEAD_SECONDS", "30")), 8 * 2**20
REPLY_BYTES = 2**19
BATCH_FRAMES = 16
WAIT_SECONDS = 0.3
# Frames that need no fit are made on the spot, for this long at a time.
ON_THE_SPOT_SECONDS = 0.06


def row_name(question: Question, setting: Setting) -> str:
    """Stands for the frames of one slider. Moving that slider leaves it as it is."""
    return f"{setting.id}/{question.with_changes(setting.changes(None)).key[:16]}"


def _wanted(entry: Entry, request: Mapping[str, Any]) -> list[str]:
    """The stops whose frames the browser lacks, nearest to the user's hand first."""
    assert isinstance(entry.setting, Number)
    stops, have = entry.setting.stops(entry.value), set(request["have"])
    here = stops.index(request["value"]) if request["value"] in stops else 0
    return [stops[at] for at in sorted(range(len(stops)), key=lambda at: abs(at - here)) if stops[at] not in have]


@dataclass
class Prefetcher:
    """Serves one screen."""

    question: Question
    sliders: Mapping[str, Entry]
    compute: InWorkers  # the page's own, which has its fits at hand
    seconds: dict[str, float] = field(default_factory=dict)  # spent on each slider
    batch: tuple[str, Future[float]] | None = None  # the one under way, and its slider
    begun: bool = False

    def reply(self, request: Mapping[str, Any]) -> dict[str, Any]:
        frames: dict[str, Frame | None]
        slider = self.sliders.get(request.get("id", ""))
        if slider and isinstance(slider.setting, Number) and request["row"] != row_name(self.question, slider.setting):
            frames, done = {}, False  # The browser has yet to learn the row's new name.
        elif slider and isinstance(slider.setting, Number) and not slider.setting.refits:
            frames, done = self._row_without_fits(slider.setting, _wanted(slider, request))
        elif self.question.is_large:
            frames, done = {}, True
        elif "gesture" in request:
            frames, done = self._drag(request["gesture"])
        else:
            frames, done = self._row(request) if request["id"] in self.sliders else ({}, True)
        parts = {name: part for frame in frames.values() if frame for name, part in frame.body.parts.items()}
        return {
            "number": request["number"],
            "frames": {
                value: frame and {"head": frame.head, "body": frame.body.outline} for value, frame in frames.items()
            },
            "parts": {name: part for name, part in parts.items() if name not in request["parts"]},
            "done": done,
        }

    def _drag(self, gesture: Mapping[str, Any]) -> tuple[dict[str, Frame | None], bool]:
        question = self.question.with_changes(gestures.changes(self.question.params, gesture))
        if not question.known():
            self._await("drag", [question], jobs.queue)
        known = question.known()
        return ({"drag": known[0]}, True) if known else ({}, False)

    def _row(self, request: Mapping[str, Any]) -> tuple[dict[str, Frame | None], bool]:
        """The frames that the browser lacks and the cache has, nearest first. More are started if there is room."""
        entry = self.sliders[request["id"]]
        wanted = _wanted(entry, request)
        if self.seconds.get(request["id"], 0) >= ROW_SECONDS or request["bytes"] > ROW_BYTES:
            wanted = [value for value in wanted if value == request["value"]]
        questions = {value: self.question.with_changes(entry.setting.changes(value)) for value in wanted}
        if questions and not next(iter(questions.values())).known():
            self._await(request["id"], [one for one in questions.values() if not one.known()], jobs.spare_queue)
        frames: dict[str, Frame | None] = {}
        size = 0
        for value, question in questions.items():
            if size < REPLY_BYTES and (known := question.known()):
                frames[value], size = known[0], size + known[1]
        if missing := [one for one in questions.values() if not one.known()]:
            self._start(request["id"], missing, jobs.spare_queue)
        return frames, len(frames) == len(wanted)

    def _row_without_fits(self, setting: Number, wanted: list[str]) -> tuple[dict[str, Frame | None], bool]:
        """Made here, from the page's fits. A worker would have to fit again."""
        asked = self.question
        links = [asked.with_changes(setting.changes(value)).params for value in wanted]
        try:
            with self.compute.within(WAIT_SECONDS):
                made = batches.first_frames(
                    asked.path, links, asked.data, asked.names, asked.language, self.compute, ON_THE_SPOT_SECONDS
                )
        except NotReady:
            return {}, False
        return dict(zip(wanted, made, strict=False)), len(made) == len(wanted)

    def _start(self, id: str, questions: list[Question], queue: jobs.Queue) -> Future[float]:
        """The batch under way, or else a new one. A drag does not wait for a slider's."""
        if self.batch and self.batch[1].done():
            self.seconds[self.batch[0]] = self.seconds.get(self.batch[0], 0) + self.batch[1].result()
            self.batch = None
        if self.batch is None or (id == "drag" and self.batch[0] != "drag"):
            self.batch = id, ahead.start(questions[:BATCH_FRAMES], queue)
        return self.batch[1]

    def _await(self, id: str, questions: list[Question], queue: jobs.Queue) -> None:
        batch = self._start(id, questions, queue)
        for _step in range(10):
            if wait([batch], WAIT_SECONDS / 10).done:
                return
            session.current()  # Gives way if a run of the page is due.


def mount(question: Question, entries: Mapping[str, Entry], compute: InWorkers, alone: Sequence[str]) -> None:
    """Offer the frames of every slider, and of drags. Letting go of a slider that is `alone` needs no server."""
    sliders = {id: entry for id, entry in entries.items() if isinstance(entry.setting, Number) and entry.setting.slider}
    prefetcher, who = Prefetcher(question, sliders, compute), session.current()
    main = next((entry for entry in sliders.values() if entry.setting.place == "main"), None)
    state = {"screen": f"{who.id}/{who.run}", "large": question.is_large, "alone": alone, "first": None}
    if main and ROW_SECONDS and not question.is_large:  # Its frames are fetched unasked.
        state["first"] = {"id": main.setting.id, "row": row_name(question, main.setting), "value": as_text(main.value)}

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
