"""Work that one fit leaves for the next, such as a kernel matrix that serves every C.

It only saves time. No result may depend on whether something was kept.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

_shelf: ContextVar[dict[Hashable, Any] | None] = ContextVar("shelf", default=None)


@contextmanager
def keeping(shelf: dict[Hashable, Any] | None = None) -> Iterator[None]:
    """In this block, `kept` keeps its value. A worker passes a `shelf` of its own, which outlives the block."""
    token = _shelf.set({} if shelf is None else shelf)
    try:
        yield
    finally:
        _shelf.reset(token)


def kept(key: Hashable, make: Callable[[], T]) -> T:
    """The last value, if it was made for this key, or else a new one. Only one is kept, since it may be large."""
    if (shelf := _shelf.get()) is None:
        return make()
    if key in shelf:
        return shelf[key]
    shelf.clear()
    shelf[key] = made = make()
    return made
