"""Blocks as HTML. Every text is escaped here."""

import base64
from collections.abc import Sequence
from html import escape

from lib.analysis.blocks import Image
from lib.charts.base import Figure, as_svg


def element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(element(tag, cell) for cell in cells) + "</tr>"

    body = "".join(line(row, "td") for row in rows)
    return f'<div class="fitscope-table"><table>{line(header, "th")}{body}</table></div>'


def legend(figure: Figure) -> str:
    keys = (f'<span><b style="color:{key.colour}">{key.glyph}</b> {escape(key.label)}</span>' for key in figure.legend)
    return f'<div class="fitscope-legend">{" ".join(keys)}</div>'


def still(figure: Figure | Image) -> str:
    """A picture that needs no script."""
    if isinstance(figure, Figure):
        return legend(figure) + as_svg(figure)
    return f'<img alt="{escape(figure.caption)}" src="data:image/png;base64,{base64.b64encode(figure.png).decode()}">'
