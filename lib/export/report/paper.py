"""A result for a page that has no server behind it: nothing offers to change a setting, and charts can be pictures."""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape

from lib.analysis import gestures, markup
from lib.analysis.blocks import Block, Buttons, Image, Row, Text, Wiper, flattened, row
from lib.analysis.computing import Compute
from lib.analysis.result import Result
from lib.charts.base import Figure, as_svg
from lib.export import frames
from lib.i18n import _

# The width of the report's text, and the least that a chart is given, in pixels.
WIDTH, LEAST_WIDTH = 720, 200


def head(result: Result) -> str:
    """The scores and every finding, without the buttons that cure them."""
    findings = [replace(finding, cure=None) for finding in result.findings]
    return frames.head(replace(result, findings=findings)).replace("<details>", "<details open>")


def inert(blocks: Sequence[Block]) -> list[Block]:
    """The blocks without buttons and gestures, and without the hints that speak of the app's controls."""
    hints = [gestures.hint(block) for block in flattened(blocks) if isinstance(block, Figure)]
    return _inert(blocks, [*hints, _("Choose others under Columns.")])


def _inert(blocks: Sequence[Block], hints: Sequence[str]) -> list[Block]:
    kept: list[Block] = []
    for block in blocks:
        match block:
            case Buttons():
                continue
            case Row():
                kept.append(replace(block, columns=[_inert(column, hints) for column in block.columns]))
            case Figure():
                kept.append(replace(block, gestures={}))
            case Wiper():
                kept.append(replace(block, close_ups=""))
            case Text():
                kept.append(replace(block, text=re.sub("|".join(map(re.escape, filter(None, hints))), "", block.text)))
            case _:
                kept.append(block)
    return kept


def still(blocks: Sequence[Block], compute: Compute) -> str:
    """The blocks as HTML that needs no script."""
    blocks = [row([one.before], [one.after]) if isinstance(one, Wiper) else one for one in inert(blocks)]
    pictures = {
        "figure": [_chart(figure, width, compute) for figure, width in _with_widths(blocks, WIDTH)],
        "image": [markup.still(block) for block in flattened(blocks) if isinstance(block, Image)],
    }
    place = r'<div data-(figure|image)="(\d+)"[^>]*></div>'
    return re.sub(place, lambda found: pictures[found[1]][int(found[2])], frames.panel(blocks).html)


def _with_widths(blocks: Sequence[Block], width: float) -> Iterator[tuple[Figure, int]]:
    """The charts in reading order, each with its column's width."""
    for block in blocks:
        if isinstance(block, Figure):
            yield block, max(round(width), LEAST_WIDTH)
        elif isinstance(block, Row):
            for share, column in zip(block.widths, block.columns, strict=True):
                yield from _with_widths(column, width * share / sum(block.widths))


def _chart(figure: Figure, width: int, compute: Compute) -> str:
    """An image of its own, since the ids within two inline drawings would clash. A film is shown at its end."""
    caption = markup.element("p", figure.captions[-1]) if figure.captions else ""
    if figure.captions:
        figure = replace(figure, signals={**figure.signals, "frame": len(figure.captions) - 1})
    drawing = base64.b64encode(compute(as_svg, figure, width).encode()).decode()
    label = escape(figure.spec.get("description") or _("Chart"))
    return f'{caption}<img class="chart" alt="{label}" src="data:image/svg+xml;base64,{drawing}">'
