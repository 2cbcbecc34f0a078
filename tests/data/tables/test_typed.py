"""Files that declare their columns."""

import datetime
import io

import pandas as pd
import pyreadstat
import pytest

from lib.data.tables import read_table
from lib.data.tables.new_rows import read_like
from lib.errors import UserError

ARFF = """% A remark, with a comma
@RELATION\t'our trees'
@attribute\t'trunk width'\treal
@ATTRIBUTE rings integer [1, 99]
@attribute seen date "yyyy-MM-dd"
@attribute class{0,1}
@attribute soil { 'wet clay', Löß }

@data
1.234, 7.5, 2024-05-01, 1, 'wet clay'
% Another remark
?,8,2024-05-02,0,Löß
{0 2.5, 2 2024-05-03, 4 Löß}
"""


def cells(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_arff(encoding, end):
    table = read_table(ARFF.replace("\n", end).encode(encoding), "trees.txt")
    assert cells(table) == {
        "trunk width": [1.234, None, 2.5],
        "rings": [7.5, 8, 0],
        "seen": ["2024-05-01", "2024-05-02", "2024-05-03"],
        "class": ["1", "0", "0"],
        "soil": ["wet clay", "Löß", "Löß"],
    }
    assert list(table.kinds.values()) == ["number", "number", "date", "category", "category"]
    assert (table.declared_target, table.notes) == ("class", ())


def test_a_bad_arff_file_is_refused_with_its_cause():
    with pytest.raises(UserError, match=r"Row “\?,8,2024-05-02,3,Löß”"):
        read_table(ARFF.replace("02,0", "02,3").encode(), "trees.arff")
    with pytest.raises(UserError, match="attributes cannot be read"):
        read_table(ARFF.replace("real", "relational").encode(), "trees.arff")


def test_spss(tmp_path):
    frame = pd.DataFrame({"age": [31.5, 98, 40], "sex": [1, 2, 1], "mood": [1, 3, 5], "zone": [1, 2, 2]})
    pyreadstat.write_sav(
        frame.assign(seen=datetime.date(2024, 5, 1)),
        tmp_path / "survey.sav",
        column_labels={"age": "How old are you?"},
        variable_value_labels={"sex": {1: "female", 2: "male"}, "mood": {1: "low", 5: "high"}, "age": {98: "refused"}},
        missing_ranges={"age": [98]},
        variable_measure={"zone": "nominal"},
    )
    table = read_table((tmp_path / "survey.sav").read_bytes(), "survey.sav")
    assert cells(table) == {
        "age": [31.5, None, 40],
        "sex": ["female", "male", "female"],
        "mood": [1, 3, 5],
        "zone": ["1", "2", "2"],
        "seen": ["2024-05-01"] * 3,
    }
    assert table.descriptions == {"age": "How old are you?"}


FRAME = pd.DataFrame(
    {
        "id": [10**15 + 1.0, 10**15 + 2.0, 10**15 + 3.0],
        "size": [1.234, None, 2.5],
        "kind": pd.Categorical(["oak", "ash", "oak"]),
        "seen": pd.to_datetime(["2024-05-01 00:00", "2024-05-02 13:30", None]),
    }
)
WRITERS = {
    "Stata 114": lambda frame, file: frame.to_stata(file, write_index=False, version=114),
    "Stata 118": lambda frame, file: frame.to_stata(file, write_index=False, version=118),
    "Parquet": lambda frame, file: frame.to_parquet(file),
}


def written(frame, format):
    file = io.BytesIO()
    WRITERS[format](frame, file)
    return file.getvalue()


@pytest.mark.parametrize("format", WRITERS)
def test_what_pandas_writes(format):
    data = written(FRAME, format)
    table = read_table(data, "trees")
    assert table.written["id"].tolist() == ["1000000000000001", "1000000000000002", "1000000000000003"]
    assert cells(table) | {"id": None} == {
        "id": None,
        "size": [1.234, None, 2.5],
        "kind": ["oak", "ash", "oak"],
        "seen": ["2024-05-01", "2024-05-02 13:30:00", None],
    }
    assert cells(read_like(data, "new", table)) == cells(table)
    with pytest.raises(UserError, match="limit of 2"):
        read_table(data, "trees", max_rows=2)
    with pytest.raises(UserError, match="cut short"):
        read_table(data[: len(data) // 2], "trees")


def test_parquet_columns_of_other_types():
    frame = pd.DataFrame({"tags": [[1], [2]], "took": pd.to_timedelta([90, 30], "s"), "ok": [True, False]}, [7, 3])
    table = read_table(written(frame.assign(code=pd.Categorical([1, 2]), nothing=None), "Parquet"), "a.parquet")
    assert (cells(table)["took"], cells(table)["ok"]) == ([90, 30], ["true", "false"])
    assert "left out: tags" in str(table.notes[0])


@pytest.mark.parametrize(
    "header",
    [
        "size\tkind\tplot\tsoil\ncontinuous\tdiscrete\tc\tclay sand\n\tclass\tmeta\t\n",
        "size\tkind\tplot\tsoil\nc\td\tc\td\n\tc\tm\t\n",
        "C#size\tcD#kind\tmC#plot\tD#soil\n",
    ],
)
def test_orange(header):
    table = read_table((header + "1.5\t0\t7\tclay\n2.5\t1\t3\tsand\n?\t1\t4\tclay\n").encode(), "trees.tab")
    assert table.kinds == {"size": "number", "kind": "category", "plot": "identifier", "soil": "category"}
    assert (cells(table)["size"], table.declared_target) == ([1.5, 2.5, None], "kind")
