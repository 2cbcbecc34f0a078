"""Every learner's plain numbers answer as scikit-learn's estimator does, at rows and at pixels."""

import numpy as np
import pytest

from lib import run
from lib.ml import regions
from lib.ml.supervised import calibration, fits
from lib.ml.supervised.linear import Linear
from lib.ml.supervised.neighbours import Neighbours
from lib.ml.supervised.problem import slice_through
from lib.ml.supervised.trees import Boosting, Forest, Tree

LEARNERS = [
    Linear(3),
    Neighbours(4),
    Neighbours(7, "distance"),
    Tree(6),
    Forest(5, trees=8),
    Forest(5, trees=8, extra=True),
    Boosting(3, trees=10, columns=0.5),
]


def problem_of(link):
    return run(link).model.inputs.problem


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
@pytest.mark.parametrize("link", ["/svm?data=moons&noise=0.4&cv=2", "/svm?data=iris&cv=2", "/svr?data=sine"])
def test_plain_numbers_answer_as_the_estimator_does(learner, link):
    problem = problem_of(link)
    X, y = problem.X[problem.train], problem.y[problem.train]
    model, theirs = learner.train(problem, X, y, problem.weights), learner.estimator(problem).fit(X, y)
    assert model.predict(problem.X) == pytest.approx(theirs.predict(problem.X), abs=1e-12)
    if problem.classes:
        own = calibration.own(model.predictor.gives, len(problem.classes))
        shares = own.probabilities(model.decision_function(problem.X))
        assert shares == pytest.approx(theirs.predict_proba(problem.X), abs=1e-11)


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
@pytest.mark.parametrize("link", ["/svm?data=moons&noise=0.4&cv=2", "/svm?data=iris&cv=2"])
def test_regions_show_the_class_of_each_pixel(learner, link):
    problem = problem_of(link)
    model, plane = fits.of_classes(problem, learner).model, slice_through(problem, ("", ""), None)
    found, rng = regions.of_model(model, plane), np.random.default_rng(0)
    rows, columns = rng.integers(len(found.ys), size=5000), rng.integers(len(found.xs), size=5000)
    points = plane.origin + np.column_stack([found.xs[columns], found.ys[rows]]) @ plane.basis
    agreeing = np.mean(found.labels[rows, columns] == model.predict(points))
    assert agreeing >= (0.997 if isinstance(learner, Neighbours) else 1)


def test_each_stray_row_has_its_island_among_nearest_neighbours():
    problem = problem_of("/svm?data=blobs&noise=2&n_samples=600&cv=2")
    plane = slice_through(problem, ("", ""), None)
    found = regions.of_model(fits.of_classes(problem, Neighbours(1)).model, plane)
    xs, ys = problem.X[problem.train].T
    drawn = found.labels[np.abs(found.ys - ys[:, None]).argmin(1), np.abs(found.xs - xs[:, None]).argmin(1)]
    assert np.mean(drawn == problem.y[problem.train]) >= 0.995
