"""A result's settings in words, and the results on the same data and task side by side."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from lib.analysis import shaping
from lib.analysis.clustering.segments import Segmentation
from lib.analysis.form import Entry
from lib.analysis.markup import element
from lib.analysis.result import Result
from lib.analysis.settings import Choice, Flag, Number
from lib.analysis.supervised import inputs as predicting
from lib.export.report import provenance
from lib.export.report.exhibit import Exhibit, origin_of
from lib.formats import as_text, joined, listed
from lib.i18n import N_, _

# So many results fit across a sheet of paper. More go on in a further table.
ACROSS = 6
# These settings have no control. A report gives the number of their values, and the link has the values.
COUNTED = {
    "kind": N_("Columns whose kind was corrected"),
    "moved": N_("Values changed by moving points"),
    "probe": N_("Probes"),
    "start": N_("Centres placed by hand"),
    "rated": N_("Your own ratings"),
}


@dataclass(frozen=True)
class Cell:
    label: str  # of its row
    text: str
    value: object  # what is compared, since a text may be cut short
    main: bool = False  # it is one of the page's main settings


Cells = Mapping[Hashable, Cell]  # one result's, by the key of their row
Row = Sequence[Cell | None]  # has None for a result to which it does not apply


def _spelled(entry: Entry) -> str:
    """A setting's value as its control shows it, or "" if it has none."""
    setting, value = entry.setting, entry.value
    if value is None:
        return _(setting.blank) if isinstance(setting, Number) and setting.blank else ""
    if isinstance(setting, Flag):
        return _("On") if value else _("Off")
    if isinstance(setting, Choice):
        return _(setting.options.get(value, value))
    if setting.id in COUNTED:
        return str(len(value) or "")
    return listed([*map(as_text, value)]) if isinstance(value, tuple) else as_text(value)


def settings(result: Result) -> Cells:
    """Every setting that has a name and a value, except the row that a tab explains."""
    cells: dict[Hashable, Cell] = {}
    for id, entry in origin_of(result).form.entries.items():
        name = entry.setting.label or shaping.LABELS.get(id) or COUNTED.get(id)
        if name and id != "row" and (text := _spelled(entry)):
            cells[id, name] = Cell(_(name), text, entry.value, main=entry.setting.place == "main")
    return cells


def scores(result: Result) -> Cells:
    return {(score.id, score.label): Cell(score.label, score.text, score.text) for score in result.headline}


def in_a_line(cells: Iterable[Cell]) -> str:
    return " · ".join(_("{name}: {value}", name=cell.label, value=cell.text) for cell in cells)


def _task(result: Result) -> Hashable:
    """What results must share for their scores to be comparable: the data, and what is asked of it."""
    origin = origin_of(result)
    data = provenance.name(origin), provenance.digest(origin)
    if isinstance(origin.inputs, predicting.Inputs):
        return data, origin.inputs.problem.target, bool(origin.inputs.problem.classes)
    return data, Segmentation if isinstance(result.model, Segmentation) else origin.path


def side_by_side(exhibits: Sequence[Exhibit]) -> str:
    """A table for each task that has several results. It is empty if there is none."""
    tasks: dict[Hashable, dict[str, Result]] = {}
    for number, exhibit in enumerate(exhibits, 1):
        if exhibit.result and exhibit.result.headline:
            tasks.setdefault(_task(exhibit.result), {})[f"{number}. {exhibit.name}"] = exhibit.result
    return "".join(_compared(named) for named in tasks.values() if len(named) > 1)


def _compared(named: Mapping[str, Result]) -> str:
    """A column for each result, with the scores that it shares with another, and the settings in which it differs."""
    results = list(named.values())
    paths = [origin_of(result).path for result in results]
    every = _rows(results, settings)
    agreed = [row for row in every if _first(row).main and not _differs(row, paths)]
    common = [row for row in _rows(results, scores) if sum(map(bool, row)) > 1]
    groups = [common, [*(row for row in every if _differs(row, paths)), _own(agreed)]]
    parts = [element("h3", _("Compared on “{name}”", name=provenance.name(origin_of(results[0]))))]
    for start in range(0, len(results), ACROSS):
        part = slice(start, start + ACROSS)
        head = "".join(element("th", name) for name in list(named)[part])
        body = "".join(f"<tbody>{''.join(_line(row, part) for row in group)}</tbody>" for group in groups)
        parts.append(
            f'<div class="fitscope-table pins"><table><thead><tr><td></td>{head}</tr></thead>{body}</table></div>'
        )
    shared = in_a_line(_first(row) for row in agreed if all(row))
    remark = joined(
        _("A highlighted value differs from the first in its row."),
        shared and _("The same for all: {settings}", settings=shared),
    )
    return f'<div class="stage compared">{"".join(parts)}{element("small", remark)}</div>'


def _rows(results: Sequence[Result], cells_of: Callable[[Result], Cells]) -> list[Row]:
    columns = [cells_of(result) for result in results]
    keys = dict.fromkeys(key for column in columns for key in column)
    return [[column.get(key) for column in columns] for key in keys]


def _first(row: Row) -> Cell:
    return next(cell for cell in row if cell)


def _differs(row: Row, paths: Sequence[str]) -> bool:
    """Whether the results disagree on a setting, or only some results of the same page have it."""
    having = {path for path, cell in zip(paths, row, strict=True) if cell}
    relevant = [cell for path, cell in zip(paths, row, strict=True) if path in having]
    return any(cell is None or cell.value != _first(row).value for cell in relevant)


def _own(rows: Sequence[Row]) -> Row:
    """The settings that only some of the pages have, in one row. A row for each would be mostly dashes."""
    columns = zip(*(row for row in rows if not all(row)), strict=True)
    texts = [in_a_line(filter(None, column)) for column in columns]
    return [Cell(_("Own settings"), text, None) if text else None for text in texts]


def _line(row: Row, part: slice) -> str:
    """The part of a row that is in one table. It is left out where it would be empty."""
    if not any(row[part]):
        return ""
    first = _first(row)

    def shown(cell: Cell | None) -> str:
        if cell is None:
            return "<td>–</td>"
        return element("td", cell.text) if cell.value == first.value else f"<td>{element('mark', cell.text)}</td>"

    return f'<tr><th scope="row">{escape(first.label)}</th>{"".join(map(shown, row[part]))}</tr>'
