"""The script that quantizes an image."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lib.analysis.quantization import Reduction
from lib.analysis.result import Score
from lib.data.image_files import plain_png
from lib.export.scripts.bundle import Script
from lib.export.scripts.writing import write
from lib.ml.quantization import LUMA, colour_space


def of_image(reduction: Reduction, scores: Sequence[Score]) -> Script:
    pixels, histogram, palette = reduction.picture.pixels, reduction.studied.histogram, reduction.fit.palette
    # As in `assign`: an exact copy has no error to spread, and only opaque entries take part.
    exact = histogram.n_distinct <= len(palette) - histogram.has_hidden
    dither = reduction.settings.dither and not exact and (palette[:, 3:] == 255).all(axis=1).any()
    return write(
        ["quantization"],
        # The script measures the file even while the page is still doing so.
        [replace(score, value=0, instead="") if score.id == "bytes" else score for score in scores],
        {"image.png": partial(plain_png, pixels)},
        transparent=pixels.shape[2] == 4,
        grey_mode=reduction.studied.grey and {3: "L", 4: "LA"}[pixels.shape[2]],
        channels=pixels.shape[2],
        cell_width=histogram.width,
        has_hidden=histogram.has_hidden,
        model=reduction.fit.estimator,
        dither=dither,
        luma=LUMA.tolist(),
        opacity_weight=colour_space.OPACITY_WEIGHT,
        opaque_gap=colour_space.OPAQUE_GAP,
    )
