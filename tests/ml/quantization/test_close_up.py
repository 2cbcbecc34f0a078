import numpy as np
import pytest

from lib.data.image_samples import load_sample
from lib.data.images import read_image
from lib.data.images.writing import indexed_png
from lib.ml.quantization import quantize
from lib.ml.quantization.close_up import close_up
from lib.ml.quantization.colour_space import to_grey


def looked_at(pixels, result, box, size, grey=False):
    png = indexed_png(result.palette, result.indices)
    return [read_image(file) for file in close_up(pixels, grey, result.palette, png, box, size)]


@pytest.mark.parametrize(("sample", "grey"), [("china", False), ("china", True), ("balloons", False)])
def test_with_room_it_has_the_real_pixels_and_is_never_enlarged(sample, grey):
    pixels = load_sample(sample).pixels
    original = to_grey(pixels) if grey else pixels
    result = quantize(original, 8, True)
    before, after = looked_at(pixels, result, (10, 20, 210, 170), (900, 900), grey)
    assert np.array_equal(before, original[20:170, 10:210])
    assert np.array_equal(after, result.palette[result.indices][20:170, 10:210])


def test_a_reduction_blends_both_sides_alike_and_keeps_the_entries_apart():
    pixels = np.zeros((60, 60, 3), dtype=np.uint8)
    pixels[:, ::2] = 200
    before, after, entries = looked_at(pixels, quantize(pixels, 2), (0, 0, 60, 60), (20, 20))
    assert np.array_equal(before, after)
    assert np.abs(after[:, 3:-3] - 100.0).max() < 3
    assert (entries.shape, set(np.unique(entries))) == ((20, 20, 3), {0, 200})


@pytest.mark.parametrize("box", [(-1, 0, 2, 2), (0, 0, 5, 2), (2, 0, 2, 2)])
def test_a_box_outside_the_picture_is_refused(box):
    pixels = np.zeros((4, 4, 3), dtype=np.uint8)
    with pytest.raises(ValueError, match="no close-up"):
        looked_at(pixels, quantize(pixels, 2), box, (4, 4))
