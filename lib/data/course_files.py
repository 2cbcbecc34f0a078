"""The files of a course, in a folder or a zip. Nothing outside it is read, and a zip is never unpacked to disk."""

import os
import posixpath
import stat
import zipfile
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeGuard

from lib.data import limits
from lib.data.files import File, opened_zip, unpacked
from lib.errors import UserError

FILE_NAME = "course.toml"
# A folder, a zip on disk, or a zip that was uploaded.
Source = Path | File


def _is_folder(source: Source) -> TypeGuard[Path]:
    return isinstance(source, Path) and not source.is_file()


def manifest(source: Source, name: str) -> bytes:
    """The course's TOML file. In a folder it may be a link to anywhere, since no visitor gets it."""
    if isinstance(source, File) and source.name.endswith(".toml"):  # It was uploaded by itself.
        return source.data
    if not _is_folder(source):
        return read(source, name).data
    try:
        return (source / name).read_bytes()
    except OSError:
        raise UserError("The folder has no {name} that can be read.", name=name) from None


def size_of(source: Source, name: str) -> int:
    """In bytes. Like `read`, this raises a UserError if the course has no such file."""
    if _is_folder(source):
        return _path_within(source, name).stat().st_size
    with _opened(source) as archive:
        return _member(archive, name).file_size


def read(source: Source, name: str) -> File:
    limits.check_bytes(size_of(source, name))
    if _is_folder(source):
        return File.of(Path(name).name, _path_within(source, name).read_bytes())
    with _opened(source) as archive:
        return File.of(Path(name).name, unpacked(archive, _member(archive, name).filename))


def _path_within(folder: Path, name: str) -> Path:
    """No spelling of a path and no symbolic link leads out of the folder."""
    try:
        path = (folder / name).resolve()
        if Path(name).anchor or not path.is_relative_to(folder.resolve()):
            raise _outside(name)
        if path.is_file() and os.access(path, os.R_OK):
            return path
    except UserError:
        raise
    except (OSError, RuntimeError, ValueError):  # The name is too long, a loop of links, or holds a null.
        pass
    raise _missing(name)


def _opened(source: Source) -> AbstractContextManager[zipfile.ZipFile]:
    damaged = UserError("“{name}” is not a zip, or it is damaged or has a password.", name=source.name)
    return opened_zip(source.data if isinstance(source, File) else source, damaged)


def _member(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    """Paths start where course.toml is. A zip that was made from a folder has it one level down."""
    path, names = posixpath.normpath(name), archive.namelist()
    if Path(name).anchor or path.split("/")[0] == "..":
        raise _outside(name)
    starts = [one.removesuffix(FILE_NAME) for one in names if posixpath.basename(one) == FILE_NAME]
    start = min(starts, key=len, default="")
    # macOS and Chinese Windows do not record the encoding of a name, and Python then takes it for cp437.
    spellings = [path, *(path.encode(encoding).decode("cp437") for encoding in ("utf-8", "gb18030"))]
    member = next((archive.getinfo(start + one) for one in spellings if start + one in names), None)
    if member is None or stat.S_ISLNK(member.external_attr >> 16):
        raise _missing(name)
    return member


def _outside(name: str) -> UserError:
    return UserError("“{name}” is not a path within the course's folder. Copy the file into it.", name=name)


def _missing(name: str) -> UserError:
    return UserError("The course's folder has no file “{name}” that can be read.", name=name)
