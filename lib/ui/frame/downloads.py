"""Download buttons. A press runs the page again, so the file is made from the screen as every edit has left it."""

import base64
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import uuid4

import pandas as pd
import streamlit as st

from lib.export import spreadsheets
from lib.i18n import _, in_language, language
from lib.ui.frame import layout, link
from lib.ui.runtime.compute import Stopped
from lib.ui.stage import component


@dataclass
class Request:
    """A press that has not led to a saved file yet."""

    button: str
    place: tuple[str, list[str] | None]  # the page and its open tab
    id: str = field(default_factory=lambda: uuid4().hex)
    stopped_at: dict[str, list[str]] | None = None  # the link under which making the file was stopped


def _requests() -> list[Request]:
    return st.session_state.setdefault("downloads", [])


def _place(path: str) -> tuple[str, list[str] | None]:
    return path, link.everything().get("tab")


def drop_outdated(path: str) -> None:
    """Forget a press once the user has left its tab, or has stopped it and then changed a setting."""
    here = link.everything()
    _requests()[:] = [r for r in _requests() if r.place == _place(path) and r.stopped_at in (None, here)]


def saved(id: str) -> None:
    _requests()[:] = [request for request in _requests() if request.id != id]


def button(label: str, make: Callable[[], bytes], name: str, id: str = "") -> None:
    """A button whose file is only made when it is pressed. `make` should leave long work to `compute`.

    Buttons are told apart by the file's name or, where that changes with the settings, by `id`.
    """
    path = layout.current().path
    key = f"download-{zlib.crc32((id or name).encode())}"

    def ask() -> None:
        _requests()[:] = [*(request for request in _requests() if request.button != key), Request(key, _place(path))]

    st.button(label, key=key, icon=":material/download:", on_click=ask)
    for request in [request for request in _requests() if request.button == key]:
        try:
            data = base64.b64encode(make()).decode()
        except Stopped:
            request.stopped_at = link.everything()
            continue
        with st.container(key=f"unseen-{key}"):
            component.mount("download", {"id": request.id, "name": name, "base64": data}, f"file-{key}")


def table_buttons(
    make: Callable[[], pd.DataFrame],
    stem: str,
    notes: Sequence[str] = (),
    sheets: Callable[[], Mapping[str, pd.DataFrame]] = dict,
) -> None:
    """The notes and the further `sheets` go only in the workbook."""
    compute = layout.current().compute

    def workbook() -> bytes:
        return compute(in_language, language.get(), spreadsheets.to_xlsx, make(), notes, sheets())

    with st.container(horizontal=True):
        button(_("Download CSV"), lambda: compute(spreadsheets.to_csv, make()), f"{stem}.csv")
        button(_("Download Excel"), workbook, f"{stem}.xlsx")
