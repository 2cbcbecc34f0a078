"""Decision regions beside scikit-learn's prediction of every pixel of the same 500x500 grid.

python -m tests.benchmarks.regions
"""

import timeit

import numpy as np
from threadpoolctl import threadpool_limits

from lib.data import samples
from lib.ml import regions
from lib.ml.preparation import Recipe
from lib.ml.supervised import fits, svm
from lib.ml.supervised.problem import slice_through
from tests.ml.made import outlined, problem_of


def compare(name, settings):
    problem = problem_of(samples.load(name), recipe=Recipe())
    model, plane = fits.of_classes(problem, settings).model, slice_through(problem, ("", ""), None)
    plain = settings.estimator(problem).fit(problem.X[problem.train], problem.y[problem.train])
    grid = tuple(np.linspace(axis.middle - axis.half, axis.middle + axis.half, 500) for axis in (plane.x, plane.y))
    pixels = plane.origin + np.stack(np.meshgrid(*grid), axis=-1).reshape(-1, 2) @ plane.basis
    # Two classes are drawn as outlines, which the app traces on a grid of its own.
    own = None if len(model.classes_) == 2 else grid
    found = regions.of_svm(model, plane, own)
    agreement = np.mean((found.labels.ravel() if own else outlined(found, *grid)) == plain.predict(pixels))
    dense = min(timeit.repeat(lambda: plain.predict(pixels), number=1, repeat=2))
    ours = min(timeit.repeat(lambda: regions.of_svm(model, plane, own), number=1, repeat=5))
    print(
        f"{name:8}{settings.kernel:7} {agreement:.4%} of pixels agree, {1000 * ours:4.1f} ms, "
        f"{dense / ours:4.0f} times quicker (target 15)"
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        for name in ("centre", "moons", "blobs", "iris"):
            for kernel in ("linear", "poly", "rbf"):
                compare(name, svm.Settings(kernel))
