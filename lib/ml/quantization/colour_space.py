"""Colours as points, and an image as a weighted histogram of them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial.distance import cdist

from lib.errors import UserError
from lib.ml.quantization.oklab import from_oklab, to_oklab

Pixels = NDArray[np.uint8]

# Halfway between black and white, in each space in which colours can be clustered.
MIDDLES = {"rgb": (127.5, 127.5, 127.5), "oklab": (221.0, 0.0, 0.0)}

# Three times as many cells gain under 0.1 dB, and cost three times as much.
MAX_CELLS = 12_000
CELL_WIDTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32)

# With opacity weighted by 255·√3/2, a squared distance is the squared error of a colour, averaged over a
# black and a white background. Whole numbers keep distances exact, so that ties break alike everywhere.
OPACITY_WEIGHT = 221
# A fifth axis sets opaque colours 64 levels apart from all others, so that solid areas stay solid.
OPAQUE_GAP = 64 * 255

# A flat colour fills at least this share of the picture, and is this many times as common as any colour within
# this many levels of it. The steps of a gradient are about as common as each other, so they are not flat.
FLAT_SHARE, FLAT_LEAD, FLAT_REACH = 0.001, 4, 4


@dataclass(frozen=True, eq=False)
class Histogram:
    """The visible pixels, gathered in cubic cells of colour space."""

    points: NDArray[np.float64]  # each cell's mean in RGB: cells x 3, or x 5 with transparency
    weights: NDArray[np.float64]  # each cell's number of pixels
    width: int  # of a cell, in levels
    n_distinct: int  # how many visible colours there are
    has_hidden: bool  # whether some pixel is fully transparent
    flat_colours: Pixels  # n x 3: those of even fills, such as a logo's, which dithering leaves alone

    def points_in(self, space: str) -> NDArray[np.float64]:
        """Where the cells' mean colours lie in a space."""
        if space == "rgb":
            return self.points
        if self.points.shape[1] == 3:
            return to_oklab(self.points)
        rgb, alpha = _without_opacity(self.points, "rgb")
        return np.hstack([(to_oklab(rgb.clip(0, 255)) - MIDDLES[space]) * alpha, self.points[:, 3:]])


def to_points(colours: Pixels, space: str = "rgb") -> NDArray[np.float64]:
    """Where colours (n x 3 or n x 4) lie in the space that is clustered. Hidden colours are all at 0."""
    values = to_oklab(colours[:, :3]) if space == "oklab" else colours[:, :3].astype(np.float64)
    if colours.shape[1] == 3:
        return values
    alpha = colours[:, 3:].astype(np.float64)
    return np.hstack([(values - MIDDLES[space]) * alpha, OPACITY_WEIGHT * alpha, OPAQUE_GAP * (alpha == 255)])


def _without_opacity(points: NDArray[np.float64], space: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Visible points (n x 5) as their colours' three coordinates, and their opacity."""
    alpha = points[:, 3:4] / OPACITY_WEIGHT
    return points[:, :3] / alpha + MIDDLES[space], alpha


def to_colours(points: NDArray[np.float64], space: str = "rgb") -> Pixels:
    """The 8-bit colours of means of visible points. A mean of mostly opaque pixels is opaque."""
    values, alpha = _without_opacity(points, space) if points.shape[1] == 5 else (points, None)
    if space == "oklab":
        values = from_oklab(values)
    if alpha is not None:
        opaque = points[:, 4:].round(6) > OPAQUE_GAP / 2
        values = np.hstack([values, np.where(opaque, 255, alpha)])
    # The first rounding keeps the last bits of a sum from deciding which way a mean of exactly 10.5 goes.
    return values.round(6).round().astype(np.uint8)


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
    means = np.ascontiguousarray((sums / weights).T)
    return Histogram(means, weights, width, len(codes), has_hidden, _flat_colours(levels[:, :n_channels], counts))


def _flat_colours(colours: Pixels, counts: NDArray[np.intp]) -> Pixels:
    least = FLAT_SHARE * counts.sum()
    rivals = np.flatnonzero(counts * FLAT_LEAD >= least)
    rivals = rivals[(colours[rivals, 3:] == 255).all(axis=1)]
    common = rivals[counts[rivals] >= least]
    apart = cdist(colours[common], colours[rivals], "chebyshev")
    rivalled = (apart > 0) & (apart <= FLAT_REACH) & (counts[rivals] * FLAT_LEAD > counts[common, None])
    return colours[common[~rivalled.any(axis=1)], :3]
