import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import cluster

from lib.ml.clustering import steps
from tests.ml.made import lumps, points_of, same_partition

SEEDS = range(8)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("init", ["k-means++", "random", "placed"])
def test_kmeans_ends_where_scikit_learn_does(seed, init):
    points = points_of(lumps(seed))
    placed = np.random.default_rng(seed).uniform(-9, 9, (4, 2))
    start = placed if init == "placed" else steps.starting_centres(points, 4, init, seed)
    film, model = steps.of_kmeans(points, start), cluster.KMeans(4, init=start, n_init=1, tol=0).fit(points.X)
    assert same_partition(film.frames[-1].labels, model.labels_)
    assert film.frames[-1].centres == pytest.approx(model.cluster_centers_)
    assert film.frames[-1].level == pytest.approx(model.inertia_)
    assert (np.diff([frame.level for frame in film.frames[1:]]) < 1e-9).all()


def test_a_long_run_is_cut_short_but_ends_the_same(monkeypatch):
    monkeypatch.setattr(steps, "MOST_FRAMES", 8)
    points = points_of(np.random.default_rng(0).uniform(size=(400, 2)))
    film = steps.of_kmeans(points, points.X[:9])
    assert len(film.frames) <= 8
    assert same_partition(film.frames[-1].labels, cluster.KMeans(9, init=points.X[:9], tol=0).fit_predict(points.X))


@pytest.mark.parametrize("seed", SEEDS)
def test_windows_climb_to_scikit_learns_modes(seed):
    points = points_of(lumps(seed))
    film, model = (
        steps.of_mean_shift(points, 2.0),
        cluster.MeanShift(bandwidth=2.0, bin_seeding=True).fit(points.X),
    )
    assert same_partition(film.frames[-1].labels, model.labels_)
    assert cdist(model.cluster_centers_, film.frames[-2].centres).min(axis=1).max() < 0.01


@pytest.mark.parametrize("seed", SEEDS)
def test_every_merge_is_scikit_learns(seed):
    points, linkage = points_of(lumps(seed)), ["ward", "average", "complete", "single"][seed % 4]
    film = steps.of_agglomerative(points, 3, linkage, 0)
    counts = [len(set(frame.labels)) for frame in film.frames]
    assert (counts[0], counts[-1]) == (120, 3)
    assert len(counts) <= steps.MOST_FRAMES
    for frame, count in list(zip(film.frames, counts, strict=True))[::-9]:
        assert same_partition(
            frame.labels, cluster.AgglomerativeClustering(count, linkage=linkage).fit_predict(points.X)
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_dbscan_grows_into_scikit_learns_clusters(seed):
    points, eps = points_of(lumps(seed, rows=300)), [0.2, 0.5][seed % 2]
    film, expected = (
        steps.of_dbscan(points, eps, 4),
        cluster.DBSCAN(eps=eps, min_samples=4).fit_predict(points.X),
    )
    assert same_partition(film.frames[-1].labels, expected)
    assert np.array_equal(film.frames[-1].labels < 0, expected < 0)
    assert len(film.frames) <= steps.MOST_FRAMES
