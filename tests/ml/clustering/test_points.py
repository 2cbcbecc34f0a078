import pickle
import tracemalloc

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

from lib.charts import clusters
from lib.ml import preparation
from lib.ml.clustering import agglomerative, kmeans, mean_shift, points, silhouette
from lib.ml.preparation import Recipe
from tests.ml.made import categories, same_partition, table_of


def prepared(columns, recipe=None):
    table = table_of(**columns)
    return points.prepare(table, list(table.kinds), recipe or Recipe())


@pytest.mark.parametrize("recipe", [Recipe(), Recipe(categories="ordinal")], ids=str)
@pytest.mark.parametrize("names", [["c0", "c1"], ["amount"], ["c0", "amount", "c1", "time"]], ids=str)
def test_packed_points_are_the_transformers_matrix(names, recipe):
    columns = {**categories(300, 2, 5), "amount": np.linspace(0, 9, 300), "time": ["08:00", "13:30", "23:00"] * 100}
    table = table_of(**columns)
    found = points.prepare(table, names, recipe)
    expected = found.transformer.transform(preparation.inputs(table.frame, found.kinds))
    assert (len(found), found.width) == expected.shape
    assert found.X.dtype == float
    assert np.array_equal(found.X, expected)
    assert np.array_equal(found[[7, 2]], expected[[7, 2]])
    assert np.array_equal(found.sample(50).X, expected[found.sample(50).rows])
    assert found.count_distinct() == len(np.unique(expected, axis=0))


def test_results_on_categories_are_scikit_learns(monkeypatch):
    monkeypatch.setattr(points, "CHUNK_CELLS", 5000)
    found = prepared(categories(600))
    X = found.X
    assert same_partition(kmeans.fit(found, 4).labels, KMeans(4, n_init=10, random_state=0).fit_predict(X))
    assert np.array_equal(found.X, X)
    assert np.array_equal(found.nearest(X[:40]), pairwise_distances_argmin(X, X[:40]))


def test_categories_stay_small_in_transit_and_in_use(monkeypatch):
    monkeypatch.setattr(agglomerative, "FIT_ROWS", 200)
    monkeypatch.setattr(mean_shift, "FIT_ROWS", 200)
    monkeypatch.setattr(silhouette, "ESTIMATE_ROWS", 100)
    found, matrix_bytes = prepared(categories(40_000)), 40_000 * 250 * 8
    tracemalloc.start()
    tree = agglomerative.grow(found, "ward")
    result = agglomerative.cut(tree, 3)
    silhouette.of_every_row(found, result.labels, result.silhouette)
    mean_shift.fit(found, 0.2)
    clusters.scatter(found, result)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < matrix_bytes
    assert len(pickle.dumps(found)) < matrix_bytes / 30
    assert len(pickle.dumps(tree)) < matrix_bytes / 30
