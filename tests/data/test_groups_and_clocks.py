"""Groups and time are found from the values, and look-alikes are not."""

import numpy as np
import pandas as pd
import pytest

from lib import read_table
from lib.data import roles
from lib.data.roles import evidence
from tests.ml.supervised.test_splitting import problem_at

SEEDS = pytest.mark.parametrize("seed", range(3))
UNIT = np.repeat(np.arange(40), 5)


def read(frame):
    return read_table(frame.to_csv(index=False).encode(), "made.csv")


def split_of(frame):
    problem = problem_at(read(frame), classify=False, target="level")
    return problem.split.how, problem.split.column


def measured(seed, alike=True, **first):
    """40 people with 5 rows each."""
    rng = np.random.default_rng(seed)
    own = rng.normal(size=(3, 40))[:, UNIT] if alike else rng.normal(size=(3, 200))
    a, b, level = (own + rng.normal(0, 0.3, (3, 200))).round(3)
    return pd.DataFrame({**first, "a": a, "b": b, "level": level})


@SEEDS
@pytest.mark.parametrize(
    ("name", "ids", "shuffled"),
    [
        ("subject#", UNIT + 1, True),
        ("account", 7 * UNIT + 3, True),
        ("Kundennummer", 10_007 + 131 * UNIT, True),
        ("koira", UNIT + 1, False),
        ("koira", [f"K{unit:02}" for unit in UNIT], True),
        ("take", [f"{300 + unit}_{row % 5 + 1}" for row, unit in enumerate(UNIT)], True),
    ],
)
def test_an_id_under_any_name_keeps_its_rows_together(name, ids, shuffled, seed):
    frame = measured(seed, **{name: ids})
    frame = frame.sample(frac=1, random_state=seed) if shuffled else frame
    problem = problem_at(read(frame), classify=False, target="level")
    units = UNIT[frame.index][problem.rows]
    assert (problem.split.column, name in problem.kinds) == (name, False)
    assert not set(units[problem.train]) & set(units[problem.test])


@SEEDS
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("remark", [f"the parcel came {row % 130} days late" for row in range(200)]),
        ("asking", [f"${row % 120},000 or near" for row in range(200)]),
        ("koira", UNIT + 1),
        ("take", [f"{300 + unit}_{row % 5 + 1}" for row, unit in enumerate(UNIT)]),
        ("id card no", [f"9.9010{row % 9}E+17" for row in range(200)]),
    ],
)
def test_values_that_repeat_among_unlike_rows_are_no_groups(name, values, seed):
    assert split_of(measured(seed, alike=False, **{name: values})) == ("random", "")


@SEEDS
def test_codes_that_restart_in_each_state_are_no_groups(seed):
    frame = measured(seed, alike=False, state=np.repeat(list("ABCDE"), 40), county_id=np.tile(np.arange(40) * 2 + 1, 5))
    assert split_of(frame) == ("random", "")


@SEEDS
def test_a_quantity_that_the_table_is_sorted_by_stays_a_feature(seed):
    frame = measured(seed, alike=False, girth=UNIT + 20)
    frame = frame.assign(level=frame["level"] + UNIT, stout=UNIT > 20)
    assert roles.identifiers(read(frame)) == []


@SEEDS
@pytest.mark.parametrize("order", ["year", "firm", "a"])
def test_a_panel_is_tested_on_its_latest_years_in_any_order(order, seed):
    frame = measured(seed, alike=False, firm=np.tile(list("ABCDEFGHIJ"), 20), year=np.repeat(np.arange(2000, 2020), 10))
    frame = frame.sample(frac=0.85, random_state=seed).sort_values(order)
    problem = problem_at(read(frame), classify=False, target="level")
    years = frame["year"].to_numpy()[problem.rows]
    assert years[problem.train].max() < years[problem.test].min()
    assert "firm" in problem.kinds and len(problem.train) + len(problem.test) == len(frame)


def test_a_series_in_years_and_months_is_cut_within_a_year():
    months = np.arange(36)
    frame = measured(0, alike=False).head(36).assign(year=2020 + months // 12, month=months % 12 + 1)
    assert sorted(problem_at(read(frame), classify=False, target="level").test) == list(range(27, 36))


@SEEDS
def test_a_cars_year_is_a_feature_even_if_the_table_is_sorted_by_it(seed):
    rng = np.random.default_rng(seed)
    frame = measured(seed, alike=False, make=rng.choice(list("ABCDEFGH"), 200), year=rng.integers(1995, 2020, 200))
    assert split_of(frame.assign(level=frame["level"] + frame["year"]).sort_values("year")) == ("random", "")


def test_a_large_table_is_judged_from_a_sample():
    rng, unit = np.random.default_rng(0), np.tile(np.arange(3000), 10)
    frame = pd.DataFrame({"year": np.repeat(np.arange(2000, 2010), 3000), "koira": unit + 1})
    table = read(frame.assign(level=rng.normal(size=3000)[unit] + rng.normal(0, 0.1, len(unit))))
    assert (roles.clocks(table), roles.identifiers(table)) == (["year"], ["koira"])


@SEEDS
def test_pupils_who_are_numbered_within_each_school_are_split_by_school(seed):
    rng = np.random.default_rng(seed)
    school = np.repeat(np.arange(60), rng.integers(8, 30, 60))
    frame = pd.DataFrame({"school": school + 1, "level": rng.normal(size=60)[school] + rng.normal(size=len(school))})
    frame = frame.assign(student=frame.groupby("school").cumcount() + 1, a=rng.normal(size=len(school)))
    assert split_of(frame) == ("group", "school")


def test_a_panel_whose_unit_takes_two_columns():
    keys = pd.MultiIndex.from_product([list("ABCDE"), list("wxyz"), range(2000, 2010)], names=["land", "crop", "year"])
    frame = measured(0, alike=False, **keys.to_frame(index=False))
    assert split_of(frame.sample(frac=0.8, random_state=0)) == ("time", "year")


@SEEDS
@pytest.mark.parametrize(("name", "count"), [("Subject", 6), ("rat", 12)])
def test_a_few_units_that_are_measured_again_and_again_are_groups(name, count, seed):
    rng, unit = np.random.default_rng(seed), np.repeat(np.arange(count), 10)
    week = np.tile(np.arange(10), count)
    level = 1.2 * (unit % 2) + rng.normal(size=len(unit))
    assert split_of(pd.DataFrame({name: unit + 1, "week": week, "level": level.round(2)})) == ("group", name)


def test_an_income_that_a_regions_rows_share_is_no_id():
    frame = measured(0, income=np.random.default_rng(0).integers(9_000, 30_000, 40)[UNIT])
    assert roles.identifiers(read(frame)) == []


def test_the_day_on_which_follow_up_ended_does_not_order_the_rows():
    rng = np.random.default_rng(0)
    start, wait = (
        pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 300, 200), "D"),
        rng.integers(9, 900, 200),
    )
    frame = pd.DataFrame({"start": start, "end": start + pd.to_timedelta(wait, "D"), "a": rng.normal(size=200)})
    frame["level"] = wait / 200 + rng.normal(size=200)
    assert split_of(frame.assign(days=wait)) == ("random", "")
    assert split_of(frame) == ("time", "end")


def test_many_units_that_come_once_on_each_occasion_are_groups_in_any_order():
    frame = measured(0, alike=False, visit=np.tile(np.arange(5), 40), hen=UNIT + 1)
    assert split_of(frame.sort_values("visit")) == ("group", "hen")
    assert split_of(frame.assign(hen=np.random.default_rng(0).permutation(UNIT + 1))) == ("random", "")


def test_the_hours_of_each_day_are_no_units():
    frame = measured(0, alike=False, day=np.repeat(np.arange(9), 24)[:200], hr=np.arange(200) % 24)
    assert roles.identifiers(read(frame)) == []


def test_a_day_counter_with_a_row_for_each_hour_orders_the_rows():
    frame = measured(0, alike=False, day=np.arange(200) // 24 + 1, hr=np.arange(200) % 24)
    assert split_of(frame) == ("time", "day")
    assert split_of(frame.assign(day=frame["day"] % 7)) == ("random", "")


@SEEDS
def test_large_groups_in_no_order_are_told_from_a_quantity(seed):
    rng = np.random.default_rng(seed)
    school, noise = rng.integers(0, 30, 2000), rng.normal(size=(2, 2000))
    frame = pd.DataFrame({"a": noise[0], "koulu": school + 1})
    assert split_of(frame.assign(level=rng.normal(size=30)[school] + noise[1])) == ("group", "koulu")
    assert split_of(frame.assign(level=school + noise[1])) == ("random", "")


def test_pupils_numbers_that_restart_may_have_gaps_and_any_order():
    rng = np.random.default_rng(0)
    sizes = rng.integers(8, 60, 60)
    school = np.repeat(np.arange(60), sizes)
    student = np.concatenate([rng.permutation(size + 5)[:size] + 1 for size in sizes])
    level = rng.normal(size=60)[school] + rng.normal(size=len(school))
    assert split_of(pd.DataFrame({"school": school + 1, "level": level, "student": student, "a": level % 0.1})) == (
        "group",
        "school",
    )


def test_a_last_column_with_two_rows_for_each_label_is_no_class():
    frame = measured(0).iloc[np.arange(200) % 5 < 2]
    assert split_of(frame.assign(cask=[f"{'ABCDEFGH'[u // 5]}:{'abcde'[u % 5]}" for u in UNIT[frame.index]])) == (
        "group",
        "cask",
    )


def test_a_day_counter_may_skip_days():
    days = np.cumsum(np.random.default_rng(0).choice([1, 2], 200, p=[0.85, 0.15]))
    assert split_of(measured(0, alike=False, doy=days)) == ("time", "doy")


def test_many_named_groups_of_any_size_that_stand_together():
    names = np.array([first + second for first in ["Ab", "Ke", "Lo", "Mu", "Ny"] for second in "aeioulnr"])
    frame = measured(0, nest=names[UNIT]).sample(frac=0.7, random_state=0).sort_index()
    assert split_of(frame) == ("group", "nest")


def test_ten_people_under_id_are_groups_even_if_their_rows_are_unlike():
    assert split_of(measured(0, alike=False, id=np.arange(200) % 10 + 1)) == ("group", "id")


def test_dates_stored_as_numbers_are_no_serials():
    numbers = np.random.default_rng(0).integers(12_000, 15_000, 40)[UNIT]
    assert split_of(measured(0, alike=False, seen=numbers).sample(frac=1, random_state=0)) == ("random", "")
    assert split_of(measured(0, seen=numbers).sample(frac=1, random_state=0)) == ("group", "seen")


def test_a_stem_that_spells_out_the_conditions_is_no_group():
    cloth, heat = np.array(list("ABCDE"))[UNIT % 5], np.array(list("stuvwxyz"))[UNIT // 5]
    frame = measured(0, id=[f"{cloth[row]}-{heat[row]}-{row % 5}" for row in range(200)])
    assert split_of(frame) == ("group", "id")
    assert split_of(frame.assign(cloth=cloth, heat=heat)) == ("random", "")


def test_pairs_of_which_many_have_one_row():
    frame = measured(0, pair=UNIT + 1)[(np.arange(200) % 5 == 0) | (np.arange(200) % 15 == 1)]
    assert split_of(frame) == ("group", "pair")


def test_codes_of_two_numbers_need_as_little_likeness_as_other_codes():
    rng, plot = np.random.default_rng(0), np.repeat(np.arange(60), 10)
    level = 0.7 * rng.normal(size=60)[plot] + rng.normal(size=600)
    frame = pd.DataFrame({"bed": [f"{one // 3}_{one % 3}" for one in plot], "a": rng.normal(size=600), "level": level})
    assert split_of(frame) == ("group", "bed")


def test_few_of_many_columns_of_counts_are_looked_at_closely(monkeypatch):
    calls, likeness = [], evidence.likeness
    monkeypatch.setattr(evidence, "likeness", lambda *given: calls.append(1) or likeness(*given))
    rng, unit = np.random.default_rng(0), np.repeat(np.arange(40), 25)
    frame = pd.DataFrame(rng.integers(0, 30, (1000, 40))).add_prefix("g")
    level = rng.normal(size=40)[unit] + rng.normal(0, 0.3, 1000)
    assert roles.identifiers(read(frame.assign(koira=unit + 1, level=level))) == ["koira"]
    assert len(calls) <= 10


@pytest.mark.parametrize(
    ("name", "labels"), [("retailer", [f"Shop {a}{b}" for a in "ABCDE" for b in "stuvwxyz"]), ("group", range(40))]
)
def test_a_column_named_like_a_unit_groups_rows_only_if_they_are_alike(name, labels):
    units = {name: np.array(labels)[UNIT]}
    assert split_of(measured(0, **units).sample(frac=1, random_state=0)) == ("group", name)
    assert split_of(measured(0, alike=False, **units).sample(frac=1, random_state=0)) == ("random", "")


def test_a_last_column_called_group_is_a_class():
    assert roles.identifiers(read(measured(0).assign(group=UNIT % 10, a=UNIT % 10 % 3))) == []


def test_a_few_subjects_with_equally_many_rows_are_groups_in_any_order():
    assert split_of(measured(0, alike=False, Subject=np.arange(200) % 5 + 1)) == ("group", "Subject")


def test_postcodes_are_no_groups():
    assert split_of(measured(0, **{"ZIP Code": 90_001 + 37 * UNIT})) == ("random", "")
