"""A result as a frame: what the browser needs to show it, with one tab open.

The scores and the tab are HTML. Specs, data sets and images are parts, named by their contents, so that the frames
of one slider share whatever does not change.
"""

import base64
import hashlib
import json
import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import pyarrow as pa

from lib.analysis import markup
from lib.analysis.addresses import address
from lib.analysis.blocks import Block, Buttons, Cure, Image, Row, Table, Text, Wiper
from lib.analysis.form import Entry
from lib.analysis.result import Assumption, Finding, Result, Score
from lib.analysis.settings import Number, changed
from lib.charts.base import Figure
from lib.formats import as_text, joined
from lib.i18n import _

TAGS = {"heading": "h3", "sentence": "p", "note": "small", "formula": "pre"}
# Further advice is folded away.
MOST_ADVICE = 3


@dataclass
class Panel:
    html: str = ""  # has an empty element in place of each figure, image and wiper
    figures: list[dict[str, Any]] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    parts: dict[str, str] = field(default_factory=dict)  # in base 64: deflated JSON, or a PNG

    @property
    def outline(self) -> dict[str, Any]:
        """All but the parts."""
        return {"html": self.html, "figures": self.figures, "images": self.images}

    def _add_part(self, data: bytes, deflate: bool = True) -> str:
        name = hashlib.blake2b(data, digest_size=10).hexdigest()
        self.parts[name] = base64.b64encode(zlib.compress(data, 3) if deflate else data).decode()
        return name

    def add_figure(self, figure: Figure) -> str:
        self.figures.append(
            {
                "spec": self._add_part(_as_json(figure.spec)),
                "data": {name: self._add_part(_as_json(_columns(rows))) for name, rows in figure.data.items()},
                "signals": figure.signals,
                "gestures": figure.gestures,
                "captions": figure.captions,
            }
        )
        return f'{markup.legend(figure) if figure.legend else ""}<div data-figure="{len(self.figures) - 1}"></div>'

    def _add_png(self, png: bytes) -> int:
        """Returns its place among the images."""
        self.images.append(self._add_part(png, deflate=False))
        return len(self.images) - 1

    def add_image(self, image: Image) -> str:
        place = f'<div data-image="{self._add_png(image.png)}" role="img" aria-label="{escape(image.caption)}"></div>'
        return f'<figure style="max-width:{image.width}px">{place}{markup.element("small", image.caption)}</figure>'

    def add_wiper(self, wiper: Wiper) -> str:
        shown = {
            "picture": wiper.picture,
            "size": wiper.size,
            "images": [self._add_png(wiper.before.png), self._add_png(wiper.after.png)],
            "captions": [wiper.before.caption, wiper.after.caption],
            "closeUps": wiper.close_ups,
            "shares": {code: "< 0.01%" if 0 < part < 1e-4 else f"{part:.2%}" for code, part in wiper.shares.items()},
            "pins": wiper.pins,
            "words": {
                "view": _("The original and the result. Plus and minus zoom, and the arrow keys move the picture."),
                "line": _("Line between original and result"),
                "actual": _("Real pixels"),
                "palette": _("Palette"),
                "hint": _("Point at a colour to see its pixels. Choose it to pin it."),
                "pin": _("Pin colour"),
                "unpin": _("Unpin colour"),
                "pinned": _("pinned"),
            },
        }
        return f'<div data-wiper="{escape(_as_json(shown).decode())}"></div>'


@dataclass(frozen=True)
class Frame:
    head: str  # the scores and the findings
    body: Panel
    whole: bool = True  # False if it lacks its result's slow part, and says so

    @property
    def size(self) -> int:
        return len(self.head) + len(self.body.html) + sum(map(len, self.body.parts.values()))


def _as_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def _columns(rows: Any) -> dict[str, list[Any]]:
    """A data set by column, which is shorter and packs better. A gap is null."""
    table = rows if isinstance(rows, pa.Table) else pa.Table.from_pandas(rows, preserve_index=False, nthreads=1)
    columns = table.to_pydict()
    for name, values in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_floating(values.type):
            columns[name] = [_shortened(value) for value in columns[name]]
    return columns


def _shortened(value: float | None) -> float | None:
    """Ten digits are more than any screen shows. JSON has no infinity."""
    return None if value is None or not math.isfinite(value) else float(f"{value:.10g}")


def frame(result: Result, tab: str) -> Frame:
    blocks = result.tabs[tab].blocks() if tab in result.tabs else []
    return Frame(head(result), panel(blocks), whole=result.rest is None)


def slider(entry: Entry) -> dict[str, Any]:
    """What slider.js shows of a setting."""
    setting = entry.setting
    assert isinstance(setting, Number)
    return {
        "id": setting.id,
        "label": _(setting.label),
        "help": _(setting.help),
        "boxLabel": _("{name}, exact value", name=_(setting.label)),
        "value": as_text(entry.value),
        "stops": setting.stops(entry.value),
    }


def head(result: Result) -> str:
    """The scores and the findings as HTML. A finding that only repeats the strip of assumptions is left out."""
    findings = [finding for finding in result.findings if not (finding.assumed and result.assumptions)]
    sentence = joined(*(finding.text for finding in findings if not finding.advice))
    advice = [_advice(finding) for finding in findings if finding.advice]
    if more := advice[MOST_ADVICE:]:
        summary = markup.element("summary", _("More notes ({count})", count=len(more)))
        advice[MOST_ADVICE:] = [f"<details>{summary}{''.join(more)}</details>"]
    scores = "".join(map(_score, result.headline))
    return f'<dl class="scores">{scores}</dl>{markup.element("p", sentence)}{"".join(advice)}'


def strip(assumptions: Sequence[Assumption]) -> Panel:
    """What was assumed about an upload. Each assumption unfolds to its reason and its alternatives."""
    return Panel(f'<div class="strip">{"".join(map(_assumption, assumptions))}</div>')


def _assumption(one: Assumption) -> str:
    summary = f"<summary>{escape(one.label)}: {markup.element('b', one.value)}</summary>"
    unfolded = markup.element("small", one.reason) + "".join(map(_button, one.alternatives))
    return f'<details name="assumed" data-assumed="{one.id}">{summary}<div>{unfolded}</div></details>'


def _score(score: Score) -> str:
    label, value = markup.element("dt", score.label), markup.element("b", score.text)
    help = f' title="{escape(score.help)}" tabindex="0"' if score.help else ""
    return f'<div data-score="{score.id}"{help}>{label}<dd>{value}{markup.element("small", score.note)}</dd></div>'


def _advice(finding: Finding) -> str:
    return (
        f'<p class="advice">{markup.element("span", finding.text)}{_button(finding.cure) if finding.cure else ""}</p>'
    )


def _button(cure: Cure, pressed: bool | None = None) -> str:
    if cure.path:
        return f'<a href="{escape(address(cure.path, changed({}, cure.changes))[1:])}">{escape(cure.label)} →</a>'
    state = "" if pressed is None else f' aria-pressed="{str(pressed).lower()}"'
    return f'<button data-changes="{escape(_as_json(cure.changes).decode())}"{state}>{escape(cure.label)}</button>'


def panel(blocks: Sequence[Block]) -> Panel:
    made = Panel()
    made.html = _column(blocks, made)
    return made


def _column(blocks: Iterable[Block], panel: Panel) -> str:
    return "".join(_html(block, panel) for block in blocks)


def _html(block: Block, panel: Panel) -> str:
    match block:
        case Figure():
            return panel.add_figure(block)
        case Image():
            return panel.add_image(block)
        case Wiper():
            return panel.add_wiper(block)
        case Text():
            return markup.element(TAGS[block.style], block.text)
        case Table():
            return markup.table(block.header, block.rows, block.shades)
        case Buttons():
            states = [None if block.chosen is None else at == block.chosen for at in range(len(block.cures))]
            buttons = "".join(map(_button, block.cures, states))
            return f'<div class="buttons" role="group">{escape(block.label)}{buttons}</div>'
        case Row():
            columns = zip(block.widths, block.columns, strict=True)
            inner = "".join(
                f'<div style="flex-grow:{width}">{_column(blocks, panel)}</div>' for width, blocks in columns
            )
            return f'<div class="row">{inner}</div>'
