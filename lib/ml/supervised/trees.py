"""One decision tree, a forest that averages many, and boosting, which adds them up."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import ensemble, tree

from lib.errors import UserError
from lib.ml.supervised.learner import Learner, class_weight
from lib.ml.supervised.predictors import Predictor
from lib.ml.supervised.problem import Problem

MOST_DEPTH, MOST_TREES = 30, 500
LEAF = -1
# Beyond this many values in its leaves, a forest's file would be too large to open. So its leaves get more rows.
MOST_LEAF_VALUES = 1_000_000
# So many pairs of a row and a tree are followed at a time, which stay in the processor's cache.
BATCH_PATHS = 50_000
SINGLE = np.finfo(np.float32).max


@dataclass(frozen=True, eq=False)
class Trees(Predictor):
    """The nodes of all the trees, each tree depth first.

    A row goes on to the next node if its value in the node's column is at most the threshold, and else to `jumps`.
    """

    roots: np.ndarray  # each tree's first node
    columns: np.ndarray  # each node's column, or LEAF
    thresholds: np.ndarray  # 0 for a leaf
    jumps: np.ndarray  # the node for greater values; for a leaf, its row in `leaves`
    leaves: np.ndarray  # a row of values for each leaf
    # With a start, the trees take turns to add their one value to one of its values. Without, they are averaged.
    start: np.ndarray

    @property
    def boosted(self) -> bool:
        return len(self.start) > 0

    def rounded(self, X: np.ndarray) -> np.ndarray:
        """The values as scikit-learn compares them: in single precision, except in boosting."""
        return X if self.boosted else X.clip(-SINGLE, SINGLE).astype(np.float32)

    def ends(self, X: np.ndarray) -> np.ndarray:
        """The node at which each row ends in each tree: shape (trees, rows)."""
        cells, nodes = self.rounded(X).ravel(), np.repeat(self.roots, len(X))
        moving = np.flatnonzero(self.columns[nodes] != LEAF)
        at, firsts = nodes[moving], moving % len(X) * X.shape[1]
        while len(moving):
            at = np.where(cells[firsts + self.columns[at]] <= self.thresholds[at], at + 1, self.jumps[at])
            nodes[moving] = at
            onward = np.flatnonzero(self.columns[at] != LEAF)
            moving, at, firsts = moving[onward], at[onward], firsts[onward]
        return nodes.reshape(len(self.roots), len(X))

    def values(self, X: np.ndarray) -> np.ndarray:
        size = 1 + BATCH_PATHS // len(self.roots)
        return np.vstack([self._combined(X[first : first + size]) for first in range(0, len(X), size)])

    def _combined(self, X: np.ndarray) -> np.ndarray:
        found = self.leaves[self.jumps[self.ends(X)]]
        if self.boosted:
            return self.start + found.reshape(-1, len(self.start), len(X)).sum(axis=0).T
        return found.sum(axis=0) / len(self.roots)

    @property
    def cells(self) -> int:
        return max(self.leaves.shape[1], len(self.start))

    @property
    def effort(self) -> int:
        return round(5 * len(self.roots) * math.log2(1 + len(self.leaves) / len(self.roots)))

    @property
    def gives(self) -> str:
        return "log odds" if self.boosted else "shares"


# One tree's nodes: whether each is a leaf, its column, its threshold, its second child, and its row of values.
Nodes = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def _joined(each: list[Nodes], start: np.ndarray) -> Trees:
    sizes = [len(nodes[0]) for nodes in each]
    roots = np.cumsum([0, *sizes[:-1]])
    is_leaf, columns, thresholds, seconds, values = (np.concatenate(part) for part in zip(*each, strict=True))
    jumps = np.where(is_leaf, np.cumsum(is_leaf) - 1, seconds + np.repeat(roots, sizes))
    return Trees(
        roots, np.where(is_leaf, LEAF, columns), np.where(is_leaf, 0, thresholds), jumps, values[is_leaf], start
    )


def _choosing(columns: float | str) -> dict[str, Any]:
    return {} if columns == "auto" else {"max_features": float(columns)}


@dataclass(frozen=True)
class Tree(Learner):
    depth: int = 3  # the most questions that a row is asked
    leaf: int = 1  # the fewest training rows in a leaf

    def estimator(self, problem: Problem, weighted: bool = False) -> Any:
        return self._made(problem, tree.DecisionTreeClassifier, tree.DecisionTreeRegressor)

    def _made(self, problem: Problem, for_classes: type, for_amounts: type, **more: Any) -> Any:
        settings = {"max_depth": self.depth, "min_samples_leaf": self.leaf, "random_state": problem.split.seed} | more
        if problem.classes:
            return for_classes(**settings, class_weight=class_weight(self.balanced))
        return for_amounts(**settings)

    def plain(self, estimator: Any, X: np.ndarray, y: np.ndarray) -> Trees:
        if np.abs(X).max() > SINGLE:
            raise UserError("These numbers are too large for a tree. Scale the features.")
        grown = [one.tree_ for one in getattr(estimator.fit(X, y), "estimators_", [estimator])]
        each = [
            (one.children_left < 0, one.feature, one.threshold, one.children_right, one.value[:, 0]) for one in grown
        ]
        return _joined(each, np.empty(0))


@dataclass(frozen=True)
class Forest(Tree):
    depth: int = 12
    trees: int = 100
    columns: float | str = "auto"  # the share of the columns that a question chooses from; or scikit-learn's default
    extra: bool = False  # scikit-learn's extra trees, whose thresholds are drawn at random

    def estimator(self, problem: Problem, weighted: bool = False) -> Any:
        kinds = ensemble.RandomForestClassifier, ensemble.RandomForestRegressor
        if self.extra:
            kinds = ensemble.ExtraTreesClassifier, ensemble.ExtraTreesRegressor
        most_leaves, rows = MOST_LEAF_VALUES / (self.trees * (len(problem.classes) or 1)), len(problem.train)
        leaf = self.leaf if 2**self.depth <= most_leaves else max(self.leaf, math.ceil(rows / most_leaves))
        return self._made(problem, *kinds, n_estimators=self.trees, min_samples_leaf=leaf, **_choosing(self.columns))


@dataclass(frozen=True)
class Boosting(Tree):
    leaf: int = 20  # fewer on a table too small for it
    trees: int = 100  # with more than two classes, so many for each
    rate: float = 0.1  # the share of each tree's correction that is taken
    columns: float | str = "auto"  # as for a forest

    def estimator(self, problem: Problem, weighted: bool = False) -> Any:
        return self._made(
            problem,
            ensemble.HistGradientBoostingClassifier,
            ensemble.HistGradientBoostingRegressor,
            max_iter=self.trees,
            learning_rate=self.rate,
            min_samples_leaf=int(np.clip(len(problem.train) // 10, 1, self.leaf)),
            early_stopping=False,
            **_choosing(self.columns),
        )

    def plain(self, estimator: Any, X: np.ndarray, y: np.ndarray) -> Trees:
        if np.abs(y).sum() > SINGLE:  # It keeps the errors in single precision.
            raise UserError("The target's numbers are too large for boosting. Fit their logarithm, or use a forest.")
        # scikit-learn has no public way to these trees. A test holds their answers to the estimator's own.
        grown = [one.nodes for turn in estimator.fit(X, y)._predictors for one in turn]
        each = [
            (one["is_leaf"] == 1, one["feature_idx"], one["num_threshold"], one["right"], one["value"][:, None])
            for one in grown
        ]
        return _joined(each, estimator._baseline_prediction.ravel())
