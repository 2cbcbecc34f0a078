"""Where a table page gets its table: a sample, the visitor's upload, or their drawing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from lib.data import samples
from lib.data.columns import with_kinds
from lib.data.files import File
from lib.data.model import Kind, Table
from lib.data.tables import ENCODINGS, Options, ReadTable, read_table
from lib.errors import UserError
from lib.i18n import N_, _, language
from lib.settings import Number
from lib.ui import controls, link, picker, run, sketchpad
from lib.ui.link import Params
from lib.ui.runtime.compute import compute

SIZE = Number("n_samples", N_("Points"), N_("How many points to generate."), 300, low=10, high=5000, whole=True)
NOISE = Number("noise", N_("Noise"), N_("How far points stray from their shape."), 0.1, low=0, high=2, step=0.01)


# A link cannot show a tab or a space, so separators go by name.
SEPARATOR_IDS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space", "::": "colons", "": "none"}
# For each reading option, its values by their spelling in a link.
SPELLINGS: dict[str, dict[str, Any]] = {
    "encoding": {name: name for name in ENCODINGS},
    "separator": {name: sign for sign, name in SEPARATOR_IDS.items()},
    "header": {"true": True, "false": False},
    "decimal": {"point": ".", "comma": ","},
}
OPTIONS = (*SPELLINGS, "skip", "sheet")


def options_in(params: Params) -> Options:
    found: dict[str, Any] = {name: params[name][-1] for name in OPTIONS if name in params}
    for name, text in found.items():
        if name in SPELLINGS and text in SPELLINGS[name]:
            found[name] = SPELLINGS[name][text]
        elif name == "skip" and text.isdecimal() and len(text) < 10:
            found[name] = int(text)
        elif name != "sheet":
            raise UserError("“{value}” is not a possible value of {name}.", value=text[:60], name=name)
    return Options(**found)


def kinds_in(params: Params) -> dict[str, Kind]:
    """The kinds that the user has corrected, each written as `kind=category:name`."""
    kinds = {}
    for text in params.get("kind", []):
        kind, _colon, name = text.partition(":")
        if kind not in list(Kind):
            raise UserError("“{value}” is not a possible value of {name}.", value=text[:60], name="kind")
        kinds[name] = Kind(kind)
    return kinds


def _read(file: File, params: Params) -> ReadTable:
    table, kinds = compute(file.read, read_table, options_in(params)), kinds_in(params)
    return compute(with_kinds, table, kinds) if kinds else table


TABLES = picker.Family(
    "table",
    _read,
    N_("Or upload a table"),
    N_("CSV, text or Excel, up to 50 MB. It is kept only for your visit."),
    reading=(*OPTIONS, "kind"),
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
        _tell_doubts(chosen.value)
        return Source(picker.UPLOAD, chosen.value)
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
    if len(table.sheets) > 1:
        run.slot("data").caption(run.plain(_("Sheet: {name}", name=table.sheet)))
    if (table.notes or len(table.sheets) > 1) and run.current.get().path != "table":
        if table.notes:
            run.slot("data").caption(run.plain(table.notes[0]))
        run.slot("data").page_link("pages/table.py", label=_("Check how the file was read"))


def change_kind(name: str, kind: Kind) -> None:
    kinds = kinds_in(link.everything()) | {name: kind}
    if file := picker.held(TABLES):
        picker.offer(TABLES, file, {"kind": [f"{kind}:{name}" for name, kind in kinds.items()]})
