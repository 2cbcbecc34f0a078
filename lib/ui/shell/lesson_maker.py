"""“Make a lesson from this screen”, at the foot of the sidebar."""

import streamlit as st

from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import layout, widgets
from lib.work import actions as do
from lib.work import draft


def offer() -> None:
    """Until the visitor has a lesson, this shows only beneath an open “More”."""
    drafts = draft.every(session.work())
    if not drafts and "more" not in layout.current().places:
        return
    with st.sidebar.container(key="lesson-maker"):
        widgets.button(_("Make a lesson from this screen"), do.KeepScreen(), key="make-lesson", icon=":material/add:")
        if drafts:
            widgets.link("course", _("Your course: {count} {count:lesson|lessons}", count=len(drafts)))
            titles = {one.topic: f"{number}. {one.title}" for number, one in enumerate(drafts, 1)}
            widgets.select(
                _("Or give this screen to a lesson"), titles, None, do.KeepScreen, placeholder=_("Choose a lesson")
            )
