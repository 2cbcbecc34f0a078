"""Floyd-Steinberg dithering in the space of the palette, which leaves flat areas and transparency alone.

Exported scripts copy `in_flat_areas` and `floyd_steinberg`, so each stands alone.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lib.errors import UserError
from lib.ml.quantization.colour_space import Pixels, blocks, count_colours, to_points
from lib.ml.quantization.mapping import assign

# The share of a pixel's error that its neighbours get. With all of it, what the palette cannot mix would pile up.
PASSED_ON = 0.85
BAND_PIXELS = 2_500_000
BAND_ROWS = 2048
# Errors fade within this many rows, so a band that starts this much early joins the last one with no visible seam.
OVERLAP = 24
# The time grows with the sides as well as with the area.
MAX_SIDE = 65_535


@dataclass(frozen=True)
class Band:
    """Rows that are dithered on their own. This bounds the memory, and lets workers share a large picture."""

    rows: slice  # of the picture, with an overlap above and below
    kept: slice  # of those rows, without the overlap


def bands(height: int, width: int) -> list[Band]:
    if max(height, width) > MAX_SIDE:
        raise UserError("Dithering takes images of up to {most:,} pixels on a side. Switch it off.", most=MAX_SIDE)
    step = min(BAND_ROWS, BAND_PIXELS // width)
    found = []
    for top in range(0, height, step):
        above = min(top, OVERLAP)
        found.append(Band(slice(top - above, top + step + OVERLAP), slice(above, above + step)))
    return found


def dither(pixels: Pixels, palette: Pixels, space: str, flat_colours: Pixels) -> NDArray[np.uint8]:
    """The palette indices of one band. The palette needs an opaque entry, and only those are mixed.

    A pixel that is see-through or in a flat area gets its nearest entry, and passes no error on.
    """
    plain = in_flat_areas(pixels, flat_colours) | (pixels[..., 3:] < 255).any(axis=2)
    solid = np.flatnonzero((palette[:, 3:] == 255).all(axis=1)).astype(np.uint8)
    colours = pixels.reshape(-1, pixels.shape[2])[:, :3]
    points = np.empty((3, len(colours)), dtype=np.float32).T
    for block in blocks(len(colours), 2**14):
        points[block] = to_points(colours[block], space)
    indices = solid.take(floyd_steinberg(points, to_points(palette[solid, :3], space), PASSED_ON * ~plain))
    if plain.any():
        others = pixels[plain][None]
        indices[plain] = assign(others, palette, count_colours(others)[0], space)[0]
    return indices


def in_flat_areas(pixels: np.ndarray, colours: np.ndarray) -> np.ndarray:
    """Which pixels lie in a 3 x 3 square that is filled with one of these opaque RGB colours."""
    height, width = pixels.shape[:2]
    found = np.zeros((height, width), dtype=bool)
    if not len(colours) or min(height, width) < 3:
        return found
    codes = sum(pixels[..., channel].astype(np.int32) << 8 * channel for channel in range(3))
    codes = np.where((pixels[..., 3:] == 255).all(axis=2), codes, -1)
    shifts = [np.s_[y : height - 2 + y, x : width - 2 + x] for y in range(3) for x in range(3)]
    corners = codes[shifts[0]]
    filled = np.logical_and.reduce([codes[shift] == corners for shift in shifts[1:]])
    filled[filled] = np.isin(corners[filled], np.asarray(colours) @ [1, 2**8, 2**16])
    for shift in shifts:
        found[shift] |= filled
    return found


def floyd_steinberg(points: np.ndarray, centres: np.ndarray, passed_on: np.ndarray) -> np.ndarray:
    """Give each pixel the nearest centre, and its error to the four neighbours that come later.

    `points` has a row for each pixel, and `passed_on` (height x width) the share of its error that it gives away.
    Pixels with equal x + 2y do not depend on each other, so each step does a whole slanted line of them.
    """
    height, width = passed_on.shape
    # Whole numbers of quarter levels keep the distances exact, so every machine breaks ties alike.
    # A fourth coordinate of 1 lets one product give |c|² - 2x·c, which is least for the nearest centre.
    planes = np.ones((4, height * width), dtype=np.float32)
    planes[:3] = 4 * points.T
    entries = np.ones((4, len(centres)), dtype=np.float32)
    entries[:3] = np.rint(4 * centres.T)
    slopes = np.vstack([-2 * entries[:3], (entries[:3] ** 2).sum(axis=0)])
    sixteenths = passed_on.astype(np.float32).ravel() / 16
    indices = np.empty(height * width, dtype=np.uint8)
    stride = max(width - 2, 1)
    # The errors of the last three lines. Row y is in column y + 1.
    last, second, third = np.zeros((3, 4, height + 1), dtype=np.float32)
    for step in range(width + 2 * height - 2):
        top, bottom = max(0, (step - width) // 2 + 1), min(height, step // 2 + 1)
        first = top * width + step - 2 * top
        line = slice(first, first + (bottom - top - 1) * stride + 1, stride)
        from_above = (3 * last + 5 * second + third)[:, top:bottom]
        from_left = 7 * last[:, top + 1 : bottom + 1]
        wanted = np.rint(planes[:, line] + (from_above + from_left))
        indices[line] = chosen = (wanted.T @ slopes).argmin(axis=1)
        last, second, third = np.zeros(last.shape, dtype=np.float32), last, second
        last[:, top + 1 : bottom + 1] = (wanted - entries.take(chosen, axis=1)) * sixteenths[line]
    return indices.reshape(height, width)
