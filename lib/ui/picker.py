"""The data picker and uploader, for any family of data: tables, images or ratings.

An upload lives in the visitor's session and nowhere else. It follows them to the family's other pages.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lib.errors import UserError
from lib.i18n import _
from lib.ui import controls, link, run

UPLOAD = "upload"


@dataclass(frozen=True)
class Upload:
    """A file, and what was read from it: None if reading failed."""

    name: str
    data: bytes
    value: Any = None


@dataclass(frozen=True)
class Family:
    """Choosing other data resets the parameters `tied` to one data set, such as its columns, and those `in_units`.

    An upload keeps the latter, since a link may give them for the file to come. `own` names the choices besides an
    upload that follow the visitor from page to page.
    """

    id: str
    read: Callable[[bytes, str], Any]
    upload_label: str
    upload_help: str
    tied: Sequence[str] = ()
    in_units: Sequence[str] = ()
    own: Sequence[str] = ()


def upload(family: Family) -> Upload | None:
    """The last file that could be read."""
    return st.session_state.get(f"upload/{family.id}")


def refused(family: Family) -> Upload | None:
    """The last file offered, if it could not be read."""
    return st.session_state.get(f"refused/{family.id}")


def keep(family: Family, new: Upload) -> None:
    """Make this the visitor's upload, and select it."""
    st.session_state[f"upload/{family.id}"] = new
    st.session_state.pop(f"refused/{family.id}", None)
    # A link that waits for this file has its columns ready.
    wanted = st.query_params.get("data") == UPLOAD and st.query_params.get("file", new.name) == new.name
    link.write({**({} if wanted else dict.fromkeys(family.tied)), "data": UPLOAD, "file": new.name, "lesson": None})
    st.session_state[f"following/{family.id}"] = UPLOAD


def selection(family: Family, choice: str) -> dict[str, object]:
    """The changes to the link that select a sample or the upload."""
    st.session_state[f"following/{family.id}"] = choice if choice in (UPLOAD, *family.own) else None
    held = upload(family)
    return {
        **dict.fromkeys([*family.tied, *family.in_units]),
        "data": choice,
        "file": held.name if held and choice == UPLOAD else None,
    }


def pick(family: Family, samples: Mapping[str, str], default: str) -> str | Upload:
    """Draws both widgets. Returns the upload, or an id of `samples`, which maps ids to translated labels."""
    with run.slot("data"):
        list_place = st.container()
        _uploader(family)
    held, following = upload(family), st.session_state.get(f"following/{family.id}")
    if following and (run.current.get().arrived or "data" not in st.query_params):
        wanted = selection(family, following)
        if any(st.query_params.get(name) != wanted[name] for name in ("data", "file")):
            link.write(wanted)

    ids = [*samples, UPLOAD]
    choice = link.read("data", lambda text: ids[ids.index(text)], default)
    if choice in family.own:
        st.session_state[f"following/{family.id}"] = choice
    needed = st.query_params.get("file", held.name if held else "")
    missing = choice == UPLOAD and (held is None or held.name != needed)
    labels = {**({UPLOAD: _("Your file: {name}", name=held.name)} if held else {}), **samples}
    list_place.selectbox(
        _("Data"),
        list(labels),
        index=None if missing else 0,
        format_func=labels.__getitem__,
        placeholder=_("Choose data"),
        help=_("A sample to explore, or the file that you uploaded."),
        **controls.bound(
            f"data-{held.name if held else ''}",
            None if missing else choice,
            lambda new: selection(family, new or default),
        ),
    )
    if missing and needed:
        raise UserError(
            "This link needs the file “{name}”. Upload it in the sidebar; the settings are kept.", name=needed
        )
    if missing:
        raise UserError("This link needs a file of your own. Upload it in the sidebar; the settings are kept.")
    return held if held and choice == UPLOAD else choice


def _uploader(family: Family) -> None:
    turn = st.session_state.get(f"turn/{family.id}", 0)
    file = st.file_uploader(_(family.upload_label), help=_(family.upload_help), key=f"uploader-{family.id}-{turn}")
    if file is not None:
        offered = Upload(file.name, file.getvalue())
        try:
            with run.slot("status"), st.spinner(_("Reading the file…")):
                keep(family, Upload(offered.name, offered.data, family.read(offered.data, offered.name)))
        except UserError as problem:
            st.session_state[f"refused/{family.id}"] = offered
            st.session_state["upload-problem"] = (offered.name, problem.message)
        # Streamlit would hold every file of the visit. A new key gives an empty uploader for the next one.
        st.session_state[f"turn/{family.id}"] = turn + 1
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        st.rerun()
    if failure := st.session_state.pop("upload-problem", None):
        text = _("“{name}” could not be read. {reason}", name=failure[0], reason=failure[1])
        run.slot("status").error(run.plain(text))
