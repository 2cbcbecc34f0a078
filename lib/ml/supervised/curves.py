"""How well a score puts one class ahead of the rest, at every threshold. Each curve is an array of (x, y).

`weights` say how many rows each row counts for.
"""

import numpy as np
from sklearn.metrics import precision_recall_curve, roc_curve

MOST_BINS, ROWS_IN_A_BIN = 10, 15


def roc(positive: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """The share of negatives called positive, and the share of positives found."""
    false_alarms, found, _thresholds = roc_curve(positive, scores, sample_weight=weights)
    return np.column_stack([false_alarms, found])


def precision_recall(positive: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Recall and precision, as steps: straight lines between the points would promise too much."""
    precision, recall, _thresholds = precision_recall_curve(
        positive, scores, sample_weight=weights, drop_intermediate=True
    )
    return np.column_stack([np.repeat(recall, 2)[1:], np.repeat(precision, 2)[:-1]])


def gains(positive: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """The share of rows picked, likeliest first, and the share of positives among those found."""
    false_alarms, found = roc(positive, scores, weights).T
    rate = np.average(positive, weights=weights)
    return np.column_stack([rate * found + (1 - rate) * false_alarms, found])


def calibration(positive: np.ndarray, probabilities: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """In bins of equally many rows, the mean probability and the share of positives."""
    bins = int(np.clip(len(positive) // ROWS_IN_A_BIN, 2, MOST_BINS))
    edges = np.quantile(probabilities, np.linspace(0, 1, bins + 1))
    places = np.searchsorted(edges[1:-1], probabilities)
    pairs, weights = np.column_stack([probabilities, positive]), np.ones(len(positive)) if weights is None else weights
    return np.array([np.average(pairs[places == at], 0, weights[places == at]) for at in np.unique(places)])
