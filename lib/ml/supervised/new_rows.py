"""Preparing rows that a model has not seen, just as its training rows were."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lib.data import weekdays
from lib.data.cells import numerals
from lib.data.cells.text import loosely
from lib.data.columns import with_kinds
from lib.data.model import Kind, Table
from lib.data.tables import matching, no_usable_row
from lib.errors import UserError
from lib.i18n import Message
from lib.ml import preparation
from lib.ml.supervised.problem import Problem


@dataclass(frozen=True, eq=False)
class NewRows:
    """The rows of a new table that can be predicted."""

    X: np.ndarray  # prepared as the training rows were
    unseen: pd.DataFrame  # values that no training row had, else NaN; only the features that have any
    filled: int  # how many missing cells were filled in
    beyond: pd.DataFrame  # whether a number or date lies outside the training range; only the features with any
    positions: np.ndarray  # where these rows stand in the table
    skipped: dict[int, Message] = field(default_factory=dict)  # why each other row cannot be predicted


def known_values(problem: Problem, name: str) -> list:
    return weekdays.in_order(sorted(problem.inputs[name].iloc[problem.train].dropna().unique()))


def training_range(problem: Problem) -> tuple[pd.Series, pd.Series]:
    """The least and the greatest training value of each number and date."""
    names = [name for name, kind in problem.kinds.items() if kind in (Kind.NUMBER, Kind.DATE)]
    seen = problem.inputs[names].iloc[problem.train]
    return seen.min(), seen.max()


def from_table(problem: Problem, table: Table) -> NewRows:
    """Columns are found by name, in any order and letter case."""
    found = matching(problem.kinds, table.kinds)
    if missing := [name for name in problem.kinds if name not in found]:
        raise UserError(
            "The new rows lack columns that the model needs: {names}. Add them, or leave them out of the features.",
            names=", ".join(missing[:10]),
        )
    table = with_kinds(table, {found[name]: kind for name, kind in problem.kinds.items()})
    frame = table.frame[list(found.values())].set_axis(list(found), axis="columns")
    skipped: dict[int, Message] = {}
    doubtful = frame[list(problem.numbers)].pipe(lambda numbers: ~(numbers.abs() <= preparation.MAX_MAGNITUDE).all())
    for name in doubtful.index[doubtful]:
        reason = Message("“{name}” is too large to compute with", name=name)
        skipped |= dict.fromkeys(_too_large(frame[name], table.written[found[name]]), reason)
    inputs = preparation.inputs(frame.drop(index=list(skipped)), problem.kinds)
    blank = inputs.isna().all(axis="columns")
    skipped |= dict.fromkeys(inputs.index[blank], Message("no feature has a usable value"))
    if blank.all():
        raise no_usable_row(skipped[0])
    return replace(from_inputs(problem, inputs[~blank]), skipped=skipped)


def _too_large(values: pd.Series, written: pd.Series) -> pd.Index:
    """The rows whose number is too large. One beyond any float, such as 1e999, is found only in `written`."""
    words = written[values.isna() & ~written.isin(numerals.GAPS)]
    numbers = values.fillna(pd.to_numeric(words, errors="coerce"))
    return values.index[numbers.abs() > preparation.MAX_MAGNITUDE]


def from_inputs(problem: Problem, inputs: pd.DataFrame) -> NewRows:
    other_types = problem.inputs.dtypes[problem.inputs.dtypes != inputs.dtypes[problem.inputs.columns]]
    inputs, unseen = inputs.astype(other_types), {}
    for name, kind in problem.kinds.items():
        if kind == Kind.CATEGORY:
            known = known_values(problem, name)
            spellings = {loosely(value): value for value in known}
            others = set(inputs[name].dropna()) - set(known)
            inputs[name] = inputs[name].replace({v: spellings[loosely(v)] for v in others if loosely(v) in spellings})
        elif kind == Kind.TIME and problem.recipe.categories == "ordinal":
            known = known_values(problem, name)
        else:
            continue
        if (strange := inputs[name].notna() & ~inputs[name].isin(known)).any():
            unseen[name] = inputs[name].where(strange)
    low, high = training_range(problem)
    beyond = (inputs[low.index] < low) | (inputs[low.index] > high)
    X = problem.transformer.transform(inputs)
    filled = int(inputs.isna().to_numpy().sum())
    return NewRows(X, pd.DataFrame(unseen), filled, beyond.loc[:, beyond.any()], inputs.index.to_numpy())
