"""Colour quantization: K-means on an image's weighted histogram, then a palette entry for each pixel."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from lib.errors import UserError
from lib.ml.quantization import colour_space, dithering
from lib.ml.quantization.colour_space import Histogram, Pixels, blocks, pack, to_colours, to_points
from lib.ml.quantization.mapping import assign
from lib.ml.quantization.split_merge import starting_centres

MIN_COLORS = 2
MAX_COLORS = 256
# From the split-and-merge start, further iterations gain about 0.01 dB.
MAX_ITER = 10
LUMA = np.array([299, 587, 114])
# A pinned colour joins the data with this many times the weight of all pixels, so its centre cannot leave it.
PIN_WEIGHT = 1e9


@dataclass(frozen=True, eq=False)
class Quantized:
    """A picture as `palette[indices]`."""

    palette: Pixels  # n x 3, or n x 4 with transparency
    indices: NDArray[np.uint8]  # height x width


@dataclass(frozen=True, eq=False)
class PaletteFit:
    palette: Pixels  # distinct colours from dark to light, after a transparent entry if the image has hidden pixels
    estimator: KMeans  # the fitted K-means that found them
    space: str  # in which distances are measured: "rgb" or "oklab"
    pins: Pixels  # the entries that were fixed beforehand
    exact: bool  # whether the palette holds every colour of the image

    @property
    def can_dither(self) -> bool:
        """An exact copy has no error to spread, and only opaque entries are mixed."""
        return not self.exact and bool((self.palette[:, 3:] == 255).all(axis=1).any())


def quantize(
    pixels: Pixels, n_colors: int, dither: bool = False, space: str = "rgb", *, pins: Sequence[str] = (), seed: int = 0
) -> Quantized:
    """The image (height x width x 3 or 4, uint8) in at most `n_colors` visible colours.

    `space` is "rgb" or "oklab". `pins` are hex codes of colours that the palette must hold.
    Hidden pixels do not count: they share one more entry, so that such an image has at most 255 others.
    """
    pixels = np.asarray(pixels)
    codes, counts = colour_space.count_colours(pixels)
    histogram = colour_space.histogram(codes, counts, pixels.shape[2])
    fit = fit_palette(histogram, n_colors, seed, space, pins)
    return Quantized(fit.palette, indices_of(pixels, codes, fit, histogram, dither))


def indices_of(
    pixels: Pixels, codes: NDArray[np.uint32], fit: PaletteFit, histogram: Histogram, dither: bool
) -> NDArray[np.uint8]:
    """Each pixel's palette index. `codes` are the distinct colours, from `count_colours`."""
    if not (dither and fit.can_dither):
        return assign(pixels, fit.palette, codes, fit.space)
    return np.vstack(
        [
            dithering.dither(pixels[band.rows], fit.palette, fit.space, histogram.flat_colours)[band.kept]
            for band in dithering.bands(*pixels.shape[:2])
        ]
    )


def hex_code(text: str) -> str:
    """A colour such as "#F80" or "ff8800" as "#ff8800". Raises UserError for anything else."""
    digits = text.lower().removeprefix("#")
    if not re.fullmatch("([0-9a-f]{3}){1,2}", digits):
        raise UserError("“{value}” is not a colour. Write it as a hex code, such as #ff8800.", value=text[:60])
    return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


def _pinned_colours(pins: Sequence[str], n_channels: int) -> Pixels:
    codes = dict.fromkeys(hex_code(str(pin)) for pin in pins)
    opaque = [[*bytes.fromhex(code[1:]), 255] for code in codes]
    return np.array(opaque, dtype=np.uint8).reshape(-1, 4)[:, :n_channels]


def room_for(histogram: Histogram, n_colors: int) -> int:
    """How many visible colours the palette may hold."""
    return min(int(n_colors), MAX_COLORS - 1 if histogram.has_hidden else MAX_COLORS)


def fit_palette(
    histogram: Histogram, n_colors: int, seed: int = 0, space: str = "rgb", pins: Sequence[str] = ()
) -> PaletteFit:
    """The palette that K-means finds around the pins. An image whose colours all fit in keeps its own."""
    if not isinstance(n_colors, Integral) or not MIN_COLORS <= n_colors <= MAX_COLORS:
        raise UserError(
            "The number of colours must be a whole number from {low} to {high}.", low=MIN_COLORS, high=MAX_COLORS
        )
    if space not in colour_space.MIDDLES:
        raise UserError("The colour space must be “rgb” or “oklab”.")
    n_clusters = room_for(histogram, n_colors)
    pinned = _pinned_colours(pins, 3 if histogram.points.shape[1] == 3 else 4)
    if len(pinned) > n_clusters:
        raise UserError("{count} pinned colours do not fit in a palette of {room}.", count=len(pinned), room=n_clusters)

    points = np.vstack([histogram.points_in(space), to_points(pinned, space)])
    weights = np.append(histogram.weights, [PIN_WEIGHT * histogram.weights.sum()] * len(pinned))
    start = starting_centres(points, weights, n_clusters, seed, len(pinned))
    estimator = KMeans(n_clusters=len(start), init=start, max_iter=MAX_ITER, tol=1e-5)
    estimator.fit(points, sample_weight=weights)

    palette = np.unique(to_colours(estimator.cluster_centers_, space), axis=0)
    palette = palette[np.argsort(palette[:, :3] @ LUMA, kind="stable")]
    exact = histogram.n_distinct <= len(palette) and np.isin(pack(to_colours(histogram.points)), pack(palette)).all()
    if histogram.has_hidden:
        palette = np.vstack([np.zeros(4, dtype=np.uint8), palette])
    return PaletteFit(palette, estimator, space, pinned, bool(exact))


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
