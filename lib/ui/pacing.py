"""Sends a quick run to the browser in parts: the pictures that changed, the scores that changed, the whole page.

The browser renders every element again when a run starts, for each trickle of elements, and when it ends. Each time
takes longer than most fits, while replacing one element outside a run is cheap. Streamlit has no public way to order
its messages, so this wraps a private method, and its version is pinned. The whole run always follows, unchanged.
"""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary, WeakValueDictionary

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx

# A run that takes longer than this shows what it has, and the rest as it comes.
HOLD_SECONDS = 0.3
# The browser has this long to paint the pictures before it gets the page.
PAINT_SECONDS = 0.12
# Scores and sentences follow this much later, so that the browser starts on the pictures alone.
TEXT_SECONDS = 0.025
SEND_SECONDS = 0.012
TEXTS = {"metric", "markdown", "html"}
RESULTS = {"vega_lite_chart", "imgs", *TEXTS}

Place = tuple[int, ...]


def _kind(message: ForwardMsg) -> str | None:
    """The type of the element or block in a message."""
    return message.delta.new_element.WhichOneof("type") or message.delta.add_block.WhichOneof("type")


def _results(messages: list[ForwardMsg]) -> dict[Place, ForwardMsg]:
    """The pictures, scores and sentences that these messages leave. A reference stands for a large one."""
    last = {tuple(message.metadata.delta_path): message for message in messages}
    return {place: message for place, message in last.items() if message.ref_hash or _kind(message) in RESULTS}


@dataclass
class Pacer:
    """One visitor's messages. `screen` has the hash of each result that the browser shows while no run is under way."""

    held: list[ForwardMsg] = field(default_factory=list)
    due: float = 0.0
    texts: list[ForwardMsg] = field(default_factory=list)
    texts_due: float = 0.0
    painting: bool = False
    screen: dict[Place, str] = field(default_factory=dict)
    drawn: dict[Place, str] = field(default_factory=dict)
    page: str = ""

    def passed(self, messages: list[ForwardMsg], now: float) -> list[ForwardMsg]:
        """What to send at this time, given the messages that are new."""
        ready: list[ForwardMsg] = []
        for message in messages:
            if message.HasField("new_session"):
                ready += self._release()
                self.due = now + HOLD_SECONDS if self.screen else now
            elif message.HasField("navigation") and message.navigation.page_script_hash != self.page:
                self.screen, self.page = {}, message.navigation.page_script_hash
            self.held.append(message)
            kind, finished = _kind(message), message.HasField("script_finished")
            if (kind == "tab_container" or finished) and (first := self._changed()):
                pictures = [message for message in first if _kind(message) not in TEXTS]
                ready += pictures or first
                self.texts, self.texts_due = first[len(pictures) :] if pictures else [], now + TEXT_SECONDS
                self.screen, self.due, self.painting = {}, now + PAINT_SECONDS, True
            elif kind == "progress" or (finished and not self.painting):
                self.due = now
        if now >= self.texts_due:
            ready, self.texts = ready + self.texts, []
        return ready + self._release() if now >= self.due else ready

    @property
    def wake(self) -> float:
        """When to ask again, if any messages are held."""
        return self.texts_due if self.texts else self.due

    def _changed(self) -> list[ForwardMsg]:
        """Large pictures first: the browser starts on the first message, and the small ones arrive as it is decoded."""
        found = [
            message
            for place, message in _results(self.held).items()
            if place in self.screen and self.screen[place] != (message.hash or message.ref_hash)
        ]
        return sorted(found, key=lambda message: (_kind(message) in TEXTS, -message.ByteSize()))

    def _release(self) -> list[ForwardMsg]:
        ready, self.held, self.texts, self.painting = self.held, [], [], False
        for message in ready:
            if message.HasField("new_session"):
                self.screen, self.drawn = {}, {}
            elif message.HasField("script_finished"):
                self.screen = self.drawn if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY else {}
            elif _results([message]):
                self.drawn[tuple(message.metadata.delta_path)] = message.hash or message.ref_hash
            else:
                self.drawn.pop(tuple(message.metadata.delta_path), None)
        return ready


_pacers: WeakKeyDictionary[AppSession, Pacer] = WeakKeyDictionary()
_by_id: WeakValueDictionary[str, Pacer] = WeakValueDictionary()
_flush: Callable[[AppSession], list[ForwardMsg]] = AppSession.flush_browser_queue


def _paced_flush(session: AppSession) -> list[ForwardMsg]:
    pacer, now = _pacers.setdefault(session, Pacer()), time.monotonic()
    wake, _by_id[session.id] = pacer.wake, pacer
    ready = pacer.passed(_flush(session), now)
    if pacer.held and pacer.wake != wake and session._message_enqueued_callback:
        asyncio.get_running_loop().call_later(pacer.wake - now + 0.002, session._message_enqueued_callback)
    return ready


def let_pictures_go() -> None:
    """Call after the first screen is drawn. A busy script would hold up the sender, and a browser on this computer."""
    context = get_script_run_ctx()
    if context and (pacer := _by_id.get(context.session_id)):
        time.sleep(SEND_SECONDS)
        if pacer.painting:
            time.sleep(PAINT_SECONDS / 2)


def install() -> None:
    AppSession.flush_browser_queue = _paced_flush  # type: ignore[method-assign, assignment]
