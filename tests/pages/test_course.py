"""The course's numbers, from its own files, through the app's own settings."""

import re

import numpy as np
import pytest

from lib.data.tables import read_table
from lib.ml.preparation import Recipe
from lib.ml.supervised import problem, svm
from tests.pages.driver import button, chart_data, checked, open_page, scores, words
from tests.shared import shared

COURSE = {"seed": 5, "stratify": "false", "scale": "none", "categories": "ordinal", "coef0": 0}
TUNED = {"kernel": "rbf", "C": 600, "gamma": 0.01}


def course(path, file, **params):
    return open_page(path, shared(f"course/{file}"), **(COURSE | params))


@pytest.mark.parametrize(
    ("file", "params", "accuracy", "confusion"),
    [
        ("multiple2.txt", {"kernel": "linear"}, "0.653", [43, 2, 24, 6]),
        ("multiple2.txt", {"kernel": "poly", "degree": 3}, "0.880", [40, 5, 4, 26]),
        ("multiple2.txt", TUNED, "0.933", [41, 4, 1, 29]),
        ("imbalance.txt", {"kernel": "linear"}, "0.860", [0, 42, 0, 258]),
        ("imbalance.txt", {"kernel": "linear", "class_weight": "balanced"}, "0.707", [32, 10, 78, 180]),
    ],
)
def test_classification(file, params, accuracy, confusion):
    app = course("svm", file, **params)
    assert scores(app)["Test accuracy"] == accuracy
    assert chart_data(app, "cells")["text"].astype(int).tolist() == confusion
    assert ("is never predicted" in words(app)) == (confusion[0] == 0)


def test_confidence():
    probes = ["2,1.5", "8,9", "4.8,5.2", "4,4", "2.5,7", "7.6,2", "5.4,5.9"]
    text = words(course("svm", "multiple2.txt", **TUNED, confidence="true", probe=probes))
    found = re.findall(r"\d \d (\d\.\d{3}) \d\.\d{3}", text.partition("P(0) P(1)")[2])[:7]
    assert [float(share) for share in found] == pytest.approx([0, 0, 0.98, 0.58, 0, 0, 0.95], abs=0.03)
    assert "support vectors: 34" in text


def test_events():
    app = course("svm", "event.txt", class_weight="balanced", cv=3, tab="predict")
    assert list(scores(app).values())[:4] == ["0.750", "0.859", "0.967", "0.764"]
    assert "Left out: x2 (date)" in words(app)
    assert scores(course("svm", "events.txt", class_weight="balanced"))["Test accuracy"] == "0.682"


def test_events_with_default_preparation():
    table = read_table(shared("course/event.txt").read_bytes(), "event.txt")
    tasks = (
        problem.prepare(table, "x6", ["x1", "x3", "x4", "x5"], Recipe(), problem.Split(seed=s), True) for s in range(10)
    )
    assert np.mean([svm.fit(task, svm.Settings(balanced=True)).test.balanced_accuracy for task in tasks]) >= 0.80


def test_traffic():
    assert scores(course("svr", "traffic.txt", C=10, epsilon=0.2))["Test R²"] == "0.464"
    assert float(scores(open_page("svr", shared("course/traffic.txt"), C=10, epsilon=0.2))["Test R²"]) >= 0.72


def test_grid_search(monkeypatch):
    monkeypatch.setattr("lib.ui.runtime.compute.ITEM_BUDGET_SECONDS", 120)
    app = course("grid_search", "multiple2.txt", scoring="accuracy")
    assert scores(app)["Best cross-validated score"] == "0.960"
    assert "The best of 22 candidates is “RBF, C 100, gamma 1”. 4 candidates tie" in words(app)
    assert words(app).count(" 1 (tie) RBF") == 4


def test_kmeans():
    found = scores(course("kmeans", "multiple3.txt", n_clusters=4))
    assert (round(float(found["Inertia"]), 2), found["Silhouette"]) == (250.72, "0.577")


@pytest.mark.parametrize(("quantile", "bandwidth"), [(0.1, "1.147"), (0.2, "1.802")])
def test_mean_shift(quantile, bandwidth):
    found = scores(course("mean_shift", "multiple3.txt", quantile=quantile))
    assert (found["Bandwidth"], found["Clusters"], found["Silhouette"]) == (bandwidth, "4", "0.577")


def test_agglomerative():
    app = course("agglomerative", "multiple3.txt", n_clusters=4, tab="segments")
    assert scores(app)["Silhouette"] == "0.574"
    assert re.findall(r"\b[1-4] (\d\d) 2\d%", words(app)) == ["54", "52", "48", "46"]


def test_dbscan():
    app = course("dbscan", "perf.txt", eps_min=0.3, eps_max=1.2)
    assert app.button(key="cure-best").label.endswith(r"0\.8")
    checked(app.button(key="cure-best").click().run())
    assert (scores(app)["Clusters"], scores(app)["Silhouette"]) == ("5", "0.654")
    assert all(part in words(app) for part in ("core: 237", "periphery: 9", "noise: 4", "silhouette of 0.664"))


def test_one_button_sets_all_the_courses_choices():
    app = open_page("svm", shared("course/multiple2.txt"), kernel="poly")
    app.session_state["fold-more"] = True
    checked(button(app.run(), "Course settings").click().run())
    assert scores(app)["Test accuracy"] == "0.880"
