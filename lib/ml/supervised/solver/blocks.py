"""The best step for a few hundred coefficients, while all others stay as they are."""

import numpy as np
from scipy.linalg import get_lapack_funcs


def step(kernel: np.ndarray, pull: np.ndarray, low: np.ndarray, high: np.ndarray, damping: float) -> np.ndarray | None:
    """A step d between `low` and `high`, with a sum of 0, that lowers ½ d·kernel·d − pull·d.

    It takes Newton's step, holds each coefficient that went too far at its bound, and solves again for the rest.
    `damping` is added to the kernel's diagonal. None means that the step needs more of it.
    """
    solve = get_lapack_funcs("posv", [kernel])
    moving, moved, left = np.arange(len(pull)), np.zeros(len(pull)), pull
    while len(moving):
        system = kernel.take(moving, axis=0).take(moving, axis=1)
        system.flat[:: len(moving) + 1] += damping
        sides = np.array([left[moving], np.ones(len(moving))], dtype=kernel.dtype)
        _factor, solutions, failed = solve(system.T, sides.T, lower=True, overwrite_a=True, overwrite_b=True)
        if failed:
            return None
        newton, balancing = solutions.T.astype(float)
        shift = (newton.sum() + moved.sum()) / balancing.sum()
        wanted = moved[moving] + (newton - shift * balancing)
        moved[moving] = allowed = wanted.clip(low[moving], high[moving])
        excess = wanted - allowed
        if not excess.any():
            break
        inside = moving[excess == 0]
        # If those inside could not bring the sum back to 0, only the side that went further is held.
        can_balance = (low - moved)[inside].sum() <= -moved.sum() <= (high - moved)[inside].sum()
        moving = inside if can_balance else moving[excess * excess.sum() <= 0] if excess.sum() else inside
        left = pull - shift - kernel @ moved.astype(kernel.dtype) - damping * moved
    gain = moved @ (pull - kernel @ moved.astype(kernel.dtype) / 2)
    return moved if gain > 0 else None
