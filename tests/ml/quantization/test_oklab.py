import numpy as np
import pytest

from lib.ml.quantization.colour_space import to_colours, to_points
from lib.ml.quantization.oklab import from_oklab, to_oklab


@pytest.mark.parametrize("dtype", [np.uint8, float])
def test_white_black_and_the_primaries_have_their_known_coordinates(dtype):
    colours = np.array([[255, 255, 255], [0, 0, 0], [255, 0, 0], [0, 255, 0], [0, 0, 255]], dtype=dtype)
    known = [[1, 0, 0], [0, 0, 0], [0.628, 0.2249, 0.1258], [0.8664, -0.2339, 0.1795], [0.452, -0.0325, -0.3115]]
    assert to_oklab(colours) / 442 == pytest.approx(np.array(known), abs=1e-4)


def test_a_greys_lightness_is_the_cube_root_of_its_light():
    # Level 119 gives 18.45% of white's light.
    assert to_oklab(np.full((1, 3), 119.0))[0] / 442 == pytest.approx([0.1845 ** (1 / 3), 0, 0], abs=1e-4)


@pytest.mark.parametrize("n_channels", [3, 4])
def test_colours_come_back(n_channels):
    colours = np.random.default_rng(0).choice([0, 1, 255, *range(256)], (20_000, n_channels)).astype(np.uint8)
    colours[:, 3:] |= 1
    assert np.array_equal(to_colours(to_points(colours, "oklab"), "oklab"), colours)


def test_a_colour_beyond_srgb_is_clipped():
    assert from_oklab(np.array([[500.0, 0, 0], [-9, 0, 0]])).round().tolist() == [[255] * 3, [0] * 3]
