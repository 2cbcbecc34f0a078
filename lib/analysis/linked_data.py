"""The data that a link brings with it, beyond the samples: a file of the course, or a small drawing."""

import threading
from typing import Any
from urllib.parse import parse_qs, urlencode

from cachetools import LRUCache, cached

from lib.analysis import own_data
from lib.analysis.form import Form
from lib.analysis.recommender.inputs import Layout
from lib.analysis.settings import Params, declared
from lib.analysis.shaping import in_force
from lib.analysis.sources import DRAWING, ReadingOptions
from lib.data import course_files, courses, drawing_links
from lib.data.course_files import Source
from lib.data.courses import DataFile
from lib.data.shaping.joining import BY_ORDER
from lib.errors import UserError

# The options that `reading` may hold, by the kind of data. No link overrides them, so none shows another sheet.
READING = {"table": set(declared(ReadingOptions)) - {"per"}, "image": set(), "ratings": set(declared(Layout))}
# By role, the keys of a course's data that name its further files.
PATH_KEYS = {own_data.TITLES: "titles", own_data.TEST_ROWS: "test", own_data.JOINED: "joined"}
FILES_KEPT = 8


def find(params: Params, kind: str) -> Any:
    """The data of this kind that the link brings, or None if it names a sample or an upload."""
    if kind == "table" and params.get("data") == [DRAWING] and drawing_links.PARAMETER in params:
        return drawing_links.parse(params[drawing_links.PARAMETER][-1])
    course = courses.served()
    named = course.named_by(params)
    if named is None or named.kind != kind:
        return None
    return load(course.source, named, _asked_for(named, params))


def paths(named: DataFile) -> dict[str, str]:
    """By role, the path of each file that it is made from."""
    others = {role: getattr(named, key) for role, key in PATH_KEYS.items()}
    return {named.kind: named.file} | {role: path for role, path in others.items() if path}


def _asked_for(named: DataFile, params: Params) -> str:
    """The part of a link that bears on which of the files are read, and how."""
    asked = {"keep": params.get("keep", [])}
    if named.joined and in_force(params.get("join", [])):
        asked["join"] = [BY_ORDER]  # Any key brings the second table.
    if named.test and params.get("split", [""])[-1].lower() == "file":
        asked["split"] = ["file"]
    return urlencode(asked, doseq=True)


# A class opens a link at the same moment. With the condition, one visitor reads the file and the others wait for it.
@cached(
    LRUCache(FILES_KEPT),
    key=lambda source, named, asked="": (source, named.id, asked),
    condition=threading.Condition(),
)
def load(source: Source, named: DataFile, asked: str = "") -> Any:
    """What a course's files hold, read as uploads are."""
    options = parse_qs(named.reading, keep_blank_values=True)
    if unknown := options.keys() - READING[named.kind]:
        raise UserError("“{name}” is not an option for reading this kind of file.", name=min(unknown))
    files = {role: course_files.read(source, path) for role, path in paths(named).items()}
    form = Form(parse_qs(f"{named.reading}&{asked}", keep_blank_values=True))
    form.read(ReadingOptions)
    data = own_data.read(named.kind, form, files)
    # A link falls back to the default for a bad value. A course must not, or a class would see other data.
    if name := min(form.notices, default=""):
        raise UserError("“{value}” is not a possible value of {name}.", value=" ".join(options[name]), name=name)
    return own_data.with_test_file(data, form, files)
