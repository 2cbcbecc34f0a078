"""Cross-validation folds that keep apart what the split keeps apart."""

import warnings

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold, TimeSeriesSplit

from lib.errors import UserError
from lib.ml.supervised import splitting
from lib.ml.supervised.problem import Problem

# The rows to train on and the rows to validate on.
Fold = tuple[np.ndarray, np.ndarray]


def of(problem: Problem, cv: int, rows: np.ndarray | None = None) -> list[Fold]:
    """Up to `cv` folds of the training rows, or of those in `rows`, as indices into `problem.X`.

    A group stays whole. Under a split by time each fold validates on rows later than those that it trains on,
    so the earliest rows are never validated. Every fold of a classification trains on two classes or more.
    """
    rows = problem.train if rows is None else rows
    classes = problem.groups(rows)
    if problem.classes and (np.bincount(classes) >= 2).sum() < 2:
        raise UserError("Cross-validation needs two classes with at least two training rows each.")
    units = np.arange(len(rows)) if problem.units is None else problem.units[rows]
    found = _by_unit(units, classes, cv) if problem.moments is None else _by_time(problem.moments[rows], units, cv)
    found = [
        (rows[inside], rows[outside])
        for inside, outside in found
        if len(outside) and len(inside) >= 2 and (not problem.classes or np.ptp(classes[inside]))
    ]
    if not found:
        raise UserError("There are too few separate groups or dates among the training rows to cross-validate.")
    return found


def _by_unit(units: np.ndarray, classes: np.ndarray, cv: int) -> list[Fold]:
    """Folds of whole units, stratified by each one's first row. With a unit for each row they are scikit-learn's."""
    codes = pd.factorize(units)[0]
    first_classes = classes[np.unique(codes, return_index=True)[1]]
    if len(first_classes) < 2:
        return []
    most = np.bincount(first_classes).max()
    splitter = StratifiedKFold(min(cv, most)) if most >= 2 else KFold(min(cv, len(first_classes)))
    with warnings.catch_warnings(category=UserWarning, action="ignore"):  # A rare class may miss some folds.
        held_out = [np.isin(codes, outside) for _inside, outside in splitter.split(first_classes, first_classes)]
    return [(np.flatnonzero(~held), np.flatnonzero(held)) for held in held_out]


def _by_time(moments: np.ndarray, units: np.ndarray, cv: int) -> list[Fold]:
    """Folds that train on the past. No unit is on both sides."""
    distinct, codes = np.unique(moments, return_inverse=True)
    if len(distinct) < 3:
        return []
    found = []
    for earlier, later in TimeSeriesSplit(min(cv, len(distinct) - 1)).split(distinct):
        inside, outside = splitting.apart(codes <= earlier[-1], np.isin(codes, later), units, seed=0)
        found.append((np.flatnonzero(inside), np.flatnonzero(outside)))
    return found
