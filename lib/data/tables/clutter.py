"""Lines below a table's header that are not its rows: repeated headers, titles, remarks and totals."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from lib.data.cells.text import Grid, is_filled, to_mask
from lib.data.tables import header, totals
from lib.i18n import N_, Message

# So many rows at each end of a table show what its rows are like, and what follows them.
LOOK_ROWS = 120
_NOTE = re.compile(
    r"(?i)(sources?|notes?|remarks?|quelle|n\.?b\.?)\s*\d*[:：]|[*†‡¹²³©]|[(\[]?\w[)\]] |(数据|资料)?(注|来源|说明)"
)


@dataclass(frozen=True)
class Lines:
    """The lines below the header that have anything in them."""

    grid: Grid
    rows: np.ndarray  # their positions in the grid
    counts: np.ndarray  # how many filled cells each has
    typed: np.ndarray  # which columns hold numbers, times or dates


@dataclass(frozen=True)
class Clutter:
    """The lines that are left out for one reason."""

    rows: np.ndarray  # their positions in the grid
    counted: Message  # for the tally of dropped lines
    reason: str | None = None  # for a download, with a place for the {line}; None if they cannot be records
    doubt: Message | None = None  # what the user is told, unless the rule is sure


def find(lines: Lines, names: list[str] | None, further: int, width: int) -> tuple[np.ndarray, list[Clutter]]:
    """The rows of the table, and the other lines. The first `further` lines belong to the header."""
    grid, rows = lines.grid, lines.rows
    repeats = _repeated_headers(grid, rows, names)
    titles = _title_rows(lines, repeats) | _footnotes(lines)
    titles[:further] = True
    titles &= ~repeats
    scattered = _scattered_remarks(lines) & ~repeats & ~titles
    left = ~(repeats | titles | scattered)
    sums = np.zeros(len(rows), bool)
    sums[left] = totals.find(grid, rows[left], lines.typed)
    too_long = _too_long(grid, rows, width) & left & ~sums
    return rows[left & ~sums & ~too_long], [
        Clutter(rows[repeats], Message("the header again ({count:,})", count=int(repeats.sum()))),
        _as_remarks(rows[titles | scattered], rows[scattered]),
        _as_totals(rows[sums]),
        _as_too_long(rows[too_long], width),
    ]


def _as_remarks(rows: np.ndarray, doubtful: np.ndarray) -> Clutter:
    text = N_("From line {line} on, the lines are left out as remarks below the table.")
    doubt = Message(text, line=int(doubtful[0]) + 1) if len(doubtful) else None
    counted = Message("titles or units ({count:,})", count=len(rows))
    return Clutter(rows, counted, N_("line {line} looks like a title, a remark or units"), doubt)


def _as_totals(rows: np.ndarray) -> Clutter:
    text = N_("Line {line} is left out as a row of totals.")
    if len(rows) > 1:
        text = N_("Rows of totals are left out: {count:,}, the first being line {line}.")
    doubt = Message(text, count=len(rows), line=int(rows[0]) + 1) if len(rows) else None
    counted = Message("totals ({count:,})", count=len(rows))
    return Clutter(rows, counted, N_("line {line} looks like a row of totals"), doubt)


def _as_too_long(rows: np.ndarray, width: int) -> Clutter:
    text = N_(
        "Lines with more than {width} {width:cell|cells} are left out: {count:,}, the first being line {line}. "
        "Check the separator, and put quotes around cells that contain it."
    )
    doubt = Message(text, width=width, count=len(rows), line=int(rows[0]) + 1) if len(rows) else None
    counted = Message("too many cells ({count:,})", count=len(rows))
    return Clutter(rows, counted, N_("line {line} has more cells than the table has columns"), doubt)


def _too_long(grid: Grid, rows: np.ndarray, width: int) -> np.ndarray:
    too_long = np.zeros(len(rows), bool)
    for column in grid.columns[width:]:
        too_long |= is_filled(column)[rows]
    return too_long


def _repeated_headers(grid: Grid, rows: np.ndarray, names: list[str] | None) -> np.ndarray:
    """Which rows are the header again, as when files were joined."""
    if names is None or not any(names):
        return np.zeros(len(rows), bool)
    same = np.ones(len(rows), bool)
    for column, name in zip(grid.columns, names, strict=True):
        if name and same.any():
            same &= to_mask(pc.equal(column, name))[rows]
    return same


def _title_rows(lines: Lines, repeats: np.ndarray) -> np.ndarray:
    """Which rows are a lone remark, not a record with all but one cell missing."""
    grid, rows = lines.grid, lines.rows
    titles = np.zeros(len(rows), bool)
    lone = lines.counts == 1
    if not lone.any() or lone.all():
        return titles
    left = next(position for position, column in enumerate(grid.columns) if is_filled(column)[rows].any())
    at = np.flatnonzero(lone & is_filled(grid.columns[left])[rows])
    if not len(at):
        return titles
    words = header.look_at([(cell,) for cell in grid.columns[left].take(rows[at]).to_pylist()]).word[:, 0]
    unseparated = np.array([grid.uneven.get(row) == 1 for row in rows[at].tolist()])
    above_header = np.append(repeats[1:], False)[at]
    titles[at] = words & (lines.typed[left] | unseparated | above_header)
    return titles


def _footnotes(lines: Lines) -> np.ndarray:
    """Which of the last rows are remarks: a cell or two of words, after an empty line or worded like a note."""
    grid, rows, counts = lines.grid, lines.rows, lines.counts
    found = np.zeros(len(rows), bool)
    short = counts <= min(2, np.median(counts[:LOOK_ROWS]) - 1) if len(rows) else found
    if not short[-1:].any() or short.all():
        return found
    tail = np.arange(max(np.flatnonzero(~short)[-1] + 1, len(rows) - LOOK_ROWS), len(rows))
    look = header.look_at(grid.rows(rows[tail]))
    # Some programs write an empty line after every row.
    usual_step = np.median(np.diff(rows[:LOOK_ROWS]))
    begun = False
    for at, cells, words in zip(tail, look.cells, look.word, strict=True):
        filled = np.flatnonzero(cells != "")
        text = " ".join(cells[filled])
        misplaced = (words & lines.typed).any() and len(text.split()) > 4
        begun |= bool(rows[at] - rows[at - 1] > usual_step or _NOTE.match(text) or misplaced or _is_sentence(text))
        found[at] = begun and (words[filled[-1]] or bool(_NOTE.match(text)) or text.count(":") == 1)
    return found


def _is_sentence(text: str) -> bool:
    return text.endswith("。") or (len(text.split()) > 4 and text.endswith("."))


def _scattered_remarks(lines: Lines) -> np.ndarray:
    """Which of the last rows are a block of remarks that stand in any columns, perhaps with a figure among them."""
    found = np.zeros(len(lines.rows), bool)
    start = _start_of_odd_rows(lines)
    if not 2 <= start < len(lines.rows):
        return found
    rows, look = lines.rows[start:], header.look_at(lines.grid.rows(lines.rows[start:]))
    above = lines.rows[max(start - LOOK_ROWS, 0) : start]
    always_filled = np.array([is_filled(column)[above].all() for column in lines.grid.columns])
    # A record that is absent from every test still has its name.
    nameless = ~look.filled[:, always_filled.argmax()] & always_filled.any()
    noted = np.array([bool(_NOTE.match(" ".join(cells[cells != ""]))) for cells in look.cells])
    misplaced = (look.word & lines.typed).any(axis=1)
    set_off = np.logical_or.accumulate(np.diff(rows, prepend=above[-1]) > np.median(np.diff(above)))
    worded = noted | misplaced | (nameless & look.word.any(axis=1))
    begun = np.logical_or.accumulate(worded & (set_off | noted | (nameless & misplaced)))
    found[start:] = begun & (2 * worded[begun].sum() >= begun.sum())
    return found


def _start_of_odd_rows(lines: Lines) -> int:
    """From where on every row is half empty, or has words in place of half its values."""
    end = len(lines.rows)
    usual = np.median(lines.counts[:LOOK_ROWS]) if end else 0
    # The last row usually settles it.
    for size in (1, LOOK_ROWS):
        part = slice(max(end - size, 0), end)
        odd = lines.counts[part] <= min(max(usual / 2, 2), usual - 1)
        if end and not odd.all():
            look = header.look_at(lines.grid.rows(lines.rows[part]))
            odd |= look.word[:, lines.typed].sum(axis=1) >= look.value[:, lines.typed].sum(axis=1).clip(1)
        if not odd.all():
            return part.start + int(np.flatnonzero(~odd)[-1]) + 1
    return end
