"""Work as JSON, for the browser's storage and the work file. Both have the version of data/work.schema.json."""

import io
import json
import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

from lib.analysis.catalogue import MENU, PAGES
from lib.data.files import File, opened_zip, unpacked, zipped
from lib.errors import UserError
from lib.work import draft, pins
from lib.work.state import HOME, Work, file_name

VERSION, SUFFIX = 1, ".fitscope"
SCHEMA = Path(__file__).parents[2] / "data" / "work.schema.json"
MANIFEST = "work.json"
# A work file is an upload itself. The other limits are on what it unpacks to.
MOST_MB, MOST_UNPACKED_MB, MOST_MANIFEST_MB = 50, 200, 10
# So many steps of undo outlast a reload.
STORED_STEPS = 3


@cache
def _validator(part: str) -> Draft202012Validator:
    schema = json.loads(SCHEMA.read_text(encoding="utf-8"))
    return Draft202012Validator({"$defs": schema["$defs"], "$ref": f"#/$defs/{part}"} if part else schema)


def is_valid(value: Any, part: str = "") -> bool:
    """Whether a value is this part of the schema, such as a "screen", or else a whole manifest."""
    return _validator(part).is_valid(value)


def tab_part(work: Work, steps: int = STORED_STEPS) -> dict[str, Any]:
    """What belongs to one tab."""
    fields = {name: getattr(work, name) for name in ("path", "params", "links", "files", "choices")}
    return {**fields, "undo": list(work.undo[-steps:]) if steps else []}


def valid_entries(entries: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value is None or is_valid({key: value}, "written")}


def from_parts(tab: Any, written: Mapping[str, Any]) -> Work:
    """The work that a browser has stored. A part that is damaged is passed over."""
    if not is_valid(tab, "tab"):
        return Work(written=valid_entries(written))
    path = tab["path"] if tab["path"] in MENU else HOME
    links = {page: link for page, link in tab["links"].items() if page in PAGES}
    undo = tuple(step | {"written": valid_entries(step.get("written", {}))} for step in tab["undo"])
    return Work(**{**tab, "path": path, "links": links, "undo": undo}, written=valid_entries(written))


def needed(work: Work) -> set[str]:
    """The digests of the files that are in use, pinned, or part of the course that is being written."""
    pinned = (digest for pin in pins.every(work) for digest in pin.screen.files.values())
    return {*work.files.values(), *pinned, *draft.needed(work)}


def needed_by_undo(work: Work) -> list[set[str]]:
    """For each step of Undo that would bring files back, their digests."""
    found = []
    for step in work.undo:
        screens = {key: value for key, value in step.get("written", {}).items() if isinstance(value, dict)}
        found.append(needed(Work(files=step.get("files", {}), written=screens)))
    return [digests for digests in found if digests]


def _member(digest: str) -> str:
    return f"files/{digest.partition('/')[0]}"


def to_file(work: Work, files: Mapping[str, File]) -> bytes:
    """A zip of the manifest and of those needed files that `files` has by their digest."""
    manifest = {"format": "fitscope-work", "version": VERSION, "tab": tab_part(work, 0), "written": work.written}
    contents = {_member(digest): files[digest].data for digest in sorted(needed(work)) if digest in files}
    data = zipped({MANIFEST: json.dumps(manifest, indent=1).encode(), **contents})
    if len(data) > MOST_MB * 2**20 or _is_too_large(zipfile.ZipFile(io.BytesIO(data))):
        raise UserError(
            "A work file holds up to {most} MB, or {unpacked} MB unpacked. Remove the pins of a large file first.",
            most=MOST_MB,
            unpacked=MOST_UNPACKED_MB,
        )
    return data


def _is_too_large(archive: zipfile.ZipFile) -> bool:
    total = sum(member.file_size for member in archive.infolist())
    return total > MOST_UNPACKED_MB * 2**20 or archive.getinfo(MANIFEST).file_size > MOST_MANIFEST_MB * 2**20


def from_file(file: File) -> tuple[Work, list[File]]:
    """The work in a work file, and its uploads. Nothing in it is run, and no name in it is used as a path."""
    damaged = UserError("It is not a work file, or it is damaged. “Save work” makes one.")
    with opened_zip(file.data, damaged) as archive:
        if _is_too_large(archive):
            raise UserError("It unpacks to more than the {most} MB that a work file may.", most=MOST_UNPACKED_MB)
        work = _work_in(json.loads(unpacked(archive, MANIFEST)))
        digests = [digest for digest in sorted(needed(work)) if _member(digest) in archive.namelist()]
        contents = {name: unpacked(archive, name) for name in set(map(_member, digests))}
    uploads = [File.of(file_name(digest), contents[_member(digest)]) for digest in digests]
    if [upload.digest for upload in uploads] != digests:
        raise damaged
    return work, uploads


def _work_in(manifest: Any) -> Work:
    if isinstance(manifest, dict) and isinstance(manifest.get("version"), int) and manifest["version"] > VERSION:
        raise UserError("It was saved by a newer Fitscope. Update this one to open it.")
    if not is_valid(manifest):
        raise ValueError(MANIFEST)
    return from_parts(manifest["tab"], manifest["written"])
