"""How far the sheets of a zipped workbook reach, and what is merged or hidden in them, found without loading it.

The fast reader allots the whole rectangle up to the farthest cell, and the size that a sheet declares may be wrong.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from zipfile import ZipFile

from xlsxwriter.utility import xl_cell_to_rowcol

from lib.data import limits

# A rectangle of this many cells costs little, however empty it is.
SMALL = 2_000_000
_ROOM_PER_CELL = 20
_EXCEL_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")
_OPEN_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*|/)?>")
_REPEATS = re.compile(rb"""-repeated=["'](\d+)""")
_SPANNED = re.compile(rb"""number-rows-spanned=["'](\d+)""")
_COLLAPSED = re.compile(rb"""visibility=["'](?:collapse|filter)""")
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+):([A-Z]+\d+)""")
_HIDDEN = re.compile(rb"""<(?:\w+:)?row\s(?=[^>]*\bhidden=["'](?:1|true))[^>]*?\br=["'](\d+)""")
# A formula with no value after it. In a cell of text, an empty value is a result.
_UNSAVED = re.compile(
    rb"""<c\s(?![^>]*\bt=["']str)[^>]*?\br=["']([A-Z]+\d+)[^>]*><f\b[^<]*(?:</f>)?(?:<v\s*/>|<v></v>)?</c>"""
)

# The row and column of a cell, counted from 0.
Cell = tuple[int, int]


@dataclass
class Span:
    """How far the values of a sheet reach."""

    rows: int = 0  # the last row with a value, counted from 1
    columns: int = 0  # the last column with a value
    filled: int = 0  # how many cells have a value
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)  # the first and the last cell of each merge
    hidden_rows: list[int] = field(default_factory=list)  # counted from 0
    unsaved: list[str] = field(default_factory=list)  # the addresses of formulas without a saved value

    @property
    def affordable(self) -> int:
        """The largest rectangle that is in proportion to the filled cells."""
        return min(max(SMALL, _ROOM_PER_CELL * self.filled), limits.MAX_CELLS)


def of_excel(archive: ZipFile) -> dict[str, Span]:
    """By the sheet's name. Empty for a workbook of another format."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    members = {link.get("Id"): link.get("Target", "") for link in links}
    found = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        member = next((members.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "")
        member = member[1:] if member.startswith("/") else f"xl/{member}"
        if member in archive.namelist():
            found[sheet.get("name", "")] = _of_sheet(_blocks(archive, member))
    return found


def _of_sheet(blocks: Iterator[bytes]) -> Span:
    span = Span()
    for block in blocks:
        if cells := _EXCEL_CELL.findall(block):
            span.rows = max(span.rows, int(cells[-1][1]))
            span.columns = max(span.columns, *map(_column_number, {letters for letters, row in cells}))
            span.filled += len(cells)
        for first, last in _MERGED.findall(block):
            span.merged.append((xl_cell_to_rowcol(first.decode()), xl_cell_to_rowcol(last.decode())))
        if b"hidden=" in block:
            span.hidden_rows += [int(row) - 1 for row in _HIDDEN.findall(block)]
        if b"<f" in block:
            span.unsaved += [address.decode() for address in _UNSAVED.findall(block)]
    return span


def of_open_document(archive: ZipFile) -> Iterator[Span]:
    """In the order of the sheets. Cells have no addresses here, and a run of equal rows or cells is written once."""
    if "content.xml" not in archive.namelist():
        return
    span, begun = Span(), False
    row = column = height = 0
    for block in _blocks(archive, "content.xml"):
        for tag, attributes in _OPEN_TAG.findall(block):
            repeats = _REPEATS.search(attributes)
            times = int(repeats[1]) if repeats else 1
            if tag == b"table":
                if begun:
                    yield span
                span, begun = Span(), True
                row = 0
            elif tag == b"table-row":
                row += times
                height = times
                column = 0
                if _COLLAPSED.search(attributes) and times <= limits.MAX_ROWS:
                    span.hidden_rows += range(row - times, row)
            else:
                if spanned := _SPANNED.search(attributes):
                    span.merged.append(((row - 1, column), (row - 2 + int(spanned[1]), column)))
                column += times
                if b"value-type" in attributes:
                    span.rows = row
                    span.columns = max(span.columns, column)
                    span.filled += height * times
    yield span


def _blocks(archive: ZipFile, name: str) -> Iterator[bytes]:
    """A member of the archive in parts that end with a whole tag."""
    rest = b""
    with archive.open(name) as file:
        while block := file.read(4 * limits.MEGABYTE):
            block = rest + block
            end = block.rfind(b">") + 1
            yield block[:end]
            rest = block[end:]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
