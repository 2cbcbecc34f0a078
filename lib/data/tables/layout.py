"""The table within a grid: its header and rows, without the clutter around and between them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lib.data import limits
from lib.data.cells.text import Grid, is_filled, raw_bytes, to_mask
from lib.data.model import UnusedLine
from lib.data.tables import header, orange, totals
from lib.data.tables.declarations import Declarations
from lib.errors import UserError
from lib.i18n import N_, Message

_LOOK_ROWS = 120
_LOOK_CELLS, _FEWEST_LOOK_ROWS = 50_000, 12
_NOTE = re.compile(
    r"(?i)(sources?|notes?|remarks?|quelle|n\.?b\.?)\s*\d*[:：]|[*†‡¹²³©]|[(\[]?\w[)\]] |(数据|资料)?(注|来源|说明)"
)


@dataclass(frozen=True)
class Expected:
    """What a file of new rows should look like, going by the training table."""

    names: Collection[str]  # of its columns
    header: bool = True  # whether it had one
    sources: Collection[int] = ()  # the positions of its columns in its file
    row_names: bool = False  # whether its header was one name short


@dataclass(frozen=True)
class Body:
    """The part of a grid that holds data."""

    columns: Sequence[pa.StringArray]  # without the header and the lines left out
    sources: Sequence[int]  # each column's position in the grid
    names: Sequence[str] | None  # None without a header
    skip: int = 0  # the lines above the table
    lines_dropped: int = 0  # lines that are neither the header nor a row
    dropped: tuple[Message, ...] = ()  # that number, broken down by reason
    notes: tuple[Message, ...] = ()  # what was doubtful, and what was done about it
    unused: tuple[UnusedLine, ...] = ()  # the dropped lines that may be records
    row_names: bool = False  # whether the header was one name short
    declared: Declarations = field(default_factory=Declarations)  # by the header's further lines


def find_body(
    grid: Grid, skip: int | None, has_header: bool | None, max_rows: int, expected: Expected | None = None
) -> Body:
    """Find the header and the rows. `skip` and `has_header` are detected where they are None."""
    counts = np.zeros(len(grid.columns[0]), np.int32)
    for column in grid.columns:
        counts += is_filled(column)
    used = np.flatnonzero(counts)
    used = used[np.searchsorted(used, skip or grid.preamble) :]
    if not len(used):
        if skip:
            raise UserError("Nothing is left below line {line}. Skip fewer lines.", line=skip)
        raise UserError("The file is empty. Save the table again and upload that.")
    limits.check_rows(len(used), max_rows, limits.SPARE_ROWS)

    top = used[: min(_LOOK_ROWS, max(_LOOK_CELLS // len(grid.columns), _FEWEST_LOOK_ROWS))]
    look = header.look_at(grid.rows(top))
    typed = header.value_columns(look)
    first = 0 if skip is not None else header.first_row(look, typed, np.diff(top, prepend=-1) > 1)
    by_orange = len(counts) > top[0] + 3 and orange.from_lines(*grid.rows(top[0] + np.array([1, 2])))
    if by_orange and has_header is not False:
        first, has_header = 0, True
    elif expected and (named := header.row_with_names(look, expected.names)) is not None:
        first, has_header = named, True
    elif expected and not expected.header:
        has_header = bool(look.word[first, typed].sum() > look.value[first, typed].sum())
        # With no header to mark the start, a sparse first line may be a record.
        first = first if has_header else 0
    start = int(top[first])
    if has_header is None:
        has_header = header.is_header(look, typed, first)
    names = list(look.cells[first]) if has_header else None
    rows = used[first + 1 :] if has_header else used[first:]
    notes: list[Message] = []
    width = _allowed_width(grid, rows, names)
    row_names = names is not None and _lacks_corner(grid, start, rows, width)
    if expected and names is not None:
        row_names = row_names and (expected.row_names or _saved_by_r(grid, rows))
        if not row_names:
            # A few new rows may all be too long, so only their header tells the width.
            width = grid.uneven.get(start, grid.width)
    if names is not None and row_names:
        notes.append(
            Message("The header is one name short, so the first column is taken to hold the names of the rows.")
        )
        names = ["", *names[:-1]]

    repeats = _repeated_headers(grid, rows, names)
    titles = _title_rows(grid, rows, counts, typed, repeats) | _footnotes(grid, rows, counts, typed)
    declared = Declarations()
    if names is not None and by_orange:
        declared = by_orange
        titles |= rows <= start + 2
    elif names is not None and (prefixed := orange.from_names(names)):
        names, declared = prefixed
    elif names is not None:
        further = header.further_lines(look, typed, first)
        titles[:further] = True
        names, declared = _with_other_lines(names, look, first, further, top[first] - top[first - 1] == 1)
    sums = np.zeros(len(rows), bool)
    sums[~(titles | repeats)] = totals.find(grid, rows[~(titles | repeats)], typed)
    too_long = _too_long(grid, rows, width) & ~titles
    kept = rows[~(repeats | titles | sums | too_long)]
    limits.check_rows(len(kept), max_rows)
    notes += _row_notes(grid, rows[sums], rows[too_long & ~repeats], kept, width)

    columns, sources, empty = _kept_columns(grid, kept, names, expected)
    blank = np.array(grid.blank_records, int)
    left_out = {
        N_("line {line} has more cells than the table has columns"): rows[too_long & ~repeats & ~sums],
        N_("line {line} looks like a title, a remark or units"): rows[titles & ~repeats],
        N_("line {line} looks like a row of totals"): rows[sums],
        N_("line {line} has only empty cells"): blank[(blank > start) & (blank < used[-1])],
    }
    if empty:
        notes.append(Message("Columns with no values are left out: {columns}.", columns=", ".join(empty)))
    reasons = [
        Message("above the table ({count:,})", count=start),
        Message("empty ({count:,})", count=len(counts) - start - len(used[first:])),
        Message("the header again ({count:,})", count=int(repeats.sum())),
        Message("titles or units ({count:,})", count=int((titles & ~repeats).sum())),
        Message("totals ({count:,})", count=int(sums.sum())),
        Message("too many cells ({count:,})", count=int((too_long & ~repeats & ~sums).sum())),
    ]
    return Body(
        columns=columns,
        sources=sources,
        names=None if names is None else [names[source] for source in sources],
        skip=start,
        lines_dropped=len(counts) - len(kept) - (1 if has_header else 0),
        dropped=tuple(reason for reason in reasons if reason.values["count"]),
        notes=tuple(notes),
        unused=_unused_lines(grid, left_out, kept, sources),
        row_names=row_names,
        declared=declared,
    )


def _with_other_lines(
    names: list[str], look: header.Look, first: int, further: int, adjoins: bool
) -> tuple[list[str], Declarations]:
    """The names, completed from the header's other lines, and the descriptions that its second line gives."""
    blank = [""] * len(names)
    # A lone cell above the header is a title.
    upper = list(look.cells[first - 1]) if adjoins and look.word[first - 1].sum() > 1 else blank
    lower = list(look.cells[first + 1]) if further else blank
    descriptions = {at: text for at, text in enumerate(lower) if text.strip("-–—") and text != names[at]}
    return header.completed(names, upper, lower), Declarations(descriptions=descriptions)


def _unused_lines(
    grid: Grid, left_out: dict[str, np.ndarray], kept: np.ndarray, sources: list[int]
) -> tuple[UnusedLine, ...]:
    """The rows that are `left_out` for each reason, in the order of the file."""
    reasons = {row: reason for reason, rows in left_out.items() for row in rows.tolist()}
    rows = sorted(reasons)
    return tuple(
        UnusedLine(above, _cells_by_column(cells, sources, grid.separator), Message(reasons[row], line=row + 1))
        for row, above, cells in zip(rows, np.searchsorted(kept, rows).tolist(), grid.rows(rows), strict=True)
    )


def _cells_by_column(cells: Sequence[str], sources: list[int], separator: str) -> tuple[str, ...]:
    """A cell for each of the `sources`. Text that stands in no such column joins the cell beside it."""
    first_filled = next((position for position, cell in enumerate(cells) if cell), 0)
    bounds = [min([first_filled, *sources[:1]]), *sources[1:], len(cells)]
    parts = (cells[start:end] for start, end in pairwise(bounds))
    return tuple(separator.join(part).rstrip(separator) if any(part[1:]) else part[0] for part in parts)


def _saved_by_r(grid: Grid, rows: np.ndarray) -> bool:
    """Whether there are several rows, all of one length, and separated as R separates them."""
    return grid.separator in (" ", "\t") and len(rows) > 1 and not np.isin(rows, list(grid.uneven)).any()


def _too_long(grid: Grid, rows: np.ndarray, width: int) -> np.ndarray:
    too_long = np.zeros(len(rows), bool)
    for column in grid.columns[width:]:
        too_long |= is_filled(column)[rows]
    return too_long


def _allowed_width(grid: Grid, rows: np.ndarray, names: list[str] | None) -> int:
    """How many fields a row may have: as many as most rows, or as the header if that is longer."""
    named = max((position + 1 for position, name in enumerate(names or ()) if name), default=0)
    return max(grid.width, named)


def _lacks_corner(grid: Grid, start: int, rows: np.ndarray, width: int) -> bool:
    """Whether the header has no cell above the row names, as in R, and the rows do not just end in a separator."""
    if grid.uneven.get(start) != width - 1 or not len(rows):
        return False
    distinct = pc.count_distinct(grid.columns[0].take(rows)).as_py()
    return bool(is_filled(grid.columns[width - 1])[rows].any()) and distinct == len(rows)


def _repeated_headers(grid: Grid, rows: np.ndarray, names: list[str] | None) -> np.ndarray:
    """Which rows are the header again, as when files were joined."""
    if names is None or not any(names):
        return np.zeros(len(rows), bool)
    same = np.ones(len(rows), bool)
    for column, name in zip(grid.columns, names, strict=True):
        if name and same.any():
            same &= to_mask(pc.equal(column, name))[rows]
    return same


def _title_rows(grid: Grid, rows: np.ndarray, counts: np.ndarray, typed: np.ndarray, repeats: np.ndarray) -> np.ndarray:
    """Which rows are a lone remark, not a record with all but one cell missing."""
    titles = np.zeros(len(rows), bool)
    lone = counts[rows] == 1
    if not lone.any() or lone.all():
        return titles
    left = next(position for position, column in enumerate(grid.columns) if is_filled(column)[rows].any())
    at = np.flatnonzero(lone & is_filled(grid.columns[left])[rows])
    if not len(at):
        return titles
    words = header.look_at([(cell,) for cell in grid.columns[left].take(rows[at]).to_pylist()]).word[:, 0]
    unseparated = np.array([grid.uneven.get(row) == 1 for row in rows[at].tolist()])
    above_header = np.append(repeats[1:], False)[at]
    titles[at] = words & (typed[left] | unseparated | above_header)
    return titles


def _footnotes(grid: Grid, rows: np.ndarray, counts: np.ndarray, typed: np.ndarray) -> np.ndarray:
    """Which of the last rows are remarks: a cell or two of words, after an empty line or worded like a note."""
    found = np.zeros(len(rows), bool)
    short = counts[rows] <= min(2, np.median(counts[rows[:_LOOK_ROWS]]) - 1) if len(rows) else found
    if not short[-1:].any() or short.all():
        return found
    tail = np.arange(max(np.flatnonzero(~short)[-1] + 1, len(rows) - _LOOK_ROWS), len(rows))
    look = header.look_at(grid.rows(rows[tail]))
    # Some programs write an empty line after every row.
    usual_step = np.median(np.diff(rows[:_LOOK_ROWS]))
    begun = False
    for at, cells, words in zip(tail, look.cells, look.word, strict=True):
        filled = np.flatnonzero(cells != "")
        text = " ".join(cells[filled])
        misplaced = (words & typed).any() and len(text.split()) > 4
        begun |= bool(rows[at] - rows[at - 1] > usual_step or _NOTE.match(text) or misplaced or _is_sentence(text))
        found[at] = begun and (words[filled[-1]] or bool(_NOTE.match(text)) or text.count(":") == 1)
    return found


def _is_sentence(text: str) -> bool:
    return text.endswith("。") or (len(text.split()) > 4 and text.endswith("."))


def _row_notes(grid: Grid, sums: np.ndarray, too_long: np.ndarray, kept: np.ndarray, width: int) -> list[Message]:
    notes = []
    if len(sums) == 1:
        notes.append(Message("Line {line} is left out as a row of totals.", line=int(sums[0]) + 1))
    elif len(sums):
        text = N_("Rows of totals are left out: {count:,}, the first being line {line}.")
        notes.append(Message(text, count=len(sums), line=int(sums[0]) + 1))
    if grid.hidden_rows and (hidden := int(np.isin(grid.hidden_rows, kept).sum())):
        text = N_(
            "{count:,} of the {rows:,} rows {count:is|are} hidden in the sheet. "
            "{count:It is|They are} used; delete {count:it if it|them if they} should not be."
        )
        notes.append(Message(text, count=hidden, rows=len(kept)))
    if len(too_long):
        text = N_(
            "Lines with more than {width} {width:cell|cells} are left out: {count:,}, the first being line {line}. "
            "Check the separator, and put quotes around cells that contain it."
        )
        notes.append(Message(text, width=width, count=len(too_long), line=int(too_long[0]) + 1))
    if grid.uneven:
        needed = max((at + 1 for at, cells in enumerate(grid.columns) if is_filled(cells)[kept].any()), default=0)
        short = kept[np.isin(kept, [row for row, fields in grid.uneven.items() if fields < needed])]
        if len(short):
            text = N_(
                "Lines with too few cells: {count:,}, the first being line {line}. Their last columns count as missing."
            )
            notes.append(Message(text, count=len(short), line=int(short[0]) + 1))
    return notes


def _kept_columns(
    grid: Grid, kept: np.ndarray, names: list[str] | None, expected: Expected | None
) -> tuple[list[pa.StringArray], list[int], list[str]]:
    """The kept rows of the columns that have values, their positions, and the names of the others.

    New rows keep their blank columns too, for those are missing cells.
    """
    columns, sources, empty = [], [], []
    unbroken = len(kept) > 0 and kept[-1] - kept[0] == len(kept) - 1
    for position, column in enumerate(grid.columns):
        cells = column.slice(kept[0], len(kept)) if unbroken else column.take(kept)
        is_column = expected and (names[position] if names else position in expected.sources)
        if len(raw_bytes(cells)) or is_column:
            columns.append(cells)
            sources.append(position)
        elif names and names[position]:
            empty.append(names[position])
    return columns, sources, empty
