"""From a pile of reports to a sheet with one row for each student."""

import io
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import xlsxwriter

from lib.analysis.computing import Compute
from lib.data.courses import Course
from lib.errors import UserError
from lib.export.homework import scoring
from lib.export.homework.carried import Answers, Given
from lib.export.homework.pile import Report
from lib.export.homework.questions import Asked, Homework
from lib.formats import joined, listed
from lib.i18n import _

COLUMN_WIDTH = 30  # in characters
Scores = Mapping[str, str | UserError]  # by link


@dataclass
class Student:
    name: str
    file: str
    saved: str
    answers: dict[str, Given] = field(default_factory=dict)  # by the label of the question
    marks: dict[str, bool] = field(default_factory=dict)  # likewise, whether each that can be marked is right
    remarks: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Collected:
    homework: Homework
    students: Sequence[Student]  # by name
    left_out: Sequence[tuple[str, str]]  # each other file, and the reason

    @property
    def summary(self) -> str:
        text = _("Reports collected: {count:,}.", count=len(self.students))
        return joined(text, self.left_out and _("Files not collected: {count:,}.", count=len(self.left_out)))

    def totals(self, student: Student) -> dict[str, object]:
        """The first cells of a student's row, by their heading."""
        questions = self.homework.questions.values()
        cells: dict[str, object] = {_("Student"): student.name}
        cells[_("Answered, of {count}", count=len(questions))] = len(student.answers)
        if keyed := sum(asked.has_key for asked in questions):
            cells[_("Right, of {count}", count=keyed)] = sum(student.marks.values())
        return cells

    def scores(self, course: Course, compute: Compute) -> Scores:
        """`course` has the data."""
        links = [given.link for student in self.students for given in student.answers.values()]
        return scoring.of_links(links, course, compute)


def collect(reports: Sequence[Report], homework: Homework) -> Collected:
    """No two reports are merged. Only an exact copy of an earlier one is left out as such."""
    students, left_out, first_file = [], [], dict[Answers, str]()
    # A whole file goes before a copy that was cut short, and "Ada.html" before "Ada (1).html".
    for report in sorted(reports, key=lambda report: (not report.is_whole, len(report.file), report.file)):
        answers = report.answers
        if isinstance(answers, UserError):
            left_out.append((report.file, str(answers)))
        elif answers in first_file:
            left_out.append((report.file, _("It is a copy of “{file}”.", file=first_file[answers])))
        elif not (_has_the_title(answers, homework) or all(_question(one, homework) for one in answers.given)):
            left_out.append((report.file, _("It belongs to another course, “{title}”.", title=answers.course[:120])))
        else:
            first_file[answers] = report.file
            students.append(_student(report, answers, homework))
    students.sort(key=lambda student: (_plain(student.name), student.saved))
    _note_namesakes(students)
    return Collected(homework, students, sorted(left_out))


def _has_the_title(answers: Answers, homework: Homework) -> bool:
    return any(course.title == answers.course for course in homework.versions)


def _question(given: Given, homework: Homework) -> Asked | None:
    """The question of its lesson that has the words which the student saw, though it may have moved since."""
    in_place = homework.questions.get((given.lesson_id, given.number))
    of_lesson = [asked for asked in homework.questions.values() if asked.lesson_id == given.lesson_id]
    return next((asked for asked in [in_place, *of_lesson] if asked and asked.is_worded(given.question)), None)


def _student(report: Report, answers: Answers, homework: Homework) -> Student:
    student = Student(answers.student, report.file, answers.saved)
    if not report.is_whole:
        student.remarks.append(_("The file is cut short, but all its answers could be read."))
    if not _has_the_title(answers, homework):
        student.remarks.append(_("The report calls the course “{title}”.", title=answers.course[:120]))
    # An answer to a question as it is now has the first claim to its place.
    for given in sorted(answers.given, key=lambda given: _question(given, homework) is None):
        _enter(student, given, homework)
    return student


def _enter(student: Student, given: Given, homework: Homework) -> None:
    same = _question(given, homework)
    asked = same or homework.questions.get((given.lesson_id, given.number))
    if asked is None or asked.label in student.answers:
        text = _("It also answers “{question}” with “{answer}”.", question=given.question, answer=given.text)
        student.remarks.append(text)
        return
    student.answers[asked.label] = given
    if same is None:
        text = _(
            "{label} is not marked, because the student answered another wording of it: “{text}”.",
            label=asked.label,
            text=given.question,
        )
        student.remarks.append(text)
    elif asked.has_key and (is_right := asked.is_right(given.text)) is not None:
        student.marks[asked.label] = is_right
    elif asked.has_key:
        student.remarks.append(
            _(
                "{label} is not marked, because the answer is neither a number nor one of the choices.",
                label=asked.label,
            )
        )


def _plain(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def _note_namesakes(students: Sequence[Student]) -> None:
    by_name = defaultdict(list)
    for student in students:
        by_name[_plain(student.name)].append(student)
    for student in students:
        if others := [other.file for other in by_name[_plain(student.name)] if other is not student]:
            text = _("The same name is on {files}. It may be another student, or a second try.", files=listed(others))
            student.remarks.append(text)


def remarks(student: Student, scores: Scores) -> str:
    unscored = [
        _("{label} has no scores. {reason}", label=label, reason=problem)
        for label, given in student.answers.items()
        if isinstance(problem := scores.get(given.link), UserError)
    ]
    return joined(*student.remarks, *unscored)


def workbook(collected: Collected, scores: Scores, server: str = "") -> bytes:
    """The students, the questions, and the files that were left out. Links lead to `server`, if that is given."""
    questions = collected.homework.questions.values()
    rows = [
        collected.totals(student)
        | {_("Remarks"): remarks(student, scores)}
        | {name: cell for asked in questions for name, cell in _cells(student, asked, scores, server).items()}
        | {_("File"): student.file, _("Saved at"): student.saved}
        for student in collected.students
    ]
    lessons = collected.homework.course.lessons
    wordings = [(asked.label, lessons[asked.lesson_id].title, asked.question.text) for asked in questions]
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        _add_sheet(book, _("Marks"), [list(rows[0]), *(list(row.values()) for row in rows)])
        _add_sheet(book, _("Questions"), [(_("Label"), _("Lesson"), _("Question")), *wordings])
        if collected.left_out:
            _add_sheet(book, _("Not collected"), [(_("File"), _("Reason")), *collected.left_out])
    return file.getvalue()


def _add_sheet(book: xlsxwriter.Workbook, title: str, rows: Sequence[Sequence[object]]) -> None:
    """Text is wrapped. It stays text though it looks like a date, a number or a formula, even if it is edited."""
    sheet, top = book.add_worksheet(title), {"valign": "top"}
    heading, number = book.add_format({"bold": True}), book.add_format(top | {"align": "left"})
    text = book.add_format(top | {"text_wrap": True, "num_format": "@"})
    sheet.freeze_panes(1, 1)
    sheet.set_column(0, len(rows[0]) - 1, COLUMN_WIDTH)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if isinstance(cell, int):
                sheet.write_number(row, column, cell, number)
            elif cell:
                sheet.write_string(row, column, cell, text if row else heading)


def _cells(student: Student, asked: Asked, scores: Scores, server: str) -> dict[str, str]:
    """One answer's cells, by their heading. A choice is given in the lecturer's language."""
    label, given = asked.label, student.answers.get(asked.label)
    text, link = (given.text, given.link) if given else ("", "")
    place, line = asked.choice(text) if given else None, scores.get(link, "")
    mark = {True: _("right"), False: _("wrong"), None: ""}[student.marks.get(label)]
    return {
        _("{label} answer", label=label): text if place is None else asked.question.choices[place],
        **({_("{label} mark", label=label): mark} if asked.has_key else {}),
        _("{label} link", label=label): link and server + link,
        _("{label} scores", label=label): line if isinstance(line, str) else "",
    }
