"""A column's values, counted for a small chart."""

import numpy as np
import pandas as pd

from lib.data import weekdays

BINS = 24


def histogram(values: np.ndarray) -> pd.DataFrame:
    """Bins with `low`, `high` and `count`; none if there are no values. NaN is ignored."""
    values = values[np.isfinite(values)]
    if not len(values):
        return pd.DataFrame({"low": [], "high": [], "count": []})
    low, high = values.min(), values.max()
    if (values % 1 == 0).all() and max(-low, high) < 1e15:
        # Each bin takes equally many whole numbers, or an even spread would look like a comb.
        step = np.ceil((high - low + 1) / BINS)
        edges = np.arange(low - 0.5, high + step, step)
    else:
        # Unlike a difference, a weighted mean of the ends cannot overflow.
        weights = np.linspace(0, 1, BINS + 1)
        edges = np.sort(np.clip(low * (1 - weights) + high * weights, low, high))
    return _binned(values, edges)


def by_hour(hours: np.ndarray) -> pd.DataFrame:
    """As `histogram`, with a bin for each hour of the day."""
    return _binned(hours[~np.isnan(hours)], np.arange(25.0))


def _binned(values: np.ndarray, edges: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({"low": edges[:-1], "high": edges[1:], "count": np.histogram(values, edges)[0]})


def commonest(values: pd.Series, most: int) -> pd.DataFrame:
    """The commonest values as `label`, with their `count`, in falling order, or weekdays in theirs."""
    counts = values.value_counts().head(most)
    counts = counts.loc[weekdays.in_order(counts.index)]
    return pd.DataFrame({"label": counts.index.astype("str"), "count": counts.to_numpy()})
