"""Finding a feature that gives the target away."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from lib.data.model import Kind
from lib.ml.supervised import metrics
from lib.ml.supervised.problem import Problem, most_telling

LEAST_ROWS, MOST_ROWS, MOST_FEATURES = 40, 2000, 100
BALANCED_ACCURACY, R2 = 0.985, 0.93


def telltale(problem: Problem) -> str | None:
    """The feature, if any, from which alone the training rows' target can be read almost perfectly."""
    train = problem.training.at_most(MOST_ROWS).rows
    if len(problem.kinds) < 3 or len(train) < LEAST_ROWS or np.ptp(problem.y[train]) == 0:
        return None
    y, inputs = problem.y[train], problem.inputs.iloc[train]
    measure, enough = (_tree_accuracy, BALANCED_ACCURACY) if problem.classes else (_rank_r2, R2)

    def score(values: pd.Series, kind: Kind) -> float:
        """Each half of the rows checks the other, since a few dozen rows can all be right by luck."""
        first = measure(_ranks(values, kind, y), y)
        if first < enough:
            return first
        # Without the first row, the odd rows become the even ones.
        return (first + measure(_ranks(values.iloc[1:], kind, y[1:]), y[1:])) / 2

    scores = {name: score(inputs[name], kind) for name, kind in _suspects(problem, train).items()}
    return max((name for name in scores if scores[name] >= enough), key=scores.__getitem__, default=None)


def _suspects(problem: Problem, train: np.ndarray) -> Mapping[str, Kind]:
    """The features to check. Among thousands, one would part a few dozen rows by chance, so those go unchecked."""
    if len(problem.kinds) <= MOST_FEATURES:
        return problem.kinds
    others = {name: kind for name, kind in problem.kinds.items() if kind != Kind.NUMBER}
    if len(train) < 2 * LEAST_ROWS:
        return dict(list(others.items())[:MOST_FEATURES])
    return {name: problem.kinds[name] for name in most_telling(problem, MOST_FEATURES)}


def _ranks(values: pd.Series, kind: Kind, y: np.ndarray) -> np.ndarray:
    """Ranks. A category is ranked by its mean target in the even rows, so that the odd rows can check it."""
    if kind == Kind.CATEGORY:
        values = values.fillna("")
        values = values.map(pd.Series(y[::2]).groupby(values.to_numpy()[::2]).mean())
    return values.rank().fillna(0).to_numpy()


def _tree_accuracy(ranks: np.ndarray, y: np.ndarray) -> float:
    tree = DecisionTreeClassifier(max_leaf_nodes=y.max() + 2, random_state=0).fit(ranks[::2, None], y[::2])
    found = metrics.confusion(y[1::2], tree.predict(ranks[1::2, None]), y.max() + 1)
    return found.balanced_accuracy if np.count_nonzero(found.support) > 1 else 0.0


def _rank_r2(ranks: np.ndarray, y: np.ndarray) -> float:
    odd, target = ranks[1::2], pd.Series(y[1::2]).rank()
    return float(np.corrcoef(odd, target)[0, 1] ** 2) if np.ptp(odd) and np.ptp(target) else 0.0
