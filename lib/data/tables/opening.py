"""From a file's bytes to named columns of text."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import pyarrow as pa

from lib.data import formats, limits
from lib.data.cells.identifiers import Place
from lib.data.cells.text import Grid
from lib.data.columns import normalised, unique_names
from lib.data.model import Kind
from lib.data.tables import decoding, delimited, preamble, typed, workbooks
from lib.data.tables.layout import Body, find_body
from lib.data.tables.reading import Options, Reading
from lib.errors import UserError
from lib.i18n import Message

T = TypeVar("T")

TEXT, WORKBOOK = "text", "workbook"


@dataclass(frozen=True)
class Cells:
    """A table's columns as text, from a file or a DataFrame, with what is known of each by its name."""

    columns: Mapping[str, pa.StringArray]
    places: Mapping[str, Place]
    separator: str | None  # it hints at the decimal mark
    stored: frozenset[str]  # the columns that were stored as numbers, so that their decimal mark is a point
    lengths: frozenset[str] = frozenset()  # the columns that were stored as durations
    kinds: Mapping[str, Kind] = field(default_factory=dict)  # as the file declares them
    refusals: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # values labelled "refused" or the like


@dataclass(frozen=True)
class Opened:
    """A file, split into cells."""

    format: str  # TEXT, WORKBOOK or one of `typed.FORMATS`
    grid: Grid
    body: Body  # the table within the grid
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    @cached_property
    def names(self) -> dict[int, str]:
        """A unique name for each column, by its position in the file. One that has none is x1, x2..."""
        given = [normalised(name) for name in self.body.names or [""] * len(self.body.columns)]
        named = unique_names(name for name in given if name)
        unnamed = unique_names((f"x{at + 1}" for at, name in enumerate(given) if not name), taken=named)
        return dict(zip(self.body.sources, ((named if name else unnamed).pop(0) for name in given), strict=True))

    def by_name(self, by_position: Mapping[int, T]) -> dict[str, T]:
        return {self.names[at]: value for at, value in by_position.items() if at in self.names}

    def cells(self) -> Cells:
        body, names = self.body, list(self.names.values())
        return Cells(
            columns=dict(zip(names, body.columns, strict=True)),
            places={
                name: Place(body.names[at] if body.names else None, at, len(names)) for at, name in enumerate(names)
            },
            separator=self.separator,
            stored=frozenset(name for at, name in self.names.items() if at in self.grid.stored_numbers),
            lengths=frozenset(name for at, name in self.names.items() if at in self.grid.durations),
            kinds=self.by_name(body.declared.kinds),
            refusals=self.by_name(body.declared.codes),
        )


def format_of(data: bytes, max_bytes: int = limits.MAX_BYTES) -> str:
    """TEXT, WORKBOOK or one of `typed.FORMATS`. Raises UserError for any other file, and an empty or too large one."""
    limits.check_bytes(len(data), max_bytes)
    if len(data) <= 1000 and not data.removeprefix(b"\xef\xbb\xbf").strip(b" \t\r\n\0\xff\xfe"):
        raise UserError("The file is empty. Save the table again and upload that.")
    if workbooks.is_workbook(data):
        return WORKBOOK
    name = formats.name_of(data)
    if name and name not in typed.FORMATS:
        raise formats.no_table(name)
    return name or TEXT


def open_file(
    data: bytes, options: Options, reading: Reading, max_rows: int = limits.MAX_ROWS, max_bytes: int = limits.MAX_BYTES
) -> Opened:
    """Raises UserError unless the file holds a table with rows."""
    file = _open(data, format_of(data, max_bytes), options, reading, max_rows)
    if file.body.columns and len(file.body.columns[0]):
        return file
    if reading.columns and file.body.unused:
        raise no_usable_row(file.body.unused[0].reason)
    raise UserError("The file has a header but no rows below it. Upload a file with data in it.")


def no_usable_row(reason: Message) -> UserError:
    return UserError("None of the new rows can be used. The first one cannot because {reason}.", reason=reason)


def _open(data: bytes, format: str, options: Options, reading: Reading, max_rows: int) -> Opened:
    if format == WORKBOOK:
        grid, sheet, sheets = workbooks.read_sheet(data, options.sheet, max_rows)
        return Opened(format, grid, find_body(grid, options, reading, max_rows), sheet=sheet, sheets=sheets)
    if format not in (TEXT, "ARFF"):
        return _open_typed(data, format, max_rows)
    text = decoding.decode(data, options.encoding)
    # In UTF-16, an ARFF file shows only now.
    if formats.name_of(text.utf8) == "ARFF":
        return replace(_open_typed(text.utf8, "ARFF", max_rows), format=format, encoding=text.encoding)
    skip = preamble.length(text.utf8) if options.skip is None else options.skip
    dialect = delimited.find_dialect(text.utf8, skip, options.separator)
    grid = delimited.split(text.utf8, dialect, skip, max_rows)
    return Opened(format, grid, find_body(grid, options, reading, max_rows), text.encoding, dialect.separator)


def _open_typed(data: bytes, format: str, max_rows: int) -> Opened:
    found = typed.read(data, format, max_rows)
    grid = Grid(found.columns, len(found.columns), stored_numbers=found.numbers, notes=found.notes)
    return Opened(format, grid, Body(found.columns, range(len(found.columns)), found.names, declared=found.declared))
