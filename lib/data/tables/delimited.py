"""Text files: from UTF-8 to a grid of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from lib.data import limits
from lib.data.cells.text import Grid, is_filled, to_columns, to_mask, trimmed
from lib.data.tables.preamble import LINE
from lib.errors import UserError

# A space stands for any run of spaces and tabs, and "" for a file of one column.
SEPARATORS = (",", ";", "\t", "|", " ", "::", "")

# The parsers take separators of one character, so these two go by a control character.
_STAND_INS = {"::": "\x1f", "": "\x1e"}
_HEAD_LINES = 40
_HEAD_BYTES = 50_000
_FILLED_LINE = re.compile(rb"[^\r\n]+")


@dataclass(frozen=True)
class Dialect:
    separator: str  # one of SEPARATORS
    quote: str = '"'  # the character around a cell that holds a separator

    @property
    def delimiter(self) -> str:
        """The separator as the parsers take it."""
        return _STAND_INS.get(self.separator, self.separator)


def _head(text: bytes, skip: int) -> str:
    """The first whole lines after those to skip: enough to tell the form of the file by."""
    start = max((line.end() for line in islice(LINE.finditer(text), skip)), default=0)
    lines: list[bytes] = []
    size = 0
    for line in islice(_FILLED_LINE.finditer(text, start), 100 * _HEAD_LINES):
        if line[0].strip():
            lines.append(line[0])
            size += len(line[0])
        if len(lines) == _HEAD_LINES or (size > _HEAD_BYTES and len(lines) >= 5):
            break
    return b"\n".join(lines).decode()


def find_dialect(text: bytes, skip: int, separator: str | None) -> Dialect:
    """The separator, unless it is given, and the quotation mark."""
    choices = {_STAND_INS.get(s, s): s for s in (SEPARATORS if separator is None else [separator])}
    head = _head(text, skip)[:_HEAD_BYTES].replace("::", _STAND_INS["::"]).replace("\0", "")
    # Padding would count as so many empty fields between spaces.
    head = re.sub(r"(?m)^ | $| ?([,;|\t]) ?", r"\1", re.sub(" +", " ", head))
    # The detector's time grows with the square of a word's length.
    head = re.sub(r"[\w.+/=-]{60,}", "x", head)
    # Apostrophes and backslashes within quotes are text, but the detector takes them for rival dialects.
    head = re.sub(r'"[^"\n]*"', lambda quoted: re.sub(r"['\\]", "x", quoted[0]), head)
    found = clevercsv.Detector().detect(head, delimiters=list(choices), method="consistency")
    if found is None:
        if separator is None:
            raise UserError("It is not clear what separates the columns of this file. Choose the separator.")
        return Dialect(separator)
    # The first lines may happen to have no quotes, so finding none does not rule them out.
    quote = "'" if found.quotechar == "'" else '"'
    dialect = Dialect(choices.get(found.delimiter or "", separator or ""), quote)
    if separator is None and dialect.separator == " ":
        dialect = _fitting_every_line(head, dialect)
    # A space or comma in a few cells of a lone column separates nothing.
    alone = separator is None and _usual_width(_split_lines(head, dialect), dialect) == 1
    return Dialect("", quote) if alone else dialect


def _fitting_every_line(head: str, spaces: Dialect) -> Dialect:
    """Spaces within cells, as in long dates, may split the rows evenly. A separator that fits the header too wins."""
    for separator in (" ", "\t", ";", "|", ","):
        dialect = Dialect(separator, spaces.quote)
        widths = {len(row) for row in _split_lines(head, dialect)}
        if len(widths) == 1 and widths != {1}:
            return dialect
    return spaces


def _outside_quotes(text: bytes, quote: bytes, change: Callable[[bytes], bytes]) -> bytes:
    """Apply `change` to the text that is not within quotes."""
    parts = text.split(quote)
    parts[::2] = change(quote.join(parts[::2])).split(quote)
    return quote.join(parts)


def _single_spaces(text: bytes) -> bytes:
    text = text.replace(b"\t", b" ")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    for end in (b"\n", b"\r"):
        text = text.replace(b" " + end, end).replace(end + b" ", end)
    return text.strip(b" ")


def _normalise_separators(text: bytes, dialect: Dialect, skip: int) -> bytes:
    """The text with one character between fields, and no padding before an opening quote."""
    quote, separator = dialect.quote.encode(), dialect.separator.encode()
    if separator == b" ":
        return _outside_quotes(text, quote, _single_spaces)
    if separator == b"::":
        return text.replace(separator, _STAND_INS["::"].encode())
    # Searching a whole file for spaces is slow, and one that pads its fields does so from the start.
    if separator and separator + b" " in re.sub(rb'"[^"]*"', b"", _head(text, skip).encode()):
        padding = re.compile(re.escape(separator) + b" +(?=" + quote + b")")
        return _outside_quotes(text, quote, lambda part: padding.sub(separator, part))
    return text


def _split_lines(text: str, dialect: Dialect) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=dialect.delimiter, quotechar=dialect.quote))
    except csv.Error:
        raise UserError(
            "A cell of the file runs on for pages. Look for a quotation mark that is never closed."
        ) from None


def _usual_width(rows: list[list[str]], dialect: Dialect) -> int:
    """The commonest number of fields in a row; the larger one in a tie."""
    counts = [[len(row) for row in rows]]
    if dialect.separator == "\t":
        # Tabs that were doubled to line the columns up stand for no empty cell.
        counts.append([sum(map(bool, row)) for row in rows])
    tallies = (Counter(widths) for widths in counts)
    ranked = sorted((times, width) for tally in tallies for width, times in tally.items() if width)
    return ranked[-1][1] if ranked else 1


def _without_extra_fields(row: list[str], width: int, dialect: Dialect, *, at_top: bool) -> list[str]:
    """The row without fields that only make it too long."""
    if dialect.separator == " " and len(row) > width:
        # NumPy writes a header as "# x y". Any other sentence is one remark, not a row of words.
        if row[0] == "#" and len(row) == width + 1 and at_top:
            return row[1:]
        if row[0].startswith("#") or at_top:
            return [" ".join(row)]
    while len(row) > width and not row[-1].strip():
        row.pop()
    if dialect.separator == "\t" and len(row) > width == sum(map(bool, row)):
        return [cell for cell in row if cell]
    return row


def split(text: bytes, dialect: Dialect, skip: int, max_rows: int) -> Grid:
    """Every line of the text as a row, also those with more or fewer fields than the rest.

    The first `skip` lines have no say in the table's width.
    """
    text = _normalise_separators(text, dialect, skip)
    if not text.endswith((b"\n", b"\r")):
        text += b"\n"
    head = _head(text, skip)
    # The separators are counted first, so that a file of one endless line is refused unparsed.
    if len(head) > 100 * _HEAD_BYTES:
        limits.check_cells(1, head.count(dialect.separator or "\n") // (head.count("\n") + 1) + 1)
    width = _usual_width(_split_lines(head, dialect), dialect)
    lines = _count(text, "\n") or _count(text, "\r")
    # Some programs write an empty line after each row.
    most = 2 * max_rows + limits.SPARE_ROWS
    if lines > most and _unquoted_lines(text, dialect) > most:
        limits.check_rows(lines, max_rows)
    limits.check_cells(lines, width)

    columns, odd = _parse(text, dialect, width, max_rows)
    if len(columns[0]) + len(odd) < lines:
        _check_quotes(text, dialect, columns, odd)
    rows = {
        at: _without_extra_fields(_split_lines(line, dialect)[0], width, dialect, at_top=at == count)
        for count, (at, line) in enumerate(odd.items())
    }
    if rows:
        columns = _insert_rows(columns, rows)
    uneven = {at: len(row) for at, row in rows.items() if len(row) != width}
    columns = [trimmed(column) for column in columns]
    blank = _blank_records(text, dialect, columns)
    return Grid(columns, width, uneven, separator=dialect.separator, blank_records=blank, preamble=skip)


def _blank_records(text: bytes, dialect: Dialect, columns: list[pa.StringArray]) -> list[int]:
    """The lines such as ",,". Arrow parses them and empty lines alike, so the text is read again if it has any."""
    blank = np.ones(len(columns[0]), bool)
    for column in columns:
        blank &= ~is_filled(column)
        if not blank.any():
            return []
    if not any(f"{end}{dialect.delimiter}".encode() in text for end in "\r\n"):
        return []
    lines = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="")
    try:
        rows = csv.reader(lines, delimiter=dialect.delimiter, quotechar=dialect.quote)
        return [at for at, row in enumerate(rows) if len(row) > 1 and not any(row)]
    except csv.Error:
        # A cell is too long for this parser. The lines then count as empty ones.
        return []


def _count(text: bytes, character: str) -> int:
    """As `bytes.count`, but several times faster. Blocks keep the comparison within the processor's cache."""
    blocks = np.array_split(np.frombuffer(text, np.uint8), len(text) // 200_000 + 1)
    return sum(int(np.count_nonzero(block == ord(character))) for block in blocks)


def _unquoted_lines(text: bytes, dialect: Dialect) -> int:
    """How many line ends stand outside quoted cells."""
    codes = np.frombuffer(text, np.uint8)
    quoted = np.logical_xor.accumulate(codes == ord(dialect.quote))
    return max(int(np.count_nonzero((codes == end) & ~quoted)) for end in b"\n\r")


def _parse(text: bytes, dialect: Dialect, width: int, max_rows: int) -> tuple[list[pa.StringArray], dict[int, str]]:
    """The columns of the rows that have `width` fields, and the other rows, unsplit, by position."""
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip" if len(odd) <= max_rows + limits.SPARE_ROWS else "error"

    names = [str(position) for position in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            # One thread, because only then are the odd rows numbered. One block, so nothing is joined later.
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char=dialect.quote,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        limits.check_rows(len(odd), max_rows)
        raise UserError("The file cannot be split into columns. Choose another separator.") from None
    return [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns], odd


def _check_quotes(text: bytes, dialect: Dialect, columns: list[pa.StringArray], odd: dict[int, str]) -> None:
    """Refuse a quote that is never closed: it would swallow the rows below it without a trace."""
    if _count(text, dialect.quote) % 2 == 0:
        return
    even = np.delete(np.arange(len(columns[0]) + len(odd)), list(odd))
    broken = [at for at, line in odd.items() if "\n" in line]
    for column in columns:
        broken.extend(even[to_mask(pc.match_substring(column, "\n"))].tolist())
    if broken:
        raise UserError("A quotation mark on line {line} is never closed. Close it or remove it.", line=max(broken) + 1)


def _insert_rows(columns: list[pa.StringArray], rows: dict[int, list[str]]) -> list[pa.StringArray]:
    """The columns with the odd rows back in their places."""
    even, width = len(columns[0]), max(len(columns), *map(len, rows.values()))
    limits.check_cells(even + len(rows), width)
    is_odd = np.zeros(even + len(rows), bool)
    is_odd[list(rows)] = True
    order = np.where(is_odd, even + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
    upper = columns + [pa.repeat("", even)] * (width - len(columns))
    lower = to_columns(rows.values())
    lower += [pa.repeat("", len(rows))] * (width - len(lower))
    return [pa.concat_arrays(pair).take(order) for pair in zip(upper, lower, strict=True)]
