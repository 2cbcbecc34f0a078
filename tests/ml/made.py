"""Small inputs for the algorithms' tests."""

import numpy as np
import pandas as pd
from matplotlib.path import Path

from lib.data import samples
from lib.data.columns import from_frame
from lib.ml.clustering import points
from lib.ml.preparation import Recipe
from lib.ml.supervised import problem

UNSCALED = Recipe(scale="none")


def table_of(**columns):
    frame = pd.DataFrame(columns)
    return from_frame(frame, "made", samples.kinds_of(frame))


def points_of(X, recipe=UNSCALED):
    X = np.asarray(X, dtype=float).reshape(len(X), -1)
    table = table_of(**{f"f{i}": column for i, column in enumerate(X.T)})
    return points.prepare(table, list(table.kinds), recipe)


def sample_points(name, size=None, noise=None, seed=0, recipe=UNSCALED):
    """The sample's points, and its classes if it has any."""
    table = samples.load(name, size, noise, seed)
    return points.prepare(table, ["x", "y"], recipe), table.frame.get("class")


def problem_of(table, target=None, recipe=UNSCALED, classify=True, **split):
    target = target or list(table.kinds)[-1]
    features = [name for name in table.kinds if name not in (target, "date")]
    return problem.prepare(table, target, features, recipe, problem.Split(**split), classify)


def lumps(seed, rows=120, columns=2):
    """A few random blobs."""
    rng = np.random.default_rng(seed)
    centres = rng.uniform(-5, 5, (rng.integers(2, 6), columns))
    return centres[rng.integers(0, len(centres), rows)] + rng.normal(0, rng.uniform(0.3, 1.2), (rows, columns))


def categories(rows, columns=10, values=25):
    """Columns of uniformly random categories: a small file that makes a wide matrix."""
    codes = np.random.default_rng(0).integers(values, size=(columns, rows))
    names = np.array([f"v{value}" for value in range(values)])
    return {f"c{index}": names[column] for index, column in enumerate(codes)}


def same_partition(first, second):
    return np.array_equal(pd.factorize(np.asarray(first))[0], pd.factorize(np.asarray(second))[0])


def outlined(found, xs, ys):
    """The class that the outlines of two classes give each pixel of a grid."""
    pixels = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    inside = np.zeros(len(pixels), dtype=bool)
    for ring in found.outlines:
        near = ((pixels >= ring.min(axis=0)) & (pixels <= ring.max(axis=0))).all(axis=1)
        inside[near] ^= Path(ring).contains_points(pixels[near])
    return inside.astype(int)
