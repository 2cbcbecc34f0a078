"""Work that one fit leaves for the next, such as the trees that serve every cut.

It only saves time. No result may depend on whether something was kept.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
Shelf = dict[str, tuple[Hashable, Any]]  # in each place, a key and its value

_shelf: ContextVar[Shelf | None] = ContextVar("shelf", default=None)


@contextmanager
def keeping(shelf: Shelf | None = None) -> Iterator[None]:
    """In this block, `kept` keeps its value. A worker passes a `shelf` of its own, which outlives the block."""
    token = _shelf.set({} if shelf is None else shelf)
    try:
        yield
    finally:
        _shelf.reset(token)


def kept(key: Hashable, make: Callable[[], T], place: str = "") -> T:
    """The value in this place if it was made for this key, or else a new one, which takes its place."""
    if (shelf := _shelf.get()) is None:
        return make()
    if place not in shelf or shelf[place][0] != key:
        shelf.pop(place, None)
        shelf[place] = key, make()
    return shelf[place][1]
