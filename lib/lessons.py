"""The teaching texts: the lessons of the course and of the app, and the steps of each page's Learn tab."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from urllib.parse import parse_qs

from lib.analysis.catalogue import PAGES
from lib.analysis.recommender.inputs import SAMPLES as RATING_SAMPLES
from lib.analysis.settings import Params
from lib.analysis.sources import DRAWING, UPLOAD
from lib.data import courses, image_samples, samples
from lib.data.courses import Course, FaultyCourse, Lesson, mistake
from lib.i18n import _, language

FILE = courses.APP_DATA / "lessons.toml"
TAKEN_IDS = {UPLOAD, DRAWING, *samples.SAMPLES, *image_samples.SAMPLES, *RATING_SAMPLES}


def built_in() -> Course:
    """The app's own lessons, in the visitor's language."""
    return _built_in(language.get())


@cache
def _built_in(code: str) -> Course:
    return courses.read(FILE.parent, _, FILE.name)


def lecturers() -> Course:
    """The course that is served. Raises FaultyCourse if its lessons cannot even be listed."""
    course = courses.served()
    if mistakes := list(wrong_names(course)):
        raise FaultyCourse(mistakes)
    return course


def wrong_names(course: Course) -> Iterator[str]:
    """The mistakes in ids of data, pages and controls, which show without reading or running anything."""
    for id in course.data:
        if id in TAKEN_IDS:
            yield mistake("data", id, _("A built-in sample has this id. Choose another."))
    for lesson in course.lessons.values():
        if lesson.path not in PAGES:
            problem = _("There is no page “{path}”. The pages are {paths}.", path=lesson.path, paths=", ".join(PAGES))
            yield mistake("lessons", lesson.id, problem)
            continue
        offered = controls_of(lesson.path)
        for id in lesson.controls or ():
            if id not in offered:
                problem = _("The page has no control “{name}”. It has {names}.", name=id, names=", ".join(offered))
                yield mistake("lessons", lesson.id, problem)


def controls_of(path: str) -> dict[str, str]:
    """The label of each control that a lesson on this page can name, by its id."""
    settings = PAGES[path].analysis.parameters.values()
    drawn = [one for one in settings if one.label and one.place and one.scope != "reading"]
    return {"data": _("Data"), **{one.id: _(one.label) for one in drawn}}


def load() -> list[Lesson]:
    """The built-in lessons, without any whose id the lecturer's course has taken."""
    return [lesson for lesson in built_in().lessons.values() if lesson.id not in lecturers().lessons]


def find(params: Params) -> Lesson | None:
    """The lesson that a link names."""
    if "lesson" not in params:
        return None
    id = params["lesson"][-1].lower()
    return lecturers().lessons.get(id) or built_in().lessons.get(id)


def course_of(lesson: Lesson) -> Course:
    return lecturers() if lesson.id in lecturers().lessons else built_in()


def following(lesson: Lesson, by: int = 1) -> Lesson | None:
    """The next lesson of the same course or, with -1, the one before."""
    series = list(lecturers().lessons.values()) if lesson.id in lecturers().lessons else load()
    at = series.index(lesson) + by
    return series[at] if 0 <= at < len(series) else None


def named_controls(path: str, params: Params) -> tuple[str, ...] | None:
    """The only controls that this screen shows, or None for all. A Learn step has them all, as has another page."""
    lesson = find(params)
    return lesson.controls if lesson and lesson.path == path and "idea" not in params else None


@dataclass(frozen=True)
class Step:
    """One idea of a Learn tab."""

    text: str
    link: str  # the settings of the same page that show the idea

    @property
    def params(self) -> Params:
        return parse_qs(self.link, keep_blank_values=True)


@dataclass(frozen=True)
class Explanation:
    """What a page's Learn tab says. The texts are English Markdown, and are translated when shown."""

    steps: list[Step]
    formulas: list[str]  # LaTeX
    symbols: str  # what each letter in them stands for
    use: str  # when the method suits
    avoid: str  # and when it does not
    words: Sequence[str] = ()  # those in the formulas that are translated too


@cache
def explanations() -> dict[str, Explanation]:
    """By the path of the page."""
    entries = tomllib.loads(FILE.with_name("learn.toml").read_text(encoding="utf-8"))
    return {
        path: Explanation(**(entry | {"steps": [Step(**step) for step in entry["steps"]]}))
        for path, entry in entries.items()
    }
