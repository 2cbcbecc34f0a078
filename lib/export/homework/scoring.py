"""The scores of the screens that answers were saved with. They are computed again, on the course's data."""

from collections.abc import Iterable
from functools import partial
from urllib.parse import parse_qs

from lib import lessons
from lib.analysis.catalogue import PAGES
from lib.analysis.computing import Compute
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.analysis.settings import Params
from lib.analysis.sources import UPLOAD
from lib.data import courses
from lib.data.courses import Course
from lib.errors import UserError
from lib.export.report import comparison
from lib.formats import joined
from lib.i18n import _, in_language, language

# These parameters change no score.
UNSCORED = ("tab", "lang", "lesson")
Screen = tuple[str, tuple[tuple[str, tuple[str, ...]], ...]]  # a page, and its parameters in order


def of_links(links: Iterable[str], course: Course, compute: Compute) -> dict[str, str | UserError]:
    """By link, its scores in a line or why it has none. Links to the same screen are computed once."""
    screens = {link: _screen(link) for link in links}
    distinct = sorted(set(screens.values()))
    calls = [partial(in_language, language.get(), _scores_on, course, screen) for screen in distinct]
    outcomes = dict(zip(distinct, compute.each(calls), strict=True))
    stopped = UserError("The answer's screen takes too much time or memory to compute again.")
    return {
        link: stopped if isinstance(outcome := outcomes[screen], UserError) else outcome[0]
        for link, screen in screens.items()
    }


def _screen(link: str) -> Screen:
    path, _mark, query = link.partition("?")
    params = sorted(parse_qs(query, keep_blank_values=True).items())
    return path.removeprefix("/"), tuple((name, tuple(values)) for name, values in params if name not in UNSCORED)


def _scores_on(course: Course, screen: Screen) -> tuple[str | UserError]:
    """The outcome is wrapped, so that a link's own refusal can be told from a computation that was stopped."""
    before = courses.on_trial.set(course)
    try:
        return (_scores(course, screen[0], {name: list(values) for name, values in screen[1]}),)
    except UserError as problem:
        return (problem,)
    except Exception:  # One student's link must not cost the class its marks.
        return (UserError("The answer's screen cannot be computed again."),)
    finally:
        courses.on_trial.reset(before)


def _scores(course: Course, path: str, params: Params) -> str:
    if path not in PAGES:
        raise UserError("The answer's screen cannot be computed again.")
    data = params.get("data", [PAGES[path].analysis.sample])[-1].lower()
    if data == UPLOAD:
        raise UserError("The answer was given on a file that the student uploaded, so its scores cannot be checked.")
    if data not in {*course.data, *lessons.TAKEN_IDS}:
        raise UserError("Its link names the data “{name}”, which the course does not have.", name=data[:60])
    form = Form(params)
    line = comparison.in_a_line(comparison.scores(result_of(path, form, None)).values())
    return joined(line, *(_("({remark})", remark=notice) for notice in form.notices.values()))
