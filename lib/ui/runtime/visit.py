"""What a visitor has brought, which outlives a reload or a closed laptop.

Files stay in the server's memory under a secret token, which only the visitor's tab knows. Everything small is in
`notes`, of which the tab keeps a copy, so that even a restart of the server loses nothing but the files.
"""

import os
import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from cachetools import TTLCache

from lib.data.drawing import Drawing
from lib.data.files import File

AWAY_SECONDS = 60 * float(os.environ.get("FITSCOPE_AWAY_MINUTES", "45"))
AWAY_BYTES = int(os.environ.get("FITSCOPE_AWAY_MB", "300")) * 2**20
# What a visit costs besides its files, so that many small ones are bounded too.
VISIT_BYTES = 2**20


@dataclass
class Visit:
    token: str = field(default_factory=secrets.token_urlsafe)
    files: dict[str, File] = field(default_factory=dict)  # by role, such as "table" or "titles"
    notes: dict[str, dict[str, Any]] = field(default_factory=dict)  # by topic; only what JSON can hold
    undo: list[Drawing] = field(default_factory=list)  # the earlier states of the drawing

    def topic(self, name: str) -> dict[str, Any]:
        """One part of the notes, to read or to change."""
        return self.notes.setdefault(name, {})

    @property
    def size(self) -> int:
        return VISIT_BYTES + sum(len(file.data) for file in self.files.values())


_lock = threading.Lock()
_present: dict[str, Visit] = {}
_away: TTLCache[str, Visit] = TTLCache(AWAY_BYTES, AWAY_SECONDS, getsizeof=lambda visit: visit.size)


def begin(token: str = "") -> Visit:
    """The visit that this token left, or a new one. A duplicated tab gets a visit of its own with the same files."""
    with _lock:
        visit = _away.pop(token, None) or Visit()
        if original := _present.get(token):
            visit.files, visit.undo = dict(original.files), list(original.undo)
        _present[visit.token] = visit
        return visit


def suspend(visit: Visit) -> None:
    """Keep a visit for its tab to come back to. If the room is full, those that left first make way."""
    with _lock, suppress(ValueError):  # It is larger than all the room.
        del _present[visit.token]
        if visit.files or visit.undo:
            _away[visit.token] = replace(visit, notes={})  # The tab brings those back.


def end_overdue() -> bool:
    """Drop the visits whose time is up. Returns whether there were any."""
    with _lock:
        return bool(_away.expire())
