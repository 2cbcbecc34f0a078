"""Kinds of column: detecting them, and changing them."""

import numpy as np
import pandas as pd
import pytest

from lib.data.columns import from_frame, hours, with_kinds
from lib.data.model import Kind
from lib.data.tables import ReadTable, read_table
from lib.errors import UserError
from tests.shared import shared

ROWS = 60
COUNT = np.arange(1, ROWS + 1)
SCATTERED = np.random.default_rng(0).choice(900_000, ROWS, replace=False) + 100_000


def kind_of(name, values, others=2, header=True):
    frame = pd.DataFrame({name: np.resize(values, ROWS)})
    for other in range(others):
        frame[f"other {other}"] = np.sin(COUNT + other)
    table = read_table(frame.to_csv(index=False, header=header).encode(), "table.csv")
    return next(iter(table.kinds.values()))


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("counter", COUNT, Kind.IDENTIFIER),
        ("", SCATTERED, Kind.IDENTIFIER),
        ("CustomerID", SCATTERED[:50], Kind.IDENTIFIER),
        ("Sample code number", SCATTERED, Kind.IDENTIFIER),
        ("学号", SCATTERED, Kind.IDENTIFIER),
        ("account", [f"{number:08}" for number in SCATTERED], Kind.IDENTIFIER),
        ("card", [str(10**18 + number) for number in COUNT], Kind.IDENTIFIER),
        ("comment", [f"remark {number}" for number in COUNT[:45]], Kind.IDENTIFIER),
        ("salary", SCATTERED, Kind.NUMBER),
        ("amount paid", SCATTERED, Kind.NUMBER),
        ("day", COUNT, Kind.NUMBER),
        ("length", SCATTERED / 7, Kind.NUMBER),
        ("class_id", [1, 2, 3], Kind.NUMBER),
        ("bought", [0, 1], Kind.NUMBER),
        ("month", ["01", "02", "12"], Kind.NUMBER),
        ("branch", ["001", "002"], Kind.CATEGORY),
        ("species name", ["setosa", "virginica"], Kind.CATEGORY),
        ("ok", [True, False], Kind.CATEGORY),
        ("at", ["13:35", "7:05"], Kind.TIME),
        ("at", ["18.00.00", "10.00.00"], Kind.TIME),
        ("at", ["1:30 PM", "11 am"], Kind.TIME),
        ("on", ["2024-05-01", "2024-05-02T13:30:00Z"], Kind.DATE),
        ("on", ["07/26/05", "10.03.2004", "1 Mar 2024", "March 3, 2024", "2024年5月1日"], Kind.DATE),
    ],
)
def test_kind(name, values, kind):
    assert kind_of(name, values) is kind


def test_counting_up_beside_one_other_column_is_an_axis():
    assert kind_of("counter", COUNT, others=1) is Kind.NUMBER
    assert kind_of("", COUNT, others=1, header=False) is Kind.NUMBER


def test_without_a_header_long_codes_are_ids_and_round_prices_are_not():
    assert kind_of("", SCATTERED, header=False) is Kind.IDENTIFIER
    assert kind_of("", SCATTERED.round(-2), header=False) is Kind.NUMBER


@pytest.mark.parametrize(
    ("name", "identifiers"),
    [
        ("titanic.csv", ["PassengerId", "Name", "Ticket", "Cabin"]),
        ("Social_Network_Ads.csv", ["User ID"]),
        ("Mall_Customers.csv", ["CustomerID"]),
        ("Telco-Customer-Churn.csv", ["customerID"]),
        ("Advertising.csv", ["x1"]),
        ("breast-cancer-wisconsin.data", ["x1"]),
        ("watermelon3_utf8bom.csv", ["编号"]),
        ("wholesale.csv", []),
        ("california_housing.csv", []),
    ],
)
def test_identifiers_of_real_tables(name, identifiers):
    table = read_table(shared(f"tables/{name}").read_bytes(), name)
    assert [column for column, kind in table.kinds.items() if kind is Kind.IDENTIFIER] == identifiers


def test_hours():
    readable = {"13:35": 13 + 35 / 60, "13:30:00": 13.5, "18.00.00": 18, "1:30 PM": 13.5, "12:15 am": 0.25}
    readable |= {"12 p.m.": 12, "下午3:30": 15.5, "24:00": 0, "0:00:36": 0.01}
    np.testing.assert_allclose(hours(pd.Series([*readable] * 2)), [*readable.values()] * 2)
    assert np.isnan(hours(pd.Series([None, "25:00", "13:60", "18.30", "7", "13:00 AM", "noon"]))).all()


@pytest.fixture
def table():
    text = "id;grade;size;note\n007;1;1,5;a\n012;2;big;b\n020;;small;a\n031;2;huge;b\n"
    return read_table(text.encode(), "table.csv")


def test_an_id_is_a_number_in_the_frame_and_keeps_its_zeros_for_export(table):
    assert table.frame["id"].tolist() == [7, 12, 20, 31]
    assert table.written["id"].tolist() == ["007", "012", "020", "031"]


def test_changing_kinds(table):
    changed = with_kinds(table, {"grade": Kind.CATEGORY, "size": Kind.NUMBER, "id": Kind.CATEGORY})
    assert changed.frame["grade"].fillna("gap").tolist() == ["1", "2", "gap", "2"]
    assert changed.frame["size"].fillna(-1).tolist() == [1.5, -1, -1, -1]
    assert changed.frame["id"].tolist() == ["007", "012", "020", "031"]
    assert changed.written["size"].tolist() == [1.5, "big", "small", "huge"]
    assert isinstance(changed, ReadTable)
    assert len({table.digest, changed.digest, with_kinds(table, {"grade": Kind.CATEGORY}).digest}) == 3
    assert (table.kinds["grade"], table.frame["grade"].iloc[0]) == (Kind.NUMBER, 1)
    assert with_kinds(table, {"grade": Kind.NUMBER}) is table


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"note": Kind.NUMBER}, "“note” cannot be a number.*“a”"),
        ({"grade": Kind.TIME}, "“grade” cannot be a time of day"),
        ({"absent": Kind.DATE}, "no column “absent”"),
    ],
)
def test_an_impossible_change_is_refused(table, changes, cause):
    with pytest.raises(UserError, match=cause):
        with_kinds(table, changes)


def test_from_frame():
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5], "label": [0, 1, 0], 7: ["a", None, "b"]}, index=[5, 6, 9])
    table = from_frame(frame, "sample", {"label": Kind.CATEGORY})
    assert table.kinds == {"x": Kind.NUMBER, "label": Kind.CATEGORY, "7": Kind.CATEGORY}
    assert table.frame.loc[2].tolist() == [2.5, "0", "b"]
    assert table.frame["7"].isna().tolist() == [False, True, False]
    assert table.digest == from_frame(frame.copy(), "sample", {"label": Kind.CATEGORY}).digest
    others = [frame, frame.assign(x=[0.5, 1.5, 2.6]), frame.rename(columns={"x": "y"})]
    assert len({table.digest, *(from_frame(other, "sample").digest for other in others)}) == 4
