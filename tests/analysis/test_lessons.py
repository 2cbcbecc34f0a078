"""Each lesson's "what to notice", against what its link computes."""

import numpy as np
import pytest

from lib import lessons
from lib.analysis.catalogue import PAGES
from lib.data import image_samples
from lib.formats import significant
from lib.ml import quantization
from lib.ml.clustering import kmeans, steps
from tests.analysis.reading import chart_data, result_of, said, tables

LESSONS = {lesson.id: lesson for lesson in lessons.load()}


def opened(name, *, advised=False, **changes):
    """The lesson's result. It has no notice on a bad value, and other advice only if the lesson is about that."""
    result = result_of(LESSONS[name].path, **(LESSONS[name].params | changes))
    assert "is not a possible value" not in said(result)
    assert advised or not [finding for finding in result.findings if finding.advice]
    return result


def score(id, name, **changes):
    return opened(name, **changes).scores[id]


def test_every_lesson_has_a_test():
    assert all(f"test_{name}" in globals() for name in LESSONS)


def test_margin():
    assert len(opened("margin").model.fit.support) in (2, 3)
    assert len(opened("margin", C=0.1).model.fit.support) > 20


def test_support():
    model = opened("support").model
    problem, support = model.inputs.problem, set(model.fit.support)

    def line_after_moving(row):
        """The point goes a little deeper into its own side."""
        side = np.sign(model.fit.model.decision_function(problem.X[[row]]))
        x, y = problem.X[row] + 0.3 * side * model.fit.model.coef_[0]
        return opened("support", advised=True, moved=[f"{row + 1}:1:{x}", f"{row + 1}:2:{y}"]).model.fit.model.coef_

    ordinary = next(row for row in problem.train if row not in support)
    assert np.allclose(line_after_moving(ordinary), model.fit.model.coef_, atol=0.01)
    assert not np.allclose(line_after_moving(min(support)), model.fit.model.coef_, atol=0.01)


def test_kernels():
    linear = opened("kernels", advised=True)
    assert linear.scores["accuracy"] < 0.67
    assert score("accuracy", "kernels", kernel="poly") == score("accuracy", "kernels", kernel="rbf") == 1
    assert "The plane separates all" in said(opened("kernels", advised=True, why="lift"), "picture")


def test_balancing():
    result = opened("balancing", advised=True)
    assert "Class “1” is never predicted" in said(result)
    assert round(result.scores["accuracy"], 3) == round(result.scores["baseline"], 3) == 0.9
    balanced = opened("balancing", class_weight="balanced")
    assert balanced.scores["accuracy"] < 0.9
    assert balanced.model.fit.test.recall[1] > 0.5


def test_confidence():
    first, second, third = (max(map(float, row[2:])) for row in tables(opened("confidence"))[0].rows)
    assert min(first, third) > 0.9
    assert second < 0.75


def test_threshold():
    half, low = opened("threshold").scores, opened("threshold", threshold=0.1).scores
    assert low["recall"] > half["recall"]
    assert low["accuracy"] < half["accuracy"]  # With fewer misses, that takes more false alarms.
    assert low["cost"] < half["cost"]
    assert low["auc"] == half["auc"]


def test_tuning():
    result = opened("tuning", vary="gamma")
    found = result.model
    least = found.score - found.board[found.winner.settings].spread(found.scoring)
    assert sum(trial.mean(found.scoring) >= least for trial in found.board.values()) >= 4
    validation, training = chart_data(result, "curve", "curve")["y"].to_numpy().reshape(2, -1)
    assert validation[-1] < validation.max() - 0.03
    assert training[-1] == training.max()


def test_leaks():
    assert score("accuracy", "leaks", advised=True) == 1
    honest = opened("leaks", advised=True, split="auto")
    assert "Split by “patient”" in said(honest)
    assert honest.scores["accuracy"] <= honest.scores["baseline"]


def test_events():
    result = opened("events")
    assert result.scores["baseline"] > 0.95
    assert result.model.fit.test.recall[result.model.inputs.problem.classes.index("event")] > 0.5


def test_traffic():
    result = opened("traffic")
    cars = chart_data(result, "lines").dropna()
    assert cars["y"][cars["x"].between(12, 18)].min() > 3 * cars["y"][cars["x"].between(1, 4)].max()
    assert score("r2", "traffic", scale="none", categories="ordinal") < result.scores["r2"] - 0.03


def test_weights():
    def largest(alpha):
        return np.abs(opened("weights", alpha=alpha, advised=alpha > 1).model.predictor.weights).max()

    assert len(opened("weights").model.inputs.problem.train) < 60
    assert largest(0.01) > 3 * largest(1) > 100 * largest(10_000)
    assert score("cv_accuracy", "weights", alpha=1) > score("cv_accuracy", "weights") + 0.03
    guessing = opened("weights", alpha=10_000, advised=True).scores
    assert guessing["accuracy"] == guessing["baseline"]


def test_votes():
    assert opened("votes").model.fit.train.accuracy == 1
    for id in ("accuracy", "cv_accuracy"):
        assert score(id, "votes", k=15) > max(score(id, "votes"), score(id, "votes", k=101)) + 0.05


def test_forests():
    deep = opened("forests", depth=12, advised=True)
    assert deep.model.fit.train.accuracy == 1
    assert deep.scores["accuracy"] <= score("accuracy", "forests")
    assert score("accuracy", "forests", ensemble="forest", depth=12) > score("accuracy", "forests") + 0.05


def test_starts():
    placed, spread = opened("starts"), opened("starts", init="k-means++")
    points, best = placed.model.inputs.points, placed.scores["inertia"]
    start = np.array([place.split(",") for place in LESSONS["starts"].params["start"]], dtype=float)
    end = steps.of_kmeans(points, points.plane.lift(start)).frames[-1].level
    assert end > 3 * best
    assert (np.diff(chart_data(placed, "side", "steps")["y"][2:]) <= 0).all()
    outcome = "This start ends at inertia {}. The best of {} starts reaches {}."
    assert outcome.format(significant(end), kmeans.RESTARTS, significant(best)) in said(placed, "steps")
    assert outcome.format(significant(best), kmeans.RESTARTS, significant(best)) in said(spread, "steps")


def test_silhouettes():
    assert "suggests k = 2 (0.705). The runner-up is k = 4 (0.651)" in said(opened("silhouettes"), "tune")
    inertias = [score("inertia", "silhouettes", n_clusters=k) for k in (2, 3, 4)]
    assert inertias == sorted(inertias, reverse=True)
    noise = opened("silhouettes", data="uniform", n_clusters=4)
    assert str(noise.verdict) == "no evidence"
    assert "No evidence that these are separate groups" in said(noise, "segments")


def test_stability():
    def shown(**changes):
        """Each cluster's rows and stability, as the table has them, and the verdict."""
        result = opened("stability", advised=True, **changes)
        lines = {row[0]: row[1:-1] for row in tables(result, "segments")[0].rows}
        return np.array(lines["Rows"], int), np.array(lines["Stability"], float), str(result.verdict)

    rows, stability, _verdict = shown()
    halves = rows < 75
    assert rows[halves].sum() == 75
    assert stability[halves].max() < stability[~halves].min()
    assert shown(n_clusters=4)[1].min() == 1
    _rows, stability, verdict = shown(data="uniform", n_clusters=4)
    assert stability.min() >= 0.75
    assert verdict == "no evidence"


def test_modes():
    assert [score("clusters", "modes", quantile=quantile) for quantile in (0.1, 0.15, 0.2, 0.25)] == [4, 4, 4, 4]
    assert score("clusters", "modes", quantile=0.4) < 4


def test_connectivity():
    def stretches(**changes):
        """Runs of one cluster along the curve, in whose order the rows are, past the blur where two meet."""
        labels = opened("connectivity", **changes).model.clustering.labels
        return 1 + np.count_nonzero(np.diff([np.bincount(part).argmax() for part in np.array_split(labels, 25)]))

    assert stretches() > 3
    assert stretches(n_neighbors=10) == 3
    assert score("largest", "connectivity", advised=True, linkage="average", n_neighbors=10) > 480


def test_density():
    scores = opened("density").scores
    assert (scores["clusters"], scores["noise"]) == (2, 0)
    assert score("noise", "density", eps=0.05) > 0.5
    assert score("clusters", "density", eps=0.5) == 1
    agreement = result_of("compare", data="moons", noise=0.05).scores
    assert agreement["kmeans"] < 0.4
    assert agreement["dbscan"] == 1


def test_colours():
    results = [opened("colours", n_colors=count).scores for count in (2, 4, 16)]
    for id in ("psnr", "bytes"):
        low, middle, high = (scores[id] for scores in results)
        assert low < middle < high
    grey = image_samples.load_sample("china").pixels.mean(axis=2).round().astype(np.uint8)
    two = quantization.quantize(np.dstack([grey] * 3), 2)
    assert np.corrcoef(grey.ravel(), two.palette[two.indices][..., 0].ravel())[0, 1] > 0.9


def test_distance():
    def dark_greens(result):
        colours = [bytes.fromhex(code[1:]) for code in result.rows["hex"]]
        return sum(red < green < 100 for red, green, _blue in colours)

    rgb, oklab = opened("distance"), opened("distance", space="oklab")
    assert dark_greens(oklab) > dark_greens(rgb)
    assert oklab.scores["psnr"] < rgb.scores["psnr"]


def test_neighbours():
    textbook, tuned = opened("neighbours"), opened("neighbours", method="tuned")
    assert "(horror)” comes first: 3 of the" in said(textbook)
    assert f"(comedy)” comes first: {tuned.rows['raters'][0]} of the" in said(tuned)
    assert tuned.rows["raters"][0] >= 24
    evaluation = tables(textbook, "evaluate")[0]
    hits = {row[0]: row[evaluation.header.index("Precision@10")].split()[0] for row in evaluation.rows}
    assert float(hits["Textbook, Pearson"]) < float(hits["Tuned, Pearson"])


@pytest.mark.usefixtures("few_trees")
@pytest.mark.parametrize("path", lessons.explanations())
def test_each_learn_step_opens_its_tab_with_its_own_settings(path):
    for step in lessons.explanations()[path].steps:
        result = result_of(path, **step.params)
        assert "is not a possible value" not in said(result)
        assert set(step.params) <= {"data", "tab", *PAGES[path].analysis.parameters}
        assert step.params.get("tab", ["picture"])[0] in result.tabs
