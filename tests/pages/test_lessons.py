"""Each lesson's "what to notice", against what its link computes."""

import re

import numpy as np

from lib import lessons
from lib.data import image_samples, rating_samples
from lib.ml import quantization, recommender
from lib.ml.clustering import agglomerative
from tests.ml.made import sample_points
from tests.pages.driver import chart_data, open_page, scores, words

LESSONS = {lesson.id: lesson for lesson in lessons.load()}


def opened(name, **changes):
    app = open_page(LESSONS[name].path, **(LESSONS[name].params | changes))
    assert not app.warning
    assert LESSONS[name].question in words(app)
    return app


def score(label, name, **changes):
    return float(scores(opened(name, **changes))[label].replace(",", "").rstrip("%"))


def numbers(pattern, app):
    return [float(found.replace(",", "")) for found in re.findall(pattern, words(app))]


def test_every_lesson_has_a_test():
    assert all(f"test_{name}" in globals() for name in LESSONS)


def test_margin():
    assert numbers(r"support vectors: (\d+)", opened("margin"))[0] in (2, 3)
    assert numbers(r"support vectors: (\d+)", opened("margin", C=0.1))[0] > 20


def test_kernels():
    assert score("Test accuracy", "kernels") < 0.67
    assert score("Test accuracy", "kernels", kernel="poly") == score("Test accuracy", "kernels", kernel="rbf") == 1
    assert "x, x² + y²: test accuracy 1.000" in words(opened("kernels", tab="learn"))


def test_balancing():
    app = opened("balancing")
    assert "Class “1” is never predicted" in words(app)
    assert scores(app)["Test accuracy"] == scores(app)["Majority baseline"] == "0.900"
    balanced = opened("balancing", class_weight="balanced")
    assert float(scores(balanced)["Test accuracy"]) < 0.9
    assert chart_data(balanced, "cells")["strength"].iloc[3] > 0.5


def test_confidence():
    first, second, third = (
        int(text.split()[-1].strip("%*")) for text in chart_data(opened("confidence"), "labels")["text"]
    )
    assert min(first, third) > 90
    assert second < 75


def test_tuning():
    means, spreads = np.array(re.findall(r"(0\.\d{3}) (0\.\d{3})", words(opened("tuning"))), dtype=float).T
    assert (means >= means[0] - spreads[0]).sum() >= 4
    curves = chart_data(opened("tuning", tab="curve", vary="gamma"), "curve")["y"].to_numpy().reshape(2, -1)
    assert curves[0, -1] < curves[0].max() - 0.03
    assert curves[1, -1] == curves[1].max()


def test_events():
    app = opened("events")
    assert float(scores(app)["Majority baseline"]) > 0.95
    assert chart_data(app, "cells").query("row == 'event' and column == 'event'")["strength"].item() > 0.5


def test_traffic():
    app = opened("traffic")
    cars = chart_data(app, "lines").dropna()
    assert cars["y"][cars["x"].between(12, 18)].min() > 3 * cars["y"][cars["x"].between(1, 4)].max()
    assert score("Test R²", "traffic", scale="none", categories="ordinal") < float(scores(app)["Test R²"]) - 0.03


def test_starts():
    app = opened("starts")
    assert (np.diff(chart_data(app, "side")["y"][2:]) <= 0).all()
    end, best = numbers(r"(?:inertia|reaches) ([\d,]+\.\d)", app)
    assert end > 3 * best
    end, best = numbers(r"(?:inertia|reaches) ([\d,]+\.\d)", opened("starts", init="k-means++"))
    assert end == best


def test_silhouettes():
    assert "suggests k = 2 (0.705). The runner-up is k = 4 (0.651)" in words(opened("silhouettes"))
    inertias = [score("Inertia", "silhouettes", n_clusters=k) for k in (2, 3, 4)]
    assert inertias == sorted(inertias, reverse=True)
    assert "No evidence." in words(opened("silhouettes", data="uniform", n_clusters=4, tab="segments"))


def test_modes():
    assert [score("Clusters", "modes", quantile=quantile) for quantile in (0.1, 0.15, 0.2, 0.25)] == [4, 4, 4, 4]
    assert score("Clusters", "modes", quantile=0.4) < 4


def test_connectivity():
    points = sample_points("sine", noise=float(opened("connectivity").query_params["noise"][0]))[0]

    def stretches(neighbours):
        """Runs of one cluster along the curve, in whose order the rows are, past the blur where two meet."""
        labels = agglomerative.fit(points, 3, "ward", neighbours).labels
        return 1 + np.count_nonzero(np.diff([np.bincount(part).argmax() for part in np.array_split(labels, 25)]))

    assert stretches(0) > 3
    assert stretches(10) == 3
    assert score("Largest cluster", "connectivity", linkage="average", n_neighbors=10) > 480


def test_density():
    app = opened("density")
    assert (scores(app)["Clusters"], scores(app)["Noise share"]) == ("2", "0.0%")
    assert score("Noise share", "density", eps=0.05) > 50
    assert score("Clusters", "density", eps=0.5) == 1
    indexes = numbers(r"ms (-?\d\.\d{3})", open_page("compare", data="moons", noise=0.05))
    assert (indexes[0] < 0.4, indexes[3]) == (True, 1)


def test_colours():
    results = [scores(opened("colours", n_colors=count)) for count in (2, 4, 16)]
    for label in ("PSNR (dB)", "Size (bytes)"):
        low, middle, high = (float(result[label].replace(",", "")) for result in results)
        assert low < middle < high
    grey = image_samples.load_sample("china").pixels.mean(axis=2).round().astype(np.uint8)
    two = quantization.quantize(np.dstack([grey] * 3), 2)
    assert np.corrcoef(grey.ravel(), two.palette[two.indices][..., 0].ravel())[0, 1] > 0.9


def test_neighbours():
    frame = rating_samples.load("tastes").frame
    textbook, tuned = (
        recommender.recommend(recommender.fit(frame, method=method), min(frame["user"]))["raters"][0]
        for method in ("textbook", "tuned")
    )
    assert 2 * textbook < tuned
    table = words(opened("neighbours", tab="evaluate"))
    hits = [float(re.search(rf"{method}, Pearson \S+ (\S+)", table)[1]) for method in ("Textbook", "Tuned")]
    assert hits[0] < hits[1]
