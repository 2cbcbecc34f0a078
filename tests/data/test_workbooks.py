"""Reading workbooks, which another library writes here."""

import datetime
import io
import struct
import zipfile

import openpyxl
import pytest

from lib.data.model import Kind
from lib.data.tables import Options, read_table
from lib.errors import UserError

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


def test_a_stray_cell_in_the_far_corner_is_refused():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["ZZ100000"] = 1
    book.save(file)
    with pytest.raises(UserError, match="100,000 rows and 702 columns"):
        read_table(file.getvalue(), "book.xlsx")


def test_the_row_limit_holds_for_a_sheet():
    with pytest.raises(UserError, match="limit of 11"):
        read_table(workbook(Data=ROWS), "book.xlsx", max_rows=11)


def test_what_is_no_workbook_is_refused():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("table.csv", "a,b\n1,2\n")
    for data in (archive.getvalue(), workbook(Data=ROWS)[:2000], b"\xd0\xcf\x11\xe0" + bytes(2000)):
        with pytest.raises(UserError, match="cannot be opened as a workbook"):
            read_table(data, "book.xlsx")
