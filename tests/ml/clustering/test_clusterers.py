import tracemalloc
import warnings
from contextlib import suppress

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster
from scipy.cluster.hierarchy import linkage as scipy_linkage
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score, silhouette_samples, silhouette_score
from sklearn.neighbors import kneighbors_graph

from lib.errors import UserError
from lib.ml import scratch
from lib.ml.clustering import (
    agglomerative,
    dbscan,
    kmeans,
    mean_shift,
    shared_dbscan,
    silhouette,
    stability,
    wide_dbscan,
)
from lib.ml.clustering.result import by_silhouette, by_size
from lib.ml.preparation import Recipe
from tests.ml.made import lumps, points_of, same_partition, sample_points
from tests.shared import shared

SEEDS = range(6)


def test_clusters_are_numbered_by_size_and_noise_stays_noise():
    labels, old = by_size(np.array([5, 2, 2, -1, 7, 2, 7]))
    assert labels.tolist() == [2, 0, 0, -1, 1, 0, 1]
    assert old.tolist() == [2, 7, 5]


def test_kmeans_by_hand():
    result = kmeans.fit(points_of([0, 1, 2, 10, 12]), 2)
    assert result.labels.tolist() == [0, 0, 0, 1, 1]
    assert result.centres.ravel() == pytest.approx([1, 11])
    assert result.inertia == pytest.approx(4)


def test_kmeans_on_scikit_learns_silhouette_example_whatever_the_seed():
    points = sample_points("make_blobs")[0]
    fits = [kmeans.fit(points, k) for k in kmeans.counts_to_try(points)]
    assert [one.silhouette.mean for one in fits[1:4]] == pytest.approx([0.705, 0.588, 0.651], abs=5e-4)
    assert [one.count for one in by_silhouette(fits)[:2]] == [2, 4]
    assert {round(kmeans.fit(points, 4, seed).inertia, 2) for seed in range(10)} == {908.39}


def test_k_is_lowered_to_the_distinct_rows():
    points = points_of([[0, 0], [1, 1], [5, 5]] * 4)
    for result in (kmeans.fit(points, 5), agglomerative.fit(points, 5, "ward")):
        assert result.sizes.tolist() == [4, 4, 4]
        assert "lowered to 3" in str(result.notes[0])
    assert len(np.unique(kmeans.fit(points, 5).centres, axis=0)) == 3


@pytest.mark.parametrize("seed", SEEDS)
def test_partitions_are_scikit_learns(seed):
    X = lumps(seed)
    points = points_of(X)
    assert same_partition(
        kmeans.fit(points, 4, seed).labels, cluster.KMeans(4, n_init=10, random_state=seed).fit_predict(X)
    )
    shift = cluster.MeanShift(bandwidth=cluster.estimate_bandwidth(X, quantile=0.2), bin_seeding=True)
    assert same_partition(mean_shift.fit(points, 0.2).labels, shift.fit_predict(X))


@pytest.mark.filterwarnings("ignore:the number of connected components")
@pytest.mark.parametrize("linkage", ["ward", "average", "complete", "single"])
@pytest.mark.parametrize("neighbours", [0, 6])
def test_every_cut_of_one_tree_is_scikit_learns_fit(linkage, neighbours):
    X = lumps(3, rows=80)
    tree, graph = (
        agglomerative.grow(points_of(X), linkage, neighbours),
        kneighbors_graph(X, neighbours) if neighbours else None,
    )
    for count in (1, 2, 3, 7, 30):
        expected = cluster.AgglomerativeClustering(count, linkage=linkage, connectivity=graph).fit_predict(X)
        assert same_partition(agglomerative.cut(tree, count).labels, expected)


@pytest.mark.parametrize("neighbours", [0, 10])
def test_kept_trees_give_the_same_stability_at_every_cut(neighbours, monkeypatch):
    points = points_of(lumps(3, rows=60))
    cuts = [agglomerative.fit(points, count, "ward", neighbours) for count in (2, 6)]
    expected = [stability.measure(points, found.labels, found.refit, 0).tolist() for found in cuts]
    with scratch.keeping():
        assert stability.measure(points, cuts[0].labels, cuts[0].refit, 0).tolist() == expected[0]
        monkeypatch.setitem(cluster._agglomerative._TREE_BUILDERS, "ward", lambda *args, **options: 1 / 0)
        assert stability.measure(points, cuts[1].labels, cuts[1].refit, 0).tolist() == expected[1]


def test_every_cut_has_scikit_learns_silhouette_without_measuring_again(monkeypatch):
    X = lumps(3, rows=80)
    tree = agglomerative.grow(points_of(X), "ward")
    cuts = [agglomerative.cut(tree, agglomerative.BRANCHES + 1)]
    monkeypatch.setattr(silhouette, "_distance_sums", None)
    for found in [*cuts, *(agglomerative.cut(tree, count) for count in (2, 7, agglomerative.BRANCHES))]:
        assert found.silhouette.values == pytest.approx(silhouette_samples(X, found.labels))


@pytest.mark.filterwarnings("ignore:the number of connected components")
@pytest.mark.parametrize("metric", ["manhattan", "cosine", "correlation"])
def test_other_distances_are_scipys(metric):
    X = lumps(1, rows=80, columns=5)
    points = points_of(X).measured_by(metric)
    result = agglomerative.fit(points, 4, "average")
    tree = scipy_linkage(X, "average", metric.replace("manhattan", "cityblock"))
    assert same_partition(result.labels, fcluster(tree, 4, "maxclust"))
    assert result.silhouette.mean == pytest.approx(silhouette_score(X, result.labels, metric=metric))
    assert same_partition(result.refit(X), result.labels)


def test_a_row_without_a_shape_is_refused():
    points = points_of([[1, 2, 3], [2, 2, 2], [3, 1, 0]]).measured_by("correlation")
    with pytest.raises(UserError, match="all numbers in row 2 are equal"):
        agglomerative.grow(points, "average")


def test_wards_large_tree_is_scikit_learns(monkeypatch):
    monkeypatch.setattr(agglomerative, "FIT_ROWS", 100)
    X = lumps(2, rows=600, columns=4)
    tree = agglomerative.grow(points_of(X), "ward")
    for count in (2, 7, 30):
        result = agglomerative.cut(tree, count)
        assert result.sampled is None
        assert same_partition(result.labels, cluster.AgglomerativeClustering(count).fit_predict(X))


def test_a_deep_tree_shows_its_top_merges():
    X = np.cumsum(np.linspace(1, 2, 3000))[:, None]
    top = agglomerative.dendrogram(agglomerative.grow(points_of(X), "single"), 40)
    assert top.height == pytest.approx(scipy_linkage(X, "single")[-39:, 2])
    assert (top.below <= top.height[:, None]).all()


def test_large_tables_are_fitted_on_a_sample_and_say_so(monkeypatch):
    monkeypatch.setattr(agglomerative, "FIT_ROWS", 200)
    monkeypatch.setattr(agglomerative, "WARD_ROWS", 200)
    monkeypatch.setattr(mean_shift, "FIT_ROWS", 200)
    points, truth = sample_points("blobs", 900)
    for result in (agglomerative.fit(points, 4, "ward"), mean_shift.fit(points, 0.2)):
        assert result.sampled == 200
        assert adjusted_rand_score(truth, result.labels) > 0.99


@pytest.mark.parametrize("seed", range(24))
def test_mean_shift_finds_the_very_modes_of_its_estimator(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(60, rng.choice([1, 2, 5, 20]))) + 4 * rng.integers(3, size=(60, 1))
    points = points_of(X.round() if seed % 2 else X)
    result = mean_shift.fit(points, rng.choice([0.05, 0.2, 0.5]))
    with warnings.catch_warnings(category=UserWarning, action="ignore"):
        plain = result.estimator.fit(points.X)
    assert same_partition(result.labels, plain.labels_)
    assert np.unique(result.centres, axis=0) == pytest.approx(np.unique(plain.cluster_centers_, axis=0), abs=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_one_tree_gives_dbscans_noise_and_core_groups_at_every_eps(seed):
    rng = np.random.default_rng(seed)
    X, min_samples = rng.normal(size=(80, 2))[rng.integers(80, size=100)], [1, 3, 8, 101][seed % 4]
    labels_at = dbscan.at_any_eps(X, min_samples)
    for eps in rng.uniform(0.05, 0.8, 5):
        plain, labels = cluster.DBSCAN(eps, min_samples=min_samples).fit(X), labels_at(eps)
        core = plain.core_sample_indices_
        assert ((labels < 0) == (plain.labels_ < 0)).all()
        assert adjusted_rand_score(labels[core], plain.labels_[core]) == 1
        assert set(labels[labels >= 0]) == set(labels[core])


def test_mean_shift_far_from_the_origin_is_right_or_refused():
    X = np.repeat([10.0, 20.0, 30.0], 10) + np.tile(np.linspace(-0.4, 0.4, 10), 3)
    assert np.sort(mean_shift.fit(points_of(4e6 + X), 0.2, 1.0).centres.ravel()) - 4e6 == pytest.approx([10, 20, 30])
    with pytest.raises(UserError, match="scale the features"):
        mean_shift.fit(points_of(1e9 + X), 0.2, 1.0)


@pytest.mark.parametrize(("rows", "columns"), [(8, 2), (30, 2), (30, 20)])
@pytest.mark.parametrize("size", [1, 1e8])
def test_a_narrow_window_keeps_its_own_points_or_is_refused(rows, columns, size):
    X = size * np.random.default_rng(0).normal(size=(rows // 2, columns)).repeat(2, axis=0)
    counts = []
    for bandwidth in np.geomspace(1e-9, 1e-4 * size, 12).tolist():
        with suppress(UserError):
            counts.append(mean_shift.fit(points_of(X), 0.2, bandwidth).count)
    assert set(counts) == {rows // 2}


def test_mean_shift_in_many_dimensions():
    X = np.random.default_rng(0).normal(size=(100, 200)) + np.repeat([0, 4], 50)[:, None]
    assert same_partition(mean_shift.fit(points_of(X), 0.45).labels, np.repeat([0, 1], 50))


def test_mean_shift_on_repeated_values():
    result = mean_shift.fit(points_of([1, 1, 1, 2, 2, 2, 3, 3]), 0.2)
    assert result.bandwidth == 0.5
    assert result.labels.tolist() == [0, 0, 0, 1, 1, 1, 2, 2]


def test_dbscan_roles_by_hand():
    result = dbscan.fit(points_of([0, 1, 2, 3, 9]), eps=1, min_samples=3)
    assert result.roles.tolist() == [1, 0, 0, 1, 2]
    assert (result.count, result.noise_share) == (1, 0.2)


@pytest.mark.parametrize("seed", range(24))
def test_dbscan_in_chunks_is_scikit_learns(seed, monkeypatch):
    monkeypatch.setattr(dbscan, "CHUNK_CELLS", 2000 if seed % 2 else 5)
    monkeypatch.setattr(dbscan, "WITNESS_ROWS", 15)
    rng = np.random.default_rng(seed)
    # Rounded, so that many distances are exactly eps.
    X = lumps(seed, rows=400, columns=rng.choice([1, 2, 3, 18])).round(1)
    eps, min_samples = rng.choice([0.1, 0.3, 0.5, 3.0, 50.0]), rng.choice([1, 4, 10, 500])
    expected = cluster.DBSCAN(eps=eps, min_samples=min_samples).fit(X)
    labels, core = dbscan.in_chunks(X, eps, min_samples)
    assert labels.tolist() == expected.labels_.tolist()
    assert np.flatnonzero(core).tolist() == expected.core_sample_indices_.tolist()


@pytest.mark.parametrize("seed", range(20))
def test_one_neighbour_search_gives_scikit_learns_dbscan_at_every_eps(seed):
    rng = np.random.default_rng(seed)
    X, min_samples = lumps(seed, rows=400, columns=rng.choice([1, 2, 5])), rng.choice([1, 3, 6])
    # Repeated rows fill each other's lists of neighbours, so links between them must be searched for.
    points = points_of(np.repeat(X[:50], 8, axis=0) if seed % 3 == 0 else X)
    nearest = shared_dbscan.search(points, 6)
    for eps in np.geomspace(0.011, 11, 8):
        expected = cluster.DBSCAN(eps=eps, min_samples=min_samples).fit(points.X)
        labels, core = shared_dbscan.labels_and_core(points.X, nearest, eps, min_samples)
        assert labels.tolist() == expected.labels_.tolist()
        assert np.flatnonzero(core).tolist() == expected.core_sample_indices_.tolist()


def test_rows_that_mostly_repeat_are_not_searched():
    assert shared_dbscan.search(points_of(np.repeat(np.eye(2), 200, axis=0)), 10) is None


def test_a_distance_of_exactly_eps_is_left_to_scikit_learn():
    points = points_of(lumps(1, rows=400, columns=2).round(1))
    nearest = shared_dbscan.search(points, 10)
    with pytest.raises(shared_dbscan.CloseCall):
        shared_dbscan.labels_and_core(points.X, nearest, 0.1, 4)
    assert dbscan.fit(points, 0.1, 4, nearest).labels.tolist() == dbscan.fit(points, 0.1, 4).labels.tolist()


@pytest.mark.parametrize("seed", range(40))
def test_dbscan_on_many_columns_is_scikit_learns(seed, monkeypatch):
    monkeypatch.setattr(wide_dbscan, "TILE_ROWS", 37)
    monkeypatch.setattr(wide_dbscan, "TILE_COLUMNS", 90)
    rng = np.random.default_rng(seed)
    one_hot = np.eye(6)[rng.integers(6, size=(400, 6))].reshape(400, -1)
    flat = lumps(seed, rows=400) @ rng.normal(size=(2, 20))
    with_outlier = np.vstack([flat, np.full(20, 1e7)])
    # Between one-hot rows, many distances are exactly 2, and single precision cannot tell that from the next eps.
    cases = [(one_hot, 2.0), (one_hot, 2 - 1e-9), (flat, 1.0), (flat + 1e4, 1.5), (flat * 1e60, 1e60)]
    cases += [(with_outlier, 1.0), (flat, 1e100), (one_hot, 1e-9)]
    X, eps = cases[seed % len(cases)]
    min_samples = [1, 3, 5, 9, 500][seed // len(cases)]
    expected = cluster.DBSCAN(eps=eps, min_samples=min_samples).fit(X)
    labels, core = wide_dbscan.labels_and_core(X, eps, min_samples)
    assert labels.tolist() == expected.labels_.tolist()
    assert np.flatnonzero(core).tolist() == expected.core_sample_indices_.tolist()


def test_dbscan_on_many_columns_skips_most_pairs(monkeypatch):
    near, tried = wide_dbscan.Radius.near, []

    def counted(radius, rows, others):
        tried.append(len(rows) * len(others))
        return near(radius, rows, others)

    monkeypatch.setattr(wide_dbscan.Radius, "near", counted)
    monkeypatch.setattr(wide_dbscan, "TILE_ROWS", 100)
    X = np.random.default_rng(0).normal(size=(5000, 20))
    assert dbscan.in_chunks(X, 5.5, 5)[0].max() == 0
    assert 0 < sum(tried) < 0.2 * len(X) ** 2


def test_dbscan_memory_is_bounded_on_dense_blobs():
    X = np.random.default_rng(0).normal(size=(20_000, 2)) + np.repeat([0, 30], 10_000)[:, None]
    tracemalloc.start()
    labels = dbscan.in_chunks(X, 4.0, 5)[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert labels.tolist() == [0] * 10_000 + [1] * 10_000
    assert peak < 200e6  # All neighbourhoods together would take 1.6 GB.


@pytest.mark.parametrize("name", ["moons", "circles"])
@pytest.mark.parametrize(("size", "scale"), [(300, "none"), (500, "standard")])
def test_the_suggested_eps_finds_curved_shapes(name, size, scale):
    for seed in range(20):
        points, truth = sample_points(name, size, 0.05, seed, Recipe(scale))
        assert adjusted_rand_score(truth, dbscan.fit(points, dbscan.suggest_eps(points, 5), 5).labels) >= 0.9


def test_the_suggested_eps_finds_the_spirals():
    data = np.loadtxt(shared("tables/spiral.txt"))
    points = points_of(data[:, :2], Recipe())
    assert adjusted_rand_score(data[:, 2], dbscan.fit(points, dbscan.suggest_eps(points, 5), 5).labels) >= 0.9


def test_the_sweep_does_not_reward_discarding_points():
    sweep = dbscan.sweep(sample_points("blobs")[0], 5, 0.15, 1.5)
    assert sweep[0].noise_share > 0.5
    assert by_silhouette(sweep)[0].noise_share < 0.02
