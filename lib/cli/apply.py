"""The command `fitscope apply`: a saved model on a table, without the browser."""

import os
import shutil
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from threadpoolctl import threadpool_limits

from lib.analysis.columns import unanswered_note
from lib.analysis.saved import changes
from lib.analysis.saved.changes import Applied
from lib.data.tables import ReadTable
from lib.export import model_file, spreadsheets
from lib.formats import formatted
from lib.i18n import _

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
# The progress bar's steps. Answering takes most of the time.
READING, ANSWERING, WRITING = 150, 700, 150


def output_option(*suffixes: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """The option that names the file to write. It is checked before any work is done."""
    kinds = " or ".join(suffixes)

    def checked(_context: click.Context, _option: click.Parameter, out: Path) -> Path:
        if out.suffix.lower() not in suffixes:
            raise click.BadParameter(f"It must end in {kinds}.", param_hint="OUT")
        if not out.parent.is_dir():
            raise click.BadParameter(f"There is no folder {out.parent}.", param_hint="OUT")
        return out

    writable = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)
    help = f"The {kinds} file to write."
    return click.option(
        "-o", "--output", "out", required=True, metavar="OUT", type=writable, callback=checked, help=help
    )


@click.command("apply")
@click.argument("model", type=FILE)
@click.argument("table", type=FILE)
@output_option(".csv", ".xlsx")
@click.option(
    "--match",
    nargs=2,
    multiple=True,
    metavar="NEEDED COLUMN",
    help="Take TABLE's COLUMN for the model's column NEEDED.",
)
@click.option("--encoding", metavar="CODEC", help="TABLE's encoding, such as gb18030 or cp1252, if it is misread.")
def command(model: Path, table: Path, out: Path, match: tuple[tuple[str, str], ...], encoding: str | None) -> None:
    """Apply a saved model to a table.

    OUT gets every row of TABLE with its prediction or its segment. It is written whole or not at all.
    """
    if out.exists() and (out.samefile(table) or out.samefile(model)):
        raise click.BadParameter("It would overwrite MODEL or TABLE.", param_hint="OUT")
    # The products are small, and idle threads would spin between them.
    with threadpool_limits(1), _unwinding_when_ended():
        remarks = _apply(model, table, out, dict(match), encoding)
    click.echo("\n".join(str(remark) for remark in remarks if remark))


@contextmanager
def _unwinding_when_ended() -> Iterator[None]:
    """By default these signals end Python on the spot, which would leave its temporary files behind."""
    ending = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # Under nohup, one of them is ignored.
    ending = [number for number in ending if signal.getsignal(number) == signal.SIG_DFL]
    for number in ending:
        signal.signal(number, lambda number, _frame: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in ending:
            signal.signal(number, signal.SIG_DFL)


def _apply(saved: Path, table: Path, out: Path, matched: dict[str, str], encoding: str | None) -> list[object]:
    """Returns what there is to say about it."""
    model = model_file.load_model(saved)
    steps = READING + ANSWERING + WRITING
    with click.progressbar(length=steps, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        given = model.read(table, matched, encoding)
        bar.update(READING)
        applied = changes.examine(model, given, matched, lambda share: bar.update(int(share * ANSWERING)))
        rows = applied.found.added_to(applied.table, title="predicted")
        if out.suffix.lower() == ".csv":
            write_whole(out, spreadsheets.csv_parts(rows))
        else:
            write_whole(out, [spreadsheets.to_xlsx(rows, applied.found.notes)])
        bar.update(steps - bar.pos)
    return [*_remarks(applied), *(given.notes if isinstance(given, ReadTable) else ())]


def _remarks(applied: Applied) -> list[str]:
    found, scores = applied.found, applied.scored.scores if applied.scored else {}
    return [
        _("Rows predicted: {count:,}.", count=len(found.rows.inputs)),
        unanswered_note(len(found.rows.skipped) + len(applied.table.unused)),
        *(f"{_(changes.MEASURES[id])}: {formatted(float(value))}" for id, (value, *_interval) in scores.items()),
        str(applied.caveat or ""),
        changes.verdict(applied.drifted),
        *found.warnings,
        *found.notes,
    ]


def write_whole(path: Path, parts: Iterable[bytes]) -> None:
    """The file takes its name only when it is complete. If it replaces another, the same people may read it."""
    path = path.resolve()  # A link stays a link.
    with TemporaryDirectory(dir=path.parent, prefix=".fitscope-") as folder:
        with (draft := Path(folder) / path.name).open("wb") as file:
            file.writelines(parts)
        if path.exists():
            shutil.copymode(path, draft)
            with suppress(PermissionError, AttributeError):  # Windows has no groups.
                os.chown(draft, -1, path.stat().st_gid)
        draft.replace(path)
