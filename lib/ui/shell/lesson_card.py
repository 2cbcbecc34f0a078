"""The card at the top of a page, for a link that names a lesson or a step of the Learn tab."""

import streamlit as st

from lib import lessons
from lib.analysis.catalogue import PAGES
from lib.analysis.settings import Choice
from lib.data.courses import Lesson
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import answering, controls, layout, lesson_maker, teaching, widgets
from lib.ui.text import plain
from lib.work import actions as do


def heading(lesson: Lesson) -> str:
    return f"{lesson.number}. {lesson.title}"


def show(path: str) -> None:
    """A lesson's card stays while its links lead to other pages. Making a lesson is offered beneath an open “More”."""
    lesson = lessons.find(session.work().params)
    if lesson is None:
        controls.read(Choice(id="lesson", options={}))  # Gives the notice on an unknown one.
    if not teaching.show_step(path) and lesson:
        _card(lesson, path)
    if "more" in layout.current().places and path in PAGES:
        with st.sidebar:
            lesson_maker.offer(path)


def _card(lesson: Lesson, path: str) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="lesson"):
        first_line = " · ".join(filter(None, [f"**{plain(heading(lesson))}**", plain(lesson.question)]))
        st.markdown(f"{first_line}  \n{plain(lesson.attempt)}", width="stretch")
        if lesson.notice:
            with st.popover(_("What to notice")):
                st.markdown(plain(lesson.notice))
        if lesson.ask and path in PAGES:
            answering.offer(lesson)
        if path != lesson.path:
            widgets.link(lesson.path, _("Back to the lesson"), lesson.params)
        elif following := lessons.following(lesson):
            widgets.link(following.path, _("Next lesson"), following.params)
        else:
            _ending(lesson)
        widgets.button(_("Close"), do.Set({"lesson": None}), type="tertiary", key="close-lesson")


def _ending(lesson: Lesson) -> None:
    with st.popover(_("Finish")):
        st.markdown(plain(lessons.course_of(lesson).ending or _("That was the last lesson.")))
        widgets.link("table", _("Try a table of your own"))
        widgets.link("report", _("Open the report"))
        widgets.link("home", _("All lessons"))
