"""The course that a lecturer is writing, to a zip that `fitscope --course` serves, and back."""

import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import PurePath
from typing import Any
from urllib.parse import parse_qs, urlencode

import tomli_w

from lib import lessons
from lib.analysis.linked_data import PATH_KEYS, READING, paths
from lib.analysis.settings import Params
from lib.analysis.sources import UPLOAD
from lib.data import course_files, courses, limits
from lib.data.courses import Course, FaultyCourse, Lesson, Question
from lib.data.files import File, safe_name, zipped
from lib.errors import UserError
from lib.export import course_check, rich_text
from lib.export.homework.questions import numbers_in
from lib.formats import as_text
from lib.i18n import _
from lib.work import draft, stored
from lib.work.draft import Draft, Entries
from lib.work.state import Screen, Work, file_name, kind_of, only, without

LESSON_TEXTS = ("question", "attempt", "notice")


def free_id(name: str, fallback: str, taken: Collection[str]) -> str:
    """An id made from a name. Letters that an id cannot hold become a short hash, so that two such names differ."""
    words = re.findall("[a-z0-9]+", name.lower())[:5] or [fallback]
    if any(letter.isalpha() and not letter.isascii() for letter in name):
        words.append(hashlib.sha256(name.encode()).hexdigest()[:6])
    stem = "-".join(words)
    return next(id for id in (f"{stem}-{turn}" if turn > 1 else stem for turn in count(1)) if id not in taken)


def write(work: Work, files: Mapping[str, File]) -> bytes:
    """The zip, once `fitscope check` would find no mistake in it. `files` are by digest."""
    writer = _Writer(work)
    manifest = writer.manifest()
    contents = {path: files[digest].data for digest, path in writer.paths.items()}
    data = zipped({courses.FILE_NAME: tomli_w.dumps(manifest).encode(), **contents})
    mistakes = course_check.mistakes_in(File.of("course.zip", data))
    for number, id in enumerate(manifest["lessons"], 1):
        mistakes = [one.replace(f"[lessons.{id}]", _("Lesson {number}:", number=number)) for one in mistakes]
    if mistakes:
        raise FaultyCourse(mistakes)
    return data


def _filled(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if value not in ("", None)}


def _query(params: Params) -> str:
    return urlencode(params, doseq=True, safe=",:")


@dataclass
class _Writer:
    """Makes the entries of course.toml, and gathers the files that they name."""

    work: Work
    data: dict[str, Any] = field(default_factory=dict)  # by id, as in the work
    paths: dict[str, str] = field(default_factory=dict)  # by digest, each file's path in the zip

    def manifest(self) -> dict[str, Any]:
        self.data = draft.spare_files(self.work)
        drafts, made = draft.every(self.work), dict[str, Any]()
        kept_ids = {one.written.get("id", "") for one in drafts}
        for number, one in enumerate(drafts, 1):
            id = one.written.get("id")
            if not id or id in made:
                id = free_id(one.title, "lesson", {*made, *kept_ids, *lessons.built_in().lessons})
            try:
                made[id] = self._lesson(one)
            except UserError as problem:
                raise FaultyCourse([_("Lesson {number}:", number=number), str(problem)]) from None
        texts = {
            key: self._text(self.work.written.get(f"course/{key}", "")) for key in ("title", "description", "ending")
        }
        texts["title"] = texts["title"] or _("My course")
        data = {id: self._data(entry) for id, entry in self.data.items()}
        return {"version": courses.VERSION, **_filled(texts), "data": data, "lessons": made}

    def _text(self, typed: str) -> str | Mapping[str, str]:
        """A text of an opened course keeps its other languages for as long as it is not changed."""
        return self.work.written.get("course/translations", {}).get(typed.strip(), typed.strip())

    def _lesson(self, one: Draft) -> dict[str, Any]:
        entry = {"title": self._text(one.title), "link": self._link(one.screen)}
        entry |= {key: self._text(one.written.get(key, "")) for key in LESSON_TEXTS}
        ask = [self._question(number, asked) for number, asked in enumerate(one.questions.values(), 1)]
        return _filled({**entry, "controls": one.written.get("controls"), "ask": ask or None})

    def _question(self, number: int, asked: Mapping[str, str]) -> object:
        if not (text := self._text(asked.get("text", ""))):
            raise UserError("Question {number} is empty. Type it, or remove it.", number=number)
        if asked["kind"] == "choice":
            choices, right = draft.choices_of(asked), asked.get("right")
            if len(choices) < 2:
                raise UserError("Question {number} needs two or more choices, one on each line.", number=number)
            if right and right not in choices:
                raise UserError(
                    "You have changed the choices of question {number}. Mark again which of them is the right answer.",
                    number=number,
                )
            place = choices.index(right) + 1 if right else None
            return _filled({"text": text, "choices": [self._text(choice) for choice in choices], "right": place})
        if asked["kind"] == "number":
            expected = _number(asked.get("number", ""), number)
            tolerance = _number(asked.get("tolerance") or "0", number)
            if expected is None or tolerance is None or tolerance < 0:
                raise UserError(
                    "Question {number} needs a number and a tolerance, such as 0.93 and 0.01.", number=number
                )
            return {"text": text, "number": expected, "tolerance": tolerance}
        return text

    def _link(self, screen: Screen) -> str:
        """An upload becomes data of the course. A corrected kind stays in the link too, where it sways the defaults."""
        params, kind = screen.params, kind_of(screen.path)
        if kind in screen.files:
            id = self._data_id({"kind": kind, "files": screen.files, "reading": only(params, *READING[kind])})
            params = {"data": [id], **without(params, "data", "file", *READING[kind] - {"kind"})}
        return f"{screen.path}?{_query(params)}".removesuffix("?")

    def _data_id(self, wanted: Mapping[str, Any]) -> str:
        """Lessons on the same files, read in the same way, share an entry."""
        known = self.work.entries(draft.FILES) | self.data
        id = next((id for id, entry in known.items() if all(entry[key] == wanted[key] for key in wanted)), "")
        name = file_name(wanted["files"][wanted["kind"]])
        id = id or free_id(PurePath(name).stem, "file", {*known, *lessons.TAKEN_IDS})
        self.data[id] = known.get(id, {**wanted, "label": name, "credit": ""})
        return id

    def _data(self, entry: Mapping[str, Any]) -> dict[str, Any]:
        files = {PATH_KEYS.get(role, "file"): self._path(digest) for role, digest in entry["files"].items()}
        texts = {key: self._text(entry[key]) for key in ("label", "credit")}
        return _filled({"kind": entry["kind"], **files, **texts, "reading": _query(entry["reading"])})

    def _path(self, digest: str) -> str:
        """Each file has a folder to itself, since two may have one name."""
        return self.paths.setdefault(digest, f"files/{len(self.paths) + 1}/{safe_name(file_name(digest))}")


def _number(text: str, question: int) -> float | None:
    """Read a number as a student's answer is read. Unlike an answer, it must have only one meaning."""
    meanings = sorted(map(float, numbers_in(text)))
    if len(meanings) > 1:
        raise UserError(
            "In question {number}, “{text}” could mean {first} or {second}. Type the one that you mean.",
            number=question,
            text=text,
            first=as_text(meanings[0]),
            second=as_text(meanings[-1]),
        )
    return meanings[0] if meanings else None


def read(file: File) -> tuple[Entries, list[File]]:
    """The entries that hold the course in a zip, and its files."""
    tables: dict[str, Any] = {}

    def say(text: str | Mapping[str, str]) -> str:
        shown = courses.in_visitors_language(text).strip()
        if not isinstance(text, str):
            tables[shown] = text
        return shown

    course = courses.read(file, say)
    if len(course.lessons) > draft.MOST_LESSONS:
        raise UserError("The editor holds at most {count} lessons.", count=draft.MOST_LESSONS)
    if mistakes := list(course_check.before_serving(course)):
        raise FaultyCourse(mistakes)
    names = {path for named in course.data.values() for path in paths(named).values()}
    limits.check_unpacked(sum(course_files.size_of(file, name) for name in names), stored.MOST_UNPACKED_MB * 2**20)
    files = {name: course_files.read(file, name) for name in names}
    return _Reader(course, files, tables).entries(), list(files.values())


@dataclass
class _Reader:
    """Makes the written entries that hold a course."""

    course: Course
    files: Mapping[str, File]  # by path
    translations: dict[str, Any]  # by the text that the editor shows, that text in all its languages

    def entries(self) -> Entries:
        course = self.course
        entries: Entries = {"course/title": course.title}
        entries |= {f"course/{key}": self._markdown(getattr(course, key)) for key in ("description", "ending")}
        used = [course.named_by(lesson.params) for lesson in course.lessons.values()]
        for id, named in course.data.items():
            about = {"label": named.label, "credit": named.credit, "spare": named not in used}
            entries[f"{draft.FILES}/{id}"] = self._data(named) | about
        for id, lesson in course.lessons.items():
            entries |= {f"{draft.topic_of(id)}/{key}": value for key, value in self._lesson(lesson).items()}
        return _filled({**entries, "course/translations": self.translations or None})

    def _markdown(self, text: str) -> str:
        """A text of version 1 must go on looking as it was typed."""
        if self.course.is_markdown:
            return text
        if table := self.translations.get(text):
            self.translations[rich_text.as_markdown(text)] = {
                code: rich_text.as_markdown(table[code]) for code in table
            }
        return rich_text.as_markdown(text)

    def _data(self, named: courses.DataFile) -> dict[str, Any]:
        files = {role: self.files[path].digest for role, path in paths(named).items()}
        return {"kind": named.kind, "files": files, "reading": parse_qs(named.reading, keep_blank_values=True)}

    def _lesson(self, lesson: Lesson) -> Entries:
        entries: Entries = {"id": lesson.id, "place": lesson.number, "title": lesson.title}
        entries |= {key: self._markdown(getattr(lesson, key)) for key in LESSON_TEXTS}
        for number, asked in enumerate(lesson.ask, 1):
            entries |= {f"ask/{number}/{key}": value for key, value in self._question(asked).items()}
        controls = None if lesson.controls is None else list(lesson.controls)
        return {**entries, "controls": controls, "screen": asdict(self._screen(lesson))}

    def _question(self, asked: Question) -> dict[str, str]:
        entries = {"kind": "text", "text": self._markdown(asked.text)}
        if choices := [" ".join(choice.splitlines()) for choice in asked.choices]:
            right = choices[asked.right - 1] if asked.right else ""
            entries |= {"kind": "choice", "choices": "\n".join(choices), "right": right}
        if asked.number is not None:
            entries |= {"kind": "number", "number": str(asked.number), "tolerance": str(asked.tolerance)}
        return entries

    def _screen(self, lesson: Lesson) -> Screen:
        """A file of the course becomes an upload again."""
        params = without(lesson.params, "lesson")
        if not (named := self.course.named_by(params)):
            return Screen(lesson.path, params)
        data = self._data(named)
        for name, values in data["reading"].items():
            added = params.get(name, []) if name in ("keep", "kind") else []
            params[name] = list(dict.fromkeys([*values, *added]))
        return Screen(lesson.path, params | {"data": [UPLOAD]}, data["files"])
