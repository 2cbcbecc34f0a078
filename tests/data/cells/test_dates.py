"""Reading dates."""

import numpy as np
import pandas as pd
import pytest

from lib.data.cells import dates
from lib.data.columns import with_kinds
from lib.data.model import Kind
from lib.data.tables import Options, read_table
from lib.data.tables.new_rows import read_like
from lib.errors import UserError

MOMENTS = pd.Series(np.datetime64("1995-01-01") + np.random.default_rng(0).integers(0, 10**9, 80).astype("m8[s]"))


@pytest.mark.parametrize(
    ("form", "unit"),
    [
        ("%Y-%m-%d", "D"),
        ("%Y-%m-%d %H:%M:%S", "s"),
        ("%Y-%m-%dT%H:%M:%S+02:00", "s"),
        ("%Y/%m/%d %H:%M", "m"),
        ("%d/%m/%Y", "D"),
        ("%m/%d/%y %I:%M %p", "m"),
        ("%d.%m.%Y %H.%M.%S", "s"),
        ("%d %b %Y", "D"),
        ("%d-%b-%y", "D"),
        ("%A, %B %d, %Y %H:%M", "m"),
        ("%a, %d %b %Y", "D"),
        ("%Y年%m月%d日", "D"),
        ("%Y年%m月", "M"),
        ("%Y-%m", "M"),
        ("%m/%Y", "M"),
        ("%b-%y", "M"),
    ],
)
def test_each_spelling_gives_the_moment_back(form, unit):
    found = dates.parse(pd.Series([*MOMENTS.dt.strftime(form), None, "soon"]))
    np.testing.assert_array_equal(found[:-2], MOMENTS.to_numpy().astype(f"M8[{unit}]"))
    assert np.isnat(found[-2:]).all()


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["03/04/2024", "13/04/2024"], "2024-04-03"),
        (["03/04/2024", "03/14/2024"], "2024-03-04"),
        (["01/02/2024", "01/03/2024"], "2024-01-02"),
        (["01/12/2023", "01/01/2024"], "2023-12-01"),
        (["03.04.2024", "05.06.2024"], "2024-04-03"),
        (["03/04/2024", "05/06/2024"], "2024-03-04"),
        (["2024-03-04T10:00:00Z", "13/04/2024"], "2024-03-04"),
        (["2024-02-30", "2024-02-28"], "NaT"),
        ([None, None], "NaT"),
    ],
)
def test_the_column_settles_the_order_of_day_and_month(cells, first):
    assert str(dates.parse(pd.Series(cells, dtype="str"))[0].astype("M8[D]")) == first


def read(name="when", *, cells, **options):
    frame = pd.DataFrame({name: cells}).assign(x=np.sin(range(len(cells))).round(2))
    return read_table(frame.to_csv(index=False).encode(), "a.csv", Options(separator=",", **options))


def moments(table, name="when"):
    return dates.parse(table.frame[name]).astype("M8[m]").astype(str).tolist()


def test_an_order_that_only_looks_monthly_is_month_first_with_a_note():
    cells = [f"01/{n:02}/2024" for n in range(1, 13)]
    table = read(cells=cells)
    assert moments(table)[-1] == "2024-01-12T00:00"
    assert "month first" in str(table.notes[0])
    assert moments(read(cells=cells, dates="day first"))[-1] == "2024-12-01T00:00"


def test_any_part_of_a_monthly_series_keeps_its_order():
    table = read(cells=["01/11/2023", "01/12/2023", "01/01/2024"])
    assert (str(dates.parse(table.frame["when"][:1])[0])[:10], table.notes) == ("2023-11-01", ())


@pytest.mark.parametrize(
    ("form", "unit"),
    [
        ("%Y%m%d", "D"),
        ("%Y%m%d%H%M%S", "m"),
        ("%Y-%m-%d %A", "D"),
        ("%Y-%m-%d (%a) %H:%M", "m"),
        ("%a. %d/%m/%Y", "D"),
        ("Mittwoch, %d.%m.%Y", "D"),
        ("%a %b %d %H:%M:%S +0000 %Y", "m"),
        ("%Y年%m月%d日 星期三", "D"),
        ("%Y年%m月%d日%H:%M", "m"),
        ("%Y/%m/%d(水)", "D"),
        ("%Y/%m/%d 周三 %H:%M", "m"),
        ("%Y/%m/%d %p %I:%M:%S", "m"),
    ],
)
def test_these_are_dates_under_any_name_and_in_later_files(form, unit):
    cells = MOMENTS.dt.strftime(form).str.replace("AM", "上午").str.replace("PM", "下午")
    table, wanted = read(cells=cells), MOMENTS.to_numpy().astype(f"M8[{unit}]").astype("M8[m]").astype(str).tolist()
    assert (table.kinds["when"], moments(table), table.notes) == ("date", wanted, ())
    assert table.written["when"].tolist() == cells.tolist()
    assert moments(read_like(f'when,x\n"{cells[0]}",1\n'.encode(), "new.csv", table)) == wanted[:1]


@pytest.mark.parametrize(
    ("name", "cells", "last"),
    [
        ("when", ["2000Q1", "2000-Q2"], "2000-04-01T00:00"),
        ("when", ["Q1 2000", "Q4 2000"], "2000-10-01T00:00"),
        ("when", ["2000年第一季度", "2000年第3季度"], "2000-07-01T00:00"),
        ("when", ["2024-05-01", "9999-12-31"], "9999-12-31T00:00"),
        ("OrderDate", [45400, 45413], "2024-05-01T00:00"),
        ("下单时间", [45400.25, 45413.75], "2024-05-01T18:00"),
        ("month", [202312, 202401], "2024-01-01T00:00"),
    ],
)
def test_quarters_and_numbers_under_the_name_of_a_date(name, cells, last):
    table = read(name, cells=cells)
    assert (table.kinds[name], moments(table, name)[-1]) == ("date", last)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("salary", [45400, 45413, 39000]),
        ("sales to date", [45400, 45413, 39000]),
        ("time", [12000, 45413, 28000]),
        ("price", [202312, 202401, 200003]),
        ("学号", [20240101, 20240102, 20240103]),
        ("population", [20_240_501, 19_873_456, 20_000_000]),
    ],
)
def test_other_numbers_are_no_dates(name, cells):
    assert read(name, cells=cells).kinds[name] != "date"


@pytest.mark.parametrize(
    ("cells", "first"),
    [([2019, 2020, 7], "2019-01-01"), ([45413, 45414, 7], "2024-05-01"), ([1714521600, 1714608000, 7], "2024-05-01")],
)
def test_choosing_date_reads_numbers_and_counts_what_it_cannot_read(cells, first):
    table = with_kinds(read(cells=cells), {"when": Kind.DATE})
    assert (table.frame["when"][0], table.frame["when"].isna().tolist()) == (first, [False, False, True])
    assert "not dates count as missing: 1, such as “7”" in str(table.notes[-1])
    assert read_like(f"when,x\n{cells[0]},1\n".encode(), "new.csv", table).frame["when"][0] == first
    assert with_kinds(table, {"when": Kind.NUMBER}).frame["when"].tolist() == cells


def test_a_column_without_any_date_cannot_be_made_one():
    with pytest.raises(UserError, match="should hold dates, but has values such as “oak”"):
        with_kinds(read(cells=["oak", "ash"]), {"when": Kind.DATE})


def test_a_day_that_the_calendar_lacks_is_a_missing_cell():
    table = read(cells=["2024-02-28", "2024-02-30", "2024-03-01"])
    assert table.frame["when"].isna().tolist() == [False, True, False]
    assert "such as “2024-02-30”" in str(table.notes[0])


@pytest.mark.parametrize(("name", "first"), [("born", "1970-03-13"), ("babies born", "25640")])
def test_serial_numbers_are_days_of_birth_but_not_counts_of_births(name, first):
    table = read_table(f"{name},score\n25640,4.1\n26006,2.5\n29372,7.5\n".encode(), "people.csv")
    assert str(table.frame[name].iloc[0]).startswith(first)
