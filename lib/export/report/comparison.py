"""The settings and the scores of several results, side by side."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from lib.analysis import shaping
from lib.analysis.catalogue import MENU
from lib.analysis.form import Entry
from lib.analysis.markup import element
from lib.analysis.result import Result
from lib.analysis.settings import Choice, Flag, Number
from lib.data import drawing_links
from lib.export.report import provenance
from lib.export.report.exhibit import Exhibit, origin_of
from lib.formats import as_text, joined, listed
from lib.i18n import _

# So many results fit across a sheet of paper. More go on in a further table.
ACROSS = 6


@dataclass(frozen=True)
class Cell:
    label: str  # of its row
    text: str
    value: object  # what is compared, since a text may be cut short
    main: bool = True  # its row is shown even if all results agree


Cells = Mapping[Hashable, Cell]  # one result's, by the key of their row


def _spelled(entry: Entry) -> str:
    """A setting's value as its control shows it, or "" if it has none."""
    setting, value = entry.setting, entry.value
    if value is None:
        return _(setting.blank) if isinstance(setting, Number) and setting.blank else ""
    if isinstance(setting, Flag):
        return _("On") if value else _("Off")
    if isinstance(setting, Choice):
        return _(setting.options.get(value, value))
    if isinstance(value, tuple):
        return listed([":".join(map(as_text, part)) if isinstance(part, tuple) else as_text(part) for part in value])
    return as_text(value)


def settings(result: Result) -> Cells:
    """Every setting that applies and has a value. One without a control goes by its name in the link."""
    cells: dict[Hashable, Cell] = {}
    for id, entry in origin_of(result).form.entries.items():
        setting, text = entry.setting, _spelled(entry)
        if text and id != drawing_links.PARAMETER and (setting.label or entry.value != setting.default):
            label = _(name) if (name := setting.label or shaping.LABELS.get(id)) else id
            cells[id, label] = Cell(label, text, entry.value, main=setting.place == "main")
    return cells


def in_a_line(cells: Sequence[Cell]) -> str:
    return " · ".join(_("{name}: {value}", name=cell.label, value=cell.text) for cell in cells)


def _scores(result: Result) -> Cells:
    return {(score.id, score.label): Cell(score.label, score.text, score.text) for score in result.headline}


def _subject(result: Result) -> Cells:
    origin = origin_of(result)
    name = provenance.name(origin)
    return {
        "page": Cell(_("Page"), _(MENU[origin.path].title), origin.path, main=False),
        "data": Cell(_("Data"), name, (name, provenance.digest(origin))),
    }


def _rows(results: Sequence[Result], cells_of: Callable[[Result], Cells]) -> list[list[Cell | None]]:
    """A row has None for a result to which it does not apply."""
    columns = [cells_of(result) for result in results]
    keys = dict.fromkeys(key for column in columns for key in column)
    return [[column.get(key) for column in columns] for key in keys]


def _first(row: Sequence[Cell | None]) -> Cell:
    return next(cell for cell in row if cell)


def _worth_a_row(row: Sequence[Cell | None], paths: Sequence[str]) -> bool:
    """A main one is, one with two values, and one that only some results of the same page have."""
    having = {path for path, cell in zip(paths, row, strict=True) if cell}
    relevant = [cell for path, cell in zip(paths, row, strict=True) if path in having]
    return any(cell is None or cell.main or cell.value != _first(row).value for cell in relevant)


def _line(row: Sequence[Cell | None], part: slice) -> str:
    """The part of a row that is in one table. It is left out where it would be empty."""
    first = _first(row)

    def shown(cell: Cell | None) -> str:
        if cell is None:
            return "<td>–</td>"
        return element("td", cell.text) if cell.value == first.value else f"<td>{element('mark', cell.text)}</td>"

    cells = "".join(map(shown, row[part]))
    return f'<tr><th scope="row">{escape(first.label)}</th>{cells}</tr>' if any(row[part]) else ""


def side_by_side(exhibits: Sequence[Exhibit]) -> str:
    """A table with a column for each result. A value that differs from the first in its row is marked."""
    named = {f"{number}. {one.name}": one.result for number, one in enumerate(exhibits, 1) if one.result}
    results = list(named.values())
    paths = [origin_of(result).path for result in results]
    groups = [_rows(results, cells_of) for cells_of in (_subject, _scores, settings)]
    shown = [[row for row in group if _worth_a_row(row, paths)] for group in groups]
    agreed = [_first(row) for row in groups[-1] if not _worth_a_row(row, paths)]
    tables = []
    for start in range(0, len(results), ACROSS):
        part = slice(start, start + ACROSS)
        head = "".join(element("th", name) for name in list(named)[part])
        body = "".join(f"<tbody>{''.join(_line(row, part) for row in group)}</tbody>" for group in shown)
        tables.append(
            f'<div class="fitscope-table pins"><table><thead><tr><td></td>{head}</tr></thead>{body}</table></div>'
        )
    remark = joined(
        len(results) > 1 and _("A marked value differs from the first in its row."),
        agreed and _("The same wherever they apply: {settings}", settings=in_a_line(agreed)),
    )
    return "".join(tables) + element("small", remark)
