"""Colour quantization: K-means on an image's weighted histogram, then the nearest centre for each pixel."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.cluster import KMeans

from lib.errors import UserError
from lib.ml.quantization import colour_space
from lib.ml.quantization.colour_space import Histogram, Pixels, blocks, pack, to_colours, to_points, unpack
from lib.ml.quantization.split_merge import starting_centres

MIN_COLORS = 2
MAX_COLORS = 256
# From the split-and-merge start, further iterations gain about 0.01 dB.
MAX_ITER = 20
LUMA = np.array([299, 587, 114])


@dataclass(frozen=True, eq=False)
class Quantized:
    """A picture as `palette[indices]`."""

    palette: Pixels  # n x 3, or n x 4 with transparency
    indices: NDArray[np.uint8]  # height x width


@dataclass(frozen=True, eq=False)
class PaletteFit:
    palette: Pixels  # distinct colours from dark to light, after a transparent entry if the image has hidden pixels
    estimator: KMeans  # the fitted K-means that found them


def quantize(pixels: Pixels, n_colors: int, *, dither: bool = False, seed: int = 0) -> Quantized:
    """The image (height x width x 3 or 4, uint8) in at most `n_colors` visible colours.

    Hidden pixels do not count: they share one more entry, so that such an image has at most 255 others.
    """
    pixels = np.asarray(pixels)
    codes, counts = colour_space.count_colours(pixels)
    palette = fit_palette(colour_space.histogram(codes, counts, pixels.shape[2]), n_colors, seed).palette
    return Quantized(palette, assign(pixels, palette, codes, dither=dither))


def fit_palette(histogram: Histogram, n_colors: int, seed: int = 0) -> PaletteFit:
    """The palette that K-means finds. An image with `n_colors` or fewer colours keeps its own."""
    if not isinstance(n_colors, Integral) or not MIN_COLORS <= n_colors <= MAX_COLORS:
        raise UserError(
            "The number of colours must be a whole number from {low} to {high}.",
            low=MIN_COLORS,
            high=MAX_COLORS,
        )
    room = MAX_COLORS - 1 if histogram.has_hidden else MAX_COLORS
    n_clusters = min(int(n_colors), room)
    start = starting_centres(histogram.points, histogram.weights, n_clusters, seed)
    estimator = KMeans(n_clusters=len(start), init=start, max_iter=MAX_ITER, tol=1e-5)
    estimator.fit(histogram.points, sample_weight=histogram.weights)

    palette = np.unique(to_colours(estimator.cluster_centers_), axis=0)
    palette = palette[np.argsort(palette[:, :3] @ LUMA, kind="stable")]
    if histogram.has_hidden:
        palette = np.vstack([np.zeros(4, dtype=np.uint8), palette])
    return PaletteFit(palette, estimator)


def nearest(colours: Pixels, palette: Pixels) -> NDArray[np.uint8]:
    """For each colour (n x channels), the index of the nearest entry; the first, when several tie."""
    # Single precision is exact for sums of products of 8-bit levels, but not once opacity multiplies them.
    dtype = np.float32 if palette.shape[1] == 3 else np.float64
    centres = to_points(palette).astype(dtype)
    # |x - c|² = |x|² - 2x·c + |c|², and the first term is the same for every centre.
    slopes, offsets = np.ascontiguousarray(-2 * centres.T), (centres**2).sum(axis=1)
    indices = np.empty(len(colours), dtype=np.uint8)
    for block in blocks(len(colours), 2**17 // len(palette)):  # Small enough for the processor's cache.
        scores = to_points(colours[block]).astype(dtype, copy=False) @ slopes
        scores += offsets
        indices[block] = scores.argmin(axis=1)
    return indices


def assign(pixels: Pixels, palette: Pixels, codes: NDArray[np.uint32], *, dither: bool = False) -> NDArray[np.uint8]:
    """Each pixel's palette index (height x width). `codes` are the distinct colours, from `count_colours`."""
    n_channels = pixels.shape[2]
    colours = unpack(codes, n_channels)
    entries = nearest(colours, palette)
    flat = pixels.reshape(-1, n_channels)
    indices = np.empty(len(flat), dtype=np.uint8)

    # Opaque colours are looked up in a table of all 2²⁴; the few others are searched for.
    opaque = codes >> 24 == (255 if n_channels == 4 else 0)
    table = np.zeros(2**24, dtype=np.uint8)
    table[codes[opaque] & 0xFFFFFF] = entries[opaque]
    for block in blocks(len(flat)):
        packed = pack(flat[block])
        indices[block] = table.take(packed & 0xFFFFFF)
        if n_channels == 4:
            others = packed >> 24 < 255
            indices[block][others] = entries[np.searchsorted(codes, packed[others])]

    plain = indices.reshape(pixels.shape[:2])
    # Pillow's search is approximate, and would add noise to an image that the palette already matches.
    if dither and not np.array_equal(palette[entries], colours):
        return _dithered(pixels, palette, plain)
    return plain


def _dithered(pixels: Pixels, palette: Pixels, plain: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Floyd-Steinberg among the opaque entries, for opaque pixels. The others keep their `plain` entry."""
    solid = np.flatnonzero((palette[:, 3:] == 255).all(axis=1)).astype(np.uint8)
    if not len(solid):
        return plain
    image = Image.fromarray(pixels[..., :3])
    see_through = (pixels[..., 3:] < 255).any(axis=2)
    # A palette colour has no error to pass on, so what is hidden cannot bleed into what is visible.
    image.paste(tuple(palette[solid[0], :3].tolist()), mask=Image.fromarray(see_through))
    target = Image.new("P", (1, 1))
    target.putpalette(palette[solid, :3].tobytes())
    dithered = np.asarray(image.quantize(palette=target, dither=Image.Dither.FLOYDSTEINBERG))
    return np.where(see_through, plain, solid[dithered])


def psnr(pixels: Pixels, result: Quantized) -> float:
    """10·log10(255² / mean squared error) in dB, over the visible pixels; infinite for an exact copy.

    With transparency, the error is the mean of those seen on a black and on a white background.
    """
    flat, indices = pixels.reshape(-1, pixels.shape[2]), result.indices.ravel()
    shown = _as_seen(result.palette)
    total, n_values = 0.0, 0
    for block in blocks(len(flat), 2**14):
        errors = _as_seen(flat[block]) - shown.take(indices[block], axis=0)
        total += float(np.vdot(errors, errors))
        n_visible = len(errors) if flat.shape[1] == 3 else int(np.count_nonzero(flat[block, 3]))
        n_values += n_visible * errors.shape[1]
    return float(10 * np.log10(255**2 * n_values / total)) if total else np.inf


def _as_seen(colours: Pixels) -> NDArray[np.float64]:
    """RGB as it is; RGBA as six levels, on black and on white."""
    values = colours.astype(np.float64)
    if colours.shape[1] == 3:
        return values
    on_black = values[:, :3] * values[:, 3:] / 255
    return np.hstack([on_black, on_black + (255 - values[:, 3:])])
