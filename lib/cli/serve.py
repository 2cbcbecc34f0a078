"""The command `fitscope serve`, which is the default."""

import argparse
import os
from pathlib import Path

import click
from streamlit.web import cli

from lib.cli import check
from lib.export import course_check
from lib.ui.runtime import internals
from lib.ui.runtime.compression import CompressOnce

LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")


def options(given: list[str]) -> list[str]:
    """The options for `streamlit run`. On loopback only local Host headers are accepted, against DNS rebinding."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--server.address", dest="address", default="127.0.0.1")
    parser.add_argument("--server.allowedHosts", dest="hosts")
    chosen = parser.parse_known_args(given)[0]
    guarded = chosen.address in LOCAL_HOSTS and not chosen.hosts and "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ
    hosts = [f"--server.allowedHosts={host}" for host in LOCAL_HOSTS] if guarded else []
    return [f"--server.address={chosen.address}", *hosts, *given]


@click.command("serve", context_settings={"ignore_unknown_options": True})
@click.option("--course", "source", type=check.COURSE, metavar="COURSE", help="Serve the course in this folder or zip.")
@click.argument("given", metavar="[STREAMLIT OPTIONS]", nargs=-1, type=click.UNPROCESSED)
def command(source: Path | None, given: tuple[str, ...]) -> None:
    """Serve the app. This is the default.

    Other options, such as --server.port 8600, go to Streamlit. `streamlit run --help` lists them.
    """
    if mistakes := list(course_check.before_serving(check.served_course(source))):
        raise click.ClickException("\n".join(mistakes))
    script = Path(__file__).parents[2] / "streamlit_app.py"
    internals.adjust_server(CompressOnce)
    cli.main(["run", str(script), *options(list(given))], prog_name="streamlit")
