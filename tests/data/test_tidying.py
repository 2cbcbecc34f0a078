"""Cells that mean something else than they say: codes, spellings, percentages, durations and dates."""

import numpy as np
import pandas as pd
import pytest

from lib.data.cells import codes, dates
from lib.data.columns import with_kinds
from lib.data.model import Kind
from lib.data.tables import Options, read_table
from lib.data.tables.new_rows import read_like


def file(**columns):
    frame = pd.DataFrame(columns)
    return frame.assign(other=np.sin(frame.index).round(2)).to_csv(index=False).encode()


def read(options=None, **columns):
    return read_table(file(**columns), "table.csv", options or Options())


def values(table, name="v"):
    return [None if pd.isna(value) else value for value in table.frame[name]]


REAL = {
    "prices around it": lambda rng, n: [*rng.integers(500, 1500, n), *[999] * rng.integers(1, 20)],
    "prices up to it": lambda rng, n: [*rng.integers(100, 950, n), *[999] * rng.integers(1, 20)],
    "a price list": lambda rng, n: [*rng.choice([9, 19, 49, 199], n), *[999] * rng.integers(1, 20)],
    "a long tail": lambda rng, n: [*np.minimum(rng.lognormal(4, 1.2, n).round(), 998), 999],
    "ages": lambda rng, n: [*rng.integers(18, 80, n), 99],
    "marks": lambda rng, n: [*rng.normal(65, 10, n).clip(0, 98).round(), 99],
    "balances": lambda rng, n: [*rng.normal(300, 300, n).clip(-199).round(), -200, -200, -200],
    "one refund": lambda rng, n: [*rng.integers(5, 400, n), -200],
    "frost": lambda rng, n: [*rng.normal(8, 6, n).clip(-8).round(), -9],
}
CODED = {
    "age": (lambda rng, n: rng.integers(1, 90, n), [-999]),
    "pulse": (lambda rng, n: rng.normal(75, 10, n).round(), [999]),
    "both ends": (lambda rng, n: rng.normal(0, 10, n).round(1), [-9999, 9999]),
    "sensor": (lambda rng, n: rng.uniform(2, 1500, n).round(), [-200]),
    "answers": (lambda rng, n: rng.integers(1, 6, n), [98, 99]),
    "wind": (lambda rng, n: rng.gamma(3, 2, n).round(1), [999.9]),
}


@pytest.mark.parametrize("name", REAL)
def test_real_values_that_look_like_codes_are_left_alone(name):
    rng = np.random.default_rng(16)
    for rows in rng.integers(30, 2000, 200):
        assert codes.among_numbers(np.array(REAL[name](rng, rows), float)) == []
    table = read(v=REAL[name](rng, 100))
    assert (table.frame["v"].isna().sum(), table.notes) == (0, ())


@pytest.mark.parametrize("name", CODED)
def test_codes_far_from_the_rest_are_missing(name):
    rng, (make, wanted) = np.random.default_rng(16), CODED[name]
    for rows in rng.integers(30, 2000, 200):
        column = np.append(make(rng, rows), np.repeat(wanted, rng.integers(3, rows)))
        assert codes.among_numbers(rng.permutation(column).astype(float)) == wanted


def test_a_code_has_a_note_and_a_way_back_and_stays_in_the_download():
    column = [61, 75, 9999, 80, 72, 90]
    table = read(v=column)
    assert (values(table)[2], table.written["v"].tolist()) == (None, column)
    assert str(table.notes[0]) == "In “v”, 9999 is taken to mean “missing” (cells: 1)."
    assert values(with_kinds(table, {"v": Kind.CATEGORY}))[1:3] == ["75", None]
    kept = read(Options(keep=table.notes[0].columns), v=column)
    assert (values(kept), kept.notes) == (column, ())


def test_users_name_codes_for_all_columns_or_for_one():
    table = read(
        Options(missing=("-1", "no answer", "v=0")),
        v=["0.0", "-1.00", "No answer", "No answer", "5.5"],
        w=[0, -1, 2, 3, 5],
        label=["a", "-1", "b", "no answer", "a"],
    )
    assert (values(table), values(table, "w")) == ([None, None, None, None, 5.5], [0, None, 2, 3, 5])
    assert values(table, "label") == ["a", None, "b", None, "a"]
    assert table.written.iloc[3].tolist()[:3] == ["No answer", 3, "no answer"]


@pytest.mark.parametrize(
    ("name", "labels", "missing"),
    [
        ("v", ["well", "ill"], True),
        ("v", ["M", "F"], True),
        ("v", ["NY", "CA", "TX"], True),
        ("v", ["EU", "APAC"], False),
        ("country", ["DE", "IT"], False),
    ],
)
def test_na_is_missing_unless_its_neighbours_are_places(name, labels, missing):
    assert values(read(**{name: [*labels, "NA"] * 3}), name)[-1] == (None if missing else "NA")


@pytest.mark.parametrize(
    ("labels", "merged"),
    [
        (["yes", "Yes", "YES ", "Yes", "No"], ["Yes", "Yes", "Yes", "Yes", "No"]),
        (["New York", "new  york", "café", "cafe\u0301"], ["New York", "New York", "café", "café"]),
        (["M", "m", "F", "F."], ["M", "M", "F", "F"]),
        (["AA", "Aa", "aa"], None),
        ([*"abcdefgABC"], None),
    ],
)
def test_spellings_of_a_label_are_one_category(labels, merged):
    table = read(v=labels * 3)
    assert values(table) == (merged or labels) * 3
    assert table.written["v"].tolist() == [label.strip() for label in labels] * 3


@pytest.mark.parametrize(
    ("name", "cells", "numbers"),
    [
        ("v", ["5%", "0.07", "12.5%"], [0.05, 0.07, 0.125]),
        ("v", ["5%", "7", "12.5%"], [5, 7, 12.5]),
        ("v", ["0.5%", "0.7", "0.2%"], [0.5, 0.7, 0.2]),
        ("v", ["5%", "0", "12%"], [5, 0, 12]),
        ("v", ["32:28", "59:10", "1:02:03", "?"], [1948, 3550, 3723, None]),
        ("v", ["1:23.45", "1:22.5"], [83.45, 82.5]),
        ("call duration", ["05:12", "13:30"], [312, 810]),
        ("hours worked", ["7:30", "8:15"], [450, 495]),
        ("v", ["1h 30m", "45 min", "2 hours"], [90, 45, 120]),
        ("v", ["PT1H30M5S", "P1DT2S"], [5405, 86402]),
        ("v", ["1 days 02:00:00", "0 days 00:00:30"], [93600, 30]),
        ("v", ["1小时30分钟", "20分钟"], [90, 20]),
    ],
)
def test_percentages_and_durations_are_numbers_on_one_scale(name, cells, numbers):
    table = read(**{name: cells})
    assert (values(table, name), table.kinds[name]) == (numbers, Kind.NUMBER)


@pytest.mark.parametrize("cells", [["13:30", "07:15"], ["5 m", "12 m"], ["1990s", "2000s"], ["2D", "3D"]])
def test_what_only_looks_like_a_duration_is_none(cells):
    assert read(v=cells * 2).kinds["v"] is not Kind.NUMBER


def test_a_time_of_day_can_be_made_a_duration():
    assert values(with_kinds(read(v=["13:30", "07:15"]), {"v": Kind.NUMBER})) == [810, 435]


def days(table):
    return dates.parse(table.frame["v"]).astype("M8[D]").astype(str).tolist()


def test_an_unclear_order_of_dates_is_named_and_can_be_chosen():
    cells = ["03/04/2024", "05/06/2024"]
    table, chosen = read(v=cells), read(Options(dates="day first"), v=cells)
    assert (days(table)[0], days(chosen)[0]) == ("2024-03-04", "2024-04-03")
    assert "month first" in str(table.notes[0])
    assert (chosen.notes, chosen.written["v"].tolist()) == ((), cells)


def test_new_rows_are_understood_as_the_training_rows_were():
    training = read(
        v=["13/04/2024", "14/04/2024"] * 4,
        pulse=[60, 70, 80, 90, 65, 75, 999, 85],
        rate=["5%", "0.07"] * 4,
        time=["32:28", "28:00"] * 4,
        label=["a", "b", "a", "NA"] * 2,
    )
    data = file(v=["03/04/2024"], pulse=["999.0"], rate=["9%"], time=["05:10"], label=["NA"])
    new = read_like(data, "new.csv", training)
    assert days(new) == ["2024-04-03"]
    assert [values(new, name)[0] for name in ("pulse", "rate", "time", "label")] == [None, 0.09, 310, None]
