"""The data that a link brings with it, beyond the samples: a file of the course, or a small drawing."""

import threading
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from cachetools import LRUCache, cached

from lib.analysis.form import Form
from lib.analysis.recommender.inputs import Layout
from lib.analysis.settings import Params, declared
from lib.analysis.sources import DRAWING, Reading
from lib.data import courses, drawing_links
from lib.data.columns import with_kinds
from lib.data.courses import DataFile
from lib.data.files import File
from lib.data.images import read_picture
from lib.data.model import Table
from lib.data.ratings import Ratings, read_ratings, with_titles
from lib.data.tables import read_table
from lib.errors import UserError

# The options that `reading` may hold, by the kind of data. No link overrides them, so none shows another sheet.
READING = {"table": set(declared(Reading)) - {"per"}, "image": set(), "ratings": set(declared(Layout))}
FILES_KEPT = 8


def find(params: Params, kind: str) -> Any:
    """The data of this kind that the link brings, or None if it names a sample or an upload."""
    if kind == "table" and params.get("data") == [DRAWING] and drawing_links.PARAMETER in params:
        return drawing_links.parse(params[drawing_links.PARAMETER][-1])
    course = courses.served()
    named = course.named_by(params)
    if named is None or named.kind != kind:
        return None
    return load(course.folder, named, tuple(params.get("keep", [])))


# A class opens a link at the same moment. With the condition, one visitor reads the file and the others wait for it.
@cached(
    LRUCache(FILES_KEPT),
    key=lambda folder, named, keep=(): (folder, named.id, keep),
    condition=threading.Condition(),
)
def load(folder: Path, named: DataFile, keep: tuple[str, ...] = ()) -> Any:
    """What a course's file holds, read as an upload is. The columns in `keep` are kept as written."""
    options = parse_qs(named.reading, keep_blank_values=True)
    if unknown := options.keys() - READING[named.kind]:
        raise UserError("“{name}” is not an option for reading this kind of file.", name=min(unknown))
    file = courses.file_within(folder, named.file)
    if named.kind == "image":
        return file.read(read_picture)
    if named.kind == "table":
        return _table(file, {**options, "keep": [*options.get("keep", []), *keep]})
    ratings = _ratings(file, options)
    if not named.titles:
        return ratings
    titles = courses.file_within(folder, named.titles)
    return with_titles(ratings, titles.data, titles.name)


def _strictly(options: Params, settings: type, data: Any = None) -> Any:
    """A link falls back to the default for a bad value. A course must not, or a class would see other data."""
    form = Form(options)
    found: Any = form.read(settings, data)
    if form.notices:
        name = min(form.notices)
        raise UserError("“{value}” is not a possible value of {name}.", value=" ".join(options[name]), name=name)
    return found


def _table(file: File, options: Params) -> Table:
    reading: Reading = _strictly(options, Reading)
    table = file.read(read_table, reading.options())
    if unknown := dict(reading.kind).keys() - table.kinds.keys():
        raise UserError("“{value}” is not a possible value of {name}.", value=min(unknown), name="kind")
    return with_kinds(table, dict(reading.kind)) if reading.kind else table


def _ratings(file: File, options: Params) -> Ratings:
    found = file.read(read_ratings)
    if not options:
        return found
    layout: Layout = _strictly(options, Layout, found)
    return file.read(read_ratings, layout.beyond(found.reading))
