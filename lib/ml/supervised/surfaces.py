"""A model's answer at every pixel of a plane, at far less cost than asking it pixel by pixel.

Each function takes the prepared `xs` and `ys` of the pixels, and returns an array of shape (len(ys), len(xs)).
"""

import numpy as np
from scipy.ndimage import maximum_filter, minimum_filter

from lib.ml import sampling
from lib.ml.plane import Plane
from lib.ml.supervised.linear import Weights
from lib.ml.supervised.neighbours import Voters
from lib.ml.supervised.predictors import Trained
from lib.ml.supervised.trees import LEAF, Trees

# `refined` first asks at pixels this far apart. An island between them is missed unless it holds a row.
COARSEST = 8
# It stops short of single pixels where it would spend more than this; see `Predictor.effort`.
MOST_EFFORT = 1e8


def of_weights(weights: Weights, plane: Plane, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """The decision value of two classes."""
    across, up = plane.basis @ weights.weights[0]
    return across * xs + up * ys[:, None] + weights.values(plane.origin[None])[0, 0]


def of_trees(trees: Trees, count: int, plane: Plane, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """The class, on a plane of two columns. There each leaf is a rectangle, so not even a sliver is missed."""
    owners, nodes, boxes = _rectangles(trees, plane, xs, ys)
    values = trees.leaves[trees.jumps[nodes]]
    if trees.boosted:
        values = values * (owners[:, None] % len(trees.start) == np.arange(len(trees.start)))
    # Only the rectangles' edges matter, so the sums are made on a grid with a line at each.
    across, columns = np.unique(boxes[:, :2], return_inverse=True)
    up, rows = np.unique(boxes[:, 2:], return_inverse=True)
    # A value is added at two corners and taken off at the others. Running sums then fill its rectangle.
    sums = np.zeros((len(up), len(across), values.shape[1]))
    for row, column, sign in ((0, 0, 1), (0, 1, -1), (1, 0, -1), (1, 1, 1)):
        np.add.at(sums, (rows[:, row], columns[:, column]), sign * values)
    sums = sums.cumsum(axis=0).cumsum(axis=1)[:-1, :-1]
    sums = sums + trees.start if trees.boosted else sums.round(9)  # Rounded, so that tied votes stay tied.
    labels = trees.decide(sums.reshape(-1, values.shape[1]), count)[0].astype(np.uint8).reshape(sums.shape[:2])
    return labels.repeat(np.diff(up), axis=0).repeat(np.diff(across), axis=1)


def _rectangles(trees: Trees, plane: Plane, xs: np.ndarray, ys: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each leaf that the plane meets: its tree, its node, and its pixels as (left, right, bottom, top)."""
    owners, nodes, found = np.arange(len(trees.roots)), trees.roots, []
    boxes = np.tile([0, len(xs), 0, len(ys)], (len(nodes), 1))
    held, xs, ys = trees.rounded(plane.origin), trees.rounded(xs), trees.rounded(ys)
    while len(nodes):
        ended = trees.columns[nodes] == LEAF
        found.append((owners[ended], nodes[ended], boxes[ended]))
        owners, nodes, boxes = owners[~ended], nodes[~ended], boxes[~ended]
        columns, thresholds = trees.columns[nodes], trees.thresholds[nodes]
        is_across, is_up = plane.basis[:, columns] != 0
        # A question on any other column sends the whole rectangle one way, like a cut at its very edge.
        cuts = np.where(held[columns] <= thresholds, len(xs), 0)
        cuts = np.where(is_across, np.searchsorted(xs, thresholds, "right"), cuts)
        cuts = np.where(is_up, np.searchsorted(ys, thresholds, "right"), cuts)
        each, first = np.arange(len(nodes)), 2 * is_up
        lower, upper = boxes.copy(), boxes.copy()
        lower[each, first + 1] = upper[each, first] = cuts.clip(boxes[each, first], boxes[each, first + 1])
        owners, nodes, boxes = np.tile(owners, 2), np.append(nodes + 1, trees.jumps[nodes]), np.vstack([lower, upper])
        seen = (boxes[:, 0] < boxes[:, 1]) & (boxes[:, 2] < boxes[:, 3])
        owners, nodes, boxes = owners[seen], nodes[seen], boxes[seen]
    return tuple(np.concatenate(part) for part in zip(*found, strict=True))


def refined(model: Trained, plane: Plane, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """The class, for any model. It is asked on a coarse grid, and then ever more finely where the class changes."""
    seeds, seed_labels = _seeds(model, plane, xs, ys)
    labels = np.zeros((len(ys), len(xs)), dtype=np.uint8)
    step, asked = COARSEST, np.ones(labels[::COARSEST, ::COARSEST].shape, dtype=bool)
    while True:
        rows, columns = np.nonzero(asked)
        grid = labels[::step, ::step].copy()
        if len(rows):
            points = plane.origin + np.column_stack([xs[columns * step], ys[rows * step]]) @ plane.basis
            grid[rows, columns] = model.predict(points)
        labels = _enlarged(grid, step, labels.shape)
        if step == 1:
            return labels
        # The cells whose four corners disagree. Their first corner is known already.
        mixed = maximum_filter(grid, 2, mode="nearest", origin=-1) != minimum_filter(grid, 2, mode="nearest", origin=-1)
        cells = seeds // step
        mixed[tuple(cells[grid[tuple(cells.T)] != seed_labels].T)] = True
        step //= 2
        asked = _enlarged(mixed, 2, labels[::step, ::step].shape)
        asked[::2, ::2] = False
        if asked.sum() * model.predictor.effort > MOST_EFFORT:
            return labels


def _seeds(model: Trained, plane: Plane, xs: np.ndarray, ys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pixels (row, column) of some neighbours' own rows, and the class there. Their islands form around those."""
    if not isinstance(model.predictor, Voters):
        return np.empty((0, 2), dtype=int), np.empty(0, dtype=int)
    rows = model.predictor.rows
    u = (rows[sampling.at_most(len(rows), sampling.CHART_ROWS)] - plane.origin) @ plane.basis.T
    pixels = np.column_stack([np.searchsorted(ys[:-1], u[:, 1]), np.searchsorted(xs[:-1], u[:, 0])])
    return pixels, model.predict(plane.origin + u @ plane.basis)


def _enlarged(grid: np.ndarray, times: int, shape: tuple[int, ...]) -> np.ndarray:
    return grid.repeat(times, axis=0).repeat(times, axis=1)[: shape[0], : shape[1]]
