"""Quantization as clustering: pixels in colour space, grey levels, the palette, and what colours cost.

Marks here take the image's own colours, so each has an outline that shows on white and on black.
"""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lib.charts import curves
from lib.charts.base import COLOURS, INK, Figure, source, spec
from lib.data.images.writing import hex_codes, plain_png
from lib.i18n import N_, _
from lib.ml.quantization.colour_space import Pixels, to_points
from lib.ml.quantization.mapping import nearest
from lib.ml.quantization.oklab import from_oklab

SIDE = 280
_MARGIN = 2
_LEVELS = alt.Scale(domain=[0, 255], nice=False)
_TICKS = alt.Axis(values=[0, 64, 128, 192, 255], grid=True)


@dataclass(frozen=True)
class _Channel:
    """One axis of the chart of pixels."""

    title: str
    column: int  # of `to_points`
    unit: float  # how many of its steps make 1 on the axis
    ticks: tuple[float, ...]  # from one end of the axis to the other

    def of(self, colours: Pixels, space: str) -> NDArray[np.float64]:
        return to_points(colours[:, :3], space)[:, self.column] / self.unit

    @property
    def dot(self) -> float:
        """The length of one pixel of `_dots`."""
        return (self.ticks[-1] - self.ticks[0]) / 255


def _channels(plane: str, space: str) -> tuple[_Channel, _Channel]:
    """The two axes of a plane, such as "rb". They are equally long, since distances matter."""
    if space == "rgb":
        titles = {"r": N_("Red"), "g": N_("Green"), "b": N_("Blue")}
        known = {id: _Channel(title, at, 1, (0, 64, 128, 192, 255)) for at, (id, title) in enumerate(titles.items())}
    else:
        reach = 0.5 if "l" in plane else 0.32  # No colour of sRGB is further from grey along a or b.
        ticks = (-reach, -reach / 2, 0, reach / 2, reach)
        known = {
            "l": _Channel(N_("Lightness"), 0, 442, (0, 0.25, 0.5, 0.75, 1)),
            "a": _Channel(N_("a: green to red"), 1, 442, ticks),
            "b": _Channel(N_("b: blue to yellow"), 2, 442, ticks),
        }
    return known[plane[0]], known[plane[1]]


def _own_colour() -> alt.Fill:
    return alt.Fill("hex:N", scale=None)


def _entry_tips() -> list[alt.Tooltip]:
    return [alt.Tooltip("hex:N", title=_("Colour")), alt.Tooltip("share:Q", title=_("Share"), format=".2%")]


def _entries(palette: Pixels, shares: NDArray[np.float64], plane: str = "rg", space: str = "rgb") -> pd.DataFrame:
    """The entries in use, with their places on two channels."""
    x, y = (channel.of(palette, space) for channel in _channels(plane, space))
    return pd.DataFrame({"hex": hex_codes(palette), "share": shares, "x": x, "y": y})[shares > 0]


def colour_space(cloud: Pixels, palette: Pixels, shares: NDArray[np.float64], plane: str, space: str = "rgb") -> Figure:
    """Pixels on two channels, such as "rb", each in the colour of its nearest centre; and the centres."""
    x, y = (np.rint((one.of(cloud, space) - one.ticks[0]) / one.dot).astype(int) for one in _channels(plane, space))
    png = plain_png(_dots(x, y, palette[nearest(cloud, palette, space)]))
    pixels = pd.DataFrame({"url": ["data:image/png;base64," + base64.b64encode(png).decode()]})
    return Figure(_colour_space(plane, space), {"pixels": pixels, "centres": _entries(palette, shares, plane, space)})


def _dots(x: NDArray[np.intp], y: NDArray[np.intp], fills: Pixels) -> Pixels:
    """An RGBA picture of outlined dots, one pixel a level, which redraws far quicker than a mark for each."""
    raster = np.zeros((256 + 2 * _MARGIN, 256 + 2 * _MARGIN, 4), dtype=np.uint8)
    rows, columns = (255 - y + _MARGIN)[:, None], (x + _MARGIN)[:, None]
    down, across = np.mgrid[-_MARGIN : _MARGIN + 1, -_MARGIN : _MARGIN + 1].reshape(2, -1)
    disc, core = np.hypot(down, across) < 2.5, np.hypot(down, across) < 1.5
    raster[rows + down[disc], columns + across[disc]] = (*bytes.fromhex(INK[1:]), 90)
    raster[rows + down[core], columns + across[core]] = np.insert(fills[:, :3], 3, 255, axis=1)[:, None]
    return raster


@spec
def _colour_space(plane: str, space: str) -> alt.LayerChart:
    def along(channel: _Channel) -> dict[str, Any]:
        scale = alt.Scale(domain=[channel.ticks[0], channel.ticks[-1]], nice=False)
        axis = alt.Axis(values=list(channel.ticks), format=".2~f", grid=True)
        return {"title": _(channel.title), "scale": scale, "axis": axis}

    across, up = _channels(plane, space)
    x, y = alt.X("x:Q", **along(across)), alt.Y("y:Q", **along(up))
    margin = (_MARGIN + 0.5) * across.dot
    corners = (
        alt.XDatum(across.ticks[0] - margin),
        alt.X2Datum(across.ticks[-1] + margin),
        alt.YDatum(up.ticks[0] - margin),
        alt.Y2Datum(up.ticks[-1] + margin),
    )
    pixels = source("pixels").mark_image(aspect=False, aria=False).encode(*corners, url="url:N")
    centres = source("centres").mark_point(shape="diamond", size=220, opacity=1, stroke=INK, strokeWidth=2)
    chart = pixels + centres.encode(x, y, _own_colour(), tooltip=_entry_tips())
    # Distances matter, so the plot is square. The axes lie outside it, and it must be drawn SIDE wide.
    return chart.properties(width=SIDE, height=SIDE, autosize=alt.AutoSizeParams(type="pad"))


def grey_histogram(
    level_shares: NDArray[np.float64], palette: Pixels, shares: NDArray[np.float64], space: str = "rgb"
) -> Figure:
    """The share of pixels at each grey, the palette's levels, and the thresholds halfway between them in the space."""
    centres = _entries(palette, shares)
    # The entry that a see-through pixel gets depends on more than its grey, so it has no thresholds.
    levels = to_points(palette[(palette[:, 3:] == 255).all(axis=1), :3], space)
    middles = (levels[1:] + levels[:-1]) / 2
    halfway = (from_oklab(middles) if space == "oklab" else middles)[:, 0]
    greys = pd.DataFrame({"x": np.arange(256.0), "share": level_shares})
    return Figure(_grey_histogram(), {"greys": greys, "centres": centres, "thresholds": pd.DataFrame({"x": halfway})})


@spec
def _grey_histogram() -> alt.LayerChart:
    x = alt.X("x:Q", title=_("Grey level"), scale=_LEVELS, axis=_TICKS)
    y = alt.Y("share:Q", title=_("Share of the pixels"), axis=alt.Axis(format="~%"))
    greys = source("greys").mark_area(interpolate="step", color=COLOURS[0], opacity=0.6).encode(x, y)
    thresholds = source("thresholds").mark_rule(color=INK, strokeDash=[4, 3])
    centres = source("centres").mark_point(shape="diamond", size=220, opacity=1, stroke=INK, strokeWidth=2)
    level_tips = [alt.Tooltip("x:Q", title=_("Grey level")), *_entry_tips()]
    return alt.LayerChart(
        layer=[
            greys,
            thresholds.encode(x, tooltip=[alt.Tooltip("x:Q", title=_("Threshold"))]),
            centres.encode(x, alt.YDatum(0), _own_colour(), tooltip=level_tips),
        ],
        height=SIDE + 50,
    )


def palette_bars(palette: Pixels, shares: NDArray[np.float64]) -> Figure:
    """One row for each colour in use, commonest first: a swatch, its hex code and its share."""
    return Figure(_palette_bars(), {"entries": _entries(palette, shares).sort_values("share", ascending=False)})


@spec
def _palette_bars() -> alt.LayerChart:
    axis = alt.Axis(
        labelFont="monospace",
        labelPadding=30,
        labelOverlap=False,
        labelFlush=False,
        ticks=False,
        domain=False,
    )
    rows = source("entries").encode(alt.Y("hex:N", title=None, sort=None, axis=axis), tooltip=_entry_tips())
    x = alt.X("share:Q", axis=None)
    # A rare colour's bar is too short to show it.
    swatches = rows.mark_point(shape="square", size=230, opacity=1, stroke=INK, strokeWidth=0.6)
    bars = rows.mark_bar(stroke=INK, strokeWidth=0.6).encode(x, _own_colour())
    labels = rows.mark_text(align="left", dx=5, color=INK).encode(x, alt.Text("share:Q", format=".1%"))
    return alt.LayerChart(
        layer=[swatches.encode(alt.XValue(-15), _own_colour()), bars, labels],
        height=alt.Step(20),
        autosize=alt.AutoSizeParams(type="fit-x", contains="padding"),
    )


def against_colours(counts: Sequence[int], values: Sequence[float], chosen: tuple[int, float], title: str) -> Figure:
    """A score against the number of colours, with the chosen number marked. Infinite scores are left out."""
    scores = dict([chosen, *zip(counts, values, strict=True)])
    drawn = sorted(count for count, score in scores.items() if np.isfinite(score))
    marks = [(_("Chosen"), chosen[0])]
    return curves.curve(drawn, [scores[count] for count in drawn], (_("Colours"), title), marks=marks, log=bool(drawn))
