"""A result for a page that has no server behind it: nothing offers to change a setting, and charts can be pictures."""

import base64
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import zip_longest

from lib.analysis import markup
from lib.analysis.blocks import Block, Buttons, Hint, Image, Row, Table, Text, Wiper, flattened, row
from lib.analysis.computing import Compute
from lib.analysis.result import Result
from lib.charts.base import Figure, as_svg
from lib.export import frames
from lib.i18n import _

# The width of the report's text, and the least that a chart is given, in pixels.
WIDTH, LEAST_WIDTH = 720, 200
SWATCHES_ACROSS = 8


def head(result: Result) -> str:
    """The scores and every finding, without the buttons that cure them."""
    findings = [replace(finding, cure=None) for finding in result.findings if not finding.hint]
    return frames.head(replace(result, findings=findings, assumptions=())).replace("<details>", "<details open>")


def inert(blocks: Sequence[Block], *, scripted: bool) -> list[Block]:
    """The blocks without buttons, gestures and the hints at them. A wiper stays one only on a `scripted` page."""
    kept: list[Block] = []
    for block, below in zip_longest(blocks, blocks[1:]):
        match block:
            case Buttons([link]) if link.path and isinstance(below, Figure):  # The link is the chart's title.
                kept.append(Text(link.label, "sentence"))
            case Buttons() | Hint():
                continue
            case Row():
                kept.append(replace(block, columns=[inert(column, scripted=scripted) for column in block.columns]))
            case Figure():
                keys = [replace(key, label=key.on_paper or key.label) for key in block.legend]
                kept.append(replace(block, gestures={}, legend=keys))
            case Wiper() if scripted:
                kept.append(replace(block, close_ups=""))
            case Wiper():
                kept += [row([block.before], [block.after]), _palette(block)]
            case _:
                kept.append(block)
    return kept


def _palette(wiper: Wiper) -> Table:
    """Each colour's code and share, beneath a swatch of it."""
    codes = list(wiper.shares)
    rows: list[list[str]] = []
    shades: list[list[str]] = []
    for start in range(0, len(codes), SWATCHES_ACROSS):
        line = codes[start : start + SWATCHES_ACROSS]
        rows += [["\xa0"] * len(line), [f"{code} {wiper.shares[code]:.1%}" for code in line]]
        shades += [line, []]
    return Table([_("Palette")], rows, shades)


def still(blocks: Sequence[Block], compute: Compute) -> str:
    """The blocks as HTML that needs no script."""
    blocks = inert(blocks, scripted=False)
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
