import numpy as np
import pytest
from sklearn.metrics import pairwise_distances, silhouette_samples

from lib.ml import sampling
from lib.ml.clustering import inspection, kmeans, silhouette
from tests.ml.made import lumps, points_of


def test_by_hand_with_noise():
    found = silhouette.measure(np.array([[0.0], [2], [10], [12], [99]]), np.array([0, 0, 1, 1, -1]))
    assert found.values == pytest.approx([9 / 11, 7 / 9, 7 / 9, 9 / 11])
    assert found.clustered_mean == pytest.approx(79 / 99)
    assert found.mean == pytest.approx(79 / 99 * 4 / 5)


@pytest.mark.parametrize("seed", range(8))
def test_equals_scikit_learn(seed, monkeypatch):
    monkeypatch.setattr(silhouette, "CHUNK_CELLS", 999)
    monkeypatch.setattr(silhouette, "TILE_COLUMNS", 50)
    X = lumps(seed, columns=[2, 20][seed % 2])
    labels = np.append(np.random.default_rng(seed).integers(0, 4, len(X) - 1), 4)
    assert silhouette.measure(X, labels).values == pytest.approx(silhouette_samples(X, labels), abs=1e-7)


@pytest.mark.parametrize(
    ("labels", "reason"),
    [([0, 0, 0], "no second cluster"), ([-1, -1, -1], "is noise"), ([0, 1, 2], "single point")],
)
def test_not_defined(labels, reason):
    found = silhouette.measure(np.eye(3), np.array(labels))
    assert np.isnan(found.mean)
    assert reason in str(found.reason)


def test_the_estimate_lies_within_its_error_and_every_row_gets_a_value(monkeypatch):
    monkeypatch.setattr(silhouette, "EXACT_ROWS", 1000)
    monkeypatch.setattr(silhouette, "ESTIMATE_ROWS", 500)
    points = points_of(lumps(1, rows=3000))
    result = kmeans.fit(points, 4)
    exact = silhouette_samples(points.X, result.labels)
    assert 0 < result.silhouette.error < 0.03
    assert abs(result.silhouette.mean - exact.mean()) < result.silhouette.error
    assert np.abs(silhouette.of_every_row(points, result.labels, result.silhouette) - exact).mean() < 0.03


def test_a_points_arithmetic_adds_up_to_scikit_learns():
    points = points_of(lumps(2, columns=5))
    result = kmeans.fit(points, 3)
    model = result.estimator.fit(points.X)
    for row in (0, 17, 99):
        found = inspection.standing(points, result.labels, row)
        assert (found.b - found.a) / max(found.a, found.b) == pytest.approx(
            silhouette_samples(points.X, result.labels)[row]
        )
        assert sorted(inspection.to_centres(points, result.centres, row)[1]) == pytest.approx(
            sorted(model.transform(points.X[[row]])[0])
        )
        assert len(inspection.within(points, row, 2.0)) == (pairwise_distances(points.X)[row] <= 2).sum()


def test_a_charts_sample_keeps_rare_groups():
    groups = np.array([0] * 50_000 + [1] * 3 + [2] * 100)
    rows = sampling.keeping_rare(groups, 1000)
    assert len(set(rows)) == 1000
    assert (groups[rows] == 1).sum() == 3
    assert (groups[rows] == 2).sum() >= 20
