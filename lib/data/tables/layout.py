"""The table within a grid: its header and rows, without the clutter around and between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lib.data import limits
from lib.data.cells.text import Grid, is_filled, raw_bytes
from lib.data.guesses import Guess
from lib.data.model import UnusedLine
from lib.data.tables import clutter, header, naming, orange
from lib.data.tables.clutter import LOOK_ROWS, Clutter, Lines
from lib.data.tables.declarations import Declarations
from lib.data.tables.reading import Options, Reading
from lib.errors import UserError
from lib.i18n import N_, Message

_LOOK_CELLS, _FEWEST_LOOK_ROWS = 50_000, 12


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
    guesses: Mapping[str, Guess[object]] = field(default_factory=dict)  # as in `ReadTable`


@dataclass(frozen=True)
class Start:
    """Where the table starts, among the lines that have anything in them."""

    row: int
    header: bool
    guesses: Mapping[str, Guess[object]]
    declared: Declarations | None = None  # by the two further lines of Orange's header


@dataclass(frozen=True)
class Heading:
    names: list[str] | None  # one for each column of the grid
    further: int = 0  # how many of the next lines belong to the header
    declared: Declarations = field(default_factory=Declarations)


def find_body(grid: Grid, options: Options, reading: Reading, max_rows: int) -> Body:
    """Find the header and the rows. New rows are expected to be laid out as the `reading` says."""
    used, counts = _used_lines(grid, options.skip, max_rows)
    top = used[: min(LOOK_ROWS, max(_LOOK_CELLS // len(grid.columns), _FEWEST_LOOK_ROWS))]
    look = header.look_at(grid.rows(top))
    typed = header.value_columns(look)
    start = _start(grid, top, look, typed, options, reading)
    line, rows = int(top[start.row]), used[start.row + start.header :]
    names = list(look.cells[start.row]) if start.header else None
    width, row_names = _width(grid, line, rows, names, reading)
    names = ["", *names[:-1]] if names and row_names else names
    heading = _heading(names, start, top, look, typed)
    kept, left_out = clutter.find(Lines(grid, rows, counts[rows], typed), names, heading.further, width)
    limits.check_rows(len(kept), max_rows)

    columns, sources, empty = _kept_columns(grid, kept, heading.names, reading)
    reasons = [
        Message("above the table ({count:,})", count=line),
        Message("empty ({count:,})", count=len(counts) - line - len(used[start.row :])),
        *(one.counted for one in left_out),
    ]
    doubts = [*_header_notes(start, row_names), *(one.doubt for one in left_out)]
    doubts += [_hidden_note(grid, kept), _short_note(grid, kept), _empty_note(empty)]
    return Body(
        columns=columns,
        sources=sources,
        names=None if heading.names is None else [heading.names[source] for source in sources],
        skip=line,
        lines_dropped=len(counts) - len(kept) - start.header,
        dropped=tuple(reason for reason in reasons if reason.values["count"]),
        notes=tuple(filter(None, doubts)),
        unused=_unused_lines(grid, left_out, range(line + 1, used[-1]), kept, sources),
        row_names=row_names,
        declared=heading.declared,
        guesses=start.guesses,
    )


def _used_lines(grid: Grid, skip: int | None, max_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The lines that are neither skipped nor empty, and how many filled cells each line of the grid has."""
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
    return used, counts


def _start(
    grid: Grid, top: np.ndarray, look: header.Look, typed: np.ndarray, options: Options, reading: Reading
) -> Start:
    """`top` is the first lines that are used. The first rule that applies decides."""
    if options.header is not False and (start := _start_by_orange(grid, int(top[0]))):
        return start
    if reading.columns and (row := header.row_with_names(look, reading.columns)) is not None:
        reason = Message("The first row has the same column names as the table that the model was trained on.")
        return Start(row, True, {"header": Guess(True, reason)})
    guesses: dict[str, Guess[object]] = {}
    row = 0
    if options.skip is None:
        guesses["skip"] = first = header.first_row(look, typed, np.diff(top, prepend=-1) > 1)
        row = first.value
    if options.header is not None:
        return Start(row, options.header, guesses)
    if reading.file and not reading.file.header:
        named = bool(look.word[row, typed].sum() > look.value[row, typed].sum())
        # With no header to mark the start, a sparse first line may be a record.
        return Start(row if named else 0, named, {})
    guesses["header"] = found = naming.is_header(look, typed, row)
    return Start(row, found.value, guesses)


def _start_by_orange(grid: Grid, line: int) -> Start | None:
    declared = len(grid.columns[0]) > line + 3 and orange.from_lines(*grid.rows([line + 1, line + 2]))
    reason = Message("The first three lines are the header that the program Orange writes.")
    return Start(0, True, {"header": Guess(True, reason)}, declared) if declared else None


def _width(grid: Grid, line: int, rows: np.ndarray, names: list[str] | None, reading: Reading) -> tuple[int, bool]:
    """How many fields a row may have, and whether the header, on this `line`, is one name short of that."""
    if names is None:
        return grid.width, False
    width = max([grid.width, *(position + 1 for position, name in enumerate(names) if name)])
    row_names = _lacks_corner(grid, line, rows, width)
    if not reading.columns:
        return width, row_names
    if row_names and ((reading.file and reading.file.row_names) or _saved_by_r(grid, rows)):
        return width, True
    # A few new rows may all be too long, so only their header tells the width.
    return grid.uneven.get(line, grid.width), False


def _lacks_corner(grid: Grid, start: int, rows: np.ndarray, width: int) -> bool:
    """Whether the header has no cell above the row names, as in R, and the rows do not just end in a separator."""
    if grid.uneven.get(start) != width - 1 or not len(rows):
        return False
    distinct = pc.count_distinct(grid.columns[0].take(rows)).as_py()
    return bool(is_filled(grid.columns[width - 1])[rows].any()) and distinct == len(rows)


def _saved_by_r(grid: Grid, rows: np.ndarray) -> bool:
    """Whether there are several rows, all of one length, and separated as R separates them."""
    return grid.separator in (" ", "\t") and len(rows) > 1 and not np.isin(rows, list(grid.uneven)).any()


def _heading(names: list[str] | None, start: Start, top: np.ndarray, look: header.Look, typed: np.ndarray) -> Heading:
    """The names, completed from the header's other lines, and what those lines say of the columns."""
    if names is None:
        return Heading(None)
    if start.declared:
        # Either of the two lines may be empty.
        return Heading(names, int(np.count_nonzero(top[1:] <= top[0] + 2)), start.declared)
    if prefixed := orange.from_names(names):
        return Heading(prefixed[0], declared=prefixed[1])
    row, blank = start.row, [""] * len(names)
    further = header.further_lines(look, typed, row)
    # A lone cell above the header is a title.
    upper = list(look.cells[row - 1]) if top[row] - top[row - 1] == 1 and look.word[row - 1].sum() > 1 else blank
    lower = list(look.cells[row + 1]) if further else blank
    descriptions = {at: text for at, text in enumerate(lower) if text.strip("-–—") and text != names[at]}
    return Heading(header.completed(names, upper, lower), further, Declarations(descriptions=descriptions))


def _kept_columns(
    grid: Grid, kept: np.ndarray, names: list[str] | None, reading: Reading
) -> tuple[list[pa.StringArray], list[int], list[str]]:
    """The kept rows of the columns that have values, their positions, and the names of the others.

    New rows keep their blank columns too, for those are missing cells.
    """
    columns, sources, empty = [], [], []
    trained = set(reading.file.sources if reading.file else ())
    unbroken = len(kept) > 0 and kept[-1] - kept[0] == len(kept) - 1
    for position, column in enumerate(grid.columns):
        cells = column.slice(kept[0], len(kept)) if unbroken else column.take(kept)
        is_column = reading.columns and (names[position] if names else position in trained)
        if len(raw_bytes(cells)) or is_column:
            columns.append(cells)
            sources.append(position)
        elif names and names[position]:
            empty.append(names[position])
    return columns, sources, empty


def _unused_lines(
    grid: Grid, left_out: list[Clutter], within: range, kept: np.ndarray, sources: list[int]
) -> tuple[UnusedLine, ...]:
    """The lines that may be records, in the order of the file. Bare separators count only `within` the table."""
    reasons = {row: one.reason for one in left_out if one.reason for row in one.rows.tolist()}
    reasons |= {row: N_("line {line} has only empty cells") for row in grid.blank_records if row in within}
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


def _header_notes(start: Start, row_names: bool) -> list[Message]:
    notes = []
    if (guess := start.guesses.get("header")) and not guess.sure:
        notes.append(Message("{reason} If that is wrong, choose what the first row holds.", reason=guess.reason))
    if row_names:
        text = N_("The header is one name short, so the first column is taken to hold the names of the rows.")
        notes.append(Message(text))
    return notes


def _hidden_note(grid: Grid, kept: np.ndarray) -> Message | None:
    hidden = int(np.isin(grid.hidden_rows, kept).sum()) if grid.hidden_rows else 0
    text = N_(
        "{count:,} of the {rows:,} rows {count:is|are} hidden in the sheet. "
        "{count:It is|They are} used; delete {count:it if it|them if they} should not be."
    )
    return Message(text, count=hidden, rows=len(kept)) if hidden else None


def _short_note(grid: Grid, kept: np.ndarray) -> Message | None:
    if not grid.uneven:
        return None
    needed = max((at + 1 for at, cells in enumerate(grid.columns) if is_filled(cells)[kept].any()), default=0)
    short = kept[np.isin(kept, [row for row, fields in grid.uneven.items() if fields < needed])]
    text = N_("Lines with too few cells: {count:,}, the first being line {line}. Their last columns count as missing.")
    return Message(text, count=len(short), line=int(short[0]) + 1) if len(short) else None


def _empty_note(names: list[str]) -> Message | None:
    return Message("Columns with no values are left out: {columns}.", columns=", ".join(names)) if names else None
