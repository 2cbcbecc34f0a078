"""Sequential minimal optimisation: a block's step as many small ones, each for two coefficients.

The inner loops have no branches, so that Numba can work on many numbers at once. That is seven times quicker.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numba import njit

# The step is done when the block's gap has shrunk to this share. The gap is checked after so many pairs.
GAP_SHARE, CHECK_EVERY = 0.05, 16
# It is given up after so many pairs for each coefficient.
MOST_PAIRS = 30
ZERO, LEAST_CURVATURE = np.float32(0), np.float32(1e-7)


def step(kernel: np.ndarray, pull: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray | None:
    """As `blocks.step`, for a kernel of 32-bit floats. None means that pairs make too little progress here."""
    moved, pull = np.zeros(len(pull)), pull.astype(np.float32)
    may_move = np.array([high > 0, low < 0], dtype=np.float32)
    bottom = pull[low < 0].min()
    goal = GAP_SHARE * (pull[high > 0].max() - bottom)
    diagonal, merit = kernel.diagonal().copy(), np.empty_like(pull)
    is_done = _move_pairs(kernel, diagonal, low, high, bottom, goal, pull, may_move, moved, merit)
    return moved if is_done and moved.any() else None


def _compiled(function: Callable[..., Any]) -> Any:
    """Compiled on first use, and kept on disk if there is a folder that can be written."""
    made = njit(fastmath=True, error_model="numpy")(function)
    with suppress(RuntimeError):
        made.enable_caching()
    return made


@_compiled
def _place_of_largest(values: np.ndarray) -> int:
    """The values must not be negative, so that they have the order of their bits."""
    bits, largest, place = values.view(np.int32), np.int32(0), np.int32(0)
    for at in range(len(bits)):
        largest = max(largest, bits[at])
    for at in range(len(bits)):
        place = max(place, np.int32(np.int32(at) * (bits[at] == largest)))
    return int(place)


@_compiled
def _move_pairs(
    kernel: np.ndarray,
    diagonal: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    bottom: float,
    goal: float,
    pull: np.ndarray,
    may_move: np.ndarray,
    moved: np.ndarray,
    merit: np.ndarray,
) -> bool:
    """Raise the coefficient that is pulled hardest, and lower the one that then gains most, until the gap is `goal`.

    `bottom` is the weakest pull at the start. The last four arrays are overwritten; `moved` becomes the step.
    """
    size, may_rise, may_fall = len(pull), may_move[0], may_move[1]
    for count in range(MOST_PAIRS * size):
        for at in range(size):
            merit[at] = max(pull[at] - bottom, ZERO) * may_rise[at]
        first = _place_of_largest(merit)
        top, row, own = pull[first], kernel[first], diagonal[first]
        if count % CHECK_EVERY == 0:
            for at in range(size):
                merit[at] = max(top - pull[at], ZERO) * may_fall[at]
            if merit[_place_of_largest(merit)] <= goal:
                return True
        for at in range(size):
            slope = max(top - pull[at], ZERO) * may_fall[at]
            merit[at] = slope * slope / max(own + diagonal[at] - row[at] - row[at], LEAST_CURVATURE)
        second = _place_of_largest(merit)
        if not merit[second] or not may_rise[first]:
            return True
        rise, fall = high[first] - moved[first], moved[second] - low[second]
        amount = min(merit[second] / (top - pull[second]), rise, fall)
        moved[first] += amount
        moved[second] -= amount
        may_rise[first], may_fall[second] = amount < rise, amount < fall
        may_fall[first] = may_rise[second] = 1
        other, rounded = kernel[second], np.float32(amount)
        for at in range(size):
            pull[at] -= rounded * (row[at] - other[at])
    return False
