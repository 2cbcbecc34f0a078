"""The user's names for clusters. A name follows its rows: it goes to the cluster that is still largely the same.

The rows must fit in the browser's storage, so a name remembers only a sample of them: the first few in a fixed shuffle.
"""

from collections.abc import Mapping

import numpy as np

REMEMBERED_ROWS = 200
# The Jaccard overlap from which two clusters are largely the same. Above a half, at most one cluster can be.
SAME = 0.6


def shuffled(labels: np.ndarray) -> np.ndarray:
    return labels[np.random.default_rng(0).permutation(len(labels))]


def fingerprint(labels: np.ndarray, cluster: int) -> str:
    """Where the cluster's first rows come in the shuffle."""
    return ",".join(map(str, np.flatnonzero(shuffled(labels) == cluster)[:REMEMBERED_ROWS]))


def heirs(names: Mapping[str, str], labels: np.ndarray) -> dict[int, str]:
    """For each cluster that inherits one of the `names`, the fingerprint under which that is kept."""
    if not names:
        return {}
    mixed, matches = shuffled(labels), []
    for key in names:
        places = np.array(key.split(","), dtype=int)
        # A full fingerprint says nothing of the rows after its last.
        known = mixed[: places[-1] + 1] if len(places) == REMEMBERED_ROWS else mixed
        clusters, common = np.unique(known[places], return_counts=True)
        cluster = int(clusters[common.argmax()])
        overlap = common.max() / (len(places) + np.count_nonzero(known == cluster) - common.max())
        if cluster >= 0 and overlap >= SAME:
            matches.append((overlap, cluster, key))
    return {cluster: key for _overlap, cluster, key in sorted(matches)}
