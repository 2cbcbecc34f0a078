"""A sample keeps a rare class, and its scores are those of the whole table."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from lib import load_model, run, save_model
from lib.analysis.saved import changes
from lib.data.columns import from_frame
from lib.ml.sampling import Weighted
from lib.ml.supervised import curves, estimates, problem, search
from tests.analysis.reading import chart_data, said
from tests.ml.made import problem_of, table_of


def payments(rows=12_000, frauds=120, seed=0, errors=0):
    """Frauds are larger, and errors later."""
    rng = np.random.default_rng(seed)
    label = rng.permutation(np.repeat(["fraud", "error", "ok"], [frauds, errors, rows - frauds - errors]))
    size, hour = rng.normal(size=(2, rows))
    return pd.DataFrame(
        {"size": size + 2.5 * (label == "fraud"), "hour": hour + 2 * (label == "error"), "label": label}
    )


def sample_early(monkeypatch):
    """So that a small table is sampled, and its training rows again for cross-validation."""
    monkeypatch.setattr(problem, "MOST_ROWS", 1500)
    monkeypatch.setattr(problem, "SVM_TIMES", 1)
    monkeypatch.setattr(search, "ROWS", 700)


def test_all_80_frauds_of_200_000_rows_take_part_and_reach_every_smaller_sample():
    made = problem_of(table_of(**payments(200_000, 80)))
    assert (len(made.y), np.count_nonzero(made.y == 0)) == (25_000, 80)
    assert made.weights.tolist() == [1, 199_920 / 24_920]
    assert made.rates[0] == pytest.approx(80 / 200_000)
    validated = np.concatenate(search.folds(made, 5).validated)
    preview = made.preview()
    assert [np.count_nonzero(made.y[rows] == 0) for rows in (validated, preview.train, preview.test)] == [60, 60, 20]
    assert preview.rates == pytest.approx(made.rates)


@pytest.mark.parametrize("seed", range(10))
def test_weights_give_each_class_its_count_back(seed):
    rng = np.random.default_rng(seed)
    classes = rng.permutation(np.repeat(np.arange(4), [rng.integers(2, 30), *rng.integers(20, 900, 2), 1000]))
    sample = Weighted(np.arange(len(classes)), classes, np.ones(4)).at_most(600).at_most(240)
    assert len(sample.rows) == 240 and np.array_equal(sample.classes, classes[sample.rows])
    assert np.bincount(sample.classes, sample.row_weights) == pytest.approx(np.bincount(classes))
    assert (np.bincount(sample.classes) >= np.minimum(np.bincount(classes), 30)).all()


def test_a_weight_is_as_good_as_so_many_copies():
    rng = np.random.default_rng(0)
    y, scores = rng.integers(3, size=60), rng.random((60, 3)).round(1)
    weights = np.array([1, 4, 2])[y]
    copies = np.repeat(np.arange(60), weights)
    assert estimates.auc(y, scores, weights).value == pytest.approx(estimates.auc(y[copies], scores[copies]).value)
    for curve in (curves.roc, curves.precision_recall, curves.gains):
        assert curve(y == 0, scores[:, 0], weights) == pytest.approx(curve(y[copies] == 0, scores[copies, 0]))
    positive, shares = np.array([True, False, True, False]), np.array([0.9, 0.7, 0.3, 0.1])
    by_hand = [[0.15, 0.25], [0.75, 0.25]]
    assert curves.calibration(positive, shares, np.array([1, 3, 1, 3])) == pytest.approx(np.array(by_hand))


@pytest.mark.parametrize("more", ["class_weight=balanced", "cost_miss=30", "class_weight=balanced&cost_miss=30"])
def test_scores_and_probabilities_are_those_of_new_rows_in_the_real_mix(more, monkeypatch):
    sample_early(monkeypatch)
    result = run(f"/svm?kernel=linear&{more}", payments())
    assert "It has 120 of the 120 rows of “fraud”" in said(result)
    new = load_model(save_model(result)).apply(payments(seed=1))
    fraud, called = new["label"] == "fraud", new["predicted"] == "fraud"
    assert new["P(fraud)"].mean() == pytest.approx(0.01, rel=0.5)
    assert result.scores["baseline"] == pytest.approx(0.99, abs=1e-4)
    assert result.scores["precision"] == pytest.approx(sk.precision_score(fraud, called), rel=0.4)
    assert result.scores["accuracy"] == pytest.approx(sk.accuracy_score(fraud, called), abs=0.03)
    price = 30 if "cost" in more else 1
    assert result.scores["cost"] == pytest.approx((price * (fraud & ~called) + (called & ~fraud)).sum() / 4, rel=0.4)
    assert chart_data(result, "point", "report")["y"].tolist() == [result.scores["recall"]]
    assert "one row of “ok” counts as 8.61 rows" in said(result, "report")


def test_a_very_rare_class_gets_its_rate_though_the_folds_have_fewer_of_the_other_rows():
    def noisy(rows, frauds, seed):
        more = np.random.default_rng(seed + 9).normal(size=(4, rows))
        return payments(rows, frauds, seed).assign(**dict(zip("abcd", more, strict=True)))

    model = load_model(save_model(run("/svm?class_weight=balanced&cv=3&fewer_rows=true", noisy(200_000, 80, 0))))
    assert model.apply(noisy(25_000, 10, 1))["P(fraud)"].mean() == pytest.approx(80 / 200_000, rel=0.25)


def test_kept_rare_rows_do_not_make_the_same_table_look_drifted(monkeypatch):
    sample_early(monkeypatch)
    model = load_model(save_model(run("/svm?kernel=linear", payments(frauds=400))))
    assert changes.examine(model, from_frame(payments(frauds=400, seed=1), "new"), {}).drifted == {}
