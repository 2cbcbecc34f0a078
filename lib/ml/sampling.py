"""Seeded samples of rows."""

import numpy as np
import pandas as pd

PREVIEW_ROWS = 1500
CHART_ROWS = 1500


def at_most(count: int, limit: int, seed: int = 0) -> np.ndarray:
    """Sorted row numbers: all `count` of them, or a uniform sample of `limit`."""
    if count <= limit:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, limit, replace=False))


def keeping_rare(groups: np.ndarray, limit: int, seed: int = 0, least: int = 20) -> np.ndarray:
    """Sorted row numbers, at most `limit`, among which each group has `least` rows or all that it has.

    With very many groups `least` shrinks, so that half of the sample is still left to chance.
    """
    if len(groups) <= limit:
        return np.arange(len(groups))
    shuffled = np.random.default_rng(seed).permutation(len(groups))
    by_group = pd.Series(shuffled).groupby(groups[shuffled])
    reserved = by_group.cumcount().to_numpy() < min(least, limit // (2 * by_group.ngroups))
    return np.sort(np.concatenate([shuffled[reserved], shuffled[~reserved]])[:limit])
