"""The page that collects a class's reports. Students can open it too, so it never uses the served course's key."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from lib.analysis import blocks
from lib.data import courses
from lib.data.courses import Course
from lib.data.files import File
from lib.errors import UserError
from lib.export.homework import marks, pile, questions
from lib.export.homework.marks import Collected
from lib.export.homework.pile import Report
from lib.export.homework.questions import Homework
from lib.i18n import _, in_language, language
from lib.ui.shell import downloads, layout, picker, widgets
from lib.ui.stage import mounts
from lib.ui.text import note, plain


@dataclass
class Tray:
    """What was uploaded in this tab. It is no part of the work, since it is other people's."""

    unread: list[File] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)  # only their answers are kept
    course: File | None = None


def offer_uploads() -> Tray:
    tray: Tray = st.session_state.setdefault("tray", Tray())
    note(_("Upload the reports that your students handed in, and get one sheet with a row for each student."))
    left, right = st.columns(2)
    with left:
        why = _("Their .html files, or the zip that your learning platform gives you. You can add more later.")
        widgets.uploader("reports", _("Reports"), why, tray.unread.append, many=True)
    with right:
        why = _("The course's zip or its course.toml. Without it, no answer is marked as right or wrong.")
        widgets.uploader("key", _("Your course, for the right answers"), why, partial(setattr, tray, "course"))
        note(tray.course and _("Your file: {name}", name=tray.course.name))
    if tray.unread or tray.reports or tray.course:
        st.button(_("Remove the files"), on_click=st.session_state.pop, args=("tray",), type="tertiary")
    return tray


def _read(tray: Tray) -> None:
    """Each file is let go as soon as it is read."""
    if not (files := list(tray.unread)):
        return
    outcomes = picker.reader(*files).each([partial(pile.uploaded, file) for file in files])
    new = [
        report
        for file, outcome in zip(files, outcomes, strict=True)
        for report in ([Report(file.name, outcome)] if isinstance(outcome, UserError) else outcome)
    ]
    del tray.unread[: len(files)]
    pile.check_size([*tray.reports, *new])
    tray.reports += new


def _homework(file: File | None) -> tuple[Homework, Course]:
    """The questions, and the course whose data their links are computed on."""
    if file is None:
        return questions.served().without_key(), courses.served()
    homework = picker.reader(file)(in_language, language.get(), Homework.of, partial(courses.read, file))
    return homework, courses.served() if file.name.endswith(".toml") else homework.course


def show(tray: Tray) -> None:
    _read(tray)
    homework, with_data = _homework(tray.course)
    if not homework.questions:
        st.info(plain(_("These lessons ask no questions. Upload your course's zip as well as the reports.")))
    elif tray.reports:
        collected = marks.collect(tray.reports, homework)
        st.markdown(plain(collected.summary))
        if collected.students:
            note(tray.course is None and _("To have the answers marked as right or wrong, upload your course too."))
            _offer_sheet(collected, with_data)
        mounts.show(_overview(collected), "collected")


def _offer_sheet(collected: Collected, with_data: Course) -> None:
    def sheet() -> bytes:
        compute = layout.current().compute
        scores = collected.scores(with_data, compute)
        return compute(in_language, language.get(), marks.workbook, collected, scores, layout.server())

    why = _("Each answer with its link, and the scores of that screen, which are computed again.")
    downloads.button(_("Download Excel"), sheet, "marks.xlsx", help=why, type="primary")


def _overview(collected: Collected) -> list[blocks.Block]:
    shown: list[blocks.Block] = []
    if collected.left_out:
        shown.append(blocks.table([_("Not collected"), _("Reason")], collected.left_out))
    if rows := [collected.totals(one) | {_("Remarks"): marks.remarks(one, {})} for one in collected.students]:
        shown.append(blocks.table(rows[0], [row.values() for row in rows]))
    return shown
