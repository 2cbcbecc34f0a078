"""A grid of candidates, what is known of each, and which of them deserve more work."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import product

import numpy as np

from lib.ml.supervised import svm
from lib.ml.supervised.search import Candidate, Scores

TIE = 1e-9
LEAST_KEPT = 3


@dataclass(frozen=True)
class Grid:
    """The values to try. The defaults are the Cookbook's 22 candidates."""

    linear_C: Sequence[float] = (1, 10, 100, 1000)  # for the linear kernel
    poly_C: Sequence[float] = (1,)  # for the polynomial kernel, with each of the degrees
    poly_degree: Sequence[float] = (2, 3)  # for the polynomial kernel
    rbf_C: Sequence[float] = (1, 10, 100, 1000)  # for the RBF kernel, with each of the gammas
    rbf_gamma: Sequence[float | str] = (0.001, 0.01, 0.1, 1)  # rising; one may be "scale"

    def candidates(self, base: Candidate) -> list[Candidate]:
        """In the Cookbook's order, which decides among exact ties. `base` has the settings that all share."""
        plain = replace(base, coef0=svm.Kernel.coef0)
        found = [replace(plain, kernel="linear", C=C) for C in self.linear_C]
        for C, degree in product(self.poly_C, self.poly_degree):
            found.append(replace(base, kernel="poly", C=C, degree=int(degree)))
        for C, gamma in product(self.rbf_C, reversed(self.rbf_gamma)):
            found.append(replace(plain, kernel="rbf", C=C, gamma=gamma))
        return found


class State(Enum):
    WAITING = auto()
    SCORED = auto()
    DROPPED = auto()  # others did better on a sample
    SLOW = auto()  # the solver needed more steps than it was allowed
    UNFINISHED = auto()  # it ran out of time, or failed


@dataclass(frozen=True, eq=False)
class Trial:
    """What is known of one candidate."""

    state: State = State.WAITING
    scores: Scores = field(default_factory=dict)  # on the folds that have been done
    sample: int = 0  # the rows that each fold trained on, if they were a sample

    def mean(self, scoring: str) -> float:
        """Over the folds that define the score."""
        defined = self._defined(scoring)
        return float(defined.mean()) if len(defined) else math.nan

    def spread(self, scoring: str) -> float:
        defined = self._defined(scoring)
        return float(defined.std()) if len(defined) else math.nan

    def _defined(self, scoring: str) -> np.ndarray:
        values = self.scores.get(scoring, np.zeros(0))
        return values[np.isfinite(values)]


# Every candidate of a search, in the grid's order.
Board = dict[Candidate, Trial]


def having(board: Board, *states: State) -> list[Candidate]:
    return [candidate for candidate, trial in board.items() if trial.state in states]


def means(board: Board, scoring: str) -> dict[Candidate, float]:
    """The mean score of each candidate that is scored and still in the race."""
    found = {candidate: board[candidate].mean(scoring) for candidate in having(board, State.SCORED)}
    return {candidate: mean for candidate, mean in found.items() if not math.isnan(mean)}


def ranks(scores: Mapping[Candidate, float]) -> dict[Candidate, int]:
    """1 is best, and ties share a rank."""
    return {one: 1 + sum(other > mean + TIE for other in scores.values()) for one, mean in scores.items()}


def best(scores: Mapping[Candidate, float]) -> Candidate:
    """Among ties, the one that scikit-learn names: the last digit of the means decides, then the order."""
    return max(scores, key=scores.__getitem__)


def ladders(candidates: Iterable[Candidate]) -> list[list[Candidate]]:
    """Groups of candidates that differ only in C, by rising C. RBF comes first, since it is the quickest to fit."""
    found: dict[Candidate, list[Candidate]] = {}
    for candidate in sorted(candidates, key=lambda one: (one.kernel != "rbf", one.C)):
        found.setdefault(replace(candidate, C=1), []).append(candidate)
    return list(found.values())


def leaders(board: Board, scoring: str, share: float) -> list[Candidate]:
    """The best `share` of the candidates in the race, and never fewer than LEAST_KEPT."""
    scores = means(board, scoring)
    count = max(LEAST_KEPT, math.ceil(share * len(scores)))
    return sorted(scores, key=scores.__getitem__, reverse=True)[:count]


def gamma_of(candidate: Candidate, scale_gamma: float) -> float:
    return scale_gamma if isinstance(candidate.gamma, str) else candidate.gamma


def around(settings: Candidate, name: str, scale_gamma: float) -> list[Candidate]:
    """The same settings with one parameter varied, for a validation curve."""
    if name == "degree":
        return [replace(settings, degree=degree) for degree in range(1, 6)]
    if name == "coef0":
        return [replace(settings, coef0=coef0) for coef0 in sorted({0.0, 0.5, 1.0, 2.0, 4.0, settings.coef0})]
    if name == "C":
        return [replace(settings, C=settings.C * 10.0 ** (half / 2)) for half in range(-6, 3)]
    gamma = gamma_of(settings, scale_gamma)
    halves = range(-4, 5 if settings.kernel == "rbf" else 2)
    return [replace(settings, gamma=gamma * 10.0 ** (half / 2)) for half in halves]
