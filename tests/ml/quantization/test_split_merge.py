import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering

from lib.ml.quantization.split_merge import starting_centres


def test_heavy_points_keep_their_own_centres():
    # Joining 0 and 2 costs 4 / (1/100 + 1/100) = 200; joining 10 and 14 costs 16 / (1 + 1/3) = 12.
    centres = starting_centres(np.array([[0.0], [2], [10], [14]]), np.array([100.0, 100, 1, 3]), 3)
    assert sorted(centres.ravel()) == pytest.approx([0, 2, 13])


def test_separate_groups_merge_as_in_wards_clustering():
    rng = np.random.default_rng(0)
    X = (rng.uniform(0, 255, size=(15, 1, 3)) + rng.normal(size=(15, 10, 3))).reshape(-1, 3)
    labels = AgglomerativeClustering(15).fit_predict(X)
    expected = sorted(X[labels == label].mean(axis=0).tolist() for label in range(15))
    assert np.allclose(sorted(starting_centres(X, np.ones(150), 15).tolist()), expected)


@pytest.mark.parametrize("seed", range(15))
def test_there_are_as_many_distinct_centres_as_asked_even_on_a_lattice_of_ties(seed):
    rng = np.random.default_rng(seed)
    X = np.unique(rng.integers(8, size=(rng.integers(2, 900), 3)), axis=0).astype(float)
    weights = 10.0 ** rng.integers(1 + seed % 8, size=len(X))
    n_clusters = int(rng.integers(2, 257))
    assert len(np.unique(starting_centres(X, weights, n_clusters), axis=0)) == min(n_clusters, len(X))
