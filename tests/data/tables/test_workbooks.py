"""Reading workbooks, which another library writes here."""

import datetime
import io
import struct

import openpyxl
import pytest
from openpyxl.utils import get_column_letter

from lib.data.model import Kind
from lib.data.tables import Options, read_table
from lib.errors import UserError
from tests.ratings import zipped

ROWS = [["x", "y"], *([number, number * 1.5] for number in range(12))]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_a_cover_is_passed_over_and_any_sheet_can_be_chosen():
    data = workbook(Cover=[["Our survey"]], Blank=[], First=ROWS, Second=[["a"], [1], [2]])
    table = read_table(data, "book.xlsx")
    assert (table.sheet, table.sheets) == ("First", ("Cover", "Blank", "First", "Second"))
    assert read_table(data, "book.xlsx", Options(sheet="Second")).frame["a"].tolist() == [1, 2]
    with pytest.raises(UserError, match="sheet is empty"):
        read_table(data, "book.xlsx", Options(sheet="Blank"))
    with pytest.raises(UserError, match="no sheet “Third”"):
        read_table(data, "book.xlsx", Options(sheet="Third"))


def test_each_type_of_cell():
    rows = [
        ["id", "day", "time", "ok", "stored", "typed"],
        ["007", datetime.date(2024, 5, 1), datetime.time(13, 30), True, 1.234, "1,5"],
        ["012", datetime.datetime(2024, 5, 2, 8), datetime.time(0, 5), False, 2.345, "2,25"],
    ]
    table = read_table(workbook(Data=rows), "named wrongly.csv")
    assert table.written.iloc[0].tolist() == ["007", "2024-05-01", "13:30:00", "TRUE", 1.234, 1.5]
    assert list(table.kinds.values())[:4] == [Kind.IDENTIFIER, Kind.DATE, Kind.TIME, Kind.CATEGORY]
    assert not table.notes


def test_a_declared_unpacked_size_past_the_limit_is_refused():
    data = bytearray(workbook(Data=ROWS))
    # The unpacked size stands 24 bytes into an entry of the archive's directory.
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 501 * 1024 * 1024)
    with pytest.raises(UserError, match="500 MB"):
        read_table(bytes(data), "book.xlsx")


def with_cells(rows, **cells):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for address, value in cells.items():
        book.active[address] = value
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("address", ["Z200", "ALK49901", "XFD1048576", "XFD3", "A1048576"])
def test_a_stray_cell_is_left_out_and_named(address):
    table = read_table(with_cells(ROWS, **{address: "oops"}), "book.xlsx")
    assert table.frame.to_numpy().tolist() == ROWS[1:]
    assert f"1, the first being {address}" in str(table.notes[0])


def test_a_stray_cell_changes_no_type_of_cell():
    rows = [
        [],
        [None, "id", "day", "time", "ok", "stored", "error"],
        [None, "007", datetime.date(2024, 5, 1), datetime.time(13, 30), True, 1.234, "#DIV/0!"],
        [None, "012", datetime.datetime(2024, 5, 2, 8), datetime.time(0, 5), False, 2.345, 0],
    ]
    plain = read_table(with_cells(rows), "book.xlsx")
    table = read_table(with_cells(rows, ZZ100000=1), "book.xlsx")
    assert table.written.equals(plain.written)
    assert (table.skip, table.kinds) == (1, plain.kinds)


def test_a_whole_row_far_below_is_no_stray():
    table = read_table(with_cells(ROWS, A9000=7, B9000=8), "book.xlsx")
    assert (table.frame.iloc[-1].tolist(), table.notes) == ([7, 8], ())


def test_cells_scattered_over_a_sheet_are_refused():
    cells = {f"{get_column_letter(9 * n)}{400 * n}": n for n in range(1, 100)}
    with pytest.raises(UserError, match="39,600 rows and 891 columns"):
        read_table(with_cells(ROWS, **cells), "book.xlsx")


def open_document(empty_rows, empty_columns):
    """A small table, and one more cell beyond so many empty rows and columns."""
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    gap = f'<table:table-cell table:number-columns-repeated="{empty_columns}"/>'
    rows = "".join(f"<table:table-row>{cell(n)}{cell(n / 2)}{gap}</table:table-row>" for n in range(12))
    rows += f'<table:table-row table:number-rows-repeated="{empty_rows}">{gap}</table:table-row>'
    rows += f"<table:table-row>{gap}{cell(1)}</table:table-row>"
    content = (
        '<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" '
        'xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"><office:body><office:spreadsheet>'
        f'<table:table table:name="Data">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    mime = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": mime, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def test_a_stray_cell_in_an_open_document_is_left_out_or_refused():
    assert read_table(open_document(200, 100), "book.ods").frame.shape == (12, 2)
    with pytest.raises(UserError, match="10,013 rows and 501 columns"):
        read_table(open_document(10_000, 500), "book.ods")


def test_the_row_limit_holds_for_a_sheet():
    with pytest.raises(UserError, match="limit of 11"):
        read_table(workbook(Data=ROWS), "book.xlsx", max_rows=11)


def test_what_is_no_workbook_is_refused():
    for member, name in {"table.csv": "ZIP", "word/document.xml": "Word"}.items():
        with pytest.raises(UserError, match=f"holds {name} data"):
            read_table(zipped({member: "a,b"}), "book.xlsx")
    for data in (workbook(Data=ROWS)[:2000], b"\xd0\xcf\x11\xe0" + bytes(2000)):
        with pytest.raises(UserError, match="cannot be opened as a workbook"):
            read_table(data, "book.xlsx")


@pytest.mark.parametrize("stray", [{}, {"ZZ100000": 1}], ids=["loaded", "streamed"])
def test_merged_hidden_and_unsaved_cells(stray):
    rows = [["Our trees"], ["kind", "size", "twice"], *([None, n * 1.5, f"=B{n + 3}*2"] for n in range(6))]
    book, file = openpyxl.load_workbook(io.BytesIO(with_cells(rows, A3="oak", A7="ash", **stray))), io.BytesIO()
    for cells in ("A1:C1", "A3:A6", "A7:A8"):
        book.active.merge_cells(cells)
    book.active.row_dimensions[4].hidden = book.active.row_dimensions[1].hidden = True
    book.create_sheet("Other", 0).row_dimensions[5].hidden = True
    book.save(file)
    table = read_table(file.getvalue(), "book.xlsx")
    assert table.frame["kind"].tolist() == ["oak"] * 4 + ["ash"] * 2
    notes = " ".join(map(str, table.notes))
    assert "1 of the 6 rows is hidden" in notes
    assert "no saved values, so their cells are empty: 6, the first being C3" in notes


def test_a_length_of_time_is_a_number_however_short():
    rows = [["n", "finish"], *([n / 2, datetime.timedelta(hours=h, seconds=5)] for n, h in enumerate([9, 13, 14]))]
    assert read_table(workbook(Data=rows), "book.xlsx").frame["finish"].tolist() == [32405, 46805, 50405]
