import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import log_loss

from lib.data import samples
from lib.ml import regions
from lib.ml.preparation import Recipe
from lib.ml.supervised import confidence, fits, search, svm
from lib.ml.supervised.calibration import calibrate
from lib.ml.supervised.problem import slice_through
from tests.ml.made import problem_of, table_of


def calibration_of(problem, settings):
    return calibrate(problem, search.held_out(problem, settings, 5), settings.balanced)


def judged(problem, settings, X):
    return confidence.judge(fits.of_classes(problem, settings).model, calibration_of(problem, settings), X)


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_the_class_is_the_svms_own_and_without_balancing_the_most_probable(seed, balanced):
    rng = np.random.default_rng(seed)
    count = [2, 3, 4, 7][seed % 4]
    label = np.repeat(np.arange(count), rng.choice([4, 15, 90], count))
    xy = rng.normal(size=(count, 2))[label] * rng.choice([0, 1, 4]) + rng.normal(size=(len(label), 2))
    problem = problem_of(table_of(x=xy[:, 0], y=xy[:, 1], label=label), recipe=Recipe())
    settings = svm.Settings(["linear", "poly", "rbf"][seed % 3], 10 ** rng.uniform(-2, 1), balanced=balanced)
    model, calibration = fits.of_classes(problem, settings).model, calibration_of(problem, settings)
    X = rng.uniform(-4, 4, (3000, 2))
    classes, shares = confidence.judge(model, calibration, X)
    assert np.array_equal(classes, model.predict(X))
    assert shares.sum(axis=1) == pytest.approx(1)
    if balanced:
        return
    assert np.array_equal(shares.argmax(axis=1), classes)
    plane = slice_through(problem, ("", ""), None)
    assert confidence.shading(model, calibration, plane, regions.of_svm(model, plane)).min() >= np.float16(1 / count)


@pytest.mark.parametrize("name", ["imbalanced", "breast_cancer", "iris", "wine"])
def test_the_log_loss_is_about_a_sigmoids_or_better(name):
    problem, settings = problem_of(samples.load(name), recipe=Recipe()), svm.Settings()
    sigmoid = CalibratedClassifierCV(settings.estimator(problem), ensemble=False)
    sigmoid.fit(problem.X[problem.train], problem.y[problem.train])
    X, y = problem.X[problem.test], problem.y[problem.test]
    assert log_loss(y, judged(problem, settings, X)[1]) < log_loss(y, sigmoid.predict_proba(X)) + 0.03


def test_confidence_grows_with_distance_even_where_classes_do_not_overlap():
    x = np.append(np.linspace(-3, -1, 40), np.linspace(1, 3, 40))
    problem = problem_of(table_of(x=x, label=np.where(x > 0, "right", "left")))
    near, middle, far = judged(problem, svm.Settings("linear"), np.array([[0.2], [1], [3]]))[1][:, 1]
    assert 0.5 < near < 0.7 < middle < 0.95 < far


@pytest.mark.parametrize(("name", "noise", "balanced"), [("blobs", 1.5, False), ("imbalanced", None, True)])
def test_shading_is_the_probability_of_the_class_shown(name, noise, balanced):
    problem, settings = problem_of(samples.load(name, noise=noise)), svm.Settings(balanced=balanced)
    model, calibration = fits.of_classes(problem, settings).model, calibration_of(problem, settings)
    plane = slice_through(problem, ("", ""), None)
    owned = regions.of_svm(model, plane)
    u = np.stack(np.meshgrid(owned.xs[::20], owned.ys[::20]), axis=-1).reshape(-1, 2)
    exact = confidence.judge(model, calibration, plane.origin + u @ plane.basis)[1]
    expected = exact[np.arange(len(exact)), owned.labels[::20, ::20].ravel()]
    assert np.abs(confidence.shading(model, calibration, plane, owned)[::20, ::20].ravel() - expected).mean() < 0.02
