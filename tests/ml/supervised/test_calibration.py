"""A probability means the real rate, on the page, in the download and from a saved model."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV

from lib import load_model, run, save_model
from lib.analysis.computing import Compute
from lib.export.model_file import sealed
from tests.analysis.reading import said


def mixture(rates, rows=1500, seed=0, apart=0.7):
    """Overlapping classes a, b, c and so on, at these rates."""
    rng = np.random.default_rng(seed)
    y = rng.choice(len(rates), rows, p=rates)
    centres = np.random.default_rng(0).normal(size=(len(rates), 3))
    X = rng.normal(size=(rows, 3)) + apart * centres[y]
    return pd.DataFrame(X).add_prefix("f").assign(label=np.array(list("abcde"))[y])


@pytest.mark.parametrize("class_weight", ["none", "balanced"])
@pytest.mark.parametrize("rates", [(0.96, 0.04), (0.85, 0.1, 0.05), (0.6, 0.2, 0.1, 0.06, 0.04)])
def test_the_mean_probability_of_new_rows_is_the_rate(rates, class_weight):
    frame = mixture(rates, apart=0.3)
    model = load_model(save_model(run(f"/svm?class_weight={class_weight}&cv=3", frame)))
    means = model.apply(mixture(rates, seed=1, apart=0.3)).filter(like="P(").mean()
    assert means.tolist() == pytest.approx(frame["label"].value_counts(normalize=True).sort_index().tolist(), abs=0.015)


def test_under_balancing_two_classes_get_scikit_learns_sigmoid():
    model = run("/svm?class_weight=balanced&scale=none", mixture((0.9, 0.1), 600, apart=2)).model
    problem = model.inputs.problem
    theirs = CalibratedClassifierCV(model.settings.estimator(problem), ensemble=False)
    theirs.fit(problem.X[problem.train], problem.y[problem.train])
    ours = model.calibration(Compute()).probabilities(model.fit.decisions[problem.test])
    assert ours == pytest.approx(theirs.predict_proba(problem.X[problem.test]), abs=1e-4)


@pytest.mark.parametrize("link", ["/svm?class_weight=balanced", "/grid_search?search=auto"])
def test_the_threshold_that_carries_the_balancing_is_shown_and_is_the_one_in_use(link):
    frame = mixture((0.95, 0.05), 600, apart=1.5)
    result = run(link, frame)
    threshold = float(re.search(r"predict “b” once its probability reaches (\d\.\d+)", said(result))[1])
    rows = load_model(save_model(result)).apply(frame)
    called = rows["predicted"] == "b"
    assert rows["P(b)"][~called].max() - 0.001 < threshold < rows["P(b)"][called].min() + 0.001
    assert threshold < 0.2
    assert rows["P(b)"].tolist() == result.rows["P(b)"].tolist()
    assert "about the probabilities" not in rows


def test_a_balanced_model_of_version_1_keeps_its_assumption_and_says_so():
    frame = mixture((0.9, 0.1), 300, apart=2)
    document = json.loads(save_model(run("/svm?class_weight=balanced", frame)))
    del document["rule"]["offsets"]
    rows = load_model(sealed(document | {"version": 1})).apply(frame)
    assert (rows["P(b)"] >= 0.5).tolist() == (rows["predicted"] == "b").tolist()
    assert "equally common" in rows["about the probabilities"][0]
