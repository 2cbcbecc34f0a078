import tracemalloc

import numpy as np
import pytest
from scipy.cluster import hierarchy

from lib.ml.clustering.ward import ward_tree


@pytest.mark.parametrize("seed", range(12))
def test_the_tree_is_scipys(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_t(2, size=(rng.integers(2, 400), rng.integers(1, 30))) + rng.choice([0, 1.7e9])
    assert ward_tree(X) == pytest.approx(hierarchy.ward(X), rel=1e-6)


@pytest.mark.parametrize("shape", [(200, 1), (150, 2), (120, 7)])
@pytest.mark.parametrize("levels", [1, 2, 9])
def test_among_ties_and_copies_each_merge_is_a_cheapest_one(shape, levels):
    X = np.random.default_rng(levels).integers(levels, size=shape) / 10
    tree = ward_tree(X)
    assert hierarchy.is_valid_linkage(tree)
    members = {row: [row] for row in range(len(X))}
    for node, (a, b, height, size) in enumerate(tree, len(X)):
        centres = np.array([X[rows].mean(axis=0) for rows in members.values()])
        shares = 1 / np.array([len(rows) for rows in members.values()])
        costs = np.linalg.norm(centres[:, None] - centres, axis=2) * np.sqrt(2 / (shares[:, None] + shares))
        np.fill_diagonal(costs, np.inf)
        assert costs[list(members).index(a), list(members).index(b)] == pytest.approx(height, abs=1e-9)
        assert height <= costs.min() + 1e-9
        members[node] = members.pop(a) + members.pop(b)
        assert len(members[node]) == size


def test_memory_is_far_below_that_of_all_distances():
    X = np.random.default_rng(0).normal(size=(5000, 4))
    tracemalloc.start()
    ward_tree(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.1 * 8 * len(X) ** 2 / 2
