"""Whether the points thin out on the way from one cluster to another.

Points are counted in three equal stretches of a tube through both clusters: one at each, and one between. In a single
mass, be it uniform or Gaussian, the middle count is at least the geometric mean of the other two.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

# The tube holds this share of both clusters' points.
TUBE = 0.9
# The length of a stretch, as a share of the way from one cluster to the other.
STRETCH = 0.4
# Where on that way the valley is sought.
PLACES = (0.3, 0.4, 0.5, 0.6, 0.7)
# With fewer rows than this for each column, a slanted view would find valleys by chance.
ROWS_TO_SLANT = 25
# A bridge is at least this dense against its two clusters, in circles of this share of the way between them.
BRIDGE, RADIUS = 0.65, 0.2


@dataclass(frozen=True, order=True)
class Valley:
    sureness: float = 0.0  # in standard errors
    level: float = 1.0  # the count in the valley, as a share of that at the lower peak


def between(X: np.ndarray, first: np.ndarray, second: np.ndarray) -> Valley:
    """The surest valley between two sets of rows: seen directly, or at the slant that parts stretched clusters."""
    views = [X]
    if len(first) + len(second) >= ROWS_TO_SLANT * X.shape[1]:
        within = np.vstack([X[rows] - X[rows].mean(axis=0) for rows in (first, second)])
        variances, axes = np.linalg.eigh(within.T @ within)
        if variances[-1] > 0:
            views.append(X @ (axes / np.sqrt(variances + 1e-3 * variances[-1])))
    return max(_along_the_line(view, first, second) for view in views)


def _along_the_line(X: np.ndarray, first: np.ndarray, second: np.ndarray) -> Valley:
    start = X[first].mean(axis=0)
    way = X[second].mean(axis=0) - start
    length = way @ way
    if length == 0:
        return Valley()
    offsets = X - start
    along = offsets @ way / length
    aside = np.einsum("ij,ij->i", offsets, offsets) - along**2 * length
    # All rows in the tube count. The two clusters alone could have a waist merely because a third took the rest.
    own = np.sort(aside[np.append(first, second)])
    inside = np.sort(along[aside <= own[int(TUBE * len(own))] + 1e-9 * length])
    return max(_at(inside, place) for place in PLACES)


def _at(along: np.ndarray, place: float) -> Valley:
    """The valley at `place` among sorted positions, where the clusters' means are at 0 and 1."""
    half = min(STRETCH, place, 1 - place) / 2
    middles = np.array([0, place, 1])
    counts = np.searchsorted(along, middles + half) - np.searchsorted(along, middles - half)
    lower_peak = min(counts[0], counts[2])
    if counts[1] >= lower_peak:
        return Valley()
    return Valley(_sureness(counts, middles), float(counts[1] / lower_peak))


def _sureness(counts: np.ndarray, places: np.ndarray) -> float:
    """The root of the G statistic, against the best density that rises or falls exponentially through the places."""
    slopes = np.linspace(-8, 8, 161)
    shares = np.exp(np.outer(slopes, places))
    expected = counts.sum() * shares / shares.sum(axis=1, keepdims=True)
    return float(np.sqrt(max(2 * xlogy(counts, counts / expected).sum(axis=1).min(), 0)))


def is_bridged(X: np.ndarray, first: np.ndarray, second: np.ndarray, contact: np.ndarray) -> bool:
    """Whether two sets of rows lie about as thick at their rows of `contact` as in their middles.

    A straight tube cuts the corner of a bent mass, such as a ring, and finds a valley that the mass goes around.
    """
    if not len(contact):
        return False
    both = np.append(first, second)
    centred = X[both] - X[both].mean(axis=0)
    flat = X @ np.linalg.svd(centred, full_matrices=False).Vh[:2].T
    middles = [_middle(flat[rows]) for rows in (first, contact, second)]
    radius = RADIUS * np.linalg.norm(middles[0] - middles[2])
    here, between, there = (np.sum(np.linalg.norm(flat[both] - middle, axis=1) <= radius) for middle in middles)
    return bool(between >= BRIDGE * np.sqrt(here * there))


def _middle(X: np.ndarray) -> np.ndarray:
    """The point nearest to the mean, which in a bent cluster lies outside it."""
    return X[np.linalg.norm(X - X.mean(axis=0), axis=1).argmin()]
