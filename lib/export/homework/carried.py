"""The answers that a report carries as data. `data/answers.schema.json` defines them."""

import html
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import cache

from jsonschema import Draft202012Validator

from lib.analysis.addresses import address
from lib.data.courses import APP_DATA
from lib.data.files import safe_name
from lib.errors import UserError
from lib.export.homework import questions
from lib.export.report.exhibit import Answer, Exhibit

VERSION = 1
TAG = '<meta name="fitscope-answers" content="'
MOST_BYTES = 2**21
# So many characters of the course's title, and of the student's name, fit in a file's name.
NAME_PART = 40


@dataclass(frozen=True)
class Given(Answer):
    """An answer, and the screen that it was saved with."""

    link: str


@dataclass(frozen=True)
class Answers:
    course: str  # its title
    student: str
    saved: str  # when
    given: tuple[Given, ...]


def file_name(student: str) -> str:
    """The name of a report that holds answers: the course's title and the student's name."""
    parts = (questions.served().course.title, student.strip())
    return " - ".join(safe_name(part[:NAME_PART]) for part in parts) + ".html"


def element(student: str, exhibits: Sequence[Exhibit]) -> str:
    """The answers as an element of the page's head, in ASCII. It is empty if there are none."""
    given = tuple(
        Given(**asdict(answer), link=address(exhibit.path, exhibit.params))
        for exhibit in exhibits
        for answer in exhibit.answers
    )
    if not given:
        return ""
    now = datetime.now().astimezone().isoformat(" ", "seconds")
    answers = Answers(questions.served().course.title, student.strip(), now, given)
    return f'{TAG}{html.escape(json.dumps({"version": VERSION, **asdict(answers)}))}">'


@cache
def _validator() -> Draft202012Validator:
    return Draft202012Validator(json.loads((APP_DATA / "answers.schema.json").read_text(encoding="utf-8")))


def read(page: bytes) -> Answers:
    """The answers in a report. Nothing else in it is read."""
    _before, tag, rest = page.partition(TAG.encode())
    if not tag:
        raise UserError("This file holds no answers. Ask the student for the .html file that “Download report” gives.")
    try:
        entries = json.loads(html.unescape(rest[:MOST_BYTES].partition(b'"')[0].decode()))
        json.dumps(entries, ensure_ascii=False).encode()  # JSON can spell half a character, which no sheet can hold.
    except (ValueError, RecursionError):
        entries = None
    if isinstance(entries, dict) and isinstance(entries.get("version"), int) and entries["version"] > VERSION:
        raise UserError("It was saved by a newer Fitscope. Update this one to open it.")
    if not _validator().is_valid(entries):
        raise UserError("This report is damaged, so its answers cannot be read.")
    given = tuple(Given(**one) for one in entries["given"])
    return Answers(entries["course"], entries["student"], entries["saved"], given)
