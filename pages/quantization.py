"""Image quantization: choosing a few colours for a picture is K-means in colour space."""

from functools import partial

from lib.export.scripts.quantization import script
from lib.i18n import N_, _
from lib.ml.quantization import MAX_COLORS, MIN_COLORS, rendering
from lib.settings import Choice, Flag, Number
from lib.ui import controls, full_size, image_source, page
from lib.ui import quantization_panels as panels
from lib.ui.runtime.compute import compute, when_slow


class PaletteSize(Number):
    def stops(self, around: float | None = None) -> list[float]:
        """Every small number, where one more colour shows, and then four steps to each power of two."""
        return [*range(MIN_COLORS, 17), *(step * scale for scale in (4, 8, 16, 32) for step in (5, 6, 7, 8))]


N_COLORS = PaletteSize(
    "n_colors",
    N_("Number of colours"),
    N_("The k of K-means: how many colours the palette may hold."),
    default=16,
    low=MIN_COLORS,
    high=MAX_COLORS,
    whole=True,
)
MODE = Choice(
    "mode",
    N_("Mode"),
    N_("Cluster the colours, or turn the image grey first and cluster its grey levels."),
    default="color",
    options={"color": N_("In colour"), "gray": N_("In grey")},
)
DITHER = Flag(
    "dither",
    N_("Dithering"),
    N_("Mix the palette's colours in fine grain to hide bands. The file grows and the PSNR falls."),
    default=False,
)

page.start(_("Image quantization"))
with controls.main():
    n_colors = controls.integer(N_COLORS)
    grey = controls.choice(MODE) == "gray"
    dither = controls.flag(DITHER)
picture = image_source.picture(default="china")
when_slow(_("A smaller image would be quicker."))

studied = compute(rendering.study, picture, grey, controls.seed())
fit, preview = compute(rendering.render, studied, n_colors, dither)
at_full_size = partial(rendering.at_full_size, picture, grey, fit.palette, dither)
full = full_size.known(at_full_size) if studied.reduced else preview
shown = panels.Shown(picture, studied, fit.palette, preview, full)

panels.scores(shown)
panels.side_by_side(shown)
panels.meaning(shown, n_colors)
panels.offer_files(shown, at_full_size)

tab, place = page.tabs(
    clusters=_("Colour clusters"),
    tune=_("Error and size"),
    levels=_("4, 3 and 2 levels"),
    learn=_("Learn"),
    code=_("Code"),
)
with place, page.section():
    if tab == "clusters":
        panels.clusters(shown)
    elif tab == "tune":
        panels.error_and_size(shown, dither)
    elif tab == "levels":
        panels.few_levels(shown, dither)
    elif tab == "learn":
        panels.learn()
    else:
        page.code(script(picture, studied, fit, dither))

if full is None:
    full_size.work_out(at_full_size)
