"""Our own solver, held to scikit-learn's and to the conditions of the optimum."""

import numpy as np
import pandas as pd
import pytest
from sklearn import clone
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC, SVR

from lib import run
from lib.analysis.addresses import address
from lib.errors import UserError
from lib.ml.supervised import problem, svm
from lib.ml.supervised.solver import blocks, dual, fitting, kernels
from tests.analysis.reading import cures

KERNELS = [{"kernel": "linear"}, {"kernel": "poly", "degree": 3, "coef0": 1}, {"kernel": "rbf"}]
ODDITIES = ["plain", "duplicates", "constant columns", "all constant", "tiny class", "no free vector"]


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes a small table go the way of a large one: in many blocks and tiles, on two threads."""
    for module, sizes in (
        (svm, {"SMALL_ROWS": 0, "FEW_ROWS": 0, "FEW_PAIR_CELLS": 0}),
        (dual, {"FEW_FREE": 32, "MOST_FREE": 64, "NEWCOMERS": 32}),
        (kernels, {"TILE_ROWS": 32, "TILE_COLUMNS": 100, "TWO_THREADS_FROM": 12_000}),
    ):
        for name, size in sizes.items():
            monkeypatch.setattr(module, name, size)


def made(seed, oddity="plain", classes=2, rows=240):
    """The rows, their classes or else amounts, and a C."""
    rng = np.random.default_rng([seed, ODDITIES.index(oddity)])
    X = rng.normal(size=(rows, rng.integers(2, 7)))
    if oddity == "duplicates":
        X = X[rng.integers(rows // 6, size=rows)]
    signal = X[:, 0] + X[:, 1] ** 2 + rng.normal(size=rows)
    y = signal.argsort().argsort() * classes // rows if classes else signal
    if oddity == "constant columns":
        X = np.column_stack([X, np.zeros(rows), np.full(rows, 3)])
    if oddity == "all constant":
        X = np.ones_like(X)
    if oddity == "tiny class" and classes:
        y[np.flatnonzero(y == 0)[1 + seed % 2 :]] = 1
    return X, y, 1e-4 if oddity == "no free vector" else float(10 ** rng.uniform(-1.5, 0.7))


def gap(model, X, targets, low, high, epsilon=0.0):
    """How far the model is from the optimum's conditions, worked out apart from the solver."""
    beta, settings = np.zeros(len(X)), {name: getattr(model.machine, name) for name in ("gamma", "degree", "coef0")}
    beta[model.support_] = model.machine.weights[0]
    assert (low <= beta).all() and (beta <= high).all() and abs(beta.sum()) <= 1e-9 * np.abs(beta).sum()
    X = X if model.machine.kernel == "poly" else X - X.mean(axis=0)
    residuals = targets - pairwise_kernels(X, metric=model.machine.kernel, filter_params=True, **settings) @ beta
    rising, falling = (
        residuals - np.where(beta < 0, -epsilon, epsilon),
        residuals - np.where(beta > 0, epsilon, -epsilon),
    )
    return rising[beta < high].max() - falling[beta > low].min()


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("kernel", KERNELS, ids=lambda one: one["kernel"])
@pytest.mark.parametrize("oddity", ODDITIES)
@pytest.mark.parametrize(("seed", "classes", "weight"), [(0, 2, None), (1, 2, "balanced"), (2, 4, {0: 3, 2: 0.5})])
def test_decision_values_equal_scikit_learns(kernel, oddity, seed, classes, weight):
    X, y, C = made(seed, oddity, classes)
    theirs = SVC(**kernel, C=C, class_weight=weight, tol=1e-5, decision_function_shape="ovo")
    ours = svm.trained(clone(theirs), X, y)
    expected = theirs.fit(X, y).decision_function(X).reshape(len(X), -1)
    assert ours.predictor.values(X) * (-1 if classes == 2 else 1) == pytest.approx(expected, abs=1e-3)
    if oddity == "no free vector" and seed == 0:
        assert (np.abs(ours.machine.weights) == C).all()
    if oddity == "plain" and kernel["kernel"] == "rbf":
        assert ours.support_.tolist() == theirs.support_.tolist()
        assert ours.machine.counts == theirs.n_support_.tolist()
        assert ours.machine.weights == pytest.approx(theirs.dual_coef_, abs=0.01)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("kernel", KERNELS, ids=lambda one: one["kernel"])
@pytest.mark.parametrize("oddity", ODDITIES)
@pytest.mark.parametrize("epsilon", [0, 0.3, 100])
def test_amounts_equal_scikit_learns(kernel, oddity, epsilon):
    X, y, C = made(3, oddity, classes=0)
    theirs = SVR(**kernel, C=C, epsilon=epsilon, tol=1e-5)
    assert svm.trained(clone(theirs), X, y).predict(X) == pytest.approx(theirs.fit(X, y).predict(X), abs=1e-3)


def test_equal_rows_are_support_vectors_only_as_far_as_they_are_needed():
    """Each point has 900 rows of its own class and 100 of the other, so 100 of the 900 balance those, and one more."""
    X, y = np.repeat([[0.0], [1]], 1000, axis=0), np.repeat([0, 1, 1, 0], [900, 100, 900, 100])
    model = svm.trained(SVC(kernel="linear", C=3, tol=1e-5), X, y)
    assert model.machine.counts == [201, 201]
    assert model.decision_function(X[[0, -1]]) == pytest.approx([-1, 1], abs=1e-4)


@pytest.mark.parametrize(("kind", "fit", "classes"), [(SVC, fitting.of_classes, 3), (SVR, fitting.of_amounts, 0)])
def test_row_weights_equal_scikit_learns(kind, fit, classes):
    X, y, _C = made(4, classes=classes)
    weights, estimator = np.random.default_rng(0).uniform(0.1, 5, len(y)), kind(gamma=0.5, tol=1e-5)
    ours, theirs = fit(estimator, X, y, weights), estimator.fit(X, y, weights)
    assert ours.support.tolist() == theirs.support_.tolist()
    assert ours.intercepts == pytest.approx(theirs.intercept_, abs=1e-4)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(
    ("settings", "scales", "shift"),
    [
        ({"kernel": "rbf", "C": 10_000}, (1, 1), 0),
        ({"kernel": "rbf", "gamma": 1}, (300, 0.01), 1e6),
        ({"kernel": "rbf"}, (1e5, 1e-3), 1e6),
        ({"kernel": "linear", "C": 100_000}, (1, 1), 0),
        ({"kernel": "linear"}, (1e4, 1e-2), 1e6),
        ({"kernel": "poly", "degree": 6, "coef0": 1, "C": 10}, (1, 1), 0),
        ({"kernel": "poly", "degree": 2, "coef0": 0}, (100, 1), 500),
    ],
    ids=str,
)
def test_the_optimum_is_reached_where_32_bit_floats_would_miss_it(settings, scales, shift):
    """libsvm is no oracle here, since it keeps its kernel in 32 bits."""
    X, y, _C = made(5)
    X, signs = X[:, :2] * scales + shift, 2.0 * y - 1
    model = svm.trained(SVC(**settings, tol=1e-5), X, y)
    assert gap(model, X, signs, model.C * signs.clip(max=0), model.C * signs.clip(min=0)) < 1e-4
    model = svm.trained(SVR(**settings, tol=1e-5), X, X[:, 0] / scales[0] + y)
    assert gap(model, X, X[:, 0] / scales[0] + y, -model.C, model.C, 0.1) < 1e-4


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("kernel", KERNELS, ids=lambda one: one["kernel"])
def test_newtons_steps_alone_reach_the_same_optimum(kernel, monkeypatch):
    monkeypatch.setattr(dual, "MOST_FOR_PAIRS", 0)
    X, y, C = made(9)
    theirs = SVC(**kernel, C=C, tol=1e-5)
    ours = svm.trained(clone(theirs), X, y).decision_function(X)
    assert ours == pytest.approx(theirs.fit(X, y).decision_function(X), abs=1e-3)


@pytest.mark.parametrize(("most", "expected"), [(9, 1), (0.25, 0.25)])
def test_a_pair_moves_to_its_optimum_or_its_bound(most, expected):
    """½ (d² + d²) − 2 d is least at d = 1."""
    pairs = pytest.importorskip("lib.ml.supervised.solver.pairs")
    step = pairs.step(np.eye(2, dtype=np.float32), np.array([1.0, -1]), np.array([0, -9.0]), np.array([most, 0.0]))
    assert step.tolist() == [expected, -expected]


def test_a_polynomial_of_many_unscaled_columns_settles_in_few_steps(monkeypatch):
    steps, step = [], blocks.step

    def counted(*given):
        steps.append(1)
        assert len(steps) < 300
        return step(*given)

    monkeypatch.setattr(blocks, "step", counted)
    rng = np.random.default_rng(13)
    X = rng.normal(size=(2100, 30))
    signs = np.sign(X[:, 0] + X[:, -1] ** 2 - 1)
    X = X * 10 ** rng.uniform(-1, 3, 30) + 700
    model = svm.trained(SVC(kernel="poly", coef0=1, tol=1e-5), X, signs > 0)
    assert gap(model, X, signs, signs.clip(max=0), signs.clip(min=0)) < 1e-3


@pytest.mark.usefixtures("small_blocks")
def test_blocks_grow_where_small_ones_make_no_headway(monkeypatch):
    steps, step = [], blocks.step
    monkeypatch.setattr(blocks, "step", lambda *given: steps.append(len(given[1])) or step(*given))
    rng = np.random.default_rng(0)
    svm.trained(SVR(kernel="poly", coef0=1, C=1000), rng.normal(size=(400, 7)), rng.normal(size=400))
    assert max(steps) > 120 and len(steps) < 1000


@pytest.mark.usefixtures("small_blocks")
def test_a_kernel_that_overflows_is_refused():
    X, y, _C = made(6)
    with pytest.raises(UserError, match="grew too large"):
        svm.trained(SVC(kernel="poly", degree=10, gamma=1000), X * 1e40, y)


@pytest.mark.usefixtures("small_blocks")
def test_a_second_thread_changes_no_digit(monkeypatch):
    X, y, _C = made(7)
    shared = svm.trained(SVC(C=10), X, y)
    monkeypatch.setattr(kernels, "TWO_THREADS_FROM", np.inf)
    assert svm.trained(SVC(C=10), X, y).machine.weights.tolist() == shared.machine.weights.tolist()


def test_only_a_large_table_gets_a_finer_tolerance():
    assert svm.Settings().machine(svm.SMALL_ROWS).get_params() == SVC().get_params()
    assert [svm.Settings(C=C).machine(5000).tol for C in (0.01, 1, 100, 1e5)] == [1e-6, 1e-5, 1e-4, 1e-3]


@pytest.mark.usefixtures("few_trees")
def test_the_svm_takes_more_rows_unless_the_link_comes_from_the_comparison(monkeypatch):
    monkeypatch.setattr(problem, "MOST_ROWS", 100)
    monkeypatch.setattr(problem, "LEAST_TRAINING_ROWS", 50)
    X, y, _C = made(8)
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "label": np.where(y, "yes", "no")})
    compared = run("/models", table)
    [link] = [address(cure.path, cure.changes) for cure in cures(compared) if cure.path == "svm"]
    sizes = [len(result.model.inputs.problem.y) for result in (compared, run(link, table), run("/svm", table))]
    assert sizes == [100, 100, 240]
