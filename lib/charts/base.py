"""One palette and one way to build charts.

Building an Altair chart takes longer than most fits, and the browser updates a chart in place only while its
spec is unchanged. So a spec is built once, on named data sets with fixed field names; from run to run only the
data changes. Users' names appear as titles and values, never as field names.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa
from cachetools import TTLCache
from numpy.typing import ArrayLike

from lib.i18n import language

P = ParamSpec("P")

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
# From the position of a click, in the units of the axes, to the changes that it makes to the link.
Click = Callable[[float, float], Mapping[str, object]]


@dataclass(frozen=True)
class Key:
    """One entry of a legend."""

    glyph: str
    colour: str
    label: str


@dataclass(frozen=True, eq=False)
class Figure:
    """A Vega-Lite spec and its named data sets. The legend is text beside it, so it can change and wrap freely."""

    spec: Mapping[str, Any]
    data: Mapping[str, pd.DataFrame | pa.Table]
    legend: Sequence[Key] = ()
    click: Click | None = None


def as_svg(figure: Figure, width: int = 640) -> str:
    """The chart as a picture, drawn without a browser."""
    import vl_convert  # It holds a JavaScript engine, which only this needs.

    rows = {name: pa.table(data).to_pylist() for name, data in figure.data.items()}
    return vl_convert.vegalite_to_svg({"width": width, **figure.spec, "datasets": rows})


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


def reacting(parameter: Any, *rules: tuple[Any, str]) -> dict[str, Any]:
    """A variable that takes the value of an expression on each event. List it in `usermeta["reacting"]`.

    Vega-Lite hands such rules on to Vega, but its schema, and so Altair's `add_params`, does not know them.
    """
    return {
        **parameter.param.to_dict(),
        "on": [{"events": events, "update": update} for events, update in rules],
    }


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


def spec(build: Callable[P, Any]) -> Callable[P, dict[str, Any]]:
    """Turn a function that builds an Altair chart from hashable arguments into one that returns its cached spec."""
    built: TTLCache[Any, dict[str, Any]] = TTLCache(maxsize=64, ttl=600)
    lock = threading.Lock()

    @wraps(build)
    def cached(*args: P.args, **kwargs: P.kwargs) -> dict[str, Any]:
        key = (language.get(), args, tuple(kwargs.items()))
        with lock:
            if (result := built.get(key)) is None:
                # Validation costs as much as building; the browser tests show that the specs are sound.
                result = built[key] = _with_inert_titles(build(*args, **kwargs).to_dict(validate=False))
                result["config"] = {**result.get("config", {}), "view": {}, "axis": AXES}
                result.setdefault("padding", {"left": 2, "top": 4, "right": 4, "bottom": 1})
                if variables := result.get("usermeta", {}).pop("reacting", None):
                    result["params"] = [*result.get("params", []), *variables]
            return result

    return cached
