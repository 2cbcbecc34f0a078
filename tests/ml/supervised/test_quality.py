"""Scores, intervals, thresholds, importances and equations, against scikit-learn, SciPy and values worked by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics as sk
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import TunedThresholdClassifierCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from lib import run
from lib.analysis.computing import Compute
from lib.analysis.supervised import predictions
from lib.analysis.supervised.amounts import typed_row
from lib.export.scripts import script
from lib.ml import preparation
from lib.ml.supervised import contest, curves, decision, equations, estimates, importance
from lib.ml.supervised.decision import Costs
from tests.analysis.reading import chart_data, cures, said, tables


def loans(rows=600, seed=0):
    """About one in ten defaults, mostly by debt."""
    rng = np.random.default_rng(seed)
    debt, region = rng.normal(1000, 300, rows), rng.choice(["north", "south", "west"], rows)
    late = debt + 100 * (region == "west") + rng.normal(0, 250, rows) > 1550
    columns = {"debt": debt, "region": region, "age": rng.uniform(20, 70, rows)}
    return pd.DataFrame({**columns, "defaulted": np.where(late, "yes", "no")})


def plain(result, model=None):
    """The same model in plain scikit-learn, with its training and test rows."""
    problem = result.model.inputs.problem
    sides = [(problem.inputs.iloc[rows], problem.y[rows]) for rows in (problem.train, problem.test)]
    prepare = preparation.transformer(sides[0][0], problem.kinds, problem.recipe)
    return make_pipeline(prepare, model or SVC()).fit(*sides[0]), *sides


@pytest.mark.parametrize("seed", range(5))
def test_auc_and_curves_are_scikit_learns_even_with_ties(seed):
    rng = np.random.default_rng(seed)
    y = rng.random(80) < 0.3
    scores = (y + rng.normal(size=80)).round(1)
    assert estimates.auc(y, scores).value == pytest.approx(sk.roc_auc_score(y, scores))
    assert sk.auc(*curves.roc(y, scores).T) == pytest.approx(sk.roc_auc_score(y, scores))
    assert sk.auc(*curves.precision_recall(y, scores).T) == pytest.approx(sk.average_precision_score(y, scores))
    labels, shares = rng.integers(0, 4, 80), rng.dirichlet(np.ones(4), 80)
    assert estimates.auc(labels, shares).value == pytest.approx(sk.roc_auc_score(labels, shares, multi_class="ovr"))


def test_gains_and_calibration_by_hand():
    positive, scores = np.array([True, False, True, False]), np.array([0.9, 0.7, 0.3, 0.1])
    assert curves.gains(positive, scores).tolist() == [[0, 0], [0.25, 0.5], [0.5, 0.5], [0.75, 1], [1, 1]]
    assert curves.calibration(positive, scores) == pytest.approx(np.array([[0.2, 0.5], [0.8, 0.5]]))


@pytest.mark.parametrize("right", [0, 7, 26, 30])
def test_the_interval_of_a_share_is_wilsons(right):
    expected = binomtest(right, 30).proportion_ci(method="wilson")
    assert estimates.share(np.arange(30) < right).interval() == pytest.approx(tuple(expected))


def test_with_one_miss_the_interval_reaches_poissons_bound():
    low, high = estimates.share(np.arange(30) < 29).interval()
    assert low == pytest.approx(binomtest(29, 30).proportion_ci(method="wilson").low)
    assert high == pytest.approx(1 + np.log(0.95) / 30)


def test_a_class_whose_rows_all_belong_to_one_group_is_barely_known():
    y, groups = (np.arange(200) < 8) * 1, np.arange(200) // 10
    predicted = (np.arange(200) < 4) * 1
    low, high = estimates.balanced_accuracy(y, predicted).interval(groups)
    assert low < 0.55 and high > 0.95


def test_intervals_hold_the_truth_about_19_times_in_20():
    rng, held = np.random.default_rng(0), []
    for _trial in range(300):
        y, (x, noise, other) = rng.random(200) < 0.15, rng.normal(size=(3, 200))
        people = np.repeat(np.arange(40), 5)
        truths = [
            (estimates.auc(y, y + noise).interval(), 0.7602),  # The normal distribution at 1 / √2.
            (estimates.balanced_accuracy(y * 1, (y + noise > 0.5) * 1).interval(), 0.6915),
            (estimates.of_amounts(x + noise, x)["r2"].interval(), 0.5),
            (estimates.auc(y, y + noise).minus(estimates.auc(y, y + other)).interval(), 0),
            (estimates.share((rng.random(40) < 0.7)[people]).interval(people), 0.7),
        ]
        held.append([low <= truth <= high for (low, high), truth in truths])
    assert np.mean(held, axis=0) == pytest.approx(0.95, abs=0.035)


@pytest.mark.parametrize("seed", range(10))
def test_the_cheapest_threshold_is_the_cheapest_on_scikit_learns_roc_curve(seed):
    rng = np.random.default_rng(seed)
    shares, costs = rng.random(60).round(1 + seed % 3), Costs(*rng.choice([0, 1, 3, 20], 2))
    y = rng.random(60) < shares.clip(0.1, 0.9)
    alarms, found, _ = sk.roc_curve(y, shares, drop_intermediate=False)
    totals = costs.miss * (1 - found) * y.sum() + costs.false_alarm * alarms * (~y).sum()
    least = totals[int(shares.max() == 1) :].min()
    assert costs.of_rows(y, shares >= decision.cheapest(y, shares, costs)).sum() == pytest.approx(least)


def test_the_proposed_threshold_costs_no_more_than_scikit_learns_and_is_used_everywhere():
    result = run("/svm?cost_miss=8", loans())
    pipeline, (X, y), (X_test, y_test) = plain(result)
    rule, costs = result.model.rule, Costs(8, 1)
    held = cross_val_predict(pipeline, X, y, cv=5, method="decision_function")
    saving = sk.make_scorer(lambda true, called: -costs.of_rows(true == 1, called == 1).sum())
    theirs = TunedThresholdClassifierCV(pipeline, scoring=saving, cv=5, thresholds=20).fit(X, y).best_threshold_
    assert costs.of_rows(y == 1, rule.classes(held) == 1).sum() <= costs.of_rows(y == 1, held >= theirs).sum()
    called = rule.classes(pipeline.decision_function(X_test))
    assert result.scores["cost"] == costs.of_rows(y_test == 1, called == 1).sum()
    assert result.scores["auc"] == pytest.approx(sk.roc_auc_score(y_test, pipeline.decision_function(X_test)))
    assert (result.rows["predicted defaulted"].iloc[X_test.index] == "yes").tolist() == (called == 1).tolist()
    assert chart_data(result, "cells", "report")["text"].astype(int).tolist() == list(
        sk.confusion_matrix(y_test, called).flat
    )
    assert chart_data(result, "point", "report")["y"].tolist() == [sk.recall_score(y_test, called)]
    assert repr(rule.threshold) in script(result).text


def test_no_test_row_takes_part_in_choosing_the_threshold():
    frame, link = loans(), "/svm?cost_miss=8&stratify=false"
    before = run(link, frame).model
    test = before.inputs.problem.test
    frame.loc[test, "debt"], frame.loc[test, "defaulted"] = -frame["debt"][test], "yes"
    assert run(link, frame).model.rule == before.rule


def test_a_given_threshold_wins_and_one_half_is_the_svms_own_boundary():
    own, half = run("/svm", loans()), run("/svm?cost_miss=8&threshold=0.5", loans())
    assert own.model.rule is None and half.model.rule.threshold == 0.5
    assert half.scores["recall"] == own.scores["recall"]
    assert run("/svm?positive=no&threshold=0", loans()).scores["recall"] == 1


def test_a_missed_rare_class_is_no_headline_accuracy_and_its_cure_cures():
    result = run("/svm", loans())
    assert "accuracy" not in [score.id for score in result.headline]
    [advice] = [finding for finding in result.findings if finding.advice]
    assert "Most of the rare class “yes” is missed" in advice.text
    assert advice.cure.changes == {"class_weight": "balanced"}
    assert run("/svm?class_weight=balanced", loans()).scores["recall"] > 0.5


def test_importances_are_scikit_learns_on_the_tables_own_columns():
    result = run("/svm?class_weight=balanced", loans())
    pipeline, _train, test = plain(result, SVC(class_weight="balanced"))
    expected = permutation_importance(pipeline, *test, scoring="roc_auc", n_repeats=5, random_state=0)
    found = importance.permuted(result.model.inputs.problem, result.model.fit.model)
    assert found.drops == pytest.approx(expected.importances)
    assert chart_data(result, "bars", "matters")["full"][0] == "debt"


def test_a_rival_is_scikit_learns_and_a_clear_lead_offers_all_models_and_the_search():
    result = run("/svm?gamma=300", loans(1200))
    alpha = contest.tuned(result.model.inputs.problem, "linear").learner.alpha
    pipeline, _train, (X, y) = plain(result, LogisticRegression(C=1 / alpha, tol=1e-8))
    expected = sk.roc_auc_score(y, pipeline.decision_function(X))
    assert tables(result, "compare")[0].rows[1][1].startswith(f"{expected:.3f} (")
    assert "Logistic regression is clearly better" in said(result, "compare")
    every, search = cures(result, "compare")[:2]
    assert every.path == "models" and search.changes["search"] == ["auto"]
    assert "may be chance" in said(run("/svm?kernel=linear&class_weight=balanced", loans()), "compare")


def test_the_textbooks_line():
    points = pd.DataFrame({"X1": [3, 2, 4, 1, 2, 4, 4], "X2": [4, 2, 4, 4, 1, 3, 1], "Y": list("rrrrbbb")})
    for more in ("scale=none&C=1000", "scale=none&C=100000", "C=1000"):
        assert "The boundary is X2 = X1 - 0.5." in said(run(f"/svm?split=none&kernel=linear&{more}", points))
    assert "The margin is 0.707 wide." in said(run("/svm?split=none&kernel=linear&scale=none&C=1000", points))


def test_an_equation_in_the_users_units_gives_the_models_values():
    frame = loans(200)
    model = run("/svm?kernel=linear&class_weight=balanced&scale=robust", frame).model
    problem = model.inputs.problem
    linear = equations.of_classifier(problem, model.fit.model)[0, 1]
    assert linear.terms == ["debt", "age", "[region = north]", "[region = south]", "[region = west]"]
    terms = np.column_stack([frame[["debt", "age"]], pd.get_dummies(frame["region"])]).astype(float)
    assert terms @ linear.weights + linear.constant == pytest.approx(model.fit.model.decision_function(problem.X))


def test_a_rows_effects_under_a_linear_regression_are_its_terms():
    a, b = np.random.default_rng(0).normal(size=(2, 100))
    result = run("/svr?kernel=linear&C=100&epsilon=0&row=3", pd.DataFrame({"a": a, "b": b, "price": 30 * a - b + 7}))
    assert "price = 30 a - b + 7" in said(result, "matters")
    problem = result.model.inputs.problem
    found = importance.on_amount(problem, result.model.fit.model, problem.inputs.iloc[[2]])
    assert found.moves == pytest.approx(
        [30 * (a[2] - a[problem.train].mean()), b[problem.train].mean() - b[2]], abs=0.05
    )


def test_every_row_beyond_the_training_range_is_marked():
    model = run("/svm?split=none", frame := loans()).model
    top = frame["debt"].max()
    new = pd.DataFrame({"debt": [top, top + 1, 900, 9000], "region": "west", "age": [40, 40, 19, 90]})
    found = predictions.of_inputs(model, new, Compute())
    assert found.columns()["outside the training range in"].fillna("").tolist() == ["", "debt", "age", "debt, age"]
    assert "Rows affected: 3" in found.warnings[0]


def test_a_typed_row_is_marked_on_the_curve_however_far_out():
    model = run("/svr").model
    figure = typed_row(model, "x", pd.DataFrame({"x": [5.0]}), Compute())[0]
    amount = model.fit.model.predict(np.array([[5.0]]))[0]
    assert (figure.data["marks"]["x"].to_pylist(), figure.data["marks"]["y"].to_pylist()) == ([5], [amount])
    assert figure.data["lines"].to_pandas()["x"].max() == 5
