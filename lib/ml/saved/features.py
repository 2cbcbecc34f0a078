"""A fitted preparation as plain numbers, which make the same matrix as scikit-learn's transformer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.preprocessing import OneHotEncoder

from lib.data.model import Kind
from lib.ml import preparation
from lib.ml.supervised.problem import Problem

# The form of each part of the transformer that has no encoder.
FORMS = {"numbers": "number", "skewed": "log", "times": "clock", "dates": "calendar"}


@dataclass(frozen=True)
class Feature:
    """One column of a table. Its form turns it into terms, and the matrix holds (term - offset) / unit."""

    name: str
    kind: Kind
    form: str  # one of FORMS' values, "code" or "onehot"
    fill: float | str  # stands in for a missing cell
    places: list[int]  # each term's column in the matrix
    offsets: list[float]  # for each term
    units: list[float]  # likewise
    values: list[Any]  # for "code" and "onehot", those seen in training; a code is a position in this list
    marks: list[int]  # for "onehot", the term that is 1 for each value and then for any other; -1 for none
    span: list[float]  # the least and the greatest training value of a number or date, if it had any

    @property
    def known(self) -> list[Any]:
        return [value for value in self.values if value != preparation.MISSING]

    def terms(self, cells: pd.Series) -> np.ndarray:
        """For any form but "number" and "log", which `matrix` takes all at once."""
        if self.form in ("clock", "calendar"):
            waves = preparation.on_circle if self.form == "clock" else preparation.on_calendar
            return waves(cells.fillna(self.fill).to_numpy(float)[:, None])
        rows, distinct = pd.factorize(cells)
        # A missing cell's row is -1, which finds the fill.
        codes = pd.Index(self.values, dtype=object).get_indexer([*distinct, self.fill])
        if self.form == "code":
            return codes[rows, None]
        return np.array(self.marks)[codes][rows, None] == np.arange(len(self.places))


Features = Sequence[Feature]


def kinds(features: Features) -> dict[str, Kind]:
    return {feature.name: feature.kind for feature in features}


def width(features: Features) -> int:
    return sum(len(feature.places) for feature in features)


def matrix(features: Features, inputs: pd.DataFrame) -> np.ndarray:
    """The prepared rows. `inputs` is as `preparation.inputs` gives it."""
    X = np.empty((len(inputs), width(features)), order="F")
    numbers = [feature for feature in features if feature.form in ("number", "log")]
    block = inputs[[feature.name for feature in numbers]].to_numpy(float)
    block = np.where(np.isnan(block), [feature.fill for feature in numbers], block)
    logged = np.array([feature.form == "log" for feature in numbers], dtype=bool)
    block[:, logged] = preparation.signed_log(block[:, logged])
    X[:, [feature.places[0] for feature in numbers]] = block
    offsets, units = np.empty((2, X.shape[1]))
    for feature in features:
        if feature.form not in ("number", "log"):
            X[:, feature.places] = feature.terms(inputs[feature.name])
        offsets[feature.places], units[feature.places] = feature.offsets, feature.units
    return np.ascontiguousarray((X - offsets) / units)


def of_problem(problem: Problem) -> Features:
    return of_transformer(problem.transformer, problem.inputs.iloc[problem.train], problem.kinds)


def of_transformer(fitted: ColumnTransformer, training: pd.DataFrame, kinds: Mapping[str, Kind]) -> Features:
    places = preparation.columns_by_feature(fitted)
    _formulas, offsets, units = preparation.terms(fitted)
    ranged = training[[name for name, kind in kinds.items() if kind in (Kind.NUMBER, Kind.DATE)]]
    lows, highs = ranged.min().dropna().to_dict(), ranged.max().to_dict()
    found = {}
    for part, pipeline, names in fitted.transformers_:
        encoder, fills = pipeline.named_steps.get("encode"), pipeline["fill"].statistics_.tolist()
        one_hot = isinstance(encoder, OneHotEncoder)
        for at, name in enumerate(names):
            values = encoder.categories_[at].tolist() if encoder else []
            found[name] = Feature(
                name=name,
                kind=kinds[name],
                form="onehot" if one_hot else "code" if encoder else FORMS[part],
                fill=fills[at],
                places=places[name].tolist(),
                offsets=offsets[places[name]].tolist(),
                units=units[places[name]].tolist(),
                values=values,
                marks=_marks(values, encoder.infrequent_categories_[at]) if one_hot else [],
                span=[lows[name], highs[name]] if name in lows else [],
            )
    return [found[name] for name in kinds]


def _marks(values: list[str], rare: np.ndarray | None) -> list[int]:
    """Rare values share the last term, and unseen values join them if there are any."""
    pooled = set() if rare is None else set(rare)
    own = {value: term for term, value in enumerate(value for value in values if value not in pooled)}
    other = len(own) if pooled else -1
    return [*(own.get(value, other) for value in values), other]


def made_up(features: Features, count: int) -> dict[str, list[Any]]:
    """Rows that belong to nobody, by column. The last one is all missing."""
    rng = np.random.default_rng(0)

    def cells(feature: Feature) -> list[Any]:
        if feature.values:
            return [feature.values[at] for at in rng.integers(len(feature.values), size=count - 1)]
        low, high = feature.span or (0, 24)
        return rng.uniform(low, high, count - 1).tolist()

    return {feature.name: [*cells(feature), None] for feature in features}
