"""Where a table starts, and which further lines belong to its header."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lib.data.cells import dates, numerals
from lib.data.cells.text import is_in, loosely, matches
from lib.data.guesses import Guess
from lib.i18n import Message

_CLOCK = r"\d\d?[:.]\d\d[:.\d]* ?(?:[ap]\.?m\.?)?"
_MOST_FURTHER_LINES = 2
_REMARK_MARKS = ("# ", "##", "% ", "! ", "* ", "/*", "//", "```", "sep=")


@dataclass(frozen=True)
class Look:
    """Some rows, and what each of their cells looks like. The arrays are rows x columns."""

    cells: np.ndarray  # the text
    filled: np.ndarray  # not empty
    value: np.ndarray  # a number, a time or a date
    word: np.ndarray  # any other text, except a mark for a gap


def look_at(rows: list[tuple[str, ...]]) -> Look:
    cells = np.array(rows, dtype=object)
    flat = pa.array(cells.ravel(), pa.string())
    # Signs of currency and percent differ from column to column.
    bare = pa.array([cell.strip("$€£¥￥₹₩% \xa0") or cell for cell in cells.ravel()], pa.string())
    value = numerals.is_number(bare) | matches(flat, f"{dates.DATE}|{_CLOCK}")
    word = ~value & ~is_in(flat, numerals.GAPS)
    return Look(cells, cells != "", value.reshape(cells.shape), word.reshape(cells.shape))


def value_columns(look: Look) -> np.ndarray:
    """Which columns hold numbers, times or dates, going by the lower rows, where no title reaches."""
    lower = slice(len(look.cells) // 2, None)
    values, words = look.value[lower].sum(axis=0), look.word[lower].sum(axis=0)
    return (values > 0) & (values >= 2 * words)


def naming_rows(look: Look, typed: np.ndarray) -> np.ndarray:
    """Which rows have words where the others have values: headers, units and titles."""
    words, values = look.word[:, typed].sum(axis=1), look.value[:, typed].sum(axis=1)
    naming = words > values
    naming[0] |= words[0] > 0 and words[0] == values[0]  # In the first row, a tie is enough.
    return naming


@dataclass(frozen=True)
class Top:
    """What each of a file's first rows could be."""

    look: Look
    typed: np.ndarray  # which columns hold values
    after_blank: np.ndarray  # the row follows an empty one
    naming: np.ndarray  # see `naming_rows`
    remark: np.ndarray  # it starts with the mark of a comment
    wide: np.ndarray  # it has enough cells to be part of the table
    first_record: int  # the first row that is plainly data; the number of rows if none is


def first_row(look: Look, typed: np.ndarray, after_blank: np.ndarray) -> Guess[int]:
    """The header, or else the first row of data. `after_blank` marks the rows that follow an empty one."""
    counts = look.filled.sum(axis=1)
    usual = np.median(counts[len(counts) // 2 :])
    naming = naming_rows(look, typed)
    remark = np.array([row[0].startswith(_REMARK_MARKS) for row in look.cells])
    # R and pandas leave the cell above the row names empty.
    cornerless = (counts == usual - 1) & look.filled[:, 1:].all(axis=1)
    wide = (counts > usual / 2) | (cornerless & (naming | (typed[0] and not typed[1:].any())))
    records = np.flatnonzero((counts >= usual) & ~naming & ~remark)
    top = Top(look, typed, after_blank, naming, remark, wide, int(records[0]) if len(records) else len(counts))
    return _names_after_a_blank(top) or _fullest_names(top) or _first_with_data(top)


def _names_after_a_blank(top: Top) -> Guess[int] | None:
    """In a narrow table, a line such as "Exported,2024-05-01" passes for data. The empty line below it tells."""
    cells = top.look.cells
    for row in np.flatnonzero((top.naming & top.wide & top.after_blank)[:10]):
        if row > top.first_record and not (cells[:row] == cells[row]).all(axis=1).any():
            return Guess(int(row), Message("The table starts with the names that follow an empty line."))
    return None


def _fullest_names(top: Top) -> Guess[int] | None:
    """The row with the most different names. Group names above it and units below it repeat or have gaps."""

    def rank(row: int) -> tuple[bool, int, bool]:
        # The first cell does not count: a header may leave it empty too.
        return not top.remark[row], len(set(top.look.cells[row, 1:]) - {""}), top.look.filled[row].sum() > 1

    rows = np.flatnonzero((top.naming & top.wide)[: top.first_record]).tolist()
    reason = Message("The table is taken to start at the line with the most column names.")
    return Guess(max(rows, key=rank), reason) if rows else None


def _first_with_data(top: Top) -> Guess[int]:
    look, typed = top.look, top.typed
    holds_data = (look.value[:, typed].any(axis=1) & ~look.word[:, typed].any(axis=1)) | top.wide
    labels = np.array([row[0].endswith((":", "：")) for row in look.cells])
    plausible = np.flatnonzero(holds_data & ~top.remark & ~labels).tolist()
    row = min(top.first_record, len(look.cells) - 1, *plausible)
    return Guess(row, Message("The table is taken to start at the first line that looks like the lines below it."))


def row_with_names(look: Look, names: Collection[str]) -> int | None:
    """The row that holds the most of these names, if they fill at least half of it."""
    wanted = set(map(loosely, names))
    counts = [len(wanted.intersection(map(loosely, row))) for row in look.cells]
    best = int(np.argmax(counts))
    return best if 2 * counts[best] >= look.filled[best].sum() else None


def further_lines(look: Look, typed: np.ndarray, header: int) -> int:
    """How many rows below the header belong to it: units, a survey's questions, or the ids of its export."""
    count = 0
    for row in range(header + 1, min(header + 1 + _MOST_FURTHER_LINES, len(look.cells) - 1)):
        # Rows of slips and gaps do occur, so a third line must be words throughout.
        if count and not look.word[row, typed].all():
            break
        if not (_is_units(look, typed, row) or _is_questions(look, row)):
            break
        count += 1
    return count


def _is_questions(look: Look, row: int) -> bool:
    """Whether this row has words of its own above columns in which a few answers recur."""
    below = look.cells[row + _MOST_FURTHER_LINES :]
    if look.value[row].any() or len(below) < 8:
        return False
    answers = [set(column) for column in below.T]
    closed = [at for at in np.flatnonzero(look.filled[row]) if 2 <= len(answers[at]) <= min(len(below) / 2, 12)]
    if len(closed) < 2 or any(look.cells[row, at] in answers[at] for at in closed):
        return False
    # A first record may be of a kind that never comes again, but it is no wordier than the others.
    cells, others = look.cells[row, closed], below[:, closed]
    return len(closed) > 3 or "Response" in cells or len("".join(cells)) > max(len("".join(line)) for line in others)


def completed(names: list[str], upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """The names, with those that are empty taken from the header's other lines.

    A name followed by empty ones heads a group, whose columns become "name: part".
    """
    result, group = [], ""
    for at, name in enumerate(names):
        group = name or group
        in_group = not name or (at + 1 < len(names) and not names[at + 1] and lower[at + 1])
        if in_group and lower[at]:
            result.append(f"{group}: {lower[at]}" if group else lower[at])
        else:
            result.append(name or upper[at])
    return result


def _is_units(look: Look, typed: np.ndarray, row: int) -> bool:
    """Whether this row, the one below the header, gives units or a second line of names."""
    cells = look.cells[row][look.filled[row]]
    if look.value[row].any() or not typed.any():
        return False
    if all(cell[0] in "([（" or cell in ("-", "–", "—") for cell in cells):
        return True
    # One word in a row that is otherwise like the rest may as well be a slip.
    words = look.word[row, typed].sum()
    return bool(words > 1 or (words == 1 and len(cells) < look.filled[-1].sum()))
