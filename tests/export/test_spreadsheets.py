"""Downloads, read back with other libraries."""

import csv
import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lib.data.answers import with_columns
from lib.data.tables import read_table
from lib.errors import UserError
from lib.export.spreadsheets import to_csv, to_xlsx

FORMULAS = ["=1+1", "@SUM(A1)", "+A1", "-2+3", " =1", "\t=1"]
HARMLESS = ["007", "-5", "-", "https://example.org", "{=1+1}", "北京", 'a "b",\nc']


def csv_rows(frame):
    return list(csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig"), newline="")))


def test_added_columns_give_way_and_go_by_position():
    table = read_table(b"id,cluster\n007,a\n012,b\n", "table.csv")
    frame = with_columns(table, {"cluster": pd.Series([1, 0], index=[1, 0]), "score": np.array([0.5, 2])})
    assert csv_rows(frame) == [
        ["id", "cluster", "cluster (2)", "score"],
        ["007", "a", "1", "0.5"],
        ["012", "b", "0", "2.0"],
    ]
    assert list(table.written) == ["id", "cluster"]


@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_csv_runs_no_formula(dtype):
    frame = pd.DataFrame({"=name": pd.Series(FORMULAS + HARMLESS, dtype=dtype), 'say "x"\nnow': -1.5})
    header, *rows = csv_rows(frame)
    assert to_csv(frame).startswith(b"\xef\xbb\xbf")
    assert header == ["'=name", 'say "x"\nnow']
    assert [row[0] for row in rows] == [f"'{text}" for text in FORMULAS] + HARMLESS
    assert {row[1] for row in rows} == {"-1.5"}


def test_whole_numbers_with_gaps_come_back_as_written():
    table = read_table(b"a,b\n3,x\n,y\n5,z\n", "table.csv")
    assert csv_rows(with_columns(table, {}))[1:] == [["3", "x"], ["", "y"], ["5", "z"]]


def test_xlsx_keeps_text_as_text():
    book = openpyxl.load_workbook(io.BytesIO(to_xlsx(pd.DataFrame({"=a": FORMULAS + HARMLESS}), ["=note"])))
    data, notes = book.worksheets
    assert [cell.value for cell in data["A"]] == ["=a", *FORMULAS, *HARMLESS]
    assert {(cell.data_type, cell.hyperlink) for cell in [*data["A"], notes["A1"]]} == {("s", None)}
    assert notes["A1"].value == "=note"


def test_xlsx_keeps_numbers_as_numbers():
    frame = pd.DataFrame({"a": [-1.5, np.nan, np.inf], "b": [1, 2, 2**60], "c": [True, False, True]})
    book = openpyxl.load_workbook(io.BytesIO(to_xlsx(frame)))
    assert list(book.active.values)[1:] == [(-1.5, 1, True), (None, 2, False), ("inf", str(2**60), True)]
    assert len(book.worksheets) == 1


def test_more_rows_than_a_sheet_holds_are_refused():
    with pytest.raises(UserError, match="1,048,575 rows"):
        to_xlsx(pd.DataFrame({"a": np.zeros(1_048_576)}))


CLUTTERED = (
    b"Survey\n\nid,city,n\n1,Oslo,5\n2,Paris, France,6\n\n3,Rome,7\nSecond wave\nid,city,n\n,,\n4,Lima,8\n"
    b"Total,,26\n,,\n"
)


def test_lines_that_were_not_used_come_back_in_their_places():
    table = read_table(CLUTTERED, "table.csv")
    assert csv_rows(with_columns(table, {"cluster": np.array([1, 2, 1])})) == [
        ["id", "city", "n", "cluster", "no result because"],
        ["1", "Oslo", "5", "1", ""],
        ["2", "Paris", "France,6", "", "line 5 has more cells than the table has columns"],
        ["3", "Rome", "7", "2", ""],
        ["Second wave", "", "", "", "line 8 looks like a title, a remark or units"],
        ["", "", "", "", "line 10 has only empty cells"],
        ["4", "Lima", "8", "1", ""],
        ["Total", "", "26", "", "line 12 looks like a row of totals"],
    ]
    assert len(table.unused) == 4


def test_the_table_without_results_stays_clean():
    frame = with_columns(read_table(CLUTTERED, "table.csv"), {})
    assert frame.to_dict("list") == {"id": ["1", "3", "4"], "city": ["Oslo", "Rome", "Lima"], "n": [5, 7, 8]}


def test_an_unused_line_keeps_text_that_stands_outside_the_columns():
    table = read_table(b",a,,b\n,1,,2\nx,=3,y,4,,5\n,6,,7\n,8,,9\n", "table.csv")
    frame = with_columns(table, {"ok": [True, False, True]})
    assert csv_rows(frame)[2][:3] == ["x,=3,y", "4,,5", ""]
    assert list(openpyxl.load_workbook(io.BytesIO(to_xlsx(frame))).active.values)[1] == (1, 2, True, None)


def test_xlsx_keeps_dates_as_dates_where_that_changes_nothing():
    columns = {
        "day": ["2024-05-01", "1850-01-01", "soon"],
        "moment": ["13/04/2024 18:30", "03/04/2024 06:00", None],
        "doubtful": ["03/04/2024", "05/06/2024", None],
        "zoned": ["2024-05-01T10:00:00+02:00", "2024-05-01T10:00:00Z", None],
    }
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx(pd.DataFrame(columns)))).active
    found = {name: values for name, *values in zip(*sheet.values, strict=True)}
    assert found == columns | {
        "day": [datetime.datetime(2024, 5, 1), "1850-01-01", "soon"],
        "moment": [datetime.datetime(2024, 4, 13, 18, 30), datetime.datetime(2024, 4, 3, 6), None],
    }


def test_what_a_sheet_would_cut_is_refused():
    with pytest.raises(UserError, match="Cell A3 would hold 32,768 characters"):
        to_xlsx(pd.DataFrame({"a": ["x", "x" * 32_768]}))
    with pytest.raises(UserError, match="16,384 columns"):
        to_xlsx(pd.DataFrame(np.zeros((1, 16_385))))


def test_further_sheets_stand_between_the_data_and_the_notes():
    data = to_xlsx(pd.DataFrame({"a": [1]}), ["note"], {"Profile": pd.DataFrame({"b": ["=x", 2.5]})})
    book = openpyxl.load_workbook(io.BytesIO(data))
    assert book.sheetnames == ["Data", "Profile", "Notes"]
    assert list(book["Profile"].values) == [("b",), ("=x",), (2.5,)]


@pytest.mark.parametrize("distinct", [40, 3])
@pytest.mark.parametrize("name", ["contact", "phone"])
def test_a_phone_number_keeps_its_plus(name, distinct):
    phones = [f"+4917612345{row % distinct:03}" for row in range(40)]
    lines = [f"{phone},{row - 20:+},{(row % 7 - 3) * 12_345_678:+}" for row, phone in enumerate(phones)]
    table = read_table("\n".join([f"{name},change,balance", *lines]).encode(), "calls.csv")
    assert [line.split(",")[0] for line in to_csv(table.written).decode().splitlines()[1:]] == phones
    assert [cell.value for cell in openpyxl.load_workbook(io.BytesIO(to_xlsx(table.written))).active["A"][1:]] == phones
    assert [kind == "number" for kind in table.kinds.values()] == [False, True, True]
