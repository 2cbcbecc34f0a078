"""Which table a page works on: a sample, the user's own, or their drawing. And how an uploaded one is read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from lib.analysis import logs, shaping
from lib.analysis.addresses import decoded
from lib.analysis.blocks import Cure
from lib.analysis.computing import Compute
from lib.analysis.form import Context, Form
from lib.analysis.result import Finding, sentences
from lib.analysis.settings import Choice, Name, Number, Params, Setting, Texts, decades, setting
from lib.analysis.shaping import Steps
from lib.data import courses, samples, summaries
from lib.data.columns import with_kinds
from lib.data.drawing import Drawing
from lib.data.edits import with_cells
from lib.data.model import Kind, Notation, Table
from lib.data.shaping import Shaped, Shaping, shape
from lib.data.shaping.formulas import with_labels
from lib.data.summaries import Summary
from lib.data.tables import Options, ReadTable
from lib.data.tidying import Change
from lib.errors import UserError
from lib.i18n import N_, Message, _, in_language, language

UPLOAD, DRAWING = "upload", "drawing"
SEED = Number(
    N_("Seed"),
    N_("The starting point of all random choices. The same seed always gives the same result."),
    0,
    low=0,
    high=2**31 - 1,
    whole=True,
    slider=False,
    place="more",
)
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb18030": N_("GBK (simplified Chinese)"),
    "cp932": N_("Shift JIS (Japanese)"),
    "cp1252": N_("Windows-1252 (Western)"),
    "big5": N_("Big5 (traditional Chinese)"),
    "cp949": N_("EUC-KR (Korean)"),
    "cp1250": N_("Windows-1250 (Central European)"),
    "cp1251": N_("Windows-1251 (Cyrillic)"),
    "cp1253": N_("Windows-1253 (Greek)"),
    "cp1254": N_("Windows-1254 (Turkish)"),
    "cp1255": N_("Windows-1255 (Hebrew)"),
    "cp1256": N_("Windows-1256 (Arabic)"),
    "cp1257": N_("Windows-1257 (Baltic)"),
    "cp1258": N_("Windows-1258 (Vietnamese)"),
    "cp874": N_("Windows-874 (Thai)"),
    "big5hkscs": N_("Big5 with Hong Kong characters"),
    "mac_roman": "Mac Roman",
    "utf_16_le": N_("UTF-16 without a byte-order mark"),
}
# What `Options` calls the values that a link spells as words.
MEANINGS: dict[str, dict[Any, Any]] = {
    "separator": {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " ", "colons": "::", "none": ""},
    "header": {"true": True, "false": False},
    "decimal": {"point": ".", "comma": ","},
    "dates": {"dmy": Notation.DAY_FIRST, "mdy": Notation.MONTH_FIRST},
}


class Kinds(Texts):
    """Corrected kinds of columns, each written as `category:name`."""

    def parse(self, text: str) -> tuple[str, Kind]:
        kind, _colon, name = text.partition(":")
        return name, Kind(kind)


class Cells(Texts):
    """Cells with other values than the table's, each written as `row:column:value`, counting from 1."""

    def parse(self, text: str) -> tuple[int, int, float]:
        row, column, value = text.split(":")
        if min(int(row), int(column)) < 1 or not abs(float(value)) < 1e100:
            raise ValueError(text)
        return int(row) - 1, int(column) - 1, float(value)


def _reading(declaration: Setting) -> Any:
    return setting(declaration, place="", scope="reading")


@dataclass(frozen=True)
class ReadingOptions:
    """How an uploaded table is read. What is None is detected."""

    sheet: str | None = _reading(Setting(N_("Sheet"), N_("The sheet that holds the table.")))
    encoding: str | None = _reading(
        Choice(N_("Encoding"), N_("Change this if letters look garbled."), options=ENCODINGS)
    )
    separator: str | None = _reading(
        Choice(
            N_("Separator"),
            N_("What stands between the cells of a row."),
            options={
                "comma": N_("Comma"),
                "semicolon": N_("Semicolon"),
                "tab": N_("Tab"),
                "bar": N_("Vertical bar"),
                "space": N_("Spaces"),
                "colons": N_("Two colons"),
                "none": N_("No separator (one column)"),
            },
        )
    )
    skip: int | None = _reading(
        Number(
            N_("Lines to skip"),
            N_("How many lines of titles and remarks stand above the table."),
            low=0,
            high=10**9,
            whole=True,
        )
    )
    header: str | None = _reading(
        Choice(
            N_("The first row holds"),
            N_("Columns with no name are called x1, x2 and so on."),
            options={"true": N_("Column names"), "false": N_("Data, with no names")},
        )
    )
    decimal: str | None = _reading(
        Choice(
            N_("Decimal mark"),
            N_(
                "Whether the file writes decimals with a point or a comma. The other of the two is read as a "
                "thousands separator."
            ),
            options={"point": N_("Point: 1,234.5"), "comma": N_("Comma: 1.234,5")},
        )
    )
    dates: str | None = _reading(
        Choice(
            N_("Order of dates"),
            N_(
                "Whether 03/04/2024 is 3 April or 4 March. It matters only if no other date in the column settles that."
            ),
            options={"dmy": N_("Day first"), "mdy": N_("Month first")},
        )
    )
    missing: tuple[str, ...] = _reading(
        Texts(N_("Codes for “missing”"), N_("Type a code such as -1 for all columns, or glucose=0 for one."))
    )
    keep: tuple[str, ...] = _reading(
        Texts(
            N_("Keep as written"),
            N_(
                "These columns are kept exactly as written: a code such as -999 does not become a missing value, and"
                " “Yes” and “yes” stay different."
            ),
        )
    )
    kind: tuple[tuple[str, Kind], ...] = _reading(Kinds())
    per: str | None = _reading(
        Setting(N_("One row per"), N_("Sums up the rows that share an identifier, such as a customer's purchases."))
    )

    def kinds_in(self, table: Table) -> dict[str, Kind]:
        """The corrected kinds, by the name of the column."""
        return {name: kind for text, kind in self.kind for name in decoded([text], table.kinds)}

    def options(self) -> Options:
        given = {name: value for name, value in vars(self).items() if name not in ("kind", "per")}
        return Options(**{name: MEANINGS.get(name, {}).get(value, value) for name, value in given.items()})


def _generated(attribute: str) -> Any:
    """Applies only to a generated sample, whose own size or noise is then the default."""

    def adapt(context: Context) -> dict[str, Any] | None:
        sample = context.data
        return {"default": getattr(sample, attribute)} if sample and sample.size else None

    return adapt


@dataclass(frozen=True)
class Sampling:
    """Adapts to a `Sample`, or to None for the user's own data."""

    n_samples: int | None = setting(
        Number(N_("Points"), N_("How many points to generate."), low=10, high=5000, whole=True),
        place="more",
        scope="names",
        resets=("moved", "omit"),
        adapt=_generated("size"),
    )
    noise: float | None = setting(
        Number(
            N_("Noise"),
            N_("How far the generated points scatter around the sample's ideal shape."),
            low=0,
            high=2,
            only=(0, *decades(0.01, 2)),
        ),
        place="more",
        scope="names",
        resets=("moved", "omit"),
        adapt=_generated("noise"),
    )
    seed: int = setting(SEED, cookbook=5)
    moved: tuple[tuple[int, int, float], ...] = setting(Cells(), scope="units")  # by dragging points
    drawn: str | None = setting(Setting(), place="", scope="reading")  # a drawing's points; see data/drawing_links.py


@dataclass(frozen=True)
class Source:
    id: str  # a sample's id, "upload" or "drawing"
    table: Table
    seed: int = 0
    flat: bool = False  # the table is x, y and perhaps a class
    box: tuple[float, float, float, float] | None = None  # a drawing's canvas
    reach: float = 0.0  # and the radius of its spray
    moved: tuple[tuple[int, int, float], ...] = ()  # the cells that the user has changed by dragging points
    ids: Mapping[str, str] = field(default_factory=dict)  # the link's name of each translated column
    marked: Mapping[str, Kind] = field(default_factory=dict)  # the kinds that the user has corrected
    params: Params = field(default_factory=dict)  # the link that named it
    given: Table | None = None  # the user's table with its kinds corrected, before any summary
    whole: Table | None = None  # the table before its filters and new columns, if it has any steps
    shaped: Shaped | None = None  # what those steps gave

    @property
    def shaping(self) -> Shaping:
        """How `table` was made, settled."""
        return self.shaped.shaping if self.shaped else Shaping()

    def for_later_files(self, compute: Compute) -> Shaping:
        """`shaping`, with the spellings of the labels that its formulas read."""
        reads_text = any(one.texts for one in (*self.shaping.derive, *self.shaping.where))
        return compute(with_labels, self.whole, self.shaping) if self.whole and reads_text else self.shaping

    @property
    def summary(self) -> Summary | None:
        return self.shaping.summary

    @property
    def stem(self) -> str:
        """The start of a download's file name."""
        stem = self.table.name.rsplit(".", 1)[0] or "table"
        return f"{stem}_summary" if self.summary else stem

    @property
    def advice(self) -> list[Finding]:
        """What bears on every result from this table: its shaping, doubts about the reading, and moved points."""
        return [*self._summary_or_offer(), *self._about_steps(), *self._doubts(), *self._about_moves()]

    @property
    def offer_to_look_ahead(self) -> Finding | None:
        """Made on a shop's dated log, unless it has its targets already or the user has declined a summary."""
        if not self.given or self.shaping.outlook or self.params.get("per") == [""]:
            return None
        return logs.looking_ahead(self.given, self.shaping.per)

    def _about_steps(self) -> list[Finding]:
        if not self.shaped or not self.whole:
            return []
        return shaping.findings(self.shaped, len(self.whole.frame), self.params, self.words)

    @property
    def about_summary(self) -> list[Message]:
        """How the table was made from a log, if it was."""
        if not self.given or not self.summary:
            return []
        return [*summaries.described(self.given, self.summary), *logs.described(self.shaping)]

    def _summary_or_offer(self) -> list[Finding]:
        if self.given is None:
            return []
        if self.summary:
            return sentences(*self.about_summary)
        return [offer] if "per" not in self.params and (offer := logs.summarising(self.given)) else []

    def _doubts(self) -> list[Finding]:
        notes = self.given.notes if isinstance(self.given, ReadTable) else ()
        return [Finding(str(note), advice=True, cure=self._way_back(note)) for note in notes]

    def _way_back(self, note: Message) -> Cure | None:
        if not isinstance(note, Change):
            return None
        return Cure(_("Keep as written"), {"keep": [*self.params.get("keep", []), *note.columns]})

    def _about_moves(self) -> list[Finding]:
        count = len({row for row, _column, _value in self.moved if row < len(self.table.frame)})
        if not count or self.id == DRAWING:
            return []
        text = _("Points that you have moved: {count}. Scores and downloads use their new places.", count=count)
        return [Finding(text, advice=True, cure=Cure(_("Put them back"), {"moved": None}))]

    @property
    def words(self) -> dict[str, str]:
        """The link's word for each translated name and category. Formulas know nothing of new names."""
        return {name: id for name, id in self.ids.items() if name not in self.shaping.new_names.values()}

    def by_id(self, names: Iterable[str]) -> dict[str, str]:
        return {self.ids.get(name, name): name for name in names}


def sample_id(form: Form, ids: Iterable[str], default: str) -> str:
    """The sample that a link names."""
    if form.params.get("data", [""])[-1] in (UPLOAD, DRAWING):
        raise UserError("This link was made on an uploaded file. Pass that data along with the link.")
    return form.value(Choice(id="data", default=default, options=dict.fromkeys(ids, "")))


def source(form: Form, data: Table | Drawing | None, default: str) -> Source:
    name = sample_id(form, samples.SAMPLES, default) if data is None else ""
    sampling = form.read(Sampling, samples.SAMPLES.get(name))
    if isinstance(data, Drawing):
        if len(data.points) < 2:
            raise UserError("Click on the canvas to add points, or start from a sample under “Table and samples”.")
        found = replace(_translated(DRAWING, data.table, language.get()), flat=True, box=data.box, reach=data.reach)
    elif data is not None:
        found = _uploaded(form, data)
        if (named := courses.served().named_by(form.params)) and PurePath(named.file).name == data.name:
            found = replace(found, id=named.id)
    else:
        sample, table = samples.SAMPLES[name], samples.load(name, sampling.n_samples, sampling.noise, sampling.seed)
        ordinal = form.params.get("categories", [""])[-1].lower() == "ordinal"
        found = _translated_sample(name, table, language.get(), ordinal) if sample.own_names else Source(name, table)
        found = replace(found, flat=sample.flat)
    if not isinstance(data, Drawing):
        found = _shaped(form, found)
    if sampling.moved:
        found = replace(found, table=with_cells(found.table, sampling.moved), moved=sampling.moved)
    return replace(found, seed=sampling.seed, params={**form.params, "data": [found.id]})


def _uploaded(form: Form, data: Table) -> Source:
    marked = {name: kind for name, kind in form.read(ReadingOptions).kinds_in(data).items() if name in data.kinds}
    given = form.compute(with_kinds, data, marked) if marked.items() - data.kinds.items() else data
    return Source(UPLOAD, given, marked=marked, given=given)


def _shaped(form: Form, found: Source) -> Source:
    steps = form.read(Steps).shaping(found.ids)
    if found.given:
        by = _per(form, found.given, steps)
        steps = replace(steps, per=by, outlook=logs.read(form, found.given, by))
    if steps == Shaping():
        return found
    shaped = form.compute(in_language, language.get(), shape, found.table, steps)
    given, new = shaped.widened or found.table, shaped.shaping.new_names
    summary = shaped.shaping.summary
    marked = {new.get(name, name): kind for name, kind in found.marked.items() if not summary or name in summary.fixed}
    # A renamed column keeps its name in the link.
    ids = {**found.ids, **(shaped.summarised.made if shaped.summarised else {})}
    ids |= {name: ids.get(old, old) for old, name in new.items()}
    parts: dict[str, Any] = {"given": found.given and given, "whole": shaped.summarised or given, "shaped": shaped}
    return replace(found, table=shaped.table, marked=marked, ids=ids, **parts)


def _per(form: Form, table: Table, steps: Shaping) -> str:
    """The identifier to summarise by. It may come from a join or a formula."""
    if (steps.join or steps.derive) and form.params.get("per", [""])[-1] not in ("", *table.kinds):
        table = form.compute(shape, table, Shaping(join=steps.join, derive=steps.derive)).table
    return form.value(Name(id="per", options={name: name for name in table.kinds}, blank="none"))


def _translated(name: str, table: Table, code: str, ordinal: bool = False) -> Source:
    """A table of our own making, in the visitor's language. `code` is there for the cache."""
    shown, english = samples.translated(table, ordinal)
    return Source(name, shown, ids=english)


_translated_sample = lru_cache(maxsize=24)(_translated)
