"""Classification scores, all read off the confusion matrix. They equal scikit-learn's, without its checks' cost."""

from dataclasses import dataclass

import numpy as np

from lib.ml.sampling import Weighted


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)


@dataclass(frozen=True, eq=False)
class Confusion:
    """A confusion matrix. A class's score is NaN where it would divide by zero."""

    counts: np.ndarray  # indexed by [true, predicted]
    weights: np.ndarray  # for each true class, how many rows one of its rows counts for

    @property
    def weighted(self) -> np.ndarray:
        return self.counts * self.weights[:, None]

    @property
    def support(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @property
    def recall(self) -> np.ndarray:
        return _ratio(self.counts.diagonal(), self.support)

    @property
    def precision(self) -> np.ndarray:
        return _ratio(self.weighted.diagonal(), self.weighted.sum(axis=0))

    @property
    def f1(self) -> np.ndarray:
        return _ratio(2 * self.weighted.diagonal(), self.weighted.sum(axis=1) + self.weighted.sum(axis=0))

    @property
    def accuracy(self) -> float:
        return float(self.weighted.trace() / self.weighted.sum())

    @property
    def balanced_accuracy(self) -> float:
        return float(np.nanmean(self.recall))

    @property
    def f1_macro(self) -> float:
        return float(np.nanmean(self.f1))


def confusion(true: np.ndarray, predicted: np.ndarray, classes: int, weights: np.ndarray | None = None) -> Confusion:
    counts = np.bincount(true * classes + predicted, minlength=classes**2).reshape(classes, classes)
    return Confusion(counts, np.ones(classes) if weights is None else weights)


def of(scored: Weighted, predicted: np.ndarray) -> Confusion:
    """The confusion matrix of these rows, given a predicted class for each."""
    return confusion(scored.classes, predicted, len(scored.weights), scored.weights)
