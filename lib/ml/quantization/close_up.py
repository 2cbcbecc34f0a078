"""A part of the original and of the file that is downloaded, for a close look."""

import io
import math

import numpy as np
from PIL import Image

from lib.data.images.writing import indexed_png, plain_png
from lib.ml.quantization.colour_space import Pixels, to_grey
from lib.ml.quantization.rendering import smoothly_reduced

# As many as fill a 4K screen.
MOST_PIXELS = 3840 * 2160

Box = tuple[int, int, int, int]  # left, top, right and bottom


def close_up(pixels: Pixels, grey: bool, palette: Pixels, png: bytes, box: Box, size: tuple[int, int]) -> list[bytes]:
    """PNG files of the original and of the result (`png`) inside the box, at no more than this width and height.

    A reduction blends colours. A third file then has unblended pixels of the result, to find an entry's in.
    """
    left, top, right, bottom = box
    if not (0 <= left < right <= pixels.shape[1] and 0 <= top < bottom <= pixels.shape[0] and min(size) > 0):
        raise ValueError(f"There is no close-up of {box} at {size}.")
    width, height = min(size[0], right - left), min(size[1], bottom - top)
    shrink = min(1, math.sqrt(MOST_PIXELS / (width * height)))
    size = math.ceil(width * shrink), math.ceil(height * shrink)

    original = smoothly_reduced(Image.fromarray(pixels[top:bottom, left:right]), size)
    before = plain_png(to_grey(original) if grey else original)
    result = Image.open(io.BytesIO(png)).crop(box)
    entries = indexed_png(palette, np.asarray(result.resize(size, Image.Resampling.NEAREST)))
    if size == result.size:
        return [before, entries]
    after = smoothly_reduced(result.convert("RGB" if palette.shape[1] == 3 else "RGBA"), size)
    return [before, plain_png(after), entries]
