import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from lib.analysis.supervised import kernels
from lib.data import samples
from lib.ml.preparation import Recipe
from lib.ml.supervised import grid, search, svm, tuning
from lib.ml.supervised.grid import Grid, State, Trial
from tests.ml.made import problem_of, table_of


def scored(score, balanced=0.5):
    return Trial(State.SCORED, {"auc": np.atleast_1d(score), "balanced_accuracy": np.array([balanced])})


def rbf(C, gamma):
    return svm.Settings("rbf", C, gamma)


def test_the_grid_gives_coef0_to_poly_alone_and_can_vary_it():
    candidates = Grid().candidates(svm.Settings(coef0=3))
    assert len(candidates) == 22
    found = {(settings.kernel, settings.params().get("coef0")) for settings in candidates}
    assert found == {("linear", None), ("poly", 3), ("rbf", None)}
    varied = grid.around(svm.Settings("poly", coef0=3), "coef0", 1.0)
    assert varied == [svm.Settings("poly", coef0=coef0) for coef0 in (0, 0.5, 1, 2, 3, 4)]


def test_ties_share_a_rank_and_only_those_that_finished_have_one():
    trials = [scored([0.1, 0.2]), Trial(State.UNFINISHED), scored([0.15, np.nan]), scored([0.1, 0.1])]
    board = {rbf(C, 1): trial for C, trial in enumerate(trials)}
    assert grid.ranks(grid.means(board, "auc")) == {rbf(0, 1): 1, rbf(2, 1): 1, rbf(3, 1): 3}


@pytest.mark.parametrize("scoring", ["accuracy", "f1_macro", "balanced_accuracy"])
def test_the_spread_over_the_folds_is_scikit_learns(scoring):
    problem, settings = problem_of(samples.load("wine"), recipe=Recipe()), rbf(10, 0.3)
    pipeline = make_pipeline(problem.transformer, settings.estimator(problem))
    rows, y = problem.inputs.iloc[problem.train], problem.y[problem.train]
    expected = cross_val_score(pipeline, rows, y, cv=4, scoring=scoring)
    trial = Trial(State.SCORED, search.climb(search.folds(problem, 4), [settings])[0])
    assert expected.std() > 0
    assert (trial.mean(scoring), trial.spread(scoring)) == pytest.approx((expected.mean(), expected.std()))


def test_a_ladder_shares_its_kernel_and_ends_where_the_effort_runs_out(monkeypatch):
    folds = search.folds(problem_of(samples.load("moons", noise=0.4)), 3)
    ladder = [svm.Settings("linear", C) for C in (0.1, 1, 100_000)]
    alone = [search.climb(folds, [settings])[0]["auc"] for settings in ladder[:2]]
    made, make = [], svm.kernel_matrix
    monkeypatch.setattr(svm, "MATRIX_ROWS", 0)
    monkeypatch.setattr(svm, "kernel_matrix", lambda *args, **more: made.append(make(*args, **more)) or made[-1])
    assert np.array([scores["auc"] for scores in search.climb(folds, ladder, 20)]) == pytest.approx(np.array(alone))
    assert len(made) == 3


def test_a_sample_for_tuning_keeps_a_rare_class():
    x = np.random.default_rng(0).normal(size=8000)
    problem = problem_of(table_of(x=x, label=np.where(x > np.sort(x)[-61], "rare", "usual")), how="random")
    for fold in search.sampled_folds(problem, 3, 500, least=500).parts:
        assert (len(fold.y), np.bincount(fold.y)[0], np.bincount(fold.y_out)[0]) == (500, 30, 15)


def test_the_smoothest_of_the_near_ties_is_chosen():
    problem, linear = problem_of(samples.load("iris"), recipe=Recipe()), svm.Settings("linear", 10)
    board = {rbf(10, 1): scored(0.9), rbf(10, 0.1): scored(0.899), rbf(1, 0.1): scored(0.899), linear: scored(0.89)}
    assert tuning.choose(board, problem) == rbf(1, 0.1)
    assert tuning.choose(board | {linear: scored(0.899)}, problem) == linear
    assert tuning.choose(board | {linear: scored(0.95, balanced=0.4)}, problem) == rbf(1, 0.1)


def test_tuning_looks_beyond_a_leader_on_the_edge():
    problem = problem_of(samples.load("iris"), recipe=Recipe())
    board = dict.fromkeys(tuning.candidates(problem, svm.Settings()), scored(0.6))
    assert tuning.beyond(board | {rbf(1, "scale"): scored(0.9)}, problem) == []
    assert tuning.beyond(board | {rbf(100, "scale"): scored(0.9)}, problem) == [rbf(1000, "scale")]
    assert {one.gamma for one in tuning.beyond(board | {rbf(1, 1.2): scored(0.9)}, problem)} == {6.2}


def test_tuning_stays_within_what_a_link_takes():
    assert (kernels.C.low, kernels.C.high) == tuning.C_RANGE
    assert (kernels.GAMMA.low, kernels.GAMMA.high) == tuning.GAMMA_RANGE
