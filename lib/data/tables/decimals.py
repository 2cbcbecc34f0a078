"""Whether a file's numbers have a decimal point or a decimal comma."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow as pa

from lib.data.cells import numerals
from lib.data.cells.text import Grid, to_text
from lib.data.columns import was_numbers
from lib.data.model import Table
from lib.data.tables.layout import Body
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


def find(
    grid: Grid,
    body: Body,
    names: list[str],
    chosen: str | None,
    separator: str | None,
    like: Table | None,
    known: Mapping[str, str],
) -> Marks:
    """A column's mark comes from its own cells, else from the other columns, else from the training table.

    `known` gives the name that a column has in that table.
    """
    cells = dict(zip(names, body.columns, strict=True))
    numeric = [name for name in names if name not in known and numerals.number_share(cells[name]) >= 0.5]
    numeric += [name for name in known if like and was_numbers(like, known[name])]
    numeric.sort(key={name: at for at, name in enumerate(names)}.__getitem__)
    stored = {name for name, source in zip(names, body.sources, strict=True) if source in grid.stored_numbers}
    found = {name: numerals.evidence(cells[name]) for name in numeric if not chosen and name not in stored}
    own = {name: evidence.mark for name, evidence in found.items() if evidence.mark}
    doubtful = {name: evidence.doubtful for name, evidence in found.items() if evidence.doubtful}
    votes = Counter(own.values())
    settled = len(votes) == 1

    decimal = chosen or max(votes, key=votes.__getitem__, default=".")
    # Semicolons are what a spreadsheet separates with where the comma is the decimal mark.
    if not votes and separator == ";" and any("," in value for value in doubtful.values()):
        decimal = ","
    marks = dict.fromkeys(names, decimal)
    if like and like.decimal_marks and not chosen:
        trained = {name: like.decimal_marks[known[name]] for name in known}
        if not _saved_another_way(like, separator, decimal, own, trained):
            marks |= trained
            settled = settled or separator == _separator(like)
    marks |= own | dict.fromkeys(stored, ".")

    notes = []
    if doubtful and not settled:
        column, value = next(iter(doubtful.items()))
        notes.append(_doubt_note(column, value, marks[column], can_choose=like is None))
    return Marks(decimal, marks, set(numeric), bool(chosen or votes or doubtful), notes)


def _saved_another_way(
    like: Table, separator: str | None, decimal: str, own: dict[str, str], trained: dict[str, str]
) -> bool:
    """Whether new rows contradict the `trained` marks, by the columns' `own` marks or by a change of separator."""
    if own:
        return any(mark != trained.get(name, getattr(like, "decimal", ".")) for name, mark in own.items())
    return separator != _separator(like) and (separator == "," or (separator, decimal) == (";", ","))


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


def _separator(table: Table) -> str | None:
    """Only a table from a text file has one."""
    return getattr(table, "separator", None)
