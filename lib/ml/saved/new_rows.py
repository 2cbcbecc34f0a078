"""Preparing rows that a model has not seen, just as its training rows were."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lib.data.cells import numerals
from lib.data.cells.labels import respelled
from lib.data.columns import check_dates, with_kinds
from lib.data.model import Kind, Table
from lib.data.tables import no_usable_row
from lib.data.tables.template import found_in, lacking
from lib.i18n import Message
from lib.ml import preparation
from lib.ml.matrices import Features, matrix
from lib.ml.saved.features import kinds


@dataclass(frozen=True, eq=False)
class NewRows:
    """The rows of a new table that can be predicted."""

    features: Features  # of the model
    inputs: pd.DataFrame  # by feature, spelled as in training; the index is each row's position in the table
    unseen: pd.DataFrame  # values that no training row had, else NaN; only the features that have any
    filled: int  # how many missing cells are filled in
    beyond: pd.DataFrame  # whether a number or date lies outside the training range; only the features with any
    skipped: dict[int, Message] = field(default_factory=dict)  # why each other row cannot be predicted

    @property
    def positions(self) -> np.ndarray:
        return self.inputs.index.to_numpy()

    @property
    def X(self) -> np.ndarray:
        """All the rows, prepared as the training rows were."""
        return matrix(self.features, self.inputs)

    def allowing(self, leeway: Mapping[str, int]) -> Self:
        """The same rows, but these features may exceed their training range by so much without a mark."""
        beyond = self.beyond.copy()
        for feature in self.features:
            if feature.name in leeway and feature.name in beyond:
                low, high = feature.span
                beyond[feature.name] &= ~self.inputs[feature.name].between(low, high + leeway[feature.name])
        return replace(self, beyond=beyond.loc[:, beyond.any()])


def from_table(features: Features, table: Table, matched: Mapping[str, str] | None = None) -> NewRows:
    """Find the features by name, in any order and letter case. `matched` gives the table's name for any others."""
    wanted = kinds(features)
    found = found_in(table, wanted, matched or {})
    if missing := [name for name in wanted if name not in found]:
        raise lacking(missing)
    table = with_kinds(table, {found[name]: kind for name, kind in wanted.items()})
    frame = table.frame[list(found.values())].set_axis(list(found), axis="columns")
    skipped: dict[int, Message] = {}
    numbers = frame[[name for name, kind in wanted.items() if kind == Kind.NUMBER]]
    for name in numbers.columns[~(numbers.abs() <= preparation.MAX_MAGNITUDE).all()]:
        reason = Message("“{name}” is too large to compute with", name=name)
        skipped |= dict.fromkeys(_too_large(frame[name], table.written[found[name]]), reason)
    inputs = preparation.inputs(frame.drop(index=list(skipped)) if skipped else frame, wanted)
    for name in [name for name, kind in wanted.items() if kind == Kind.DATE]:
        check_dates(inputs[name], table.written[found[name]], found[name])
    blank = inputs.isna().all(axis="columns")
    skipped |= dict.fromkeys(inputs.index[blank], Message("no feature has a usable value"))
    if blank.all():
        raise no_usable_row(skipped[0])
    return replace(from_inputs(features, inputs[~blank]), skipped=skipped)


def _too_large(values: pd.Series, written: pd.Series) -> pd.Index:
    """The rows whose number is too large. One beyond any float, such as 1e999, is found only in `written`."""
    words = written[values.isna() & ~written.isin(numerals.GAPS)]
    numbers = values.fillna(pd.to_numeric(words, errors="coerce"))
    return values.index[numbers.abs() > preparation.MAX_MAGNITUDE]


def from_inputs(features: Features, inputs: pd.DataFrame) -> NewRows:
    types: dict[str, Any] = {one.name: "str" if one.kind == Kind.CATEGORY else float for one in features}
    inputs = inputs.astype({name: types[name] for name, dtype in inputs.dtypes.items() if dtype != types[name]})
    unseen = {}
    for feature in features:
        name = feature.name
        if feature.kind == Kind.CATEGORY:
            inputs[name] = respelled(inputs[name], feature.known)
        if feature.values and (strange := inputs[name].notna() & ~inputs[name].isin(feature.known)).any():
            unseen[name] = inputs[name].where(strange)
    spans = {feature.name: feature.span for feature in features if feature.span}
    low, high = np.reshape(list(spans.values()), (-1, 2)).T
    cells = inputs[list(spans)].to_numpy(float)
    beyond = pd.DataFrame((cells < low) | (cells > high), index=inputs.index, columns=list(spans))
    filled = int(inputs.isna().to_numpy().sum())
    return NewRows(features, inputs, pd.DataFrame(unseen), filled, beyond.loc[:, beyond.any()])
