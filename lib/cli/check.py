"""The command `fitscope check`."""

from pathlib import Path

import click

from lib.data import courses
from lib.data.courses import Course
from lib.export import course_check
from lib.i18n import _

COURSE = click.Path(exists=True, path_type=Path)


@click.command("check")
@click.argument("source", metavar="COURSE", type=COURSE)
def command(source: Path) -> None:
    """Find the mistakes in a course.

    COURSE is a folder or a zip. This reads its files and runs its lessons, and exits with 1 if there is a mistake.
    """
    course, mistakes = served_course(source), 0
    for mistake in course_check.mistakes(course):
        click.echo(mistake)
        mistakes += 1
    click.echo(
        _(
            "{mistakes} {mistakes:mistake|mistakes} in {files} {files:file|files} "
            "and {lessons} {lessons:lesson|lessons}.",
            mistakes=mistakes,
            files=len(course.data),
            lessons=len(course.lessons),
        )
    )
    raise SystemExit(1 if mistakes else 0)


def served_course(source: Path | None) -> Course:
    """Make the folder or zip, if one is given, the course that this process serves."""
    if source:
        courses.serve(source)
    return courses.served()
