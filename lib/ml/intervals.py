"""Scores that know their 95% intervals. `tests.benchmarks.coverage` checks each kind by simulation.

To first order a score is a sum over the test rows. A row's term in that sum is its influence, and the score's
standard error follows from the influences. Related rows come in blocks, and each block is one observation.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincinv, ndtri, stdtrit

LEVEL = 0.975  # the upper end of a 95% interval
# With no more hits or misses than this, Wilson's interval is too short on that side.
FEW = 3

Interval = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Estimate:
    """A score that may take any value, such as a difference. Its interval is Student's."""

    value: float  # NaN if it is not defined
    influence: np.ndarray  # each row's part in the error of the value; they sum to 0
    basis: np.ndarray  # a mask of the rows that limit what is known of it, such as those of the rarer class

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference of two scores on the same rows."""
        return Estimate(self.value - other.value, self.influence - other.influence, self.basis)

    def interval(self, blocks: np.ndarray | None = None) -> Interval:
        """`blocks` has the same number for related rows."""
        margin = self.margin(blocks)
        return self.value - margin, self.value + margin

    def margin(self, blocks: np.ndarray | None) -> float:
        count = len(self.block_sizes(blocks))
        if count < 2:
            return np.nan
        freedom = min(_carrying(self.sums(blocks)) or count, count - 1)
        return float(stdtrit(freedom, LEVEL) * np.sqrt(self.variance(blocks) * count / (count - 1)))

    def sums(self, blocks: np.ndarray | None) -> np.ndarray:
        return self.influence if blocks is None else np.bincount(blocks, self.influence)

    def variance(self, blocks: np.ndarray | None) -> float:
        """Influences can cancel within a block, but related rows never tell more than separate ones."""
        return float(max((self.sums(blocks) ** 2).sum(), (self.influence**2).sum()))

    def block_sizes(self, blocks: np.ndarray | None) -> np.ndarray:
        """How many rows of the basis each block has."""
        return np.ones(self.basis.sum()) if blocks is None else np.unique(blocks[self.basis], return_counts=True)[1]

    def design_effect(self, blocks: np.ndarray | None) -> float:
        """By what factor related rows raise the variance.

        Where few blocks show it, it leans towards the worst case, in which the rows of a block all agree.
        """
        sizes = self.block_sizes(blocks)
        count, worst = len(sizes), float(sizes @ sizes / sizes.sum())
        if worst == 1 or count < 2 or self.variance(None) < 1e-20:
            return worst
        seen = self.variance(blocks) / self.variance(None) * count / (count - 1)
        doubt = 1 / (1 + _carrying(self.sums(blocks)))
        leaning = seen ** (1 - doubt) * worst**doubt * (stdtrit(count - 1, LEVEL) / ndtri(LEVEL)) ** 2
        return float(min(leaning, max(worst, seen)))


@dataclass(frozen=True, eq=False)
class Share(Estimate):
    """A score from 0 to 1. Its interval is Wilson's, with Brown, Cai and DasGupta's longer end near 0 and 1."""

    rows: float  # a plain share of so many separate rows would be known as well

    def interval(self, blocks: np.ndarray | None = None) -> Interval:
        rows = self.rows / self.design_effect(blocks)
        return _least_share(self.value, rows), 1 - _least_share(1 - self.value, rows)


@dataclass(frozen=True, eq=False)
class Mean(Estimate):
    """The mean of a share for each class. Their intervals add up as their errors do."""

    parts: tuple[Estimate, ...]

    def interval(self, blocks: np.ndarray | None = None) -> Interval:
        sums = np.array([part.sums(blocks) for part in self.parts])
        directions = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-10)
        correlations = directions @ directions.T
        np.fill_diagonal(correlations, 1)
        gaps = np.abs([np.subtract(part.interval(blocks), part.value) for part in self.parts]).T
        below, above = (float(np.sqrt(max(gap @ correlations @ gap, gap @ gap))) / len(self.parts) for gap in gaps)
        # Each share's interval leans towards a half. Over many classes that lean would outgrow the standard error.
        counts = [len(part.block_sizes(blocks)) for part in self.parts]
        variance = sum(part.variance(blocks) * n / max(n - 1, 1) for part, n in zip(self.parts, counts, strict=True))
        least = float(ndtri(LEVEL) * np.sqrt(variance)) / len(self.parts)
        return max(self.value - max(below, least), 0.0), min(self.value + max(above, least), 1.0)


@dataclass(frozen=True, eq=False)
class Error(Estimate):
    """A score whose distance from its best value is a mean error, such as MAE or R².

    A few large errors skew it, so its interval is Student's on the logarithm of that distance.
    """

    best: float

    def interval(self, blocks: np.ndarray | None = None) -> Interval:
        distance, sums = self.value - self.best, self.sums(blocks)
        if not distance or not sums.any():
            return (self.value, self.value) if len(self.block_sizes(blocks)) > 1 else (np.nan, np.nan)
        reach = min(self.margin(blocks) / abs(distance), 100)
        # A long tail may hold more than these rows show. The far end allows for one more error of that size.
        tail = max((sums**3).sum() / (sums**2).sum() / distance, 0)
        low, high = np.sort(self.best + distance * np.array([np.exp(-reach), np.exp(reach) + tail])).tolist()
        return low, high


@dataclass(frozen=True, eq=False)
class Total(Estimate):
    """A sum of costs. Its interval is Fay and Feuer's, which allows for one more of the dearest mistake."""

    dearest: float

    def interval(self, blocks: np.ndarray | None = None) -> Interval:
        effect = self.design_effect(blocks)
        variance, step = self.variance(None) * effect, self.dearest * effect
        low = _gamma_quantile(self.value, variance, 1 - LEVEL)
        return low, _gamma_quantile(self.value + step, variance + step**2, LEVEL)


def _carrying(sums: np.ndarray) -> float:
    """About how many blocks make most of the variance. The fewer they are, the less surely it is known."""
    fourth = (sums**4).sum()
    return float((sums @ sums) ** 2 / fourth) if fourth else 0.0


def _least_share(value: float, rows: float) -> float:
    """The lower end of the 95% interval for a share of so many rows."""
    z, hits = ndtri(LEVEL), value * rows
    wilson = (hits + z**2 / 2 - z * np.sqrt(hits * (1 - value) + z**2 / 4)) / (rows + z**2)
    poisson = gammaincinv(hits, 2 * (1 - LEVEL)) / rows if 0 < hits < FEW + 0.5 else value
    return max(float(min(wilson, poisson)), 0.0)


def _gamma_quantile(mean: float, variance: float, level: float) -> float:
    return float(gammaincinv(mean**2 / variance, level) * variance / mean) if mean and variance else mean
