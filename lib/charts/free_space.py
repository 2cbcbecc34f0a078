"""Empty places for labels on a plot. All lengths are pixels, and positions count from the plot's middle."""

from hashlib import sha256
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from scipy.ndimage import uniform_filter

# The plot is searched in square cells of this side.
CELL = 4
# A label stays so far from the middle of any dot.
MARGIN = 3
# The zoom buttons take so much of the lower left corner.
BUTTONS = (104, 36)
# A label moves so far to clear one dot. It never covers another label or leaves the plot, if that can be helped.
DOT_COST, LABEL_COST = 100, 30_000
# A label should be nearer to its own tip than to any other, by this lead. Each pixel that is missing costs so much.
LEAD, MISLEADING_COST = 10, 5
# What it costs if the line to a label passes behind another label.
CROSSING_COST = 500


# A slider's frames mostly have the same dots.
@cached(LRUCache(32), key=lambda *arrays: tuple(sha256(one.tobytes()).digest() for one in arrays), lock=Lock())
def nearest(tips: np.ndarray, halves: np.ndarray, marks: np.ndarray, room: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Place a label near each tip, clear of the other labels and over as few `marks` as can be.

    `halves` is half the size of each label, and `room` half that of the plot. Returns the point of each label that is
    nearest to its tip, and the shift from there to the label's middle.
    """
    xs, ys = (np.arange(CELL / 2 - half, half - CELL / 2, CELL) for half in room)
    edges = [np.append(middles, middles[-1] + CELL) - CELL / 2 for middles in (xs, ys)]
    taken = DOT_COST * np.histogram2d(marks[:, 0], marks[:, 1], edges)[0]
    taken[: BUTTONS[0] // CELL, : BUTTONS[1] // CELL] = LABEL_COST
    anchors, shifts = np.zeros((2, len(tips), 2))
    for at, (tip, half) in enumerate(zip(tips, halves, strict=True)):
        # Each array below has a value for every cell that the label's middle could be in.
        window = (2 * np.ceil((half + MARGIN) / CELL - 0.5) + 1).astype(int)
        covered = uniform_filter(taken, window, mode="constant", cval=LABEL_COST) * window.prod()
        across = np.maximum(np.abs(xs - tips[:, [0]]) - half[0], 0)
        up = np.maximum(np.abs(ys - tips[:, [1]]) - half[1], 0)
        to_tips = np.sqrt(across[:, :, None] ** 2 + up[:, None] ** 2)
        misleads = np.maximum(to_tips[at] + LEAD - np.delete(to_tips, at, axis=0).min(axis=0, initial=np.inf), 0)
        off_level = np.abs(ys - tip[1]) / 5
        # A line runs from the tip to the nearest point of the label. These are the cells on its way.
        ends = tip[0].clip(xs - half[0], xs + half[0]), tip[1].clip(ys - half[1], ys + half[1])
        lines = [np.digitize(np.linspace(tip[axis], ends[axis], 12), edges[axis][1:-1]) for axis in (0, 1)]
        crosses = (taken >= LABEL_COST)[lines[0][:, :, None], lines[1][:, None]].any(axis=0)
        costs = covered + to_tips[at] + MISLEADING_COST * misleads + CROSSING_COST * crosses + off_level
        column, row = np.unravel_index(costs.argmin(), costs.shape)
        middle = np.array([xs[column], ys[row]])
        anchors[at] = ends[0][column], ends[1][row]
        shifts[at] = middle - anchors[at]
        taken[np.ix_(np.abs(xs - middle[0]) < half[0], np.abs(ys - middle[1]) < half[1])] = LABEL_COST
        taken[lines[0][:, column], lines[1][:, row]] += DOT_COST
    return anchors, shifts
