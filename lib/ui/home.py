"""The home page's cards, each with a small, real picture of its page."""

from dataclasses import replace
from urllib.parse import parse_qs

import streamlit as st

from lib.analysis.blocks import Image
from lib.analysis.catalogue import PAGES, Page
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.charts.thumbnails import HEIGHT, thumbnail
from lib.export import frames
from lib.i18n import _
from lib.ui.frame import layout, link
from lib.ui.frame.text import note
from lib.ui.stage import mounts

POINTS = "160"


def _picture(path: str) -> frames.Panel:
    analysis = PAGES[path].analysis
    params = {"n_samples": [POINTS], **parse_qs(analysis.card, keep_blank_values=True)}
    figure = result_of(path, Form(params), None).figures[analysis.card_figure]
    return frames.panel(
        [Image(figure.png, "", round(1.5 * HEIGHT)) if isinstance(figure, Image) else thumbnail(figure)]
    )


def card(page: Page) -> None:
    """The style sheet stretches its link over all of it."""
    with st.container(key=f"card-{page.path}", border=True, height="stretch"):
        link.to(page.path, _(page.title))
        mounts.still(replace(layout.current().compute, shared=True)(_picture, page.path), page.path)
        note(_(page.blurb))
