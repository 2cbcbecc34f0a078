"""What is assumed about an upload is said, and each alternative does what its label says."""

import numpy as np
import pandas as pd
import pytest

from lib import read_table, run
from lib.analysis.addresses import address
from lib.analysis.assumptions import Undecided
from lib.analysis.settings import changed
from tests.shared import shared


def visits():
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(30), 4)
    a, b, c = rng.normal(size=(3, 120)).round(3)
    frame = pd.DataFrame({"patient": 100 + patient, "ward": rng.choice(list("xyz"), 120), "a": a, "b": b, "c": c})
    return frame.assign(outcome=np.where(a + rng.normal(size=120) > 0, "well", "ill"))


def strip(path, table, changes=()):
    result = run(address(path, changed({}, dict(changes))), table)
    assert not result.origin.form.notices
    return {one.id: one for one in result.assumptions}


def choosing(assumption, label):
    return next(cure.changes for cure in assumption.alternatives if cure.label == label)


def case(name):
    return read_table(shared(f"../cases/{name}").read_bytes(), name)


def test_the_four_assumptions_of_a_page_that_predicts():
    found = strip("svm", visits())
    assert [(one.label, one.value) for one in found.values()] == [
        ("A row is", "Line of the file"),
        ("Target", "outcome"),
        ("Split", "By “patient”"),
        ("Left out", "patient"),
    ]
    assert found["target"].reason == "This column's name says that it is the target."
    assert found["left_out"].reason == "Left out: patient (identifier)."
    assert [cure.label for cure in found["row"].alternatives[:2]] == ["One row per “patient”", "One row per “ward”"]


@pytest.mark.parametrize(
    ("id", "label", "value"),
    [
        ("target", "ward", "ward"),
        ("split", "At random", "At random"),
        ("split", "The last rows", "The last rows"),
        ("left_out", "Use “patient”", "None"),
        ("left_out", "Leave out “b”", "patient, b"),
    ],
)
def test_one_click_changes_each(id, label, value):
    assert strip("svm", visits(), choosing(strip("svm", visits())[id], label))[id].value == value


def test_other_pages_assume_less_and_samples_nothing():
    assert list(strip("kmeans", visits())) == ["row", "left_out"]
    summarised = strip("table", visits(), choosing(strip("table", visits())["row"], "One row per “ward”"))["row"]
    assert (summarised.value, summarised.reason) == ("One “ward”", "3 rows are summarised from 120 lines.")
    assert strip("table", visits(), summarised.alternatives[0].changes)["row"].value == "Line of the file"
    assert not strip("svm", None)


def test_the_question_carries_its_choices():
    table = visits().drop(columns="outcome").assign(pet=np.tile(["u", "v"], 60), bike=np.tile([0, 0, 1], 40))
    with pytest.raises(Undecided, match="any of bike, ward, pet") as asked:
        run("/svm", table)
    assert [cure.label for cure in asked.value.choices] == ["bike", "ward", "pet"]
    answered = strip("svm", table, asked.value.choices[2].changes)["target"]
    assert (answered.value, answered.reason) == ("pet", "You chose it.")


@pytest.mark.parametrize(
    ("name", "path", "target"),
    [
        ("target_bank.csv", "svm", "deposit"),
        ("target_coordinate_y.csv", "svr", "area"),
        ("target_zh_is_prefix.csv", "svm", "销量"),
    ],
)
def test_the_shared_cases_of_misleading_names(name, path, target):
    try:
        offered = [strip(path, case(name))["target"].value]
    except Undecided as question:
        offered = [cure.label for cure in question.choices]
    assert target in offered[:2]


@pytest.mark.parametrize(
    ("name", "path", "target", "split", "left_out", "r2"),
    [
        ("class_first.csv", "svm", "defaulted", "At random", "None", None),
        ("panel_year_column.csv", "svr", "sales", "Latest by “year”", "None", (-0.3, 0.3)),
        ("group_subject_hash.csv", "svr", "score", "By “subject#”", "subject#", (-9, 0)),
        ("leak_sum_of_parts.csv", "svr", "count", "At random", "casual, registered", (-9, 0.5)),
        ("date_quarter.csv", "svr", "销量", "Latest by “日期”", "日期", None),
        ("date_zh_ampm.csv", "svr", "销量", "Latest by “日期”", "日期", None),
        ("log_dates_as_digits.csv", "svr?features=date", "amount", "Latest by “date”", "customer id", None),
    ],
)
def test_the_shared_cases_that_ask_nothing(name, path, target, split, left_out, r2):
    result = run(f"/{path}", case(name))
    assert [one.value for one in result.assumptions[1:]] == [target, split, left_out]
    assert not r2 or r2[0] < result.scores["r2"] < r2[1]
