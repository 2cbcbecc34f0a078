"""A course: a folder or a zip with data files, and a `course.toml` that names them and holds the lessons.

`data/course.schema.json` defines the format. Later versions of the app must go on reading each version of it.
"""

import json
import math
import os
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from lib.data import course_files
from lib.data.course_files import FILE_NAME, Source
from lib.data.course_mistakes import against_schema
from lib.data.course_mistakes import mistake as mistake
from lib.errors import UserError
from lib.i18n import N_, _, language

VERSION = 2
# Names the folder or the zip. Worker processes inherit it, and so serve the same course.
VARIABLE = "FITSCOPE_COURSE"
APP_DATA = Path(__file__).parents[2] / "data"


@dataclass(frozen=True)
class DataFile:
    """A table, an image or ratings, which links name as they name a sample."""

    id: str  # the value of `data` in a link
    kind: str  # "table", "image" or "ratings"
    file: str  # its path within the folder
    label: str  # in the data picker
    credit: str  # stands beneath the picker
    reading: str  # how it is read, spelled as in a link
    titles: str  # for ratings, the path of a table of titles
    test: str  # for a table, the path of its test rows
    joined: str  # and of the table that it can be joined with


@dataclass(frozen=True)
class Question:
    """What a lesson asks. `right`, `number` and `tolerance` are its key, which nothing that a student gets may hold."""

    text: str
    choices: tuple[str, ...] = ()  # the answers to choose from, which are never Markdown
    right: int | None = field(default=None, repr=False)  # the right one's place among them, from 1
    number: float | None = field(default=None, repr=False)  # the number that is expected
    tolerance: float = field(default=0, repr=False)  # how far from it an answer may be


@dataclass(frozen=True)
class Lesson:
    """A screen, and a card above it. A text that the lesson does not have is empty."""

    id: str  # the value of `lesson` in a link
    number: int  # its place in the course, from 1
    link: str  # a page and its settings
    title: str
    question: str  # what the lesson is about
    attempt: str  # what to try
    notice: str  # what there is to see, hidden until it is asked for
    controls: tuple[str, ...] | None  # the ids of the only controls to show; None shows all
    ask: tuple[Question, ...]  # their answers go into the student's report
    is_markdown: bool = False  # whether its texts are, but for the title

    @property
    def path(self) -> str:
        return self.link.partition("?")[0].rstrip("/").rpartition("/")[2]

    @property
    def params(self) -> dict[str, list[str]]:
        """Those of the link, but for the language and presenting, which are the visitor's to choose."""
        given = parse_qs(self.link.partition("?")[2], keep_blank_values=True)
        given.pop("lang", None)
        given.pop("present", None)
        return {**given, "lesson": [self.id]}


@dataclass(frozen=True)
class Course:
    """Its texts are in one language. Without arguments, the course of an app that serves none."""

    source: Source = APP_DATA
    title: str = ""
    description: str = ""  # stands beneath the title on the home page
    ending: str = ""  # what the last lesson leads to
    data: Mapping[str, DataFile] = field(default_factory=dict)  # by id
    lessons: Mapping[str, Lesson] = field(default_factory=dict)  # by id, in teaching order
    is_markdown: bool = False  # whether its description and its ending are

    def labels(self, kind: str) -> dict[str, str]:
        """The label of each file of this kind, by its id."""
        return {id: one.label for id, one in self.data.items() if one.kind == kind}

    def named_by(self, params: Mapping[str, Sequence[str]]) -> DataFile | None:
        """The file that a link names, if it is one of this course."""
        return self.data.get(params.get("data", [""])[-1].lower())


class FaultyCourse(UserError):
    def __init__(self, mistakes: Sequence[str]) -> None:
        super().__init__("{mistakes}", mistakes="\n".join(mistakes))
        self.mistakes = mistakes


def in_visitors_language(text: str | Mapping[str, str]) -> str:
    """A lecturer's text, which may be given in several languages. The first stands in for a missing one."""
    if isinstance(text, str):
        return text
    return text.get(language.get()) or next(iter(text.values()))


def read(source: Source, say: Callable[[Any], str] = in_visitors_language, name: str = FILE_NAME) -> Course:
    """`say` puts a text into the visitor's language. Raises FaultyCourse."""
    entries = _entries(source, name)
    if mistakes := _against_schema(entries) or list(_wrong_keys(entries)):
        raise FaultyCourse(mistakes)
    lessons = enumerate(entries.get("lessons", {}).items(), 1)
    is_markdown = entries["version"] > 1
    return Course(
        source=source,
        title=say(entries.get("title", source.name.removesuffix(".zip"))),
        description=say(entries.get("description", "")),
        ending=say(entries.get("ending", "")),
        data={id: _data_file(id, entry, say) for id, entry in entries.get("data", {}).items()},
        lessons={id: _lesson(id, number, entry, say, is_markdown) for number, (id, entry) in lessons},
        is_markdown=is_markdown,
    )


def _entries(source: Source, name: str) -> dict[str, Any]:
    try:
        data = course_files.manifest(source, name)
        # Notepad may put a byte-order mark first.
        return tomllib.loads(data.decode("utf-8-sig"))
    except UserError as error:
        problem = str(error)
    except UnicodeDecodeError:
        problem = _("Save {name} in the encoding UTF-8.", name=name)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        problem = f"{name}: {error}"
    raise FaultyCourse([problem])


def _against_schema(entries: Mapping[str, Any]) -> list[str]:
    version = entries.get("version")
    if isinstance(version, int) and version > VERSION:
        return [_("This course is of version {version}, and needs a newer Fitscope.", version=version)]
    schema = json.loads((APP_DATA / "course.schema.json").read_text(encoding="utf-8"))
    return against_schema(entries, schema)


def _wrong_keys(entries: Mapping[str, Any]) -> Iterator[str]:
    """The mistakes in questions that a schema cannot find."""
    for id, lesson in entries.get("lessons", {}).items():
        for place, entry in enumerate(lesson.get("ask", []), 1):
            asked = _question(entry, in_visitors_language)
            if (asked.right or 0) > len(asked.choices):
                yield mistake("lessons", id, _("The right answer to question {n} is none of its choices.", n=place))
            if not math.isfinite((asked.number or 0) + asked.tolerance):
                text = N_("Question {n} needs a finite number as its answer, and a finite tolerance.")
                yield mistake("lessons", id, _(text, n=place))


def _data_file(id: str, entry: Mapping[str, Any], say: Callable[[Any], str]) -> DataFile:
    return DataFile(
        id=id,
        kind=entry.get("kind", "table"),
        file=entry["file"],
        label=say(entry.get("label", entry["file"])),
        credit=say(entry.get("credit", "")),
        reading=entry.get("reading", ""),
        titles=entry.get("titles", ""),
        test=entry.get("test", ""),
        joined=entry.get("joined", ""),
    )


def _lesson(id: str, number: int, entry: Mapping[str, Any], say: Callable[[Any], str], is_markdown: bool) -> Lesson:
    return Lesson(
        id=id,
        number=number,
        link=entry["link"].strip(),
        title=say(entry["title"]),
        question=say(entry.get("question", "")),
        attempt=say(entry.get("attempt", "")),
        notice=say(entry.get("notice", "")),
        controls=tuple(entry["controls"]) if "controls" in entry else None,
        ask=tuple(_question(asked, say) for asked in entry.get("ask", [])),
        is_markdown=is_markdown,
    )


def _question(entry: Any, say: Callable[[Any], str]) -> Question:
    if isinstance(entry, str) or "text" not in entry:
        return Question(say(entry))
    choices = tuple(map(say, entry.get("choices", [])))
    right = int(entry["right"]) if "right" in entry else None  # To the schema, 2.0 is a whole number too.
    return Question(say(entry["text"]), choices, right, entry.get("number"), entry.get("tolerance", 0))


def serve(source: Path) -> None:
    """From now on, this process and those that it starts serve the course in this folder or zip."""
    os.environ[VARIABLE] = str(source.resolve())


# A course that stands in for the one that is served, while it is being checked.
on_trial: ContextVar[Course | None] = ContextVar("on_trial", default=None)


def served() -> Course:
    """The course that was chosen, or else the one in a folder under `data/`. It is read once for each language."""
    return on_trial.get() or _served(os.environ.get(VARIABLE, ""), language.get())


@cache
def _served(chosen: str, code: str) -> Course:
    sources = [Path(chosen)] if chosen else sorted(file.parent for file in APP_DATA.glob(f"*/{FILE_NAME}"))
    if len(sources) > 1:
        names = ", ".join(source.name for source in sources)
        raise FaultyCourse([_("One app serves one course, but data/ holds several: {names}.", names=names)])
    return read(sources[0]) if sources else Course()
