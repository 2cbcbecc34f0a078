"""The card at the top of a page, for a link that names a lesson or a step of the Learn tab."""

import streamlit as st

from lib import lessons
from lib.analysis.catalogue import PAGES
from lib.analysis.settings import Choice
from lib.data.courses import Lesson
from lib.i18n import _
from lib.ui.frame import controls, layout, lesson_maker, link, teaching
from lib.ui.frame.text import note, plain
from lib.ui.report import pins

ANSWER_CHARACTERS = 4000


def heading(lesson: Lesson) -> str:
    return f"{lesson.number}. {lesson.title}"


def show(path: str) -> None:
    """A lesson's card stays while its links lead to other pages. Making a lesson is offered beneath an open “More”."""
    lesson = lessons.find(link.everything())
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
            _questions(lesson)
        if path != lesson.path:
            link.to(lesson.path, _("Back to the lesson"), lesson.params)
        elif following := lessons.following(lesson):
            link.to(following.path, _("Next lesson"), following.params)
        else:
            _ending(lesson)
        st.button(_("Close"), type="tertiary", key="close-lesson", on_click=link.write, args=({"lesson": None},))


def _questions(lesson: Lesson) -> None:
    with st.popover(_("Answer"), key="lesson-answers"):
        for number, question in enumerate(lesson.ask):
            _answer_box(question, f"answer-{lesson.id}-{number}")
        note(_("Each answer goes into your report, with the screen as it is when you save."))
        link.to("report", _("Open the report"))


def _answer_box(question: str, key: str) -> None:
    """Saving is a step of its own, so that a student can change the screen and then save the same answer again."""
    saved = pins.answer_to(question)
    with st.form(f"{key}-form", border=False):
        st.text_area(plain(question), saved, max_chars=ANSWER_CHARACTERS, key=key, height=90)
        st.form_submit_button(
            _("Save with this screen"), on_click=lambda: pins.pin_screen(question, st.session_state[key].strip())
        )
    if saved:
        note(_("Saved in your report."))


def _ending(lesson: Lesson) -> None:
    with st.popover(_("Finish")):
        st.markdown(plain(lessons.course_of(lesson).ending or _("That was the last lesson.")))
        link.to("table", _("Try a table of your own"))
        link.to("report", _("Open the report"))
        link.to("home", _("All lessons"))
