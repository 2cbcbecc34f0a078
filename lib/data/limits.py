"""How large a table may be, and the refusals that name each limit."""

from lib.errors import UserError

MEGABYTE = 1024 * 1024
MAX_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
# A typed file can store a text, or a run of zeros, once for any number of cells.
# Reading takes a few times this much memory (benchmark `unpacking`).
MAX_TYPED_BYTES = 300 * MEGABYTE
BYTES_PER_CELL = 12
MAX_ROWS = 500_000
# Empty cells take memory but little or no room in a file, so the size of the file does not bound them.
MAX_CELLS = 50_000_000
# However short a column is, it takes about the time and memory of so many cells.
CELLS_PER_COLUMN = 2_000
# Titles and totals are found late, so an early count leaves room for them.
SPARE_ROWS = 1_000


def check_bytes(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise UserError(
            "The file is larger than the limit of {limit} MB. Upload a part of it.",
            limit=limit // MEGABYTE,
        )


def check_unpacked(size: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if size > limit:
        raise UserError(
            "Unpacked, the file is larger than the limit of {limit} MB. Save the part that you need as CSV.",
            limit=limit // MEGABYTE,
        )


def check_typed(cells: int, text_bytes: int) -> None:
    """For ARFF, SPSS, Stata and Parquet."""
    check_unpacked(cells * BYTES_PER_CELL + text_bytes, MAX_TYPED_BYTES)


def check_rows(rows: int, limit: int, spare: int = 0) -> None:
    if rows > limit + spare:
        raise UserError("The table has more rows than the limit of {limit:,}. Upload a sample of them.", limit=limit)


def check_cells(rows: int, columns: int) -> None:
    if columns * CELLS_PER_COLUMN > MAX_CELLS:
        raise UserError(
            "The table has {columns:,} columns. The limit is {limit:,} cells, and a column counts as at least "
            "{least:,}. Upload only the columns that you need.",
            columns=columns,
            limit=MAX_CELLS,
            least=CELLS_PER_COLUMN,
        )
    if rows * columns > MAX_CELLS:
        raise UserError(
            "The table spans {rows:,} rows and {columns:,} columns, and the limit is {limit:,} cells. "
            "Delete the empty rows and any stray cells outside the table.",
            rows=rows,
            columns=columns,
            limit=MAX_CELLS,
        )


def check_spread(rows: int, columns: int, limit: int) -> None:
    if rows * columns > limit:
        raise UserError(
            "The sheet spans {rows:,} rows and {columns:,} columns, but few of its cells are filled. "
            "Delete any stray cells outside the table, or copy the table to a new workbook.",
            rows=rows,
            columns=columns,
        )
