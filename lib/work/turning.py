"""Where PageDown and PageUp lead: through the steps of a Learn tab, or else through the lessons."""

from lib import lessons
from lib.work.state import HOME, PRESENT, Screen, Work, last, only


def step(work: Work, number: int) -> Screen:
    """A step brings its own data and settings. The page remembers the visitor's until they come back."""
    params = lessons.explanations()[work.path].steps[number - 1].params
    return Screen(work.path, {**params, "idea": [str(number)], **only(work.params, "lesson", PRESENT)})


def turned(work: Work, by: int) -> Screen | None:
    """The next screen or, with -1, the one before. The first lesson follows the home page."""
    if (explained := lessons.explanations().get(work.path)) and last(work.params, "idea").isdecimal():
        number = int(last(work.params, "idea")) + by
        return step(work, number) if 1 <= number <= len(explained.steps) else None
    if lesson := lessons.find(work.params):
        lesson = lessons.following(lesson, by)
    elif work.path == HOME and by > 0:
        lesson = [*lessons.lecturers().lessons.values(), *lessons.load()][0]
    return Screen(lesson.path, lesson.params | only(work.params, PRESENT)) if lesson else None
