"""From a picture to a quantized file with its scores, in steps that can be cached one by one.

`study` is the only step that a new number of colours does not repeat, and `at_full_size` the only other one
whose cost grows with the picture. With dithering that step is `dither_strip` on each of the `strips`, then `joined`.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lib.data.images import Picture
from lib.data.images.writing import indexed_png, plain_png
from lib.ml.quantization import PaletteFit, Quantized, colour_space, dithering, fit_palette, indices_of, psnr, room_for
from lib.ml.quantization.colour_space import Histogram, Pixels, count_colours, to_grey
from lib.ml.quantization.mapping import assign

PREVIEW_PIXELS = 400_000
PREVIEW_SIDE = 1400
CLOUD_PIXELS = 3000


@dataclass(frozen=True, eq=False)
class Study:
    """What is worked out once for a picture."""

    histogram: Histogram  # of every pixel, so that a palette never depends on the preview
    grey: bool  # whether the picture was turned grey first
    seed: int  # for the cloud and for K-means
    reduced: bool  # whether the preview is smaller than the picture
    preview: Pixels  # the pixels from which the result is previewed
    codes: NDArray[np.uint32]  # the preview's distinct colours, packed
    png: bytes  # the picture at the preview's size, smoothly reduced
    cloud: Pixels  # a few visible pixels, for the chart of colour space
    digest: str  # stands for all of this in cache keys


@dataclass(frozen=True, eq=False)
class Rendering:
    """A picture in a palette."""

    png: bytes  # an indexed PNG
    psnr: float  # in dB
    shares: NDArray[np.float64]  # each palette entry's share of the visible pixels

    @property
    def n_colors(self) -> int:
        return int(np.count_nonzero(self.shares))


@dataclass(frozen=True, eq=False)
class Strip:
    """One of a picture's `dithering.bands`."""

    pixels: Pixels  # with the overlap
    kept: slice  # the rows without it
    digest: str  # stands for this in cache keys


@dataclass(frozen=True, eq=False)
class Dithered:
    """A strip in a palette."""

    indices: NDArray[np.uint8]  # without the overlap
    digest: str  # stands for them in cache keys


def study(picture: Picture, grey: bool, seed: int) -> Study:
    pixels = to_grey(picture.pixels) if grey else picture.pixels
    histogram = colour_space.histogram(*count_colours(pixels), pixels.shape[2])
    preview = _preview(pixels)
    return Study(
        histogram,
        grey,
        seed,
        reduced=preview.shape != pixels.shape,
        preview=preview,
        codes=count_colours(preview)[0],
        png=plain_png(smoothly_reduced(Image.fromarray(pixels), preview.shape[1::-1])),
        cloud=_sample_pixels(preview, seed),
        digest=f"{picture.digest}-{grey}-{seed}",
    )


def smoothly_reduced(image: Image.Image, size: Sequence[int]) -> Pixels:
    """The image at this width and height, as an image viewer would show them."""
    return np.asarray(image.resize((size[0], size[1]), Image.Resampling.LANCZOS, reducing_gap=2))


def _preview(pixels: Pixels) -> Pixels:
    """Evenly spaced pixels. Averaging neighbours would smooth the grain away and flatter the error."""
    height, width = pixels.shape[:2]
    scale = min(np.sqrt(PREVIEW_PIXELS / (height * width)), PREVIEW_SIDE / max(height, width))
    if scale >= 1:
        return pixels
    rows, columns = (_spaced(side, max(1, int(side * scale))) for side in (height, width))
    return pixels[np.ix_(rows, columns)]


def _spaced(length: int, count: int) -> NDArray[np.intp]:
    return ((np.arange(count) + 0.5) * length / count).astype(np.intp)


def _sample_pixels(pixels: Pixels, seed: int) -> Pixels:
    visible = pixels[(pixels[..., 3:] > 0).all(axis=2)]
    return np.random.default_rng(seed).choice(visible, min(CLOUD_PIXELS, len(visible)), replace=False)


def render(
    studied: Study, n_colors: int, dither: bool, space: str = "rgb", pins: Sequence[str] = ()
) -> tuple[PaletteFit, Rendering]:
    """The palette of the whole picture, with as many of the pins as fit in, and the preview in it."""
    histogram = studied.histogram
    fit = fit_palette(histogram, n_colors, studied.seed, space, pins[: room_for(histogram, n_colors)])
    return fit, _scored(
        studied.preview, fit.palette, indices_of(studied.preview, studied.codes, fit, histogram, dither)
    )


def sweep(
    studied: Study, counts: tuple[int, ...], dither: bool, space: str = "rgb", pins: Sequence[str] = ()
) -> list[Rendering]:
    """The preview in each number of colours."""
    return [render(studied, n_colors, dither, space, pins)[1] for n_colors in counts]


def at_full_size(picture: Picture, grey: bool, palette: Pixels, space: str = "rgb") -> Rendering:
    """Every pixel of the picture in its nearest entry of a palette from `render`."""
    pixels = to_grey(picture.pixels) if grey else picture.pixels
    return _scored(pixels, palette, assign(pixels, palette, count_colours(pixels)[0], space))


def strips(picture: Picture) -> list[Strip]:
    """The picture in bands. A worker that dithers one is sent only its rows."""
    bands = dithering.bands(*picture.pixels.shape[:2])
    return [Strip(picture.pixels[band.rows], band.kept, f"{picture.digest}-{band.rows}") for band in bands]


def dither_strip(strip: Strip, grey: bool, palette: Pixels, space: str, flat_colours: Pixels) -> Dithered:
    pixels = to_grey(strip.pixels) if grey else strip.pixels
    indices = dithering.dither(pixels, palette, space, flat_colours)[strip.kept]
    return Dithered(indices, hashlib.sha256(indices.data).hexdigest())


def joined(picture: Picture, grey: bool, palette: Pixels, parts: Sequence[Dithered]) -> Rendering:
    """The whole picture from its dithered strips."""
    pixels = to_grey(picture.pixels) if grey else picture.pixels
    return _scored(pixels, palette, np.vstack([part.indices for part in parts]))


def _scored(pixels: Pixels, palette: Pixels, indices: NDArray[np.uint8]) -> Rendering:
    counts = np.array(Image.fromarray(indices).histogram()[: len(palette)])
    if palette.shape[1] == 4:
        counts[palette[:, 3] == 0] = 0
    error = psnr(pixels, Quantized(palette, indices))
    return Rendering(indexed_png(palette, indices), error, counts / max(1, counts.sum()))


def grey_shares(histogram: Histogram) -> NDArray[np.float64]:
    """The share of the visible pixels at each of the 256 levels of a grey picture."""
    levels = colour_space.to_colours(histogram.points)[:, 0]
    return np.bincount(levels, histogram.weights, minlength=256) / histogram.weights.sum()
