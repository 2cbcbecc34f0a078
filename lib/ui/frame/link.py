"""The address bar is the one store of settings, so a copied link restores the screen."""

import time
from collections.abc import Mapping

import streamlit as st

from lib.analysis.settings import Params, changed
from lib.ui.frame.text import plain

# For this long, a request may still carry a link that the server has changed since.
IN_FLIGHT_SECONDS = 5


def drop_at_next_write(*names: str) -> None:
    """Bad values stay in the link, with their notice, until the user changes something."""
    st.session_state.setdefault("bad-values", {}).update(only(*names))


def with_changes(changes: Mapping[str, object]) -> Params:
    """The link with these parameters set, and without its bad values."""
    bad = st.session_state.get("bad-values", {})
    return changed({name: values for name, values in everything().items() if values != bad.get(name)}, changes)


def write(changes: Mapping[str, object]) -> None:
    before, after = everything(), with_changes(changes)
    if after != before:
        now = time.monotonic()
        recent = [entry for entry in st.session_state.get("replaced-links", []) if now - entry[0] < IN_FLIGHT_SECONDS]
        st.session_state["replaced-links"] = [entry for entry in [*recent, (now, before)] if entry[1] != after]
        st.session_state["written-link"] = after
        st.query_params.from_dict(after)


def replace_settings(params: Mapping[str, object]) -> None:
    """Make these the link's only parameters, but for its language and its lesson."""
    write({**dict.fromkeys(everything()), **params, **only("lang", "lesson")})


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


def only(*names: str) -> Params:
    return {name: values for name, values in everything().items() if name in names}


def to(path: str, label: str, params: Mapping[str, object] | None = None) -> None:
    """A link to another page. Without `params` it is like the menu's, and brings back that page's settings.

    With them it keeps the lesson's card, but not that of a Learn step, which is about this page.
    """
    kept = only("lang", "lesson") if params else only("lang")
    st.page_link(
        f"pages/{path}.py",
        label=plain(label),
        icon=":material/arrow_forward:",
        query_params=changed(kept, {**(params or {}), "idea": None}),
    )
