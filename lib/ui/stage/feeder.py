"""Answers the browser's requests for frames. It is a fragment, so a request does not run the page again."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from lib.analysis import gestures
from lib.analysis.form import Entry
from lib.analysis.settings import Number
from lib.export.frames import Frame
from lib.formats import as_text
from lib.ui.runtime import jobs, session
from lib.ui.runtime.compute import InWorkers, NotReady
from lib.ui.stage import ahead, batches, component, keeper
from lib.ui.stage.ahead import Question

KEY = keeper.FEEDER_KEY
# What one slider's row of frames may cost. Past either, only the stop in the user's hand is fetched.
ROW_SECONDS, ROW_BYTES = float(os.environ.get("FITSCOPE_AHEAD_SECONDS", "30")), 8 * 2**20
REPLY_BYTES = 2**19
BATCH_FRAMES = 16
WAIT_SECONDS = 0.3
# Frames that need no fit are made on the spot, for this long at a time.
ON_THE_SPOT_SECONDS = 0.06


def row_name(question: Question, setting: Number) -> str:
    """Stands for the frames of one slider. Moving that slider leaves it as it is."""
    return f"{setting.id}/{question.with_changes(setting.changes(None)).key[:16]}"


def _wanted(entry: Entry, request: Mapping[str, Any]) -> list[str]:
    """The stops whose frames the browser lacks, nearest to the user's hand first."""
    assert isinstance(entry.setting, Number)
    stops, have = entry.setting.stops(entry.value), set(request["have"])
    here = stops.index(request["value"]) if request["value"] in stops else 0
    return [stops[at] for at in sorted(range(len(stops)), key=lambda at: abs(at - here)) if stops[at] not in have]


@dataclass
class Feeder:
    """Serves one screen."""

    question: Question
    sliders: Mapping[str, Entry]
    compute: InWorkers  # the page's own, which has its fits at hand
    alone: Sequence[str]  # the sliders that change nothing but the stage
    write_link: Callable[[Question, Mapping[str, object]], bool]  # gives False if the page must run for these changes
    released: dict[str, str] = field(default_factory=dict)  # the values that were taken without a run of the page
    seconds: dict[str, float] = field(default_factory=dict)  # spent on each slider
    batch: tuple[str, Future[float]] | None = None  # the one under way, and its slider
    begun: bool = False

    def takes(self, message: Mapping[str, Any]) -> bool:
        """Take a slider's release without running the page, if the browser already shows all that it changes."""
        if message["kind"] != "type" or message["id"] not in self.alone:
            return False
        entry = self.sliders[message["id"]]
        assert isinstance(entry.setting, Number)
        changes = entry.setting.changes(message["text"])
        played = message.get("row") == row_name(self.question, entry.setting)
        if not (played and message["text"] in entry.setting.stops(entry.value)):
            return False
        if not self.write_link(self.question, changes):
            return False
        self.question = self.question.with_changes(changes)
        self.released[message["id"]] = message["text"]
        self.seconds.clear()
        return True

    def state(self) -> dict[str, Any]:
        """Where the sliders stand, and which one's frames are fetched unasked: the first main one's."""
        who, large = session.current(), self.question.is_large
        stops = {
            id: {"id": id, "row": row_name(self.question, entry.setting), "value": as_text(entry.value)}
            for id, entry in self.sliders.items()
            if isinstance(entry.setting, Number)
        }
        for id, value in self.released.items():
            stops[id]["value"] = value
        main = [stops[id] for id, entry in self.sliders.items() if entry.setting.place == "main"]
        return {
            "screen": f"{who.id}/{who.run}/{who.last_message}",
            "heard": who.last_message,
            "large": large,
            "alone": self.alone,
            "first": main[0] if main and ROW_SECONDS and not large else None,
            "stops": stops if self.released else None,
        }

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
        wait([self._start(id, questions, queue)], WAIT_SECONDS)


def mount(
    question: Question,
    entries: Mapping[str, Entry],
    compute: InWorkers,
    alone: Sequence[str],
    write_link: Callable[[Question, Mapping[str, object]], bool],
) -> None:
    """Offer the frames of every slider, and of drags. The last two arguments are as in `Feeder`."""
    sliders = {id: entry for id, entry in entries.items() if isinstance(entry.setting, Number) and entry.setting.slider}
    feeder, who = Feeder(question, sliders, compute, alone, write_link), session.current()

    @st.fragment
    def serve() -> None:
        request = None
        if feeder.begun:  # The first call is part of the page's run.
            if not (who.connected and keeper.hear(feeder.takes)):
                st.rerun()
            request = component.report(KEY)
        feeder.begun = True
        state = feeder.state()
        asked = request and request.get("screen") == state["screen"] and who.connected
        component.mount("feeder", {**state, "reply": feeder.reply(request) if request and asked else None}, KEY)

    with st.container(key="unseen-feeder"):
        serve()
