"""How well a score puts one class ahead of the rest, at every threshold. Each curve is an array of (x, y)."""

import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve, roc_curve

MOST_BINS, ROWS_IN_A_BIN = 10, 15


def roc(positive: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The share of negatives called positive, and the share of positives found."""
    false_alarms, found, _thresholds = roc_curve(positive, scores)
    return np.column_stack([false_alarms, found])


def precision_recall(positive: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Recall and precision, as steps: straight lines between the points would promise too much."""
    precision, recall, _thresholds = precision_recall_curve(positive, scores, drop_intermediate=True)
    return np.column_stack([np.repeat(recall, 2)[1:], np.repeat(precision, 2)[:-1]])


def gains(positive: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The share of rows picked, likeliest first, and the share of positives among those found."""
    false_alarms, found = roc(positive, scores).T
    return np.column_stack([positive.mean() * found + (1 - positive.mean()) * false_alarms, found])


def calibration(positive: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """In bins of equally many rows, the mean probability and the share of positives."""
    bins = int(np.clip(len(positive) // ROWS_IN_A_BIN, 2, MOST_BINS))
    observed, promised = calibration_curve(positive, probabilities, n_bins=bins, strategy="quantile")
    return np.column_stack([promised, observed])
