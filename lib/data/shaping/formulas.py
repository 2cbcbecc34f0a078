"""Apply a list of formulas or filters. Each is then settled: its statistics and types are fixed for later files."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from lib.data import limits
from lib.data.columns import updated
from lib.data.model import Table
from lib.data.shaping import functions, spelling
from lib.data.shaping.evaluating import Scope, evaluate
from lib.data.shaping.parsing import Node, definition, parse
from lib.data.shaping.steps import MOST_STEPS, Formula, Shaping
from lib.data.shaping.values import Type, Value, of_column, to_column
from lib.errors import UserError

MOST_NEW_BYTES = 200 * limits.MEGABYTE
# Why each step that was passed over cannot be done, by its field of `Shaping` and its text.
Problems = dict[tuple[str, str], UserError]


@contextmanager
def noting(problems: Problems, step: str, text: str) -> Iterator[None]:
    try:
        yield
    except UserError as problem:
        problems[step, text] = problem.with_traceback(None)


def check_count(place: int) -> None:
    if place >= MOST_STEPS:
        raise UserError("There can be up to {most} steps of each kind. Remove one first.", most=MOST_STEPS)


def derived(scope: Scope, formulas: tuple[Formula, ...], problems: Problems) -> tuple[Formula, ...]:
    """Adds the new columns to the scope. Returns their formulas, settled."""
    done = []
    for place, formula in enumerate(formulas[: MOST_STEPS + 1]):
        with noting(problems, "derive", formula.text):
            check_count(place)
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


def derived_on_log(log: Table, formulas: tuple[Formula, ...]) -> tuple[Table, tuple[Formula, ...]]:
    """Apply the formulas whose columns the log has. A condition becomes 1 or 0, so that the summary counts it."""
    scope = Scope(log)
    done = derived(scope, tuple(one for one in formulas if one.on_log or one.fixed is None), {})
    for name, value in scope.made.items():
        if value.type is Type.TRUTH:
            scope.made[name] = replace(value, type=Type.NUMBER, data=functions.as_number(value.data))
    return with_made(log, scope.made, done), tuple(replace(one, on_log=True) for one in done)


def with_made(table: Table, made: Mapping[str, Value], steps: object) -> Table:
    """The table with the columns that formulas made. `steps` stand for them in its digest."""
    columns = {name: to_column(value.type, value.data) for name, value in made.items()}
    # A later file may have a column of that name, which downloads keep as it was.
    columns |= {name: replace(one, written=table.written[name]) for name, one in columns.items() if name in table.kinds}
    return updated(table, columns, steps) if columns else table


def worked_out(scope: Scope, formula: Formula, node: Node, wanted: Type | None = None) -> tuple[Value, Formula]:
    """Evaluate a formula, and return its value and the formula settled.

    One that is settled already reads each column with its first type, and each label in its first spelling.
    """
    own = [name for name in node.columns if name in scope.table.kinds and name not in scope.made]
    if formula.fixed is not None:
        scope.read |= {
            name: of_column(scope.table, name, name in formula.texts) for name in own if name not in scope.read
        }
        return evaluate(node, _respelled(scope, formula), formula.fixed, wanted)[0], formula
    value, fixed = evaluate(node, scope, None, wanted)
    return value, replace(formula, fixed=fixed, texts=tuple(name for name in own if scope.read[name].type is Type.TEXT))


def with_labels(table: Table, shaping: Shaping, on_log: bool = False) -> Shaping:
    """The settled steps before or after the summary, with the labels of the table that they were settled on.

    Only a later file needs those, and finding them takes longer than a filter does.
    """
    steps, scope = shaping.part(on_log=on_log), Scope(table)
    names = {name for one in (*steps.derive, *steps.where) if not one.labels for name in one.texts}
    if not names:
        return shaping
    derived(scope, steps.derive, {})
    texts = {name: of_column(table, name, as_text=True) for name in names}
    texts |= {name: one for name, one in scope.made.items() if one.type is Type.TEXT}

    def labelled(formula: Formula, node: Node) -> Formula:
        if formula.on_log != on_log or formula.labels:
            return formula
        read = [name for name in node.columns if name in texts]
        return replace(formula, labels={name: spelling.labels_of(texts[name], name, node) for name in read})

    derive = tuple(labelled(one, definition(one.text)[1]) for one in shaping.derive)
    return replace(shaping, derive=derive, where=tuple(labelled(one, parse(one.text)) for one in shaping.where))


def _respelled(scope: Scope, formula: Formula) -> Scope:
    def each(values: dict[str, Value]) -> dict[str, Value]:
        return {name: spelling.spelled_as(one, formula.labels.get(name, ())) for name, one in values.items()}

    return Scope(scope.table, each(scope.made), each(scope.read))


def passing(scope: Scope, formula: Formula) -> tuple[np.ndarray, Formula]:
    """Which rows meet the condition, and the settled formula. A row with a missing answer does not meet it."""
    value, settled = worked_out(scope, formula, parse(formula.text), Type.TRUTH)
    return value.data.to_numpy(bool, na_value=False), settled


def filtered(scope: Scope, formulas: tuple[Formula, ...], problems: Problems) -> tuple[tuple[Formula, ...], np.ndarray]:
    done, kept = [], np.ones(len(scope.table.frame), dtype=bool)
    for place, formula in enumerate(formulas[: MOST_STEPS + 1]):
        with noting(problems, "where", formula.text):
            check_count(place)
            passes, settled = passing(scope, formula)
            if not (left := kept & passes).any():
                raise UserError("This step would leave no row in the table.")
            kept = left
            done.append(settled)
    return tuple(done), kept
