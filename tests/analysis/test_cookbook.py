"""The Cookbook's numbers, from its own files, through the app's own settings."""

import numpy as np
import pytest

from lib import read_table
from lib.ml.preparation import Recipe
from lib.ml.supervised import fits, problem, svm
from tests.analysis.reading import chart_data, cures, legend, result_of, said, tables
from tests.shared import shared

COURSE = {"seed": 5, "stratify": "false", "scale": "none", "categories": "ordinal", "coef0": 0}
TUNED = {"kernel": "rbf", "C": 600, "gamma": 0.01}


def table(file):
    return read_table(shared(f"course/{file}").read_bytes(), file)


def cookbook(path, file, **params):
    return result_of(path, table(file), **(COURSE | params))


def scores(result, *ids):
    """To the three decimals on the screen."""
    return [round(result.scores[id], 3) for id in ids]


@pytest.mark.parametrize(
    ("file", "params", "accuracy", "confusion"),
    [
        ("multiple2.txt", {"kernel": "linear"}, 0.653, [43, 2, 24, 6]),
        ("multiple2.txt", {"kernel": "poly", "degree": 3}, 0.880, [40, 5, 4, 26]),
        ("multiple2.txt", TUNED, 0.933, [41, 4, 1, 29]),
        ("imbalance.txt", {"kernel": "linear"}, 0.860, [0, 42, 0, 258]),
        ("imbalance.txt", {"kernel": "linear", "class_weight": "balanced"}, 0.707, [32, 10, 78, 180]),
    ],
)
def test_classification(file, params, accuracy, confusion):
    result = cookbook("svm", file, **params)
    assert scores(result, "accuracy") == [accuracy]
    assert chart_data(result, "cells", "report")["text"].astype(int).tolist() == confusion
    assert ("is never predicted" in said(result)) == (confusion[0] == 0)


def test_confidence():
    probes = ["2,1.5", "8,9", "4.8,5.2", "4,4", "2.5,7", "7.6,2", "5.4,5.9"]
    result = cookbook("svm", "multiple2.txt", **TUNED, confidence="true", probe=probes)
    listing = tables(result)[0]
    shares = [float(row[listing.header.index("P(0)")]) for row in listing.rows]
    assert shares == pytest.approx([0, 0, 0.98, 0.58, 0, 0, 0.95], abs=0.03)
    assert len(result.model.fit.support) == 34
    assert "support vectors: 34" in legend(result)


def test_events():
    result = cookbook("svm", "event.txt", class_weight="balanced", cv=3)
    assert scores(result, "accuracy", "balanced_accuracy", "baseline", "cv_accuracy") == [0.750, 0.859, 0.967, 0.764]
    assert "Left out: x2 (date)" in said(result, "picture")
    assert scores(cookbook("svm", "events.txt", class_weight="balanced"), "accuracy") == [0.682]


def test_events_with_default_preparation():
    events, features = table("event.txt"), ["x1", "x3", "x4", "x5"]
    splits = [problem.Split(seed=seed, how="random") for seed in range(10)]
    tasks = (problem.prepare(events, "x6", features, Recipe(), split, True) for split in splits)
    assert (
        np.mean([fits.of_classes(task, svm.Settings(balanced=True)).test.balanced_accuracy for task in tasks]) >= 0.80
    )


def test_traffic():
    assert scores(cookbook("svr", "traffic.txt", C=10, epsilon=0.2), "r2") == [0.464]
    assert result_of("svr", table("traffic.txt"), C=10, epsilon=0.2).scores["r2"] >= 0.72


def test_grid_search():
    result = cookbook("grid_search", "multiple2.txt", scoring="accuracy")
    assert scores(result, "cv_score") == [0.960]
    assert "The best of 22 candidates is “RBF, C 100, gamma 1”. 4 candidates tie" in said(result)
    tied = [row[1] for row in tables(result, "candidates")[0].rows if row[0] == "1 (tie)"]
    assert [candidate.partition(",")[0] for candidate in tied] == ["RBF"] * 4


def test_kmeans():
    result = cookbook("kmeans", "multiple3.txt", n_clusters=4)
    assert round(result.scores["inertia"], 2) == 250.72
    assert scores(result, "silhouette") == [0.577]


@pytest.mark.parametrize(("quantile", "bandwidth"), [(0.1, 1.147), (0.2, 1.802)])
def test_mean_shift(quantile, bandwidth):
    result = cookbook("mean_shift", "multiple3.txt", quantile=quantile)
    assert scores(result, "bandwidth", "clusters", "silhouette") == [bandwidth, 4, 0.577]


def test_agglomerative():
    result = cookbook("agglomerative", "multiple3.txt", n_clusters=4)
    assert scores(result, "silhouette") == [0.574]
    assert tables(result, "segments")[0].rows[0][1:5] == ["54", "52", "48", "46"]


def test_dbscan():
    best = cures(cookbook("dbscan", "perf.txt", eps_min=0.3, eps_max=1.2), "tune")[-1]
    assert best.label.endswith("best silhouette, 0.8")
    result = cookbook("dbscan", "perf.txt", **best.changes)
    assert scores(result, "clusters", "silhouette") == [5, 0.654]
    assert legend(result)[:3] == ["core: 237", "periphery: 9", "noise: 4"]
    assert "the silhouette is 0.664" in said(result)
