import re

import numpy as np
import pytest

from lib import run
from lib.charts import layers, scene
from lib.charts.base import as_svg
from lib.data import samples
from lib.ml import plane
from lib.ml.preparation import Scaling


def plane_of(X, names, units=(1, 1)):
    numbers = {name: Scaling(index, unit=units[index]) for index, name in enumerate(names)}
    return plane.through_columns(X / units, numbers, names, np.zeros(2))


@pytest.mark.parametrize("has_negatives", [False, True])
def test_a_wide_chart_does_not_run_into_values_that_a_column_cannot_hold(has_negatives):
    X = np.random.default_rng(0).uniform(0, 400, (50, 2))
    flat = plane_of(X, ["days", "visits"])
    flat = plane.without_floor(flat) if has_negatives else flat
    assert flat.equal
    svg = as_svg(scene.figure(flat, layers.dots(X)), width=1000)
    assert bool(re.search(r">−\d", svg)) == has_negatives


@pytest.mark.parametrize("path", ["svm", "kmeans"])
def test_only_a_samples_coordinates_have_no_floor_whatever_columns_are_called(path):
    def floors(result):
        return [room < 100 * half for _middle, half, _unit, _offset, room in result.figures[0].signals.values()]

    sample = samples.load("imbalanced").frame
    assert sample["x"].min() > 0
    assert floors(run(f"/{path}?data=imbalanced")) == [False, False]
    assert floors(run(f"/{path}", sample))[0]


def test_the_regions_cover_a_chart_that_is_widened_upwards_only():
    flat = plane_of(np.array([[0.0, 0], [100, 100]]), ["days", "visits"])
    xs, _ys = flat.grid()
    assert (xs[0], xs[-1]) == pytest.approx((-5, -5 + 110 * plane.WIDEST))


def test_columns_in_different_units_fill_the_chart():
    X = np.random.default_rng(0).uniform(0, 1, (50, 2)) * (60, 150_000)
    assert not plane_of(X, ["age", "salary"], units=(10, 34_000)).equal
