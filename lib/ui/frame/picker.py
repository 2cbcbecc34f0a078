"""The data picker and uploader, for any family of data: tables, images or ratings.

An upload lives in the visit and nowhere else. How it is read is part of the link.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from lib.analysis import catalogue
from lib.analysis.catalogue import PAGES
from lib.analysis.settings import Params
from lib.analysis.sources import UPLOAD
from lib.data import courses
from lib.data.files import File
from lib.errors import UserError
from lib.i18n import _
from lib.ui.frame import controls, layout, link
from lib.ui.frame.text import note
from lib.ui.runtime import internals, session
from lib.ui.runtime.compute import Stopped

# A larger file takes long enough to read that quick work goes first.
LARGE_BYTES = 300_000


@dataclass(frozen=True)
class Family:
    id: str  # the kind of data, as an analysis names it
    read: Callable[[File, Params], Any]  # what a file holds, when read as a link says
    upload_label: str
    upload_help: str

    def scoped(self, *scopes: str) -> set[str]:
        return catalogue.scoped(self.id, *scopes)


def read(file: File, reader: Callable[..., Any], *options: Any) -> Any:
    """Reading has the same progress, Cancel button and time budget as a fit."""
    return replace(layout.current().compute, slow=len(file.data) > LARGE_BYTES)(file.read, reader, *options)


def held(family: Family) -> File | None:
    """The last file that could be read."""
    return session.current().visit.files.get(family.id)


def refused(family: Family) -> File | None:
    """The last file offered, if it could not be read."""
    return session.current().visit.files.get(f"{family.id}/refused")


def offer(family: Family, file: File, changes: Mapping[str, object] | None = None) -> None:
    """Have the next run try this file, with these changes to how it is read. If that fails, all stays as it was."""
    visit = session.current().visit
    visit.files[f"{family.id}/offered"] = file
    st.session_state["reading-tried"] = changes


def withdraw(family: Family) -> None:
    """Give up on a file that was refused, or whose reading was stopped."""
    for role in ("offered", "refused"):
        session.current().visit.files.pop(f"{family.id}/{role}", None)


def link_opened(params: Params) -> None:
    """A link may give values for a file that is about to be uploaded."""
    st.session_state["opened-link"] = {} if "lesson" in params else params


def selection(family: Family, choice: str) -> dict[str, object]:
    """The changes to the link that select a sample or the upload."""
    withdraw(family)
    link_opened({})
    changes: dict[str, object] = {
        **dict.fromkeys(family.scoped("reading", "names", "units")),
        "data": choice,
        "file": None,
        "idea": None,
    }
    if choice == UPLOAD and (file := held(family)):
        changes |= {"file": file.name, **session.current().visit.topic("reading").get(family.id, {})}
    return changes


def pick(family: Family, samples: Mapping[str, str]) -> tuple[str, Any]:
    """Draws both widgets. `samples` maps ids to labels. Returns the chosen id and, for an upload, what it holds."""
    samples = {**courses.served().labels(family.id), **samples}
    with layout.current().places["data"]:
        list_place = st.container()
        uploader(family.id, _(family.upload_label), _(family.upload_help), partial(offer, family))
    _try_offered(family)
    file, default = held(family), PAGES[layout.current().path].analysis.sample
    choice = st.query_params.get("data", "").lower()
    choice = choice if choice in (*samples, UPLOAD) else default
    needed = st.query_params.get("file", file.name if file else "")
    missing = choice == UPLOAD and (file is None or file.name != needed)
    labels = {**({UPLOAD: _("Your file: {name}", name=file.name)} if file else {}), **samples}
    list_place.selectbox(
        _("Data"),
        list(labels),
        index=None if missing else 0,
        format_func=labels.__getitem__,
        placeholder=_("Choose data"),
        help=_("A sample to explore, or the file that you uploaded."),
        **controls.bound(
            f"data-{file.name if file else ''}",
            None if missing else choice,
            lambda new: selection(family, new or default),
        ),
    )
    if named := courses.served().data.get(choice):
        with list_place:
            note(named.credit)
    if missing:
        raise _file_wanted(family, needed)
    return choice, _read_held(family, file) if file and choice == UPLOAD else None


def uploader(role: str, label: str, help: str, take: Callable[[File], None]) -> None:
    """An uploader that hands each file to `take`, and is then empty again."""
    turn = st.session_state.get(f"turn/{role}", 0)
    key = f"uploader-{role}-{turn}"

    def uploaded() -> None:
        if hasattr(given := st.session_state[key], "getvalue"):  # A file that was taken already has no contents.
            take(File.of(given.name, given.getvalue()))
            internals.forget_upload(given)
            st.session_state[f"turn/{role}"] = turn + 1

    st.file_uploader(label, help=help, key=key, on_change=uploaded)


def _file_wanted(family: Family, name: str) -> UserError:
    if not held(family) and name and session.current().visit.topic("files").get(family.id) == name:
        return UserError(
            "The server no longer has “{name}”: it was restarted, or you were away for long. "
            "Upload the file again in the sidebar; everything else is kept.",
            name=name,
        )
    if name:
        return UserError(
            "This link needs the file “{name}”. Upload it in the sidebar; the settings are kept.", name=name
        )
    return UserError("This link needs a file of your own. Upload it in the sidebar; the settings are kept.")


def _read_held(family: Family, file: File) -> Any:
    reading = link.only(*family.scoped("reading"))
    try:
        value = family.read(file, reading)
    except UserError as problem:
        if not reading:
            raise
        notice = _("The file cannot be read as the link says, so it is read as detected. {reason}", reason=problem)
        layout.warn(notice)
        link.drop_at_next_write(*reading)
        value, reading = family.read(file, {}), {}
    session.current().visit.topic("reading")[family.id] = reading
    return value


def _changes_for(family: Family, file: File) -> dict[str, object]:
    """The changes to the link that select a newly uploaded file."""
    here, before = link.everything(), held(family)
    on_upload = here.get("data") == [UPLOAD]
    named = on_upload and here.get("file", [file.name]) == [file.name]
    replaces = on_upload and before is not None and here.get("file", [before.name]) == [before.name]
    changes: dict[str, object] = {"data": UPLOAD, "file": file.name, "lesson": None, "idea": None}
    if before and replaces and before.digest == file.digest:
        return changes
    if not named:
        changes |= dict.fromkeys(family.scoped("reading", "names"))
    if replaces or not named:
        opened = {} if replaces else st.session_state.get("opened-link", {})
        changes |= {name: None for name in family.scoped("units") if here.get(name) != opened.get(name)}
    return changes


def _try_offered(family: Family) -> None:
    visit = session.current().visit
    if (file := visit.files.get(f"{family.id}/offered")) is None:
        return
    tried, rereading = st.session_state.get("reading-tried"), file is held(family)
    changes = {**({} if rereading else _changes_for(family, file)), **(tried or {})}
    try:
        if tried is None:
            changes |= _unless_unreadable(family, file, link.with_changes(changes))
        family.read(file, link.with_changes(changes))
    except Stopped:
        return
    except UserError as problem:
        withdraw(family)
        if rereading:
            text = _("Nothing was changed. {reason}", reason=problem)
        else:
            visit.files[f"{family.id}/refused"] = file
            text = _("“{name}” could not be read. {reason}", name=file.name, reason=problem)
        layout.fail(text)
        return
    _keep(family, file)
    link.write(changes)
    st.rerun()


def _unless_unreadable(family: Family, file: File, params: Params) -> dict[str, None]:
    """The changes that drop the link's reading options, if they were for another file of the same name."""
    try:
        family.read(file, params)
    except UserError:
        return dict.fromkeys(family.scoped("reading"))
    return {}


def _keep(family: Family, file: File) -> None:
    visit, before = session.current().visit, held(family)
    if before and before.digest != file.digest:
        for remembered in visit.topic("links").values():
            if remembered.get("file") == [before.name]:
                for name in family.scoped("units"):
                    remembered.pop(name, None)
    withdraw(family)
    link_opened({})
    visit.files[family.id] = file
    visit.topic("files")[family.id] = file.name
