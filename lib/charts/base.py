"""One palette and one way to build charts.

Building an Altair chart takes longer than most fits, and the browser updates a chart in place only while its
spec is unchanged. So a spec is built once, on named data sets with fixed field names; from run to run only the
data changes. Users' names appear as titles and values, never as field names.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from lib.charts.texts import drawable, inert_title, stand_ins, with_texts
from lib.i18n import language

# Okabe and Ito's colours, then some of Paul Tol's: distinct with colour blindness, on white and on black.
COLOURS = (
    "#1f83c4",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#999933",
    "#8866cc",
    "#aa4466",
    "#44aa99",
)
# Seven shapes against ten colours: a pair comes again only after seventy groups.
SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-right")
INK = "#737c88"
NOISE = "#98a0aa"
ALERT = "#e0393e"
# Text in the theme's own colour. Only a chart drawn as SVG can inherit it.
TEXT, AS_SVG = "currentColor", {"embedOptions": {"renderer": "svg"}}
# Hundreds of marks are redrawn a quarter sooner on a canvas.
AS_CANVAS = {"embedOptions": {"renderer": "canvas"}}
HEIGHT = 425
AXES = {"labelPadding": 5, "titlePadding": 6}
PAPER_AXES = {"labelFontSize": 12, "titleFontSize": 13, "titleFontWeight": "normal", "gridColor": "#e4e6e8"}
PADDING = {"left": 2, "top": 4, "right": 6, "bottom": 1}


@dataclass(frozen=True)
class Key:
    """One entry of a legend."""

    glyph: str
    colour: str
    label: str
    on_paper: str = ""  # the label for a report, if the other asks for a gesture


@dataclass(frozen=True, eq=False)
class Figure:
    """A chart, with all that changes from one result to the next kept apart from its spec."""

    spec: Mapping[str, Any]  # Vega-Lite
    data: Mapping[str, pd.DataFrame | pa.Table]  # the spec's named data sets
    legend: Sequence[Key] = ()  # text beside the chart, so that it can change and wrap freely
    signals: Mapping[str, Any] = field(default_factory=dict)  # the values of the spec's variables
    axes: tuple[str, ...] = ()  # the titles of a scatter chart's axes
    gestures: Mapping[str, Any] = field(default_factory=dict)  # see `analysis.gestures`
    captions: Sequence[str] = ()  # for a film, one for each frame


def as_svg(figure: Figure, width: int = 640) -> str:
    """The chart as a picture, drawn without a browser."""
    import vl_convert  # It holds a JavaScript engine, which only this needs.

    rows = {name: pa.table(data).to_pylist() for name, data in figure.data.items()}
    params = [
        {**param, "value": figure.signals[param["name"]]} if param["name"] in figure.signals else param
        for param in figure.spec.get("params", [])
    ]
    # Without the labels for screen readers, the picture holds no more of the data than it shows.
    config = {**figure.spec.get("config", {}), "aria": False, "axis": {**AXES, **PAPER_AXES}}
    sized = {} if "width" in figure.spec else {"width": width, "autosize": {"type": "fit", "contains": "padding"}}
    whole = {**sized, **figure.spec, "params": params, "config": config, "datasets": rows}

    def for_paper(key: str, text: str) -> str:
        # There is no window here, so the chart stands in for it.
        return text.replace("windowSize()[0]", str(width)) if key == "expr" else drawable(text)

    drawn = json.dumps(with_texts(whole, for_paper), ensure_ascii=False)
    swaps = stand_ins(drawn)
    svg = vl_convert.vegalite_to_svg(json.loads(drawn.translate(swaps)))
    return svg.translate({stand_in: code for code, stand_in in swaps.items() if stand_in != 0xFFFD})


def colours(groups: ArrayLike) -> np.ndarray:
    """The colour of each class or cluster number; -1 is noise."""
    numbers = np.asarray(groups, dtype=int)
    return np.where(numbers < 0, NOISE, np.array(COLOURS)[numbers % len(COLOURS)])


def shapes(groups: ArrayLike) -> np.ndarray:
    return np.array(SHAPES)[np.maximum(np.asarray(groups, dtype=int), 0) % len(SHAPES)]


def glyph(group: int) -> str:
    """The character that looks like the group's shape."""
    return "●■▲◆▼✚►"[group % len(SHAPES)]


def data_set(**columns: ArrayLike) -> pa.Table:
    """A data set. Each column is one value, or one for each row. A DataFrame would take as long to send as a fit."""
    filled = np.broadcast_arrays(*map(np.atleast_1d, columns.values()))
    return pa.table({name: pa.array(values, from_pandas=True) for name, values in zip(columns, filled, strict=True)})


def source(name: str) -> alt.Chart:
    """A chart on one of the figure's named data sets."""
    return alt.Chart(alt.NamedData(name))


def spec(build: Callable[..., Any]) -> Callable[..., dict[str, Any]]:
    """Turn a function that builds an Altair chart from hashable arguments into one that returns its cached spec."""

    @lru_cache(maxsize=64)
    def built(code: str, *args: Any) -> dict[str, Any]:
        # Validation costs as much as building; the browser tests show that the specs are sound.
        made = build(*args).to_dict(validate=False)
        made = with_texts(made, lambda key, text: inert_title(text) if key == "title" else text)
        return {"padding": PADDING, **made, "config": {"view": {"stroke": None}, "axis": AXES}}

    return lambda *args: built(language.get(), *args)
