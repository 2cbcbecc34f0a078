from functools import cache

import numpy as np
import pytest

from lib.data.model import Kind
from lib.ml.clustering import dbscan, kmeans, profiles, verdict
from lib.ml.clustering.verdict import Verdict
from lib.ml.preparation import Recipe
from tests.ml.made import points_of, sample_points, table_of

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
    return [verdict.judge(points := make(seed), cluster(points, seed), seed) for seed in range(20)]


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
    assert verdict.judge(points, kmeans.fit(points, 4).labels) == Verdict.GROUPS


def test_steps_between_whole_numbers_are_no_gaps():
    points = points_of(np.random.default_rng(0).integers(1, 6, (1000, 2)))
    assert verdict.judge(points, kmeans.fit(points, 3).labels) != Verdict.SEPARATED


def test_profiles_by_hand():
    table = table_of(
        spend=[1.0, 2, 3, 1000, 2000, 3000],
        shop=list("aaabbb"),
        time=["23:00", "01:00", "00:00"] + ["12:00"] * 3,
    )
    kinds = {"spend": Kind.NUMBER, "shop": Kind.CATEGORY, "time": Kind.TIME}
    found = profiles.describe(table, kinds, np.array([0, 0, 0, 1, 1, 1]))
    assert found.typical[0].tolist() == ["2", "a", "00:00"]
    assert found.typical[1].tolist() == ["2,000", "b", "12:00"]
    assert {str(trait) for trait in found.traits[1]} == {
        "high spend (2,000 against 501.5)",
        "shop is b (100% against 50%)",
        "time around 12:00",
    }
