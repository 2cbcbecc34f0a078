"""“Make a lesson from this screen”, which gives a lecturer the text to paste into a course."""

from functools import partial
from itertools import cycle

import streamlit as st

from lib import lessons
from lib.analysis.addresses import has_whole_drawing
from lib.analysis.catalogue import PAGES
from lib.analysis.own_data import TITLES
from lib.analysis.shaping import in_force
from lib.analysis.sources import UPLOAD
from lib.data import courses
from lib.export import lesson_text
from lib.i18n import N_, _
from lib.ui.runtime import session
from lib.ui.shell import widgets
from lib.ui.text import note, plain
from lib.work.actions import Choose
from lib.work.state import file_name, last

MOST_CHARACTERS = 4000
TEXTS = {
    "title": N_("Title of the lesson"),
    "question": N_("What it is about"),
    "attempt": N_("What to try"),
    "notice": N_("What to notice"),
}


def offer(path: str) -> None:
    with st.popover(_("Make a lesson from this screen"), key="lesson-maker", on_change="rerun") as popover:
        if popover.open:
            _show_text(path, _fields(path))


def _fields(path: str) -> dict[str, object]:
    """Draws the boxes. Returns what was typed, by the keys of a lesson."""
    left, right = st.columns(2)
    typed = {}
    for (key, label), column in zip(TEXTS.items(), cycle([left, right]), strict=False):
        with column:
            typed[key] = widgets.text_box(_(label), f"maker/{key}", MOST_CHARACTERS).strip()
    with left:
        asked = widgets.text_box(_("Questions for students to answer, one a line"), "maker/ask", MOST_CHARACTERS, 2)
    labels, key = lessons.controls_of(path), f"controls/{path}"
    controls = [id for id in session.work().choices.get(key, []) if id in labels]
    with right:
        widgets.several(_("Controls to show"), labels, controls, partial(Choose, key), placeholder=_("All of them"))
    ask = [line.strip() for line in asked.splitlines() if line.strip()]
    fields = {**typed, "title": typed["title"] or _(PAGES[path].title), "controls": controls, "ask": ask}
    return {key: value for key, value in fields.items() if value}


def _show_text(path: str, fields: dict[str, object]) -> None:
    params, course, data_id = session.work().params, lessons.lecturers(), ""
    if not has_whole_drawing(params):
        st.warning(plain(_("This drawing is too large for a link. Download its CSV, upload that, and come back here.")))
        return
    if in_force(params.get("join", [])):
        st.warning(plain(_("A lesson has one file. Download the joined table, upload that, and come back here.")))
        return
    if not course.title:
        note(_("A new course is a folder with a file course.toml, which starts like this:"))
        _code(lesson_text.opening(_("My course")))
    if params.get("data") == [UPLOAD]:
        data_id = _show_data_entry(path, course)
    id = lesson_text.free_id(str(fields["title"]), "lesson", {*course.lessons, *lessons.built_in().lessons})
    note(_("Paste the lesson at the end of course.toml, and then run “fitscope check” on the folder:"))
    _code(lesson_text.lesson_entry(id, path, params, data_id, fields))


def _show_data_entry(path: str, course: courses.Course) -> str:
    """The text for the upload. Returns the id that it gives the file."""
    screen = session.work().screen
    params, name = screen.params, last(screen.params, "file", file_name(screen.data))
    id = lesson_text.file_id(name, {*lessons.TAKEN_IDS, *course.data})
    note(_("Copy “{name}” into the folder, where every student can see it, and paste this once:", name=name))
    _code(lesson_text.data_entry(id, path, params, name, file_name(screen.files.get(TITLES, ""))))
    return id


def _code(text: str) -> None:
    st.code(text, language="toml", wrap_lines=True)
