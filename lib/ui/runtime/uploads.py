"""Uploads in the server's memory. Each is found by its digest and a secret token, which only its browser knows."""

import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from weakref import WeakValueDictionary

from cachetools import TTLCache

from lib.data.files import File

AWAY_SECONDS = 60 * float(os.environ.get("FITSCOPE_AWAY_MINUTES", "45"))
AWAY_BYTES = int(os.environ.get("FITSCOPE_AWAY_MB", "300")) * 2**20
# What a file costs besides its data, so that many small ones are bounded too.
FILE_BYTES = 2**16

_lock = threading.Lock()
# Every file that an open tab holds, or that waits for its tab to come back.
_known: WeakValueDictionary[tuple[str, str], File] = WeakValueDictionary()
_away: TTLCache[tuple[str, str], File] = TTLCache(
    AWAY_BYTES, AWAY_SECONDS, getsizeof=lambda file: FILE_BYTES + len(file.data)
)


def find(token: str, digests: Iterable[str], at_hand: Iterable[File] = ()) -> dict[str, File]:
    """Look up files by digest. The files `at_hand` are registered first, so that the browser's other tabs find them."""
    with _lock:
        for file in at_hand:
            _known[token, file.digest] = file
        return {digest: found for digest in digests if (found := _known.get((token, digest)))}


def keep_while_away(token: str, files: Iterable[File]) -> None:
    """If the room is full, the files of those who left first make way."""
    for file in files:
        with _lock, suppress(ValueError):  # It is larger than all the room.
            _away[token, file.digest] = file


def end_overdue() -> bool:
    """Drop the files whose time is up. Returns whether there were any."""
    with _lock:
        return bool(_away.expire())
