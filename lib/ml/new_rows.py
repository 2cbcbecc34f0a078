"""Preparing rows that a model has not seen, just as its training rows were."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.data.columns import with_kinds
from lib.data.model import Kind, Table
from lib.errors import UserError
from lib.ml import preparation
from lib.ml.problem import Problem


@dataclass(frozen=True, eq=False)
class NewRows:
    """`unseen` has a column for each feature with values that no training row had: those values, else NaN.

    `far` counts, by feature, the numbers that miss the training range by more than half its length.
    """

    X: np.ndarray
    unseen: pd.DataFrame
    filled: int
    far: dict[str, int]


def known_values(problem: Problem, name: str) -> list:
    return sorted(problem.inputs[name].iloc[problem.train].dropna().unique())


def _loosely(text: str) -> str:
    return " ".join(text.casefold().split())


def from_table(problem: Problem, table: Table) -> NewRows:
    """Columns are found by name, in any order and letter case."""
    loose = {_loosely(name): name for name in table.kinds}
    found = {name: name if name in table.kinds else loose.get(_loosely(name), "") for name in problem.kinds}
    if missing := [name for name in found if not found[name]]:
        raise UserError(
            "The new rows lack columns that the model needs: {names}. Add them, or leave them out of the features.",
            names=", ".join(missing[:10]),
        )
    table = with_kinds(table, {found[name]: kind for name, kind in problem.kinds.items()})
    frame = pd.DataFrame({name: table.frame[found[name]] for name in found})
    return from_inputs(problem, preparation.inputs(frame, problem.kinds))


def from_inputs(problem: Problem, inputs: pd.DataFrame) -> NewRows:
    inputs, unseen = inputs.astype(problem.inputs.dtypes), {}
    for name, kind in problem.kinds.items():
        if kind == Kind.CATEGORY:
            known = known_values(problem, name)
            spellings = {_loosely(value): value for value in known}
            others = set(inputs[name].dropna()) - set(known)
            inputs[name] = inputs[name].replace({v: spellings[_loosely(v)] for v in others if _loosely(v) in spellings})
        elif kind == Kind.TIME and problem.recipe.categories == "ordinal":
            known = known_values(problem, name)
        else:
            continue
        if (strange := inputs[name].notna() & ~inputs[name].isin(known)).any():
            unseen[name] = inputs[name].where(strange)
    seen = problem.inputs[list(problem.numbers)].iloc[problem.train]
    far = ((inputs[seen.columns] - (seen.min() + seen.max()) / 2).abs() > seen.max() - seen.min()).sum()
    X, filled = problem.transformer.transform(inputs), int(inputs.isna().sum().sum())
    return NewRows(X, pd.DataFrame(unseen), filled, far[far > 0].to_dict())
