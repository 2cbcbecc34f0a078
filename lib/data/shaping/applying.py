"""The one way from a table as it was read to the table that the models get."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from lib.data import limits, summaries
from lib.data.columns import Column, digest
from lib.data.model import Outcome, Table
from lib.data.shaping import functions, joining
from lib.data.shaping.evaluating import Scope, evaluate
from lib.data.shaping.parsing import Node, definition, parse, reworded
from lib.data.shaping.steps import MOST_STEPS, Formula, Shaping
from lib.data.shaping.values import Type, Value, of_column, to_column
from lib.data.summaries.outlook import Cut, Outlook
from lib.errors import UserError

MOST_NEW_BYTES = 200 * limits.MEGABYTE
# Why each step that was passed over cannot be done, by its field of `Shaping` and its text.
Problems = dict[tuple[str, str], UserError]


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
        with _noting(problems, "join", shaping.join):
            widened, matched = joining.joined(table, shaping.join)
    shaping, lines = replace(shaping, join=shaping.join if matched else ""), len(widened.frame)
    widened, shaping = _log_filtered(widened, shaping, problems)
    kept_lines = len(widened.frame)
    widened, summarised, shaping = _summarised(widened, shaping)
    scope = Scope(summarised or widened)
    derive = (*shaping.part(on_log=True).derive, *derived(scope, shaping.part(on_log=False).derive, problems))
    where, kept = _filtered(scope, shaping.part(on_log=False).where, problems)
    omit, rename = _omitted(kept, shaping.omit, problems), _possible_names(scope, shaping.rename, problems)
    settled = replace(
        shaping, derive=derive, where=(*shaping.part(on_log=True).where, *where), omit=omit, rename=rename
    )
    rows = None if kept.all() else np.flatnonzero(kept)
    final = renamed(_with_outcomes(assembled(scope, rows, settled), settled), settled.new_names)
    counts = Counts(lines, matched, kept_lines)
    return Shaped(final, settled, None if widened is table else widened, summarised, rows, counts, problems)


def _log_filtered(table: Table, shaping: Shaping, problems: Problems) -> tuple[Table, Shaping]:
    """The log's lines that its filters keep, and the shaping with those filters and the log's formulas settled.

    A filter is the log's if that has its columns, unless the summary keeps them all as they are.
    """
    if not shaping.per or not shaping.where:
        return table, shaping
    cut = shaping.outlook and Cut.of(table, shaping.per, shaping.outlook)
    past, formulas = derived_on_log(cut.past(table) if cut else table, shaping.derive)
    own = shaping.part(on_log=True).where
    if not shaping.summary and shaping.per in past.kinds and (possible := _naming_only(shaping.where, past.kinds)):
        steady = {shaping.per, *summaries.plan(past, shaping.per).fixed}
        own = tuple(one for one in possible if one not in _naming_only(possible, steady))
    if not own:
        return table, shaping
    settled = tuple(replace(one, on_log=True) for one in _filtered(Scope(past), own, problems)[0])
    derive = (*formulas, *(one for one in shaping.derive if one.text not in {done.text for done in formulas}))
    shaping = replace(shaping, derive=derive, where=(*settled, *(one for one in shaping.where if one not in own)))
    if cut:  # The dates stay those of the whole log.
        shaping = replace(shaping, outlook=Outlook(cut.until, cut.horizon))
    return lines_kept(table, shaping), shaping


def _naming_only(filters: tuple[Formula, ...], names: Collection[str]) -> tuple[Formula, ...]:
    """The filters that name no other columns than these."""
    found = []
    for formula in filters[:MOST_STEPS]:
        with suppress(UserError):
            if all(name in names for name in parse(formula.text).columns):
                found.append(formula)
    return tuple(found)


def lines_kept(log: Table, shaping: Shaping) -> Table:
    """The log without the lines that its settled filters drop."""
    if not (filters := shaping.part(on_log=True).where):
        return log
    scope = Scope(derived_on_log(log, shaping.derive)[0])
    kept = np.all([passing(scope, formula)[0] for formula in filters], axis=0)
    if not kept.any():
        raise UserError(
            "No line of the log meets the filter {filters}.", filters="; ".join(one.text for one in filters)
        )
    return assembled(Scope(log), np.flatnonzero(kept), filters)


def _summarised(table: Table, shaping: Shaping) -> tuple[Table, Table | None, Shaping]:
    """The log with its formulas, its summary, and the shaping with both settled."""
    if not shaping.per:
        return table, None, shaping
    cut = shaping.outlook and Cut.of(table, shaping.per, shaping.outlook)
    log, on_log = derived_on_log(cut.past(table) if cut else table, shaping.derive)
    if shaping.per not in log.kinds:
        return table, None, replace(shaping, per="", summary=None, outlook=None)
    summary = shaping.summary or (cut.plan if cut else summaries.plan_in_full)(log, shaping.per)
    rows = summaries.summarise(log, summary, cut.until if cut else None)
    if cut:
        rows = cut.with_targets(rows, summary, log, derived_on_log(table, on_log)[0])
        shaping = replace(shaping, outlook=Outlook(cut.until, cut.horizon))
    later = tuple(one for one in shaping.derive if one.text not in {done.text for done in on_log})
    shaping = _titled(replace(shaping, derive=later), summary.titles)
    return log, rows, replace(shaping, derive=(*on_log, *shaping.derive), summary=summary)


def _titled(shaping: Shaping, titles: Mapping[str, str]) -> Shaping:
    """The steps with the titles of a summary's columns in place of their ids."""

    def each(formulas: tuple[Formula, ...]) -> tuple[Formula, ...]:
        return tuple(
            one if one.on_log else replace(one, text=reworded(one.text, titles, texts=False)) for one in formulas
        )

    rename = tuple(reworded(text, titles, texts=False) for text in shaping.rename)
    return replace(shaping, derive=each(shaping.derive), where=each(shaping.where), rename=rename)


def _with_outcomes(table: Table, shaping: Shaping) -> Table:
    """What a formula makes of a log's targets is not known until later either."""
    if not table.outcomes:
        return table
    made = [formula.name for formula in shaping.derive if not formula.on_log]
    derived = [name for name in made if not table.outcomes.keys().isdisjoint(shaping.behind([name]))]
    return replace(table, outcomes={**dict.fromkeys(derived, Outcome.DERIVED), **table.outcomes}) if derived else table


@contextmanager
def _noting(problems: Problems, step: str, text: str) -> Iterator[None]:
    try:
        yield
    except UserError as problem:
        problems[step, text] = problem.with_traceback(None)


def _check_count(place: int) -> None:
    if place >= MOST_STEPS:
        raise UserError("There can be up to {most} steps of each kind.", most=MOST_STEPS)


def derived_on_log(log: Table, formulas: tuple[Formula, ...]) -> tuple[Table, tuple[Formula, ...]]:
    """Those whose columns the log has. A condition becomes 1 or 0, so that the summary counts it."""
    scope = Scope(log)
    done = derived(scope, tuple(one for one in formulas if one.on_log or one.fixed is None), {})
    for name, value in scope.made.items():
        if value.type is Type.TRUTH:
            scope.made[name] = replace(value, type=Type.NUMBER, data=functions.as_number(value.data))
    return assembled(scope, None, done), tuple(replace(one, on_log=True) for one in done)


def derived(scope: Scope, formulas: tuple[Formula, ...], problems: Problems) -> tuple[Formula, ...]:
    """Adds the new columns to the scope. Returns their formulas, settled."""
    done = []
    for place, formula in enumerate(formulas[: MOST_STEPS + 1]):
        with _noting(problems, "derive", formula.text):
            _check_count(place)
            name, node = definition(formula.text)
            if name in scope and formula.fixed is None:
                raise UserError("There is a column “{column}” already. Choose another name.", column=name)
            value, settled = worked_out(scope, formula, node)
            if sum(one.data.nbytes for one in (value, *scope.made.values())) > MOST_NEW_BYTES:
                raise UserError(
                    "The new columns would take more than {limit} MB.", limit=MOST_NEW_BYTES // limits.MEGABYTE
                )
            scope.made[name] = value
            done.append(settled)
    return tuple(done)


def worked_out(scope: Scope, formula: Formula, node: Node, wanted: Type | None = None) -> tuple[Value, Formula]:
    """A settled formula takes each column as the type that it first had, whatever this table's cells look like."""
    own = [name for name in node.columns if name in scope.table.kinds and name not in scope.made]
    if formula.fixed is not None:
        scope.read |= {
            name: of_column(scope.table, name, name in formula.texts) for name in own if name not in scope.read
        }
    value, fixed = evaluate(node, scope, formula.fixed, wanted)
    return value, replace(formula, fixed=fixed, texts=tuple(name for name in own if scope.read[name].type is Type.TEXT))


def passing(scope: Scope, formula: Formula) -> tuple[np.ndarray, Formula]:
    """Whether each row meets the condition, and that settled. A row for which it is unknown does not."""
    value, settled = worked_out(scope, formula, parse(formula.text), Type.TRUTH)
    return value.data.to_numpy(bool, na_value=False), settled


def _filtered(
    scope: Scope, formulas: tuple[Formula, ...], problems: Problems
) -> tuple[tuple[Formula, ...], np.ndarray]:
    done, kept = [], np.ones(len(scope.table.frame), dtype=bool)
    for place, formula in enumerate(formulas[: MOST_STEPS + 1]):
        with _noting(problems, "where", formula.text):
            _check_count(place)
            passes, settled = passing(scope, formula)
            if not (left := kept & passes).any():
                raise UserError("No row would be left.")
            kept = left
            done.append(settled)
    return tuple(done), kept


def _omitted(kept: np.ndarray, numbers: tuple[int, ...], problems: Problems) -> tuple[int, ...]:
    """Clears these rows in `kept`. Returns those of the numbers that the table has."""
    numbers = tuple(sorted({number for number in numbers if 1 <= number <= len(kept)}))
    places = np.array(numbers, dtype=int) - 1
    if numbers and kept[places].sum() == kept.sum():
        problems["omit", " ".join(map(str, numbers))] = UserError("No row would be left.")
        return ()
    kept[places] = False
    return numbers


def _possible_names(scope: Scope, texts: tuple[str, ...], problems: Problems) -> tuple[str, ...]:
    done: list[str] = []
    for place, text in enumerate(texts[: MOST_STEPS + 1]):
        with _noting(problems, "rename", text):
            _check_count(place)
            (name, node), others = definition(text), Shaping(rename=tuple(done)).new_names
            if node.form != "column" or node.value not in scope or node.value in others:
                raise UserError("The table has no column “{column}”.", column=text[node.at :])
            if name in scope or name in others.values():
                raise UserError("There is a column “{column}” already. Choose another name.", column=name)
            done.append(text)
    return tuple(done)


def assembled(scope: Scope, rows: np.ndarray | None, steps: object) -> Table:
    """These rows of the scope's table, with its new columns. `steps` stand for both in its digest."""
    table = scope.table
    if rows is None and not scope.made:
        return table
    frame, written = table.frame, table.written
    if rows is not None:
        frame = frame.take(rows).reset_index(drop=True)
        own = [name for name in written if not _is_shared(written[name], table.frame[name])]
        written = _with(frame, dict(written[own].take(rows).reset_index(drop=True).items()))
    made: dict[str, Column] = {
        name: to_column(value.type, value.data if rows is None else pd.Series(value.data.array.take(rows), copy=False))
        for name, value in scope.made.items()
    }
    return replace(
        table,
        frame=_with(frame, {name: column.values for name, column in made.items()}),
        # A later file may have a column of that name, which downloads keep as it was.
        written=_with(written, {name: column.written for name, column in made.items() if name not in written}),
        kinds={**table.kinds, **{name: column.kind for name, column in made.items()}},
        digest=digest(table.digest, steps),
        unused=joining.padded(table, len({*table.kinds, *made})) if rows is None else (),
    )


def _is_shared(written: pd.Series, values: pd.Series) -> bool:
    """Most columns are written just as they are read, so their rows need to be picked only once."""
    if written.dtype != values.dtype:
        return False
    return (values.dtype.kind in "if" and np.may_share_memory(written.to_numpy(), values.to_numpy())) or written.equals(
        values
    )


def _with(frame: pd.DataFrame, columns: Mapping[Any, pd.Series]) -> pd.DataFrame:
    frame = frame.copy(deep=False)
    for name, values in columns.items():
        frame[name] = values
    return frame


def renamed(table: Table, names: Mapping[str, str]) -> Table:
    if not names:
        return table
    parts: dict[str, Any] = {
        part: {names.get(name, name): one for name, one in getattr(table, part).items()} for part in joining.BY_COLUMN
    }
    parts |= {"frame": table.frame.rename(columns=names), "written": table.written.rename(columns=names)}
    target = table.declared_target and names.get(table.declared_target, table.declared_target)
    return replace(table, declared_target=target, digest=digest(table.digest, names), **parts)
