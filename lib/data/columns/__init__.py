"""The kind of each column, and its values in the form that the kind calls for."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd
import pyarrow as pa

from lib.data.cells import durations, numerals, quantities
from lib.data.cells.dates import hours as hours
from lib.data.cells.identifiers import Place, numbers_identify
from lib.data.cells.text import as_cells, is_in, sample
from lib.data.columns.dating import check_dates as check_dates
from lib.data.columns.dating import with_date_order as with_date_order
from lib.data.columns.detecting import is_time, text_column
from lib.data.columns.detecting import read_column as read_column
from lib.data.columns.values import EXACT as EXACT
from lib.data.columns.values import Column as Column
from lib.data.columns.values import duration_column, text_series, whole_numbers
from lib.data.columns.values import normalised as normalised
from lib.data.columns.values import read_column_as as read_column_as
from lib.data.model import Kind, Notation, Table
from lib.errors import UserError

T = TypeVar("T")
AnyTable = TypeVar("AnyTable", bound=Table)


def unique_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, with " (2)", " (3)"... after any that came before or is taken."""
    names, used = list(names), set(taken)
    given = set(names)
    result = []
    for name in names:
        unique, number = name, 1
        while unique in used or (number > 1 and unique in given):
            number += 1
            unique = f"{name} ({number})"
        used.add(unique)
        result.append(unique)
    return result


def was_numbers(table: Table, name: str) -> bool:
    """Whether a column was read as numbers, even if it was made a category later."""
    return table.frame[name].dtype.kind in "iuf" or table.written[name].dtype != "str"


def digest(*parts: object) -> str:
    """A short, stable name for these bytes and values."""
    total = hashlib.sha256()
    for part in parts:
        total.update(part if isinstance(part, bytes) else repr(part).encode())
    return total.hexdigest()[:32]


def updated(table: AnyTable, columns: Mapping[str, Column], change: object) -> AnyTable:
    """The table with these columns in place of its own, or after them. `change` goes into its new digest."""
    frame, written = table.frame.copy(deep=False), table.written.copy(deep=False)
    for name, column in columns.items():
        frame[name], written[name] = column.values, column.written
    return replace(
        table,
        frame=frame,
        written=written,
        kinds={**table.kinds, **{name: column.kind for name, column in columns.items()}},
        notations=renewed(table.notations, {name: column.notation for name, column in columns.items()}),
        units=renewed(table.units, {name: column.unit for name, column in columns.items()}),
        unused=tuple(line.padded(len(frame.columns)) for line in table.unused),
        digest=digest(table.digest, change),
    )


def renewed(facts: Mapping[str, T], new: Mapping[str, T | None]) -> dict[str, T]:
    """Facts about columns, with the `new` ones in place of the old. None takes a column's fact away."""
    return {name: fact for name, fact in {**facts, **new}.items() if fact}


def with_kinds(table: AnyTable, changes: Mapping[str, Kind]) -> AnyTable:
    """The table with these columns read as other kinds; the table itself if that changes nothing."""
    for name in changes:
        if name not in table.kinds:
            raise UserError("The table has no column “{column}”.", column=name)
    changes = {name: Kind(kind) for name, kind in sorted(changes.items()) if kind != table.kinds[name]}
    if not changes:
        return table
    columns = {name: _as_kind(table, name, kind) for name, kind in changes.items()}
    parts: dict[str, Any] = {"detected": tuple(name for name in table.detected if name not in changes)}
    if hasattr(table, "notes"):  # Only a table from a file has any.
        parts["notes"] = (*table.notes, *(note for column in columns.values() for note in column.notes))
    return replace(updated(table, columns, changes), **parts)


def _as_kind(table: Table, name: str, kind: Kind) -> Column:
    # Numbers that were read before are spelled with a point by now, unless they kept their units.
    mark = table.decimal_marks.get(name, ".") if table.written[name].dtype == "str" else "."
    column = _convert_column(table.frame[name], table.written[name], name, kind, mark)
    # What was missing as a code stays so.
    return replace(column, values=column.values.mask(table.frame[name].isna())) if name in table.codes else column


def _convert_column(values: pd.Series, written: pd.Series, name: str, kind: Kind, mark: str = ".") -> Column:
    if values.dtype.kind in "iuf" and kind in (Kind.NUMBER, Kind.IDENTIFIER):
        return Column(kind, values, written)
    cells = as_cells(written)
    present = cells.filter(~is_in(cells, numerals.GAPS))
    facts = {"column": name, "value": present[0].as_py()[:40] if len(present) else ""}
    if kind is Kind.NUMBER:
        column = _as_numbers(cells, sample(present), name, numerals.evidence(cells).mark or mark)
        if not column.values.count():
            raise UserError("“{column}” cannot be a number: it holds text such as “{value}”.", **facts)
        return column
    if kind is Kind.TIME and not is_time(sample(present)).any():
        raise UserError(
            "“{column}” cannot be a time of day: it holds “{value}”, and a time looks like 13:30 or 1:30 PM.",
            **facts,
        )
    column = Column(kind, text_series(cells, kind)[0], written)
    if kind is Kind.DATE:
        column = with_date_order(column, name, None)
        check_dates(column.values, written, name)
    return column


def _as_numbers(cells: pa.StringArray, some: pa.StringArray, name: str, mark: str) -> Column:
    """All that can be read as numbers, in the commonest unit. `some` are a sample of the filled cells."""
    found = quantities.find(some, mark, certain=True)
    # Where it can be a unit, a lone "m" is a minute only under a name that says so.
    if unit := durations.notation(some, Place(name, 0, 0).words, 0.5, certain=not found):
        return duration_column(cells, name, unit)
    notation = Notation.ABBREVIATED if found and found.measure.abbreviated else None
    return read_column_as(cells, name, Kind.NUMBER, mark, notation, found.measure.unit if found else None)


def from_frame(frame: pd.DataFrame, name: str, kinds: Mapping[str, Kind] | None = None) -> Table:
    """A table of generated or bundled data. Kinds that are not given are detected."""
    names = unique_names(map(str, frame.columns))
    frame = frame.set_axis(names, axis="columns").reset_index(drop=True)
    columns = {}
    for position, label in enumerate(names):
        values, place = frame[label], Place(label, position, len(names))
        if kinds and label in kinds:
            columns[label] = _convert_column(values, values, label, Kind(kinds[label]))
        elif values.dtype.kind in "iuf":
            whole = whole_numbers(values)
            identifies = whole is not None and numbers_identify(whole, place)
            columns[label] = Column(Kind.IDENTIFIER if identifies else Kind.NUMBER, values, values)
        else:
            column = text_column(as_cells(values), place)
            columns[label] = with_date_order(column, label, None) if column.kind is Kind.DATE else column
    frame, written, found = table_parts(columns)
    rows = pd.util.hash_pandas_object(frame, index=False).to_numpy()
    notations = {label: column.notation for label, column in columns.items() if column.notation}
    return Table(name, frame, written, found, digest(rows.tobytes(), found), notations=notations)


def table_parts(columns: Mapping[str, Column]) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Kind]]:
    """A table's `frame`, `written` and `kinds`."""
    return (
        _frame({name: column.values for name, column in columns.items()}),
        _frame({name: column.written for name, column in columns.items()}),
        {name: column.kind for name, column in columns.items()},
    )


def _frame(columns: Mapping[str, pd.Series]) -> pd.DataFrame:
    if len(columns) <= 100:
        return pd.DataFrame(columns, copy=False)
    # Bare arrays need no aligning. Copying joins those of one type, without which all work on a wide frame is slow.
    arrays = {name: values.to_numpy() if values.dtype.kind in "if" else values for name, values in columns.items()}
    return pd.DataFrame(arrays, copy=True)
