import numpy as np
import pandas as pd
import pytest

from lib import read_table
from lib.data.shaping import Formula, Shaping, beside, shape

PEOPLE = read_table(b"name,age,town\nAda,36,Hull\nBo,41,York\nCy,29,Hull\nDi,,Hull\n", "people.csv")


def formulas(*texts):
    return tuple(map(Formula, texts))


def table_of(frame):
    return read_table(frame.to_csv(index=False).encode(), "table.csv")


def test_steps_come_in_their_order():
    steps = Shaping(
        derive=formulas("gap = age - median(age)"), where=formulas('town == "Hull"'), omit=(1,), rename=("years = age",)
    )
    shaped = shape(PEOPLE, steps)
    assert shaped.table.written.to_csv(index=False) == "name,years,town,gap\nCy,29.0,Hull,-7.0\nDi,,Hull,\n"
    assert (shaped.rows.tolist(), shaped.shaping.derive[0].fixed) == ([2, 3], ((36,),))


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        (Shaping(where=formulas("age > 99")), "would leave no row"),
        (Shaping(omit=(1, 2, 3, 4)), "would leave no row"),
        (Shaping(derive=formulas("age = age + 1")), "already"),
        (Shaping(derive=formulas("age + 1")), "Start with a short name"),
        (Shaping(derive=formulas("long = " + "1 + " * 200 + "1")), "up to 500 characters"),
        (Shaping(rename=("town = age",)), "already"),
        (Shaping(join="name"), "Upload the second file"),
    ],
)
def test_a_step_that_cannot_be_done_is_passed_over(steps, words):
    shaped = shape(PEOPLE, steps)
    assert shaped.table is PEOPLE
    assert [words in str(problem) for problem in shaped.problems.values()] == [True]


def test_the_number_of_steps_and_the_size_of_their_results_are_bounded(monkeypatch):
    many = Shaping(derive=formulas(*(f"c{at} = age" for at in range(1000))))
    assert len(shape(PEOPLE, many).table.kinds) == 3 + 20
    monkeypatch.setattr("lib.data.shaping.formulas.MOST_NEW_BYTES", 100)
    assert len(shape(PEOPLE, many).table.kinds) == 3 + 2  # Four cells of nine bytes each.


@pytest.mark.parametrize("seed", range(6))
def test_a_join_by_key_is_a_left_merge(seed):
    rng = np.random.default_rng(seed)
    keys = np.arange(100, 130) if seed % 2 else np.array([f"K{at}" for at in range(30)])
    own = pd.DataFrame({"key": rng.choice(keys, 40), "x": rng.normal(size=40).round(3)})
    own.loc[3, "key"] = None
    other = pd.DataFrame({"code": rng.permutation(keys)[:20], "x": rng.normal(size=20).round(3), "kind": [*"ab"] * 10})
    shaped = shape(beside(table_of(own), table_of(other)), Shaping(join="key == code"))
    expected = own.merge(other, how="left", left_on="key", right_on="code", suffixes=("", " (2)"))
    names = ["x", "x (2)", "kind"]
    pd.testing.assert_frame_equal(shaped.table.frame[names], expected[names])
    assert shaped.counts.matched == expected["code"].count()


@pytest.mark.parametrize(
    ("second", "join", "words"),
    [
        (b"name,kind\nAda,a\nBo,b\nAda,c\n", "name", "“Ada” occurs more than once"),
        (b"name,kind\nEd,a\nFay,b\n", "name", "No value of “name”"),
        (b"kind,size\na,1\nb,2\n", "rows", "4 and 2 rows"),
    ],
)
def test_a_join_that_would_mislead_is_refused(second, join, words):
    shaped = shape(beside(PEOPLE, read_table(second, "second.csv")), Shaping(join=join))
    assert words in str(shaped.problems["join", join])


def test_labels_that_come_apart_are_joined_by_their_order():
    shaped = shape(beside(PEOPLE, read_table(b"1\n0\n0\n1\n", "labels.txt")), Shaping(join="rows"))
    assert shaped.table.frame.iloc[:, -1].tolist() == [1, 0, 0, 1]


def purchases(seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"customer": [f"C{at}" for at in rng.integers(40, size=400)]})
    return frame.assign(weight=rng.integers(1, 30, 400), boxes=rng.integers(1, 9, 400))


def test_a_formula_goes_to_the_log_if_its_columns_are_there_and_else_to_the_summary():
    log, steps = purchases(), formulas("twice = count * 2", "heavy = weight > median(weight)")
    shaped = shape(table_of(log), Shaping(per="customer", derive=steps, where=formulas("twice > 16")))
    expected = (log["weight"] > log["weight"].median()).groupby(log["customer"], sort=False).agg(["sum", "size"])
    expected, frame = expected.query("size > 8"), shaped.table.frame
    assert frame[["total heavy", "twice"]].to_numpy().tolist() == (expected * [1, 2]).to_numpy().tolist()
