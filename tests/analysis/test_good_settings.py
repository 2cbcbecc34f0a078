"""The automatic search never makes things worse in silence, and a poor result is said first."""

import numpy as np
import pandas as pd
import pytest

from lib import read_table, run
from lib.analysis.addresses import address
from lib.analysis.supervised.good_settings import search_cure
from lib.ml.supervised import search, svm, tuning
from lib.ml.supervised.grid import State, Trial
from tests.analysis.reading import chart_data, said, tables
from tests.shared import shared


def followed(cure, data=None):
    return run(address(cure.path, cure.changes), data)


def before_and_after(link, data=None):
    before = run(link, data)
    return before, followed(search_cure(before.model.inputs), data)


def prices(seed, rows=200):
    """Random walks that have nothing to do with each other."""
    walks = np.random.default_rng(seed).normal(size=(4, rows)).cumsum(axis=1)
    dates = pd.date_range("2023-01-01", periods=rows).astype("str")
    return pd.DataFrame({"date": dates, **dict(zip(["gold", "oil", "wheat", "price"], walks, strict=True))})


def noise(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(120, 16))).add_prefix("f")
    return frame.assign(label=rng.choice(["yes", "no"], 120))


@pytest.mark.parametrize("seed", range(8))
def test_a_winner_that_loses_to_the_current_settings_says_so_and_offers_them(seed):
    before, after = before_and_after("/svr?C=3", frame := prices(seed))
    warnings = [finding for finding in after.findings if "does worse than the current" in finding.text]
    assert bool(warnings) == (round(after.scores["r2"], 3) < round(before.scores["r2"], 3))
    for warning in warnings:
        assert followed(warning.cure, frame).scores == before.scores


def test_current_settings_that_no_candidate_can_match_are_kept():
    x = np.linspace(-1, 1, 400)
    frame = pd.DataFrame({"x": np.random.default_rng(0).permutation(x)}).eval("price = sin(90 * x)")
    before, after = before_and_after("/svr?gamma=1000&C=30", frame)
    assert after.scores["r2"] == before.scores["r2"] > 0.9
    assert "These are the current settings" in said(after)
    assert tables(after, "candidates")[0].rows[0][1] == "RBF, C 30, gamma 1000 (current)"


def test_poor_current_settings_give_way_and_both_scores_are_said():
    before, after = before_and_after("/svm?data=circles&kernel=poly&degree=1&coef0=2")
    assert after.model.current == before.model.settings
    assert after.scores["auc"] > 0.95
    assert f"against {before.scores['auc']:.3f} for the current settings" in said(after)


def test_the_price_of_balancing_is_said_and_each_cell_has_one_score():
    before, after = before_and_after("/svm?data=imbalanced&noise=1.5")
    assert f"Accuracy falls from {before.scores['accuracy']:.3f} to {after.scores['accuracy']:.3f}" in said(after)
    assert not chart_data(after, "cells").duplicated(["row", "column"]).any()


def test_on_a_large_table_the_two_meet_on_more_rows(monkeypatch):
    monkeypatch.setattr(search, "ROWS", 500)
    monkeypatch.setattr(tuning, "SAMPLE_ROWS", 30)
    x = np.random.default_rng(0).uniform(-1, 1, 1200)
    before, after = before_and_after("/svr?gamma=300", pd.DataFrame({"x": x, "price": 3 * x + np.sin(60 * x)}))
    assert after.model.score < max(np.nan_to_num(trial.mean("r2")) for trial in after.model.board.values()) - 0.02
    assert after.scores["r2"] == before.scores["r2"]


@pytest.mark.parametrize(
    ("best", "current", "replaces"),
    [
        ([0.9, 0.9], [0.8, 0.8], True),
        ([0.9, 0.9], [0.899, 0.899], False),
        ([-1, -3], [-9, -2], False),
        ([-1, -3], [-9, -4], True),
    ],
)
def test_what_it_takes_to_replace_the_current_settings(best, current, replaces):
    pair = svm.Settings(C=10), svm.Settings()
    trials = [Trial(State.SCORED, {"r2": np.array(folds)}) for folds in (best, current)]
    assert tuning.replaces(*pair, dict(zip(pair, trials, strict=True)), "r2") == replaces


def test_on_the_ordered_prices_nothing_is_lost():
    table = read_table(shared("../cases/time_ordered.csv").read_bytes(), "time_ordered.csv")
    assert run("/grid_search?search=auto&task=regression", table).scores["r2"] == pytest.approx(0.41, abs=0.005)


@pytest.mark.parametrize(
    "link",
    [
        "/svm",
        "/svm?C=100",
        "/svm?class_weight=balanced",
        "/svm?cost_miss=2",
        "/svr?target=f0",
        "/grid_search?cv=2&linear_C=&poly_C=&rbf_C=10&rbf_gamma=scale",
        "/grid_search?search=auto&task=regression&target=f0",
    ],
)
def test_below_the_baseline_is_said_first_with_what_to_do(link):
    result = run(link, noise(1))
    first = result.findings[0]
    assert first.advice and first.text.startswith("The model is no better than always guessing")
    assert "below the baseline" in first.text
    assert first.cure or "Try other columns" in first.text
    assert "memorising" not in said(result)


def test_a_negative_r2_is_poor_even_where_the_training_mean_does_worse():
    x = np.random.default_rng(0).normal(size=100)
    result = run("/svr?split=time", pd.DataFrame({"x": np.sort(x) + 0.5, "price": np.sort(x) * 2.5}))
    assert result.scores["baseline_r2"] < result.scores["r2"] < 0
    assert result.findings[0].text.startswith("R² is below 0")


def test_the_costs_decide_the_winners_classes_and_go_back_with_it():
    plain, priced = (run(f"/grid_search?data=imbalanced&search=auto{costs}") for costs in ("", "&cost_miss=40"))
    assert "cost_miss=40" in priced.link and "when its probability is at least" in repr(priced)
    assert priced.scores["accuracy"] != plain.scores["accuracy"]
    assert priced.scores["accuracy"] == run(priced.link).scores["accuracy"]
