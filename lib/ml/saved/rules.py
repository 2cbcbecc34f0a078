"""The three rules that answer a prepared row: a class, an amount or a segment."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.neighbors import NearestNeighbors

from lib.ml.clustering.points import as_euclidean
from lib.ml.saved import features
from lib.ml.saved.new_rows import NewRows
from lib.ml.supervised import confidence
from lib.ml.supervised.machines import Machine, voted

# Rows are prepared and answered so many cells at a time, which bounds the memory.
BATCH_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Answers:
    """Each field has an entry for each row."""

    given: np.ndarray  # the amount, or the number of the class or segment from 0; noise is -1
    evidence: np.ndarray  # the decision values, the amount again, or the distance to the nearest point
    shares: np.ndarray | None = None  # the probability of each class, if the model is calibrated


@dataclass(frozen=True, eq=False)
class Classes:
    target: str
    names: list[str]  # of the classes
    machine: Machine
    temperature: float | None  # see `confidence.calibrate`; None if there were too few rows for it
    balanced: bool  # whether the probabilities assume that all classes are equally common
    positive: int  # the class to be found
    threshold: float | None  # the probability from which a row is positive; None if the SVM decides

    def answer(self, X: np.ndarray) -> Answers:
        classes, decisions = voted(self.machine.values(X), len(self.names))
        if self.temperature is None:
            return Answers(classes, decisions)
        shares = confidence.shares_of(classes, decisions, self.temperature)
        if self.threshold is not None:
            classes = np.where(shares[:, self.positive] >= self.threshold, self.positive, 1 - self.positive)
        return Answers(classes, decisions, shares)


@dataclass(frozen=True, eq=False)
class Amounts:
    target: str
    machine: Machine
    offset: float  # the amount is the machine's value × unit + offset
    unit: float

    def answer(self, X: np.ndarray) -> Answers:
        amounts = self.machine.values(X)[:, 0] * self.unit + self.offset
        return Answers(amounts, amounts)


@dataclass(frozen=True, eq=False)
class Segments:
    """A row takes the segment of the nearest point."""

    names: list[str]  # of the segments; "" for one that has none
    by: str  # what the points are: "centres", "core points" or "rows"
    points: np.ndarray  # prepared
    labels: np.ndarray  # each point's segment
    metric: str  # as `Points.metric`
    radius: float | None  # a row that is further than this from every point is noise

    def answer(self, X: np.ndarray) -> Answers:
        if not len(self.points):
            return Answers(np.full(len(X), -1), np.zeros(len(X)))
        X, points = as_euclidean(X, self.metric), as_euclidean(self.points, self.metric)
        power = 1 if self.metric == "manhattan" else 2
        # The search rounds less around the origin, and the distance itself is worked out exactly.
        centre = points.mean(axis=0)
        index = NearestNeighbors(n_neighbors=1, p=power).fit(points - centre)
        nearest = index.kneighbors(X - centre, return_distance=False)[:, 0]
        distances = np.linalg.norm(X - points[nearest], ord=power, axis=1)
        within = distances <= (np.inf if self.radius is None else self.radius)
        return Answers(np.where(within, self.labels[nearest], -1), distances)


Rule = Classes | Amounts | Segments
Progress = Callable[[float], object]  # is told the share of the rows that each step has answered


def answer(rule: Rule, rows: NewRows, progress: Progress | None = None) -> Answers:
    def batches() -> Iterator[Answers]:
        contests = 1 if isinstance(rule, Segments) else len(rule.machine.intercepts)
        size = 1 + BATCH_CELLS // max(features.width(rows.features), contests)
        for start in range(0, len(rows.inputs), size):
            batch = rows.inputs.iloc[start : start + size]
            yield rule.answer(features.matrix(rows.features, batch))
            if progress:
                progress(len(batch) / len(rows.inputs))

    parts = list(batches())
    shares = [part.shares for part in parts if part.shares is not None]
    return Answers(
        np.concatenate([part.given for part in parts]),
        np.concatenate([part.evidence for part in parts]),
        np.concatenate(shares) if shares else None,
    )
