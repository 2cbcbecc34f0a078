from functools import cache

import numpy as np
import pytest

from lib.ml.clustering import dbscan, kmeans, stability, valleys, verdict
from lib.ml.clustering.verdict import Verdict
from lib.ml.preparation import Recipe
from tests import shapes
from tests.ml.made import points_of, sample_points
from tests.shared import shared

SHAPES = {
    "uniform": lambda rng: rng.uniform(size=(500, 2)),
    "round": lambda rng: rng.normal(size=(500, 2)),
    "stretched": lambda rng: rng.normal(size=(500, 2)) @ [[3, 2], [0, 0.6]],
    "lognormal": lambda rng: rng.lognormal(size=(500, 2)),
}


def by_kmeans(points, seed):
    return kmeans.fit(points, 2 + seed % 4, seed).labels


def by_dbscan(points, seed):
    return dbscan.fit(points, dbscan.suggest_eps(points, 5), 5).labels


def verdicts(make, cluster):
    return [verdict.judge(points := make(seed), cluster(points, seed)).verdict for seed in range(20)]


@cache
def shape(name):
    return cache(lambda seed: points_of(SHAPES[name](np.random.default_rng(seed)), Recipe()))


@pytest.mark.parametrize("cluster", [by_kmeans, by_dbscan])
@pytest.mark.parametrize("name", ["uniform", "round", "stretched"])
def test_no_evidence_where_there_are_no_clusters(name, cluster):
    assert verdicts(shape(name), cluster).count(Verdict.NO_EVIDENCE) >= 19


def test_one_skewed_blob_is_not_separated():
    assert verdicts(shape("lognormal"), by_kmeans).count(Verdict.SEPARATED) <= 1


def test_four_blobs_are_separated():
    found = verdicts(lambda seed: sample_points("blobs", seed=seed)[0], lambda p, seed: kmeans.fit(p, 4, seed).labels)
    assert found.count(Verdict.SEPARATED) >= 19


@pytest.mark.parametrize(("size", "noise"), [(500, 0.05), (None, None)])
def test_moons_are_separated(size, noise):
    found = verdicts(lambda seed: sample_points("moons", size, noise, seed)[0], by_dbscan)
    assert found.count(Verdict.SEPARATED) >= 19


def test_touching_blobs_are_groups():
    points = sample_points("blobs", 600, 1.5)[0]
    assert verdict.judge(points, kmeans.fit(points, 4).labels).verdict == Verdict.GROUPS


def test_steps_between_whole_numbers_are_no_gaps():
    points = points_of(np.random.default_rng(0).integers(1, 6, (1000, 2)))
    assert verdict.judge(points, kmeans.fit(points, 3).labels).verdict != Verdict.SEPARATED


def test_each_cluster_is_judged():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal((0, 0), 1, (200, 2)), rng.normal((12, 0), 1, (100, 2)), rng.normal((0, 12), 1, (4, 2))])
    labels = np.concatenate([np.where(X[:200, 0] < 0, 0, 2), np.full(100, 1), np.full(4, 3)])
    found = verdict.judge(points_of(X), labels)
    assert (found.apart, found.touching, found.masses) == ((1,), (), ((0, 2),))
    assert found.verdict == Verdict.GROUPS


@pytest.mark.parametrize(
    "name", ["30 blobs", "unequal moons", "3 spirals", "16 blobs, 20 columns", "25 touching blobs"]
)
def test_true_groups_are_found_real(name):
    X, truth = shapes.first_set()[name]
    assert len(verdict.judge(points_of(X, Recipe()), truth).groups) >= 0.8 * (truth.max() + 1)


def test_the_spirals_are_separated():
    data = np.loadtxt(shared("tables/spiral.txt"))
    points = points_of(data[:, :2], Recipe())
    assert verdict.judge(points, by_dbscan(points, 0)).verdict == Verdict.SEPARATED


@pytest.mark.parametrize("kind", ["uniform", "Gaussian"])
def test_no_evidence_in_ten_dimensions(kind):
    found = verdicts(lambda seed: points_of(shapes.structureless(kind, 10, seed, 300)), by_kmeans)
    assert found.count(Verdict.NO_EVIDENCE) >= 19


def test_a_ring_that_is_cut_is_mostly_one_mass():
    found = verdicts(lambda seed: points_of(shapes.arc(np.random.default_rng(seed), 300, 1, 0.05)), by_kmeans)
    assert found.count(Verdict.NO_EVIDENCE) >= 15  # Chance does leave real breaks in a thin ring.


def test_sureness_by_hand():
    # The best exponential through 50, 20, 50 is flat at 40.
    expected = np.sqrt(2 * (100 * np.log(50 / 40) + 20 * np.log(20 / 40)))
    assert valleys._sureness(np.array([50, 20, 50]), np.array([0, 0.5, 1])) == pytest.approx(expected)


def test_overlaps_by_hand():
    labels, others = np.array([0, 0, 0, 1, 1, -1, 2]), np.array([1, 1, 0, 0, 0, 0, -1])
    assert stability.overlaps(labels, others, 4) == pytest.approx([2 / 3, 2 / 4, 0, 0])
    assert stability.overlaps(labels, np.full(7, -1), 3).tolist() == [0, 0, 0]


def test_blobs_are_stable_and_cuts_through_one_are_not():
    blobs, one = sample_points("blobs")[0], shape("round")(0)
    for points, found in [(blobs, kmeans.fit(blobs, 4)), (blobs, dbscan.fit(blobs, 0.8, 5))]:
        assert stability.measure(points, found.labels, found.refit, 0)[:4].min() > 0.95
    cut = kmeans.fit(one, 6)
    assert stability.measure(one, cut.labels, cut.refit, 0).mean() < stability.HIGHLY_STABLE


def test_dbscan_on_many_rows_is_not_unstable_for_want_of_them(monkeypatch):
    monkeypatch.setattr(stability, "ROWS", 300)
    points = sample_points("moons", 3000, 0.04)[0]
    found = dbscan.fit(points, 0.06, 5)
    assert stability.measure(points, found.labels, found.refit, 0)[:2].min() > stability.STABLE


def test_dbscan_is_stable_on_thin_shapes_in_which_every_row_is_core():
    points = points_of(shapes.second_set()["nested arches"][0], Recipe())
    found = dbscan.fit(points, 0.333, 5)
    assert found.sizes.tolist() == [250] * 3
    assert stability.measure(points, found.labels, found.refit, 0).min() > stability.STABLE


@pytest.mark.parametrize("k", range(2, 9))
def test_the_quick_check_of_stability_agrees_with_the_whole(k):
    points = sample_points("blobs", 200, 1.5)[0]
    found = kmeans.fit(points, k)
    trusted = stability.measure(points, found.labels, found.refit, 0).min() >= stability.DOUBTFUL
    assert stability.all_trusted(points, found.labels, found.refit, 0) == trusted
