import json

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.metrics import r2_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from lib import load_model, run, save_model
from lib.errors import UserError
from lib.export.model_file import sealed
from lib.export.scripts import script
from lib.formats import significant
from lib.ml.supervised import fits, ranges
from lib.ml.supervised.linear import Linear
from lib.ml.supervised.neighbours import Neighbours
from lib.ml.supervised.problem import Split, prepare
from lib.ml.supervised.ranges import Errors, Sizes
from lib.ml.supervised.trees import Tree
from tests.analysis.reading import cures, said
from tests.ml.made import UNSCALED, problem_of, table_of

EVEN = Sizes([0.0], [2.0], [], [], [], [0.0, 9.0])  # every size is 4


def homes(rows, seed=0):
    rng = np.random.default_rng(seed)
    area, age = rng.uniform(40, 300, rows), rng.uniform(0, 80, rows)
    price = np.exp(11 + 0.01 * area - 0.005 * age + rng.normal(0, 0.2, rows))
    return pd.DataFrame({"area": area, "age": age, "price": price})


def checked(problem, learner):
    """Whether each test row lies in its range, and the ranges' widths."""
    X, y = problem.X[problem.test], problem.y[problem.test]
    low, high = ranges.held_out(problem, learner).ranges(0.9).around(X, fits.of_amounts(problem, learner).on_test)
    return (low <= y) & (y <= high), high - low


def test_the_ends_are_the_conformal_ranks():
    """Of 39 errors, 90% takes the 2nd and the 38th. Of 9, it takes the largest on both sides."""
    row = np.zeros((1, 0)), np.array([30.0])
    assert np.ravel(Errors(EVEN, np.arange(-10.0, 29), False).ranges(0.9).around(*row)) == pytest.approx([-6, 138])
    assert np.ravel(Errors(EVEN, np.arange(-10.0, 29), True).ranges(0.9).around(*row)) == pytest.approx([0, 138])
    assert np.ravel(Errors(EVEN, np.arange(-3.0, 6), False).ranges(0.9).around(*row)) == pytest.approx([10, 50])
    with pytest.raises(UserError, match="90% range needs the errors of 9 training rows, and there are only 8"):
        Errors(EVEN, np.arange(8.0), False).ranges(0.9)


@pytest.mark.parametrize("learner", [Linear(), Neighbours(1), Tree(depth=30)])
def test_ranges_are_wider_where_a_column_makes_errors_larger_even_for_a_model_that_memorises(learner):
    rng = np.random.default_rng(0)
    x, unrest = rng.uniform(0, 1, (2, 4000))
    table = table_of(x=x, unrest=unrest, y=5 * x + (0.2 + 2 * unrest) * rng.normal(size=4000))
    problem = problem_of(table, classify=False, test_size=0.6)
    (held, widths), calm = checked(problem, learner), unrest[problem.test] < 0.3
    assert 0.87 < held.mean() < 0.93 and 0.84 < held[calm].mean() < 0.97 and held[~calm].mean() > 0.85
    assert widths[~calm].mean() > 2 * widths[calm].mean()


def test_ranges_hold_for_new_people_though_each_persons_rows_agree():
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(600), 5)
    x, y = (rng.normal(size=600)[person] + rng.normal(0, 1e-5, 3000) for _column in range(2))
    problem = prepare(
        table_of(who=person, x=x, y=y), "y", ["x"], UNSCALED, Split(0.5, how="group", column="who"), False
    )
    assert 0.84 < checked(problem, Neighbours(2))[0].mean() < 0.96


def test_under_a_split_by_time_the_errors_are_those_of_looking_ahead():
    """A tree cannot follow a trend, which folds at random would hide."""
    day = np.arange(800.0)
    table = table_of(day=day, y=0.05 * day + np.random.default_rng(0).normal(size=800))
    assert checked(problem_of(table, classify=False, how="time", column="day"), Tree(depth=8))[0].mean() > 0.7


def test_the_download_the_file_and_residuals_give_the_same_ranges():
    table = homes(400)
    result = run("/svr?target=price&level=0.8", table)
    rows, saved = result.rows, load_model(save_model(result)).apply(table)
    assert list(saved.columns[3:6]) == ["predicted", "low", "high"]
    assert (
        saved[["low", "high"]].equals(rows[["low", "high"]]) and saved["predicted"].between(saved.low, saved.high).all()
    )
    test = saved.iloc[result.model.inputs.problem.test]
    share = test.price.between(test.low, test.high).mean()
    assert f"80% ranges contain the true value for {share:.0%} of the 100" in said(result, "residuals")
    widths = [
        np.median(third) for third in np.array_split(test.sort_values("predicted").eval("high - low").to_numpy(), 3)
    ]
    assert widths == sorted(widths) and widths[2] > 2 * widths[0]
    assert (run("/svr?target=price", table).rows["high"] > rows["high"]).all()


def test_the_first_picture_fits_no_folds(monkeypatch):
    monkeypatch.setattr(ranges, "held_out", None)
    assert run("/svr").figures


def test_a_few_rows_get_predictions_and_a_reason():
    result = run("/svr?target=price", homes(8))
    assert "low" not in result.rows and "The predictions have no ranges" in said(result, "residuals")
    assert load_model(save_model(result)).rule.ranges is None


def test_a_logarithm_is_fitted_and_scored_in_the_targets_units():
    table = homes(300)
    assert cures(run("/svr?target=price", table), "residuals")[0].changes == {"log_target": True}
    result = run("/svr?target=price&kernel=linear&log_target=true", table)
    problem = result.model.inputs.problem
    plain = TransformedTargetRegressor(SVR(kernel="linear"), transformer=StandardScaler())
    expected = np.exp(plain.fit(problem.X[problem.train], np.log(problem.y[problem.train])).predict(problem.X))
    assert result.scores["r2"] == pytest.approx(r2_score(problem.y[problem.test], expected[problem.test]), abs=1e-3)
    assert load_model(save_model(result)).apply(table)["predicted"].to_numpy() == pytest.approx(expected, rel=1e-2)
    assert "ln(price) = 0.01" in said(result, "matters") and "func=log" in script(result).text
    assert not run("/svr?target=price&log_target=true", table.assign(price=table.price - 2e5)).model.settings.log


@pytest.mark.parametrize("damage", [{"columns": [0, 9]}, {"heights": []}, {"slopes": [1.0]}, {"bounds": [2, 1]}])
def test_ranges_whose_parts_do_not_fit_are_refused(damage):
    document = json.loads(save_model(run("/svr?target=price", homes(60))))
    document["rule"]["ranges"]["sizes"] |= damage
    with pytest.raises(UserError, match="damaged"):
        load_model(sealed(document))


def test_amounts_have_three_digits_unless_their_range_is_narrower():
    shown = [significant(value) for value in (211_704.357, 12.345, -0.0012345, -0.0, 999.9)]
    assert shown == ["212,000", "12.3", "-0.00123", "0", "1,000"]
    assert significant(211_704.357, within=90_000) == "212,000" and significant(1013.26, within=4) == "1,013.3"
