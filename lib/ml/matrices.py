"""A fitted preparation as plain numbers. scikit-learn fits it, and `matrix` evaluates it, on a page or from a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lib.data.model import Kind

MISSING = "(missing)"


def signed_log(values: np.ndarray) -> np.ndarray:
    return np.sign(values) * np.log1p(np.abs(values))


def on_circle(hour: np.ndarray) -> np.ndarray:
    angle = 2 * np.pi * hour / 24
    return np.hstack([np.sin(angle), np.cos(angle)])


def on_calendar(day: np.ndarray) -> np.ndarray:
    """From days since 1970: the years elapsed, then the season, weekday and hour, each as a point on a circle."""
    angles = [2 * np.pi * (day % period) / period for period in (365.25, 7, 1)]
    return np.hstack([day / 365.25, *(wave(angle) for angle in angles for wave in (np.sin, np.cos))])


@dataclass(frozen=True)
class Feature:
    """One column of a table. Its form turns it into terms, and the matrix holds (term - offset) / unit."""

    name: str
    kind: Kind
    form: str  # "number", "log", "clock", "calendar", "code" or "onehot"
    fill: float | str  # stands in for a missing cell
    places: list[int]  # each term's column in the matrix
    offsets: list[float]  # for each term
    units: list[float]  # likewise
    values: list[Any]  # for "code" and "onehot", those seen in training; a code is a position in this list
    marks: list[int]  # for "onehot", the term that is 1 for each value and then for any other; -1 for none
    span: list[float]  # the least and the greatest training value of a number or date, if it had any

    @property
    def known(self) -> list[Any]:
        return [value for value in self.values if value != MISSING]

    def terms(self, cells: pd.Series) -> np.ndarray:
        """For any form but "number" and "log", which `matrix` takes all at once."""
        if self.form in ("clock", "calendar"):
            waves = on_circle if self.form == "clock" else on_calendar
            return waves(cells.fillna(self.fill).to_numpy(float)[:, None])
        rows, distinct = pd.factorize(cells)
        # A missing cell's row is -1, which finds the fill.
        codes = pd.Index(self.values, dtype=object).get_indexer([*distinct, self.fill])
        if self.form == "code":
            return codes[rows, None]
        return np.array(self.marks)[codes][rows, None] == np.arange(len(self.places))


Features = Sequence[Feature]


def width(features: Features) -> int:
    return sum(len(feature.places) for feature in features)


def matrix(features: Features, inputs: pd.DataFrame) -> np.ndarray:
    """The prepared rows. `inputs` is as `preparation.inputs` gives it."""
    X = np.empty((len(inputs), width(features)), order="F")
    numbers = [feature for feature in features if feature.form in ("number", "log")]
    block = inputs[[feature.name for feature in numbers]].to_numpy(float)
    block = np.where(np.isnan(block), [feature.fill for feature in numbers], block)
    logged = np.array([feature.form == "log" for feature in numbers], dtype=bool)
    block[:, logged] = signed_log(block[:, logged])
    X[:, [feature.places[0] for feature in numbers]] = block
    offsets, units = np.empty((2, X.shape[1]))
    for feature in features:
        if feature.form not in ("number", "log"):
            X[:, feature.places] = feature.terms(inputs[feature.name])
        offsets[feature.places], units[feature.places] = feature.offsets, feature.units
    return np.ascontiguousarray((X - offsets) / units)
