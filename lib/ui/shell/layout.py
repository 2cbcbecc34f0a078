"""Where things go on the page that is being drawn."""

from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from urllib.parse import urljoin

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.ui.runtime.compute import InWorkers
from lib.ui.text import plain


@dataclass(frozen=True)
class Layout:
    # Containers that keep their position from run to run, so that charts update in place. They are "status", "strip",
    # "head", "tabs", "data" and "main", and the folds "columns" and "more" while those are open.
    # While presenting, "of the tab" takes the controls that would stand above the picture.
    places: Mapping[str, DeltaGenerator]
    compute: InWorkers  # for the visitor's own data
    said: list[object] = field(default_factory=list)  # the warnings and errors of this run


_current: ContextVar[Layout] = ContextVar("layout")
use = _current.set


def current() -> Layout:
    return _current.get()


def server() -> str:
    """The address of this page, without its last part."""
    return urljoin(st.context.url or "", ".").rstrip("/.")


def warn(text: object) -> None:
    current().said.append(text)
    current().places["status"].warning(plain(text))


def fail(text: object) -> None:
    current().said.append(text)
    current().places["status"].error(plain(text))
