"""Cells as values of a known kind."""

import unicodedata
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lib.data.cells import durations, numerals, percents, quantities
from lib.data.cells.text import as_cells, as_series, is_filled, is_in, raw_bytes, sample, to_text
from lib.data.model import Kind, Notation
from lib.i18n import N_, Message

# Not None, which is often "no garage", nor NA, which depends on its neighbours (`codes.among_labels`).
TEXT_GAPS = ("", "?", "NaN", "nan", "NULL", "#N/A", "\\N")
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
        column = duration_column(cells, name, notation)
        # Without any duration among them, the cells are bare numbers in the same unit.
        if column.values.count():
            return replace(column, notes=column.notes[1:])
    if mark is None or kind is Kind.DATE:
        return Column(kind, *text_series(cells, kind))
    measure = quantities.Measure(unit, notation is Notation.ABBREVIATED)
    numbers = quantities.parse(cells, mark, measure) if kind is Kind.NUMBER else numerals.parse(cells, mark)
    if kind is Kind.NUMBER and numbers.suffixed:
        return measured_column(cells, numbers, name, measure)
    values = as_number_series(percents.on_one_scale(cells, numbers.values, notation)[0])
    if kind is Kind.IDENTIFIER:
        return Column(kind, values, as_series(cells, ~is_filled(cells)))
    written = with_words(values, cells)
    if kind is not Kind.NUMBER:
        return Column(kind, text_series(as_cells(written), kind)[0], written)
    notes = (strays_note(cells.filter(numbers.strays), name, unit),) if numbers.strays.any() else ()
    return Column(kind, values, written, notes, unit=unit)


def duration_column(cells: pa.StringArray, name: str, unit: Notation) -> Column:
    values = durations.parse(cells, unit)
    notes = []
    for first in np.flatnonzero(~np.isnan(values))[:1]:
        example = {"value": cells[first].as_py(), "number": to_text(float(values[first]))}
        notes.append(Message(_DURATION_NOTES[unit], column=name, **example))
    if (strays := np.isnan(values) & ~is_in(cells, numerals.GAPS)).any():
        notes.append(strays_note(cells.filter(strays), name))
    written = as_series(cells, ~is_filled(cells)).astype(object)
    return Column(Kind.NUMBER, as_number_series(values), written, tuple(notes), unit)


def measured_column(cells: pa.StringArray, numbers: numerals.Numbers, name: str, measure: quantities.Measure) -> Column:
    """Downloads keep the units and multipliers as they were written."""
    notes = (strays_note(cells.filter(numbers.strays), name, measure.unit),) if numbers.strays.any() else ()
    notation = Notation.ABBREVIATED if measure.abbreviated else None
    written = as_series(cells, ~is_filled(cells))
    return Column(Kind.NUMBER, as_number_series(numbers.values), written, notes, notation, measure.unit)


def strays_note(strays: pa.StringArray, name: str, unit: str | None = None) -> Message:
    facts = {"column": name, "count": len(strays), "value": strays[0].as_py()[:40]}
    if unit:
        text = N_("In “{column}”, cells that are not numbers in {unit} count as missing: {count:,}, such as “{value}”.")
        return Message(text, unit=unit, **facts)
    return Message("In “{column}”, cells that are not numbers count as missing: {count:,}, such as “{value}”.", **facts)


def text_series(cells: pa.StringArray, kind: Kind) -> tuple[pd.Series, pd.Series]:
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


def normalised(label: str) -> str:
    """One spelling for texts that look the same: macOS may store é as two characters."""
    return unicodedata.normalize("NFC", label).replace("\xa0", " ")


def as_number_series(values: np.ndarray) -> pd.Series:
    """Integers if all the numbers are whole and none is missing, else floats."""
    for part in (values[:100], values):
        if not ((np.rint(part) == part).all() and np.abs(part).max(initial=0) < EXACT):
            return pd.Series(values, copy=not values.flags.writeable)
    return pd.Series(values.astype(np.int64), copy=False)


def whole_numbers(values: pd.Series) -> np.ndarray | None:
    """The numbers without the gaps if they are all whole, else None."""
    numbers = values.to_numpy()
    if numbers.dtype.kind in "iu":
        return numbers if len(numbers) else None
    numbers = numbers if numbers.dtype.kind == "f" else values.to_numpy(float, na_value=np.nan)
    if (np.rint(numbers[:100]) < numbers[:100]).any():
        return None
    present = numbers[~np.isnan(numbers)]
    return present if len(present) and (np.rint(present) == present).all() else None


def with_words(values: pd.Series, cells: pa.StringArray) -> pd.Series:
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


def some_values(cells: pa.StringArray) -> pa.StringArray:
    some = sample(cells)
    return some.filter(~is_in(some, numerals.GAPS))
