"""Frames for links that the user may be about to make. Each comes from the same function as the screen does."""

import pickle
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

from lib.analysis import linked_data
from lib.analysis.catalogue import PAGES
from lib.analysis.result import Result
from lib.analysis.settings import Params, changed
from lib.data.drawing import Drawing
from lib.data.images import Picture
from lib.data.model import Table
from lib.export import frames
from lib.export.frames import Frame, Panel
from lib.i18n import language
from lib.ml.quantization.rendering import PREVIEW_PIXELS
from lib.ui.runtime import cache, session
from lib.ui.runtime.jobs import Queue
from lib.ui.stage import batches
from lib.work.state import UNSEEN

# Data past these sizes takes too long a fit for its frames to be worth computing ahead.
LARGE_ROWS, LARGE_CELLS, LARGE_RATINGS = 3000, 100_000, 200_000
# A batch of frames is given up after this long.
STUCK_SECONDS = 4


@dataclass(frozen=True)
class Question:
    """All that a screen depends on."""

    path: str
    params: Params
    data: Any  # the user's own, or None for a sample
    names: Mapping[str, Any]  # of clusters
    language: str = field(default_factory=language.get)

    def with_changes(self, changes: Mapping[str, object]) -> Self:
        return replace(self, params=changed(self.params, changes))

    @cached_property
    def key(self) -> str:
        params = sorted(item for item in self.params.items() if item[0] not in UNSEEN)
        data = self.data.table.digest if isinstance(self.data, Drawing) and self.data.points else self.data
        return cache.key_of(partial(tuple, (self.path, params, data, self.names, self.language)))

    @property
    def owner(self) -> str:
        """Whose part of the cache its frame goes in."""
        private = self.data is not None or self.names or "rated" in self.params
        return session.current().id if private else cache.EVERYONE

    @property
    def is_large(self) -> bool:
        kind = PAGES[self.path].analysis.family.data
        data = linked_data.find(self.params, kind) if self.data is None else self.data
        match data:
            case None | Drawing():
                return False
            case Table(frame=frame):
                return len(frame) > LARGE_ROWS or frame.size > LARGE_CELLS
            case Picture(pixels=pixels):
                return pixels[..., 0].size > PREVIEW_PIXELS
        return len(data.frame) > LARGE_RATINGS

    def known(self) -> tuple[Frame | None, int] | None:
        """Its frame, if the cache has it. That is None for a link that was refused or took too long."""
        return cache.get(self.owner, self.key)

    def body(self, result: Result, tab: str) -> Panel:
        """The open tab of this question's result."""
        if (known := self.known()) and known[0] and result.rest is None:
            return known[0].body
        made = frames.frame(result, tab)
        if result.rest is None and not session.current().stopped:  # Otherwise a part of it may be missing.
            cache.put(self.owner, self.key, made, made.size)
        return made.body


_lock = threading.Lock()
_under_way: dict[tuple[str, str], Future[float]] = {}


def start(questions: Sequence[Question], queue: Queue) -> Future[float]:
    """Have the first few frames computed and cached, unless someone already has. The future gives the seconds taken."""
    who, first = session.current(), questions[0]
    owner = first.owner
    name, done = (owner, first.key), Future[float]()
    with _lock:
        if (earlier := _under_way.setdefault(name, done)) is not done:
            return earlier
    links = [question.params for question in questions]
    call = partial(batches.first_frames, first.path, links, first.data, first.names, first.language)
    job = queue.add(call, who.id, timeout=STUCK_SECONDS)

    def keep(outcome: Future[bytes]) -> None:
        made = [None] if outcome.exception() else pickle.loads(outcome.result())
        if who.connected or owner == cache.EVERYONE:
            for question, frame in zip(questions, made, strict=False):
                cache.put(owner, question.key, frame, frame.size if frame else 0)
        with _lock:
            del _under_way[name]
        done.set_result(time.monotonic() - job.handed_over)

    job.outcome.add_done_callback(keep)
    return done
