"""“Make a lesson from this screen”, which gives a lecturer the text to paste into a course."""

from itertools import cycle

import streamlit as st

from lib import lessons
from lib.analysis.catalogue import PAGES
from lib.analysis.sources import UPLOAD
from lib.data import courses, drawing_links
from lib.export import lesson_text
from lib.i18n import N_, _
from lib.ui.frame import link
from lib.ui.frame.text import note, plain
from lib.ui.runtime import session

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
    typed = {
        key: column.text_input(_(label), key=f"maker-{key}").strip()
        for (key, label), column in zip(TEXTS.items(), cycle([left, right]), strict=False)
    }
    asked = left.text_area(_("Questions for students to answer, one a line"), key="maker-ask", height=68)
    labels = lessons.controls_of(path)
    controls = right.multiselect(
        _("Controls to show"),
        list(labels),
        format_func=labels.__getitem__,
        placeholder=_("All of them"),
        select_all=False,
        key=f"maker-controls-{path}",
    )
    ask = [line.strip() for line in asked.splitlines() if line.strip()]
    fields = {**typed, "title": typed["title"] or _(PAGES[path].title), "controls": controls, "ask": ask}
    return {key: value for key, value in fields.items() if value}


def _show_text(path: str, fields: dict[str, object]) -> None:
    params, course, data_id = link.everything(), lessons.lecturers(), ""
    if drawing_links.left_out(params.get(drawing_links.PARAMETER, [""])[-1]):
        st.warning(plain(_("This drawing is too large for a link. Download its CSV, upload that, and come back here.")))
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
    params, visit = link.everything(), session.current().visit
    held = visit.files.get(PAGES[path].analysis.family.data)
    name = params.get("file", [held.name if held else ""])[-1]
    titles = visit.files.get("titles") if visit.topic("files").get("titled") == name else None
    id = lesson_text.file_id(name, {*lessons.TAKEN_IDS, *course.data})
    note(_("Copy “{name}” into the folder, where every student can see it, and paste this once:", name=name))
    _code(lesson_text.data_entry(id, path, params, name, titles.name if titles else ""))
    return id


def _code(text: str) -> None:
    st.code(text, language="toml", wrap_lines=True)
