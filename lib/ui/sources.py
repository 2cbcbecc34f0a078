"""Where a table page gets its table: a sample, the visitor's upload, or their drawing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from lib.data import samples
from lib.data.columns import with_kinds
from lib.data.model import Kind, Table
from lib.data.tables import Options, ReadTable, read_table
from lib.i18n import N_, _, language
from lib.settings import Number
from lib.ui import controls, picker, run, sketchpad

SIZE = Number("n_samples", N_("Points"), N_("How many points to generate."), 300, low=10, high=5000, whole=True)
NOISE = Number("noise", N_("Noise"), N_("How far points stray from their shape."), 0.1, low=0, high=2, step=0.01)


@dataclass(frozen=True)
class Reading:
    """An upload as it was `read` with `options`, and the `table` after the user's changes of kind."""

    read: ReadTable
    table: ReadTable
    options: Options = field(default_factory=Options)


def _read(data: bytes, name: str, options: Options | None = None) -> Reading:
    table = read_table(data, name, options or Options())
    return Reading(table, table, options or Options())


TABLES = picker.Family(
    "table",
    _read,
    N_("Or upload a table"),
    N_("CSV, text or Excel, up to 50 MB. It is kept only for your visit."),
    tied=("features", "target", "x", "y", "along", "truth", "point", "n_samples", "noise"),
    in_units=("eps", "eps_min", "eps_max", "bandwidth", "probe", "start"),
    own=(sketchpad.DRAWING,),
)


@dataclass(frozen=True)
class Source:
    """A `flat` table is x, y and perhaps a class. `ids` gives the link's name of each translated column."""

    id: str
    table: Table
    flat: bool = False
    box: tuple[float, float, float, float] | None = None
    ids: Mapping[str, str] = field(default_factory=dict)

    @property
    def stem(self) -> str:
        """The start of a download's file name."""
        return self.table.name.rsplit(".", 1)[0] or "table"


def table(default: str) -> Source:
    """Draws the picker, and returns what it names."""
    labels = {name: _(sample.label) for name, sample in samples.SAMPLES.items()}
    chosen = picker.pick(TABLES, {sketchpad.DRAWING: _("Draw your own"), **labels}, default)
    if isinstance(chosen, picker.Upload):
        _tell_doubts(chosen.value.table)
        return Source(picker.UPLOAD, chosen.value.table)
    if chosen == sketchpad.DRAWING:
        drawing = sketchpad.toolbar()
        return replace(_translated(chosen, drawing.table), flat=True, box=drawing.box)
    sample, size, noise = samples.SAMPLES[chosen], None, None
    if sample.size:
        with controls.more():
            size = controls.integer(replace(SIZE, default=sample.size))
            noise = controls.number(replace(NOISE, default=sample.noise))
    loaded = samples.load(chosen, size, noise, controls.seed())
    if not sample.own_names:
        return Source(chosen, loaded)
    return replace(_translated_sample(chosen, loaded, language.get()), flat=sample.flat)


def _translated(name: str, table: Table) -> Source:
    """A table of our own making, with its columns named in the visitor's language."""
    names = {column: _(column) for column in table.kinds}
    frame = table.frame.rename(columns=names)
    kinds = {names[column]: kind for column, kind in table.kinds.items()}
    renamed = Table(table.name, frame, frame, kinds, f"{table.digest}/{language.get()}")
    return Source(name, renamed, ids={shown: column for column, shown in names.items()})


@lru_cache(maxsize=24)
def _translated_sample(name: str, table: Table, code: str) -> Source:
    return _translated(name, table)


def _tell_doubts(table: ReadTable) -> None:
    """What was ambiguous in the file bears on every result, so every page says it. `/table` has the choices."""
    if table.notes and run.current.get().path != "table":
        run.slot("data").caption(run.plain(table.notes[0]))
        run.slot("data").page_link("pages/table.py", label=_("Check how the file was read"))


def reread(options: Options) -> None:
    """Read the last file offered again, even one that was refused. On a UserError, all stays as it was."""
    if offered := picker.refused(TABLES) or picker.upload(TABLES):
        picker.keep(TABLES, replace(offered, value=_read(offered.data, offered.name, options)))


def change_kinds(changes: Mapping[str, Kind]) -> None:
    """Give columns of the upload other kinds. On a UserError, all stays as it was."""
    if held := picker.upload(TABLES):
        changed = with_kinds(held.value.read, {**held.value.table.kinds, **changes})
        picker.keep(TABLES, replace(held, value=replace(held.value, table=changed)))
