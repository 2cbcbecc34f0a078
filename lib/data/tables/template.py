"""How a model's table was read and summarised, in names alone, so that it can be done again to another file."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import pandas as pd

from lib.data.cells.text import as_cells
from lib.data.columns import Column, digest, read_column_as, was_numbers, with_date_order, with_kinds
from lib.data.model import Kind, Notation, Table
from lib.data.periods import Period
from lib.data.summaries import Summary, summarise
from lib.data.tables import TEXT, ReadTable, matching, without_codes
from lib.data.tables.new_rows import read_like
from lib.errors import UserError

# For columns that a table calls something else: the model's name, and the table's.
Matched = Mapping[str, str]
# A table that lacks more columns than this is probably another table, so nobody is asked to match them.
MOST_MATCHED = 12


@dataclass(frozen=True)
class ColumnReading:
    kind: Kind
    numeric: bool  # whether its cells were read as numbers, even if they then became labels
    decimal: str | None  # its decimal mark, if one was chosen or seen
    codes: list[str]  # what means "missing"
    notation: Notation | None

    @classmethod
    def of(cls, table: Table, name: str) -> Self:
        codes = list(table.codes.get(name, ()))
        mark, notation = table.decimal_marks.get(name), table.notations.get(name)
        return cls(table.kinds[name], was_numbers(table, name), mark, codes, notation)


@dataclass(frozen=True)
class FileReading:
    """These are the fields of `ReadTable` that have a bearing on another file."""

    encoding: str | None
    separator: str | None
    header: bool
    decimal: str
    sheet: str | None
    sources: list[int]
    row_names: bool


@dataclass(frozen=True)
class Template:
    columns: dict[str, ColumnReading]  # those that the model uses, with its target and a summary's identifier
    file: FileReading | None  # None unless the table came from a file
    summary: Summary | None  # how the table was made from a log, if it was
    log: dict[str, ColumnReading]  # the columns of that log that the summary needs
    period: Period | None = None  # the days that the log covered

    @classmethod
    def of(cls, table: Table, used: Collection[str], given: Table | None, summary: Summary | None) -> Self:
        """`given` is the table as it was uploaded, before any summary."""
        file, log = None, {}
        if isinstance(given, ReadTable):
            spelling = (given.encoding, given.separator, given.header, given.decimal, given.sheet)
            file = FileReading(*spelling, list(given.sources), given.row_names)
        if summary and given:
            summary = summary.within([name for name in given.kinds if any(_feeds(name, made) for made in used)])
            log = {name: ColumnReading.of(given, name) for name in summary.columns}
        names = [*used, summary.by] if summary else used
        return cls({name: ColumnReading.of(table, name) for name in names}, file, summary, log, table.period)

    def read(self, data: bytes, name: str, matched: Matched, **limits: int) -> Table:
        """A file, read as the training file was. It may be a log, or a summary already."""
        if self.summary:
            log = read_like(data, name, self._like(self.log, matched), **limits)
            if self._is_log(log):
                return log
        return read_like(data, name, self._like(self.columns, matched), **limits)

    def reread(self, table: Table, matched: Matched) -> Table:
        """A table that was read without this template, with its codes and notations applied."""
        readings = self.log if self._is_log(table) else self.columns
        frame, kinds = table.frame.copy(deep=False), dict(table.kinds)
        for name, own in found_in(table, readings, matched).items():
            reading = readings[name]
            if reading.codes or reading.notation:
                mark = "." if was_numbers(table, own) else reading.decimal or "."
                read = partial(_column, own, reading, mark if reading.numeric else None)
                frame[own] = without_codes(read, as_cells(table.written[own]), tuple(reading.codes)).values
                kinds[own] = reading.kind
            if (reading.notation, table.notations.get(own)) == (Notation.FRACTION, Notation.PERCENT):
                frame[own] /= 100
        return replace(table, frame=frame, kinds=kinds, digest=digest(table.digest, self))

    def missing(self, table: Table, features: Collection[str]) -> list[str]:
        """The columns that these features need and that the table does not have by name."""
        needed = features
        if self.summary and self._is_log(table):
            by = self.summary.by
            needed = [name for name in self.log if name == by or any(_feeds(name, made) for made in features)]
        found = matching(needed, table.kinds)
        return [name for name in needed if name not in found]

    def spare(self, table: Table) -> list[str]:
        """The table's columns that the model does not know by name."""
        known = set(matching([*self.columns, *self.log], table.kinds).values())
        return [name for name in table.kinds if name not in known]

    def rows(self, table: Table, features: Collection[str], matched: Matched) -> Table:
        """The table, summarised if it is a log."""
        for name, own in matched.items():
            if name not in self.columns and name not in self.log:
                raise UserError("The model has no column “{column}”.", column=name)
            if own not in table.kinds:
                raise UserError("The table has no column “{column}”.", column=own)
        if missing := [name for name in self.missing(table, features) if name not in matched]:
            raise lacking(missing)
        if not self.summary or not self._is_log(table):
            return table
        found = found_in(table, self.log, matched)
        table = with_kinds(table, {own: self.log[name].kind for name, own in found.items()})
        frame, written = (
            part[list(found.values())].set_axis(list(found), axis=1) for part in (table.frame, table.written)
        )
        kinds = {name: self.log[name].kind for name in found}
        return summarise(Table(table.name, frame, written, kinds, digest(table.digest, found)), self.summary)

    def _is_log(self, table: Table) -> bool:
        """A summary has most of the columns that summarising makes. A log may have a "count" of its own."""
        if not self.summary:
            return False
        made = [name for name in self.columns if name not in self.log]
        if not made:
            return not any(table.frame[by].is_unique for by in matching([self.summary.by], table.kinds).values())
        return 2 * len(matching(made, table.kinds)) <= len(made)

    def _like(self, columns: Mapping[str, ColumnReading], matched: Matched) -> Table:
        """A table without rows that was read in this way."""
        columns = {matched.get(name, name): reading for name, reading in columns.items()}
        numbers = pd.DataFrame(columns=list(columns), dtype=float)
        frame = numbers.astype({name: "str" for name, one in columns.items() if not one.numeric})
        marks = {name: one.decimal or "." for name, one in columns.items()}
        parts: dict[str, Any] = {
            "name": "",
            "frame": frame,
            "written": frame,
            "kinds": {name: one.kind for name, one in columns.items()},
            "digest": digest(columns, self.file),
            "decimal_marks": marks if any(one.decimal for one in columns.values()) else {},
            "codes": {name: tuple(one.codes) for name, one in columns.items() if one.codes},
            "notations": {name: one.notation for name, one in columns.items() if one.notation},
        }
        if self.file is None:
            return Table(**parts)
        parts |= vars(self.file)
        return ReadTable(**parts, format=TEXT, skip=0, sheets=(), lines_dropped=0, dropped=(), notes=())


def _column(name: str, reading: ColumnReading, mark: str | None, cells: Any) -> Column:
    column = read_column_as(cells, name, reading.kind, mark, reading.notation)
    return with_date_order(column, name, reading.notation) if reading.kind is Kind.DATE else column


def _feeds(name: str, made: str) -> bool:
    """Whether a column of a summary is made from this column of the log."""
    return any(made == start or made.startswith(f"{start} (") for start in (name, f"days since last {name}"))


def found_in(table: Table, names: Iterable[str], matched: Matched) -> dict[str, str]:
    """For each of the model's columns that the table has, what the table calls it."""
    names = list(names)
    found = matching(names, table.kinds) | {name: own for name, own in matched.items() if own in table.kinds}
    return {name: found[name] for name in names if name in found}


def lacking(names: list[str]) -> UserError:
    if len(names) > MOST_MATCHED:
        return UserError(
            "The new rows lack {count} columns that the model needs, such as {names}. Is this the right file?",
            count=len(names),
            names=", ".join(names[:5]),
        )
    return UserError(
        "The new rows lack columns that the model needs: {names}. Add them, or match them to other columns.",
        names=", ".join(names),
    )
