"""The pages for either task: which task they take, and their own views, against values worked by hand."""

import numpy as np
import pandas as pd
import pytest

from lib.analysis import gestures
from lib.analysis.saved import fitted
from lib.errors import UserError
from tests.analysis.reading import chart_data, legend, result_of, said, tables

PATHS = ["linear", "neighbours", "trees"]
WHOLE = {"split": "none", "cv": 2}


def homes(rows=200):
    rng = np.random.default_rng(0)
    area, town = rng.uniform(400, 3000, rows).round(), rng.choice(["Oslo", "Bergen"], rows, p=[0.7, 0.3])
    price = 100 * area - 20_000 * (town == "Bergen") + 5000 + rng.normal(0, 1, rows)
    return pd.DataFrame({"area": area, "town": town, "rooms": rng.integers(1, 5, rows), "price": price})


@pytest.mark.parametrize(
    ("params", "target", "classes"),
    [
        ({}, "price", 0),
        ({"target": "town"}, "town", 2),
        ({"target": "area"}, "area", 0),
        ({"target": "rooms"}, "rooms", 4),
        ({"target": "rooms", "task": "regression"}, "rooms", 0),
        ({"target": "town", "task": "regression"}, "price", 0),
    ],
)
def test_the_task_follows_the_target(params, target, classes):
    problem = result_of("linear", homes(), **params, features=["area", "rooms"]).model.inputs.problem
    assert (problem.target, len(problem.classes)) == (target, classes)


def test_the_only_class_is_not_taken_unasked_if_an_amount_is_likelier():
    table = homes().assign(plot=np.arange(200) * 7 % 190 + 0.5, coast=lambda rows: rows["rooms"].map("zone {}".format))
    table = table[["area", "price", "plot", "coast"]]
    with pytest.raises(UserError, match="any of price, coast") as asked:
        result_of("linear", table)
    chosen = [result_of("linear", table, **cure.changes).model.inputs.problem for cure in asked.value.choices]
    assert [(one.target, len(one.classes)) for one in chosen] == [("price", 0), ("coast", 4)]
    assert result_of("linear", table, task="classification").model.inputs.problem.target == "coast"


def test_a_new_column_does_not_change_the_task():
    table = homes().drop(columns="rooms").rename(columns={"price": "b", "area": "a"})[["a", "b", "town"]]
    plain, shaped = (
        result_of("linear", table, **steps).model.inputs.problem for steps in ({}, {"derive": "c = a / b"})
    )
    assert shaped.target == plain.target


def test_a_sample_opens_on_its_own_task():
    assert [("r2" in result_of("linear", data=id).scores) for id in ("sine", "diabetes", "iris")] == [True, True, False]


def test_choosing_a_target_changes_the_task_only_if_it_must():
    target = result_of("linear", homes()).origin.form.entries["target"].setting
    assert [target.changes(name)["task"] for name in ("town", "rooms")] == ["classification", "regression"]


def test_the_equation_is_in_the_tables_units():
    result = result_of("linear", homes(), features=["area", "town"], alpha=0.000001)
    assert tables(result)[0].rows == [["area", "+100", "+10,000"], ["[town = Bergen]", "if it holds", "-20,000"]]
    assert "price = 100 area - 20000 [town = Bergen] + 5000" in said(result, "picture")
    assert "town = Oslo" in said(result, "picture")


def test_on_a_logarithm_a_step_is_a_factor_and_a_leaf_is_still_an_amount():
    frame = pd.DataFrame({"hours": np.tile([0.5, 1.5, 2.5], 10), "cells": np.tile([300.5, 601, 1202], 10)})
    chosen = {"target": "cells", "task": "regression", "log_target": "true", "split": "none"}
    linear = result_of("linear", frame, alpha=0.000001, **chosen)
    assert tables(linear)[0].rows == [["hours", "+1", "× 2"]]
    assert "ln(cells) = 0.693 hours + 5.36" in said(linear, "picture")
    assert [row[2] for row in tables(result_of("trees", frame, **chosen))[0].rows if row[2]] == [
        "300.5",
        "601",
        "1,202",
    ]


def test_the_odds_ratio_is_that_of_the_counts():
    """The odds of falling ill are 30 to 10 for smokers, and 20 to 40 for the others."""
    smokes = np.repeat(["yes", "no"], [40, 60])
    frame = pd.DataFrame({"smokes": smokes, "ill": np.repeat(["yes", "no", "yes", "no"], [30, 10, 20, 40])})
    for positive, ratio in (("yes", "× 6"), ("no", "× 0.167")):
        result = result_of("linear", frame, target="ill", positive=positive, alpha=0.000001, **WHOLE)
        assert tables(result)[0].rows == [["[smokes = yes]", "if it holds", ratio]]


def test_the_rows_that_voted_are_listed_and_lit():
    frame = pd.DataFrame({"x": [0.0, 1.5, 3.5, 4.5, 9.5, 20.5], "y": [0.5] * 5 + [1.5], "class": list("abbaab")})
    result = result_of("neighbours", frame, k=3, row=2, scale="none", target="class", **WHOLE)
    assert tables(result)[0].rows == [["2", "b", "0", "33%"], ["1", "a", "1.5", "33%"], ["3", "b", "2", "33%"]]
    assert "Row 2 is predicted to be “b”. The votes are 2 for “b”, 1 for “a”." in said(result, "picture")
    assert chart_data(result, "rings")["x"].tolist() == [0, 1.5, 3.5]
    assert legend(result)[-2:] == ["Row 2", "its neighbours"]


def test_a_tree_reads_as_rules_and_lights_the_rows_path():
    area, town = np.tile([500.5, 700.5, 1300.5, 1500.5], 4), np.repeat(["Oslo", "Bergen"], 8)
    frame = pd.DataFrame({"area": area, "town": town, "price": np.where(area < 1000, 1.5, 10.5 + (town == "Oslo"))})
    result = result_of("trees", frame, target="price", task="regression", features=["area", "town"], row=3, **WHOLE)
    rules = tables(result)[0]
    assert rules.rows[:2] == [("area ≤ 1,000", "8", "1.5"), ("area > 1,000", "8", "")]
    lit = [row for row, shades in zip(rules.rows, rules.shades, strict=True) if shades[0] != "transparent"]
    assert lit[1][0][2:] in ("town = Oslo", "town ≠ Bergen")
    assert [row[1:] for row in lit] == [("8", ""), ("4", "11.5")]


def test_a_rule_on_the_time_of_day_names_its_hours():
    hours = np.tile(np.arange(24), 2)
    frame = pd.DataFrame(
        {"time": [f"{hour:02}:30" for hour in hours], "lit": np.where(abs(hours - 11.5) < 3, "a", "b")}
    )
    (first, _rows, answer), (second, *_rest) = tables(result_of("trees", frame, target="lit", **WHOLE))[0].rows
    assert "08:30" < first[5:10] < "09:30"
    assert "14:30" < first[-5:] < "15:30"
    assert answer == "a (100%)"
    assert second == f"time {first[-5:]}–{first[5:10]}"


@pytest.mark.parametrize("path", PATHS[1:])
@pytest.mark.parametrize("data", ["moons", "sine"])
def test_a_click_chooses_the_row(path, data):
    figure = result_of(path, data=data).figures[0]
    assert gestures.changes({}, {"gestures": figure.gestures, "x": 0, "y": 0, "row": 6}) == {"row": 7}


@pytest.mark.parametrize(
    ("path", "words"),
    [("linear", "but no rows"), ("neighbours", "all 225 training rows"), ("trees", "holds none of your rows")],
)
def test_saving_says_which_rows_the_file_holds(path, words):
    assert words in fitted.disclosure(result_of(path).model)


@pytest.mark.parametrize(
    ("path", "params"), [("trees", {"ensemble": "forest", "trees": 10}), ("neighbours", {"weighting": "distance"})]
)
def test_a_model_that_memorises_by_design_is_not_blamed_for_it(path, params):
    assert "memorising" not in said(result_of(path, data="moons", noise=0.8, cv=2, **params))


@pytest.mark.parametrize(("path", "params"), [("trees", {"depth": 20}), ("neighbours", {"k": 1})])
def test_smoothing_cures_memorising(path, params):
    noisy = {"data": "moons", "noise": 0.5, "cv": 2}
    cure = next(one.cure for one in result_of(path, **noisy, **params).findings if "memorising" in one.text)
    changes = {name: value for name, value in cure.changes.items() if value}
    assert "memorising" not in said(result_of(path, **noisy, **changes))


@pytest.mark.parametrize(("column", "ensemble"), [("area", "single"), ("price", "boosting")])
def test_numbers_beyond_single_precision_are_refused(column, ensemble):
    frame = homes()
    frame[column] *= 1e40
    with pytest.raises(UserError, match="too large"):
        result_of("trees", frame, target="price", features="area", scale="none", ensemble=ensemble)
