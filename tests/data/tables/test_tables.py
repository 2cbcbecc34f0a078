"""Reading text files, in the forms that people save them in."""

import csv
import pickle

import numpy as np
import pandas as pd
import pytest

from lib.data.model import Kind
from lib.data.tables import Options, read_table
from lib.errors import UserError
from tests.shared import shared

CLEAN = "city,height,weight\nOslo,1.5,60\nRome,1.75,72\nOslo,1.62,55\nLima,1.8,81\nRome,1.9,90\n"


def read(text, **options):
    return read_table(text if isinstance(text, bytes) else text.encode(), "table.csv", Options(**options))


def column(table, name):
    return [None if pd.isna(value) else value for value in table.frame[name]]


def notes(table):
    return " ".join(map(str, table.notes))


def test_real_tables_read_as_expected():
    with shared("expected.tsv").open(encoding="utf-8") as file:
        expected = [row for row in csv.DictReader(file, delimiter="\t") if row["rows"]]
    assert len(expected) >= 21
    for row in expected:
        table = read_table(shared(row["file"]).read_bytes(), row["file"])
        found = {
            "file": row["file"],
            "rows": str(len(table.frame)),
            "columns": str(table.frame.shape[1]),
            "header": "yes" if table.header else "no",
            "numeric_columns": str(table.frame.select_dtypes("number").shape[1]),
            "missing_cells": str(table.frame.isna().sum().sum()),
        }
        coded = "AirQuality" in row["file"]
        assert found == {key: row[key] for key in found} | ({"missing_cells": "16701"} if coded else {})
        assert len(table.notes) == coded


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("titanic.csv", {}),
        ("winequality-red.csv", {"sep": ";"}),
        ("watermelon3_gbk.csv", {"encoding": "gbk"}),
        ("seeds_dataset.txt", {"sep": r"\s+", "header": None}),
        ("spiral.txt", {"sep": r"\s+", "header": None}),
        ("breast-cancer-wisconsin.data", {"header": None, "na_values": "?"}),
    ],
)
def test_real_values_agree_with_pandas(name, options):
    path = shared(f"tables/{name}")
    frame = read_table(path.read_bytes(), name).frame
    expected = pd.read_csv(path, **options).set_axis(frame.columns, axis="columns")
    expected = expected.apply(lambda values: values.str.strip() if values.dtype == "str" else values)
    pd.testing.assert_frame_equal(frame, expected, check_dtype=False)


def test_names_stay_as_typed():
    names = ["Sepal.Length", "mass [kg]", "owner's age", "a:b", "constructor", "**bold**", "cluster"]
    assert list(read(",".join(names) + "\n1,2,3,4,5,6,7\n2,3,4,5,6,7,9\n").frame) == names


def test_repeated_and_absent_names_become_unique():
    table = read("a,a,a (2),,x4\n1,2,3,4,5\n6,7,8,9,0\n")
    assert list(table.frame) == ["a", "a (3)", "a (2)", "x4 (2)", "x4"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("t;v\n1;20,5\n2;21\n", [20.5, 21]),
        ("t,v\n1,3\n2,?\n3,5\n", [3, None, 5]),
        ("t,v\n1,3\n2,\n3,NA\n4,inf\n5, \n6,#DIV/0!\n7,5\n", [3, None, None, None, None, None, 5]),
        ('t,v\n1,"1,234.50"\n2,7\n', [1234.5, 7]),
        ("t;v\n1;1.234,50\n2;1.000.000\n", [1234.5, 1e6]),
        ("t;v\n1;1 234,5\n2;12\u202f000\n", [1234.5, 12000]),
        ("t;v\n1;1'234.5\n2;7\n", [1234.5, 7]),
        ('t,v\n1,"12,34,567"\n2,7\n', [1234567, 7]),
        ('t,v\n1,"$1,200.00"\n2,-$3.50\n3,($4.00)\n', [1200, -3.5, -4]),
        ("t;v\n1;12,5 %\n2;7 %\n", [12.5, 7]),
        ("t,v\n1,−5\n2,１２\n3,+1e3\n4,.5\n5,200-\n", [-5, 12, 1000, 0.5, -200]),
        ('v\n"1,234.5"\n"2,000.25"\n3\n', [1234.5, 2000.25, 3]),
    ],
)
def test_numbers_stay_numbers(text, values):
    table = read(text)
    assert column(table, "v") == values
    assert table.kinds["v"] is Kind.NUMBER
    assert not table.notes


@pytest.mark.parametrize(
    ("text", "default", "other", "then"),
    [
        ("t\tv\n1\t1,234\n2\t950\n", 1234, ",", 1.234),
        ("t;v\n1;1,234\n2;950\n", 1.234, ".", 1234),
        ("t;v\n1;1.234\n2;950\n", 1.234, ",", 1234),
    ],
)
def test_a_doubtful_mark_is_named_and_can_be_chosen(text, default, other, then):
    table, chosen = read(text), read(text, decimal=other)
    assert (column(table, "v"), column(chosen, "v")) == ([default, 950], [then, 950])
    assert f"“{text.splitlines()[1][2:]}” in “v”" in notes(table)
    assert not chosen.notes
    assert chosen.digest != table.digest


def test_one_column_of_decimal_commas_is_doubtful():
    text = "v\n1,5\n2,25\n3,5\n"
    assert "choose no separator" in notes(read(text))
    assert column(read(text, separator=""), "v") == [1.5, 2.25, 3.5]


def test_another_column_or_one_far_row_settles_the_mark():
    assert column(read("t;v\n0,5;1.234\n2;950\n"), "v") == [1234, 950]
    table = read("t\tv\n" + "1\t1,234\n" * 20_000 + "2\t0,5\n")
    assert (table.frame["v"].iloc[0], table.decimal, table.notes) == (1.234, ",", ())


def test_a_remark_among_numbers_is_missing_but_named_and_kept_for_export():
    table = read("t,v\n" + "".join(f"{t},{t / 2}\n" for t in range(30)) + "30,about 7\n")
    assert column(table, "v")[-2:] == [14.5, None]
    assert table.written["v"].tolist()[-2:] == [14.5, "about 7"]
    assert "“about 7”" in notes(table)


def test_a_grade_among_small_numbers_makes_categories():
    table = read("t,v\n" + "1,0\n2,1\n3,2\n" * 10 + "4,3+\n" * 3)
    assert set(table.frame["v"]) == {"0", "1", "2", "3+"}
    assert "“3+”" in notes(table)


def test_a_separator_at_the_end_of_each_row_shifts_nothing():
    table = read("x,y,z\n10,20,30,\n11,21,31,\n")
    assert table.frame.to_dict("list") == {"x": [10, 11], "y": [20, 21], "z": [30, 31]}


def test_row_names_from_r_get_their_own_column():
    table = read('"mpg" "cyl"\n"Mazda RX4" 21 6\n"Datsun 710" 22.8 4\n"Valiant" 18.1 6\n')
    assert table.frame.iloc[0].to_dict() == {"x1": "Mazda RX4", "mpg": 21, "cyl": 6}
    assert "one name short" in notes(table)


def test_one_gap_among_many_long_names_is_found():
    table = read("city,v\n" + "Amsterdam,1\nRotterdam,2\n" * 6000 + "NULL,3\n")
    assert table.frame["city"].isna().sum() == 1


def test_na_and_none_among_words_are_categories():
    table = read("region,v\nEU,1\nNA,2\nAPAC,3\nNone,4\n,5\n?,6\n")
    assert column(table, "region") == ["EU", "NA", "APAC", "None", None, None]


@pytest.mark.parametrize(
    ("encoding", "shown", "words"),
    [
        ("gbk", "gb18030", ["性别", "男", "女"]),
        ("cp932", "cp932", ["都市の名前", "東京", "大阪"]),
        ("cp1252", "cp1252", ["Größe", "Köln", "café"]),
        ("cp1252", "cp1252", ["Straße und Größe", "München – Süd", "Düsseldorf „Königsallee“"]),
        ("cp1251", "cp1251", ["Город проживания", "Москва", "Нижний Новгород"]),
        ("utf-16-le", "utf_16_le", ["city", "Köln", "Oslo"]),
        ("utf-16", "utf_16", ["城市", "Köln", "北京"]),
        ("utf-8-sig", "utf_8", ["城市", "Köln", "北京"]),
        ("utf-8", "utf_8", ["Baë Lürî-Foçgövü", "5 €", "°C"]),
    ],
)
def test_encodings(encoding, shown, words):
    table = read(f"{words[0]},v\n{words[1]},1\n{words[2]},2\n".encode(encoding))
    assert [table.frame.columns[0], *table.frame.iloc[:, 0]] == words
    assert table.encoding == shown


def test_an_encoding_can_be_chosen():
    data = "臺北,v\n1,2\n3,4\n".encode("big5")
    assert list(read(data, encoding="big5").frame) == ["臺北", "v"]
    with pytest.raises(UserError, match="encoding UTF-8"):
        read(data, encoding="utf_8")


@pytest.mark.parametrize(
    ("text", "dropped"),
    [
        ("Survey of 2024\n\n" + CLEAN, 2),
        ("Survey,,\n,,\n" + CLEAN + ",,\n,,\n", 4),
        ("Exported:,2024-05-01\nRows:,5\n\n" + CLEAN, 3),
        ("# made by a script, on a Monday\n" + CLEAN, 1),
        ("sep=;\n" + CLEAN.replace(",", ";"), 1),
        ("```csv\n" + CLEAN + "```\n", 2),
        (",Body,Body\n" + CLEAN, 1),
        (CLEAN.replace("weight\n", "weight\n,m,kg\n"), 1),
        (CLEAN.replace("weight\n", "weight\n,-,-\n"), 1),
        (CLEAN.replace("Lima", "\n  \nLima"), 2),
        (CLEAN.replace("Lima", "Second wave,,\ncity,height,weight\nLima"), 2),
        (CLEAN + "Source: our survey,,\n* in spring,,\n", 2),
        (CLEAN + ",,\n1,Measured without shoes,\nNote:,provisional,\n", 3),
        (CLEAN + "All heights were measured in the morning.,,\n", 1),
        (CLEAN + ",8.57,358\n", 1),
        (CLEAN + "Everyone,8.57,358\n", 1),
        ("# short\n" * 30 + CLEAN, 30),
        ("% made by a script, on a Monday, in May\n" * 300 + CLEAN, 300),
        ("".join(f"Sensor {n} was checked{', twice' * (n % 50 == 1)}\n" for n in range(150)) + CLEAN, 150),
        (CLEAN.replace("weight\n", "weight\nHome town,How tall?,How heavy?\nQID1,QID2,QID3\n"), 2),
        (CLEAN + "Total,8.57,358\n", 1),
        (CLEAN + ",,\nSource: our survey,,\n", 2),
        ("".join(f",{line.replace(',', ',,', 1)},\n" for line in CLEAN.splitlines()), 0),
        (CLEAN.replace(",", " , ").replace("Oslo", " Oslo\xa0"), 0),
        (CLEAN.replace("\n", "\r"), 0),
        (CLEAN.replace("\n", "\r\r\n"), 6),
        (CLEAN.rstrip(), 0),
        (CLEAN.replace(",", "::"), 0),
        ("  " + CLEAN.replace(",", "    ").replace("\n", " \n  "), 0),
        ("The second run of May\n" + CLEAN.replace(",", " ") + "# that is all for today\n", 2),
        (CLEAN.replace(",", "\t").replace("Oslo\t", "Oslo\t\t"), 0),
    ],
)
def test_clutter_changes_nothing_and_is_counted(text, dropped):
    table = read(text)
    pd.testing.assert_frame_equal(table.frame, read(CLEAN).frame)
    assert table.lines_dropped == dropped == sum(reason.values["count"] for reason in table.dropped)


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
def test_spaces_in_every_row_do_not_beat_the_separator_of_the_header(separator):
    rows = "".join(f"Wed Dec 15 04:30:{n + 10} +0000 2021{separator}{n / 2}\n" for n in range(30))
    table = read(f"when{separator}x\n{rows}")
    assert (list(table.frame), len(table.frame)) == (["when", "x"], 30)


def test_an_empty_cell_between_tabs_is_missing():
    assert column(read("Title\na\tb\tc\n1\t\t3\n4\t5\t6\n7\t8\t9\n"), "b") == [None, 5, 8]


def test_quoted_cells_keep_their_separators_and_line_breaks():
    table = read('n, text\n1, "a, b"\n2, "say ""hi"""\n3, "two\nlines"\n')
    assert column(table, "text") == ["a, b", 'say "hi"', "two\nlines"]


def test_uneven_lines_are_named():
    table = read(CLEAN + "Paris, France,1.7,70\nBern,1.6\n")
    assert column(table, "weight") == [60, 72, 55, 81, 90, None]
    assert "more than 3 cells are left out: 1, the first being line 7" in notes(table)
    assert "too few cells: 1, the first being line 8" in notes(table)


def test_a_record_with_only_its_name_is_kept():
    assert column(read(CLEAN.replace("Lima", "Bern,,\nLima")), "city")[3] == "Bern"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1.5,2,a\n2.5,3,b\n", ["x1", "x2", "x3"]),
        ("?,2,a\n2.5,3,b\n3.5,4,a\n", ["x1", "x2", "x3"]),
        ("about 2,0.5\n2.5,3\n3.5,4\n4.5,1\n", ["x1", "x2"]),
        ("1,2,3\n4,1,2\n5,5,1\n", ["x1", "x2", "x3"]),
        ("red,small\nblue,big\nred,big\n", ["x1", "x2"]),
        ("colour,size\nblue,big\nred,big\nred,small\n", ["colour", "size"]),
        ("country,2019,2020\nPeru,1.5,2\nChad,3,4\n", ["country", "2019", "2020"]),
        ("0,1,2\n0.5,1.5,2.5\n3.5,4.5,5.5\n", ["0", "1", "2"]),
        (",31,7\nann,4,\nbob,,5\n", ["x1", "31", "7"]),
        ("user,7,31,50\n1,4,,2\n2,,5,3\n", ["user", "7", "31", "50"]),
        (",milk,tea\n0,True,False\n1,False,False\n2,True,True\n", ["x1", "milk", "tea"]),
        (",kind\n0,red\n1,blue\n2,red\n", ["x1", "kind"]),
        (",red,big\n1.5,blue,big\n2.5,red,small\n", ["x1", "x2", "x3"]),
        ("# x y\n1.5 2\n2.5 3\n3.5 1\n", ["x", "y"]),
        ("#,y\n1,2\n2,3\n3,1\n", ["#", "y"]),
        ("# of rooms,y\n1,2\n2,3\n3,1\n", ["# of rooms", "y"]),
        ('"","x"\n"1",4\n"2",3\n"3",4\n', ["x1", "x"]),
        ("#ff0000,1.5\n#00ff00,2.5\n#0000ff,3\n", ["x1", "x2"]),
        ("length\n1.5\n2.5\n", ["length"]),
        ("body mass\n1.5\n2.5\n3.5\n", ["body mass"]),
    ],
)
def test_header(text, names):
    table = read(text)
    assert list(table.frame) == names
    assert len(table.frame) == text.count("\n") - table.header


def test_each_detection_can_be_overridden():
    assert list(read("1,2\n3,4\n5,6\n", header=True).frame) == ["1", "2"]
    assert column(read("a,b\nc,d\ne,f\n", header=False), "x1") == ["a", "c", "e"]
    assert read(CLEAN, skip=2).frame.iloc[0].tolist() == ["Rome", 1.75, 72]
    assert column(read("1,5\n2,25\n", separator=""), "x1") == [1.5, 2.25]
    assert read("a|b,c\n1|2,3\n4|5,6\n", separator="|").frame.columns[1] == "b,c"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b",,\n,,\n", "empty"),
        (b"a,b,c\n", "no rows"),
        (b"a,b,c\n1,2,3\n", "only one row"),
        (b"1,2,3", "only one row"),
        (b"a\n7\n7\n7\n", "constant"),
        (b"%PDF-1.7\n1 0 obj\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0", "PNG"),
        (b'[{"a": 1}, {"a": 2}]', "JSON"),
        (b"SQLite format 3\0", "SQLite"),
        (b"RDX3\nX\n", "holds R data"),
        (b"+1 1:0.7 2:1.5 3:1\n-1 1:0.5 2:-1.5\n", "LIBSVM"),
        (b"<!DOCTYPE html><html>", "HTML"),
        (np.random.default_rng(0).bytes(5000), "not text"),
        (b'a,b\n1,x\n2,"y\n3,z\n4,w\n', "line 3 is never closed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_refused_with_its_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        read(data)


def test_limits_are_named():
    with pytest.raises(UserError, match="50 MB"):
        read(b"1" * (50 * 1024 * 1024 + 1))
    with pytest.raises(UserError, match="500,000"):
        read(b"a\n" + b"1\n2\n" * 250_000 + b"3\n")
    with pytest.raises(UserError, match="limit of 10"):
        read_table(b'"a",1\n' * 2000, "table.csv", max_rows=10)
    with pytest.raises(UserError, match="25,001 columns"):
        read(b"1," * 25_000 + b"1\n" + b"2," * 25_000 + b"2\n")
    with pytest.raises(UserError, match="50,000,000 cells"):
        read(b"1," * 999 + b"1\n" + b"\n" * 100_000)


def test_a_table_at_the_limits_is_read():
    assert read(b"a\n" + b"1\n2\n" * 250_000).frame.shape == (500_000, 1)
    assert read(b"1," * 1200 + b"1\n" + b"2," * 1200 + b"2\n").frame.shape == (2, 1201)
    assert len(read_table(b"1\n2\n" * 300_000, "ratings.dat", max_rows=600_000).frame) == 600_000


def test_lines_within_cells_do_not_count_as_rows():
    rows = b"".join(b'%d,"%s"\n' % (n, b"line\n" * 200 * (n > 70)) for n in range(80))
    assert len(read_table(b"n,text\n" + rows, "table.csv", max_rows=80).frame) == 80


def test_a_table_can_be_edited_and_sent_to_a_worker():
    table = pickle.loads(pickle.dumps(read(CLEAN)))
    assert table.digest == read(CLEAN).digest
    for frame in (table.frame, read(CLEAN).frame):
        frame.loc[0, "height"] = 2.0
        assert frame.loc[0, "height"] == 2
    assert table.written.loc[0, "height"] == 1.5


def test_apostrophes_and_backslashes_within_quotes_are_text():
    cell = "'it' \"is\" [a].b \\x"
    frame = pd.DataFrame({"n": np.arange(40) / 4, cell: np.arange(40) / 8, "kind": ["plain", cell] * 20})
    assert read_table(frame.to_csv(index=False).encode(), "quotes.csv").frame.to_dict("list") == frame.to_dict("list")


def test_utf8_is_found_however_late_the_first_accent_is():
    assert read("n,city\n" + "1,Paris\n" * 150_000 + "2,Köln\n").frame["city"].iloc[-1] == "Köln"
