"""A file that a user has given."""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from lib.data.tables.reading import ReadTable
from lib.errors import UserError

T = TypeVar("T")
# What reading a damaged zip may raise.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)


@dataclass(frozen=True, eq=False)
class File:
    name: str  # as uploaded, with its extension
    data: bytes = field(repr=False)  # the contents
    digest: str  # stands for the name and the contents in cache keys, so that nothing is hashed twice

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        return cls(name, data, f"{hashlib.sha256(data).hexdigest()}/{name}")

    def read(self, reader: Callable[..., T], *options: Any) -> T:
        """What a reader such as `read_table` makes of this file."""
        found = reader(self.data, self.name, *options)
        # The bytes stay here. Within a table they would be copied to a worker for every fit.
        return cast(T, replace(found, origin=None)) if isinstance(found, ReadTable) else found


def safe_name(name: str) -> str:
    """A file's name without the characters that some system forbids."""
    return re.sub(r'[\x00-\x20<>:"/\\|?*]+', " ", name).strip(". ") or "_"


def contents(path: str | PathLike[str], max_bytes: int) -> bytes:
    """The bytes of a file on disk. Of one that is too large, just enough for a reader to refuse it."""
    with Path(path).open("rb") as file:
        # A pipe has no size.
        return file.read(min(Path(path).stat().st_size or max_bytes, max_bytes) + 1)


@contextmanager
def opened_zip(source: bytes | Path, if_damaged: UserError) -> Iterator[zipfile.ZipFile]:
    """The archive. Any damage that shows while it is open is raised as `if_damaged`."""
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
            yield archive
    except UserError:
        raise
    except (OSError, *ZIP_ERRORS):
        raise if_damaged from None


def zipped(members: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def unpacked(archive: zipfile.ZipFile, name: str | zipfile.ZipInfo) -> bytes:
    """Unpack a member up to the size that it states. Methods that cannot be stopped there raise ValueError."""
    member = archive.getinfo(name) if isinstance(name, str) else name
    if member.compress_type not in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
        raise ValueError(name)
    with archive.open(member) as opened:
        return opened.read(member.file_size)
