"""Whether long tails would decide a clustering, so that a few big spenders make segments of their own."""

from collections.abc import Sequence

import numpy as np

from lib.data.model import Table
from lib.ml import sampling
from lib.ml.preparation import signed_log

ROWS = 2000
# Skewness. An exponential distribution has 2.
LONG = 2.0
# Fewer of the number columns than this are outvoted by the others.
DECIDING_SHARE = 0.2


def decide(table: Table, numbers: Sequence[str]) -> bool:
    """Whether enough of these columns are amounts with a long tail that a logarithm would tame.

    A small, far group makes a column skewed too. But it stays so under a logarithm, and so does not count.
    """
    if not numbers:
        return False
    X = table.frame.iloc[sampling.at_most(len(table.frame), ROWS)][list(numbers)].to_numpy(float, na_value=np.nan)
    skew, amounts = _skewness(X), (X < 0).mean(axis=0) < 0.05
    tamed = amounts & (skew > LONG) & (_skewness(signed_log(X)) < skew / 3)
    return bool(tamed.mean() >= DECIDING_SHARE)


def _skewness(X: np.ndarray) -> np.ndarray:
    """Of each column, without its missing cells. NaN for a constant one."""
    count = np.isfinite(X).sum(axis=0)
    with np.errstate(all="ignore"):
        offsets = X - np.nansum(X, axis=0) / count
        squares = offsets * offsets
        return np.sqrt(count) * np.nansum(squares * offsets, axis=0) / np.nansum(squares, axis=0) ** 1.5
