"""Sends a quick run's elements to the browser together.

The browser renders the whole page again for every trickle of elements, which takes longer than most fits.
Streamlit has no public way to hold them back, so this wraps a private hook; its version is pinned.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from streamlit.runtime.scriptrunner import get_script_run_ctx

# A run that takes longer than this shows what it has, and the rest as it comes.
HOLD_SECONDS = 0.25


class _Batch:
    def __init__(self, send: Callable[[Any], None]) -> None:
        self.send, self._held, self._lock = send, list[Any](), threading.RLock()
        self._until = time.monotonic() + HOLD_SECONDS

    def add(self, message: Any) -> None:
        with self._lock:
            self._held.append(message)
            self.release(only_if_due=True)

    def release(self, only_if_due: bool = False) -> None:
        with self._lock:
            if not only_if_due or time.monotonic() > self._until:
                held, self._held = self._held, []
                for message in held:
                    self.send(message)


_current: ContextVar[_Batch] = ContextVar("batch")


@contextmanager
def held() -> Iterator[None]:
    context: Any = get_script_run_ctx()
    batch = _Batch(context._enqueue)
    _current.set(batch)
    context._enqueue = batch.add
    try:
        yield
    finally:
        context._enqueue = batch.send
        batch.release()


def release(*, only_if_due: bool = False) -> None:
    """Send what has been drawn so far."""
    _current.get().release(only_if_due)
