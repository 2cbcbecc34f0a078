"""The kinds of exercise that a textbook sets on SVMs, on data of our own."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from lib import read_table, run
from lib.charts.base import colours
from lib.errors import UserError
from tests.analysis.reading import chart_data, legend, result_of, said, tables

SEVEN = "a,b,team\n1,5,up\n2,5,up\n4,7,up\n0,6,up\n2,3,down\n4,5,down\n5,2,down\n"
HARD = {"kernel": "linear", "C": 100_000, "split": "none", "scale": "none"}


def table_of(frame):
    return read_table(frame.to_csv(index=False).encode(), "table.csv")


def test_a_maximal_margin_by_hand():
    def seven(more="", **params):
        return result_of("svm", read_table((SEVEN + more).encode(), "seven.csv"), **HARD, **params)

    best = "The boundary is b = a + 2. The margin is 1.41 wide."
    assert best in said(seven())
    on_margin = [
        row for row in range(1, 8) if "is outside the margin" not in said(seven(why="price", point=row), "picture")
    ]
    assert on_margin == [2, 3, 5, 6]
    assert best in said(seven(moved=["7:1:4.6", "7:2:2.5"]))
    worse = seven(why="line", line=["0,2.5", "4,6.5"])
    assert "Your line is b = a + 2.5." in said(worse, "picture")
    assert [row[1:] for row in tables(worse)[0].rows] == [["0.707", "1.41"], ["0", "0"], ["4.00", "1.00"]]
    assert seven("1.5,5.8,down\n").scores["accuracy"] < 1


def test_a_quadratic_boundary_needs_derived_terms_or_a_kernel():
    made = {"data": "uniform", "n_samples": 500, "split": "none", "target": "side"}
    formulas = ["u = x - 5", "v = y - 5", "side = u^2 > v^2", "uu = u^2", "vv = v^2"]
    with pytest.raises(UserError, match="made from") as asked:
        result_of("svm", **made, derive=formulas[:3])
    plain = made | {"derive": formulas, "features": ["u", "v"]}
    assert set(asked.value.choices[0].changes["features"]) >= {"u", "v"}
    assert result_of("linear", **plain).scores["accuracy"] < 0.7
    assert result_of("svm", **plain, kernel="linear").scores["accuracy"] < 0.7
    assert result_of("svm", **plain, kernel="poly", degree=2).scores["accuracy"] > 0.95
    curved = result_of("linear", **plain | {"features": ["u", "v", "uu", "vv"]}, x="u", y="v", view="predicted")
    assert curved.scores["accuracy"] > 0.95
    problem, dots = curved.model.inputs.problem, chart_data(curved, "dots")
    assert dots["fill"].tolist() == colours(curved.model.predict(problem.X)).tolist() != colours(problem.y).tolist()
    assert dots["x"].tolist() == approx(problem.inputs["u"].tolist())
    assert chart_data(curved, "lines").empty


def test_cross_validation_over_three_kernels_for_an_amount_above_its_median():
    rng = np.random.default_rng(0)
    cars = pd.DataFrame(rng.normal([3000, 100, 15], [800, 30, 3], (160, 3)).round(1), columns=["mass", "power", "time"])
    cars["thrift"] = (60 - cars["mass"] / 150 - cars["power"] / 8 + rng.normal(0, 3, 160)).round(2)
    asked = {"derive": "high = thrift > median(thrift)", "target": "high", "split": "none", "scoring": "accuracy"}
    asked |= {"linear_C": "0.1,1", "rbf_C": "1,10", "rbf_gamma": "0.1,1", "poly_C": "1,10", "poly_degree": "2,3"}
    result = result_of("grid_search", table_of(cars), **asked)
    means = {row[1]: row[2] for row in tables(result, "candidates")[0].rows}
    shuffled = cars.iloc[result.model.winner.inputs.problem.train]
    X, y = shuffled.drop(columns="thrift"), shuffled["thrift"] > cars["thrift"].median()
    expected = cross_val_score(make_pipeline(StandardScaler(), SVC(C=10, gamma=0.1)), X, y, cv=5).mean()
    assert len(means) == 10
    assert float(means["RBF, C 10, gamma 0.1"]) == approx(expected, abs=6e-4)
    assert len(result.figures) == 2
    poly = result_of("grid_search", table_of(cars), **asked | {"linear_C": "", "rbf_C": ""}, vary="gamma")
    assert chart_data(poly, "curve", "curve")["x"].nunique() > 3


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_800_training_rows_with_a_small_and_a_tuned_c(kernel):
    rng = np.random.default_rng(0)
    sales = pd.DataFrame(rng.normal(size=(1070, 5)).round(3), columns=["loyalty", "price", "rival", "offer", "stock"])
    sales["bought"] = np.where(sales["loyalty"] - sales["price"] / 2 + rng.normal(0.3, 0.7, 1070) > 0, "ours", "theirs")
    asked = {"target": "bought", "test_size": 0.252, "split": "random"}
    result = result_of("svm", table_of(sales), **asked, kernel=kernel, C=0.01, degree=2)
    problem = result.model.inputs.problem
    training, test = ((problem.X[rows], problem.y[rows]) for rows in (problem.train, problem.test))
    expected = SVC(kernel=kernel, C=0.01, degree=2, coef0=1).fit(*training)
    assert "with 800 rows for training and 270 for testing" in said(result, "report")
    assert len(result.model.fit.support) == approx(len(expected.support_), abs=3)
    assert f"support vectors: {len(result.model.fit.support)}" in legend(result)
    assert f"Accuracy on the training rows: {expected.score(*training):.3f}" in said(result, "report")
    assert result.scores["accuracy"] == approx(expected.score(*test))
    grid = {"linear_C": "", "rbf_C": "", "poly_C": "", f"{kernel}_C": "0.01,1,10", "rbf_gamma": "scale"}
    tuned = result_of("grid_search", table_of(sales), **asked, **grid, poly_degree=2, scoring="accuracy")
    assert len(tables(tuned, "candidates")[0].rows) == 3
    assert "Accuracy on the training rows" in said(run(tuned.link, table_of(sales)), "report")
