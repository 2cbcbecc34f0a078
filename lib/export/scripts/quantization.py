"""The script that quantizes an image."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lib.analysis.quantization import Reduction
from lib.analysis.result import Score
from lib.data.images.writing import plain_png
from lib.export.scripts.bundle import Script
from lib.export.scripts.writing import write
from lib.ml.quantization import LUMA, PIN_WEIGHT, colour_space, dithering, oklab


def of_image(reduction: Reduction, scores: Sequence[Score]) -> Script:
    pixels, histogram, fit = reduction.picture.pixels, reduction.studied.histogram, reduction.fit
    bands = dithering.bands(*pixels.shape[:2]) if reduction.dithered else []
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
        model=fit.estimator,
        oklab=fit.space == "oklab",
        to_oklab=oklab.to_oklab,
        from_oklab=oklab.from_oklab,
        middle=list(colour_space.MIDDLES[fit.space]),
        pins=fit.pins.tolist(),
        pin_weight=PIN_WEIGHT,
        dither=reduction.dithered,
        floyd_steinberg=dithering.floyd_steinberg,
        in_flat_areas=dithering.in_flat_areas,
        flat_colours=histogram.flat_colours.tolist(),
        passed_on=dithering.PASSED_ON,
        bands=[[band.rows.start, band.rows.stop, band.kept.start, band.kept.stop] for band in bands],
        luma=LUMA.tolist(),
        opacity_weight=colour_space.OPACITY_WEIGHT,
        opaque_gap=colour_space.OPAQUE_GAP,
    )
