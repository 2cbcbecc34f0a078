"""The questions of a lesson, and the student's answers to them. Nothing here may show a question's key."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from lib.data.courses import Lesson
from lib.export import rich_text
from lib.export.homework import questions
from lib.export.homework.questions import Asked
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import widgets
from lib.ui.text import note, plain
from lib.work import actions as do
from lib.work import pins

ANSWER_CHARACTERS, NUMBER_CHARACTERS = 4000, 40


def offer(lesson: Lesson) -> None:
    """Saving is a step of its own, so that a student can change the screen and then save the same answer again."""
    work = session.work()
    with st.popover(_("Answer"), key="lesson-answers"):
        for number, asked in enumerate(questions.of_lesson(lesson)):
            key = f"draft/{lesson.id}/{number}"
            with st.container(gap="xxsmall", key=f"question-{number}"):
                widgets.rich(rich_text.as_html(asked.question.text, lesson.is_markdown), key)
                _ask(asked, key)
        texts = tuple(question.text for question in lesson.ask)
        widgets.button(_("Save with this screen"), do.SaveAnswers(lesson.id, texts), key="save-answers")
        if work.entries(f"answer/{lesson.id}") and not pins.unsaved(work, lesson.id, len(lesson.ask)):
            note(_("Saved in your report."))
        else:
            note(_("Each answer goes into your report, with the screen as it is when you save."))
        widgets.link("report", _("Open the report"))


def _ask(asked: Asked, key: str) -> None:
    """The question stands above its widget, so the widget's label is only for screen readers."""
    question, typed = asked.question, session.work().written.get(key, "")
    if choices := question.choices:
        place = asked.choice(typed)
        keywords = widgets.bound(key, place, lambda new: do.Write({key: choices[new]}), choices)
        look: dict[str, Any] = {"label_visibility": "collapsed", "format_func": lambda at: plain(choices[at])}
        st.radio(plain(question.text), range(len(choices)), place, **look, **keywords)
    elif question.number is None:
        widgets.text_box(question.text, key, ANSWER_CHARACTERS, lines=3)
    else:
        widgets.text_box(question.text, key, NUMBER_CHARACTERS, placeholder=_("A number"))
        if typed.strip() and not questions.numbers_in(typed):
            st.warning(plain(_("“{text}” is not a number. Type only digits, with a point or a comma.", text=typed)))


def list_unanswered() -> None:
    """The course's questions that have no answer in the report, under a link to their lesson."""
    work, homework = session.work(), questions.served()
    for lesson in homework.course.lessons.values():
        saved, count = work.entries(f"answer/{lesson.id}"), len(lesson.ask)
        unsaved = pins.unsaved(work, lesson.id, count)
        missing = [at for at in range(count) if str(at) not in saved and at not in unsaved]
        if not (missing or unsaved):
            continue
        with st.container(border=True, gap="xxsmall"):
            widgets.link(lesson.path, f"{lesson.number}. {lesson.title}", lesson.params)
            _list(_("Not answered yet:"), lesson, missing)
            _list(_("Changed, but not saved:"), lesson, unsaved)


def _list(heading: str, lesson: Lesson, places: Sequence[int]) -> None:
    if items := "".join(f"<li>{rich_text.as_html(lesson.ask[at].text, lesson.is_markdown)}</li>" for at in places):
        widgets.rich(f"<small>{heading}</small><ul>{items}</ul>", f"open-{lesson.id}-{places[0]}")
