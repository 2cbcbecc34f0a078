"""The reports that a class has handed in: single files, folders and zips, as learning platforms export them."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from lib.data import files, limits
from lib.data.files import ZIP_ERRORS, File
from lib.errors import UserError
from lib.export.homework import carried
from lib.export.homework.carried import Answers

MOST_FILES, MOST_UNPACKED_MB, MOST_ANSWERS_MB = 2000, 4000, 50
# A platform's zip may hold a student's own zip.
ZIPS_DEEP = 2
# A file's name, and its contents or the reason why they cannot be had.
Found = tuple[str, bytes | UserError]


@dataclass(frozen=True)
class Report:
    file: str  # its path within the folder or the zip
    answers: Answers | UserError  # or why it has none
    is_whole: bool = True  # the page has its end
    size: int = 0  # of its answers, in characters


def on_disk(source: Path, besides: Path | None = None) -> list[Report]:
    """The reports in a folder and its subfolders, or in one file."""
    if not source.is_dir():
        return _reports(_in_path(source.name, source))
    paths = {path.relative_to(source).as_posix(): path for path in sorted(source.rglob("*")) if path.is_file()}
    wanted = [name for name, path in paths.items() if not (_is_clutter(name) or path.resolve() == besides)]
    return _reports(found for name in wanted for found in _in_path(name, paths[name]))


def uploaded(file: File) -> list[Report]:
    return _reports(_in_bytes(file.name, file.data, ZIPS_DEEP))


def check_size(reports: Sequence[Report]) -> None:
    if len(reports) > MOST_FILES or sum(report.size for report in reports) > MOST_ANSWERS_MB * limits.MEGABYTE:
        raise UserError(
            "At most {count:,} files, with {size} MB of answers, can be collected at once. Collect them in parts.",
            count=MOST_FILES,
            size=MOST_ANSWERS_MB,
        )


def _reports(found: Iterable[Found]) -> list[Report]:
    """One file at a time is in memory."""
    reports, unpacked = [], 0
    for name, contents in found:
        reports.append(_report(name, contents))
        check_size(reports)
        unpacked += len(contents) if isinstance(contents, bytes) else 0
        if unpacked > MOST_UNPACKED_MB * limits.MEGABYTE:
            raise UserError(
                "The students' reports hold more than {size:,} MB together. Collect them in smaller batches.",
                size=MOST_UNPACKED_MB,
            )
    return reports


def _report(name: str, contents: bytes | UserError) -> Report:
    name = name.encode(errors="replace").decode()  # A name on disk need not be valid text.
    if isinstance(contents, UserError):
        return Report(name, contents)
    try:
        answers = carried.read(contents)
    except UserError as problem:
        return Report(name, problem.with_traceback(None))
    return Report(name, answers, b"</html>" in contents, len(repr(answers)))


def _is_clutter(name: str) -> bool:
    """What systems leave in folders and zips."""
    parts = PurePosixPath(name).parts
    return any(part.startswith((".", "~$")) or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in parts)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _unreadable() -> UserError:
    return UserError("It cannot be opened. It may be damaged, or have a password.")


def _too_large() -> UserError:
    return UserError("It is larger than {size} MB.", size=limits.MAX_BYTES // limits.MEGABYTE)


def _in_path(name: str, path: Path) -> Iterator[Found]:
    try:
        if _is_zip(name):
            yield from _in_zip(name, path, ZIPS_DEEP)
        else:
            yield name, _too_large() if path.stat().st_size > limits.MAX_BYTES else path.read_bytes()
    except OSError:
        yield name, _unreadable()


def _in_bytes(name: str, data: bytes, depth: int) -> Iterator[Found]:
    if _is_zip(name) and depth:
        yield from _in_zip(name, io.BytesIO(data), depth)
    else:
        yield name, data


def _in_zip(name: str, source: Path | io.BytesIO, depth: int) -> Iterator[Found]:
    """A zip without any file is named too, since a student may have handed it in."""
    try:
        archive = zipfile.ZipFile(source)
    except ZIP_ERRORS:
        yield name, _unreadable()
        return
    with archive:
        members = [one for one in archive.infolist() if not (one.filename.endswith("/") or _is_clutter(one.filename))]
        if not members:
            yield name, b""
        for member in members:
            path, contents = f"{name}/{member.filename}", _unpacked(archive, member)
            yield from _in_bytes(path, contents, depth - 1) if isinstance(contents, bytes) else [(path, contents)]


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes | UserError:
    try:
        return _too_large() if member.file_size > limits.MAX_BYTES else files.unpacked(archive, member)
    except (OSError, *ZIP_ERRORS):
        return _unreadable()
