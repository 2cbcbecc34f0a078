import numpy as np
import pandas as pd
import pytest
from sklearn import clone
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from lib.data.tables import read_table
from lib.errors import UserError
from lib.ml import preparation
from lib.ml.clustering import points
from lib.ml.preparation import Recipe
from lib.ml.saved import features, new_rows
from lib.ml.supervised import search
from tests.ml.made import problem_of, table_of


def prepared(recipe, **columns):
    table = table_of(**columns)
    return points.prepare(table, list(table.kinds), recipe)


def test_missing_cells_are_filled_with_the_median_and_counted():
    found = prepared(Recipe("none"), a=[1, np.nan, 3, 11])
    assert (found.X.ravel().tolist(), found.filled) == ([1, 3, 3, 11], 1)


def test_scaling_by_hand():
    assert prepared(Recipe("standard"), a=[1.0, 3.0]).X.ravel().tolist() == [-1, 1]
    assert prepared(Recipe("robust"), a=[1.0, 2, 3, 4, 103]).X.ravel().tolist() == [-1, -0.5, 0, 0.5, 50]


@pytest.mark.parametrize("scale", ["standard", "robust", "none"])
def test_the_way_back_to_original_units(scale):
    columns = {"spend": [1.0, 2, 3, 4, -5, 9000], "age": [20.0, 30, 40, 50, 60, 70]}
    found = prepared(Recipe(scale, log=True), **columns)
    assert [scaling.log for scaling in found.numbers.values()] == [True, False]
    assert found.plane.place(found.X) == pytest.approx(pd.DataFrame(columns).to_numpy())


def test_rare_categories_share_a_column_and_ordinal_codes_are_alphabetical():
    values = ["b"] * 200 + ["a"] * 200 + ["y", "z"]
    one_hot = prepared(Recipe(), c=values).X
    assert one_hot.sum(axis=0).tolist() == [200, 200, 2]
    assert prepared(Recipe("none", "ordinal"), c=values).X[[0, 200, 400, 401], 0].tolist() == [1, 0, 2, 3]


def test_midnight_is_close_to_late_evening():
    X = prepared(Recipe("none"), time=["23:30", "00:30", "06:00", "12:00"]).X
    assert X[2] == pytest.approx([1, 0])
    assert np.linalg.norm(X[0] - X[1]) == pytest.approx(2 * np.sin(np.pi / 24))


def mixed(rows=80):
    rng = np.random.default_rng(0)
    spend = np.where(rng.random(rows) < 0.1, np.nan, rng.lognormal(size=rows))
    return {
        "row": np.arange(rows) + 0.5,
        "spend": spend,
        "shop": rng.choice(list("abc"), rows),
        "label": rng.choice(["yes", "no"], rows),
    }


def test_no_preparation_step_is_fitted_on_test_or_validation_rows(monkeypatch):
    seen = []
    for step in (SimpleImputer, StandardScaler, OneHotEncoder):
        monkeypatch.setattr(step, "fit", lambda self, X, y=None, fit=step.fit: seen.append(len(X)) or fit(self, X))
    problem = problem_of(table_of(**mixed()), recipe=Recipe(log=True))
    assert set(seen) == {60}
    seen.clear()
    search.folds(problem, 5)
    assert set(seen) == {48}


@pytest.mark.parametrize("recipe", [Recipe(log=True), Recipe("robust", "ordinal")])
def test_changing_the_test_rows_changes_nothing_that_was_learnt(recipe):
    columns = mixed()
    before = problem_of(table_of(**columns), recipe=recipe)
    columns["row"][before.test[:2]], columns["spend"][before.test], columns["shop"][before.test] = (
        1e9,
        -7,
        "A",
    )
    after = problem_of(table_of(**columns), recipe=recipe, how="random")
    assert np.array_equal(before.X[before.train], after.X[after.train])
    assert before.scale_gamma == after.scale_gamma
    for one, other in zip(search.folds(before, 3).parts, search.folds(after, 3).parts, strict=True):
        assert all(np.array_equal(a, b) for a, b in zip(one, other, strict=True))


@pytest.mark.parametrize("recipe", [Recipe(), Recipe(log=True), Recipe("none"), Recipe("robust", "ordinal")], ids=str)
@pytest.mark.parametrize("gaps", [False, True])
def test_the_quick_paths_equal_the_transformer_to_the_last_bit(recipe, gaps):
    frame = pd.DataFrame({"time": [f"{row % 24}:30" for row in range(80)], **mixed()}).fillna(1.0)
    if gaps:
        frame.loc[70, ["time", "spend", "shop"]] = np.nan
    problem = problem_of(table_of(**frame), recipe=recipe)
    rows = problem.inputs
    assert np.array_equal(problem.X, problem.transformer.transform(rows))
    first, last = np.arange(50), np.arange(50, 80)
    [(training, validation)] = preparation.refit_per_fold(problem.transformer, rows, [(first, last)])
    refitted = clone(problem.transformer)
    assert np.array_equal(training, refitted.fit_transform(rows.iloc[first]))
    assert np.array_equal(validation, refitted.transform(rows.iloc[last]))


def test_a_class_of_one_row_is_named_and_rows_without_a_target_are_counted():
    problem = problem_of(table_of(x=np.arange(23) / 2, label=["A"] * 10 + ["B"] * 10 + ["C", None, None]))
    assert (problem.classes, len(problem.y)) == (("A", "B"), 20)
    assert "target is missing: 2" in str(problem.notes[0])
    assert "Class “C” has only one row" in str(problem.notes[1])


def test_a_column_of_names_is_refused_as_the_target():
    with pytest.raises(UserError, match="“name” has 30 different values in 30 rows"):
        problem_of(table_of(x=np.arange(30) / 2, name=[f"person {i}" for i in range(30)]))


def test_new_rows_are_matched_by_name_and_unseen_values_are_reported():
    problem = problem_of(table_of(**mixed()), recipe=Recipe())
    rows = new_rows.from_table(
        features.of_problem(problem), read_table(b"Shop;extra;SPEND;row\nB;1;2,5;3\nq;2;;4\n", "new.csv")
    )
    expected = problem.transformer.transform(pd.DataFrame({"row": [3.0], "spend": [2.5], "shop": ["b"]}))
    assert rows.X[:1] == pytest.approx(expected)
    assert (rows.unseen["shop"].dropna().to_dict(), rows.filled) == ({1: "q"}, 1)
    with pytest.raises(UserError, match="needs: spend, shop"):
        new_rows.from_table(features.of_problem(problem), read_table(b"row,other\n3,1\n4,2\n", "new.csv"))
