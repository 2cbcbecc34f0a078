"""Image quantization: choosing a few colours for a picture is K-means in colour space."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from lib.analysis import sources
from lib.analysis.blocks import Block, Cure, Image, Wiper, hint, note, row
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis, Family
from lib.analysis.form import Context, Form
from lib.analysis.result import Finding, Result, Score, Tab, sentences
from lib.analysis.settings import Choice, Flag, Number, Texts, setting
from lib.charts import colours
from lib.data import image_samples
from lib.data.columns import digest
from lib.data.images import Picture
from lib.data.images.writing import hex_codes
from lib.errors import UserError
from lib.i18n import N_, _
from lib.ml.quantization import MAX_COLORS, MIN_COLORS, PaletteFit, hex_code, rendering
from lib.ml.quantization.rendering import Rendering, Study

SWEEP = (2, 4, 8, 16, 32, 64, 128, 256)
FEW_LEVELS = (4, 3, 2)
PICTURE_HEIGHT = 400
# Every small number, where one more colour shows, and then four steps to each power of two.
STOPS = (*range(MIN_COLORS, 17), *(step * scale for scale in (4, 8, 16, 32) for step in (5, 6, 7, 8)))
OKLAB_PLANES = {
    "lb": N_("Lightness, blue–yellow"),
    "la": N_("Lightness, green–red"),
    "ab": N_("Green–red, blue–yellow"),
}


@dataclass(frozen=True)
class Colours(Texts):
    """Hex codes, with commas or spaces between them."""

    def parse_all(self, texts: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(hex_code, re.findall(r"[^\s,;，、]+", " ".join(texts)))))


def _planes(context: Context) -> dict[str, object] | None:
    if context["mode"] != "color":
        return None
    return {"options": OKLAB_PLANES, "default": "lb"} if context["space"] == "oklab" else {}


@dataclass(frozen=True)
class Settings:
    n_colors: int = setting(
        Number(
            N_("Number of colours"),
            N_("How many colours the result may use. They form its palette, and their number is the k of K-means."),
            16,
            low=MIN_COLORS,
            high=MAX_COLORS,
            whole=True,
            only=STOPS,
        )
    )
    mode: str = setting(
        Choice(
            N_("Mode"),
            N_("Cluster the colours, or turn the image grey first and cluster its grey levels."),
            "color",
            options={"color": N_("In colour"), "gray": N_("In grey")},
        )
    )
    space: str = setting(
        Choice(
            N_("Colour space"),
            N_("How K-means compares two colours: RGB by their red, green and blue, and Oklab more as the eye does."),
            "rgb",
            options={"rgb": N_("RGB"), "oklab": N_("Oklab")},
            resets=("plane",),
        )
    )
    dither: bool = setting(
        Flag(
            N_("Dithering"),
            N_("Mix tiny dots of different colours, so that a smooth sky shows no stripes. The file gets larger."),
        )
    )
    pin: tuple[str, ...] = setting(
        Colours(N_("Pinned colours"), N_("Colours that the result must keep, as hex codes such as #ff8800.")),
        scope="units",
    )
    seed: int = setting(sources.SEED)
    plane: str = setting(
        Choice(
            N_("Axes"),
            N_("Each colour is described by three numbers. The chart shows two of them, and K-means uses all three."),
            "rb",
            options={"rb": N_("Red, blue"), "rg": N_("Red, green"), "gb": N_("Green, blue")},
        ),
        place="clusters",
        adapt=_planes,
    )

    @property
    def pins(self) -> tuple[str, ...]:
        """The pinned colours that apply: in grey, only greys."""
        return tuple(code for code in self.pin if self.mode == "color" or code[1:3] == code[3:5] == code[5:])


@dataclass(frozen=True)
class Reduction:
    """A picture in fewer colours."""

    picture: Picture
    settings: Settings
    studied: Study
    fit: PaletteFit
    preview: Rendering  # what the screen shows
    full: Rendering | None  # the same at full size, once that is known

    @property
    def best(self) -> Rendering:
        return self.full or self.preview

    @property
    def dithered(self) -> bool:
        return self.settings.dither and self.fit.can_dither

    @property
    def close_ups(self) -> str:
        """A key for the full-size result, or "" unless that is ready and larger than the preview."""
        if not (self.full and self.studied.reduced):
            return ""
        return digest(self.studied.digest, self.fit.palette.tobytes(), self.fit.space, self.dithered)


def prepare(form: Form, data: Picture | None, default: str) -> Picture:
    return data or image_samples.load_sample(sources.sample_id(form, image_samples.SAMPLES, default))


def analyse(picture: Picture, settings: Settings, compute: Compute) -> Result:
    studied = compute(rendering.study, picture, settings.mode == "gray", settings.seed)
    fit, preview = compute(rendering.render, studied, settings.n_colors, settings.dither, settings.space, settings.pins)
    reduction = Reduction(picture, settings, studied, fit, preview, None if studied.reduced else preview)
    if reduction.full:
        return _result(reduction, compute)
    return replace(_result(reduction, compute), rest=lambda: _result(at_full_size(reduction, compute), compute))


def at_full_size(reduction: Reduction, compute: Compute) -> Reduction:
    if reduction.full:
        return reduction
    picture, studied, fit = reduction.picture, reduction.studied, reduction.fit
    if not reduction.dithered:
        return replace(reduction, full=compute(rendering.at_full_size, picture, studied.grey, fit.palette, fit.space))
    how = studied.grey, fit.palette, fit.space, studied.histogram.flat_colours
    parts = []
    for part in compute.each([partial(rendering.dither_strip, strip, *how) for strip in rendering.strips(picture)]):
        if isinstance(part, UserError):
            raise part
        parts.append(part)
    return replace(reduction, full=compute(rendering.joined, picture, studied.grey, fit.palette, parts))


def _result(reduction: Reduction, compute: Compute) -> Result:
    return Result(
        headline=_scores(reduction),
        findings=[*sentences(_error(reduction), _size(reduction)), *_pins_left_out(reduction)],
        tabs={
            "picture": Tab(_("Picture"), partial(_picture, reduction)),
            "clusters": Tab(_("Colour clusters"), partial(_clusters, reduction)),
            "tune": Tab(_("Error and size"), partial(_error_and_size, reduction, compute)),
            "levels": Tab(_("4, 3 and 2 levels"), partial(_few_levels, reduction, compute)),
        },
        model=reduction,
        make_rows=lambda: pd.DataFrame({"hex": hex_codes(reduction.fit.palette), "share": reduction.best.shares}),
    )


def _scores(reduction: Reduction) -> list[Score]:
    best, full = reduction.best, reduction.full
    closer = _("higher is better") if reduction.fit.space == "rgb" else _("this score favours RGB")
    estimate = "" if full else _("estimated from the preview")
    return [
        Score(
            "colours",
            _("Colours"),
            best.n_colors,
            _("The visible colours in the result. Fully transparent pixels do not count."),
            estimate or _("original: {count:,}", count=reduction.studied.histogram.n_distinct),
        ),
        Score(
            "psnr",
            _("PSNR (dB)"),
            best.psnr,
            _("Peak signal-to-noise ratio: how close the result is to the original. 6 dB more is half the error."),
            estimate or (_("against the grey original") if reduction.studied.grey else closer),
            form=".1f",
        ),
        Score(
            "bytes",
            _("Size (bytes)"),
            len(full.png) if full else math.nan,
            _("The size of the PNG file that you can download. The size of the original file stands below it."),
            _("original: {count:,}", count=reduction.picture.n_bytes),
            instead="" if full else _("measuring…"),
        ),
    ]


def _error(reduction: Reduction) -> str:
    n_distinct, asked, best = reduction.studied.histogram.n_distinct, reduction.settings.n_colors, reduction.best
    if reduction.fit.exact and n_distinct < asked:
        return _(
            "The image has fewer colours ({count}) than the {asked} asked for, so it keeps them all.",
            count=n_distinct,
            asked=asked,
        )
    if reduction.full and math.isinf(best.psnr):
        return _("The palette holds every colour of the image, so nothing is lost.")
    return _(
        "With {count} {count:colour|colours}, a pixel is typically off by {error:.3g} on a colour scale of 0 to 255.",
        count=best.n_colors,
        error=255 / 10 ** (best.psnr / 20),
    )


def _size(reduction: Reduction) -> str:
    if reduction.full is None:
        return _("The full-size result is not ready yet.")
    if (ratio := len(reduction.full.png) / reduction.picture.n_bytes) <= 1:
        return _("The file is {percent:.3g}% of the original's size.", percent=100 * ratio)
    return _("The file is larger than the original, which was compressed better.")


def _pins_left_out(reduction: Reduction) -> list[Finding]:
    settings, room, findings = reduction.settings, len(reduction.fit.pins), []
    if len(settings.pins) < len(settings.pin):
        findings.append(Finding(_("Pinned colours are ignored in grey mode, unless they are grey."), advice=True))
    if (count := len(settings.pins)) > room:
        text = _("Only the first {room} of the {count} pinned colours fit in the palette.", room=room, count=count)
        cure = Cure(_("Use {count} colours", count=count), {"n_colors": count}) if count < MAX_COLORS else None
        findings.append(Finding(text, advice=True, cure=cure))
    return findings


def _preview_size(studied: Study) -> dict[str, int]:
    return {"width": studied.preview.shape[1], "height": studied.preview.shape[0]}


def _image(studied: Study, caption: str, png: bytes) -> Image:
    height, width = studied.preview.shape[:2]
    return Image(png, caption, min(2000, math.ceil(PICTURE_HEIGHT * width / height)))


def _picture(reduction: Reduction) -> list[Block]:
    studied = reduction.studied
    height, width = reduction.picture.pixels.shape[:2]
    if studied.grey:
        before = _("Original in grey, {width} × {height}", width=width, height=height)
    else:
        before = _("Original, {width} × {height}", width=width, height=height)
    entries = zip(hex_codes(reduction.fit.palette), reduction.best.shares.tolist(), strict=True)
    wiper = Wiper(
        _image(studied, before, studied.png),
        _image(studied, _("Result"), reduction.preview.png),
        picture=f"{reduction.picture.digest[:16]}-{studied.grey}",
        size=(width, height),
        close_ups=reduction.close_ups,
        shares={code: share for code, share in entries if share or code in reduction.settings.pin},
        pins=reduction.settings.pin,
    )
    previewed = not reduction.full and _("This is a preview of {width} × {height} pixels.", **_preview_size(studied))
    return [
        wiper,
        note(previewed),
        hint(_("Drag the line to compare. To zoom, double-click, pinch, or scroll with Ctrl.")),
    ]


def _clusters(reduction: Reduction) -> list[Block]:
    studied, palette, shares = reduction.studied, reduction.fit.palette, reduction.best.shares
    space = reduction.fit.space
    if studied.grey:
        points = colours.grey_histogram(rendering.grey_shares(studied.histogram), palette, shares, space)
        about = _(
            "The diamonds are the shades of grey that are kept. Each replaces all shades between its two dashed lines."
        )
    else:
        points = colours.colour_space(studied.cloud, palette, shares, reduction.settings.plane, space)
        about = _(
            "Each dot is one of {count:,} sampled pixels, placed by its original colour and painted in its new one. "
            "The diamonds are the cluster centres, which make up the palette.",
            count=len(studied.cloud),
        )
    if reduction.full:
        caption = _("The palette, with each colour's share of the visible pixels.")
    else:
        caption = _("The palette, with each colour's share of the preview's visible pixels.")
    return [row([points, note(about)], [note(caption), colours.palette_bars(palette, shares)])]


def _sweep(reduction: Reduction, studied: Study, counts: tuple[int, ...], compute: Compute) -> list[Rendering]:
    settings = replace(reduction.settings, mode="gray" if studied.grey else "color")
    return compute(rendering.sweep, studied, counts, settings.dither, settings.space, settings.pins)


def _error_and_size(reduction: Reduction, compute: Compute) -> list[Block]:
    studied, chosen = reduction.studied, reduction.preview
    swept = _sweep(reduction, studied, SWEEP, compute)
    counts, errors = [one.n_colors for one in swept], [one.psnr for one in swept]
    sizes = [len(one.png) for one in swept]
    return [
        row(
            [colours.against_colours(counts, errors, (chosen.n_colors, chosen.psnr), _("PSNR (dB)"))],
            [colours.against_colours(counts, sizes, (chosen.n_colors, len(chosen.png)), _("Size (bytes)"))],
        ),
        note(
            math.inf in errors and _("An exact copy has an infinite PSNR, which is not drawn."),
            studied.reduced
            and _("Both curves are measured on the {width} × {height} preview.", **_preview_size(studied)),
        ),
    ]


def _few_levels(reduction: Reduction, compute: Compute) -> list[Block]:
    """The grey original beside 4, 3 and 2 levels and, unless the page is grey, the same in colour."""
    grey, blocks = compute(rendering.study, reduction.picture, True, reduction.settings.seed), []
    for studied in [grey] if reduction.studied.grey else [grey, reduction.studied]:
        images = [_image(studied, _("Original in grey") if studied.grey else _("Original"), studied.png)]
        caption = N_("Levels: {count}") if studied.grey else N_("Colours: {count}")
        for one in _sweep(reduction, studied, FEW_LEVELS, compute):
            images.append(_image(studied, _(caption, count=one.n_colors), one.png))
        blocks.append(row(*([image] for image in images)))
    previews = grey.reduced and _("These are previews of {width} × {height} pixels.", **_preview_size(grey))
    return [*blocks, note(_("With fewer shades, fine detail goes first and outlines last."), previews)]


ANALYSIS = Analysis(
    Family("quantization", "image", (), prepare),
    "china",
    Settings,
    analyse,
    when_slow=lambda picture, settings: Finding(_("A smaller image would be quicker.")),
    card="n_colors=5",
    card_figure=1,
)
