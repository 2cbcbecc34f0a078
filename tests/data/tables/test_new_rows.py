"""A file of new rows, read the way the training table was."""

import pandas as pd
import pytest

from lib.data.columns import from_frame, with_kinds
from lib.data.model import Kind
from lib.data.tables import Options, read_table
from lib.data.tables.new_rows import read_like
from lib.errors import UserError
from tests.data.tables.test_tables import column, notes, read
from tests.data.tables.test_workbooks import workbook

THOUSANDS = "area;rooms;price\n4.785;1;195\n5.094;4;209\n7.041;2;288\n"
SHOPS = "size,shop,sold\n1.5,north,yes\n2.5,south,no\n3.5,north,no\n"


def new(text, like):
    return read_like(text if isinstance(text, bytes) else text.encode(), "new.csv", like)


@pytest.mark.parametrize(
    ("text", "area", "doubtful"),
    [
        ("area;rooms\n2.500;3\n8.100;4\n", [2500, 8100], False),
        ("area;rooms\n2.500;3\n", [2500], False),
        ("area;rooms\n2.500;3\nbig;4\nsmall;1\n", [2500, None, None], False),
        ("area\n2.500\n8.100\n", [2500, 8100], False),
        ("area\trooms\n2.500\t3\n8.100\t4\n", [2500, 8100], True),
        ("area;rooms\n2.500;3\n8.1;4\n", [2.5, 8.1], False),
        ("area;rooms\n2.500;3.5\n8.100;4\n", [2.5, 8.1], False),
        ("area,rooms\n2.500,3\n8.100,4\n", [2.5, 8.1], True),
    ],
)
def test_the_chosen_decimal_mark_holds_unless_the_file_shows_another(text, area, doubtful):
    table = new(text, read(THOUSANDS, decimal=","))
    assert column(table, "area") == area
    assert (f"“2.500” in “area” is read as {area[0]}." in notes(table)) == doubtful


def test_a_detected_mark_holds_column_by_column():
    table = new("a;b\n1,500;1,500\n", read("a;b\n0,5;0.5\n1,25;1.25\n"))
    assert table.frame.iloc[0].tolist() == [1.5, 1500]


def test_whole_numbers_tell_nothing_about_the_mark():
    assert column(new("a;b\n1,500;2\n", read("a;b\n1;2\n3;4\n")), "a") == [1.5]


def test_numbers_stored_in_a_workbook_need_no_mark():
    data = workbook(Data=[["area", "rooms"], [2.125, 3], [8.375, 4]])
    assert column(new(data, read(THOUSANDS, decimal=",")), "area") == [2.125, 8.375]


def test_text_made_a_number_follows_the_chosen_mark_in_both_files():
    like = with_kinds(read("a;b\n2.500;1\nbig;2\nsmall;3\n", decimal=","), {"a": Kind.NUMBER})
    assert column(like, "a")[0] == column(new("a;b\n2.500;1\n", like), "a")[0] == 2500


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["city", "Город"])
def test_the_chosen_encoding_holds_unless_the_file_is_unicode(name, encoding):
    like = read(f"{name},v\nМосква,1\nОмск,2\n".encode("cp1251"), encoding="cp1251")
    assert column(new(f"{name},v\nОмск,3\n".encode(encoding), like), name) == ["Омск"]


def test_another_code_page_is_told_by_the_names():
    text = "城市名称,收入\n北京,1\n上海,2\n"
    assert column(new(text.encode("gbk"), read(text)), "城市名称") == ["北京", "上海"]


def test_one_column_of_decimal_commas_stays_one():
    assert column(new("v\n4,5\n6,25\n", read("v\n1,5\n2,25\n", separator="")), "v") == [4.5, 6.25]


def test_a_table_without_a_header_loses_no_first_row():
    like = read("red,small,a\nblue,big,b\nred,big,a\n")
    assert column(new("red,small\nblue,big\n", like), "x1") == ["red", "blue"]
    assert column(new("x2,x1\nsmall,red\n", like), "x1") == ["red"]


def test_a_table_without_a_header_may_change_its_separator_and_start_with_gaps():
    like = read("a,1.5,2.5\nb,2.5,3.5\na,0.5,1.5\n")
    assert column(new("a;1,5;2,5\nb;3,5;4,5\n", like), "x2") == [1.5, 3.5]
    assert column(new("b,,\na,1,2\nb,3,4\n", like), "x1") == ["b", "a", "b"]


def test_a_file_with_other_columns_is_not_blamed_on_its_encoding():
    assert list(new("Größe,Höhe\n1,2\n".encode("cp1252"), read(SHOPS)).kinds) == ["Größe", "Höhe"]


def test_a_header_is_found_by_its_names():
    like = read("10,20,30\n3,4,1\n5,6,2\n", header=True)
    assert column(new("Measured in May\n20,10\n7,8\n", like), "10") == [8]


def test_the_chosen_sheet_is_preferred():
    data = workbook(Old=[["a", "b"], [1, 2], [3, 4], [5, 6]], New=[["a", "b"], [7, 8], [9, 0]])
    like = read_table(data, "book.xlsx", Options(sheet="New"))
    assert column(new(data, like), "a") == [7, 9]
    assert column(new(workbook(Other=[["a", "b"], [1, 2]]), like), "a") == [1]


def test_columns_keep_their_kinds():
    like = read("grade,code,n\n1.50,1.50,1\nA,2.50,2\nB,1.50,3\nA,2.50,5\n")
    like = with_kinds(like, {"code": Kind.CATEGORY})
    table = new("Grade,code,n\n1.50,1.50,007\n", like)
    assert table.frame.iloc[0].tolist() == [*like.frame.iloc[0, :2], 7]


def test_a_sample_has_no_options_to_follow():
    like = from_frame(pd.DataFrame({"size": [1.5, 2.5], "shop": ["a", "b"]}), "sample")
    assert column(new("shop;size\na;2,5\n", like), "size") == [2.5]


def test_a_blank_column_is_kept():
    table = new("size,shop,remark,\n,north,,\n,south,,\n", read(SHOPS))
    assert list(table.written) == ["size", "shop", "remark"]
    assert (column(table, "size"), table.notes) == ([None, None], ())


def test_a_blank_column_without_a_name_shifts_nothing():
    table = new("1,,,3\n4,,,6\n", read("1,2,,3\n4,5,,7\n2,2,,1\n"))
    assert [column(table, name) for name in ("x1", "x2", "x3")] == [[1, 4], [None, None], [3, 6]]


@pytest.mark.parametrize("separator", [",", "\t"])
def test_long_lines_shift_nothing_even_where_they_are_the_most(separator):
    table = new("size,shop\n9,5,north\n3,south\n1,5,south\n2,5,north\n".replace(",", separator), read(SHOPS))
    assert (column(table, "size"), len(table.unused)) == ([3], 3)
    with pytest.raises(UserError, match="line 2 has more cells"):
        new("size,shop\n9,5,north\n".replace(",", separator), read(SHOPS))


def test_row_names_from_r_are_still_read():
    assert column(new('"size" "shop"\n"a" 9 "north"\n"b" 3 "south"\n', read(SHOPS)), "size") == [9, 3]


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"size,shop\n", "no rows"), (b"%PDF-1.7", "PDF")])
def test_what_is_no_table_is_refused_with_its_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        new(data, read(SHOPS))
