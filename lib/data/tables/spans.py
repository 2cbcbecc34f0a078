"""How far the cells of a zipped workbook reach, found without loading it.

The fast reader allots the whole rectangle up to the farthest cell, and the size that a sheet declares may be wrong.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from zipfile import ZipFile

from lib.data import limits

# A rectangle of this many cells costs little, however empty it is.
SMALL = 2_000_000
_ROOM_PER_CELL = 20
_EXCEL_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")
_OPEN_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*|/)?>")
_REPEATS = re.compile(rb"""-repeated=["'](\d+)""")


@dataclass
class Span:
    """How far the values of a sheet reach."""

    rows: int = 0  # the last row with a value, counted from 1
    columns: int = 0  # the last column with a value
    filled: int = 0  # how many cells have a value

    @property
    def affordable(self) -> int:
        """The largest rectangle that is in proportion to the filled cells."""
        return min(max(SMALL, _ROOM_PER_CELL * self.filled), limits.MAX_CELLS)


def of_excel(archive: ZipFile) -> Iterator[Span]:
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            span = Span()
            for block in _blocks(archive, name):
                if cells := _EXCEL_CELL.findall(block):
                    span.rows = max(span.rows, int(cells[-1][1]))
                    span.columns = max(span.columns, *map(_column_number, {letters for letters, row in cells}))
                    span.filled += len(cells)
            yield span


def of_open_document(archive: ZipFile) -> Iterator[Span]:
    """Cells have no addresses here. A run of equal rows or cells is written once, with its length."""
    if "content.xml" not in archive.namelist():
        return
    span = Span()
    row = column = height = 0
    for block in _blocks(archive, "content.xml"):
        for tag, attributes in _OPEN_TAG.findall(block):
            repeats = _REPEATS.search(attributes)
            times = int(repeats[1]) if repeats else 1
            if tag == b"table":
                yield span
                span = Span()
                row = 0
            elif tag == b"table-row":
                row += times
                height = times
                column = 0
            else:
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
