"""The sidebar's choice of image: a sample or an upload."""

import streamlit as st

from lib.data.image_samples import SAMPLES, load_sample
from lib.data.images import Picture, read_picture
from lib.i18n import N_, _
from lib.ui import page, picker, run
from lib.ui.runtime.compute import compute

IMAGES = picker.Family(
    "image",
    lambda file, params: compute(file.read, read_picture),
    N_("Or upload an image"),
    N_("JPEG, PNG, WebP, GIF, BMP or TIFF, of up to 50 MB and 64 megapixels."),
)


def picture(default: str) -> Picture:
    """The chosen image. Beneath the picker stand its credit, or what reading it changed."""
    labels = {sample_id: _(sample.label) for sample_id, sample in SAMPLES.items()}
    chosen = picker.pick(IMAGES, labels, default)
    with run.slot("data"):
        if isinstance(chosen, str):
            st.caption(_(SAMPLES[chosen].credit))
            return load_sample(chosen)
        page.note(*chosen.value.notes)
        return chosen.value
