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
    indices = np.empty(plain.shape, dtype=np.uint8)
    if not plain.all():
        # Margins without a pixel to mix are skipped, which changes nothing.
        rows, columns = (np.flatnonzero(~plain.all(axis)) for axis in (1, 0))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        indices[box] = _mixed(pixels[box], palette, space, plain[box])
    if plain.any():
        others = pixels.reshape(plain.size, -1).compress(plain.ravel(), axis=0)[None]
        indices[plain] = assign(others, palette, count_colours(others)[0], space)[0]
    return indices


def _mixed(pixels: Pixels, palette: Pixels, space: str, silent: NDArray[np.bool_]) -> NDArray[np.uint8]:
    solid = np.flatnonzero((palette[:, 3:] == 255).all(axis=1)).astype(np.uint8)
    colours = pixels.reshape(silent.size, -1)[:, :3]
    points = np.empty(colours.shape, dtype=np.float32)
    for block in blocks(len(colours), 2**12):
        points[block] = to_points(colours[block], space)
    return solid.take(floyd_steinberg(points, to_points(palette[solid, :3], space), silent, PASSED_ON))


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


def floyd_steinberg(points: np.ndarray, centres: np.ndarray, silent: np.ndarray, passed_on: float) -> np.ndarray:
    """Give each pixel the nearest centre, and a share of its error to the four neighbours that come later.

    `points` has a row for each pixel, and `silent` (height x width) marks those that pass nothing on.
    Pixels with equal x + 2y do not depend on each other, so each step does a whole slanted line of them.
    """
    height, width = silent.shape
    # Whole numbers of quarter levels keep the sums exact, so every machine breaks ties alike.
    # A fourth coordinate of 1 lets one product give |c|² - 2x·c, which is least for the nearest centre.
    pixels, entries = (np.ones((len(rows), 4), dtype=np.float32) for rows in (points, centres))
    pixels.T[:3], entries.T[:3] = 4 * points.T, np.rint(4 * centres.T)
    slopes = np.vstack([-2 * entries.T[:3], (entries.T[:3] ** 2).sum(axis=0)])
    # The errors of the last three lines, which take turns in these places. Row y is at y + 1.
    errors = np.zeros((3, height + 1, 4), dtype=np.float32)
    # The sixteenths of those lines, oldest first, that come from the row above and from the same row.
    sixteenths = [np.roll(np.array([[1, 5, 3], [0, 0, 7]], dtype=np.float32), turn, axis=1) for turn in range(3)]
    factors = np.array([[1] * 4, [0] * 4], dtype=np.float32)  # For an ordinary pixel's error, and a silent one's.
    indices = np.empty(height * width, dtype=np.uint8)
    offsets = np.arange(height) * (width - 2)
    for step in range(width + 2 * height - 2):
        top, bottom = max(0, (step - width) // 2 + 1), min(height, step // 2 + 1)
        line, oldest = offsets[top:bottom] + step, errors[step % 3]
        spread = sixteenths[step % 3].dot(errors.reshape(3, -1)).reshape(2, -1, 4)
        incoming = spread[0, top:bottom] + spread[1, top + 1 : bottom + 1]
        wanted = np.rint(pixels.take(line, axis=0) + incoming * (passed_on / 16))
        chosen = wanted.dot(slopes).argmin(axis=1)
        indices.put(line, chosen)
        oldest.fill(0)
        error = wanted - entries.take(chosen, axis=0)
        np.multiply(error, factors.take(silent.take(line), axis=0), out=oldest[top + 1 : bottom + 1])
    return indices.reshape(height, width)
