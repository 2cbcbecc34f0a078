"""The panels of the quantization page: the choice of image, and the downloads."""

from pathlib import PurePath

import streamlit as st

from lib.analysis.quantization import Reduction, at_full_size
from lib.data.image_files import palette_csv, palette_gpl
from lib.data.image_samples import SAMPLES
from lib.data.images import Picture, read_picture
from lib.i18n import N_, _
from lib.ml.quantization.rendering import Rendering
from lib.ui.frame import downloads, layout, picker
from lib.ui.frame.screen import Screen
from lib.ui.frame.text import note

IMAGES = picker.Family(
    "image",
    lambda file, params: picker.read(file, read_picture),
    N_("Or upload an image"),
    N_("JPEG, PNG, WebP, GIF, BMP or TIFF, of up to 50 MB and 64 megapixels."),
)


def choose() -> Picture | None:
    """The user's own image, or None for a sample. Beneath the picker stand its credit, or what reading it changed."""
    choice, picture = picker.pick(IMAGES, {id: _(sample.label) for id, sample in SAMPLES.items()})
    with layout.current().places["data"]:
        if picture:
            note(*picture.notes)
        else:
            st.caption(_(SAMPLES[choice].credit))
    return picture


def offer_files(screen: Screen) -> None:
    """Always the full-size result, even when it is asked for before its scores have arrived."""
    reduction: Reduction = screen.result.model
    stem, palette = f"{PurePath(reduction.picture.name).stem}_quantized", reduction.fit.palette

    def full() -> Rendering:
        return at_full_size(reduction, screen.compute).best

    with st.container(horizontal=True):
        downloads.button(_("Download PNG"), lambda: full().png, f"{stem}.png")
        downloads.button(_("Palette as CSV"), lambda: palette_csv(palette, full().shares), f"{stem}.csv")
        downloads.button(_("Palette for GIMP"), lambda: palette_gpl(palette), f"{stem}.gpl")
