"""Intervals hold the truth about 19 times in 20. These are the hardest cases of `tests.benchmarks.coverage`."""

from functools import partial

import numpy as np
import pytest

from lib import load_model, run, save_model
from lib.analysis.saved import changes
from lib.data.columns import from_frame
from lib.ml.supervised import estimates
from tests.benchmarks.coverage import coverage, of_amounts, of_classes, of_many_classes, of_users
from tests.ml.supervised.test_splitting import misleading

CLASSES = partial(of_classes, negatives=100)
CASES = [
    *(partial(CLASSES, score="AUC", positives=count, apart=1.5) for count in (3, 5, 10, 20)),
    partial(CLASSES, score="AUC", positives=10, apart=3, shape="hidden"),
    partial(CLASSES, score="AUC", positives=20, apart=1.5, size=5, alike=0.7),
    partial(CLASSES, score="AUC gap", positives=5, apart=1.5),
    partial(CLASSES, score="recall", positives=3, apart=3.3),
    partial(CLASSES, score="cost", positives=5, apart=3),
    partial(CLASSES, score="precision", positives=20, apart=5, weight=8),
    partial(CLASSES, score="accuracy", positives=20, apart=3, size=20, alike=0.3),
    partial(of_many_classes, score="balanced_accuracy", sizes=(5,) * 8, apart=3),
    partial(of_amounts, score="r2", rows=30, error=1.5, shape="skewed"),
    partial(of_amounts, score="mae", rows=100, error=1.5, shape="skewed", size=5, alike=0.7),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(map(str, case.keywords.values())))
def test_coverage(case):
    assert coverage(case, trials=300, large=50_000)[0] >= 0.92


@pytest.mark.parametrize(("users", "rate"), [(10, 0.01), (50, 0.01), (10, 0.2)])
def test_coverage_of_a_recommenders_precision(users, rate):
    assert min(of_users(users, rate, trials=300)) >= 0.92


def test_a_saved_models_interval_on_new_rows_counts_people_and_not_their_visits():
    model, visits = load_model(save_model(run("/svm", misleading("groups", 0)))), misleading("groups", 1)
    tables = visits, visits.drop(columns="patient_id")
    grouped, separate = (changes.examine(model, from_frame(one, "new"), {}).scored.scores["accuracy"] for one in tables)
    assert np.ptp(grouped[1:]) > 1.8 * np.ptp(separate[1:])


def test_with_many_rows_the_aucs_interval_is_delongs():
    y = np.arange(3000) < 1000
    scores = y + np.random.default_rng(0).normal(size=3000)
    wins = scores[y, None] > scores[~y]
    error = np.sqrt(wins.mean(axis=1).var(ddof=1) / 1000 + wins.mean(axis=0).var(ddof=1) / 2000)
    assert np.ptp(estimates.auc(y, scores).interval()) == pytest.approx(2 * 1.96 * error, rel=0.01)
