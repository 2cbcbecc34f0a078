"""The parts of the home page: a lecturer's course, lists of lessons, and cards with a real picture of each page."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import parse_qs

import streamlit as st

from lib.analysis.blocks import Image
from lib.analysis.catalogue import PAGES, Page
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.charts.thumbnails import HEIGHT, thumbnail
from lib.data.courses import Course, Lesson
from lib.export import frames
from lib.export.rich_text import as_html
from lib.i18n import _
from lib.ui.shell import layout, lesson_card, widgets
from lib.ui.stage import mounts
from lib.ui.text import note, plain

POINTS = "160"
# The page on which a course's file opens, by its kind.
FIRST_PAGES = {"table": "table", "image": "quantization", "ratings": "recommender"}


def _picture(path: str) -> frames.Panel:
    analysis = PAGES[path].analysis
    params = {"n_samples": [POINTS], **parse_qs(analysis.card, keep_blank_values=True)}
    figure = result_of(path, Form(params), None).figures[analysis.card_figure]
    return frames.panel(
        [Image(figure.png, "", round(1.5 * HEIGHT)) if isinstance(figure, Image) else thumbnail(figure)]
    )


def card(page: Page) -> None:
    """Draw a page's card. The style sheet makes the whole card a link."""
    with st.container(key=f"card-{page.path}", border=True, height="stretch"):
        widgets.link(page.path, _(page.title))
        mounts.still(replace(layout.current().compute, shared=True)(_picture, page.path), page.path)
        note(_(page.blurb))


def ways_in(first: Lesson) -> None:
    ways = [
        (first.path, first.params, _("Learn step by step"), _("Short lessons, each with one thing to try.")),
        ("svm", {}, _("Explore a sample"), _("Move the sliders, drag a point, and watch the model change.")),
        ("table", {}, _("Bring your table"), _("Upload a CSV or Excel file. No other visitor can see it.")),
    ]
    columns = st.columns(len(ways))
    for place, (path, params, label, meaning) in enumerate(ways):
        with columns[place].container(key=f"card-way-{place}", border=True, height="stretch", gap=None):
            widgets.link(path, label, params)
            note(meaning)


def list_lessons(lessons: Sequence[Lesson]) -> None:
    half = (len(lessons) + 1) // 2
    for column, part in zip(st.columns(2), (lessons[:half], lessons[half:]), strict=True):
        for lesson in part:
            with column.container(gap=None):
                widgets.link(lesson.path, lesson_card.heading(lesson), lesson.params)
                if lesson.is_markdown and lesson.question:
                    widgets.rich(f"<small>{as_html(lesson.question)}</small>", f"about-{lesson.id}")
                else:
                    note(lesson.question)


def present(course: Course) -> None:
    """A lecturer's title, lessons and files."""
    st.header(plain(course.title), anchor=False)
    if course.description:
        widgets.rich(as_html(course.description, course.is_markdown), "description")
    list_lessons(list(course.lessons.values()))
    if course.data:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_("The course's data:"), width="content")
            for named in course.data.values():
                widgets.link(FIRST_PAGES[named.kind], named.label, {"data": named.id})
