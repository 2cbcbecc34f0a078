"""The command `fitscope collect`: a class's reports as one sheet."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import click
from pebble import ProcessExpired

from lib.analysis.computing import Compute, Meanwhile
from lib.cli import apply, check
from lib.errors import UserError
from lib.export.homework import marks, pile, questions
from lib.formats import joined
from lib.i18n import _
from lib.ui.runtime.workers import Pool

T = TypeVar("T")

LINK_SECONDS, MOST_WORKERS = 15, 4


class SideBySide(Compute):
    """Each call runs in a worker, which is ended if it takes too long."""

    def each(self, calls: Sequence[Callable[[], T]], meanwhile: Meanwhile[T] | None = None) -> list[T | UserError]:
        pool = Pool(min(os.cpu_count() or 1, MOST_WORKERS)).running()
        futures = [pool.schedule(call, timeout=LINK_SECONDS) for call in calls]
        results: list[T | UserError] = []
        with click.progressbar(futures, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
            for future in bar:
                try:
                    results.append(future.result())
                except (TimeoutError, ProcessExpired):
                    results.append(UserError("Not finished"))
        return results


@click.command("collect")
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@apply.output_option(".xlsx")
@click.option("--course", type=check.COURSE, metavar="COURSE", help="The folder or zip of the course.")
def command(folder: Path, out: Path, course: Path | None) -> None:
    """Collect the answers in students' reports.

    FOLDER holds the reports, in any subfolders or zips, or is a zip itself. OUT gets one row for each student.
    """
    check.served_course(course)
    if not (homework := questions.served()).questions:
        raise UserError("These lessons ask no questions. Name your course with --course.")
    collected = marks.collect(pile.on_disk(folder, besides=out.resolve()), homework)
    for file, reason in collected.left_out:
        _say(file, joined(_("Not collected."), reason))
    if not collected.students:
        raise UserError("There is no report of this course in “{name}”.", name=folder)
    scores = collected.scores(homework.course, SideBySide())
    apply.write_whole(out, [marks.workbook(collected, scores)])
    for student in collected.students:
        if remarks := marks.remarks(student, scores):
            _say(student.file, remarks)
    click.echo(collected.summary)


def _say(file: str, text: str) -> None:
    """One line, without the characters by which a student's text could steer the terminal."""
    click.echo("".join(letter if letter.isprintable() else " " for letter in f"{file}: {text}"[:1000]))
