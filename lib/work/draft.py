"""The course that a lecturer is writing. Each of its texts is a written entry: see data/work.schema.json."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import count
from typing import Any

from lib.analysis.catalogue import PAGES
from lib.analysis.own_data import JOINED, TEST_ROWS, TITLES
from lib.analysis.shaping import in_force
from lib.analysis.sources import UPLOAD
from lib.data import courses
from lib.errors import UserError
from lib.i18n import _
from lib.work.state import Screen, Work, kind_of, last, only, under

MOST_LESSONS = 100
LESSONS, FILES = "course/lessons", "course/data"
Entries = dict[str, Any]  # changes to what is written


@dataclass(frozen=True)
class Draft:
    """A lesson that is being written."""

    topic: str  # the start of the keys of its entries
    screen: Screen
    written: Mapping[str, Any]  # its entries, by the rest of their keys

    @property
    def title(self) -> str:
        return self.written.get("title", "").strip() or _(PAGES[self.screen.path].title)

    @property
    def questions(self) -> dict[int, dict[str, str]]:
        """The entries of each question, by a number that it keeps when others are removed."""
        numbers = sorted(int(key.split("/")[1]) for key in self.written if key.endswith("/kind"))
        return {number: under(f"ask/{number}", self.written) for number in numbers}


def every(work: Work) -> list[Draft]:
    """The lessons in teaching order."""
    topics = [
        key.removesuffix("/screen") for key in work.written if key.endswith("/screen") and key.startswith(LESSONS)
    ]
    drafts = [Draft(topic, Screen(**work.written[f"{topic}/screen"]), work.entries(topic)) for topic in topics]
    drafts.sort(key=lambda draft: (draft.written.get("place", 0), draft.topic))
    return [draft for draft in drafts if draft.screen.path in PAGES]


def spare_files(work: Work) -> dict[str, Any]:
    """By id, the data of an opened course that none of its lessons used. Other data goes with its last lesson."""
    return {id: entry for id, entry in work.entries(FILES).items() if entry["spare"]}


def needed(work: Work) -> set[str]:
    """The digests of the course's files."""
    groups = [draft.screen.files for draft in every(work)] + [entry["files"] for entry in spare_files(work).values()]
    return {digest for files in groups for digest in files.values()}


def choices_of(question: Mapping[str, str]) -> list[str]:
    return list(dict.fromkeys(line.strip() for line in question.get("choices", "").splitlines() if line.strip()))


def topic_of(name: object) -> str:
    return f"{LESSONS}/{hashlib.sha256(repr(name).encode()).hexdigest()[:16]}"


def keeping(work: Work, topic: str) -> Entries:
    """The entries that give the screen in view to this lesson or, without a topic, to a new one."""
    screen, drafts = _for_students(work.screen), every(work)
    if old := next((draft for draft in drafts if draft.topic == topic), None):
        controls = old.written.get("controls") if old.screen.path == screen.path else None
        return {f"{topic}/screen": asdict(screen), f"{topic}/controls": controls}
    if len(drafts) >= MOST_LESSONS:
        raise UserError("The editor holds at most {count} lessons.", count=MOST_LESSONS)
    topic = next(one for one in (topic_of((screen, turn)) for turn in count()) if not work.entries(one))
    place = drafts[-1].written.get("place", 0) + 1 if drafts else 1
    return {f"{topic}/screen": asdict(screen), f"{topic}/place": place}


def _for_students(screen: Screen) -> Screen:
    """The screen without what is personal, and with just the files that it shows."""
    params, kind = screen.params, kind_of(screen.path)
    if courses.served().named_by(params):  # Its file may hold more than visitors see, such as other sheets.
        raise UserError("This data belongs to the course that is served. Upload its file to make a lesson of it.")
    if screen.data == UPLOAD:
        raise UserError("This link needs a file of your own. Upload it in the sidebar; the settings are kept.")
    shown = {kind: True, TITLES: True, TEST_ROWS: last(params, "split").lower() == "file"}
    shown[JOINED] = bool(in_force(params.get("join", [])))
    settings = only(params, "data", "tab", "tool", "pen", *PAGES[screen.path].analysis.parameters)
    return Screen(screen.path, settings, {role: digest for role, digest in screen.files.items() if shown.get(role)})


def moving(drafts: list[Draft], at: int, by: int) -> Entries:
    order = [draft.topic for draft in drafts]
    order.insert(max(at + by, 0), order.pop(at))
    return {f"{topic}/place": place for place, topic in enumerate(order, 1)}


def erasing(work: Work, topic: str) -> Entries:
    return {f"{topic}/{key}": None for key in work.entries(topic)}
