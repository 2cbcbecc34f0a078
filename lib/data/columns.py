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

from lib.data.cells import dates, durations, numerals, percents
from lib.data.cells.dates import hours as hours
from lib.data.cells.identifiers import FEW, Place, numbers_identify, texts_identify
from lib.data.cells.text import as_cells, as_series, is_filled, is_in, matches, raw_bytes, sample, to_mask, to_text
from lib.data.model import Kind, Notation, Table
from lib.errors import UserError
from lib.i18n import N_, Message

AnyTable = TypeVar("AnyTable", bound=Table)

# Not None, which is often "no garage", nor NA, which depends on its neighbours (`codes.among_labels`).
TEXT_GAPS = ("", "?", "NaN", "nan", "NULL", "#N/A", "\\N")
# The share of a column's cells that must be numbers, times or dates for it to be of that kind.
MOST = 0.9
# Above this a float cannot tell neighbouring whole numbers apart.
EXACT = 2**53
_DURATION_NOTES = {
    Notation.SECONDS: N_("“{column}” holds durations, so “{value}” is read as {number} seconds."),
    Notation.MINUTES: N_("“{column}” holds durations, so “{value}” is read as {number} minutes."),
    Notation.HOURS: N_("“{column}” holds durations, so “{value}” is read as {number} hours."),
    Notation.DAYS: N_("“{column}” holds durations, so “{value}” is read as {number} days."),
}


@dataclass(frozen=True)
class Column:
    """One column of a `Table`."""

    kind: Kind  # detected or chosen
    values: pd.Series  # its part of `Table.frame`
    written: pd.Series  # its part of `Table.written`
    notes: tuple[Message, ...] = ()  # what was doubtful in reading it
    notation: Notation | None = None  # how its cells were understood, if there are several ways
    unit: str | None = None  # what its numbers were written with, such as kg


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


def read_column(cells: pa.StringArray, name: str, place: Place, mark: str | None, *, lengths: bool = False) -> Column:
    """Cells as a column. `mark` is their decimal mark, or None if they are plainly not numbers.

    `lengths` says that the file stores them as lengths of time.
    """
    if mark is None:
        unit = durations.notation(_some_values(cells), place.words, MOST, certain=lengths)
        return _duration_column(cells, name, unit) if unit else _text_column(cells, place)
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
        column = _text_column(cells, place)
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


def _some_values(cells: pa.StringArray) -> pa.StringArray:
    some = sample(cells)
    return some.filter(~is_in(some, numerals.GAPS))


def _duration_column(cells: pa.StringArray, name: str, unit: Notation) -> Column:
    values = durations.parse(cells, unit)
    notes = []
    for first in np.flatnonzero(~np.isnan(values))[:1]:
        example = {"value": cells[first].as_py(), "number": to_text(float(values[first]))}
        notes.append(Message(_DURATION_NOTES[unit], column=name, **example))
    if (strays := np.isnan(values) & ~is_in(cells, numerals.GAPS)).any():
        notes.append(_strays_note(cells.filter(strays), name))
    written = as_series(cells, ~is_filled(cells)).astype(object)
    return Column(Kind.NUMBER, _as_number_series(values), written, tuple(notes), unit)


def with_date_order(column: Column, name: str, wanted: Notation | None) -> Column:
    """A column of dates, with its order of day and month settled: by its cells, else as `wanted`, else month first.

    Where `dates.parse` would not find that order by itself, the values are spelled year first.
    """
    some = sample(as_cells(column.values.iloc[:: 1 + len(column.values) // 5000]))
    if not matches(some, r".*?\b\d\d?[-/.] ?\d\d?[-/.] ?\d\d.*").any():
        return column
    seen = dates.day_comes_first(some if dates.day_comes_first(some) else pc.unique(as_cells(column.values)))
    order = Notation.DAY_FIRST if seen else Notation.MONTH_FIRST
    if wanted not in (None, order):
        moments = pd.Series(dates.parse(column.values, wanted == Notation.DAY_FIRST))
        if moments.count() >= pd.notna(dates.parse(column.values)).sum():
            return replace(column, values=moments.astype("str").where(moments.notna()), notation=wanted)
    if seen is None and wanted is None:
        text = N_("“{value}” in “{column}” is read with the month first. If the day is first, choose that order.")
        column = replace(column, notes=(*column.notes, Message(text, value=some[0].as_py(), column=name)))
    return replace(column, notation=order)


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


def read_column_as(
    cells: pa.StringArray,
    name: str,
    kind: Kind,
    mark: str | None,
    notation: Notation | None = None,
    unit: str | None = None,
) -> Column:
    """Cells as a column of a known kind and notation. `mark` is their decimal mark, or None if they stay text."""
    if notation in durations.SECONDS and kind is Kind.NUMBER:
        column = _duration_column(cells, name, notation)
        # Without any duration among them, the cells are bare numbers in the same unit.
        if column.values.count():
            return replace(column, notes=column.notes[1:])
    if mark is None:
        return Column(kind, *_text_series(cells, kind))
    numbers = numerals.parse(cells, mark)
    values = _as_number_series(percents.on_one_scale(cells, numbers.values, notation)[0])
    if kind is Kind.IDENTIFIER:
        return Column(kind, values, as_series(cells, ~is_filled(cells)))
    written = _with_words(values, cells)
    if kind is not Kind.NUMBER:
        return Column(kind, _text_series(as_cells(written), kind)[0], written)
    notes = (_strays_note(cells.filter(numbers.strays), name),) if numbers.strays.any() else ()
    return Column(kind, values, written, notes, unit=unit)


def _number_column(cells: pa.StringArray, numbers: numerals.Numbers, name: str, place: Place) -> Column:
    scaled, scale = percents.on_one_scale(cells, numbers.values, None)
    values = _as_number_series(scaled)
    whole = _whole_numbers(values)
    if whole is not None:
        zeros = cells.filter(pc.starts_with(cells, "0"))
        # 007 is a code, while the 07 of a month or an hour is still a number.
        padded = to_mask(pc.and_(pc.greater(pc.binary_length(zeros), 2), pc.ascii_is_decimal(zeros))).any()
        # A phone number with the plus of its country is a code too.
        padded |= whole.min() >= 10**6 and matches(sample(cells), r"\+\d{9,15}").any()
        too_long = whole.max() >= EXACT and to_mask(pc.ascii_is_decimal(sample(cells))).all()
        if numbers_identify(whole, place) or too_long or (padded and values.nunique() > FEW):
            return Column(Kind.IDENTIFIER, values, as_series(cells, ~is_filled(cells)))
        if padded:
            return _text_column(cells, place)
    notes = []
    if scale is Notation.FRACTION:
        notes.append(Message("“{column}” mixes percentages and fractions, so 5% is read as 0.05.", column=name))
    elif scale is None and not any((np.abs(part) > 1).any() for part in (scaled[:100], scaled)):
        scale = Notation.FRACTION  # A later file may spell these as percentages.
    return Column(Kind.NUMBER, values, _with_words(values, cells), tuple(notes), scale)


def _as_number_series(values: np.ndarray) -> pd.Series:
    """Integers if all the numbers are whole and none is missing, else floats."""
    for part in (values[:100], values):
        if not ((np.rint(part) == part).all() and np.abs(part).max(initial=0) < EXACT):
            return pd.Series(values, copy=not values.flags.writeable)
    return pd.Series(values.astype(np.int64), copy=False)


def _whole_numbers(values: pd.Series) -> np.ndarray | None:
    """The numbers without the gaps if they are all whole, else None."""
    numbers = values.to_numpy()
    if numbers.dtype.kind in "iu":
        return numbers if len(numbers) else None
    numbers = numbers if numbers.dtype.kind == "f" else values.to_numpy(float, na_value=np.nan)
    if (np.rint(numbers[:100]) < numbers[:100]).any():
        return None
    present = numbers[~np.isnan(numbers)]
    return present if len(present) and (np.rint(present) == present).all() else None


def _with_words(values: pd.Series, cells: pa.StringArray) -> pd.Series:
    """The numbers with remarks such as "<5" or "unknown" back in their cells, for export."""
    gaps = np.flatnonzero(np.isnan(values.to_numpy()))
    if not len(gaps):
        return values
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


def _text_column(cells: pa.StringArray, place: Place) -> Column:
    some = _some_values(cells)
    if len(some) and _is_date(some).mean() >= MOST:
        kind = Kind.DATE
    elif len(some) and _is_time(some).mean() >= MOST:
        kind = Kind.TIME
    else:
        many = sample(cells, 5000)
        many = many.filter(~is_in(many, TEXT_GAPS))
        labels = pc.unique(many)
        kind = Kind.IDENTIFIER if texts_identify(len(labels), len(many), place) else Kind.CATEGORY
    return Column(kind, *_text_series(cells, kind))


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
    notations = {name: notation for name, notation in table.notations.items() if name not in changes}
    for name, kind in changes.items():
        # Numbers that were read before are spelled with a point by now.
        mark = "." if was_numbers(table, name) else table.decimal_marks.get(name, ".")
        column = _convert_column(table.frame[name], table.written[name], name, kind, mark)
        # What was missing as a code stays so.
        coded = table.frame[name].isna() if name in table.codes else False
        frame[name], written[name] = column.values.mask(column.values.notna() & coded), column.written
        if column.notation:
            notations[name] = column.notation
    kinds, stamp = {**table.kinds, **changes}, digest(table.digest, changes)
    return replace(table, frame=frame, written=written, kinds=kinds, notations=notations, digest=stamp)


def _convert_column(values: pd.Series, written: pd.Series, name: str, kind: Kind, mark: str = ".") -> Column:
    if values.dtype.kind in "iuf" and kind in (Kind.NUMBER, Kind.IDENTIFIER):
        return Column(kind, values, written)
    cells = as_cells(written)
    present = cells.filter(~is_in(cells, numerals.GAPS))
    facts = {"column": name, "value": present[0].as_py()[:40] if len(present) else ""}
    if kind is Kind.NUMBER:
        if unit := durations.notation(sample(present), Place(name, 0, 0).words, 0.5, certain=True):
            return _duration_column(cells, name, unit)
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
            columns[label] = _text_column(as_cells(values), place)
    frame, written, found = table_parts(columns)
    rows = pd.util.hash_pandas_object(frame, index=False).to_numpy()
    return Table(name, frame, written, found, digest(rows.tobytes(), found))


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
