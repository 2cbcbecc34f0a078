"""What each cluster is like, in the table's own units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from lib.data.model import Kind, Table
from lib.ml import preparation

MOST_CLUSTERS = 30
# Of a wider table, only this many number columns are described.
MOST_COLUMNS = 100
# Of a category's commonest values, the few that differ most between the clusters are described.
COMMON_VALUES, TELLING_VALUES = 10, 3


class Statistic(StrEnum):
    MEAN = "mean"
    MEDIAN = "median"
    SHARE = "share"


@dataclass(frozen=True, eq=False)
class Line:
    """One column, or one value of a category, across the largest clusters."""

    column: str
    kind: Kind
    statistic: Statistic  # what the `numbers` are
    numbers: np.ndarray  # one for each cluster, then one for all rows
    leanings: np.ndarray  # how many standard deviations each cluster lies above all rows
    value: str = ""  # the category's value whose share this is


def describe(table: Table, kinds: Mapping[str, Kind], labels: np.ndarray) -> list[Line]:
    """The lines of these columns, first those on which the clusters differ most."""
    members = _members(labels)
    rows = preparation.inputs(table.frame, kinds)
    sizes = np.array([len(own) for own in members])

    def strength(line: Line) -> float:
        return round(sizes @ np.nan_to_num(line.leanings) ** 2, 6)

    by_column = []
    for name in _worth_describing(rows, kinds, members):
        if kinds[name] == Kind.CATEGORY:
            lines = sorted(_category_lines(name, rows[name], members), key=strength, reverse=True)
            by_column.append(lines[:TELLING_VALUES])
        elif kinds[name] == Kind.TIME:
            by_column.append([_time_line(name, rows[name], members)])
        else:
            by_column.append([_number_line(name, kinds[name], rows[name], members)])
    by_column.sort(key=lambda lines: strength(lines[0]), reverse=True)
    return [line for lines in by_column for line in lines]


def shares_of_total(table: Table, names: Sequence[str], labels: np.ndarray) -> np.ndarray | None:
    """Each of the largest clusters' share of these columns' sum. None unless that sum is positive."""
    amounts = table.frame[list(names)].sum(axis="columns").to_numpy(float)
    return np.array([amounts[own].sum() for own in _members(labels)]) / amounts.sum() if amounts.sum() > 0 else None


def _members(labels: np.ndarray) -> list[np.ndarray]:
    return [np.flatnonzero(labels == cluster) for cluster in range(min(labels.max() + 1, MOST_CLUSTERS))]


def _worth_describing(rows: pd.DataFrame, kinds: Mapping[str, Kind], members: list[np.ndarray]) -> list[str]:
    numbers = rows[[name for name, kind in kinds.items() if kind == Kind.NUMBER]]
    if numbers.shape[1] <= MOST_COLUMNS:
        return list(kinds)
    between = sum(len(own) * (numbers.iloc[own].mean() - numbers.mean()) ** 2 for own in members) / numbers.var()
    kept = set(between.nlargest(MOST_COLUMNS).index)
    return [name for name, kind in kinds.items() if kind != Kind.NUMBER or name in kept]


def _each(values: pd.Series, members: list[np.ndarray], statistic: str = "mean") -> np.ndarray:
    """The statistic of each cluster, then of all rows. Missing cells are passed over."""
    parts = [values.iloc[own].dropna() for own in members] + [values.dropna()]
    return np.array([part.agg(statistic) if len(part) else np.nan for part in parts])


def _number_line(name: str, kind: Kind, values: pd.Series, members: list[np.ndarray]) -> Line:
    """The mean, unless a long tail would drag it away from most rows. Medians that are all the same say nothing."""
    statistic, numbers = Statistic.MEAN, _each(values, members)
    if kind == Kind.DATE or preparation.is_skewed(values):
        medians = _each(values, members, "median")
        if kind == Kind.DATE or len(members) == 1 or np.nanmax(medians) > np.nanmin(medians):
            statistic, numbers = Statistic.MEDIAN, medians
    # Ranks, so that a few huge values neither make a difference nor hide one.
    ranks = values.rank()
    *own, overall = _each(ranks, members)
    return Line(name, kind, statistic, numbers, (np.array(own) - overall) / (ranks.std(ddof=0) or 1))


def _category_lines(name: str, values: pd.Series, members: list[np.ndarray]) -> list[Line]:
    """Of two values the rarer is enough."""
    labels = values.fillna(preparation.MISSING)
    common = labels.value_counts().index[:COMMON_VALUES]
    lines = []
    for value in common[-1:] if len(common) == 2 else common:
        has = (labels == value).to_numpy(bool)
        shares, overall = np.array([has[own].mean() for own in members]), has.mean()
        # The floor keeps a very rare value from seeming to say much.
        leanings = (shares - overall) / np.sqrt(max(overall * (1 - overall), 0.05))
        lines.append(Line(name, Kind.CATEGORY, Statistic.SHARE, np.append(shares, overall), leanings, value))
    return lines


def _time_line(name: str, hours: pd.Series, members: list[np.ndarray]) -> Line:
    """On the clock's circle, so that 23:00 and 01:00 average to midnight."""
    angles = 2 * np.pi * hours / 24
    places = _each(np.cos(angles), members) + 1j * _each(np.sin(angles), members)
    means = np.angle(places) / (2 * np.pi) * 24 % 24
    return Line(name, Kind.TIME, Statistic.MEAN, means, np.abs(places[:-1] - places[-1]))
