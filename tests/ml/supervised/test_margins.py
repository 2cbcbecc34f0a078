"""The SVM's objective, slacks and α, against values worked by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from lib.data.columns import from_frame
from lib.ml.preparation import Recipe
from lib.ml.supervised import fits, lifting, margins, svm
from lib.ml.supervised.problem import Split, prepare


def problem_of(points, classes, scale="none"):
    frame = pd.DataFrame(np.array(points, dtype=float), columns=["a", "b"]).assign(side=[f"c{c}" for c in classes])
    problem = prepare(from_frame(frame, "points"), "side", ("a", "b"), Recipe(scale=scale), Split(how="none"), True)
    return replace(problem, train=np.sort(problem.train))


def solved(problem, *settings, **more):
    model = fits.of_classes(problem, svm.Settings(*settings, **more)).model
    return model, margins.of_svm(problem, model)


# Two pairs on the line b = 0.5, at a = -3 and -1 against a = 1 and 3.
PAIRS = problem_of([(-3, 0.5), (-1, 0.5), (1, 0.5), (3, 0.5)], [0, 0, 1, 1])


@pytest.mark.parametrize(
    ("C", "w", "alphas", "slacks"),
    [
        # The inner points hold the margin: w = 1 = 2α.
        (100, 1, [0, 0.5, 0.5, 0], [0, 0, 0, 0]),
        # Their α stops at C, so w = 2C, and they fall 1 - w short.
        (0.25, 0.5, [0, 0.25, 0.25, 0], [0, 0.5, 0.5, 0]),
        # The margin has reached the outer points: w = 1/3 = 2C + 6α.
        (0.1, 1 / 3, [1 / 45, 0.1, 0.1, 1 / 45], [0, 2 / 3, 2 / 3, 0]),
    ],
)
def test_the_svm_agrees_with_values_worked_by_hand(C, w, alphas, slacks):
    found = solved(PAIRS, "linear", C)[1]
    assert found.alphas == approx(alphas, abs=1e-3)
    assert found.slacks == approx(slacks, abs=1e-3)
    assert found.signs * found.values == approx(w * np.array([3, 1, 1, 3]), abs=3e-3)
    assert (found.narrowness, found.penalty, found.margin) == approx((w**2 / 2, C * sum(slacks), 2 / w), rel=3e-3)
    assert found.objective == approx(w**2 / 2 + C * sum(slacks), rel=1e-5)
    assert found.violations == np.count_nonzero(slacks)


def test_an_rbf_kernel_agrees_with_values_worked_by_hand():
    """Each point is there twice. With K = 1/2 between the places, f = ±1 needs a total α of 2 at each."""
    twins = problem_of([(0.5, 0.5), (0.5, 0.5), (1.5, 0.5), (1.5, 0.5)], [0, 0, 1, 1])
    found = solved(twins, "rbf", 100, np.log(2))[1]
    assert (found.alphas[:2].sum(), found.narrowness, found.objective) == approx((2, 2, 2), rel=1e-4)
    cheap = solved(twins, "rbf", 0.5, np.log(2))[1]
    assert cheap.slacks == approx([0.5] * 4)
    assert (cheap.narrowness, cheap.penalty, cheap.objective) == approx((0.5, 1, 1.5))


@pytest.mark.parametrize("ends", [[(0.5, 0), (0.5, 1)], [(0.5, 7), (0.5, -2)]])
def test_a_line_gets_its_best_margin_whichever_way_it_is_drawn(ends):
    """The points lead by 3.5, 1.5, 0.5 and 2.5. At C = 1 the slope in w turns from w - 2 to w - 0.5 at w = 2/3."""
    strict = margins.of_line(PAIRS, np.array(ends), np.full(4, 100.0))
    assert (strict.margin, strict.objective, strict.violations) == approx((1, 2, 0))
    soft = margins.of_line(PAIRS, np.array(ends), np.ones(4))
    assert soft.slacks == approx([0, 0, 2 / 3, 0])
    assert (soft.margin, soft.objective, *soft.normal, soft.offset) == approx((3, 2 / 9 + 2 / 3, 1, 0, -0.5))


@pytest.mark.parametrize("seed", range(40))
def test_no_line_beats_the_svms(seed):
    """Not even the SVM's own line or one a hair from it, whose margin is then set more exactly than the solver's."""
    rng = np.random.default_rng(seed)
    classes = np.append([0, 0, 1, 1], rng.random(rng.integers(2, 40)) < 0.3).astype(int)
    points = (rng.normal(size=(len(classes), 2)) + rng.choice([1, 8]) * classes[:, None]) * rng.choice([0.3, 1, 4], 2)
    problem = problem_of(points, classes, rng.choice(["none", "standard"]))
    problem = replace(problem, weights=np.array([rng.choice([1.0, 3.0]), 1.0]))
    model, best = solved(problem, "linear", 10.0 ** rng.integers(-3, 4), balanced=bool(seed % 2))
    w = model.machine.weights[0] @ model.machine.vectors
    own = -model.machine.intercepts[0] * w / (w @ w) + np.outer([0, 1], [-w[1], w[0]]) / np.linalg.norm(w)
    tries = [own + rng.normal(size=(2, 2)) * size for size in [0, *np.geomspace(1e-6, 10, 15)]]
    objectives = [margins.of_line(problem, ends, best.prices).objective for ends in tries]
    assert min(objectives) >= best.objective * (1 - 1e-10)
    assert objectives[0] == approx(best.objective, rel=0.01)
    assert best.narrowness + best.penalty == approx(best.objective, rel=0.003)


def test_the_bumps_add_up_to_the_model_one_at_a_time():
    rng = np.random.default_rng(0)
    problem = problem_of(rng.normal(size=(30, 2)), np.arange(30) % 2)
    model = solved(problem, "rbf", 3, 0.7)[0]
    order, total = lifting.in_turn(model), model.machine.intercepts[0]
    assert np.sign(model.machine.weights[0, order[:2]]).sum() == 0
    for count, at in enumerate(order, 1):
        total += model.machine.weights[0, at] * np.exp(
            -0.7 * ((problem.X - model.machine.vectors[at]) ** 2).sum(axis=1)
        )
        assert lifting.with_only(model, order[:count]).decision_function(problem.X) == approx(total)
    assert total == approx(model.decision_function(problem.X))


def test_the_lifted_plane_lies_midway_between_two_rings():
    """The rings have r = 1/2 and 1, so their heights are 1/4 and 1."""
    ring = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
    problem = problem_of(np.vstack([1.5 * ring, 3 * ring]) + 7, [0] * 4 + [1] * 4)
    found = lifting.lifted(problem, svm.Settings("linear", 100), 1.0)
    assert found.points[:, 2] == approx([0.25] * 4 + [1] * 4)
    assert np.append(found.weights, found.intercept) / found.weights[2] == approx([0, 0, 1, -0.625], abs=2e-3)
    assert not found.wrong.any()
    assert lifting.lifted(problem, svm.Settings("linear", 100), 0.0).wrong.any()
