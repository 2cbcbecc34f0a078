"""The one way from a table as it was read to the table that the models get."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from lib.data import summaries
from lib.data.edits import renamed, with_rows
from lib.data.model import Outcome, Table
from lib.data.numbering import Numbering
from lib.data.shaping import joining
from lib.data.shaping.evaluating import Scope
from lib.data.shaping.formulas import (
    Problems,
    check_count,
    derived,
    derived_on_log,
    filtered,
    noting,
    passing,
    with_labels,
    with_made,
)
from lib.data.shaping.parsing import definition, parse, reworded
from lib.data.shaping.steps import MOST_STEPS, Formula, Shaping
from lib.data.summaries.outlook import Cut, Outlook
from lib.errors import UserError


@dataclass(frozen=True)
class Counts:
    """Of the rows before any summary."""

    read: int = 0
    matched: int = 0  # those that the join found a partner for
    kept: int = 0  # those that the filters on a log kept


@dataclass(frozen=True, eq=False)
class Shaped:
    table: Table
    shaping: Shaping  # the steps that were done, settled
    # Stages on the way. Each is None if it is the one before it, so that a worker need not send a large log back.
    widened: Table | None = None  # after the join and the formulas on a log; with an outlook, only its earlier rows
    summarised: Table | None = None
    rows: np.ndarray | None = None  # each row's position before the filters, unless all are kept
    counts: Counts = field(default_factory=Counts)
    problems: Problems = field(default_factory=dict)


def shape(table: Table, shaping: Shaping) -> Shaped:
    """In order: the join, the log's formulas and filters, the summary, the others, omitted rows and new names.

    A step that cannot be done is passed over, and is among the `problems`.
    """
    problems: Problems = {}
    widened, matched = table, 0
    if shaping.join:
        with noting(problems, "join", shaping.join):
            widened, matched = joining.joined(table, shaping.join)
    shaping, log = replace(shaping, join=shaping.join if matched else ""), widened
    if cut := Cut.of(log, shaping.per, shaping.outlook) if shaping.per and shaping.outlook else None:
        widened, shaping = cut.past(log), replace(shaping, outlook=Outlook(cut.until, cut.horizon))
    lines = widened
    widened, summarised, shaping = _summarised(lines, shaping, cut, problems)
    shaping = with_labels(lines, shaping, on_log=True)  # The lines that are dropped are not at hand later.
    if cut and summarised and shaping.summary:
        summarised = cut.with_targets(summarised, shaping.summary, _as_settled(log, shaping))
    scope = Scope(summarised or widened)
    derive = (*shaping.part(on_log=True).derive, *derived(scope, shaping.part(on_log=False).derive, problems))
    where, kept = filtered(scope, shaping.part(on_log=False).where, problems)
    omit, rename = _omitted(kept, shaping.omit, problems), _possible_names(scope, shaping.rename, problems)
    settled = replace(
        shaping, derive=derive, where=(*shaping.part(on_log=True).where, *where), omit=omit, rename=rename
    )
    rows = None if kept.all() else np.flatnonzero(kept)
    made = scope.made if rows is None else {name: value.in_rows(rows) for name, value in scope.made.items()}
    final = with_made(with_rows(scope.table, kept), made, derive)
    final = renamed(_with_outcomes(final, settled), settled.new_names)
    if rows is not None:
        final = replace(final, numbering=Numbering(rows, len(kept) - len(rows)))
    counts = Counts(len(log.frame), matched, len(widened.frame))
    return Shaped(final, settled, None if widened is table else widened, summarised, rows, counts, problems)


def _summarised(
    table: Table, shaping: Shaping, cut: Cut | None, problems: Problems
) -> tuple[Table, Table | None, Shaping]:
    """The log after its formulas and filters, its summary, and the shaping with all three settled."""
    if not shaping.per:
        return table, None, shaping
    log, formulas = derived_on_log(table, shaping.derive)
    if shaping.per not in log.kinds:
        return table, None, replace(shaping, per="", summary=None, outlook=None)
    own = _filters_on_log(log, shaping)
    filters, kept = filtered(Scope(log), own, problems)
    log = with_rows(log, kept)
    summary = shaping.summary or (cut.plan if cut else summaries.plan_in_full)(log, shaping.per)

    def titled(text: str) -> str:
        """The later steps may name the summary's columns by their ids."""
        return reworded(text, summary.titles, texts=False)

    done = {one.text for one in formulas}
    derive = [replace(one, text=titled(one.text)) for one in shaping.derive if one.text not in done]
    where = [replace(one, text=titled(one.text)) for one in shaping.where if one not in own]
    settled = replace(
        shaping,
        derive=(*formulas, *derive),
        where=(*(replace(one, on_log=True) for one in filters), *where),
        rename=tuple(map(titled, shaping.rename)),
        summary=summary,
    )
    return log, summaries.summarise(log, summary, cut.until if cut else None), settled


def _filters_on_log(log: Table, shaping: Shaping) -> tuple[Formula, ...]:
    """A filter is the log's if that has its columns, unless the summary keeps them all as they are."""
    if shaping.summary or not (possible := _naming_only(shaping.where, log.kinds)):
        return shaping.part(on_log=True).where
    steady = {shaping.per, *summaries.plan(log, shaping.per).fixed}
    return tuple(one for one in possible if one not in _naming_only(possible, steady))


def _naming_only(filters: tuple[Formula, ...], names: Collection[str]) -> tuple[Formula, ...]:
    """The filters that name no other columns than these."""
    found = []
    for formula in filters[:MOST_STEPS]:
        with suppress(UserError):
            if all(name in names for name in parse(formula.text).columns):
                found.append(formula)
    return tuple(found)


def _as_settled(log: Table, shaping: Shaping) -> Table:
    """The whole log, after the formulas and filters that were settled on its earlier rows."""
    steps = shaping.part(on_log=True)
    log = derived_on_log(log, steps.derive)[0]
    for formula in steps.where:
        log = with_rows(log, passing(Scope(log), formula)[0])
    return log


def _with_outcomes(table: Table, shaping: Shaping) -> Table:
    """What a formula makes of a log's targets is not known until later either."""
    if not table.outcomes:
        return table
    made = [formula.name for formula in shaping.derive if not formula.on_log]
    derived = [name for name in made if not table.outcomes.keys().isdisjoint(shaping.behind([name]))]
    return replace(table, outcomes={**dict.fromkeys(derived, Outcome.DERIVED), **table.outcomes}) if derived else table


def _omitted(kept: np.ndarray, numbers: tuple[int, ...], problems: Problems) -> tuple[int, ...]:
    """Clears these rows in `kept`. Returns those of the numbers that the table has."""
    numbers = tuple(sorted({number for number in numbers if 1 <= number <= len(kept)}))
    places = np.array(numbers, dtype=int) - 1
    if numbers and kept[places].sum() == kept.sum():
        problems["omit", " ".join(map(str, numbers))] = UserError("This step would leave no row in the table.")
        return ()
    kept[places] = False
    return numbers


def _possible_names(scope: Scope, texts: tuple[str, ...], problems: Problems) -> tuple[str, ...]:
    done: list[str] = []
    for place, text in enumerate(texts[: MOST_STEPS + 1]):
        with noting(problems, "rename", text):
            check_count(place)
            (name, node), others = definition(text), Shaping(rename=tuple(done)).new_names
            if node.form != "column" or node.value not in scope or node.value in others:
                raise UserError("The table has no column “{column}”.", column=text[node.at :])
            if name in scope or name in others.values():
                raise UserError("There is a column “{column}” already. Choose another name.", column=name)
            done.append(text)
    return tuple(done)
