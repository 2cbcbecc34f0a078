"""The data picker and uploader, for any kind of data: tables, images or ratings."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from lib.analysis import own_data
from lib.analysis.form import Form
from lib.analysis.sources import UPLOAD
from lib.data import courses
from lib.data.files import File
from lib.errors import UserError
from lib.i18n import _, in_language, language
from lib.ui.runtime import session, uploads
from lib.ui.runtime.compute import InWorkers, Stopped
from lib.ui.shell import controls, layout, widgets
from lib.ui.text import note
from lib.work import actions as do
from lib.work import carrying, stored
from lib.work.change import change
from lib.work.state import Screen, file_name, kind_of, last

T = TypeVar("T")

# A larger file takes long enough to read that quick work goes first.
LARGE_BYTES = 300_000


def reader(*files: File) -> InWorkers:
    """Reading has the same progress, Cancel button and time budget as a fit."""
    return replace(layout.current().compute, slow=any(len(file.data) > LARGE_BYTES for file in files))


def opened(screen: Screen) -> tuple[Form, dict[str, File]]:
    """The form that reads a screen's files, and by role those of them that the server has."""
    held = session.current().visit.files
    files = {role: held[digest] for role, digest in screen.files.items() if digest in held}
    return Form(screen.params, reader(*files.values())), files


def pick(label: str, help: str, samples: Mapping[str, str]) -> tuple[str, Any]:
    """Draws the list and the uploader. `samples` are labels by id. Returns the chosen id, and an upload's data."""
    visit = session.current().visit
    work, kind = visit.work, kind_of(visit.work.path)
    samples = {**courses.served().labels(kind), **samples}
    with layout.current().places["data"]:
        list_place = st.container()
        offer(kind, label, help)
    finish(kind, _readable)
    file, choice = visit.file(kind), last(work.params, "data").lower()
    choice = choice if choice in (*samples, UPLOAD) else Screen(work.path).data
    is_missing = choice == UPLOAD and not (file and kind in work.screen.files)

    def choose(new: str | None) -> do.Set:
        visit.withdraw(kind)
        return do.Set({"data": new, "file": file.name} if file and new == UPLOAD else {"data": new})

    with list_place:
        labels = {**({UPLOAD: _("Your file: {name}", name=file.name)} if file else {}), **samples}
        why = _("A sample to explore, or the file that you uploaded.")
        widgets.select(
            _("Data"), labels, None if is_missing else choice, choose, help=why, placeholder=_("Choose data")
        )
        if named := courses.served().data.get(choice):
            note(named.credit)
    if is_missing:
        raise _file_wanted(work.screen, kind)
    if choice != UPLOAD:
        return choice, None
    form, files = opened(work.screen)
    form.show = controls.draw_in_place
    data = own_data.read_somehow(kind, form, files)
    controls.give_notices(form)
    return choice, data


def offer(role: str, label: str, help: str) -> None:
    """An uploader whose file is only an attempt, until `finish` has read it."""
    visit = session.current().visit
    widgets.uploader(role, label, help, lambda file: visit.attempt(do.UseFile(role, file.digest), file))


def companion(role: str, label: str, help: str) -> File | None:
    """An uploader whose file is used as it comes. Returns the file in this role."""
    visit = session.current().visit
    widgets.uploader(role, label, help, lambda file: visit.use(role, file))
    return in_role(role)


def in_role(role: str) -> File | None:
    """Names the file in this role, and returns it if the server has it."""
    visit = session.current().visit
    if file := visit.file(role):
        note(_("Your file: {name}", name=file.name))
    elif role in visit.work.files:
        note(gone(visit.work.files[role]))
    return file


def finish(role: str, check: Callable[[do.UseFile], do.Action]) -> None:
    """Carry out the attempt in this role, if any, as `check` gives it back. If that raises, all stays as it was."""
    visit = session.current().visit
    if not (attempt := visit.attempts.get(role)):
        return
    try:
        if attempt.digest and attempt.digest not in visit.files:
            raise gone(attempt.digest)
        wanted = stored.needed(change(visit.work, attempt))
        if sum(len(file.data) for file in visit.files.values() if file.digest in wanted) > uploads.AWAY_BYTES:
            raise UserError("There is no room to keep this data too. Remove the pins of another file first.")
        action = check(attempt)
    except Stopped:
        return
    except UserError as problem:
        visit.withdraw(role)
        if attempt.digest in (None, visit.work.files.get(role)):
            visit.problem = _("Nothing was changed. {reason}", reason=problem)
        else:
            name, visit.refused[role] = file_name(attempt.digest or ""), attempt
            visit.problem = _("“{name}” could not be read. {reason}", name=name, reason=problem)
    else:
        visit.act(action)
        visit.withdraw(role)
    st.rerun()


def unpack(attempt: do.UseFile, read: Callable[[File], tuple[T, list[File]]]) -> T:
    """Read an uploaded zip. The visit keeps the files that were in it, and the rest is returned."""
    visit = session.current().visit
    file = visit.files[attempt.digest or ""]
    contents, files = reader(file)(in_language, language.get(), read, file)
    visit.files |= {one.digest: one for one in files}
    return contents


def data_after(action: do.Action) -> Any:
    """The upload's data as it would be after this action."""
    screen = change(session.work(), action).screen
    return own_data.read(kind_of(screen.path), *opened(screen))


def _readable(attempt: do.UseFile) -> do.Action:
    """The link's reading options go, if they were for another file of the same name."""
    try:
        data_after(attempt)
    except UserError:
        if attempt.changes:
            raise
        attempt = replace(attempt, changes=dict.fromkeys(carrying.scoped(attempt.role, "reading")))
        data_after(attempt)
    return attempt


def gone(digest: str) -> UserError:
    return UserError(
        "The server no longer has “{name}”: it was restarted, or you were away for a long time. Upload the file again"
        " in the sidebar; everything else is kept.",
        name=file_name(digest),
    )


def _file_wanted(screen: Screen, kind: str) -> UserError:
    if kind in screen.files:
        return gone(screen.files[kind])
    if name := last(screen.params, "file"):
        return UserError(
            "This link needs the file “{name}”. Upload it in the sidebar; the settings are kept.", name=name
        )
    return UserError("This link needs a file of your own. Upload it in the sidebar; the settings are kept.")
