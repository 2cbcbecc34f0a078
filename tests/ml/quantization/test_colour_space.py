import numpy as np
import pytest

from lib.ml.quantization import colour_space
from lib.ml.quantization.colour_space import MAX_CELLS, count_colours, pack, to_colours, to_grey, to_points, unpack


def noise(shape, seed=0):
    return np.random.default_rng(seed).integers(256, size=shape, dtype=np.uint8)


def histogram(pixels):
    return colour_space.histogram(*count_colours(pixels), pixels.shape[2])


@pytest.mark.parametrize("n_channels", [3, 4])
def test_packing_is_undone_whatever_the_memory_layout(n_channels):
    pixels = (noise((9, 7, n_channels)) | 1).transpose(1, 0, 2)[::-1, ::2]
    assert np.array_equal(unpack(pack(pixels), n_channels), pixels.reshape(-1, n_channels))


def test_a_small_histogram_is_exact():
    found = histogram(np.array([[[9, 8, 7], [1, 2, 3], [9, 8, 7]]], dtype=np.uint8))
    assert found.points.tolist() == [[1, 2, 3], [9, 8, 7]]
    assert found.weights.tolist() == [1, 2]
    assert (found.width, found.n_distinct, found.has_hidden) == (1, 2, False)


@pytest.mark.parametrize("n_channels", [3, 4])
def test_cells_keep_the_number_and_the_mean_of_the_visible_pixels(n_channels):
    pixels = noise((300, 300, n_channels))
    visible = pixels[(pixels[..., 3:] > 0).all(axis=2)]
    found = histogram(pixels)
    assert 256 < len(found.points) <= MAX_CELLS
    assert found.n_distinct == len(np.unique(visible, axis=0))
    assert found.weights.sum() == len(visible)
    assert np.average(found.points, axis=0, weights=found.weights) == pytest.approx(to_points(visible).mean(0))


def test_visible_colours_come_back_from_their_points():
    colours = noise((5000, 4))
    colours[:, 3] = np.maximum(colours[:, 3], 1)
    assert np.array_equal(to_colours(to_points(colours)), colours)


def test_distance_is_the_error_seen_on_black_and_white():
    # On black the two show as 51 and 60; on white, as 255 and 162.
    a, b = to_points(np.array([[255, 255, 255, 51], [100, 100, 100, 153]], dtype=np.uint8))
    assert ((a - b) ** 2).sum() / 255**2 == pytest.approx(3 * (9**2 + 93**2) / 2, rel=0.002)


def test_grey_is_the_luma_and_keeps_opacity():
    pixels = np.array([[[255, 0, 0, 40], [0, 255, 0, 255]]], dtype=np.uint8)
    assert to_grey(pixels).tolist() == [[[76, 76, 76, 40], [150, 150, 150, 255]]]
    assert to_grey(pixels[..., :3]).tolist() == [[[76] * 3, [150] * 3]]
