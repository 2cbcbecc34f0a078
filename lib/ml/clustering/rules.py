"""A short rule for each cluster, in the table's own units: the best branch of a shallow tree."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from lib.data.model import Kind, Table
from lib.formats import rounded
from lib.ml import preparation, sampling
from lib.ml.clustering.profiles import COMMON_VALUES, MOST_CLUSTERS

ROWS, MOST_CONDITIONS = 5000, 3
# One more condition must raise the rule's F1 score by this much.
WORTH_A_CONDITION = 0.03


@dataclass(frozen=True)
class Condition:
    column: str
    kind: Kind
    value: Any  # a category's value, or a threshold
    holds: bool = True  # whether the cell is that value, or above that threshold; else the opposite

    def matches(self, rows: pd.DataFrame) -> np.ndarray:
        """A missing number is neither above nor below a threshold."""
        cells = rows[self.column]
        if self.kind == Kind.CATEGORY:
            return (cells == self.value).to_numpy(bool) == self.holds
        return (cells > self.value if self.holds else cells <= self.value).to_numpy(bool)


@dataclass(frozen=True)
class Rule:
    conditions: tuple[Condition, ...]  # all must hold
    coverage: float  # the share of the cluster's rows that match
    precision: float  # the share of the matching rows that are in the cluster


def find(table: Table, kinds: Mapping[str, Kind], labels: np.ndarray) -> list[Rule | None]:
    """For each of the largest clusters. A rule is learnt from a sample, and measured as written on all rows."""
    rows = preparation.inputs(table.frame, kinds)
    chosen = sampling.keeping_rare(labels, ROWS)
    sample = rows.iloc[chosen]
    features, X = _features(sample, kinds)
    rules = []
    for cluster in range(min(labels.max() + 1, MOST_CLUSTERS)):
        inside = labels[chosen] == cluster
        tree = DecisionTreeClassifier(max_depth=MOST_CONDITIONS, criterion="entropy", random_state=0).fit(X, inside)
        branches = [_tightest(branch) for branch in _branches(tree.tree_, features)]
        best = max((_measured(branch, sample, inside) for branch in branches), key=_merit, default=None)
        rules.append(best and _measured(best.conditions, rows, labels == cluster))
    return rules


def _features(rows: pd.DataFrame, kinds: Mapping[str, Kind]) -> tuple[list[Condition], np.ndarray]:
    """What the tree may ask about, and its matrix. Numbers go in as ranks, which single precision cannot spoil."""
    features, columns = [], []
    for name, kind in kinds.items():
        if kind == Kind.CATEGORY:
            values = [Condition(name, kind, value) for value in rows[name].value_counts().index[:COMMON_VALUES]]
            features += values
            columns += [value.matches(rows) for value in values]
        else:
            features.append(Condition(name, kind, np.unique(rows[name].dropna())))
            ranks = rows[name].rank(method="dense") - 1
            columns.append(ranks.fillna(ranks.median() if ranks.count() else 0))
    return features, np.column_stack(columns or [np.zeros(len(rows))])


def _branches(tree: Any, features: list[Condition], node: int = 0) -> Iterator[list[Condition]]:
    """The way to every node below this one."""
    if tree.children_left[node] < 0:
        return
    asked = features[tree.feature[node]]
    if asked.kind != Kind.CATEGORY:
        below = int(tree.threshold[node])
        asked = replace(asked, value=_round_between(*asked.value[below : below + 2]))
    for child, holds in ((tree.children_right[node], True), (tree.children_left[node], False)):
        step = replace(asked, holds=holds)
        yield [step]
        yield from ([step, *rest] for rest in _branches(tree, features, child))


def _round_between(low: float, high: float) -> float:
    """The roundest number from `low` up to, but not including, `high`."""
    candidates = (rounded((low + high) / 2, digits) for digits in range(1, 16))
    return next((value for value in candidates if low <= value < high), float(low))


def _tightest(branch: list[Condition]) -> tuple[Condition, ...]:
    """Of two thresholds on one side of one column, the later makes the earlier needless."""
    by_question = {(one.column, one.holds, one.kind == Kind.CATEGORY and one.value): one for one in branch}
    return tuple(by_question.values())


def _measured(conditions: tuple[Condition, ...], rows: pd.DataFrame, inside: np.ndarray) -> Rule:
    matches = np.all([condition.matches(rows) for condition in conditions], axis=0)
    hits, members, matching = int((matches & inside).sum()), int(inside.sum()), int(matches.sum())
    return Rule(conditions, hits / max(members, 1), hits / max(matching, 1))


def _merit(rule: Rule) -> float:
    f1 = 2 * rule.coverage * rule.precision / (rule.coverage + rule.precision or 1)
    return f1 - WORTH_A_CONDITION * len(rule.conditions)
