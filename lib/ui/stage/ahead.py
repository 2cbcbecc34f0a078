"""Frames for links that the user may be about to make. Each comes from the same function as the screen does."""

import pickle
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

from lib.analysis import linked_data
from lib.analysis.catalogue import PAGES
from lib.analysis.computing import Compute
from lib.analysis.result import Result
from lib.analysis.settings import Params, changed
from lib.data.drawing import Drawing
from lib.data.images import Picture
from lib.data.model import Table
from lib.errors import UserError
from lib.export import frames
from lib.export.frames import Frame, Panel
from lib.i18n import language
from lib.ml.quantization.rendering import PREVIEW_PIXELS
from lib.ui.runtime import cache, session
from lib.ui.runtime.jobs import Queue
from lib.ui.runtime.workers import Timed, timed
from lib.ui.stage import batches
from lib.work.state import UNSEEN

# Before anything is measured, a screen on data past these sizes is taken to be slow, and queues behind quick ones.
LARGE_ROWS, LARGE_CELLS, LARGE_RATINGS = 3000, 100_000, 200_000
# A frame is given up after this much processor time. And, on a server that has none to spare, after this long.
STOP_SECONDS, STARVED_SECONDS = 4, 60
# Frames hold the result's slow part if that is no slower than this. A sample's frames are made once for everyone.
WHOLE_SECONDS, SHARED_WHOLE_SECONDS = 0.1, 1.0


@dataclass(frozen=True)
class Query:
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

    def framing(self, compute: Compute, whole: bool) -> Callable[[], Frame | None]:
        """The call that makes its frame. A worker can be sent it."""
        data = self.data
        if isinstance(data, Picture) and not whole:
            data = replace(data, pixels=data.pixels[..., :0])  # Only its size is needed: `compute` knows its preview.
        return partial(batches.frame_of, self.path, self.params, data, self.names, self.language, compute, whole)

    def body(self, result: Result, tab: str) -> Panel:
        """The open tab of this query's result."""
        # A photo's tab is always made, so that its groundwork has all that needs the pixels.
        known = None if isinstance(self.data, Picture) else self.known()
        if known and known[0] and known[0].whole and result.rest is None:
            return known[0].body
        made = frames.frame(result, tab)
        if result.rest is None and not session.current().stopped:  # Otherwise a part of it may be missing.
            cache.put(self.owner, self.key, made, made.size)
        return made.body


@dataclass(frozen=True)
class Groundwork:
    """What a screen has computed, for its frames to build on: the prepared rows, a tree, a photo's preview."""

    results: Mapping[str, Any]  # by the key of their calls
    seconds: float  # what they cost, without the slow part
    whole: bool  # whether frames can afford the slow part

    @classmethod
    def of(cls, calls: Mapping[str, Timed], slow_part: Mapping[str, Timed] | None, shared: bool) -> Self:
        """`slow_part` holds those of the calls that were for it, or is None while it is not finished."""
        allowed = SHARED_WHOLE_SECONDS if shared else WHOLE_SECONDS
        whole = slow_part is not None and sum(call.seconds for call in slow_part.values()) <= allowed
        first = {key: call for key, call in calls.items() if key not in (slow_part or {})}
        results = {key: call.result for key, call in first.items() if not isinstance(call.result, UserError)}
        return cls(results, sum(call.seconds for call in first.values()), whole)


_lock = threading.Lock()
_under_way: dict[tuple[str, str], Future[float]] = {}


def start(query: Query, ground: Groundwork, queue: Queue, slow: bool) -> Future[float]:
    """Have a frame computed and cached, unless someone already has. The future gives the processor time taken."""
    who, owner = session.current(), query.owner
    name, done = (owner, query.key), Future[float]()
    with _lock:
        if (earlier := _under_way.setdefault(name, done)) is not done:
            return earlier
    make = query.framing(batches.Remembering(ground.results), ground.whole)
    timeout = STARVED_SECONDS if batches.CAN_LIMIT else STOP_SECONDS
    job = queue.add(partial(timed, partial(batches.as_job, owner, STOP_SECONDS, make)), who.id, slow, timeout)

    def keep(outcome: Future[bytes]) -> None:
        frame, seconds = (None, STOP_SECONDS) if outcome.exception() else pickle.loads(outcome.result())
        if who.connected or owner == cache.EVERYONE:
            cache.put(owner, query.key, frame, frame.size if frame else 0)
        with _lock:
            del _under_way[name]
        done.set_result(seconds)

    job.outcome.add_done_callback(keep)
    return done
