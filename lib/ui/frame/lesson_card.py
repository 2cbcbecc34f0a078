"""The lesson at the top of a page, for a link that names one."""

import streamlit as st

from lib import lessons
from lib.analysis.settings import Choice
from lib.i18n import _
from lib.ui.frame import controls, link
from lib.ui.frame.text import plain


def heading(lesson: lessons.Lesson) -> str:
    return f"{lesson.number}. {_(lesson.title)}"


def show(path: str) -> None:
    every = lessons.load()
    here = {lesson.id: lesson for lesson in every if lesson.path == path}
    lesson = here.get(controls.read(Choice(id="lesson", options=dict.fromkeys(here, ""))))
    if lesson is None:
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="lesson"):
        st.markdown(
            f"**{plain(heading(lesson))}** · {plain(_(lesson.question))}  \n{plain(_(lesson.attempt))}",
            width="stretch",
        )
        with st.popover(_("What to notice")):
            st.markdown(plain(_(lesson.notice)))
        if following := every[lesson.number : lesson.number + 1]:
            link.to(following[0].path, _("Next lesson"), following[0].params)
        st.button(_("Close"), type="tertiary", key="close-lesson", on_click=link.write, args=({"lesson": None},))
