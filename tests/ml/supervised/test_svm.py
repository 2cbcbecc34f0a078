import pickle

import numpy as np
import pytest
from scipy.spatial import Delaunay
from sklearn import metrics as sk

from lib.charts import curves
from lib.data import samples
from lib.ml import regions
from lib.ml.clustering import kmeans
from lib.ml.preparation import Recipe
from lib.ml.supervised import confidence, fits, leaks, metrics, svm, svr
from lib.ml.supervised.problem import slice_through
from tests.ml.made import lumps, outlined, points_of, problem_of, table_of

KERNELS = [
    svm.Settings("linear"),
    svm.Settings("poly", degree=4, coef0=0),
    svm.Settings("poly", coef0=2.5),
    svm.Settings("rbf", 10, 2.0, balanced=True),
]


def pixels(plane, xs, ys):
    return plane.origin + np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2) @ plane.basis


def test_the_widest_margin_by_hand():
    table = table_of(x=[0.0, 0, 0, 0, 4, 4, 4, 4], y=[1.0] * 8, label=list("aaaabbbb"))
    fit = fits.of_classes(problem_of(table), svm.Settings("linear", 1000))
    assert fit.model.coef_[0] == pytest.approx([0.5, 0])
    assert (fit.test.accuracy, fit.baseline) == (1.0, 0.5)


def test_poly_has_its_lower_powers_unless_coef0_is_0():
    circles = problem_of(samples.load("circles"), recipe=Recipe())
    assert fits.of_classes(circles, svm.Settings("poly")).test.accuracy > 0.98
    assert fits.of_classes(circles, svm.Settings("poly", coef0=0)).test.accuracy < 0.7
    x = np.linspace(-1, 1, 80)
    parabola = problem_of(table_of(x=x, y=x**2), recipe=Recipe(), classify=False)
    assert fits.of_amounts(parabola, svr.Settings("poly")).r2 > 0.98
    assert fits.of_amounts(parabola, svr.Settings("poly", coef0=0)).r2 < 0.1


@pytest.mark.parametrize("settings", KERNELS, ids=lambda s: s.kernel)
@pytest.mark.parametrize("name", ["centre", "blobs", "iris", "entrance_events", "one feature"])
def test_regions_equal_dense_predictions(name, settings):
    flat = samples.load("moons").frame
    table = table_of(x=flat["x"], label=flat["class"]) if name == "one feature" else samples.load(name)
    problem = problem_of(table, recipe=Recipe())
    model, plane = fits.of_classes(problem, settings).model, slice_through(problem, ("", ""), None)
    found = regions.of_svm(model, plane, plane.grid(12_000))
    assert np.mean(found.labels.ravel() == model.predict(pixels(plane, found.xs, found.ys))) >= 0.9999


@pytest.mark.parametrize("settings", [*KERNELS, svm.Settings(), svm.Settings("rbf", 100, 100.0)], ids=str)
@pytest.mark.parametrize("name", ["centre", "moons", "circles", "imbalanced"])
def test_the_outlines_of_two_classes_hold_their_pixels(name, settings):
    problem = problem_of(samples.load(name), recipe=Recipe())
    model, plane = fits.of_classes(problem, settings).model, slice_through(problem, ("", ""), None)
    xs, ys = plane.grid(30_000)
    assert np.mean(outlined(regions.of_svm(model, plane), xs, ys) == model.predict(pixels(plane, xs, ys))) >= 0.999


def test_boundary_and_margins_lie_at_0_and_1():
    problem = problem_of(samples.load("centre"))
    model, plane = fits.of_classes(problem, svm.Settings()).model, slice_through(problem, ("", ""), None)
    found = regions.of_svm(model, plane)
    assert model.decision_function(min(found.outlines, key=np.ptp)) == pytest.approx(0, abs=0.01)
    assert np.abs(model.decision_function(np.vstack(found.margins))) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("columns", [1, 2])
def test_kmeans_regions_go_to_the_nearest_centre(columns):
    points = points_of(lumps(0, columns=columns))
    centres = kmeans.fit(points, 5).centres
    xs, ys = points.plane.grid(20_000)
    nearest = sk.pairwise_distances_argmin(pixels(points.plane, xs, ys), centres).reshape(len(ys), -1)[1:-1, 1:-1]
    inner = np.stack(np.meshgrid(xs[1:-1], ys[1:-1]), axis=-1).reshape(-1, 2)
    for number, outline in enumerate(regions.nearest_centre(centres, points.plane)):
        assert (Delaunay(outline).find_simplex(inner) >= 0).tolist() == (nearest.ravel() == number).tolist()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(10))
def test_scores_equal_scikit_learns(seed):
    true, predicted = np.random.default_rng(seed).integers(0, 5, (2, 9))
    found = metrics.confusion(true, predicted, 6)
    assert found.accuracy == sk.accuracy_score(true, predicted)
    assert found.balanced_accuracy == pytest.approx(sk.balanced_accuracy_score(true, predicted))
    assert found.f1_macro == pytest.approx(sk.f1_score(true, predicted, average="macro"))


@pytest.mark.parametrize("settings", KERNELS, ids=lambda s: s.kernel)
@pytest.mark.parametrize("name", ["moons", "iris"])
def test_a_probes_terms_add_up_to_the_decision_value(name, settings):
    problem = problem_of(samples.load(name), recipe=Recipe())
    model = fits.of_classes(problem, settings).model
    plain = settings.estimator(problem).set_params(decision_function_shape="ovo")
    plain.fit(problem.X[problem.train], problem.y[problem.train])
    for x in problem.X[problem.test[:8]]:
        found, values = confidence.decision(model, x), plain.decision_function([x]).ravel()
        pair = sorted((found.winner, found.rival))
        expected = -values[0] if len(values) == 1 else values[[[0, 1], [0, 2], [1, 2]].index(pair)]
        assert found.value == pytest.approx(expected if found.winner == pair[0] else -expected, abs=1e-8)


def test_regression_scales_the_target_and_answers_in_its_units():
    x = np.linspace(0, 10, 80)
    problem = problem_of(table_of(x=x, price=5e5 + 1e4 * x), recipe=Recipe(), classify=False)
    fit = fits.of_amounts(problem, svr.Settings("linear", 100, epsilon=0.01))
    values, rows = fits.along(problem, "x")
    assert fit.tube == pytest.approx(0.01 * problem.y[problem.train].std())
    assert fit.model.predict(rows) == pytest.approx(5e5 + 1e4 * values, abs=1.1 * fit.tube)
    assert np.array_equal(pickle.loads(pickle.dumps(fit)).model.predict(rows), fit.model.predict(rows))
    assert fit.baseline_mae == pytest.approx(np.abs(problem.y[problem.test] - problem.y[problem.train].mean()).mean())


def test_a_feature_that_gives_the_target_away_is_found():
    rng = np.random.default_rng(0)
    noise, label = {name: rng.normal(size=200) for name in "abc"}, rng.choice(["left", "stayed"], 200)
    assert leaks.telltale(problem_of(table_of(**noise, label=label))) is None
    assert (
        leaks.telltale(problem_of(table_of(**noise, letter=np.where(label == "left", "x", "y"), label=label)))
        == "letter"
    )
    assert leaks.telltale(problem_of(table_of(**noise, total=np.exp(noise["b"])), classify=False)) == "b"
    assert leaks.telltale(problem_of(samples.load("iris"))) is None


def test_a_validation_curve_through_0_is_not_drawn_on_a_log_scale():
    def drawn(x, log):
        return curves.curve(x, [0.5, 0.9], ("coef0", "score"), log=log).spec

    assert drawn([0.0, 1.0], log=True) == drawn([0.0, 1.0], log=False)
    assert drawn([0.5, 1.0], log=True) != drawn([0.5, 1.0], log=False)
