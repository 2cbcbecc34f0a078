"""The problem that every SVM comes down to, and the rounds that solve it.

Find the coefficients β, between their bounds and with a sum of 0, that minimise ½ β·K·β − targets·β + ε Σ|β|.
For two classes the targets are ±1, ε is 0, and each coefficient has its target's sign.
"""

import itertools
from dataclasses import dataclass
from enum import IntEnum
from importlib.util import find_spec

import numpy as np

from lib.ml.supervised.solver import blocks
from lib.ml.supervised.solver.kernels import Gram
from lib.ml.supervised.solver.residuals import SINGLE, Residuals

# A coefficient between its bounds is free. A block has all of those if there are few, and else a share of them.
FEW_FREE, FREE_SHARE, MOST_FREE = 384, 0.25, 1400
# While the gap is above this share of the targets' range, a step will soon be outdated, and is kept small.
ROUGH = 0.3
# If the gap does not halve in a round for every so many rows, a block may have so many free ones (130 MB).
STALL_ROWS, MOST_FREE_IF_STALLED = 50, 4000
# A block also has so many that should leave their bounds, or this share of its free ones.
NEWCOMERS, NEW_SHARE = 384, 0.4
# Damping makes a coefficient cross its whole range only if it is pulled by this share of the gap.
DAMPING = 0.15
# Rows are set aside for a while if they are this share of the gap from mattering, and no more than MOST_KEPT remain.
FAR, MOST_KEPT = 0.1, 0.6
# Kernel values of this size and more, as from unscaled columns, are left to Newton's steps.
MOST_FOR_PAIRS = 1e4
# Where rounding leaves the residuals less sure than this share of the targets' range, the fit is refused.
MOST_ROUNDING = 0.01
# Numba has no build for Macs with Intel processors. There all steps are Newton's.
HAS_NUMBA = find_spec("numba") is not None
DOUBLE = float(np.finfo(float).eps)


class Steps(IntEnum):
    """How a block is improved. A fit moves on to the next kind when one proves slow, and never back."""

    PAIRS = 0  # ten times quicker a step, but countless steps where many rows are much alike
    NEWTON = 1
    LARGE_NEWTON = 2  # on blocks of up to MOST_FREE_IF_STALLED


@dataclass(eq=False)
class Dual:
    """The problem, on its way to the solution."""

    gram: Gram
    low: np.ndarray  # each coefficient's bounds
    high: np.ndarray
    epsilon: float
    span: float  # the range of the targets
    coefficients: np.ndarray
    residuals: Residuals
    steps: Steps
    caution: float = 1.0  # multiplies the damping after a step has failed

    def limits(self) -> tuple[np.ndarray, np.ndarray]:
        """The least and the greatest intercept with which each coefficient is right as it is.

        At the solution one intercept suits them all. The gap is how far the limits are from allowing that.
        """
        beta, residuals, epsilon = self.coefficients, self.residuals.values, self.epsilon
        least = residuals - np.where(beta < 0, -epsilon, epsilon) if epsilon else residuals
        greatest = residuals - np.where(beta > 0, epsilon, -epsilon) if epsilon else residuals
        return np.where(beta < self.high, least, -np.inf), np.where(beta > self.low, greatest, np.inf)

    def descend(self, goal: float, may_set_aside: bool = True) -> float:
        """Improve the coefficients until the gap is below `goal`. Returns the intercept, as libsvm chooses it."""
        patience, halved_at, last_gap = max(100, len(self.low) / STALL_ROWS), 0, np.inf
        for number in itertools.count():
            least, greatest = self.limits()
            gap, free = least.max() - greatest.min(), np.flatnonzero(least == greatest)
            is_done = gap < max(goal, self._rounding())
            if not self.residuals.are_exact_enough(gap, is_done):
                self.residuals.correct()
                continue
            intercept = least[free].mean() if len(free) else (least.max() + greatest.min()) / 2
            if is_done:
                break
            if gap < last_gap / 2:
                halved_at, last_gap = number, gap
            if number > halved_at + patience:
                self.steps = Steps.LARGE_NEWTON
            wrong_by = np.maximum(least - intercept, intercept - greatest)
            near = np.flatnonzero(wrong_by > -FAR * max(gap, FAR * self.span))
            if may_set_aside and len(near) < MOST_KEPT * len(least):
                # Its rounding must stay far below the gap, or this could go on for ever.
                part = self._among(near, tolerance=gap / 1000)
                part.descend(max(goal, gap / 1000) if gap > FAR * self.span else goal / 2, may_set_aside=False)
                self._move(near, part.coefficients)
                # What stalled among few rows need not stall among all.
                self.steps = max(self.steps, min(part.steps, Steps.NEWTON))
            else:
                block = self._block(least - intercept, intercept - greatest, free, gap)
                self._improve(block, least[block] - intercept, intercept - greatest[block], gap)
        return float(intercept)

    def _rounding(self) -> float:
        """The gap that rounding alone can leave."""
        rounding = 16 * DOUBLE * (np.linalg.norm(self.gram.rounding * self.coefficients) + self.span)
        if not rounding <= MOST_ROUNDING * self.span:
            raise FloatingPointError
        return float(rounding)

    def _among(self, rows: np.ndarray, tolerance: float) -> "Dual":
        gram = self.gram.among(rows)
        residuals = Residuals.starting_at(self.residuals.values[rows], gram, tolerance)
        bounds = self.low[rows], self.high[rows]
        return Dual(
            gram, *bounds, self.epsilon, self.span, self.coefficients[rows], residuals, self.steps, self.caution
        )

    def _block(self, rising: np.ndarray, falling: np.ndarray, free: np.ndarray, gap: float) -> np.ndarray:
        """The free coefficients, and those that are pulled hardest to rise and to fall."""
        pulls, hardest = [rising.copy(), falling.copy()], [rising.argmax(), falling.argmax()]
        for pull in pulls:
            pull[free] = -np.inf
        usual = FEW_FREE if gap > ROUGH * self.span else MOST_FREE
        if len(free) > (MOST_FREE_IF_STALLED if self.steps is Steps.LARGE_NEWTON else usual):
            # Rows that are alike must move together. In separate blocks they would undo each other's steps.
            centre = free[np.abs(rising[free]).argmax()]
            count = min(max(FEW_FREE, int(FREE_SHARE * len(free))), MOST_FREE)
            free = free[_largest(self.gram.likeness(free, centre), count)]
        newcomers = [_largest(pull, max(NEWCOMERS, int(NEW_SHARE * len(free))) // 2, above=0) for pull in pulls]
        return np.unique(np.concatenate([hardest, free, *newcomers]))

    def _improve(self, block: np.ndarray, rising: np.ndarray, falling: np.ndarray, gap: float) -> None:
        """One step, in which no coefficient passes 0, since |β| has a corner there."""
        beta, gram = self.coefficients[block], self.gram.among(block)
        positive = np.where(beta == 0, rising > falling, beta > 0)
        low, high = np.where(positive, 0, self.low[block]), np.where(positive, self.high[block], 0)
        pull = np.where(rising > falling, rising, -falling)
        step = None
        if self.steps is Steps.PAIRS:
            from lib.ml.supervised.solver import pairs  # It loads Numba, which small tables never need.

            step = pairs.step(gram.matrix(single=True), pull, low - beta, high - beta)
        if step is None:
            self.steps = max(self.steps, Steps.NEWTON)
            step = self._newton_step(gram, pull, low - beta, high - beta, gap)
        moved, dust = beta + step, 1000 * DOUBLE * (np.abs(beta) + np.abs(step).max())
        self._move(block, np.select([moved < low + dust, moved > high - dust], [low, high], moved))

    def _newton_step(self, gram: Gram, pull: np.ndarray, low: np.ndarray, high: np.ndarray, gap: float) -> np.ndarray:
        damping = max(DAMPING * gap / (high - low).max(), 100 * DOUBLE * gram.rounding.sum())
        # An inexact step does no harm, because the residuals are worked out apart from it.
        kernel = gram.matrix(single=damping > 100 * SINGLE * gram.rounding.max())
        while (step := blocks.step(kernel, pull, low, high, damping * self.caution)) is None:
            self.caution *= 4
            if self.caution > 1 / DOUBLE:
                raise FloatingPointError
        self.caution = max(1, self.caution / 1.5)
        return step

    def _move(self, rows: np.ndarray, coefficients: np.ndarray) -> None:
        step = coefficients - self.coefficients[rows]
        self.coefficients[rows] = coefficients
        # Newton's steps magnify rounding errors, and pairs do not.
        self.residuals.follow(rows[step != 0], step[step != 0], always_single=self.steps is Steps.PAIRS)


def _largest(values: np.ndarray, most: int, above: float = -np.inf) -> np.ndarray:
    """The places of up to `most` of the largest values."""
    places = np.flatnonzero(values > above)
    return places[np.argpartition(values[places], -most)[-most:]] if len(places) > most else places


def solve(
    gram: Gram, targets: np.ndarray, low: np.ndarray, high: np.ndarray, epsilon: float, tolerance: float
) -> tuple[np.ndarray, float]:
    """The coefficients and the intercept. Raises FloatingPointError if the kernel's values are too large for that."""
    span = float(np.ptp(targets)) or 1.0
    residuals = Residuals.starting_at(targets, gram, tolerance)
    with np.errstate(over="ignore", invalid="ignore"):
        steps = Steps.PAIRS if HAS_NUMBA and gram.rounding.max() < MOST_FOR_PAIRS else Steps.NEWTON
        dual = Dual(gram, low, high, epsilon, span, np.zeros(len(targets)), residuals, steps)
        intercept = dual.descend(tolerance)
    return dual.coefficients, intercept
