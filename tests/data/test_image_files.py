import io

import numpy as np
import pytest
from PIL import Image

from lib.data.images.writing import hex_codes, indexed_png, palette_csv, palette_gpl, plain_png

PALETTE = np.array([[0, 0, 0, 0], [1, 2, 3, 128], [255, 0, 16, 255]], dtype=np.uint8)


@pytest.mark.parametrize("n_channels", [3, 4])
@pytest.mark.parametrize(("n_colors", "bits"), [(1, 1), (2, 1), (3, 2), (16, 4), (17, 8), (256, 8)])
def test_an_indexed_png_is_the_picture_and_nothing_else(n_colors, bits, n_channels):
    rng = np.random.default_rng(n_colors)
    palette = rng.integers(255, size=(n_colors, n_channels), dtype=np.uint8)
    indices = rng.integers(n_colors, size=(7, 13), dtype=np.uint8)
    data = indexed_png(palette, indices)
    image = Image.open(io.BytesIO(data))
    assert (image.mode, data[24]) == ("P", bits)
    assert set(image.info) <= {"transparency"}
    assert np.array_equal(image.convert("RGBA"[:n_channels]), palette[indices])


def test_a_plain_png_is_lossless():
    assert np.array_equal(Image.open(io.BytesIO(plain_png(PALETTE[None]))), PALETTE[None])


def test_hex_codes_show_opacity_only_where_it_matters():
    assert hex_codes(PALETTE) == ["#00000000", "#01020380", "#ff0010"]
    assert hex_codes(PALETTE[:, :3]) == ["#000000", "#010203", "#ff0010"]


def test_palette_files():
    assert palette_csv(PALETTE, np.array([0, 0.25, 0.75])).decode().splitlines() == [
        "hex,red,green,blue,alpha,share",
        "#00000000,0,0,0,0,0.000000",
        "#01020380,1,2,3,128,0.250000",
        "#ff0010,255,0,16,255,0.750000",
    ]
    assert palette_gpl(PALETTE) == (b"GIMP Palette\nName: Fitscope\n#\n  1   2   3\t#01020380\n255   0  16\t#ff0010\n")
