"""Which class or cluster owns each pixel of a plane, exactly, without predicting pixel by pixel.

On a plane, each kernel splits into a factor for x and a factor for y. A whole decision surface is then one
product of two small matrices, and no island can be missed.
"""

from dataclasses import dataclass
from math import comb
from typing import Any

import numpy as np
from contourpy import contour_generator
from scipy.ndimage import gaussian_filter

from lib.ml.plane import GRID_PIXELS, Plane
from lib.ml.supervised import surfaces
from lib.ml.supervised.linear import Weights
from lib.ml.supervised.machines import Machine, Solved
from lib.ml.supervised.predictors import Trained
from lib.ml.supervised.trees import Trees

STRAY_PIXELS = 0.05


@dataclass(frozen=True, eq=False)
class Regions:
    """The class at each pixel. With two classes there are also paths: arrays (n, 2) in prepared coordinates."""

    xs: np.ndarray  # the prepared x of each column of pixels
    ys: np.ndarray  # the prepared y of each row
    labels: np.ndarray  # (len(ys), len(xs))
    frame: np.ndarray | None = None  # a closed path a little wider than the grid
    outlines: tuple[np.ndarray, ...] = ()  # of the second class within the frame: anticlockwise, holes clockwise
    margins: tuple[np.ndarray, ...] = ()  # where the decision value is -1 or 1, or the odds are 3 to 1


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


def of_model(model: Trained, plane: Plane) -> Regions:
    """What `model.predict` would say at each pixel of the plane's grid."""
    if isinstance(model, Solved):
        return of_svm(model, plane)
    predictor, two = model.predictor, len(model.classes_) == 2
    if two and isinstance(predictor, Weights):
        xs, ys = plane.grid(GRID_PIXELS // 4)
        return _of_two_classes(xs, ys, surfaces.of_weights(predictor, plane, xs, ys), np.log(3))
    xs, ys = plane.grid()
    if isinstance(predictor, Trees) and plane.explained is None:
        labels = surfaces.of_trees(predictor, len(model.classes_), plane, xs, ys)
        return _of_two_classes(xs, ys, labels - 0.5, None) if two else Regions(xs, ys, labels)
    labels = surfaces.refined(model, plane, xs, ys)
    # A slight blur takes the pixels' steps out of the outlines.
    return _of_two_classes(xs, ys, gaussian_filter(labels - 0.5, 1.0), None) if two else Regions(xs, ys, labels)


def of_svm(model: Solved, plane: Plane, grid: tuple[np.ndarray, np.ndarray] | None = None) -> Regions:
    """As `of_model`, for an SVM."""
    machine, count = model.machine, len(model.classes_)
    # Outlines pass between pixels, so they need fewer than an image does.
    xs, ys = grid or plane.grid(GRID_PIXELS // 4 if count == 2 else GRID_PIXELS)
    if count == 2:
        decision = _kernel_sums(machine, plane, xs, ys, machine.vectors, machine.weights[0]) + machine.intercepts[0]
        return _of_two_classes(xs, ys, decision)
    # As in libsvm, each pair of classes votes, and a tie goes to the first class.
    votes = np.zeros((count, len(ys), len(xs)), dtype=np.uint8)
    for first, second, vectors, weights, intercept in machine.pairs():
        wins = _kernel_sums(machine, plane, xs, ys, machine.vectors[vectors], weights) > -intercept
        votes[first] += wins
        votes[second] += ~wins
    # As argmax, which is ten times slower across the first axis.
    labels, most = np.zeros_like(votes[0]), votes[0]
    for label in range(1, count):
        labels[votes[label] > most] = label
        np.maximum(most, votes[label], out=most)
    return Regions(xs, ys, labels)


def _of_two_classes(xs: np.ndarray, ys: np.ndarray, decision: np.ndarray, margin: float | None = 1) -> Regions:
    """The regions on each side of a decision value of 0, with lines where it is ± `margin`."""
    # Traced in pixels. The outermost are moved out, so that an outline's run along the frame is not seen.
    across, up = (np.concatenate([[-10], np.arange(1, len(ticks) - 1), [len(ticks) + 9]]) for ticks in (xs, ys))
    contours: Any = contour_generator(across, up, decision, line_type="Separate", fill_type="OuterOffset")

    def placed(path: Any) -> np.ndarray:
        return (xs[0], ys[0]) + path[corners(path)] * (xs[1] - xs[0], ys[1] - ys[0])

    areas = contours.filled(0, np.inf)
    outlines = [ring for points, starts in zip(*areas, strict=True) for ring in np.split(points, starts[1:-1])]
    margins = [*contours.lines(-margin), *contours.lines(margin)] if margin else []
    frame = placed(np.column_stack([across[[0, -1, -1, 0, 0]], up[[0, 0, -1, -1, 0]]]))
    labels = (decision >= 0).view(np.uint8)
    return Regions(xs, ys, labels, frame, tuple(map(placed, outlines)), tuple(map(placed, margins)))


def corners(path: np.ndarray) -> np.ndarray:
    """A mask of enough vertices to stay about STRAY_PIXELS from the path. Each costs the browser time.

    A chord of length L strays L²·curvature / 8 from its arc, so vertices are spaced by the curvature's root.
    """
    steps = np.diff(path, axis=0)
    turns, lengths = np.abs(np.diff(np.unwrap(np.arctan2(*steps.T)))), np.hypot(*steps.T)
    needed = np.sqrt(turns * (lengths[1:] + lengths[:-1]) / (16 * STRAY_PIXELS))
    kept = np.diff(np.cumsum(needed) // 1, prepend=0) > 0
    return np.concatenate([[True], kept | (turns > 0.5), [True]])


def _kernel_sums(
    machine: Machine, plane: Plane, xs: np.ndarray, ys: np.ndarray, vectors: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The sum of weight x kernel(pixel, vector), shape (len(ys), len(xs))."""
    if not plane.basis[1].any():  # A dummy axis changes no feature.
        ys = np.zeros_like(ys)
    if machine.kernel == "rbf":
        u = (vectors - plane.origin) @ plane.basis.T
        off_plane = ((vectors - plane.origin - u @ plane.basis) ** 2).sum(axis=1)
        across = _exp_minus(machine.gamma * (xs[:, None] - u[:, 0]) ** 2)
        up = _exp_minus(machine.gamma * ((ys[:, None] - u[:, 1]) ** 2 + off_plane))
        return (up * weights) @ across.T
    # The dot product is a·x + b·y + c, and the binomial theorem separates the powers of x from the rest.
    gamma, degree, coef0 = (machine.gamma, machine.degree, machine.coef0) if machine.kernel == "poly" else (1.0, 1, 0)
    a, b = gamma * plane.basis @ vectors.T
    rest = ys[:, None] * b + (gamma * vectors @ plane.origin + coef0)
    rest_power, factors = np.ones_like(rest), np.empty((len(ys), degree + 1))
    for power in range(degree, -1, -1):
        factors[:, power] = comb(degree, power) * rest_power @ (weights * a**power)
        rest_power *= rest
    return factors @ np.vander(xs, degree + 1, increasing=True).T


def _exp_minus(exponent: np.ndarray) -> np.ndarray:
    # Products of smaller numbers than this are denormal, and a hundred times slower to multiply.
    return np.exp(-np.minimum(exponent, 300))
