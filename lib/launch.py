"""The `fitscope` command. In a clone it is `python -m lib.launch`."""

import io
import sys

import click

from lib.cli import apply, check, collect, serve
from lib.errors import UserError


class Commands(click.Group):
    """Without the name of a command, the options are those of `serve`."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] != "--help"):
            args = ["serve", *args]
        return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> object:
        """A mistake of the user's, or a failure of the disk, ends any command with one sentence."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # A console's code page may lack the letters of a name.
        try:
            return super().invoke(context)
        except (UserError, OSError) as problem:
            raise click.ClickException(str(problem)) from None


@click.group("fitscope", cls=Commands)
def main() -> None:
    """Fitscope, a live explorer for classical machine learning.

    Without a command, it serves the app:

    \b
      fitscope                            on this computer only
      fitscope --course FOLDER            with your own data and lessons
      fitscope --server.address 0.0.0.0   to a classroom
    """


main.add_command(serve.command)
main.add_command(apply.command)
main.add_command(check.command)
main.add_command(collect.command)

if __name__ == "__main__":
    main()
