"""Where a table starts, and whether its first row names the columns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lib.data.cells import dates, numerals
from lib.data.cells.text import is_in, loosely, matches

_CLOCK = r"\d\d?[:.]\d\d[:.\d]* ?(?:[ap]\.?m\.?)?"
_MOST_FURTHER_LINES = 2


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


def first_row(look: Look, typed: np.ndarray, after_blank: np.ndarray) -> int:
    """The header, or else the first row of data. `after_blank` marks the rows that follow an empty one."""
    counts = look.filled.sum(axis=1)
    usual = np.median(counts[len(counts) // 2 :])
    naming = naming_rows(look, typed)
    remark = np.array(
        [row[0].startswith(("# ", "##", "% ", "! ", "* ", "/*", "//", "```", "sep=")) for row in look.cells]
    )
    # R and pandas leave the cell above the row names empty.
    wide = (counts > usual / 2) | ((counts == usual - 1) & look.filled[:, 1:].all(axis=1) & naming)
    data = np.flatnonzero((counts >= usual) & ~naming & ~remark)
    end = int(data[0]) if len(data) else len(counts)
    # In a narrow table, a line such as "Exported,2024-05-01" passes for data. The empty line below it tells.
    for row in np.flatnonzero((naming & wide & after_blank)[:10]):
        if row > end and not (look.cells[:row] == look.cells[row]).all(axis=1).any():
            return int(row)
    if candidates := np.flatnonzero((naming & wide)[:end]).tolist():
        # Group names above the header and units below it repeat or leave cells empty. The first cell does
        # not count: a header may leave it empty too.
        return max(candidates, key=lambda row: (not remark[row], len(set(look.cells[row, 1:]) - {""}), counts[row] > 1))
    holds_data = (look.value[:, typed].any(axis=1) & ~look.word[:, typed].any(axis=1)) | wide
    labels = np.array([row[0].endswith((":", "：")) for row in look.cells])
    plausible = np.flatnonzero(holds_data & ~remark & ~labels).tolist()
    return min(end, len(counts) - 1, *plausible)


def row_with_names(look: Look, names: Collection[str]) -> int | None:
    """The row that holds the most of these names, if they fill at least half of it."""
    wanted = set(map(loosely, names))
    counts = [len(wanted.intersection(map(loosely, row))) for row in look.cells]
    best = int(np.argmax(counts))
    return best if 2 * counts[best] >= look.filled[best].sum() else None


def is_header(look: Look, typed: np.ndarray, row: int) -> bool:
    """Whether this row, the table's first, names the columns."""
    cells, below = look.cells[row], look.cells[row + 1 :]
    if not len(below):
        return not look.value[row].any()
    if not typed.any():
        # In a table of words, a name is a cell that never recurs in its column. Repeated headers do not count.
        same = below == cells
        records = same[~same.all(axis=1)]
        return not (records & look.filled[row]).any()
    words, values = look.word[row, typed].sum(), look.value[row, typed].sum()
    if words > values:
        return True
    if not values:
        return False

    # The row may still hold names that are numbers: years, the ids of a ratings matrix, or 0, 1, 2 from pandas.
    numbers = cells[typed & look.value[row]]
    if not all(cell.isascii() and cell.isdigit() for cell in numbers) or len(set(numbers)) < len(numbers):
        return False
    if words == values:
        return True
    if len(numbers) > 1 and not cells[0] and look.filled[row, 1:].all() and look.filled[row + 1 :, 0].all():
        return True
    texts = ~typed & look.word[row]
    if (below[:, texts] == cells[texts]).any():
        return False
    names, others = numbers.astype(float), below[:, typed & look.value[row]]
    if ((names >= 1900) & (names <= 2100)).all() and (len(names) > 1 or words):
        years_below = matches(pa.array(others.ravel(), pa.string()), r"(?:19|20)\d\d")
        return bool(years_below.mean() <= 0.3)
    if words and look.word[row, 0] and len(names) > 1 and (np.diff(names) > 0).all():
        return True
    if len(names) > 1 and names[0] <= 1 and (np.diff(names) == 1).all():
        whole = matches(pa.array(others[others != ""], pa.string()), r"-?\d+")
        return len(names) >= 6 or bool(names[0] == 0 and whole.mean() < 0.4)
    return False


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
