"""Finding the mistakes in a course before a class does."""

from collections.abc import Iterator

from lib import lessons
from lib.analysis import linked_data
from lib.analysis.catalogue import PAGES
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.analysis.settings import Choice
from lib.analysis.sources import DRAWING, UPLOAD
from lib.data import course_files, courses, drawing_links
from lib.data.courses import Course, DataFile, Lesson, mistake
from lib.data.files import File
from lib.errors import UserError
from lib.i18n import _

# What a link may hold besides its page's settings.
COMMON_PARAMETERS = {"data", "tab", "lesson", "tool", "pen"}


def before_serving(course: Course) -> Iterator[str]:
    """The mistakes that are quick to find: wrong names, and files that are missing or outside the folder."""
    yield from lessons.wrong_names(course)
    for named in course.data.values():
        for problem in _about_paths(course, named):
            yield mistake("data", named.id, problem)


def mistakes(course: Course) -> Iterator[str]:
    """All the mistakes of the course that is served. This reads each file, and runs each lesson's link."""
    yield from before_serving(course)
    for named in course.data.values():
        if not _about_paths(course, named):
            yield from (mistake("data", named.id, problem) for problem in _about_contents(course, named))
    for lesson in course.lessons.values():
        if lesson.path in PAGES:
            yield from (mistake("lessons", lesson.id, problem) for problem in _about_link(course, lesson))


def mistakes_in(zipped: File) -> list[str]:
    """All the mistakes of a course that is not served. Nothing of its data stays in memory."""
    token = courses.on_trial.set(courses.read(zipped))
    try:
        return list(mistakes(courses.served()))
    finally:
        courses.on_trial.reset(token)
        linked_data.load.cache_clear()


def _about_paths(course: Course, named: DataFile) -> list[str]:
    problems = []
    for name in linked_data.paths(named).values():
        try:
            course_files.size_of(course.source, name)
        except UserError as problem:
            problems.append(str(problem))
    return problems


def _about_contents(course: Course, named: DataFile) -> Iterator[str]:
    if named.titles and named.kind != "ratings":
        yield _("Only data of the kind “ratings” can have a file of titles.")
    if (named.test or named.joined) and named.kind != "table":
        yield _("Only a table has a test file or a joined file.")
    try:
        linked_data.load(course.source, named)
    except UserError as problem:
        yield str(problem)


def _about_link(course: Course, lesson: Lesson) -> Iterator[str]:
    analysis, params, named = PAGES[lesson.path].analysis, lesson.params, course.named_by(lesson.params)
    if params.get("data") == [UPLOAD]:
        yield _("Students do not have your upload. Put the file into the folder, and name it under [data].")
        return
    if named and named.kind != analysis.family.data:
        yield _("This page cannot take “{name}”, whose kind is {kind}.", name=named.id, kind=named.kind)
        return
    for name in params:
        if name not in {*analysis.parameters, *COMMON_PARAMETERS}:
            yield _("The page has no setting “{name}”.", name=name)
        elif name in linked_data.READING[analysis.family.data] - {"keep", "kind"}:
            yield _("“{name}” says how a file is read, so it belongs in that file's `reading`.", name=name)
    is_blank_canvas = params.get("data") == [DRAWING] and drawing_links.PARAMETER not in params
    if not (is_blank_canvas and analysis.family.data == "table"):
        yield from _about_running(lesson)


def _about_running(lesson: Lesson) -> Iterator[str]:
    form = Form(lesson.params)
    try:
        result = result_of(lesson.path, form, None)
        tabs = [*result.tabs, "code", *(["learn"] if lesson.path in lessons.explanations() else [])]
        tab = form.value(Choice(id="tab", default=result.opens, options=dict.fromkeys(tabs, "")))
        if tab in result.tabs:
            result.tabs[tab].blocks()
    except UserError as problem:
        yield str(problem)
    yield from form.notices.values()
