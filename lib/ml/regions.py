"""Which class or cluster owns each pixel of a plane, exactly, without predicting pixel by pixel.

On a plane, each kernel splits into a factor for x and a factor for y. A whole decision surface is then one
product of two small matrices, and no island can be missed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from contourpy import contour_generator
from sklearn.svm import SVC

from lib.ml.plane import Plane


@dataclass(frozen=True, eq=False)
class Regions:
    """`labels[row, column]` belongs to the prepared coordinates (xs[column], ys[row]).

    For an SVM with two classes, `boundary` and `margins` are paths (n, 2) in prepared coordinates.
    """

    xs: np.ndarray
    ys: np.ndarray
    labels: np.ndarray
    boundary: tuple[np.ndarray, ...] = ()
    margins: tuple[np.ndarray, ...] = ()


def nearest_centre(centres: np.ndarray, plane: Plane) -> list[np.ndarray]:
    """The closed outline (n, 2) of each centre's region, on a plane that is the whole feature space."""
    (left, right), (bottom, top) = (ticks[[0, -1]].tolist() for ticks in plane.grid())
    sites = ((centres - plane.origin) @ plane.basis.T).tolist()
    outlines = []
    for site in sites:
        corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        for other in sites:
            corners = _nearer_part(corners, site, other)
        outlines.append(np.array(corners + corners[:1]).reshape(-1, 2))
    return outlines


def _nearer_part(corners: list[Any], site: list[float], other: list[float]) -> list[Any]:
    """The part of a convex polygon that is no farther from `site` than from `other`."""
    (x0, y0), (x1, y1) = site, other
    beyond = [(x - (x0 + x1) / 2) * (x1 - x0) + (y - (y0 + y1) / 2) * (y1 - y0) for x, y in corners]
    kept = []
    for index, ((x, y), now) in enumerate(zip(corners, beyond, strict=True)):
        (last_x, last_y), before = corners[index - 1], beyond[index - 1]
        if (before > 0) != (now > 0):
            share = before / (before - now)
            kept.append((last_x + share * (x - last_x), last_y + share * (y - last_y)))
        if now <= 0:
            kept.append((x, y))
    return kept


def of_svm(model: SVC, plane: Plane, grid: tuple[np.ndarray, np.ndarray] | None = None) -> Regions:
    """What `model.predict` would say at each pixel of the plane's grid. `model.gamma` must be a number."""
    xs, ys = grid or plane.grid()
    count = len(model.classes_)
    if count == 2:
        decision = _surface(model, plane, xs, ys, model.support_vectors_, model.dual_coef_[0]) + model.intercept_[0]
        contours = contour_generator(xs[::3], ys[::3], decision[::3, ::3], line_type="Separate")
        boundary, below, above = (tuple(map(_corners, contours.lines(level))) for level in (0, -1, 1))
        return Regions(xs, ys, (decision >= 0).astype(np.uint8), boundary, below + above)
    # As in libsvm, each pair of classes votes, and a tie goes to the first class.
    votes = np.zeros((count, len(ys), len(xs)), dtype=np.uint8)
    for first, second, vectors, weights, intercept in pairs(model):
        wins = _surface(model, plane, xs, ys, model.support_vectors_[vectors], weights) > -intercept
        votes[first] += wins
        votes[second] += ~wins
    # As argmax, which is ten times slower across the first axis.
    labels, most = np.zeros_like(votes[0]), votes[0]
    for label in range(1, count):
        np.maximum(labels, (votes[label] > most) * np.uint8(label), out=labels)
        np.maximum(most, votes[label], out=most)
    return Regions(xs, ys, labels)


def _corners(path: Any) -> np.ndarray:
    """The path with only the vertices at which it has turned a few degrees further. Each costs the browser time."""
    steps = np.diff(path, axis=0) / np.maximum(np.ptp(path, axis=0), 1e-300)
    headings = np.unwrap(np.arctan2(steps[:, 1], steps[:, 0]))
    return path[np.concatenate([[True], np.diff(headings // np.radians(4)) != 0, [True]])]


def pairs(model: SVC) -> Iterator[tuple[int, int, np.ndarray, np.ndarray, float]]:
    """Each pair's classes, support vectors, their weights and its intercept. Positive favours the first class."""
    ends = np.cumsum(model.n_support_)
    own = [np.arange(end - size, end) for end, size in zip(ends, model.n_support_, strict=True)]
    # scikit-learn flips the signs for two classes.
    sign = -1.0 if len(own) == 2 else 1.0
    for (first, second), intercept in zip(combinations(range(len(own)), 2), model.intercept_, strict=True):
        weights = np.append(model.dual_coef_[second - 1, own[first]], model.dual_coef_[first, own[second]])
        yield first, second, np.append(own[first], own[second]), sign * weights, sign * float(intercept)


def _surface(
    model: SVC, plane: Plane, xs: np.ndarray, ys: np.ndarray, vectors: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The sum of weight x kernel(pixel, vector), shape (len(ys), len(xs))."""
    ys = ys * plane.basis[1].any()
    if model.kernel == "rbf":
        u = (vectors - plane.origin) @ plane.basis.T
        off_plane = ((vectors - plane.origin - u @ plane.basis) ** 2).sum(axis=1)
        across = _bell(model.gamma * (xs[:, None] - u[:, 0]) ** 2)
        up = _bell(model.gamma * ((ys[:, None] - u[:, 1]) ** 2 + off_plane))
        return (up * weights) @ across.T
    # The dot product is a·x + b·y + c, and the binomial theorem separates the powers of x from the rest.
    gamma, degree = (model.gamma, model.degree) if model.kernel == "poly" else (1.0, 1)
    a, b = gamma * plane.basis @ vectors.T
    rest = ys[:, None] * b + (gamma * vectors @ plane.origin + (model.coef0 if model.kernel == "poly" else 0))
    rest_power, factors = np.ones_like(rest), np.empty((len(ys), degree + 1))
    for power in range(degree, -1, -1):
        factors[:, power] = comb(degree, power) * rest_power @ (weights * a**power)
        rest_power *= rest
    return factors @ np.vander(xs, degree + 1, increasing=True).T


def _bell(exponent: np.ndarray) -> np.ndarray:
    # Products of smaller numbers than this are denormal, and a hundred times slower to multiply.
    return np.exp(-np.minimum(exponent, 300))
