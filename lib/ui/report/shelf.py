"""The user's own data that pins were made on. It stays among the visit's files when another upload takes its place."""

import pickle
import zlib
from collections.abc import Collection
from functools import partial
from typing import Any

from lib.analysis.catalogue import PAGES
from lib.data.drawing import Drawing
from lib.data.files import File
from lib.errors import UserError
from lib.ui.frame import layout
from lib.ui.runtime import cache, session, visit

# By kind of data: the roles of the visit's files that it is read from, and what the visit notes about them.
ROLES = {"table": ("table", "test rows"), "image": ("image",), "ratings": ("ratings", "titles")}
NOTED = {"table": ("table", "tested for"), "image": ("image",), "ratings": ("ratings", "titled")}
# Only `put` writes under this name, so no upload is ever unpickled.
PREFIX = "pinned/"


def key_of(data: Any) -> str:
    """Stands for the data as it was read. A sample has none."""
    return "" if data is None else cache.key_of(partial(tuple, [data]))[:32]


def put(key: str, path: str, data: Any) -> None:
    """Keep a page's data, with the files that it was read from, unless it is kept already."""
    who = session.current().visit
    if not key or PREFIX + key in who.files:
        return
    kind = PAGES[path].analysis.family.data
    files = {role: who.files[role] for role in ROLES[kind] if role in who.files and not isinstance(data, Drawing)}
    noted = {name: value for name, value in who.topic("files").items() if name in NOTED[kind] and files}
    packed = zlib.compress(pickle.dumps((data, files, noted)), 1)
    if who.size + len(packed) > visit.AWAY_BYTES:
        raise UserError("There is no room to keep this data too. Remove the pins of another file first.")
    who.files[PREFIX + key] = File("", packed, key)


def has(key: str) -> bool:
    return not key or PREFIX + key in session.current().visit.files


def data_of(key: str) -> Any:
    """The data as its page had it, or None for a sample."""
    return layout.current().compute(_data_in, session.current().visit.files[PREFIX + key]) if key else None


def _opened(file: File) -> tuple[Any, dict[str, File], dict[str, str]]:
    return pickle.loads(zlib.decompress(file.data))


def _data_in(file: File) -> Any:
    return _opened(file)[0]


def put_in_use(key: str) -> Any:
    """Make the kept files the visit's uploads again. Returns the data."""
    who = session.current().visit
    data, files, noted = _opened(who.files[PREFIX + key])
    who.files.update(files)
    who.topic("files").update(noted)
    return data


def keep_only(keys: Collection[str]) -> None:
    files = session.current().visit.files
    for role in [role for role in files if role.startswith(PREFIX) and role.removeprefix(PREFIX) not in keys]:
        del files[role]
