import numpy as np
import pytest

from lib.data.image_samples import load_sample
from lib.errors import UserError
from lib.ml.quantization import dithering, quantize
from lib.ml.quantization.dithering import floyd_steinberg, in_flat_areas

pytestmark = pytest.mark.filterwarnings("error")
in_both_spaces = pytest.mark.parametrize("space", ["rgb", "oklab"])


def pixel_by_pixel(image, centres, passed_on):
    """The textbook's loop, in quarter levels."""
    height, width = passed_on.shape
    wanted, indices = np.pad(4.0 * image, [(0, 1), (1, 1), (0, 0)]), np.zeros((height, width), dtype=int)
    for y, x in np.ndindex(height, width):
        colour = wanted[y, x + 1].round()
        indices[y, x] = ((4 * centres - colour) ** 2).sum(axis=1).argmin()
        error = (colour - 4 * centres[indices[y, x]]) * passed_on[y, x]
        wanted[y, x + 2] += error * 7 / 16
        wanted[y + 1, x : x + 3] += np.outer([3, 5, 1], error) / 16
    return indices


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (7, 2), (6, 3), (23, 31), (40, 5)])
def test_slanted_lines_give_what_the_textbooks_loop_does(shape):
    rng = np.random.default_rng(0)
    image, centres = rng.integers(256, size=(*shape, 3)), rng.integers(256, size=(7, 3))
    silent = rng.random(shape) < 0.2
    found = floyd_steinberg(image.reshape(-1, 3), centres, silent, 0.75)
    assert np.array_equal(found, pixel_by_pixel(image, centres, 0.75 * ~silent))


@in_both_spaces
def test_a_dense_palette_is_used_in_full(space):
    ramp = np.broadcast_to(np.arange(256, dtype=np.uint8)[:, None], (8, 256, 3))
    assert len(np.unique(quantize(ramp, 128, True, space).indices)) == 128


@in_both_spaces
def test_flat_fills_stay_clean_beside_a_slow_gradient_that_is_dithered(space):
    pixels = np.zeros((90, 400, 3), dtype=np.uint8)
    pixels[:30] = (60 + np.arange(400) // 8)[:, None]
    for at, fill in enumerate([(200, 30, 30), (230, 60, 30), (30, 30, 200), (30, 70, 230)]):
        pixels[30:, 100 * at : 100 * at + 100] = fill
    plain, dithered = (quantize(pixels, 4, on, space, pins=["333", "777"]).indices for on in (False, True))
    assert np.array_equal(plain[30:], dithered[30:])
    assert (plain[:30] != dithered[:30]).mean() > 0.1


def test_a_flat_colour_is_left_alone_only_where_it_fills_a_square():
    pixels = np.zeros((5, 9, 4), dtype=np.uint8)
    pixels[1:4, :3] = pixels[:2, 4:] = 9, 8, 7, 255
    pixels[2:, 4:] = 9, 8, 7, 100
    expected = np.zeros((5, 9), dtype=bool)
    expected[1:4, :3] = True
    assert np.array_equal(in_flat_areas(pixels, [[9, 8, 7]]), expected)


@in_both_spaces
def test_see_through_pixels_are_not_dithered(space):
    pixels = load_sample("balloons").pixels
    changed = quantize(pixels, 16, True, space).indices != quantize(pixels, 16, False, space).indices
    assert changed.any()
    assert (pixels[changed, 3] == 255).all()


def test_the_overlap_leaves_no_gap_in_the_dots_where_bands_join(monkeypatch):
    dark = np.random.default_rng(0).integers(45, 55, (300, 300, 1), dtype=np.uint8).repeat(3, axis=2)

    def dots():
        return quantize(dark, 2, True, pins=["000", "fff"]).indices

    monkeypatch.setattr(dithering, "BAND_ROWS", 50)
    assert dots()[50::50].mean() == pytest.approx(dots()[25:].mean(), rel=0.2)
    monkeypatch.setattr(dithering, "OVERLAP", 0)
    assert not dots()[50::50].any()


def test_an_endless_strip_is_refused():
    strip = np.random.default_rng(0).integers(4, size=(1, 70_000, 3), dtype=np.uint8)
    with pytest.raises(UserError, match="65,535 pixels on a side"):
        quantize(strip, 2, True)
