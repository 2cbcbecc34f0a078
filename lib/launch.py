"""The `fitscope` command."""

import argparse
import os
from pathlib import Path

import click
from streamlit.web import cli

from lib import apply_command, course_check
from lib.data import courses
from lib.data.courses import Course, FaultyCourse
from lib.i18n import _
from lib.ui.runtime import internals
from lib.ui.runtime.compression import CompressOnce

LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def options(given: list[str]) -> list[str]:
    """The options for `streamlit run`. On loopback only local Host headers are accepted, against DNS rebinding."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--server.address", dest="address", default="127.0.0.1")
    parser.add_argument("--server.allowedHosts", dest="hosts")
    chosen = parser.parse_known_args(given)[0]
    guarded = chosen.address in LOCAL_HOSTS and not chosen.hosts and "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ
    hosts = [f"--server.allowedHosts={host}" for host in LOCAL_HOSTS] if guarded else []
    return [f"--server.address={chosen.address}", *hosts, *given]


class Commands(click.Group):
    """Without the name of a command, the options are those of `serve`."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] != "--help"):
            args = ["serve", *args]
        return super().parse_args(context, args)


@click.group("fitscope", cls=Commands)
def main() -> None:
    """Fitscope, a live explorer for classical machine learning.

    Without a command, it serves the app:

    \b
      fitscope                            on this computer only
      fitscope --course FOLDER            with your own data and lessons
      fitscope --server.address 0.0.0.0   to a classroom
    """


@main.command(context_settings={"ignore_unknown_options": True})
@click.option("--course", "folder", type=FOLDER, metavar="FOLDER", help="Serve the data and lessons of this course.")
@click.argument("given", metavar="[STREAMLIT OPTIONS]", nargs=-1, type=click.UNPROCESSED)
def serve(folder: Path | None, given: tuple[str, ...]) -> None:
    """Serve the app. This is the default.

    Other options, such as --server.port 8600, go to Streamlit. `streamlit run --help` lists them.
    """
    if mistakes := list(course_check.before_serving(_served(folder))):
        raise click.ClickException("\n".join(mistakes))
    script = Path(__file__).parent.parent / "streamlit_app.py"
    internals.adjust_server(CompressOnce)
    cli.main(["run", str(script), *options(list(given))], prog_name="streamlit")


@main.command()
@click.argument("folder", type=FOLDER)
def check(folder: Path) -> None:
    """Find the mistakes in a course.

    This reads each file in FOLDER's course.toml, and runs each lesson's link. It exits with 1 if there is a mistake.
    """
    course, mistakes = _served(folder), 0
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


main.add_command(apply_command.command)


def _served(folder: Path | None) -> Course:
    if folder:
        courses.serve(folder)
    try:
        return courses.served()
    except FaultyCourse as problem:
        raise click.ClickException(str(problem)) from None


if __name__ == "__main__":
    main()
