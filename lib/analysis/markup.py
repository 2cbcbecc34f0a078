"""Blocks as HTML. Every text is escaped here."""

import base64
from collections.abc import Sequence
from html import escape
from itertools import starmap, zip_longest

from lib.analysis.blocks import Image
from lib.charts.base import Figure, as_svg
from lib.i18n import _


def element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def table(header: Sequence[str], rows: Sequence[Sequence[str]], shades: Sequence[Sequence[str]] = ()) -> str:
    """`shades` are the background colours of the first rows' cells, "" for none."""

    def cell(text: str, shade: str) -> str:
        return f'<td style="background:{escape(shade)}">{escape(text)}</td>' if shade else element("td", text)

    def line(texts: Sequence[str], colours: Sequence[str]) -> str:
        return "<tr>" + "".join(starmap(cell, zip_longest(texts, colours, fillvalue=""))) + "</tr>"

    head = "".join(element("th", text) for text in header)
    body = "".join(starmap(line, zip_longest(rows, shades, fillvalue=())))
    return f'<div class="fitscope-table"><table><tr>{head}</tr>{body}</table></div>'


def legend(figure: Figure) -> str:
    keys = (f'<span><b style="color:{key.colour}">{key.glyph}</b> {escape(key.label)}</span>' for key in figure.legend)
    return f'<div class="fitscope-legend">{" ".join(keys)}</div>'


def still(figure: Figure | Image) -> str:
    """A picture that needs no script."""
    if isinstance(figure, Figure):
        return legend(figure) + as_svg(figure)
    return f'<img alt="{escape(figure.caption)}" src="data:image/png;base64,{base64.b64encode(figure.png).decode()}">'


def stage_words() -> dict[str, str]:
    """The texts that the stage's scripts write themselves."""
    return {
        "waiting": _("Waiting for this value…"),
        "zoomIn": _("Zoom in"),
        "zoomOut": _("Zoom out"),
        "whole": _("Show all"),
        "omit": _("Leave out this point"),
        "back": _("Back"),
        "play": _("Play"),
        "pause": _("Pause"),
        "next": _("Next"),
        "step": _("Step"),
    }
