import numpy as np
import pytest
from sklearn import clone
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, SVR

from lib.data import samples
from lib.errors import UserError
from lib.ml.preparation import Recipe
from lib.ml.supervised import fits, problem, search, svm
from lib.ml.supervised.solver import kernels
from tests.ml.made import problem_of, table_of

KERNELS = [{"kernel": "linear"}, {"kernel": "poly", "degree": 3, "coef0": 1}, {"kernel": "rbf", "C": 5}]


@pytest.fixture(params=["libsvm", "matrix"])
def fitted(request, monkeypatch):
    monkeypatch.setattr(kernels, "TILE_COLUMNS", 64)
    if request.param == "matrix":
        monkeypatch.setattr(svm, "MATRIX_ROWS", 0)
    return lambda estimator, X, y: svm.trained(clone(estimator), X, y)


def rows_and_signal(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(350, 9))
    return X[:200], X[200:], X[:200, 0] + X[:200, 1] ** 2 + rng.normal(size=200)


@pytest.mark.parametrize("kernel", KERNELS, ids=str)
@pytest.mark.parametrize("classes", [2, 3, 6])
def test_the_classifier_equals_scikit_learns(fitted, kernel, classes):
    X, new, signal = rows_and_signal(classes)
    y = 3 * (signal.argsort().argsort() * classes // len(X)) + 1
    theirs = SVC(**kernel, class_weight="balanced").fit(X, y)
    ours = fitted(theirs, X, y)
    assert np.array_equal(ours.machine.vectors, theirs.support_vectors_)
    assert np.array_equal(ours.predict(new), theirs.predict(new))
    assert ours.decision_function(new) == pytest.approx(theirs.decision_function(new), abs=1e-8)


@pytest.mark.parametrize("kernel", [*KERNELS, {"epsilon": 100}], ids=str)
def test_the_regression_equals_scikit_learns(fitted, kernel):
    X, new, y = rows_and_signal(0)
    assert fitted(SVR(**kernel), X, y).predict(new) == pytest.approx(SVR(**kernel).fit(X, y).predict(new), abs=1e-8)


def test_predictions_keep_their_digits_far_from_the_origin():
    X, new, y = rows_and_signal(1)
    theirs = SVR(gamma=0.1).fit(X + 1e6, y)
    ours = svm.trained(SVR(gamma=0.1), X + 1e6, y)
    assert ours.predict(new + 1e6) == pytest.approx(theirs.predict(new + 1e6), abs=1e-8)


def test_a_kernel_that_overflows_is_refused(fitted):
    X, _new, y = rows_and_signal(2)
    with pytest.raises(UserError, match="grew too large"):
        fitted(SVC(kernel="poly", degree=10, gamma=1000, max_iter=10_000), X * 1e40, y > 1)


@pytest.mark.parametrize("name", ["breast_cancer", "wine"])
def test_held_out_values_equal_cross_val_predict(name):
    made = problem_of(samples.load(name), recipe=Recipe())
    found = search.held_out(made, svm.Settings(), 4)
    rows, y = made.inputs.iloc[made.train], made.y[made.train]
    expected = cross_val_predict(make_pipeline(made.transformer, SVC()), rows, y, cv=4, method="decision_function")
    ours = np.concatenate(found.decisions)[np.concatenate(found.rows).argsort()]
    assert ours == pytest.approx(expected[made.train.argsort()], abs=1e-8)


def test_a_class_that_a_fold_lacks_is_never_the_likeliest():
    model = svm.trained(SVC(), np.array([[0.0], [1], [8], [9]]), np.array([0, 0, 2, 2]))
    predicted, decisions = fits.judged(model, np.array([[0.0], [9]]), 3)
    assert predicted.tolist() == decisions.argmax(axis=1).tolist() == [0, 2]


def test_wider_tables_get_fewer_rows_and_an_svm_gets_more_than_other_models():
    def most(columns, many):
        table = table_of(**{f"x{number}": np.arange(9.0) for number in range(columns)})
        return problem._most_rows(table, table.kinds, Recipe(), problem.Split(), problem.SVM_TIMES if many else 1)

    assert most(2, False) > most(45, False) > most(250, False) > most(600, False) == 8000
    assert 0.75 * most(20, True) >= 100_000 and most(20, True) > most(250, True) > most(250, False)
