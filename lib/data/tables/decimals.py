"""Whether a file's numbers have a decimal point or a decimal comma."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow as pa

from lib.data.cells import numerals
from lib.data.cells.text import to_text
from lib.data.tables.opening import Cells
from lib.data.tables.reading import ColumnReading, Reading
from lib.i18n import N_, Message


@dataclass(frozen=True)
class Marks:
    """The decimal marks of a file."""

    of_file: str  # the usual one
    of_columns: dict[str, str]
    numeric: set[str]  # the columns to read as numbers
    seen: bool  # False if no mark was chosen or seen, so that these are a mere default
    notes: list[Message]

    def of(self, column: str) -> str | None:
        """None for a column that is not read as numbers."""
        return self.of_columns[column] if column in self.numeric else None


def find(cells: Cells, chosen: str | None, reading: Reading, known: Mapping[str, ColumnReading]) -> Marks:
    """A column's mark comes from its own cells, else from the other columns, else from the training table."""
    numeric = [
        name
        for name, column in cells.columns.items()
        if (known[name].numeric if name in known else numerals.number_share(column) >= 0.5)
    ]
    open_to_doubt = [] if chosen else [name for name in numeric if name not in cells.stored]
    found = {name: numerals.evidence(cells.columns[name]) for name in open_to_doubt}
    own = {name: evidence.mark for name, evidence in found.items() if evidence.mark}
    doubtful = {name: evidence.doubtful for name, evidence in found.items() if evidence.doubtful}

    usual = chosen or _usual_mark(own, doubtful, cells.separator)
    trained = {} if chosen else _trained_marks(reading, known, cells.separator, usual, own)
    marks = dict.fromkeys(cells.columns, usual) | trained | own | dict.fromkeys(cells.stored, ".")
    settled = len(set(own.values())) == 1 or (trained and cells.separator == reading.separator)
    notes = []
    if doubtful and not settled:
        column, value = next(iter(doubtful.items()))
        notes.append(_doubt_note(column, value, marks[column], can_choose=not reading.columns))
    return Marks(usual, marks, set(numeric), bool(chosen or own or doubtful), notes)


def _usual_mark(own: Mapping[str, str], doubtful: Mapping[str, str], separator: str | None) -> str:
    """The commonest mark among the columns whose cells show their `own`, or else a guess from the separator."""
    if own:
        return Counter(own.values()).most_common(1)[0][0]
    # Semicolons are what a spreadsheet separates with where the comma is the decimal mark.
    return "," if separator == ";" and any("," in value for value in doubtful.values()) else "."


def _trained_marks(
    reading: Reading, known: Mapping[str, ColumnReading], separator: str | None, usual: str, own: Mapping[str, str]
) -> dict[str, str]:
    """The training table's marks, unless the columns' `own` marks or a change of separator contradict them."""
    if not any(column.decimal for column in reading.columns.values()):
        return {}
    trained = {name: column.decimal or "." for name, column in known.items()}
    if own:
        of_others = reading.file.decimal if reading.file else "."
        contradicted = any(mark != trained.get(name, of_others) for name, mark in own.items())
    else:
        contradicted = separator != reading.separator and (separator == "," or (separator, usual) == (";", ","))
    return {} if contradicted else trained


def _doubt_note(column: str, value: str, mark: str, *, can_choose: bool) -> Message:
    if not can_choose:
        return Message(
            "“{value}” in “{column}” is read as {number}. If that is wrong, save the new rows as an Excel workbook.",
            value=value,
            column=column,
            number=to_text(float(numerals.parse(pa.array([value]), mark).values[0])),
        )
    text = N_(
        "“{value}” in “{column}” is read as thousands. If it is a number with decimals, choose the other decimal mark."
    )
    if mark in value:
        text = N_(
            "“{value}” in “{column}” is read as a number with decimals. If it means thousands, "
            "choose the other decimal mark."
        )
    return Message(text, value=value, column=column)
