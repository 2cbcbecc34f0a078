"""The parts of the quantization page. `Shown` is what they all draw from."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

import streamlit as st

from lib.charts import colours
from lib.data.image_files import palette_csv, palette_gpl
from lib.data.images import Picture
from lib.i18n import N_, _
from lib.ml.quantization import rendering
from lib.ml.quantization.colour_space import Pixels
from lib.ml.quantization.rendering import Rendering, Study
from lib.settings import Choice
from lib.ui import controls, downloads, page
from lib.ui.runtime.compute import compute

PLANE = Choice(
    "plane",
    N_("Axes"),
    N_("Which two of the three colour channels the chart shows. The clustering uses all three."),
    default="rb",
    options={"rb": N_("Red, blue"), "rg": N_("Red, green"), "gb": N_("Green, blue")},
)
SWEEP = (2, 4, 8, 16, 32, 64, 128, 256)
COURSE_LEVELS = (4, 3, 2)
PICTURE_HEIGHT = 340
# A browser that blends neighbouring pixels to scale an image shows colours that are not in the palette.
STYLE = """<style>
[data-testid="stImage"] img {
  image-rendering: pixelated;
  background: repeating-conic-gradient(#80808030 0 25%, transparent 0 50%) 0 0 / 16px 16px;
}
</style>"""


@dataclass(frozen=True)
class Shown:
    """`preview` is the result on screen. `full` is the same at full size, or None until that is known."""

    picture: Picture
    studied: Study
    palette: Pixels
    preview: Rendering
    full: Rendering | None

    @property
    def best(self) -> Rendering:
        return self.full or self.preview


def scores(shown: Shown) -> None:
    best, estimate = shown.best, None if shown.full else _("estimated from the preview")
    page.scores(
        page.Score(
            _("Colours"),
            best.n_colors,
            _("The visible colours in the result. Fully transparent pixels do not count."),
            estimate or _("original: {count:,}", count=shown.studied.histogram.n_distinct),
        ),
        page.Score(
            _("PSNR (dB)"),
            best.psnr if math.isfinite(best.psnr) else "∞",
            _("Peak signal-to-noise ratio. Higher is closer to the original; 6 dB more halves the error."),
            estimate or (_("against the grey original") if shown.studied.grey else _("higher is closer")),
        ),
        page.Score(
            _("Size (bytes)"),
            len(shown.full.png) if shown.full else _("measuring…"),
            _("The real size of the PNG that you can download, and of the file that was opened."),
            _("original: {count:,}", count=shown.picture.n_bytes),
        ),
    )


def meaning(shown: Shown, n_colors: int) -> None:
    n_distinct, best = shown.studied.histogram.n_distinct, shown.best
    if n_distinct < n_colors:
        error = _(
            "The image has fewer colours ({count}) than the {asked} asked for, so it keeps them all.",
            count=n_distinct,
            asked=n_colors,
        )
    elif shown.full and math.isinf(best.psnr):
        error = _("The palette holds every colour of the image, so nothing is lost.")
    else:
        error = _(
            "With {count} colours, a pixel is typically off by {error:.3g} of 255 levels.",
            count=best.n_colors,
            error=255 / 10 ** (best.psnr / 20),
        )
    if shown.full is None:
        size = _("The full-size result is not ready yet.")
    elif (ratio := len(shown.full.png) / shown.picture.n_bytes) <= 1:
        size = _("The file is {percent:.3g}% of the original's size.", percent=100 * ratio)
    else:
        size = _("The file is larger than the original, which was compressed better.")
    page.say(error, size)


def side_by_side(shown: Shown) -> None:
    st.html(STYLE)
    studied = shown.studied
    height, width = shown.picture.pixels.shape[:2]
    size = {"width": width, "height": height}
    if studied.grey:
        before = _("Original in grey, {width} × {height}", **size)
    else:
        before = _("Original, {width} × {height}", **size)
    after = _("Result, previewed at {width} × {height}", **_preview_size(studied)) if studied.reduced else _("Result")
    _row(studied, [(before, studied.png), (after, shown.preview.png)])


def _preview_size(studied: Study) -> dict[str, int]:
    return {"width": studied.preview.shape[1], "height": studied.preview.shape[0]}


def _row(studied: Study, images: list[tuple[str, bytes]]) -> None:
    height, width = studied.preview.shape[:2]
    widest = min(2000, math.ceil(PICTURE_HEIGHT * width / height))
    for column, (caption, png) in zip(st.columns(len(images)), images, strict=True):
        with column.container(gap="xxsmall"):
            # Streamlit passes a PNG on untouched only if it is told the format and no width in pixels.
            st.container(width=widest).image(png, width="stretch", output_format="PNG")
            page.note(caption)


def offer_files(shown: Shown, at_full_size: Callable[[], Rendering]) -> None:
    """Always the full-size result, even when it is asked for before its scores have arrived."""
    stem = f"{PurePath(shown.picture.name).stem}_quantized"

    def full() -> Rendering:
        return shown.full or compute(at_full_size)

    with st.container(horizontal=True):
        downloads.button(_("Download PNG"), lambda: full().png, f"{stem}.png")
        downloads.button(_("Palette as CSV"), lambda: palette_csv(shown.palette, full().shares), f"{stem}.csv")
        downloads.button(_("Palette for GIMP"), lambda: palette_gpl(shown.palette), f"{stem}.gpl")


def clusters(shown: Shown) -> None:
    studied, palette, shares = shown.studied, shown.palette, shown.best.shares
    left, right = st.columns(2, gap="medium")
    with left:
        if studied.grey:
            page.draw(colours.grey_histogram(rendering.grey_shares(studied.histogram), palette, shares))
            page.note(_("Diamonds are the levels. Opaque greys between two dashed thresholds become one."))
        else:
            plane = controls.choice(PLANE)
            with st.container(width=colours.SIDE):
                page.draw(colours.colour_space(studied.cloud, palette, shares, plane))
            page.note(
                _(
                    "A sample of {count:,} pixels, projected on two of the three channels. Each has the "
                    "colour of its cluster's centre, and the centres are the diamonds.",
                    count=len(studied.cloud),
                )
            )
    with right:
        if shown.full:
            page.note(_("The palette, with each colour's share of the visible pixels."))
        else:
            page.note(_("The palette, with each colour's share of the preview's visible pixels."))
        with st.container(height=400 if len(palette) > 20 else "content", border=False):
            page.draw(colours.palette_bars(palette, shares))


def error_and_size(shown: Shown, dither: bool) -> None:
    studied, chosen = shown.studied, shown.preview
    swept = compute(rendering.sweep, studied, SWEEP, dither)
    counts = [rendering.n_colors for rendering in swept]
    left, right = st.columns(2, gap="medium")
    with left:
        errors = [rendering.psnr for rendering in swept]
        page.draw(colours.against_colours(counts, errors, (chosen.n_colors, chosen.psnr), _("PSNR (dB)")))
    with right:
        sizes = [len(rendering.png) for rendering in swept]
        page.draw(colours.against_colours(counts, sizes, (chosen.n_colors, len(chosen.png)), _("Size (bytes)")))
    page.note(
        _("The ring is the current setting."),
        math.inf in errors and _("An exact copy has an infinite PSNR, which is not drawn."),
        studied.reduced and _("Both curves are measured on the {width} × {height} preview.", **_preview_size(studied)),
    )


def few_levels(shown: Shown, dither: bool) -> None:
    """The grey original beside 4, 3 and 2 levels and, unless the page is grey, the same in colour."""
    grey = compute(rendering.study, shown.picture, True, shown.studied.seed)
    for studied in [grey] if shown.studied.grey else [grey, shown.studied]:
        images = [(_("Original in grey") if studied.grey else _("Original"), studied.png)]
        for rendering in compute(rendering.sweep, studied, COURSE_LEVELS, dither):
            count = rendering.n_colors
            caption = _("Levels: {count}", count=count) if studied.grey else _("Colours: {count}", count=count)
            images.append((caption, rendering.png))
        _row(studied, images)
    page.note(
        _("Fewer levels simplify the picture, and its outlines are the last thing to go."),
        grey.reduced and _("These are previews of {width} × {height}.", **_preview_size(grey)),
    )


def learn() -> None:
    page.how_it_works(
        _(
            "Every pixel is a point whose coordinates are its red, green and blue. K-means looks for the $k$ "
            "centres that leave the least squared distance, and each pixel is then replaced by its nearest "
            "centre. The centres are the palette. In grey the points lie on a line, and the clusters meet at "
            "thresholds halfway between the levels.\n\n"
            "To be quick, similar pixels are first gathered in small cells, and K-means clusters the cells' "
            "means $x_i$, weighted by their numbers of pixels $w_i$. The score compares the mean squared "
            "error of a channel (MSE) with the largest possible. Dithering passes each pixel's error "
            "on to its neighbours: the score falls, but from a distance the bands disappear."
        ),
        [
            r"\min_{c_1, \dots, c_k} \sum_i w_i \min_j \lVert x_i - c_j \rVert^2",
            r"\mathrm{PSNR} = 10 \log_{10} \frac{255^2}{\mathrm{MSE}}",
        ],
        _(
            "To shrink logos, charts and screenshots, to take a palette from a photo, or to prepare an image "
            "for a print or a display with few colours."
        ),
        _(
            "To store photos: JPEG and WebP are smaller at the same quality. Nor to find objects: K-means "
            "ignores where a pixel is, and can lose a small detail whose colour is rare."
        ),
    )
