"""Scores on random labels stay at chance, whatever ties the rows together."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold, train_test_split

from lib import read_table, run
from lib.analysis.form import Form
from lib.analysis.supervised import inputs
from lib.data.cells.days import as_date, days
from lib.data.columns import from_frame
from lib.data.paired import with_test_rows
from lib.errors import UserError
from lib.ml.saved import new_rows
from lib.ml.saved.features import of_problem
from lib.ml.supervised import folds, svm
from tests.shared import shared


def misleading(kind, seed, shuffled=False):
    """300 rows whose labels are random, but on which a random split scores well."""
    rng = np.random.default_rng(seed)
    unit = np.repeat(np.arange(60), 5)
    X, labels = rng.normal(size=(60, 12))[unit], rng.choice(["won", "lost"], 60)[unit]
    more = {}
    if kind != "copies":
        X += rng.normal(0, 0.1, X.shape)
    if kind == "groups":
        more["patient_id"] = 1000 + unit
    if kind == "drift":
        more["date"] = pd.date_range("2023-01-01", periods=300).strftime("%d/%m/%Y")
    frame = pd.DataFrame({**more, **{f"m{index}": column for index, column in enumerate(X.T)}, "outcome": labels})
    return frame.sample(frac=1, random_state=seed) if shuffled else frame


def problem_at(frame, classify=True, **params):
    table = from_frame(frame, "made") if isinstance(frame, pd.DataFrame) else frame
    form = Form({name: [value] for name, value in params.items()})
    return inputs.prepare(form, table, "", classify=classify).problem


def accuracy(problem, train, test):
    model = svm.Settings().estimator(problem).fit(problem.X[train], problem.y[train])
    return model.score(problem.X[test], problem.y[test])


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("kind", ["copies", "groups", "drift"])
def test_random_labels_score_at_chance(kind, shuffled):
    problems = [problem_at(misleading(kind, seed, shuffled)) for seed in range(6)]
    tested = [accuracy(one, one.train, one.test) for one in problems]
    validated = [accuracy(one, *fold) for one in problems for fold in folds.of(one, 3)]
    assert np.mean(tested) == pytest.approx(0.5, abs=0.12)
    assert np.mean(validated) == pytest.approx(0.5, abs=0.12)
    flattered = problem_at(misleading(kind, 0, shuffled), split="random")
    assert accuracy(flattered, flattered.train, flattered.test) > 0.85


@pytest.mark.parametrize(
    ("name", "page", "id", "right", "within"),
    [
        ("duplicated_rows", "svm", "accuracy", 0.5, 0.12),
        ("duplicated_rows", "svm", "cv_accuracy", 0.5, 0.12),
        ("rows_per_person", "svm", "accuracy", 0.54, 0.1),
        ("time_ordered", "svr", "r2", 0.41, 0.01),
    ],
)
def test_the_shared_cases(name, page, id, right, within):
    table = read_table(shared(f"../cases/{name}.csv").read_bytes(), f"{name}.csv")
    assert run(f"/{page}", table).scores[id] == pytest.approx(right, abs=within)


def test_people_over_time_are_kept_apart_in_both_ways():
    frame = misleading("drift", 0).assign(patient=[f"P{row % 12}" for row in range(300)])
    problem = problem_at(frame)
    assert "patient" not in problem.kinds
    for train, test in [(problem.train, problem.test), *folds.of(problem, 3)]:
        assert problem.rows[train].max() < problem.rows[test].min()
        assert not set(problem.rows[train] % 12) & set(problem.rows[test] % 12)


@pytest.mark.parametrize("seed", range(5))
def test_repeats_among_a_few_categories_are_not_copies(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: rng.choice(list("xyz"), 100 * (1 + seed)) for name in "abc"})
    frame["d"] = frame["a"].where(rng.random(len(frame)) < 0.8, "z")
    frame["label"] = (frame["a"] == frame["b"]) ^ (rng.random(len(frame)) < 0.2)
    assert problem_at(frame).split.how == "random"


@pytest.mark.parametrize("seed", range(6))
def test_a_stray_copy_moves_no_other_row_from_scikit_learns_split(seed):
    frame = misleading("groups", seed).drop(columns="patient_id")
    frame.iloc[1] = frame.iloc[0]
    problem = problem_at(frame, seed=str(seed))
    test = train_test_split(range(300), test_size=75, stratify=problem.y, random_state=seed)[1]
    assert set(problem.test) - {1} == set(test) - {1}
    assert (0 in problem.test) == (1 in problem.test)


def test_dates_without_order_or_drift_change_nothing():
    frame = misleading("drift", 0, shuffled=True)
    assert problem_at(frame.assign(outcome=frame["outcome"].sample(frac=1, random_state=5).array)).split.how == "random"
    assert problem_at(frame.rename(columns={"date": "date_of_birth"})).split.how == "random"


def test_without_stratifying_the_split_is_scikit_learns_plain_one():
    expected = train_test_split(np.arange(300), test_size=0.25, random_state=5)[1]
    for classify, target in ((True, "outcome"), (False, "m11")):
        problem = problem_at(misleading("drift", 0), classify, target=target, stratify="false", seed="5")
        assert problem.test.tolist() == expected.tolist()


def test_folds_of_a_random_split_are_scikit_learns():
    problem = problem_at(misleading("copies", 0), split="random")
    expected = [
        problem.train[held].tolist() for _, held in StratifiedKFold(4).split(problem.train, problem.y[problem.train])
    ]
    assert [held.tolist() for _, held in folds.of(problem, 4)] == expected


def test_the_users_own_choices():
    frame = misleading("groups", 0).assign(site=np.tile(list("abcd"), 75))
    by_site = problem_at(frame, group="site")
    assert len(set(frame["site"].iloc[by_site.test])) == 1 and len(by_site.test) == 75
    assert sorted(problem_at(frame, split="time").test) == list(range(225, 300))
    untested = run("/svm?split=none", frame)
    assert untested.headline[0].label == "Training accuracy"
    assert len(untested.model.inputs.problem.train) == 300


def test_a_second_file_as_the_test_set():
    frame = misleading("copies", 0)
    own, other = from_frame(frame[:200], "own"), frame[200:].iloc[:, ::-1].rename(columns=str.upper)
    problem = problem_at(with_test_rows(own, from_frame(other, "other")), split="file")
    assert sorted(problem.test) == list(range(200, 300))
    assert problem.inputs["m3"].tolist() == frame["m3"].tolist()
    with pytest.raises(UserError, match="lacks columns that the model needs: outcome"):
        problem_at(with_test_rows(own, from_frame(other.iloc[:, 1:], "other")), split="file")
    with pytest.raises(UserError, match="Upload the test file"):
        problem_at(own, split="file")


def test_a_class_that_appears_only_among_the_latest_rows_is_named_and_left_out():
    frame = misleading("drift", 0)
    frame.loc[290:, "outcome"] = "drawn"
    problem = problem_at(frame)
    assert (problem.classes, len(problem.test)) == (("lost", "won"), 65)
    assert "“drawn” has no training row" in str(problem.notes[0])


def test_dates_become_days():
    numbers = days(pd.Series([None, "1970-01-03 12:00", "1969-12-31"], dtype="str"))
    assert numbers.tolist() == pytest.approx([np.nan, 2.5, -1], nan_ok=True)
    assert as_date(2.5) == "1970-01-03"


def test_a_date_is_the_feature_where_there_is_nothing_else():
    dates = pd.date_range("2020-01-01", periods=1100)
    sales = 100 + 30 * (dates.day_of_week >= 5) + 20 * np.sin(2 * np.pi * dates.day_of_year / 365)
    result = run("/svr", pd.DataFrame({"date": dates.strftime("%d/%m/%Y"), "sales": sales}))
    assert result.scores["r2"] > 0.7
    assert result.figures[0].axes == ("date (year)", "sales")
    new = from_frame(pd.DataFrame({"date": ["2022-04-03"]}), "new")
    problem = result.model.inputs.problem
    assert new_rows.from_table(of_problem(problem), new).X[0] == pytest.approx(problem.X[dates.get_loc("2022-04-03")])
