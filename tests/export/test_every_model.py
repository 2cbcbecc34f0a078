"""Each model gives scikit-learn's predictions: on the page, in its script and from its saved file."""

import io
import runpy
from contextlib import redirect_stdout

import numpy as np
import pytest
from sklearn import clone, ensemble, linear_model, neighbors, svm, tree
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lib import load_model, run, save_model
from lib.data.columns import from_frame
from lib.export.scripts import script
from lib.ml import preparation
from tests.export.test_model_file import customers, preparing
from tests.export.test_scripts import on_screen, unzip
from tests.ml.supervised.test_sampled import payments, sample_early

TREE = {"max_depth": 5, "random_state": 0}
FOREST = TREE | {"n_estimators": 7}
BOOSTING = TREE | {"max_iter": 9, "learning_rate": 0.3, "min_samples_leaf": 4, "max_features": 0.5}
# By link, the estimators for classes and for amounts.
MODELS = {
    "svm?C=2": (svm.SVC(C=2), TransformedTargetRegressor(svm.SVR(C=2), transformer=StandardScaler())),
    "linear?alpha=4": (linear_model.LogisticRegression(C=0.25, solver="newton-cholesky"), linear_model.Ridge(4)),
    "neighbours?k=4": (neighbors.KNeighborsClassifier(4), neighbors.KNeighborsRegressor(4)),
    "neighbours?k=6&weighting=distance": (
        neighbors.KNeighborsClassifier(6, weights="distance"),
        neighbors.KNeighborsRegressor(6, weights="distance"),
    ),
    "trees?depth=5": (tree.DecisionTreeClassifier(**TREE), tree.DecisionTreeRegressor(**TREE)),
    "trees?ensemble=forest&depth=5&trees=7": (
        ensemble.RandomForestClassifier(**FOREST),
        ensemble.RandomForestRegressor(**FOREST),
    ),
    "trees?ensemble=forest&depth=5&trees=7&extra=true": (
        ensemble.ExtraTreesClassifier(**FOREST),
        ensemble.ExtraTreesRegressor(**FOREST),
    ),
    "trees?ensemble=boosting&depth=5&trees=9&rate=0.3&leaf=4&columns=0.5": (
        ensemble.HistGradientBoostingClassifier(**BOOSTING),
        ensemble.HistGradientBoostingRegressor(**BOOSTING),
    ),
}


def scripted(result, folder):
    """The script's predictions for the test rows. It must print the screen's scores."""
    with redirect_stdout(io.StringIO()) as output:
        names = runpy.run_path(str(unzip(script(result), folder)))
    assert output.getvalue().splitlines() == on_screen(result)
    return names["predicted"].tolist()


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("link", MODELS)
def test_predictions_equal_scikit_learns(link, classes, tmp_path):
    seed = len(link) + classes
    frame, options = customers(130, seed, classes or 2), preparing(seed)
    if link.startswith("svm"):
        options = options.replace("scale=none", "scale=standard")
    page = f"{link}&target=grade&cv=2" if classes else f"{link.replace('svm', 'svr')}&target=amount"
    result = run(f"/{page}&split=random&{options}", frame)
    problem = result.model.inputs.problem
    y = frame["grade" if classes else "amount"]
    theirs = make_pipeline(clone(problem.transformer), clone(MODELS[link][not classes]))
    theirs.fit(problem.inputs.iloc[problem.train], y[problem.train])

    def same(ours, inputs):
        expected = theirs.predict(inputs).tolist()
        return list(ours) == (expected if classes else pytest.approx(expected, rel=1e-6))

    new = customers(40, 100, shops=("north", "west"))
    new_inputs = preparation.inputs(from_frame(new, "new").frame, problem.kinds)
    saved = load_model(save_model(result)).apply(new)
    assert same(result.rows[f"predicted {y.name}"], problem.inputs)
    assert same(scripted(result, tmp_path), problem.inputs.iloc[problem.test])
    assert same(saved["predicted"], new_inputs)
    if hasattr(theirs, "predict_proba"):
        assert saved.filter(like="P(").to_numpy() == pytest.approx(theirs.predict_proba(new_inputs), abs=1e-4)


@pytest.mark.parametrize(
    "options", ["", "class_weight=balanced", "cost_miss=9", "class_weight=balanced&threshold=0.25"]
)
@pytest.mark.parametrize("link", [*list(MODELS)[1:3], *list(MODELS)[5::2]])
def test_a_weighted_sample_is_decided_alike_everywhere(link, options, tmp_path, monkeypatch):
    sample_early(monkeypatch)
    frame = payments(4000, 40)
    result = run(f"/{link}&cv=2&{options}", frame)
    problem = result.model.inputs.problem
    assert problem.weighted
    on_page = np.array(problem.classes)[result.model.tested()].tolist()
    assert scripted(result, tmp_path) == on_page
    assert load_model(save_model(result)).apply(frame.iloc[problem.rows[problem.test]])["predicted"].tolist() == on_page


@pytest.mark.parametrize("link", list(MODELS)[1:])
def test_balancing_among_classes_that_are_named_by_digits(link, tmp_path):
    result = run(f"/{link}&data=imbalanced&n_samples=120&class_weight=balanced&cv=2")
    assert list(map(int, scripted(result, tmp_path))) == result.model.tested().tolist()


def test_folds_with_fewer_rows_than_neighbours_are_not_scored(tmp_path):
    result = run("/neighbours?target=grade&split=time&k=20", customers(80, 1))
    assert np.isnan(result.scores["cv_accuracy"])
    assert len(scripted(result, tmp_path)) == len(result.model.tested())
