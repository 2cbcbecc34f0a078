"""Results by owner, under one bound in bytes for the whole server."""

import hashlib
import os
import pickle
import threading
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from cachetools import LRUCache

MAX_BYTES = int(os.environ.get("FITSCOPE_CACHE_MB", "160")) * 2**20
# What an entry costs besides its data, so that many tiny results are bounded too.
ENTRY_BYTES = 4096
# The owner of results on samples.
EVERYONE = ""

_lock = threading.Lock()
_entries: LRUCache[tuple[str, str], tuple[Any, int]] = LRUCache(MAX_BYTES, getsizeof=lambda entry: entry[1])


class _KeyPickler(pickle.Pickler):
    def persistent_id(self, obj: Any) -> str | None:
        digest = getattr(obj, "__dict__", {}).get("digest")
        return f"{type(obj).__name__}:{digest}" if isinstance(digest, str) else None


def key_of(call: Callable[[], Any]) -> str:
    """A hash of a function and every byte of its arguments. An object with a `digest` counts as that alone."""
    hasher = hashlib.sha256()
    pickler = _KeyPickler(SimpleNamespace(write=hasher.update), protocol=4)
    # Without the memo, equal arguments give equal bytes, whether or not they are the same objects.
    pickler.fast = True
    pickler.dump(call)
    return hasher.hexdigest()


def get(owner: str, key: str) -> tuple[Any, int] | None:
    """The result and its size, if it is held."""
    with _lock:
        return _entries.get((owner, key))


def put(owner: str, key: str, result: Any, size: int) -> None:
    if size + ENTRY_BYTES <= MAX_BYTES:
        with _lock:
            _entries[owner, key] = (result, size + ENTRY_BYTES)


def forget(owner: str) -> None:
    with _lock:
        for entry in [entry for entry in _entries if entry[0] == owner]:
            del _entries[entry]
