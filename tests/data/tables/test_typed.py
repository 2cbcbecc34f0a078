"""Files that declare their columns."""

import datetime
import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from lib.data import limits
from lib.data.tables import Options, read_table
from lib.data.tables.new_rows import read_like
from lib.data.tables.typed import statistical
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
    with pytest.raises(UserError, match="attributes cannot be read"):
        read_table(ARFF.replace("{0,1}", "{}").encode(), "trees.arff")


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
    assert cells(read_table(parquet({"a.b": [1.5, 2], "a": [{"b": 1}, {"b": 2}]}), "a.parquet")) == {"a.b": [1.5, 2]}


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


def saved(tmp_path, suffix, frame, **options):
    {"sav": pyreadstat.write_sav, "dta": pyreadstat.write_dta}[suffix](frame, tmp_path / "file", **options)
    return (tmp_path / "file").read_bytes()


def parquet(columns, **options):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, **options)
    return file.getvalue()


MAY = (datetime.date(2024, 5, 1) - datetime.date(1582, 10, 14)).days * 86_400


@pytest.mark.parametrize(
    ("suffix", "form", "stored", "wanted"),
    [
        ("sav", "TIME8", [93_600, 60], [93_600, 60]),
        ("sav", "DTIME11", [3600, 180_000], [3600, 180_000]),
        ("sav", "TIME8", [48_600, 60_000], ["13:30:00", "16:40:00"]),
        ("sav", "MOYR8", [MAY, MAY + 31 * 86_400], ["2024-05-01", "2024-06-01"]),
        ("sav", "QYR8", [MAY - 30 * 86_400, MAY + 61 * 86_400], ["2024-04-01", "2024-07-01"]),
        ("sav", "DATETIME20", [MAY + 48_600, MAY], ["2024-05-01 13:30:00", "2024-05-01"]),
        ("sav", "DATE11", [MAY, 1e13], ["2024-05-01", None]),
        ("sav", "DATE11", [MAY, 1e300], ["2024-05-01", None]),
        ("dta", "%td", [23_497, -1], ["2024-05-01", "1959-12-31"]),
        ("dta", "%tdDD/NN/CCYY", [23_497, 1e9], ["2024-05-01", None]),
        ("dta", "%tw", [3329, -1], ["2024-01-08", "1959-12-24"]),
        ("dta", "%tm", [772, -1], ["2024-05-01", "1959-12-01"]),
        ("dta", "%tq", [257, 0], ["2024-04-01", "1960-01-01"]),
        ("dta", "%th", [129, 0], ["2024-07-01", "1960-01-01"]),
        ("dta", "%ty", [2024, 1950], ["2024-01-01", "1950-01-01"]),
        ("dta", "%tcHH:MM", [48_600_000, 60_000_000], ["13:30:00", "16:40:00"]),
    ],
)
def test_what_spss_and_stata_store_as_numbers(tmp_path, suffix, form, stored, wanted):
    frame = pd.DataFrame({"v": [*stored, None], "n": [1.5, 2, 7]}, dtype=float)
    table = read_table(saved(tmp_path, suffix, frame, variable_format={"v": form}), "a")
    assert cells(table)["v"] == [*wanted, None]
    assert ("not dates" in " ".join(map(str, table.notes))) == (None in wanted)


def test_old_timestamps_and_half_floats_in_parquet():
    ends = pa.array([datetime.datetime(2024, 5, 1), datetime.datetime(9999, 12, 31)], pa.timestamp("ms"))
    data = parquet(
        {"end": ends, "size": np.float16([1.5, 2])}, use_deprecated_int96_timestamps=True, store_schema=False
    )
    table = read_table(data, "a.parquet")
    assert (cells(table), table.kinds["end"]) == ({"end": ["2024-05-01", "9999-12-31"], "size": [1.5, 2]}, "date")


@pytest.mark.parametrize(
    ("form", "cell", "wanted"),
    [
        ('"dd/MM/yyyy"', "03/04/2024", "2024-04-03"),
        ("yy-MM-dd", "03-04-05", "2003-04-05"),
        ("'ddMMyyyy HHmm'", "'03042024 1330'", "2024-04-03 13:30:00"),
        ("\"yyyy-dd-MM'T'HH:mm:ssZ\"", "2024-03-04T13:30:00+0200", "2024-04-03 13:30:00"),
        ('"d MMM yyyy h:mm a"', '"3 Apr 2024 1:30 PM"', "2024-04-03 13:30:00"),
        ("", "2024-04-03T13:30:00", "2024-04-03T13:30:00"),
    ],
)
def test_an_arff_date_is_read_in_its_declared_format(form, cell, wanted):
    text = f"@relation a\n@attribute seen date {form}\n@attribute n real\n@data\n{cell},1.5\n?,2\n"
    table = read_table(text.encode(), "a.arff")
    assert (cells(table)["seen"], table.notes) == ([wanted, None], ())


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_values_labelled_as_refusals_are_missing(tmp_path, suffix):
    scale = [0, 1, 2, 4, 5, 7, 9, 10]
    frame = pd.DataFrame({"trust": [*scale, 77, 88], "mut": [*scale, -2, 98], "age": [*range(40, 49), 99]})
    labels = {
        "trust": {0: "None at all", 10: "Complete", 77: "Refusal", 88: "Don't know"},
        "mut": {0: "gar nicht", 10: "sehr", -2: "verweigert", 98: "weiß nicht"},
        "age": {99: "99 or older"},
        "voted": {1: "Yes", 2: "No", 3: "Refused"},
    }
    data = saved(tmp_path, suffix, frame.assign(voted=[1, 2] * 4 + [1, 3]), variable_value_labels=labels)
    table = read_table(data, "survey")
    assert cells(table)["trust"] == cells(table)["mut"] == [*scale, None, None]
    assert (cells(table)["age"][-1], cells(table)["voted"][-2:]) == (99, ["Yes", None])
    assert "In “trust”, 77, 88 is taken to mean “missing” (cells: 2)." in map(str, table.notes)
    assert cells(read_table(data, "survey", Options(keep=("trust",))))["trust"][-1] == 88
    assert cells(read_like(b"trust,age\n77,40\n", "new.csv", table))["trust"] == [None]


def long_strings(version):
    file = io.BytesIO()
    pd.DataFrame({"text": ["x" * 3000, "y"] * 500}).to_stata(file, write_index=False, version=version)
    return file.getvalue()


TEXTS = {"text": ["x" * 3000, "x" * 3000 + "y"] * 500}
SPARSE = "@relation a\n{}@data\n" + "{{0 1}}\n{{}}\n" * 500
SWELLING = {
    "a dictionary": lambda _folder: parquet(TEXTS),
    "shared prefixes": lambda _folder: parquet(TEXTS, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"),
    "runs of numbers": lambda _folder: parquet({f"c{at}": [1, 2] * 500 for at in range(100)}),
    "sparse rows": lambda _folder: SPARSE.format("".join(f"@attribute c{n} real\n" for n in range(100))).encode(),
    "an implied label": lambda _folder: SPARSE.format(f"@attribute c {{{'x' * 3000},1}}\n").encode(),
    "compressed SPSS": lambda folder: saved(folder, "sav", pd.DataFrame(TEXTS), compress=True),
    "long labels": lambda folder: saved(
        folder,
        "dta",
        pd.DataFrame({"v": [1, 2] * 500}),
        variable_value_labels={"v": {1: "x" * 3000, 2: "y"}},
    ),
    "long strings, Stata 13": lambda _folder: long_strings(117),
    "long strings, Stata 14": lambda _folder: long_strings(118),
}


@pytest.mark.parametrize("name", SWELLING)
def test_a_small_file_counts_with_all_that_it_stands_for(name, tmp_path, monkeypatch):
    data = SWELLING[name](tmp_path)
    assert len(data) < 100_000
    assert len(read_table(data, "a").frame) == 1000
    monkeypatch.setattr(limits, "MAX_TYPED_BYTES", limits.MEGABYTE)
    with pytest.raises(UserError, match="Unpacked, the file is larger than the limit of 1 MB"):
        read_table(data, "a")


@pytest.mark.parametrize(("suffix", "options"), [("sav", {}), ("sav", {"compress": True}), ("dta", {})])
def test_a_file_that_is_read_in_blocks_comes_out_whole(suffix, options, tmp_path, monkeypatch):
    frame = pd.DataFrame({"n": np.arange(50) / 4, "text": [f"row {n}" for n in range(50)], "m": -np.arange(50) / 2})
    monkeypatch.setattr(statistical, "CELLS_AT_ONCE", 100)
    monkeypatch.setattr(statistical, "_TEXT_BYTES_AT_ONCE", 100)
    assert cells(read_table(saved(tmp_path, suffix, frame, **options), "a")) == frame.to_dict("list")


def test_arff_labels_of_several_words_need_no_quotes():
    head = "@relation a\n@attribute n real\n@attribute soil {wet clay, 'dry, fine sand',loam}\n@data\n"
    table = read_table(f"{head}1, wet clay\n2,'dry, fine sand'\n5,loam\n".encode(), "a.arff")
    assert cells(table)["soil"] == ["wet clay", "dry, fine sand", "loam"]
