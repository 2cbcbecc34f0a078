"""What a tab holds, as plain values. A chart is a `Figure`. Any text here is shown as typed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from lib.charts.base import Figure
from lib.formats import formatted, joined


@dataclass(frozen=True)
class Cure:
    """A button that changes settings: on this page or, with a `path`, by a link to another."""

    label: str
    changes: Mapping[str, object]
    path: str = ""


@dataclass(frozen=True)
class Text:
    text: str
    style: str  # "heading", "sentence", "note" for small print, or "formula"


class Hint(Text):
    """A text on what only the app can do, such as a drag or a download. Reports leave it out."""


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    shades: Sequence[Sequence[str]] = ()  # for a heat table, each cell's background colour, or ""


@dataclass(frozen=True)
class Image:
    png: bytes
    caption: str
    width: int  # the most that it is given on the screen, in pixels


@dataclass(frozen=True)
class Wiper:
    """A picture before and after it got a palette, to compare and to zoom into. On paper it is its two images."""

    before: Image
    after: Image
    picture: str  # stands for the original; the zoom is kept while this stays the same
    size: tuple[int, int]  # the real width and height, which the images may fall short of
    close_ups: str  # the key under which the page serves the real pixels, or "" if it has no more to give
    shares: Mapping[str, float]  # each colour's share of the pixels, by its hex code
    pins: Sequence[str]  # the hex codes of the pinned colours


@dataclass(frozen=True)
class Buttons:
    cures: Sequence[Cure]
    label: str = ""
    chosen: int | None = None  # if the buttons are a choice, which of them is in force


@dataclass(frozen=True)
class Row:
    """Columns side by side, each a list of blocks. `widths` are relative."""

    columns: Sequence[Sequence["Block"]]
    widths: Sequence[float]


Block = Figure | Text | Table | Image | Wiper | Buttons | Row


def heading(text: str) -> Text:
    return Text(text, "heading")


def say(*sentences: object) -> Text:
    """What a result means. Empty sentences are left out."""
    return Text(joined(*sentences), "sentence")


def note(*sentences: object) -> Text:
    """Small print: what a picture is, or what was done to the data."""
    return Text(joined(*sentences), "note")


def hint(*sentences: object) -> Hint:
    return Hint(joined(*sentences), "note")


def formula(text: str) -> Text:
    return Text(text, "formula")


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> Table:
    return Table(list(map(formatted, header)), [list(map(formatted, row)) for row in rows])


def row(*columns: Sequence[Block], widths: Sequence[float] = ()) -> Row:
    return Row(columns, widths or [1] * len(columns))


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks in reading order, with those inside rows. A wiper gives its two images."""
    for block in blocks:
        if isinstance(block, Row):
            for column in block.columns:
                yield from flattened(column)
        elif isinstance(block, Wiper):
            yield from (block.before, block.after)
        else:
            yield block
