"""One palette and one way to build charts.

Building an Altair chart takes longer than most fits, and the browser updates a chart in place only while its
spec is unchanged. So a spec is built once, on named data sets with fixed field names; from run to run only the
data changes. Users' names appear as titles and values, never as field names.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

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
    whole = json.dumps({**sized, **figure.spec, "params": params, "config": config})
    # There is no window here, so the chart stands in for it.
    drawn = json.loads(whole.replace("windowSize()[0]", str(width)))
    svg = vl_convert.vegalite_to_svg({**drawn, "datasets": rows})
    return re.sub(r"[\x00-\x08\x0b-\x1f]", " ", svg)  # XML cannot hold these, and a user's names may.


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


def _with_inert_titles(part: Any) -> Any:
    """Vega fails on a title that is a JavaScript property, such as "constructor", or that ends in a backslash.

    An invisible character after every title prevents both.
    """
    if isinstance(part, list):
        return [_with_inert_titles(item) for item in part]
    if not isinstance(part, dict):
        return part
    return {
        key: f"{value}\u200b" if key == "title" and isinstance(value, str) and value else _with_inert_titles(value)
        for key, value in part.items()
    }


def spec(build: Callable[..., Any]) -> Callable[..., dict[str, Any]]:
    """Turn a function that builds an Altair chart from hashable arguments into one that returns its cached spec."""

    @lru_cache(maxsize=64)
    def built(code: str, *args: Any) -> dict[str, Any]:
        # Validation costs as much as building; the browser tests show that the specs are sound.
        made = _with_inert_titles(build(*args).to_dict(validate=False))
        return {"padding": PADDING, **made, "config": {"view": {"stroke": None}, "axis": AXES}}

    return lambda *args: built(language.get(), *args)
