"""Ratings in a text file or a workbook, whichever their layout."""

from dataclasses import replace
from itertools import chain

from lib.data.model import Table
from lib.data.ratings import baskets, layouts, long_tables
from lib.data.ratings.roles import named
from lib.data.ratings.rows import MAX_RATINGS, Format, Rows
from lib.data.tables import TEXT, WORKBOOK, Options, ReadTable, format_of, read_table, workbooks
from lib.data.tables.decoding import decode
from lib.i18n import Message


def read(data: bytes, reading: Format) -> tuple[Rows, str | None]:
    """The rows, and the encoding of a text file."""
    may_be_baskets = reading.layout in (None, *baskets.LAYOUTS)
    # Lines of any length are no table, so they are looked for first.
    if may_be_baskets and format_of(data) == TEXT:
        text = decode(data, reading.encoding)
        if rows := baskets.read(baskets.lines_of(text.utf8), reading.layout):
            return rows, text.encoding
        del text
    table = _with_its_header(data, reading)
    if may_be_baskets and table.format != TEXT and (rows := _basket_rows(data, table, reading.layout)):
        return rows, table.encoding
    return _table_rows(table, reading), table.encoding


def untidied(data: bytes, options: Options) -> ReadTable:
    """A user may be called NA, and 999 plays are no mark for a gap."""
    return read_table(data, "", options, max_rows=MAX_RATINGS, tidy=False)


def _with_its_header(data: bytes, reading: Format) -> ReadTable:
    options = Options(encoding=reading.encoding, header=True if reading.layout in layouts.MATRICES else None)
    table = untidied(data, options)
    corner = str(table.written.iloc[0, 0])
    # A matrix whose items go by number has a header that looks like data, all but its corner.
    cornered = any(named(role, [corner]) for role in ("user", "item", "basket"))
    if not table.header and (cornered or layouts.has_names_above_ticks(table)):
        return untidied(data, replace(options, header=True))
    if table.header and reading.layout not in layouts.MATRICES and _header_is_a_row(table):
        return untidied(data, replace(options, header=False))
    return table


def _header_is_a_row(table: Table) -> bool:
    """Among words alone, a first row gives itself away by a name that comes again in its column."""
    columns = list(table.frame)
    if len(table.frame.select_dtypes("str").columns) < len(columns) or named("user", columns) or named("item", columns):
        return False
    return any((table.frame[name] == name).any() for name in columns)


def _basket_rows(data: bytes, table: ReadTable, layout: str | None) -> Rows | None:
    """The baskets in a workbook or a typed file, if that is what it holds."""

    def lines(rows: int | None) -> list[list[str]]:
        return table.written[:rows].astype("str").fillna("").to_numpy().tolist()

    header = [list(table.frame)] if table.header else []
    if not layout and not baskets.look_like_baskets(chain(header, lines(baskets.LINES_SEEN))):
        return None
    if table.format != WORKBOOK:
        return baskets.read(lines(None), layout)
    # As a table, a sheet loses its shortest lines, which look like remarks.
    grid = workbooks.read_sheet(data, table.sheet, MAX_RATINGS)[0]
    return baskets.read(grid.rows(list(range(len(grid.columns[0])))), layout)


def _table_rows(table: ReadTable, reading: Format) -> Rows:
    layout = reading.layout or layouts.find_layout(table, table.header)
    if layout in layouts.MATRICES:
        rows = layouts.wide(table, layout, reading.counts)
        unused = {layouts.name_column(table)}
    else:
        rows = long_tables.read(table, reading)
        unused = set(table.frame) - set(rows.roles[2:])
    # Ids are text here, so the table's doubts about their spelling or kind do not apply.
    notes = [note for note in table.notes if note.values.get("column") not in unused]
    if table.lines_dropped:
        notes.append(Message("Lines outside the table are left out: {count:,}.", count=table.lines_dropped))
    return replace(rows, notes=(*rows.notes, *notes))
