"""The residuals targets − K·β. They are kept up in 32-bit floats, twice as quickly, while that is exact enough."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lib.ml.supervised.solver.kernels import Gram

SINGLE = float(np.finfo(np.float32).eps)


@dataclass(eq=False)
class Residuals:
    gram: Gram
    tolerance: float  # how far rounding may move them
    values: np.ndarray
    rounded: np.ndarray  # the part of β that they took in with 32-bit floats
    exact: np.ndarray  # the values without that part
    corrected: bool = False  # whether they have had to be worked out exactly

    @classmethod
    def starting_at(cls, values: np.ndarray, gram: Gram, tolerance: float) -> Self:
        return cls(gram, tolerance, values.astype(float), np.zeros(len(values)), values.astype(float))

    def follow(self, rows: np.ndarray, step: np.ndarray, always_single: bool) -> None:
        """Take in a step of these rows' coefficients. Unless `always_single`, rounding stays within the tolerance."""
        rounded = self.rounded.copy()
        rounded[rows] += step
        single = always_single or self._error(rounded) < 2 * self.tolerance
        sums = self.gram.sums(step, rows, single)
        self.values -= sums
        if single:
            self.rounded = rounded
        else:
            self.exact -= sums

    def are_exact_enough(self, gap: float, is_done: bool) -> bool:
        # Steps on residuals that keep being corrected would never settle, unless those are far surer than the gap.
        allowed = gap / 10 if self.corrected and not is_done else max(gap / 10, 2 * self.tolerance)
        return self._error(self.rounded) < allowed

    def correct(self) -> None:
        """Work the rounded part out again in 64 bits."""
        rows = np.flatnonzero(self.rounded)
        self.exact -= self.gram.sums(self.rounded[rows], rows)
        self.values, self.rounded[:], self.corrected = self.exact.copy(), 0, True

    def _error(self, rounded: np.ndarray) -> float:
        """About how far 32-bit floats move the residuals when they take in this part of β."""
        return SINGLE * float(np.linalg.norm(self.gram.rounding * rounded))
