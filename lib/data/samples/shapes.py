"""Seeded points in the plane. Each generator returns (points, classes), with None where there are no classes."""

import numpy as np
from sklearn import datasets

Shape = tuple[np.ndarray, np.ndarray | None]


def _blobs(sizes: int | list[int], centres: list[tuple[float, float]], noise: float, seed: int) -> Shape:
    return datasets.make_blobs(sizes, centers=centres, cluster_std=noise, random_state=seed)


def centre(size: int, noise: float, seed: int) -> Shape:
    """One class in the middle of three blobs of the other, so that no straight line will do."""
    outer = size // 5
    centres = [(5.0, 5.0), (2.0, 2.6), (8.2, 3.0), (5.0, 8.8)]
    points, blob = _blobs([size - 3 * outer, outer, outer, outer], centres, noise, seed)
    return points, np.minimum(np.asarray(blob), 1)


def imbalanced(size: int, noise: float, seed: int) -> Shape:
    """Nine to one, and overlapping so much that ignoring the small class is the most accurate guess."""
    rare = max(2, size // 10)
    return _blobs([size - rare, rare], [(4.5, 4.5), (5.5, 5.4)], noise, seed)


def moons(size: int, noise: float, seed: int) -> Shape:
    return datasets.make_moons(size, noise=noise, random_state=seed)


def circles(size: int, noise: float, seed: int) -> Shape:
    return datasets.make_circles(size, noise=noise, factor=0.4, random_state=seed)


def blobs(size: int, noise: float, seed: int) -> Shape:
    return _blobs(size, [(1.5, 2.0), (8.5, 1.5), (3.0, 8.0), (10.0, 7.5)], noise, seed)


def outliers(size: int, noise: float, seed: int) -> Shape:
    """Three blobs, and a twentieth of the points scattered about as class -1."""
    stray = max(2, size // 20)
    points, blob = _blobs(size - stray, [(2.0, 2.5), (9.0, 3.0), (5.5, 8.0)], noise, seed)
    scattered = np.random.default_rng(seed).uniform((-2, -1), (13, 11), (stray, 2))
    return np.vstack([points, scattered]), np.append(np.asarray(blob), np.full(stray, -1))


def sine(size: int, noise: float, seed: int) -> Shape:
    """sin(2πx) on [-1, 1], plus uniform noise in [0, noise) on both axes."""
    x = np.linspace(-1, 1, size)
    curve = np.column_stack([x, np.sin(2 * np.pi * x)])
    return curve + noise * np.random.default_rng(seed).random((size, 2)), None


def stretched(size: int, noise: float, seed: int) -> Shape:
    """Three long, slanted blobs side by side."""
    points, blob = _blobs(size, [(0.0, -4.0), (0.0, 0.0), (0.0, 4.0)], noise, seed)
    return points * (5.0, 0.7) @ np.array([[0.8, 0.6], [-0.6, 0.8]]), blob


def uniform(size: int, noise: float, seed: int) -> Shape:
    """No structure: uniform points, with classes by the toss of a coin."""
    rng = np.random.default_rng(seed)
    return rng.uniform(0, 10, (size, 2)) + rng.normal(0, noise, (size, 2)), rng.integers(0, 2, size)
