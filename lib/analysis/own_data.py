"""From a visitor's files and a link to the data of a page. The pages and their pins both read it here."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from lib.analysis.addresses import MARK, decoded
from lib.analysis.form import Form
from lib.analysis.recommender.inputs import Layout
from lib.analysis.settings import declared
from lib.analysis.shaping import in_force
from lib.analysis.sources import ReadingOptions
from lib.data import ratings
from lib.data.columns import with_kinds
from lib.data.files import File
from lib.data.images import read_picture
from lib.data.model import Table
from lib.data.paired import with_test_rows
from lib.data.shaping import beside
from lib.data.tables import ReadTable, read_table
from lib.data.tables.new_rows import read_like
from lib.errors import UserError
from lib.i18n import _

# The roles of files that only add to an upload. The role of an upload itself is its kind of data.
TEST_ROWS, TITLES, JOINED = "test rows", "titles", "joined"
Files = Mapping[str, File]


def read(kind: str, form: Form, files: Files) -> Any:
    """What the upload of this kind holds, read as the link says."""
    if kind == "image":
        return form.compute(files[kind].read, read_picture)
    if kind == "ratings":
        return _ratings(form, files[kind], files.get(TITLES))
    table = _table(form, files[kind])
    if JOINED in files and in_force(form.params.get("join", [])):
        return beside(table, form.compute(files[JOINED].read, read_table))
    return table


def read_somehow(kind: str, form: Form, files: Files) -> Any:
    """As `read`, but options that do not fit the file give a notice, and the file as it is detected."""
    options = [name for name in declared(ReadingOptions) if name in form.params]
    try:
        return read(kind, form, files)
    except UserError as problem:
        if kind != "table" or not options:
            raise
        notice = _("The file cannot be read as the link says, so it is read as detected. {reason}", reason=problem)
        form.notices |= dict.fromkeys(options, notice)
        return read(kind, Form({}, form.compute), files)


def wants_test_file(data: Any, form: Form) -> bool:
    return isinstance(data, Table) and form.params.get("split", [""])[-1].lower() == "file"


def with_test_file(data: Any, form: Form, files: Files) -> Any:
    """The data, paired with its test file if the link asks for one and there is one."""
    if not wants_test_file(data, form) or TEST_ROWS not in files:
        return data
    return with_test_rows(data, form.compute(files[TEST_ROWS].read, read_like, data))


def _table(form: Form, file: File) -> ReadTable:
    reading = Form(form.params).read(ReadingOptions)
    if any(name.startswith(MARK) for name in reading.keep):
        names = form.compute(file.read, read_table, replace(reading, keep=()).options()).kinds
        reading = replace(reading, keep=tuple(decoded(reading.keep, names)))
    table = form.compute(file.read, read_table, reading.options())
    return form.compute(with_kinds, table, reading.kinds_in(table)) if reading.kind else table


def _ratings(form: Form, file: File, titles: File | None) -> ratings.Ratings:
    found = form.compute(file.read, ratings.read_ratings)
    reading = form.read(Layout, found).beyond(found.reading)
    if reading != ratings.Format():
        found = form.compute(file.read, ratings.read_ratings, reading)
    return form.compute(titles.read, partial(ratings.with_titles, found)) if titles else found
