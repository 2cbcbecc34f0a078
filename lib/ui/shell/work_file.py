"""The work as a whole: saving it, opening it, and starting afresh."""

import streamlit as st

from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import downloads, layout, picker, widgets
from lib.ui.text import note, plain
from lib.work import actions as do
from lib.work import pins, stored
from lib.work.state import Work, file_name

ROLE = "work"


def offer_saving() -> None:
    visit = session.current().visit

    def make() -> bytes:
        if lost := sorted(map(file_name, stored.needed(visit.work) - visit.files.keys())):
            layout.warn(_("The work file lacks “{name}”, which the server no longer has.", name="”, “".join(lost)))
        return picker.reader(*visit.files.values())(stored.to_file, visit.work, visit.files)

    why = _("One file with your uploads, settings, pins and notes. Open it on the home page.")
    downloads.button(_("Save work"), make, f"work{stored.SUFFIX}", help=why, type="tertiary")


def offer_opening() -> None:
    """Where there is work already, a file replaces it only once the user has agreed."""
    visit = session.current().visit
    with st.popover(_("Open saved work"), icon=":material/folder_open:", type="tertiary"):
        picker.offer(ROLE, _("Work file"), _("The .fitscope file that “Save work” gave you. Opening it runs no code."))
    if (attempt := visit.attempts.get(ROLE)) and not (visit.work.is_empty or attempt.changes):
        name = file_name(attempt.digest or "")
        with layout.current().places["status"].container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(plain(_("Opening “{name}” replaces the work in this browser.", name=name)), width="stretch")
            agreed = do.UseFile(ROLE, attempt.digest, {"agreed": True})
            st.button(_("Replace my work"), on_click=visit.attempt, args=(agreed,))
            st.button(_("Keep my work"), on_click=visit.withdraw, args=(ROLE,))
    else:
        picker.finish(ROLE, lambda attempt: do.Replace(picker.unpack(attempt, stored.from_file)))


def show_earlier() -> None:
    work = session.work()
    if work.is_empty:
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        count = len(pins.every(work))
        with st.container(gap=None):
            st.markdown(f"**{_('Your earlier work is here.')}**")
            note(count and _("Pins: {count}.", count=count), _("This browser keeps it until you start afresh."))
        if count:
            widgets.link("report", _("Open the report"))
        why = _("Removes all pins, notes, names, answers and drawings from this browser, as for a shared computer.")
        widgets.button(_("Start afresh"), do.Replace(Work()), help=why)
