"""The kind of each column, and its values in the form that the kind calls for."""

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lib.data.cells import dates, numerals
from lib.data.cells.dates import hours as hours
from lib.data.cells.identifiers import FEW, Place, numbers_identify, texts_identify
from lib.data.cells.text import as_cells, as_series, is_filled, is_in, matches, raw_bytes, sample, to_mask
from lib.data.model import Kind, Table
from lib.errors import UserError
from lib.i18n import Message

AnyTable = TypeVar("AnyTable", bound=Table)

# Not NA or None: those are North America and "no garage" as often as they are gaps.
TEXT_GAPS = ("", "?", "NaN", "nan", "NULL", "#N/A", "\\N")
# The share of a column's cells that must be numbers, times or dates for it to be of that kind.
MOST = 0.9
# Above this a float cannot tell neighbouring whole numbers apart.
EXACT = 2**53


@dataclass(frozen=True)
class Column:
    """One column of a `Table`."""

    kind: Kind  # detected or chosen
    values: pd.Series  # its part of `Table.frame`
    written: pd.Series  # its part of `Table.written`
    notes: tuple[Message, ...] = ()  # what was doubtful in reading it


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


def read_column(cells: pa.StringArray, name: str, place: Place, mark: str | None) -> Column:
    """Cells as a column. `mark` is their decimal mark, or None if they are plainly not numbers."""
    if mark is None:
        return _text_column(cells, name, place)
    numbers = numerals.parse(cells, mark)
    if not numbers.strays.any():
        return _number_column(cells, numbers, name, place)

    strays = cells.filter(numbers.strays)
    readable = numbers.values[~np.isnan(numbers.values)]
    lone_slip = len(strays) == 1 and len(readable) > 2
    rare = lone_slip or len(strays) <= (1 - MOST) * (len(readable) + len(strays))
    # 0, 1, 2, 3+ is a set of categories, not numbers with a slip among them.
    graded = len(strays) > max(1, 0.02 * len(readable)) and len(pd.unique(readable)) <= FEW / 2
    if rare and not graded:
        column = _number_column(cells, numbers, name, place)
        note = _strays_note(strays, name)
    else:
        column = _text_column(cells, name, place)
        note = Message(
            "“{column}” is read as text, because it has cells that are not numbers: {count:,}, such as "
            "“{value}”. You can change its kind to number.",
            column=name,
            count=len(strays),
            value=strays[0].as_py()[:40],
        )
    if column.kind is Kind.IDENTIFIER and not rare and len(strays) > 0.2 * len(cells):
        return column
    return replace(column, notes=(note, *column.notes))


def _strays_note(strays: pa.StringArray, name: str) -> Message:
    return Message(
        "In “{column}”, cells that are not numbers count as missing: {count:,}, such as “{value}”.",
        column=name,
        count=len(strays),
        value=strays[0].as_py()[:40],
    )


def was_numbers(table: Table, name: str) -> bool:
    """Whether a column was read as numbers, even if it was made a category later."""
    return table.frame[name].dtype.kind in "iuf" or table.written[name].dtype != "str"


def read_column_as(cells: pa.StringArray, name: str, kind: Kind, mark: str | None) -> Column:
    """Cells as a column of a known kind. `mark` is their decimal mark, or None if they are to stay text."""
    if mark is None:
        return Column(kind, *_text_series(cells, kind))
    numbers = numerals.parse(cells, mark)
    values = _as_number_series(numbers.values)
    if kind is Kind.IDENTIFIER:
        return Column(kind, values, as_series(cells, ~is_filled(cells)))
    written = _with_words(values, cells)
    if kind is not Kind.NUMBER:
        return Column(kind, _text_series(as_cells(written), kind)[0], written)
    notes = (_strays_note(cells.filter(numbers.strays), name),) if numbers.strays.any() else ()
    return Column(kind, values, written, notes)


def _number_column(cells: pa.StringArray, numbers: numerals.Numbers, name: str, place: Place) -> Column:
    values = _as_number_series(numbers.values)
    whole = _whole_numbers(values)
    if whole is not None:
        zeros = cells.filter(pc.starts_with(cells, "0"))
        # 007 is a code, while the 07 of a month or an hour is still a number.
        padded = to_mask(pc.and_(pc.greater(pc.binary_length(zeros), 2), pc.ascii_is_decimal(zeros))).any()
        too_long = whole.max() >= EXACT and to_mask(pc.ascii_is_decimal(sample(cells))).all()
        if numbers_identify(whole, place) or too_long or (padded and values.nunique() > FEW):
            return Column(Kind.IDENTIFIER, values, as_series(cells, ~is_filled(cells)))
        if padded:
            return _text_column(cells, name, place)
    return Column(Kind.NUMBER, values, _with_words(values, cells))


def _as_number_series(values: np.ndarray) -> pd.Series:
    """Integers if all the numbers are whole and none is missing, else floats."""
    for part in (values[:100], values):
        if not ((np.rint(part) == part).all() and np.abs(part).max(initial=0) < EXACT):
            return pd.Series(values, copy=not values.flags.writeable)
    return pd.Series(values.astype(np.int64), copy=False)


def _whole_numbers(values: pd.Series) -> np.ndarray | None:
    """The numbers without the gaps if they are all whole, else None."""
    if values.dtype.kind in "iu":
        return values.dropna().to_numpy() if len(values) else None
    if (values.iloc[:100] % 1 > 0).any():
        return None
    present = values.dropna().to_numpy(float)
    return present if len(present) and (np.rint(present) == present).all() else None


def _with_words(values: pd.Series, cells: pa.StringArray) -> pd.Series:
    """The numbers with remarks such as "<5" or "unknown" back in their cells, for export."""
    gaps = np.flatnonzero(values.isna())
    words = gaps[~is_in(cells.take(gaps), ["", "NA", "NaN", "nan", "NULL", "null"])]
    if not len(words):
        return values
    written = values.astype(object)
    written.iloc[words] = cells.take(words).to_pylist()
    return written


def _is_date(cells: pa.StringArray) -> np.ndarray:
    return matches(cells, dates.DATE)


def _is_time(cells: pa.StringArray) -> np.ndarray:
    return ~np.isnan([dates.hour(cell) for cell in cells.to_pylist()])


def normalised(label: str) -> str:
    """One spelling for texts that look the same: macOS may store é as two characters."""
    return unicodedata.normalize("NFC", label).replace("\xa0", " ")


def _text_series(cells: pa.StringArray, kind: Kind) -> tuple[pd.Series, pd.Series]:
    """The columns of `Table.frame` and `Table.written` for any kind but numbers."""
    empty = ~is_filled(cells)
    missing = is_in(cells, numerals.GAPS if kind in (Kind.TIME, Kind.DATE) else TEXT_GAPS)
    written = as_series(cells, empty)
    if kind is Kind.CATEGORY and not bytes(raw_bytes(cells)).isascii():
        labels = pc.unique(cells)
        tidy = pa.array([normalised(label) for label in labels.to_pylist()], pa.string())
        if not tidy.equals(labels):
            return as_series(tidy.take(pc.index_in(cells, labels)), missing), written
    values = written if np.array_equal(missing, empty) else as_series(cells, missing)
    return values, written


def _text_column(cells: pa.StringArray, name: str, place: Place) -> Column:
    some = sample(cells)
    some = some.filter(~is_in(some, numerals.GAPS))
    notes: tuple[Message, ...] = ()
    if len(some) and _is_date(some).mean() >= MOST:
        kind = Kind.DATE
    elif len(some) and _is_time(some).mean() >= MOST:
        kind = Kind.TIME
    else:
        many = sample(cells, 5000)
        many = many.filter(~is_in(many, TEXT_GAPS))
        labels = pc.unique(many)
        kind = Kind.IDENTIFIER if texts_identify(len(labels), len(many), place) else Kind.CATEGORY
        if kind is Kind.CATEGORY and len(labels) <= 1000:
            notes = _spelling_notes(labels.to_pylist(), name)
    return Column(kind, *_text_series(cells, kind), notes)


def _spelling_notes(labels: list[str], name: str) -> tuple[Message, ...]:
    """Point out labels such as Yes and yes. They are not merged, because Aa and AA may be different things."""
    seen: dict[str, str] = {}
    for label in dict.fromkeys(map(normalised, labels)):
        first = seen.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip(".。"), label)
        if first != label:
            note = Message(
                "In “{column}”, “{first}” and “{second}” count as two categories. If they are one, "
                "spell them alike in the file.",
                column=name,
                first=first,
                second=label,
            )
            return (note,)
    return ()


def digest(*parts: object) -> str:
    """A short, stable name for these bytes and values."""
    total = hashlib.sha256()
    for part in parts:
        total.update(part if isinstance(part, bytes) else repr(part).encode())
    return total.hexdigest()[:32]


def with_kinds(table: AnyTable, changes: Mapping[str, Kind]) -> AnyTable:
    """The table with these columns read as other kinds; the table itself if that changes nothing."""
    for name in changes:
        if name not in table.kinds:
            raise UserError("The table has no column “{column}”.", column=name)
    changes = {name: Kind(kind) for name, kind in sorted(changes.items()) if kind != table.kinds[name]}
    if not changes:
        return table
    frame, written = table.frame.copy(deep=False), table.written.copy(deep=False)
    for name, kind in changes.items():
        # Numbers that were read before are spelled with a point by now.
        mark = "." if was_numbers(table, name) else table.decimal_marks.get(name, ".")
        column = _convert_column(table.frame[name], table.written[name], name, kind, mark)
        frame[name], written[name] = column.values, column.written
    kinds = {**table.kinds, **changes}
    return replace(table, frame=frame, written=written, kinds=kinds, digest=digest(table.digest, changes))


def _convert_column(values: pd.Series, written: pd.Series, name: str, kind: Kind, mark: str = ".") -> Column:
    if values.dtype.kind in "iuf" and kind in (Kind.NUMBER, Kind.IDENTIFIER):
        return Column(kind, values, written)
    cells = as_cells(written)
    present = cells.filter(~is_in(cells, numerals.GAPS))
    facts = {"column": name, "value": present[0].as_py()[:40] if len(present) else ""}
    if kind is Kind.NUMBER:
        numbers = numerals.parse(cells, numerals.evidence(cells).mark or mark)
        if np.isnan(numbers.values).all():
            raise UserError("“{column}” cannot be a number: it holds text such as “{value}”.", **facts)
        values = _as_number_series(numbers.values)
        return Column(kind, values, _with_words(values, cells))
    if kind is Kind.TIME and not _is_time(sample(present)).any():
        raise UserError(
            "“{column}” cannot be a time of day: it holds “{value}”, and a time looks like 13:30 or 1:30 PM.",
            **facts,
        )
    return Column(kind, _text_series(cells, kind)[0], written)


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
            whole = _whole_numbers(values)
            identifies = whole is not None and numbers_identify(whole, place)
            columns[label] = Column(Kind.IDENTIFIER if identifies else Kind.NUMBER, values, values)
        else:
            columns[label] = _text_column(as_cells(values), label, place)
    frame, written, found = table_parts(columns)
    rows = pd.util.hash_pandas_object(frame, index=False).to_numpy()
    return Table(name, frame, written, found, digest(rows.tobytes(), found))


def table_parts(columns: Mapping[str, Column]) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Kind]]:
    """A table's `frame`, `written` and `kinds`."""
    return (
        pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False),
        pd.DataFrame({name: column.written for name, column in columns.items()}, copy=False),
        {name: column.kind for name, column in columns.items()},
    )
