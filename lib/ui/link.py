"""The address bar is the one store of settings, so a copied link restores the screen."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import numpy as np
import streamlit as st

from lib.i18n import _
from lib.settings import as_text
from lib.ui import run

T = TypeVar("T")
MOST_POSITIONS = 30


def read(name: str, parse: Callable[[str], T], default: T) -> T:
    """The parameter's value. A bad one gives the default and a notice."""
    text = st.query_params.get(name)
    if text is None:
        return default
    try:
        return parse(text)
    except ValueError:
        reject(name, text)
        return default


def reject(name: str, text: str) -> None:
    notice = _("“{value}” is not a possible value of {name}, so the default is used.", value=text[:60], name=name)
    run.slot("status").warning(run.plain(notice))
    write({name: None})


def write(changes: Mapping[str, object]) -> None:
    """Set parameters. A list repeats its parameter, and None goes back to the default."""
    params: dict[str, str | list[str]] = dict(everything())
    for name, value in changes.items():
        if value is None:
            params.pop(name, None)
        else:
            params[name] = _texts(value)
    if params != everything():
        st.query_params.from_dict(params)


def everything() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def only(*names: str) -> dict[str, list[str]]:
    """Those of the current parameters that a link to another page should carry."""
    return {name: values for name, values in everything().items() if name in names}


def to(path: str, label: str, params: Mapping[str, object]) -> None:
    """A link to another page with settings. It keeps the visit, and so the upload."""
    query = {name: _texts(value) for name, value in params.items()} | only("lang")
    st.page_link(f"pages/{path}.py", label=run.plain(label), icon=":material/arrow_forward:", query_params=query)


def _texts(value: object) -> list[str]:
    return [as_text(item) for item in value] if isinstance(value, list) else [as_text(value)]


def positions(name: str) -> np.ndarray:
    """Places on a chart (n, 2), each written as `name=x,y`."""
    texts = st.query_params.get_all(name)[:MOST_POSITIONS]
    try:
        found = np.array([[float(part) for part in text.split(",")] for text in texts]).reshape(len(texts), 2)
    except ValueError:
        found = np.array([[np.nan]])
    if (np.abs(found) < 1e100).all():
        return found
    reject(name, " ".join(texts))
    return np.empty((0, 2))


def write_positions(name: str, places: Iterable[Iterable[float]], **more: object) -> None:
    write(
        {
            name: [",".join(f"{value:.6g}" for value in place) for place in places][-MOST_POSITIONS:] or None,
            **more,
        }
    )
