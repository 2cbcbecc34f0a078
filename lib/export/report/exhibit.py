"""One result in a report, with the user's words and choices."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from lib import lessons
from lib.analysis.catalogue import MENU
from lib.analysis.form import Entry
from lib.analysis.result import Origin, Result
from lib.analysis.settings import Number, Params
from lib.data.courses import Lesson
from lib.i18n import _

# The tabs that say how good a model is or what it found. They are reported unless the user chooses others.
USUAL_TABS = ("picture", "report", "residuals", "candidates", "segments")
# The tab on which a row is typed.
TYPED_TAB = "predict"


@dataclass(frozen=True)
class Answer:
    """A student's answer to one question of a lesson."""

    lesson_id: str
    number: int  # the question's place in its lesson, from 0
    question: str  # as the student saw it
    text: str  # as typed, or the text of the choice

    @property
    def lesson(self) -> Lesson | None:
        return lessons.find({"lesson": [self.lesson_id]})


@dataclass(frozen=True)
class Exhibit:
    path: str  # of its page
    params: Params  # its link
    result: Result | None  # from `links.result_of`; None if it cannot be computed just now
    problem: str = ""  # why there is no result
    title: str = ""  # the user's own
    note: str = ""
    answers: Sequence[Answer] = ()
    tabs: Sequence[str] | None = None  # the ids of the tabs to show, or None for the usual ones
    live: bool = False  # its main slider is to work in the file

    @classmethod
    def of(cls, result: Result, **choices: Any) -> Self:
        origin = origin_of(result)
        return cls(origin.path, origin.form.params, result, **choices)

    @property
    def name(self) -> str:
        """The user's own, or else that of the lesson that it answers, or else that of its page."""
        lesson = self.answers[0].lesson if self.answers else None
        return self.title.strip() or (lesson.title if lesson else _(MENU[self.path].title))

    @property
    def offered_tabs(self) -> dict[str, str]:
        """The labels of the tabs that can be shown, by id. One that holds only widgets has nothing for paper."""
        tabs = self.result.tabs if self.result else {}
        return {id: tab.label for id, tab in tabs.items() if tab.blocks is not tuple}

    @property
    def shown_tabs(self) -> list[str]:
        """The ids of the tabs to show. The one that was open comes first."""
        opened = self.params.get("tab", [self.result.opens if self.result else ""])[-1].lower()
        # An answer is about the screen as the student saw it.
        usual = [opened] if self.answers and opened in self.offered_tabs else [opened, *USUAL_TABS]
        wanted = usual if self.tabs is None else self.tabs
        return sorted((id for id in self.offered_tabs if id in wanted), key=lambda id: id != opened)

    @property
    def slider(self) -> Entry | None:
        """The first of the page's main sliders."""
        entries = origin_of(self.result).form.entries.values() if self.result else []
        sliders = (entry for entry in entries if isinstance(entry.setting, Number) and entry.setting.slider)
        return next((entry for entry in sliders if entry.setting.place == "main"), None)

    @property
    def plays(self) -> bool:
        return self.live and self.slider is not None


def origin_of(result: Result) -> Origin:
    assert result.origin, "Only `links.result_of` makes results for a report."
    return result.origin
