"""Intervals hold the truth about 19 times in 20. These are the hardest cases of `tests.benchmarks.coverage`."""

from functools import partial

import numpy as np
import pytest

from lib.ml.supervised import estimates
from tests.benchmarks.coverage import coverage, of_amounts, of_classes, of_many_classes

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


def test_with_many_rows_the_aucs_interval_is_delongs():
    y = np.arange(3000) < 1000
    scores = y + np.random.default_rng(0).normal(size=3000)
    wins = scores[y, None] > scores[~y]
    error = np.sqrt(wins.mean(axis=1).var(ddof=1) / 1000 + wins.mean(axis=0).var(ddof=1) / 2000)
    assert np.ptp(estimates.auc(y, scores).interval()) == pytest.approx(2 * 1.96 * error, rel=0.01)
