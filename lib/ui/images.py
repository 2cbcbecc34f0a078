"""The panels of the quantization page: the choice of image, pinned colours, close-ups and downloads."""

import base64
from pathlib import PurePath
from typing import Any

import streamlit as st

from lib.analysis.quantization import Reduction, at_full_size
from lib.data.image_samples import SAMPLES
from lib.data.images import Picture
from lib.data.images.writing import palette_csv, palette_gpl
from lib.errors import UserError
from lib.i18n import _
from lib.ml.quantization.close_up import close_up
from lib.ml.quantization.rendering import Rendering
from lib.ui.runtime import session
from lib.ui.shell import downloads, layout, picker, widgets
from lib.ui.shell.screen import Shown
from lib.ui.stage import component
from lib.ui.text import note
from lib.work.actions import Set

CLOSE_UPS = "close-ups"


def choose() -> Picture | None:
    """The user's own image, or None for a sample. Beneath the picker stand its credit, or what reading it changed."""
    formats = _("JPEG, PNG, WebP, GIF, BMP, TIFF, AVIF or HEIC, of up to 50 MB and 64 megapixels.")
    choice, picture = picker.pick(_("Or upload an image"), formats, {id: _(one.label) for id, one in SAMPLES.items()})
    with layout.current().places["data"]:
        if picture:
            note(*picture.notes)
        elif choice in SAMPLES:
            st.caption(_(SAMPLES[choice].credit))
    return picture


def offer_pins(screen: Shown) -> None:
    """A box for hex codes, in the fold of further settings. A mistyped code leaves the pins as they are."""
    if "more" not in (places := layout.current().places):
        return
    setting, pins = screen.form.entries["pin"].setting, screen.form.entries["pin"].value
    visit = session.current().visit

    def respond(text: str) -> Set | None:
        try:
            return Set({"pin": ",".join(code[1:] for code in setting.parse_all([text])) or None})
        except UserError as mistake:
            visit.problem = str(mistake)
        return None

    with places["more"]:
        keywords = widgets.bound("pin", text := ", ".join(pins), respond)
        st.text_input(_(setting.label), text, help=_(setting.help), placeholder="#ffffff, #e4002b", **keywords)


def below_picture(screen: Shown) -> None:
    _offer_files(screen)
    if screen.result.model.close_ups:
        _serve_close_ups(screen.result.model)


def _serve_close_ups(reduction: Reduction) -> None:
    """Answer the wiper's requests for real pixels. As a fragment, this does not run the page again."""
    data = {"key": reduction.close_ups, "run": session.current().run}
    begun = False

    def answer(wish: dict[str, Any]) -> dict[str, Any]:
        whole = reduction.picture.pixels, reduction.studied.grey, reduction.fit.palette, reduction.best.png
        images = close_up(*whole, tuple(wish["box"]), tuple(wish["size"]))
        return {**wish, "images": [base64.b64encode(png).decode() for png in images]}

    @st.fragment
    def serve() -> None:
        nonlocal begun
        wish = component.report(CLOSE_UPS) if begun else None  # The first call is part of the page's run.
        begun = True
        reply = answer(wish) if wish and wish["key"] == data["key"] else None
        component.mount("closeUps", {**data, "reply": reply}, CLOSE_UPS)

    with st.container(key="unseen-close-ups"):
        serve()


def _offer_files(screen: Shown) -> None:
    """The download buttons. They always give the full-size result, even while the page shows a preview."""
    reduction: Reduction = screen.result.model
    palette = reduction.fit.palette
    n_visible = len(palette) - reduction.studied.histogram.has_hidden
    # The names change with the slider, so the buttons need ids.
    stem = f"{PurePath(reduction.picture.name).stem}_{n_visible}_colours"

    def full() -> Rendering:
        return at_full_size(reduction, screen.compute).best

    with st.container(horizontal=True):
        downloads.button(_("Download PNG"), lambda: full().png, f"{stem}.png", id="png")
        downloads.button(_("Palette as CSV"), lambda: palette_csv(palette, full().shares), f"{stem}.csv", id="csv")
        downloads.button(_("Palette for GIMP"), lambda: palette_gpl(palette), f"{stem}.gpl", id="gpl")
