"""Whether a table's first row names the columns. The first rule that applies decides."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lib.data.cells.text import matches
from lib.data.guesses import Guess
from lib.data.tables.header import Look
from lib.i18n import N_, Message

NAMES = N_("The first row names the columns: it has words where the others have numbers, times or dates.")
DATA = N_("The first row is data: it is like the rows below it.")
RECURS = N_("The first row is data: one of its cells comes again further down.")


@dataclass(frozen=True)
class FirstRow:
    """The arrays have an entry for each column."""

    cells: np.ndarray
    below: np.ndarray  # the cells of the other rows
    typed: np.ndarray  # the column holds numbers, times or dates
    word: np.ndarray  # the cell is a word
    value: np.ndarray  # the cell is a number, time or date

    @property
    def words(self) -> int:
        """How many of its cells are words at the top of a column of values."""
        return int((self.word & self.typed).sum())

    @property
    def values(self) -> np.ndarray:
        """Its cells that are values at the top of a column of values."""
        return self.cells[self.value & self.typed]

    @property
    def values_below(self) -> pa.StringArray:
        return pa.array(self.below[:, self.value & self.typed].ravel(), pa.string())


def is_header(look: Look, typed: np.ndarray, row: int) -> Guess[bool]:
    first = FirstRow(look.cells[row], look.cells[row + 1 :], typed, look.word[row], look.value[row])
    rules = (_alone, _among_words, _words_above_values, _plain_values)
    # The row may still hold names that are whole numbers.
    numbered = (_half_words, _empty_corner, _recurring_word, _years, _rising_ids, _counting)
    return next(filter(None, (rule(first) for rule in (*rules, *numbered))), Guess(False, Message(DATA)))


def _alone(row: FirstRow) -> Guess[bool] | None:
    if len(row.below):
        return None
    return Guess(
        not row.value.any(),
        Message(
            "The file's only row is read as data if it holds a number, a time or a date, and otherwise as column names."
        ),
    )


def _among_words(row: FirstRow) -> Guess[bool] | None:
    """Among words alone, the first row is data if one of its cells recurs. Where none ever recurs, it is unsure."""
    # pandas numbers the rows in a first column that has no name.
    if row.typed[1:].any() or (row.typed[0] and (row.cells[0] or len(row.cells) == 1)):
        return None
    same = row.below == row.cells
    records = ~same.all(axis=1)  # not the header again
    if (same[records] & (row.cells != "")).any():
        return Guess(False, Message(RECURS))
    repeats = any(len(set(column)) < len(column) for column in row.below[records].T)
    reason = Message("The first row names the columns: none of its words comes again further down.")
    return Guess(True, reason, sure=repeats)


def _words_above_values(row: FirstRow) -> Guess[bool] | None:
    return Guess(True, Message(NAMES)) if row.words > len(row.values) else None


def _plain_values(row: FirstRow) -> Guess[bool] | None:
    """Numbers that serve as names are whole, and differ."""
    values = row.values
    could_name = len(set(values)) == len(values) > 0 and all(cell.isascii() and cell.isdigit() for cell in values)
    return None if could_name else Guess(False, Message(DATA))


def _half_words(row: FirstRow) -> Guess[bool] | None:
    return Guess(True, Message(NAMES), sure=False) if row.words == len(row.values) else None


def _empty_corner(row: FirstRow) -> Guess[bool] | None:
    if len(row.values) > 1 and not row.cells[0] and (row.cells[1:] != "").all() and (row.below[:, 0] != "").all():
        return Guess(True, Message("The first row names the columns: it leaves the cell above the rows' names empty."))
    return None


def _recurring_word(row: FirstRow) -> Guess[bool] | None:
    texts = ~row.typed & row.word
    return Guess(False, Message(RECURS)) if (row.below[:, texts] == row.cells[texts]).any() else None


def _years(row: FirstRow) -> Guess[bool] | None:
    numbers = row.values.astype(float)
    if not (((numbers >= 1900) & (numbers <= 2100)).all() and (len(numbers) > 1 or row.words)):
        return None
    if matches(row.values_below, r"(?:19|20)\d\d").mean() > 0.3:
        return Guess(False, Message(DATA))
    return Guess(True, Message("The first row names the columns: it holds years, and the others do not."))


def _rising_ids(row: FirstRow) -> Guess[bool] | None:
    """As in a matrix of ratings: user, 7, 31, 50."""
    if row.words and row.word[0] and len(row.values) > 1 and (np.diff(row.values.astype(float)) > 0).all():
        return Guess(True, Message("The first row names the columns: it holds a word and then rising numbers."))
    return None


def _counting(row: FirstRow) -> Guess[bool] | None:
    """As pandas writes it: 0, 1, 2. A short row of whole numbers may count by chance."""
    numbers = row.values.astype(float)
    if not (len(numbers) > 1 and numbers[0] <= 1 and (np.diff(numbers) == 1).all()):
        return None
    whole = matches(row.values_below, r"-?\d+").sum()
    if len(numbers) >= 6 or (numbers[0] == 0 and whole < 0.4 * matches(row.values_below, ".+").sum()):
        return Guess(True, Message("The first row names the columns: it just counts them off."))
    return Guess(False, Message(DATA), sure=len(numbers) < 4)
