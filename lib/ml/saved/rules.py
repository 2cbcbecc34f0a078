"""The three rules that answer a prepared row: a class, an amount or a segment."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from sklearn.neighbors import NearestNeighbors

from lib.ml.clustering.points import as_euclidean
from lib.ml.matrices import matrix, width
from lib.ml.saved.new_rows import NewRows
from lib.ml.supervised.calibration import Calibration, own
from lib.ml.supervised.predictors import Predictor, Trained
from lib.ml.supervised.ranges import Ranges

# Rows are prepared and answered so many cells at a time, which bounds the memory.
BATCH_CELLS = 1_000_000
# Rows that are closer than this share of the radius differ by rounding alone.
SAME_ROW = 1e-6


@dataclass(frozen=True, eq=False)
class Answers:
    """Each field has an entry for each row."""

    given: np.ndarray  # the amount, or the number of the class or segment from 0; noise is -1
    evidence: np.ndarray  # the decision values, the amount again, or the distance to the nearest point
    shares: np.ndarray | None = None  # the probability of each class, if the model is calibrated
    ends: np.ndarray | None = None  # the lowest and the highest amount, if the model has ranges


@dataclass(frozen=True, eq=False)
class Classes:
    target: str
    names: list[str]  # of the classes
    machine: Predictor
    temperature: float | None  # see `Calibration`; None if it is not needed, or there were too few rows for it
    balanced: bool  # whether the machine was trained with balancing
    positive: int  # the class to be found
    threshold: float | None  # the probability from which a row is positive; None if the model decides
    offsets: Sequence[float] = ()  # see `Calibration`; a file of version 1 has none

    @property
    def calibration(self) -> Calibration | None:
        if self.temperature is None:
            return None if self.balanced else own(self.machine.gives, len(self.names))
        return Calibration(self.temperature, tuple(self.offsets), self.balanced and not self.assumes_equal_classes)

    @property
    def assumes_equal_classes(self) -> bool:
        """Under balancing, the probabilities of version 1 are those of equally common classes."""
        return self.balanced and not self.offsets

    def answer(self, X: np.ndarray) -> Answers:
        classes, decisions = self.machine.judge(X, len(self.names))
        if self.calibration is None:
            return Answers(classes, decisions)
        shares = self.calibration.shares(classes, decisions)
        if self.threshold is not None:
            classes = np.where(shares[:, self.positive] >= self.threshold, self.positive, 1 - self.positive)
        return Answers(classes, decisions, shares)


@dataclass(frozen=True, eq=False)
class Amounts:
    target: str
    machine: Predictor
    offset: float  # this and the next two are as in `Trained`
    unit: float
    log: bool = False
    ranges: Ranges | None = None  # None in a file of version 1, and if there were too few rows

    def answer(self, X: np.ndarray) -> Answers:
        amounts = Trained(self.machine, offset=self.offset, unit=self.unit, log=self.log).predict(X)
        return Answers(amounts, amounts, ends=np.column_stack(self.ranges.around(X, amounts)) if self.ranges else None)


@dataclass(frozen=True, eq=False)
class Segments:
    """A row takes the segment of the nearest point."""

    names: list[str]  # of the segments; "" for one that has none
    by: str  # what the points are: "centres", "core points" or "rows"
    points: np.ndarray  # prepared
    labels: np.ndarray  # each point's segment
    metric: str  # as `Points.metric`
    radius: float | None  # a row that is further than this from every point is noise
    # DBSCAN gives a row within reach of two clusters to the first that grew, which need not be the nearest.
    exceptions: np.ndarray = field(default_factory=lambda: np.empty((0, 0)))  # such training rows, prepared
    exception_labels: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # their segments
    # If the rows were clustered on principal components, `points` and `exceptions` are scores on these.
    mean: np.ndarray = field(default_factory=lambda: np.empty(0))  # of the prepared training rows
    loadings: np.ndarray = field(default_factory=lambda: np.empty((0, 0)))  # (components, features)

    def answer(self, X: np.ndarray) -> Answers:
        if len(self.loadings):
            X = (X - self.mean) @ self.loadings.T
        if not len(self.points):
            return Answers(np.full(len(X), -1), np.zeros(len(X)))
        nearest, distances = self._nearest(X, self.points)
        radius = np.inf if self.radius is None else self.radius
        given = np.where(distances <= radius, self.labels[nearest], -1)
        if len(self.exceptions):
            nearest, gaps = self._nearest(X, self.exceptions)
            given = np.where(gaps <= SAME_ROW * radius, self.exception_labels[nearest], given)
        return Answers(given, distances)

    def true_to(self, X: np.ndarray, labels: np.ndarray) -> Self:
        """This rule, with an exception for each of these rows to which it would give another label."""
        wrong = self.answer(X).given != labels if len(X) else []
        exceptions, first = np.unique(X[wrong], axis=0, return_index=True)
        return replace(self, exceptions=exceptions, exception_labels=labels[wrong][first])

    def _nearest(self, X: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's nearest point, and its distance."""
        X, points = as_euclidean(X, self.metric), as_euclidean(points, self.metric)
        power = 1 if self.metric == "manhattan" else 2
        # The search rounds less around the origin, and the distance itself is worked out exactly.
        centre = points.mean(axis=0)
        index = NearestNeighbors(n_neighbors=1, p=power).fit(points - centre)
        nearest = index.kneighbors(X - centre, return_distance=False)[:, 0]
        return nearest, np.linalg.norm(X - points[nearest], ord=power, axis=1)


Rule = Classes | Amounts | Segments
Progress = Callable[[float], object]  # is told the share of the rows that each step has answered


def answer(rule: Rule, rows: NewRows, progress: Progress | None = None) -> Answers:
    def batches() -> Iterator[Answers]:
        cells = 1 if isinstance(rule, Segments) else rule.machine.cells
        size = 1 + BATCH_CELLS // max(width(rows.features), cells)
        for start in range(0, len(rows.inputs), size):
            batch = rows.inputs.iloc[start : start + size]
            yield rule.answer(matrix(rows.features, batch))
            if progress:
                progress(len(batch) / len(rows.inputs))

    parts = list(batches())
    shares = [part.shares for part in parts if part.shares is not None]
    ends = [part.ends for part in parts if part.ends is not None]
    return Answers(
        np.concatenate([part.given for part in parts]),
        np.concatenate([part.evidence for part in parts]),
        np.concatenate(shares) if shares else None,
        np.concatenate(ends) if ends else None,
    )
