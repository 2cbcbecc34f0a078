"""Clusterers side by side, judged against labels that they never saw."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

ROWS = 3000


def agreement(truth: pd.Series, labels: np.ndarray) -> float:
    """The adjusted Rand index, over the rows whose true label is known. Noise counts as one more group."""
    known = truth.notna().to_numpy()
    return float(adjusted_rand_score(pd.factorize(truth[known])[0], labels[known])) if known.any() else np.nan
