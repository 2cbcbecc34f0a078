import random

import numpy as np
import pandas as pd
import pytest

from lib.data.columns import from_frame
from lib.data.model import Kind
from lib.data.shaping import Formula, Shaping, shape
from lib.data.shaping.parsing import parse, reworded, spelled_name
from lib.errors import UserError

NAN = np.nan
CARS = from_frame(
    pd.DataFrame(
        {
            "mpg": [10, 20, NAN, 40],
            "engine size": [4000, 0, 1500, -1],
            "产地": ["US", "Japan", "US", None],
            "sold": ["2024-01-31", "2024-03-03", None, "2023-12-25"],
            "code": [1, 2, 2, 3],
            "new": ["yes", "no", "no", None],
            "वज़न.kg": [1, 2, 3, 4],
        }
    ),
    "cars",
    {"sold": Kind.DATE, "code": Kind.CATEGORY, "产地": Kind.CATEGORY, "वज़न.kg": Kind.NUMBER},
)


def worked_out(formula, table=CARS):
    shaped = shape(table, Shaping(derive=(Formula(f"made = {formula}"),)))
    for problem in shaped.problems.values():
        raise problem
    return shaped.table.frame["made"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("mpg ^ 2 - 2 × mpg", [80, 360, None, 1520]),
        ("mpg / `engine size`", [0.0025, None, None, -40]),
        ("mpg > median(mpg)", ["False", "False", None, "True"]),
        ("mpg > 15 or code == 2", ["False", "True", "True", "True"]),
        ("mpg > 15 & code = 2", ["False", "True", None, "False"]),
        ("10 < mpg <= 20", ["False", "True", None, "False"]),
        ('产地 not in ["US", "Italy"]', ["False", "True", "False", None]),
        ("（产地 ＝ “US”）* 2", [2, 0, 2, None]),
        ('"low" if mpg < 15 else 产地', ["low", "Japan", None, None]),
        ("missing if mpg > 30 else mpg", [10, 20, None, None]),
        ("fill(mpg, mean(mpg) * 3)", [10, 20, 70, 40]),
        ("is_missing(产地)", ["False", "False", "False", "True"]),
        ("round(log(`engine size`), 2)", [8.29, None, 7.31, None]),
        ("sqrt(abs(-mpg * 10)) // 1", [10, 14, None, 20]),
        ("bins(mpg, [10, 25])", ["≤ 10", "10 – 25", None, "> 25"]),
        ("bins(mpg, 2)", ["≤ 20", "≤ 20", None, "> 20"]),
        ("quantile(mpg, 0.25)", [15, 15, 15, 15]),
        ("year(sold) * 100 + month(sold)", [202401, 202403, None, 202312]),
        ("weekday(sold)", [3, 7, None, 1]),
        ("max(sold) - sold", [32, 0, None, 69]),
        ("sold + 30", ["2024-03-01", "2024-04-02", None, "2024-01-24"]),
        ('sold >= "2024-01-31"', ["True", "True", None, "False"]),
        ('contains(产地, "jap")', ["False", "True", "False", None]),
        ("not new", ["False", "True", "True", None]),
        ("वज़न.kg % 2", [1, 0, 1, 0]),
        ("9 ** 9 ** 9 ** 9 + mpg", [None] * 4),
    ],
)
def test_formulas_give_the_values_worked_by_hand(formula, expected):
    assert [None if pd.isna(value) else value for value in worked_out(formula)] == expected


@pytest.mark.parametrize(
    ("formula", "place", "words"),
    [
        ("mpg + MPG", 7, "Did you mean mpg"),
        ("engine size > 1", 8, "backticks"),
        ("mpg +", 6, "missing or out of place"),
        ("1 + 产地", 5, "This part of the formula is text, but a number is needed"),
        ("mpg > 1 and 产地", 13, "a condition is needed"),
        ('sold > "March"', 8, "Write a date"),
        ("mpg == missing", 1, "is_missing"),
        ("log(mpg, 2)", 1, r"log\(x\)"),
        ("bins(mpg, 1e9)", 11, "from 2 to 100"),
        ("1,5 * mpg", 1, "write it with a point"),
        ('__import__("os")', 1, "no function"),
        ("mpg.__class__", 1, "no column"),
        ("(mpg).real", 6, "not allowed here"),
        ("mpg[0]", 1, "do not support this"),
        ("lambda: 1", 7, "not allowed here"),
        ("@mpg", 1, "not allowed here"),
        ('"a" * 1000000000', 1, "a number is needed"),
        ("-" * 60 + "mpg", 42, "nested too deeply"),
    ],
)
def test_a_mistake_is_named_with_its_place(formula, place, words):
    with pytest.raises(UserError, match=words) as raised:
        worked_out(formula)
    assert raised.value.message.values["place"] == place + len("made = ")


def random_number(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b", "`c d`", "(a * 2.5)", "(b - 3)"])
    first, second = (random_number(rng, rng.randrange(depth)) for _side in range(2))
    return rng.choice([f"({first} {rng.choice('+-*/')} {second})", f"abs({first})", f"{first} ** 2", f"-{first}"])


def random_condition(rng, depth):
    if depth == 0:
        comparison = f"{random_number(rng, 2)} {rng.choice(['<', '>=', '!='])} {rng.choice(['1.5', '-1', 'b'])}"
        return rng.choice([comparison, comparison, 'kind == "x"', 'kind in ["y", "z"]'])
    first, second = (random_condition(rng, rng.randrange(depth)) for _side in range(2))
    return rng.choice([f"{first} and {second}", f"({first} or {second})", f"not ({first})"])


def test_random_formulas_and_filters_agree_with_pandas():
    rng, numbers = random.Random(0), np.random.default_rng(0)
    frame = pd.DataFrame(numbers.normal(size=(40, 3)), columns=["a", "b", "c d"]).assign(kind=[*"xyzw"] * 10)
    table = from_frame(frame, "table")
    for _trial in range(80):
        number, condition = random_number(rng, 3), random_condition(rng, 2)
        shaped = shape(table, Shaping(derive=(Formula(f"made = {number}"),), where=(Formula(condition),)))
        expected = frame.assign(made=frame.eval(number)).replace([np.inf, -np.inf], NAN).query(condition)
        if expected.empty or np.isnan(expected["made"]).any():
            continue
        pd.testing.assert_frame_equal(shaped.table.frame, expected.reset_index(drop=True), check_dtype=False)
        pd.testing.assert_frame_equal(shaped.table.written, shaped.table.frame)


def test_any_text_gives_a_column_or_a_message():
    rng = random.Random(1)
    atoms = [
        "mpg",
        "产地",
        "sold",
        "new",
        "code",
        "0",
        "-1",
        "2",
        "1e308",
        '"US"',
        '"2024-01-01"',
        "missing",
        "True",
        "[1]",
    ]
    forms = [f"({{}} {sign} {{}})" for sign in ("+", "-", "/", "//", "%", "**", "<", "==", "and", "or", "in")]
    forms += [
        f"{name}({{}})" for name in ("log", "abs", "exp", "year", "weekday", "std", "max", "is_missing", "not ", "-")
    ]
    forms += [f"{name}({{}}, {{}})" for name in ("round", "bins", "fill", "contains", "quantile")]
    forms += ["({} if {} else {})", "{} in [{}, {}]"]
    noise = [*"()[]`'\".,*#\\\n\x00\ud800{}:=²", " is ", " for ", "0x1", "1j", "f'", " not ", "e9"]

    def grown(depth):
        return (
            rng.choice(forms).format(*(grown(rng.randrange(depth)) for _ in range(3))) if depth else rng.choice(atoms)
        )

    worked = 0
    for _trial in range(2500):
        text = grown(rng.randrange(1, 4))
        for _slip in range(rng.choice([0, 0, 1, 3])):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(noise) + text[at + rng.randrange(2) :]
        try:
            worked += len(worked_out(text)) == 4
        except UserError as problem:
            assert str(problem).encode()
    assert worked > 250


@pytest.mark.parametrize("name", ["a b", "if", "1", "2nd", "a`b", "x=1", "missing", "X1²", "面积（㎡）", "log", "1e5"])
def test_any_name_can_be_written(name):
    assert parse(f"{spelled_name(name)} + 1").columns == [name]


def test_rewording_changes_names_and_texts_but_no_function():
    assert reworded('day(day) > 1 and kind == "day"', {"day": "星 期"}) == 'day(`星 期`) > 1 and kind == "星 期"'


def test_the_text_that_a_formula_goes_through_is_bounded(monkeypatch):
    monkeypatch.setattr("lib.data.shaping.evaluating.MOST_TEXT_BYTES", 100_000, raising=False)
    table = from_frame(pd.DataFrame({"t": ["a" * 1000, "b" * 1000] * 10}), "table")
    assert len(worked_out("fill(t, t)", table)) == 20
    with pytest.raises(UserError, match="too much text"):
        worked_out("fill(fill(t,t)," * 25 + "t" + ")" * 25, table)
