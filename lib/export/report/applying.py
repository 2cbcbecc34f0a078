"""A pinned view of “Apply a model”, as a result like any other page's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from lib.analysis.blocks import Block
from lib.analysis.computing import Compute
from lib.analysis.form import Form
from lib.analysis.result import Origin, Result, Score, Tab, sentences
from lib.analysis.saved import about, changes, listing, moves, typed
from lib.analysis.saved.changes import Applied
from lib.analysis.saved.model import Model
from lib.analysis.supervised.scores import MEASURES
from lib.data.files import File
from lib.data.model import Table
from lib.data.tables.template import MOST_MATCHED
from lib.errors import UserError
from lib.export import model_file
from lib.i18n import N_, _
from lib.ml.saved.features import kinds

PATH = "apply"
# The roles of the page's files.
MODEL, TABLE, EARLIER = "model", "rows to apply to", "earlier rows"
ROLES = (MODEL, TABLE, EARLIER)
VIEWS = {"rows": N_("Each row"), "changes": N_("What changed"), "moves": N_("Who moved"), "one": N_("One row")}
# Given a column that the model needs and the spare ones of a file, the one that stands for it, or "".
Match = Callable[[str, Sequence[str]], str]


@dataclass(frozen=True)
class Application:
    """The inputs of such a result."""

    name: str  # of its files
    digest: str  # likewise


def loaded(file: File) -> Model:
    return model_file.load_model(file.data)


def result(files: Mapping[str, File], choices: Mapping[str, Any], compute: Compute) -> Result:
    """`files` are by role. `choices` are the page's: the view, the typed row, and the columns matched by hand."""
    if MODEL not in files:
        raise UserError("This pin has no model.")
    model, tabs = compute(loaded, files[MODEL]), {}
    said, headline = about.summary(model), []
    if TABLE in files:
        table, applied = applied_to(model, files[TABLE], partial(_as_chosen, choices, "later"), compute)
        said, headline = [*said, *listing.headline(applied)], _scores(applied)
        tabs = {
            "rows": partial(listing.first_rows, applied, table),
            "changes": partial(changes.describe, model, applied),
        }
        if EARLIER in files and changes.has_moves(model):
            tabs["moves"] = partial(_moves, model, applied, files[EARLIER], choices, compute)
    values = {key.removeprefix("typed/"): value for key, value in choices.items() if key.startswith("typed/")}
    row = typed.row(model.features, typed.usual_row(model), values)
    row |= typed.by_formulas(model.features, row, model.reading.shaping)
    tabs["one"] = partial(typed.describe, model, row, list(model.features))
    used = [files[role] for role in ROLES if role in files]
    inputs = Application(" + ".join(file.name for file in used), " ".join(file.digest for file in used))
    return Result(
        headline=headline,
        findings=sentences(*(text.text for text in said)),
        tabs={id: Tab(_(VIEWS[id]), blocks) for id, blocks in tabs.items()},
        opens=next((id for id in tabs if id == choices.get("view")), next(iter(tabs))),
        model=model,
        origin=Origin(PATH, Form({}, compute), inputs, inputs),
    )


def applied_to(model: Model, file: File, match: Match, compute: Compute) -> tuple[Table, Applied]:
    """Read the file, and apply the model. `match` is asked about each column that the file lacks."""
    table, matched = compute(file.read, model.reading.read, {}), dict[str, str]()
    missing, spare = model.reading.missing(table, kinds(model.features)), model.reading.spare(table)
    if len(missing) <= min(len(spare), MOST_MATCHED):
        for name in missing:
            if own := match(name, [own for own in spare if own not in matched.values()]):
                matched[name] = own
    if matched:
        table = compute(file.read, model.reading.read, matched)
    return table, compute(changes.examine, model, table, matched)


def _as_chosen(choices: Mapping[str, Any], role: str, name: str, spare: Sequence[str]) -> str:
    return next((own for own in spare if own == choices.get(f"{role}/{name}")), "")


def _scores(applied: Applied) -> list[Score]:
    found = applied.scored.scores if applied.scored else {}
    return [Score(id, _(MEASURES[id]), float(value)) for id, (value, _low, _high) in found.items()]


def _moves(model: Model, later: Applied, file: File, choices: Mapping[str, Any], compute: Compute) -> list[Block]:
    earlier = applied_to(model, file, partial(_as_chosen, choices, "earlier"), compute)[1]
    options = compute(moves.identifiers, earlier.table, later.table)
    by = choices["by"] if choices.get("by") in options else options[0]
    return moves.describe(model, compute(moves.between, earlier, later, by))
