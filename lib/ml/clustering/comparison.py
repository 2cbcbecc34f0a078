"""Clusters held against a column that says what the rows really are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from lib.data.model import Kind, Table
from lib.ml import preparation
from lib.ml.clustering.result import by_size

ROWS = 3000
# A column of amounts with more values than this is cut into bands with equally many rows.
MOST_VALUES, BANDS = 12, 5


@dataclass(frozen=True, eq=False)
class Groups:
    """A table's rows, grouped by one of its columns."""

    column: str
    labels: np.ndarray  # each row's group, or -1 where its cell is empty
    names: list[str]  # of the groups. Classes are numbered by size as clusters are, so that a match looks the same.
    banded: bool = False  # whether the groups are ranges of an amount, from low to high


def groups_by(table: Table, column: str) -> Groups:
    kinds = preparation.feature_kinds(table, [column])
    values, kind = preparation.inputs(table.frame, kinds)[column], kinds[column]
    if kind == Kind.CATEGORY or values.nunique() <= MOST_VALUES:
        codes, distinct = pd.factorize(values if kind != Kind.NUMBER else preparation.as_labels(values))
        labels, order = by_size(codes)
        return Groups(column, labels, [preparation.shown(value, kind) for value in distinct[order]])
    tops = np.unique(values.quantile(np.arange(1, BANDS + 1) / BANDS, interpolation="lower"))
    labels = np.where(values.isna(), -1, np.searchsorted(tops, values))
    ends = [(values[labels == band].min(), top) for band, top in enumerate(tops)]
    names = [" – ".join(dict.fromkeys(preparation.shown(end, kind) for end in pair)) for pair in ends]
    return Groups(column, labels, names, banded=True)


def agreement(truth: pd.Series, labels: np.ndarray) -> float:
    """The adjusted Rand index, over the rows whose true label is known. Noise counts as one more group."""
    known = truth.notna().to_numpy()
    return float(adjusted_rand_score(pd.factorize(truth[known])[0], labels[known])) if known.any() else np.nan
