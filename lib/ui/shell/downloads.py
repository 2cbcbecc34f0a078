"""Download buttons. A press runs the page again, so the file is made from the screen as every edit has left it."""

import base64
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from lib.errors import UserError
from lib.export import spreadsheets
from lib.i18n import _, in_language, language
from lib.ui.runtime import session
from lib.ui.runtime.compute import Stopped
from lib.ui.shell import layout
from lib.ui.stage import component
from lib.work.state import Screen, last

# A message to the browser may have 200 MB, so a file goes in pieces.
PIECE_BYTES = 24 * 2**20


@dataclass
class Press:
    """A press of a button whose work may outlast a run."""

    screen: Screen
    id: str = field(default_factory=lambda: uuid4().hex)
    stopped_at: Screen | None = None
    data: bytes | None = None  # the file, once it is made
    sent: int = 0  # how much of that the browser has
    done: bool = False

    def received(self, id: str, count: int) -> None:
        if id == self.id and self.data is not None:
            self.sent, self.done = count, count >= len(self.data)

    def is_outdated(self, now: Screen) -> bool:
        """Whether the user has left its tab, or has stopped it and then changed a setting."""
        left = (now.path, last(now.params, "tab")) != (self.screen.path, last(self.screen.params, "tab"))
        return self.done or left or self.stopped_at not in (None, now)


def pressed(label: str, id: str, work: Callable[[Press], object], **more: Any) -> Press | None:
    """Draws a button. After a press, each run calls `work`, until that has made a file or marked the press as done."""
    visit, key = session.current().visit, f"press-{zlib.crc32(id.encode(errors='replace'))}"
    st.button(label, key=key, on_click=lambda: visit.presses.update({key: Press(visit.work.screen)}), **more)
    if (press := visit.presses.get(key)) and press.data is None:
        try:
            work(press)
        except Stopped:
            press.stopped_at = visit.work.screen
        except UserError as problem:
            press.done = True
            layout.warn(problem)
    return press


def button(label: str, make: Callable[[], bytes], name: str, id: str = "", **more: Any) -> None:
    """A button whose file is only made when it is pressed. `make` should leave long work to `compute`.

    Buttons are told apart by the file's name or, where that changes with the settings, by `id`.
    """
    press = pressed(label, id or name, lambda press: setattr(press, "data", make()), icon=":material/download:", **more)
    if press and press.data is not None:
        piece = base64.b64encode(press.data[press.sent : press.sent + PIECE_BYTES]).decode()
        data = {"id": press.id, "name": name, "size": len(press.data), "start": press.sent, "base64": piece}
        with st.container(key=f"unseen-{press.id}"):
            component.mount("download", data, f"file-{press.id}")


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
