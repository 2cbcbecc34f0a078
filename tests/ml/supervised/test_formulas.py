"""Columns from which the target was worked out are left out, and honest ones are not."""

import numpy as np
import pandas as pd
import pytest

from lib import run
from lib.data.columns import from_frame
from lib.ml.supervised import formulas


def parts(seed):
    rng = np.random.default_rng(seed)
    return pd.DataFrame({name: rng.integers(20, 60 * size, 200) for size, name in enumerate("abcde", 1)}), rng


def behind(frame, y):
    return formulas.behind(from_frame(frame.assign(y=y), "made"), "y")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("formula", "columns", "said"),
    [
        (lambda t: t.a + t.b + t.d, "abd", "“y” is “a” + “b” + “d”."),
        (lambda t: t.e - t.a, "ae", "“y” is “e” − “a”."),
        (lambda t: (t.a + t.b).mask(t.index % 50 == 0, 0), "ab", "“y” is “a” + “b”."),
        (lambda t: (t.a + t.b).where(t.index % 10 > 0), "ab", "“y” is “a” + “b”."),
        (lambda t: 1000 - t.a - t.b, "ab", "“y” can be worked out from “a”, “b”."),
        (lambda t: ((t.c + t.d + t.e) / 3).round(), "cde", "“y” can be worked out from “c”, “d”, “e”."),
        (lambda t: t.a * t.e, "e", "“y” is “a” × “e”."),
        (lambda t: np.log(t.c).round(3), "c", "“y” is “c” on another scale."),
        (lambda t: np.where(t.d > 100, "high", "low"), "d", "“y” just says which range “d” falls in."),
    ],
)
def test_a_formula_is_found(formula, columns, said, seed):
    frame, _rng = parts(seed)
    found = behind(frame, formula(frame))
    assert (found.value, str(found.reason), found.sure) == (tuple(columns), said, True)


def test_columns_that_were_made_from_the_target():
    frame, rng = parts(0)
    y = rng.normal(size=200)
    assert behind(frame.assign(low=y < -0.5), y).value == ("low",)
    assert behind(frame.assign(fee=(y < 0) * 9.5), np.where(y < 0, "left", "stayed")).value == ("fee",)


@pytest.mark.parametrize("seed", range(10))
def test_a_target_that_is_merely_easy_has_no_formula(seed):
    frame, rng = parts(seed)
    assert behind(frame, frame.a + frame.b + rng.normal(0, 4, 200)) is None
    assert behind(frame, np.where(rng.random(200) < 0.9, 0, rng.integers(1, 4, 200))) is None
    kind = rng.integers(0, 2, 200)
    assert behind(frame.assign(petal=rng.normal(size=200) + 12 * kind), kind) is None
    prices = rng.normal(0.5, 0.1, 200).cumsum()
    assert behind(frame.assign(opening=prices + rng.normal(0, 0.05, 200)), prices) is None


def test_the_parts_are_left_out_until_the_user_puts_them_back():
    frame, _rng = parts(0)
    table = frame.assign(total=frame.a + frame.b)
    honest, flattered = run("/svr", table), run("/svr?features=a&features=b&features=c", table)
    assert honest.scores["r2"] < 0.1 and flattered.scores["r2"] > 0.9
    assert "“total” is “a” + “b”. These columns reveal the answer, so the model does not use them: a, b." in map(
        str, honest.findings
    )
    advice = next(finding for finding in flattered.findings if "Will you know a, b" in finding.text)
    assert advice.cure.changes["features"] == ["c"]


def test_an_exercise_keeps_its_features():
    frame, _rng = parts(0)
    assert not behind(frame[["a", "b"]], frame.a + frame.b).sure
    assert not behind(frame, 3 * frame.a - 2 * frame.b).sure


def test_a_column_that_only_one_class_fills_in():
    frame, rng = parts(0)
    left, reasons = rng.random(200) < 0.3, pd.Series(rng.choice(["price", "moved", "service"], 200))
    assert behind(frame.assign(why=reasons.where(left)), left).value == ("why",)
    assert behind(frame.assign(why=reasons.where(left | (rng.random(200) < 0.3))), left) is None


@pytest.mark.parametrize(
    ("columns", "left_out"),
    [
        ("futime a b death", ("futime",)),
        ("a b time status", ("time",)),
        ("duration a b status", None),
        ("a b time passed", None),
        ("followers a b event", None),
    ],
)
def test_the_time_that_ended_with_the_event_is_left_out(columns, left_out):
    frame, _rng = parts(0)
    *features, flag = columns.split()
    frame = frame.iloc[:, :3].set_axis(features, axis="columns").assign(c=frame["d"])
    table = from_frame(frame[["c", *features]].assign(**{flag: np.arange(200) % 2}), "made")
    found = formulas.behind(table, flag)
    assert (found and found.value) == left_out


def test_those_who_were_followed_to_the_end_show_a_follow_up_under_any_name():
    frame, rng = parts(0)
    arrest = rng.random(200) < 0.3
    week = np.where(arrest, rng.integers(1, 53, 200), 52)
    result = run("/svm", from_frame(frame.assign(week=week, arrest=arrest.astype(int)), "made"))
    assert list(result.model.inputs.problem.kinds) == list("abcde")
    assert any("“week” says how long a row was followed" in one.text for one in result.findings)
