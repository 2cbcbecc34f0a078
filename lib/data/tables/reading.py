"""How a table is read, as plain values. They are detected once, on the training file, and applied to later files."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from lib.data.cells.text import loosely
from lib.data.columns import normalised, was_numbers
from lib.data.guesses import Guess
from lib.data.model import Kind, Notation, Table
from lib.i18n import Message


@dataclass(frozen=True)
class Options:
    """What a user has chosen for one file. What is None is detected."""

    encoding: str | None = None  # a Python codec name; a workbook ignores it
    separator: str | None = None  # one of SEPARATORS; a workbook ignores it
    header: bool | None = None  # whether the first row names the columns
    skip: int | None = None  # the lines above the header, or above the first row if there is none
    decimal: str | None = None  # "." or ","
    sheet: str | None = None  # the name of a workbook's sheet
    dates: Notation | None = None  # whether the day or the month comes first, where the cells do not show it
    missing: tuple[str, ...] = ()  # more codes for a missing value: "-1" in any column, or "glucose=0" in that one
    keep: tuple[str, ...] = ()  # columns in which no codes are looked for, and no spellings merged


NO_CHOICES = Options()


@dataclass(frozen=True)
class Origin:
    """What a table was read from. A saved model reads it again, in its own way."""

    data: bytes = field(repr=False)
    options: Options


@dataclass(frozen=True, eq=False)
class ReadTable(Table):
    """A table and how it was read."""

    format: str  # TEXT, WORKBOOK or one of `typed.FORMATS`
    encoding: str | None  # None for a binary file
    separator: str | None  # None unless the format is TEXT
    header: bool  # whether a row named the columns
    skip: int  # the lines above the table
    decimal: str  # the file's usual decimal mark
    sheet: str | None  # the one that was read; None for a text file
    sheets: tuple[str, ...]  # all that the workbook has
    lines_dropped: int  # lines that are neither the header nor a row
    dropped: tuple[Message, ...]  # that number, broken down by reason
    notes: tuple[Message, ...]  # what was doubtful, and what was done about it
    sources: tuple[int, ...]  # each column's position in the file
    row_names: bool  # whether the header was one name short, as R writes it
    guesses: Mapping[str, Guess[object]]  # what the rules found for `skip` and `header`, if these were not given
    origin: Origin | None = None  # only `read_table` keeps it


@dataclass(frozen=True)
class ColumnReading:
    kind: Kind
    numeric: bool  # whether its cells were read as numbers, even if they then became labels
    decimal: str | None  # its decimal mark, if one was chosen or seen
    codes: list[str]  # what means "missing"
    notation: Notation | None
    unit: str | None = None  # what its numbers were written with

    @classmethod
    def of(cls, table: Table, name: str) -> Self:
        codes = list(table.codes.get(name, ()))
        mark, notation = table.decimal_marks.get(name), table.notations.get(name)
        return cls(table.kinds[name], was_numbers(table, name), mark, codes, notation, table.units.get(name))


@dataclass(frozen=True)
class FileReading:
    """How the training file was saved, as a hint for reading later files. `ReadTable` explains the fields."""

    encoding: str | None
    separator: str | None
    header: bool
    decimal: str
    sheet: str | None
    sources: list[int]
    row_names: bool

    @classmethod
    def of(cls, table: Table | None) -> Self | None:
        if not isinstance(table, ReadTable):
            return None
        spelling = (table.encoding, table.separator, table.header, table.decimal, table.sheet)
        return cls(*spelling, list(table.sources), table.row_names)


@dataclass(frozen=True)
class Reading:
    """How the training table was read, to read new rows alike. It is empty for the training file itself."""

    columns: Mapping[str, ColumnReading] = field(default_factory=dict)
    file: FileReading | None = None  # None unless the training table came from a file

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls({name: ColumnReading.of(table, name) for name in table.kinds}, FileReading.of(table))

    @property
    def separator(self) -> str | None:
        return self.file.separator if self.file else None

    def known(self, names: Iterable[str]) -> dict[str, ColumnReading]:
        """The readings of those of a table's columns that have one."""
        return {name: self.columns[own] for name, own in matching(names, self.columns).items()}


def matching(names: Iterable[str], others: Iterable[str]) -> dict[str, str]:
    """For each name that is among the others, in any letter case and spacing, how it is spelled there."""
    exact = {other: other for other in others}
    if not exact:
        return {}
    loose = {loosely(normalised(other)): other for other in exact}
    keys = {name: loosely(normalised(name)) for name in names}
    return {name: exact.get(name) or loose[key] for name, key in keys.items() if key in loose}
