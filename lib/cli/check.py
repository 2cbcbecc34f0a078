"""The command `fitscope check`."""

from pathlib import Path

import click

from lib.cli import course_check
from lib.data import courses
from lib.data.courses import Course, FaultyCourse
from lib.i18n import _

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("check")
@click.argument("folder", type=FOLDER)
def command(folder: Path) -> None:
    """Find the mistakes in a course.

    This reads each file in FOLDER's course.toml, and runs each lesson's link. It exits with 1 if there is a mistake.
    """
    course, mistakes = served_course(folder), 0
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


def served_course(folder: Path | None) -> Course:
    """Make the folder, if one is given, the course that this process serves."""
    if folder:
        courses.serve(folder)
    try:
        return courses.served()
    except FaultyCourse as problem:
        raise click.ClickException(str(problem)) from None
