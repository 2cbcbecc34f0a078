"""Ward's tree in little memory. SciPy and scikit-learn hold every pairwise distance: 3.6 GB for 30,000 rows.

Exported scripts hold a copy of these functions, so they may use nothing but NumPy.
"""

import numpy as np


def ward_tree(X: np.ndarray) -> np.ndarray:
    """The tree that `scipy.cluster.hierarchy.ward` gives, apart from the order among ties.

    Two clusters that are each other's nearest will merge whatever else does, so each round merges all such pairs.
    A merge never brings a cluster nearer to a third, so only those that have lost their nearest look for another.
    """
    # Each cluster goes by the number of one of its rows. Equal rows merge first.
    _, rows, copy_of, counts = np.unique(X, axis=0, return_index=True, return_inverse=True, return_counts=True)
    merges = [(0.0, first, row) for row, first in enumerate(rows[copy_of].tolist()) if row != first]
    centres, sizes, heights = X - np.median(X, axis=0), counts[copy_of], np.zeros(len(X))
    nearest, gaps = np.zeros(len(X), dtype=int), np.zeros(len(X))
    # In their own order, evenly spaced rows would all choose the row before, and merge one pair a round.
    left = looking = np.random.default_rng(0).permutation(rows)
    while len(left) > 1:
        found = _nearest_clusters(centres[left], sizes[left], np.flatnonzero(np.isin(left, looking)))
        looking = left[np.isin(left, looking)]
        nearest[looking] = left[found]
        a, b = looking, nearest[looking]
        gaps[a] = np.linalg.norm(centres[a] - centres[b], axis=1) * np.sqrt(2 / (1 / sizes[a] + 1 / sizes[b]))
        a = left[(nearest[nearest[left]] == left) & (left < nearest[left])]
        if not len(a):  # Ties can lead round in a circle.
            a = left[[gaps[left].argmin()]]
        b = nearest[a]
        # Rounding must not put a merge below those that it builds on.
        heights[a] = np.maximum.reduce([gaps[a], heights[a], heights[b]])
        merges += zip(heights[a].tolist(), a.tolist(), b.tolist(), strict=True)
        centres[a] += (centres[b] - centres[a]) * (sizes[b] / (sizes[a] + sizes[b]))[:, None]
        sizes[a] += sizes[b]
        left = left[~np.isin(left, b)]
        looking = left[np.isin(nearest[left], [a, b])]
    return _numbered_merges(merges)


def _nearest_clusters(centres: np.ndarray, sizes: np.ndarray, asking: np.ndarray) -> np.ndarray:
    """For each cluster in `asking`, the other with the least |a - b|² / (1 / size of a + 1 / size of b)."""
    # With these columns, one matrix product gives |a|² - 2ab + |b|².
    squares, ones = (centres**2).sum(axis=1), np.ones(len(centres))
    own, others = np.column_stack([squares, -2 * centres, ones]), np.column_stack([ones, centres, squares])
    nearest = np.zeros(len(centres), dtype=int)
    for size in np.unique(sizes[asking]):
        weighted = others.T / (1 / size + 1 / sizes)
        alike = asking[sizes[asking] == size]
        for block in np.split(alike, range(64, len(alike), 64)):
            costs = own[block] @ weighted
            costs[np.arange(len(block)), block] = np.inf
            nearest[block] = costs.argmin(axis=1)
    return nearest[asking]


def _numbered_merges(merges: list[tuple[float, int, int]]) -> np.ndarray:
    """Merges (height, a, b), after which a stands for both, as SciPy's rows of two nodes, a height and a size."""
    count = len(merges) + 1
    nodes, sizes, tree = list(range(count)), [1] * count, []
    for node, (height, a, b) in enumerate(sorted(merges, key=lambda merge: merge[0]), count):
        sizes[a] += sizes[b]
        tree.append((*sorted([nodes[a], nodes[b]]), height, sizes[a]))
        nodes[a] = node
    return np.array(tree)
