"""The card at the top of a page, for a link that names a lesson or a step of the Learn tab."""

from html import escape

import streamlit as st

from lib import lessons
from lib.analysis.catalogue import PAGES
from lib.analysis.settings import Choice
from lib.data.courses import Lesson
from lib.export.rich_text import as_html
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import answering, controls, lesson_maker, teaching, widgets
from lib.work import actions as do


def heading(lesson: Lesson) -> str:
    return f"{lesson.number}. {lesson.title}"


def show(path: str) -> None:
    """A lesson's card stays while its links lead to other pages."""
    lesson = lessons.find(session.work().params)
    if lesson is None:
        controls.read(Choice(id="lesson", options={}))  # Gives the notice on an unknown one.
    if not teaching.show_step(path) and lesson:
        _card(lesson, path)
    if path in PAGES:
        lesson_maker.offer()


def _card(lesson: Lesson, path: str) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="lesson"):
        with st.container(key="lesson-text"):
            texts = "".join(as_html(text, lesson.is_markdown) for text in (lesson.question, lesson.attempt))
            widgets.rich(f"<h2>{escape(heading(lesson))}</h2>{texts}", "lesson")
        if lesson.notice:
            with st.popover(_("What to notice")):
                widgets.rich(as_html(lesson.notice, lesson.is_markdown), "notice")
        if lesson.ask and path in PAGES:
            answering.offer(lesson)
        if path != lesson.path:
            widgets.link(lesson.path, _("Back to the lesson"), lesson.params)
        else:
            _ways_on(lesson)
        widgets.button(
            _("Close"), do.Set({"lesson": None}), type="tertiary", key="close-lesson", icon=":material/close:"
        )


def _ways_on(lesson: Lesson) -> None:
    if previous := lessons.following(lesson, -1):
        with st.container(key="previous-lesson", width="content"):
            widgets.link(previous.path, _("Previous"), previous.params, icon="arrow_back")
    if following := lessons.following(lesson):
        widgets.link(following.path, _("Next lesson"), following.params)
        return
    with st.popover(_("Finish")):
        ending = lessons.course_of(lesson).ending or _("That was the last lesson.")
        widgets.rich(as_html(ending, lesson.is_markdown), "ending")
        widgets.link("table", _("Try a table of your own"))
        widgets.link("report", _("Open the report"))
        widgets.link("home", _("All lessons"))
