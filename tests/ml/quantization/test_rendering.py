import io

import numpy as np
import pytest
from PIL import Image

from lib.data.image_samples import load_sample
from lib.data.images import read_image, read_picture
from lib.data.images.writing import plain_png
from lib.ml.quantization import quantize
from lib.ml.quantization.rendering import (
    PREVIEW_PIXELS,
    at_full_size,
    dither_strip,
    grey_shares,
    joined,
    render,
    strips,
    study,
    sweep,
)


def picture_of(pixels):
    return read_picture(plain_png(np.asarray(pixels, dtype=np.uint8)), "made.png")


@pytest.fixture(scope="module")
def large():
    return picture_of(Image.fromarray(load_sample("china").pixels).resize((1200, 800)))


def test_a_small_picture_is_its_own_preview():
    picture = load_sample("balloons")
    studied = study(picture, False, 0)
    fit, preview = render(studied, 8, True)
    flat = studied.histogram.flat_colours
    parts = [dither_strip(strip, False, fit.palette, "rgb", flat) for strip in strips(picture)]
    assert not studied.reduced
    assert preview.png == joined(picture, False, fit.palette, parts).png
    assert (preview.n_colors, preview.shares[0], preview.shares.sum()) == (8, 0, pytest.approx(1))


def test_preview_and_download_share_the_palette_of_the_whole_picture(large):
    studied = study(large, False, 0)
    fit, preview = render(studied, 16, False)
    full = at_full_size(large, False, fit.palette)
    expected = quantize(large.pixels, 16)
    assert studied.reduced
    assert studied.preview[..., 0].size <= PREVIEW_PIXELS
    assert Image.open(io.BytesIO(preview.png)).getpalette() == expected.palette.ravel().tolist()
    assert np.array_equal(read_image(full.png), expected.palette[expected.indices])
    assert preview.psnr == pytest.approx(full.psnr, abs=0.05)


@pytest.mark.parametrize(("shape", "expected"), [((1, 5000), (1, 1400)), ((2800, 3), (1400, 1))])
def test_a_long_thin_picture_has_a_preview_that_is_shown_unscaled(shape, expected):
    assert study(picture_of(np.zeros((*shape, 3))), False, 0).preview.shape[:2] == expected


def test_a_speck_that_the_preview_misses_is_in_the_download():
    pixels = np.zeros((2, 5000, 4))
    pixels[0, 0] = 255, 0, 0, 255
    picture = picture_of(pixels)
    fit, preview = render(study(picture, False, 0), 4, False)
    assert preview.n_colors == 0
    assert np.array_equal(read_image(at_full_size(picture, False, fit.palette).png), pixels)


def test_grey_levels_and_their_shares():
    studied = study(picture_of([[[255, 0, 0], [80, 80, 80], [78, 78, 78], [0, 255, 0]]]), True, 0)
    fit, rendering = render(studied, 2, False)
    assert fit.palette.tolist() == [[78] * 3, [150] * 3]
    assert rendering.shares.tolist() == [0.75, 0.25]
    assert grey_shares(studied.histogram)[[76, 78, 80, 150]].tolist() == [0.25] * 4


def test_more_colours_give_less_error_and_a_larger_file():
    swept = sweep(study(load_sample("flower"), False, 0), (2, 8, 32), False)
    assert [rendering.n_colors for rendering in swept] == [2, 8, 32]
    assert swept[0].psnr < swept[1].psnr < swept[2].psnr
    assert len(swept[0].png) < len(swept[1].png) < len(swept[2].png)


def test_the_original_is_reduced_smoothly_and_the_error_is_estimated_on_real_pixels():
    stripes = np.zeros((700, 2100, 3))
    stripes[:, ::2] = 255
    studied = study(picture_of(stripes), False, 0)
    assert np.abs(read_image(studied.png)[:, 5:-5] - 127.5).max() < 30
    assert set(np.unique(studied.preview)) == {0, 255}
