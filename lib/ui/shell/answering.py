"""The questions of a lesson, and the student's answers to them."""

import streamlit as st

from lib.data.courses import Lesson
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import widgets
from lib.ui.text import note
from lib.work import actions as do
from lib.work import pins

ANSWER_CHARACTERS = 4000


def offer(lesson: Lesson) -> None:
    """Saving is a step of its own, so that a student can change the screen and then save the same answer again."""
    work = session.work()
    with st.popover(_("Answer"), key="lesson-answers"):
        for number, question in enumerate(lesson.ask):
            widgets.text_box(question.text, f"draft/{lesson.id}/{number}", ANSWER_CHARACTERS, lines=3)
        texts = tuple(question.text for question in lesson.ask)
        widgets.button(_("Save with this screen"), do.SaveAnswers(lesson.id, texts), key="save-answers")
        if work.entries(f"answer/{lesson.id}") and not pins.unsaved(work, lesson.id, len(lesson.ask)):
            note(_("Saved in your report."))
        else:
            note(_("Each answer goes into your report, with the screen as it is when you save."))
        widgets.link("report", _("Open the report"))
