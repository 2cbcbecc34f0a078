"""Colours as points, and an image as a weighted histogram of them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lib.errors import UserError

Pixels = NDArray[np.uint8]

# Three times as many cells gain under 0.1 dB, and cost three times as much.
MAX_CELLS = 12_000
CELL_WIDTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32)

# With opacity weighted by 255·√3/2, a squared distance is the squared error of a colour, averaged over a
# black and a white background. Whole numbers keep distances exact, so that ties break alike everywhere.
OPACITY_WEIGHT = 221
# A fifth axis sets opaque colours 64 levels apart from all others, so that solid areas stay solid.
OPAQUE_GAP = 64 * 255


@dataclass(frozen=True, eq=False)
class Histogram:
    """The visible pixels, gathered in cubic cells of colour space."""

    points: NDArray[np.float64]  # each cell's mean: cells x 3, or x 5 with transparency
    weights: NDArray[np.float64]  # each cell's number of pixels
    width: int  # of a cell, in levels
    n_distinct: int  # how many visible colours there are
    has_hidden: bool  # whether some pixel is fully transparent


def to_points(colours: Pixels) -> NDArray[np.float64]:
    """Where colours (n x 3 or n x 4) lie in the space that is clustered. Hidden colours are all at 0."""
    values = colours.astype(np.float64)
    if colours.shape[1] == 3:
        return values
    alpha = values[:, 3:]
    return np.hstack([(values[:, :3] - 127.5) * alpha, OPACITY_WEIGHT * alpha, OPAQUE_GAP * (alpha == 255)])


def to_colours(points: NDArray[np.float64]) -> Pixels:
    """The 8-bit colours of means of visible points. A mean of mostly opaque pixels is opaque."""
    if points.shape[1] == 5:
        alpha = points[:, 3:4] / OPACITY_WEIGHT
        opaque = points[:, 4:].round(6) > OPAQUE_GAP / 2
        points = np.hstack([points[:, :3] / alpha + 127.5, np.where(opaque, 255, alpha)])
    # The first rounding keeps the last bits of a sum from deciding which way a mean of exactly 10.5 goes.
    return points.round(6).round().astype(np.uint8)


def to_grey(pixels: Pixels) -> Pixels:
    """The same shape, with red, green and blue all set to the luma (ITU-R 601)."""
    image = Image.fromarray(pixels)
    return np.asarray(image.convert("LA" if image.mode == "RGBA" else "L").convert(image.mode))


def pack(pixels: Pixels) -> NDArray[np.uint32]:
    """One integer for each pixel, in a flat array. Every hidden pixel gives 0, whatever its colour."""
    if pixels.shape[-1] == 4:
        codes = np.ascontiguousarray(pixels).view("<u4").ravel()
        return np.where(codes >= 2**24, codes, 0)
    # Reading four bytes at every third is twice as quick as shifting the three channels.
    padded = np.append(pixels, np.uint8(0))
    return np.ndarray(pixels.size // 3, "<u4", padded, strides=3) & np.uint32(2**24 - 1)


def unpack(codes: NDArray[np.uint32], n_channels: int) -> Pixels:
    """The colours (n x n_channels) that `pack` turned into `codes`."""
    return codes.astype("<u4", copy=False).view(np.uint8).reshape(-1, 4)[:, :n_channels]


def blocks(length: int, size: int = 2**20) -> Iterator[slice]:
    """Slices that cover `length` items, so that temporary arrays stay small however large the image."""
    return (slice(start, start + size) for start in range(0, length, size))


def count_colours(pixels: Pixels) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """The distinct packed colours in ascending order, and how many pixels have each."""
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] not in (3, 4) or not pixels.size:
        raise UserError("The pixels must be a uint8 array of height x width x 3, or x 4 with transparency.")
    codes = pack(pixels)
    codes.sort()  # In place: `np.unique` would copy up to 256 MB.
    starts = np.flatnonzero(np.append(True, codes[1:] != codes[:-1]))
    return codes[starts], np.diff(starts, append=len(codes))


def histogram(codes: NDArray[np.uint32], counts: NDArray[np.intp], n_channels: int) -> Histogram:
    """Counted colours in the narrowest cells of which at most MAX_CELLS are occupied."""
    has_hidden = n_channels == 4 and bool(codes[0] == 0)
    if has_hidden:
        codes, counts = codes[1:], counts[1:]
    if not len(codes):
        raise UserError("Every pixel of the image is transparent, so it has no colours. Choose another image.")
    levels = unpack(codes, 4)
    for width in CELL_WIDTHS:
        if len(codes) > MAX_CELLS * width**n_channels:
            continue  # Even full cells would be too many.
        keys = (levels // width).view("<u4").ravel()
        ordered = np.sort(keys)
        cells = ordered[np.append(True, ordered[1:] != ordered[:-1])]
        if len(cells) <= MAX_CELLS:
            break

    weights = np.zeros(len(cells))
    sums = np.zeros((3 if n_channels == 3 else 5, len(cells)))
    for block in blocks(len(codes)):
        cell = np.searchsorted(cells, keys[block])
        weights += np.bincount(cell, counts[block], len(cells))
        for total, values in zip(sums, to_points(levels[block, :n_channels]).T, strict=True):
            total += np.bincount(cell, values * counts[block], len(cells))
    return Histogram(np.ascontiguousarray((sums / weights).T), weights, width, len(codes), has_hidden)
