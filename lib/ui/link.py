"""The address bar is the one store of settings, so a copied link restores the screen."""

import time
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import numpy as np
import streamlit as st

from lib.i18n import _
from lib.settings import as_text
from lib.ui import run

T = TypeVar("T")
Params = dict[str, list[str]]
MOST_POSITIONS = 30
# For this long, a request may still carry a link that the server has changed since.
IN_FLIGHT_SECONDS = 5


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
    drop_at_next_write(name)


def drop_at_next_write(*names: str) -> None:
    """Bad values stay in the link, with their notice, until the user changes something."""
    st.session_state.setdefault("bad-values", {}).update(only(*names))


def changed(changes: Mapping[str, object]) -> Params:
    """The link with these parameters set. A list repeats its parameter, and None goes back to the default."""
    bad = st.session_state.get("bad-values", {})
    params = {name: values for name, values in everything().items() if values != bad.get(name)}
    for name, value in changes.items():
        if value is None:
            params.pop(name, None)
        else:
            params[name] = _texts(value)
    return params


def write(changes: Mapping[str, object]) -> None:
    before, after = everything(), changed(changes)
    if after != before:
        now = time.monotonic()
        recent = [entry for entry in st.session_state.get("replaced-links", []) if now - entry[0] < IN_FLIGHT_SECONDS]
        st.session_state["replaced-links"] = [entry for entry in [*recent, (now, before)] if entry[1] != after]
        st.session_state["written-link"] = after
        st.query_params.from_dict(after)


def everything() -> Params:
    """The link. A request that left the browser before our last change reached it does not undo that change."""
    given = {name: st.query_params.get_all(name) for name in st.query_params}
    for when, replaced in st.session_state.get("replaced-links", []):
        if given == replaced and time.monotonic() - when < IN_FLIGHT_SECONDS:
            st.query_params.from_dict(st.session_state["written-link"])
            return dict(st.session_state["written-link"])
    return given


def trust_address() -> None:
    """The user has gone somewhere on purpose, so the address counts even if it is one that we have just replaced."""
    st.session_state.pop("replaced-links", None)
    st.session_state.pop("bad-values", None)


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
