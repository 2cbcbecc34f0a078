"""A screen as the text to paste into a `course.toml`."""

import re
from collections.abc import Collection, Mapping
from pathlib import PurePath
from urllib.parse import urlencode

import tomli_w

from lib.analysis import linked_data
from lib.analysis.catalogue import PAGES
from lib.analysis.settings import Params
from lib.analysis.sources import UPLOAD

# These belong to one visitor's screen, and not to a lesson.
PERSONAL = {"lang", "lesson", "idea", "file"}


def free_id(name: str, fallback: str, taken: Collection[str]) -> str:
    """An id made from a name. The `fallback` is for a name without Latin letters."""
    stem = "-".join(re.findall("[a-z0-9]+", name.lower())[:5]) or fallback
    candidates = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(id for id in candidates if id not in taken)


def opening(title: str) -> str:
    """The first lines of a new course."""
    return tomli_w.dumps({"version": 1, "title": title})


def file_id(name: str, taken: Collection[str]) -> str:
    return free_id(PurePath(name).stem, "file", taken)


def data_entry(id: str, path: str, params: Params, file: str, titles: str = "") -> str:
    """The entry for an uploaded file, which is to be read as this screen reads it."""
    kind = PAGES[path].analysis.family.data
    reading = _query({name: values for name, values in params.items() if name in linked_data.READING[kind]})
    entry = {"kind": kind, "file": file, "reading": reading, "titles": titles}
    return tomli_w.dumps({"data": {id: {key: value for key, value in entry.items() if value}}})


def lesson_entry(id: str, path: str, params: Params, data_id: str, fields: Mapping[str, object]) -> str:
    """The entry for a lesson on this screen, with its title and other `fields`. `data_id` stands for an upload."""
    kept = {name: values for name, values in params.items() if name not in PERSONAL}
    if kept.get("data") == [UPLOAD]:
        reading = linked_data.READING[PAGES[path].analysis.family.data]
        kept = {name: values for name, values in kept.items() if name not in reading} | {"data": [data_id]}
    link = f"{path}?{_query(kept)}".removesuffix("?")
    return tomli_w.dumps({"lessons": {id: {"title": fields["title"], "link": link, **fields}}})


def _query(params: Params) -> str:
    return urlencode(params, doseq=True, safe=",:")
