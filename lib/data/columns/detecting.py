"""The kind of a column, from its cells and its name."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lib.data.cells import dates, durations, identifiers, numerals, percents, periods, quantities
from lib.data.cells.identifiers import FEW, Place, numbers_identify, texts_identify
from lib.data.cells.text import as_series, is_filled, is_in, matches, sample, to_mask
from lib.data.columns.values import (
    EXACT,
    TEXT_GAPS,
    Column,
    as_number_series,
    duration_column,
    measured_column,
    some_values,
    strays_note,
    text_series,
    whole_numbers,
    with_words,
)
from lib.data.model import Kind, Notation
from lib.i18n import N_, Message

# The share of a column's cells that must be numbers, times or dates for it to be of that kind.
MOST = 0.9


def read_column(cells: pa.StringArray, name: str, place: Place, mark: str | None, *, lengths: bool = False) -> Column:
    """Cells as a column. `mark` is their decimal mark, or None if they are plainly not numbers.

    `lengths` says that the file stores them as lengths of time.
    """
    numbers = numerals.parse(cells, mark) if mark else None
    if mark and numbers and not numbers.strays.any():
        return _number_column(cells, numbers, name, place)
    some = some_values(cells)
    if unit := durations.notation(some, place.words, MOST, certain=lengths):
        return duration_column(cells, name, unit)
    if not mark or not numbers or _calendar_kind(some):
        return text_column(cells, place)
    strays = cells.filter(numbers.strays)
    # Multipliers may be too rare for the sample: a few 1.2万 among thousands of smaller numbers.
    if found := quantities.find(pa.concat_arrays([some, sample(strays, 100)]) if len(cells) > 400 else some, mark):
        return _quantity_column(cells, name, place, mark, found)
    readable = sample(cells.filter(~np.isnan(numbers.values)))
    if identifiers.are_lettered_codes(readable, sample(strays), place):
        kind = Kind.IDENTIFIER if len(pc.unique(cells)) > FEW else Kind.CATEGORY
        return Column(kind, *text_series(cells, kind))
    if numerals.is_number(some).sum() < len(some) / 2:
        return text_column(cells, place)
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
        note = strays_note(strays, name)
    else:
        column = text_column(cells, place)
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
        column = text_column(cells, place)
        if not found.measure.unit or not found.other:
            return column
        text = N_("“{column}” is read as text, because it mixes units such as {unit} and {other}. Convert them to one.")
        return replace(column, notes=(Message(text, column=name, unit=found.measure.unit, other=found.other),))
    column = measured_column(cells, numbers, name, found.measure)
    multiplied = np.abs(numbers.values) > np.abs(numerals.parse(numerals.without_affixes(cells)[0], mark).values)
    if not multiplied.any():
        return column
    first = int(multiplied.argmax())
    example = {"value": cells[first].as_py(), "number": f"{numbers.values[first]:,.15g}"}
    note = Message("In “{column}”, “{value}” is read as {number}.", column=name, **example)
    return replace(column, notes=(note, *column.notes))


def _number_column(cells: pa.StringArray, numbers: numerals.Numbers, name: str, place: Place) -> Column:
    scaled, scale = percents.on_one_scale(cells, numbers.values, None)
    values = as_number_series(scaled)
    if column := _no_amounts(cells, values, name, place):
        return column
    notes = []
    if scale is Notation.FRACTION:
        notes.append(Message("“{column}” mixes percentages and fractions, so 5% is read as 0.05.", column=name))
    elif scale is None and not any((np.abs(part) > 1).any() for part in (scaled[:100], scaled)):
        scale = Notation.FRACTION  # A later file may spell these as percentages.
    return Column(Kind.NUMBER, values, with_words(values, cells), tuple(notes), scale, numerals.currency(cells[:1000]))


def _no_amounts(cells: pa.StringArray, values: pd.Series, name: str, place: Place) -> Column | None:
    """The column as dates, identifiers or labels, if its numbers are that."""
    whole = whole_numbers(values)
    identify = whole is not None and numbers_identify(whole, place)
    some = values.to_numpy()[:: 1 + len(values) // 400]
    some = some[~np.isnan(some)]
    dated = periods.are_dates(some, place.words, MOST, identify=identify and place.name is not None)
    if dated and matches(some_values(cells), periods.NUMBER).mean() >= MOST:
        return Column(Kind.DATE, *text_series(cells, Kind.DATE))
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
    return text_column(cells, place) if padded else None


def text_column(cells: pa.StringArray, place: Place) -> Column:
    kind = _calendar_kind(some_values(cells))
    if kind is None:
        many = sample(cells, 5000)
        many = many.filter(~is_in(many, TEXT_GAPS))
        labels = pc.unique(many)
        kind = Kind.IDENTIFIER if texts_identify(len(labels), len(many), place) else Kind.CATEGORY
    return Column(kind, *text_series(cells, kind))


def _calendar_kind(some: pa.StringArray) -> Kind | None:
    """DATE or TIME, if most of some filled cells are that."""
    # A few cells rule most columns out.
    few = some[:: 1 + len(some) // 20]
    for kind, test in ((Kind.DATE, dates.is_date), (Kind.TIME, is_time)):
        if len(some) and test(few).any() and test(some).mean() >= MOST:
            return kind
    return None


def is_time(cells: pa.StringArray) -> np.ndarray:
    return ~np.isnan([dates.hour(cell) for cell in cells.to_pylist()])
