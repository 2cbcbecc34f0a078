"""The kind of each column, and its values in the form that the kind calls for."""

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lib.data.cells import dates, durations, identifiers, numerals, percents, periods, quantities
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
    numbers = numerals.parse(cells, mark) if mark else None
    if mark and numbers and not numbers.strays.any():
        return _number_column(cells, numbers, name, place)
    some = _some_values(cells)
    if unit := durations.notation(some, place.words, MOST, certain=lengths):
        return _duration_column(cells, name, unit)
    if not mark or not numbers or _calendar_kind(some):
        return _text_column(cells, place)
    strays = cells.filter(numbers.strays)
    # Multipliers may be too rare for the sample: a few 1.2万 among thousands of smaller numbers.
    if found := quantities.find(pa.concat_arrays([some, sample(strays, 100)]) if len(cells) > 400 else some, mark):
        return _quantity_column(cells, name, place, mark, found)
    readable = sample(cells.filter(~np.isnan(numbers.values)))
    if identifiers.are_lettered_codes(readable, sample(strays), place):
        kind = Kind.IDENTIFIER if len(pc.unique(cells)) > FEW else Kind.CATEGORY
        return Column(kind, *_text_series(cells, kind))
    if numerals.is_number(some).sum() < len(some) / 2:
        return _text_column(cells, place)
    return _with_strays(cells, numbers, name, place)


def _are_slips(numbers: numerals.Numbers) -> bool:
    """Whether the strays are so few that the column is still one of numbers."""
    strays, readable = numbers.strays.sum(), np.count_nonzero(~np.isnan(numbers.values))
    return bool((strays == 1 and readable > 2) or strays <= (1 - MOST) * (readable + strays))


def _with_strays(cells: pa.StringArray, numbers: numerals.Numbers, name: str, place: Place) -> Column:
    """Numbers among which some cells are text."""
    strays, rare = cells.filter(numbers.strays), _are_slips(numbers)
    readable = numbers.values[~np.isnan(numbers.values)]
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
    return column if column.kind is Kind.DATE else replace(column, notes=(note, *column.notes))


def _quantity_column(cells: pa.StringArray, name: str, place: Place, mark: str, found: quantities.Finding) -> Column:
    """Numbers in one unit. With many cells in other units, or with other text, the column is text."""
    numbers = quantities.parse(cells, mark, found.measure)
    if not _are_slips(numbers):
        column = _text_column(cells, place)
        if not found.measure.unit or not found.other:
            return column
        text = N_("“{column}” is read as text, because it mixes units such as {unit} and {other}. Convert them to one.")
        return replace(column, notes=(Message(text, column=name, unit=found.measure.unit, other=found.other),))
    column = _measured_column(cells, numbers, name, found.measure)
    some = sample(cells.filter(~np.isnan(numbers.values) & ~matches(cells, r"[\d.,]*")))
    values = quantities.parse(some, mark, found.measure).values
    for at in np.flatnonzero(np.abs(values) > np.abs(numerals.parse(numerals.without_affixes(some)[0], mark).values))[
        :1
    ]:
        text = N_("In “{column}”, “{value}” is read as {number:,.0f}.")
        note = Message(text, column=name, value=some[at].as_py(), number=float(values[at]))
        column = replace(column, notes=(note, *column.notes))
    return column


def _measured_column(
    cells: pa.StringArray, numbers: numerals.Numbers, name: str, measure: quantities.Measure
) -> Column:
    """Downloads keep the units and multipliers as they were written."""
    notes = (_strays_note(cells.filter(numbers.strays), name, measure.unit),) if numbers.strays.any() else ()
    notation = Notation.ABBREVIATED if measure.abbreviated else None
    written = as_series(cells, ~is_filled(cells))
    return Column(Kind.NUMBER, _as_number_series(numbers.values), written, notes, notation, measure.unit)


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

    Cells that are then no dates are missing. Bare numbers are spelled year first, and so are dates whose order
    `dates.parse` would not find by itself.
    """
    cells = as_cells(column.values)
    if dates.in_iso(cells) is not None:
        return column
    coded = dates.distinct_days(cells)
    days, values, notes = coded.dictionary, column.values, list(column.notes)
    seen = dates.day_comes_first(days)
    order = Notation.DAY_FIRST if seen else Notation.MONTH_FIRST
    unread = np.isnat(dates.days_of(days, bool(seen)))[coded.indices]
    # A part of a monthly series would no longer show its order.
    respell = bool(matches(days, periods.NUMBER).any() or (seen and matches(days, r"(?:0?1[-/].*)?").all()))
    if wanted not in (None, order):
        unread_as_wanted = np.isnat(dates.days_of(days, wanted == Notation.DAY_FIRST))[coded.indices]
        if unread_as_wanted.sum() <= unread.sum():
            order, unread, respell = wanted or order, unread_as_wanted, True
    if respell:
        values = pd.Series(dates.parse(values, order == Notation.DAY_FIRST), index=values.index).astype("str")
    if seen is None and wanted is None:
        text = N_("“{value}” in “{column}” is read with the month first. If the day is first, choose that order.")
        notes.append(Message(text, value=sample(cells)[0].as_py(), column=name))
    if len(strays := cells.filter(unread & is_filled(cells))):
        text = N_("In “{column}”, cells that are not dates count as missing: {count:,}, such as “{value}”.")
        notes.append(Message(text, column=name, count=len(strays), value=strays[0].as_py()[:40]))
    ordered = matches(days, rf"{dates.YEAR_LAST}.*").any()
    return replace(column, values=values.mask(unread), notes=tuple(notes), notation=order if ordered else None)


def _strays_note(strays: pa.StringArray, name: str, unit: str | None = None) -> Message:
    facts = {"column": name, "count": len(strays), "value": strays[0].as_py()[:40]}
    if unit:
        text = N_("In “{column}”, cells that are not numbers in {unit} count as missing: {count:,}, such as “{value}”.")
        return Message(text, unit=unit, **facts)
    return Message("In “{column}”, cells that are not numbers count as missing: {count:,}, such as “{value}”.", **facts)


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
    if mark is None or kind is Kind.DATE:
        return Column(kind, *_text_series(cells, kind))
    measure = quantities.Measure(unit, notation is Notation.ABBREVIATED)
    numbers = quantities.parse(cells, mark, measure) if kind is Kind.NUMBER else numerals.parse(cells, mark)
    if kind is Kind.NUMBER and numbers.suffixed:
        return _measured_column(cells, numbers, name, measure)
    values = _as_number_series(percents.on_one_scale(cells, numbers.values, notation)[0])
    if kind is Kind.IDENTIFIER:
        return Column(kind, values, as_series(cells, ~is_filled(cells)))
    written = _with_words(values, cells)
    if kind is not Kind.NUMBER:
        return Column(kind, _text_series(as_cells(written), kind)[0], written)
    notes = (_strays_note(cells.filter(numbers.strays), name, unit),) if numbers.strays.any() else ()
    return Column(kind, values, written, notes, unit=unit)


def _number_column(cells: pa.StringArray, numbers: numerals.Numbers, name: str, place: Place) -> Column:
    scaled, scale = percents.on_one_scale(cells, numbers.values, None)
    values = _as_number_series(scaled)
    if column := _no_amounts(cells, values, name, place):
        return column
    notes = []
    if scale is Notation.FRACTION:
        notes.append(Message("“{column}” mixes percentages and fractions, so 5% is read as 0.05.", column=name))
    elif scale is None and not any((np.abs(part) > 1).any() for part in (scaled[:100], scaled)):
        scale = Notation.FRACTION  # A later file may spell these as percentages.
    return Column(Kind.NUMBER, values, _with_words(values, cells), tuple(notes), scale, numerals.currency(cells[:1000]))


def _no_amounts(cells: pa.StringArray, values: pd.Series, name: str, place: Place) -> Column | None:
    """The column as dates, identifiers or labels, if its numbers are that."""
    whole = _whole_numbers(values)
    identify = whole is not None and numbers_identify(whole, place)
    some = values.to_numpy()[:: 1 + len(values) // 400]
    some = some[~np.isnan(some)]
    dated = periods.are_dates(some, place.words, MOST, identify=identify and place.name is not None)
    if dated and matches(_some_values(cells), periods.NUMBER).mean() >= MOST:
        return Column(Kind.DATE, *_text_series(cells, Kind.DATE))
    if whole is None:
        return None
    notes: tuple[Message, ...] = ()
    largest = whole.max()
    if largest >= 1e11 and identifiers.are_rounded(sample(cells), place):
        text = N_("A spreadsheet has rounded the ids in “{column}”, as in “{value}”, so different ones may look alike.")
        notes = (Message(text, column=name, value=cells[int(values.argmax())].as_py()),)
    zeros = cells.filter(pc.starts_with(cells, "0"))
    # 007 is a code, while the 07 of a month or an hour is still a number.
    padded = to_mask(pc.and_(pc.greater(pc.binary_length(zeros), 2), pc.ascii_is_decimal(zeros))).any()
    # A phone number with the plus of its country is a code too.
    padded |= whole.min() >= 10**6 and matches(sample(cells), r"\+\d{9,15}").any()
    too_long = largest >= EXACT and to_mask(pc.ascii_is_decimal(sample(cells))).all()
    if identify or notes or too_long or (padded and values.nunique() > FEW):
        return Column(Kind.IDENTIFIER, values, as_series(cells, ~is_filled(cells)), notes)
    return _text_column(cells, place) if padded else None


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


def _calendar_kind(some: pa.StringArray) -> Kind | None:
    """DATE or TIME, if most of some filled cells are that."""
    if len(some) and dates.is_date(some).mean() >= MOST:
        return Kind.DATE
    return Kind.TIME if len(some) and _is_time(some).mean() >= MOST else None


def _text_column(cells: pa.StringArray, place: Place) -> Column:
    kind = _calendar_kind(_some_values(cells))
    if kind is None:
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
    columns = {}
    for name, kind in changes.items():
        # Numbers that were read before are spelled with a point by now, unless they kept their units.
        as_text = table.written[name].dtype == "str"
        mark = table.decimal_marks.get(name, ".") if as_text else "."
        column = columns[name] = _convert_column(table.frame[name], table.written[name], name, kind, mark)
        # What was missing as a code stays so.
        coded = table.frame[name].isna() if name in table.codes else False
        frame[name], written[name] = column.values.mask(column.values.notna() & coded), column.written
    notations = {**table.notations, **{name: column.notation for name, column in columns.items()}}
    units = {**table.units, **{name: column.unit for name, column in columns.items()}}
    parts: dict[str, Any] = {
        "kinds": {**table.kinds, **changes},
        "notations": {name: notation for name, notation in notations.items() if notation},
        "units": {name: unit for name, unit in units.items() if unit},
        "digest": digest(table.digest, changes),
    }
    if hasattr(table, "notes"):  # Only a table from a file has any.
        parts["notes"] = (*table.notes, *(note for column in columns.values() for note in column.notes))
    return replace(table, frame=frame, written=written, **parts)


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
    if kind is Kind.TIME and not _is_time(sample(present)).any():
        raise UserError(
            "“{column}” cannot be a time of day: it holds “{value}”, and a time looks like 13:30 or 1:30 PM.",
            **facts,
        )
    column = Column(kind, _text_series(cells, kind)[0], written)
    if kind is Kind.DATE:
        column = with_date_order(column, name, None)
        check_dates(column.values, written, name)
    return column


def check_dates(values: pd.Series, written: pd.Series, name: str) -> None:
    """Raise UserError if a column of dates has cells, but none of them was read as a date."""
    if not values.count() and len(some := _some_values(as_cells(written))):
        raise UserError(
            "“{column}” should hold dates, but has values such as “{value}”. Save them as dates, like 2024-12-31.",
            column=name,
            value=some[0].as_py()[:40],
        )


def _as_numbers(cells: pa.StringArray, some: pa.StringArray, name: str, mark: str) -> Column:
    """All that can be read as numbers, in the commonest unit. `some` are a sample of the filled cells."""
    found = quantities.find(some, mark, certain=True)
    # Where it can be a unit, a lone "m" is a minute only under a name that says so.
    if unit := durations.notation(some, Place(name, 0, 0).words, 0.5, certain=not found):
        return _duration_column(cells, name, unit)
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
