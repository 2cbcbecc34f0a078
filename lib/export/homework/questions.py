"""A course's questions in every language, since a student and the lecturer may use different ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

import pyarrow as pa

from lib import lessons
from lib.data.cells import numerals
from lib.data.courses import Course, Lesson, Question
from lib.i18n import LANGUAGES, in_language, language


@dataclass(frozen=True)
class Asked:
    """One question of a lesson."""

    lesson_id: str
    label: str  # the lesson's number and its own, as "2.1"
    versions: Sequence[Question]  # one for each language, the visitor's first

    @property
    def question(self) -> Question:
        return self.versions[0]

    @property
    def has_key(self) -> bool:
        return self.question.right is not None or self.question.number is not None

    def is_worded(self, text: str) -> bool:
        return any(version.text.split() == text.split() for version in self.versions)

    def choice(self, answer: str) -> int | None:
        """The place from 0 of the choice that has this text."""
        texts = ([choice.strip() for choice in version.choices] for version in self.versions)
        return next((choices.index(answer.strip()) for choices in texts if answer.strip() in choices), None)

    def is_right(self, answer: str) -> bool | None:
        """None if the answer is no number, or none of the choices."""
        key = self.question
        if key.number is None:
            place = self.choice(answer)
            return None if place is None else place + 1 == key.right
        # In binary, 0.85 - 0.84 is more than 0.01.
        distances = [abs(number - Decimal(str(key.number))) for number in numbers_in(answer)]
        return min(distances) <= Decimal(str(key.tolerance)) if distances else None


def numbers_in(answer: str) -> set[Decimal]:
    """What a typed number may mean: "0,85" is 0.85, "85%" is 0.85 or 85, and "1,250" is 1.25 or 1250."""
    cells = pa.array([answer.strip().lower().replace("。", ".")], pa.string())
    marks = ".," if {",", "，"} & set(answer) else "."
    read = (Decimal(str(numerals.parse(cells, mark).values[0])) for mark in marks)
    found = {number for number in read if number.is_finite()}
    return found | {number / 100 for number in found if {"%", "％"} & set(answer)}


@dataclass(frozen=True)
class Homework:
    versions: Sequence[Course]  # one for each language, the visitor's first
    questions: Mapping[tuple[str, int], Asked]  # by the lesson's id and the question's place in it, from 0

    @classmethod
    def of(cls, read: Callable[[], Course]) -> Self:
        """`read` gives the course in the language in use."""
        codes = sorted(LANGUAGES, key=lambda code: code != language.get())
        versions = [in_language(code, read) for code in codes]
        questions = {
            (id, at): Asked(id, f"{lesson.number}.{at + 1}", [course.lessons[id].ask[at] for course in versions])
            for id, lesson in versions[0].lessons.items()
            for at in range(len(lesson.ask))
        }
        return cls(versions, questions)

    @property
    def course(self) -> Course:
        return self.versions[0]

    def without_key(self) -> Self:
        def bare(asked: Asked) -> Asked:
            return replace(asked, versions=[Question(version.text, version.choices) for version in asked.versions])

        return replace(self, questions={place: bare(asked) for place, asked in self.questions.items()})


def served() -> Homework:
    """The homework of the lecturer's course or, if there is none, of the built-in lessons."""
    return Homework.of(lessons.lecturers if lessons.lecturers().lessons else lessons.built_in)


def of_lesson(lesson: Lesson) -> list[Asked]:
    questions = Homework.of(lambda: lessons.course_of(lesson)).questions
    return [questions[lesson.id, at] for at in range(len(lesson.ask))]
