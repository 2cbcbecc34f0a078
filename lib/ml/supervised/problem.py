"""A table, split and prepared for predicting one of its columns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import train_test_split

from lib.data.model import Kind, Table
from lib.data.roles import MAX_CLASSES
from lib.errors import UserError
from lib.i18n import Message
from lib.ml import plane, preparation, sampling
from lib.ml.preparation import Recipe, Scaling

# An SVM's time grows with the square of the rows, or faster.
MOST_ROWS = 25_000
FEW_VALUES = 8
PREVIEW_TRAIN, PREVIEW_TEST = 1100, 400


@dataclass(frozen=True)
class Split:
    test_size: float = 0.25  # a share of the rows; in `Problem.split`, their number
    stratify: bool = True  # whether each class keeps its share on both sides
    seed: int = 0  # of the shuffle


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows of a table that take part in training and testing, ready for a model."""

    target: str  # the column to predict
    classes: tuple[str, ...]  # their names; empty for regression
    inputs: pd.DataFrame  # the features before the transformer
    X: np.ndarray  # the features after it
    y: np.ndarray  # indices into `classes`, or amounts
    rows: np.ndarray  # each row's position in the table
    train: np.ndarray  # indices into `inputs`, `X` and `y`
    test: np.ndarray  # likewise
    split: Split  # as it was carried out
    kinds: Mapping[str, Kind]  # of the features
    recipe: Recipe  # how they were prepared
    transformer: ColumnTransformer  # fitted on the training rows alone
    numbers: Mapping[str, Scaling]  # for each number feature, the way back to its units
    scale_gamma: float  # the value of gamma="scale"
    spread: tuple[float, str, str]  # see `preparation.spread_ratio`
    filled: int  # how many missing cells were filled in
    sampled: Message | None  # says so if only a sample of the table takes part
    notes: tuple[Message, ...]  # on the rows that were left out
    digest: str  # stands for all of this in cache keys
    units: np.ndarray | None = None  # rows with the same number here stay on one side of any split
    moments: np.ndarray | None = None  # under a split by time, each row's place in time

    @property
    def complete(self) -> bool:
        """False for a preview."""
        return len(self.train) + len(self.test) == len(self.y)

    def groups(self, rows: np.ndarray) -> np.ndarray:
        return self.y[rows] if self.classes else np.zeros(len(rows), dtype=int)

    def preview(self) -> Self | None:
        if len(self.train) <= 2 * PREVIEW_TRAIN:
            return None
        train = self.train[sampling.keeping_rare(self.groups(self.train), PREVIEW_TRAIN)]
        return replace(self, train=train, test=self.test[:PREVIEW_TEST], digest=f"{self.digest}/preview")

    def shown(self) -> np.ndarray:
        """The training and test rows that a chart draws."""
        used = np.sort(np.append(self.train, self.test))
        return used[sampling.keeping_rare(self.groups(used), sampling.CHART_ROWS)]


def prepare(
    table: Table, target: str, features: Sequence[str], recipe: Recipe, split: Split, classify: bool
) -> Problem:
    kinds = preparation.feature_kinds(table, features)
    values = table.frame[target].dropna()
    notes = []
    if len(values) < len(table.frame):
        notes.append(Message("Rows left out for want of a target: {count:,}.", count=len(table.frame) - len(values)))
    classes: tuple[str, ...] = ()
    if classify:
        rows, y, classes, rare = _encode_classes(values, target, table.kinds[target])
        notes += rare
    else:
        rows = values.index.to_numpy()
        y = preparation.inputs(values.to_frame(), {target: Kind.NUMBER})[target].to_numpy()
        if len(y) < 5:
            raise UserError("Regression needs at least five rows with a target.")
    kept = sampling.keeping_rare(y if classify else np.zeros(len(y)), MOST_ROWS)
    sampled = None
    if len(kept) < len(y):
        sampled = Message(
            "The model is trained and tested on a sample of {count:,} of the {total:,} rows.",
            count=len(kept),
            total=len(y),
        )
    rows, y = rows[kept], y[kept]

    split = _feasible_split(split, len(y), len(classes))
    train, test = train_test_split(
        np.arange(len(y)),
        test_size=split.test_size,
        stratify=y if split.stratify else None,
        random_state=split.seed,
    )
    if classify and len(absent := np.setdiff1d(y, y[train])):
        raise UserError(
            "The split left no row of class “{name}” for training. Turn on “Stratify” under More, "
            "or lower the test share.",
            name=classes[absent[0]],
        )
    inputs = preparation.inputs(table.frame.iloc[rows], kinds).reset_index(drop=True)
    training = inputs.iloc[train]
    transformer = preparation.transformer(training, kinds, recipe).fit(training)
    X = preparation.transform(transformer, inputs)
    numbers = preparation.scalings(transformer)
    return Problem(
        target=target,
        classes=classes,
        inputs=inputs,
        X=X,
        y=y,
        rows=rows,
        train=train,
        test=test,
        split=split,
        kinds=kinds,
        recipe=recipe,
        transformer=transformer,
        numbers=numbers,
        scale_gamma=scale_gamma(X[train]),
        spread=preparation.spread_ratio(X[train], numbers),
        filled=int(inputs.isna().to_numpy().sum()),
        sampled=sampled,
        notes=tuple(notes),
        digest=repr((table.digest, target, tuple(features), recipe, split, classify)),
    )


def scale_gamma(X: np.ndarray) -> float:
    """What scikit-learn means by gamma="scale"."""
    return float(1 / (X.shape[1] * X.var())) if X.var() else 1.0


def _encode_classes(
    values: pd.Series, target: str, kind: Kind
) -> tuple[np.ndarray, np.ndarray, tuple[str, ...], list[Message]]:
    """The rows that take part, their class numbers, the classes in order, and a note on any that were left out."""
    counts = values.value_counts().sort_index()
    if kind == Kind.IDENTIFIER or len(counts) > MAX_CLASSES or (len(values) > 10 and len(counts) > 0.6 * len(values)):
        raise UserError(
            "“{name}” has {count:,} different values in {rows:,} rows, so it names or measures rows rather than sorts "
            "them into classes. Choose another target under Columns, or predict an amount with SVM regression.",
            name=target,
            count=len(counts),
            rows=len(values),
        )
    names = preparation.as_labels(counts.index.to_series())
    common = (counts >= 2).to_numpy()
    if common.sum() < 2:
        raise UserError(
            "Classifying needs two classes of at least two rows each, and “{name}” does not have them.",
            name=target,
        )
    notes = [
        Message("Class “{name}” has only one row, too few to both train and test on, and is left out.", name=name)
        for name in names[~common]
    ]
    codes = counts.index[common].get_indexer(values)
    return values.index.to_numpy()[codes >= 0], codes[codes >= 0], tuple(names[common]), notes


def _feasible_split(split: Split, rows: int, classes: int) -> Split:
    """The same split with the test size in rows, moved just enough that each side can hold every class."""
    stratify = split.stratify and classes > 0
    least = 1 if classes else 2  # R² needs two rows.
    if stratify:
        least = classes
    most = rows - max(classes, 2)
    wanted = math.ceil(split.test_size * rows)
    return Split(min(max(wanted, least), most), stratify, split.seed)


def typical_inputs(problem: Problem) -> pd.DataFrame:
    return preparation.typical_row(problem.inputs.iloc[problem.train], problem.kinds)


def slice_through(problem: Problem, names: tuple[str, str], box: plane.Box | None) -> plane.Plane:
    """The plane of two number features through the typical training row.

    A feature that is not named is the one that best tells the classes apart. Without two numbers, it is PCA's.
    """
    ranked = list(problem.numbers)
    if len(problem.kinds) > 2 or len(ranked) < len(problem.kinds):
        X, y = problem.X[problem.train], problem.y[problem.train]
        between = sum(np.mean(y == c) * (X[y == c].mean(axis=0) - X.mean(axis=0)) ** 2 for c in np.unique(y))
        telling = between / np.maximum(X.var(axis=0), 1e-300)
        # Between the few values of a code there are no rows, so a slice along it is mostly guesswork.
        codes = {name for name in ranked if problem.inputs[name].iloc[problem.train].nunique() <= FEW_VALUES}
        ranked.sort(key=lambda name: (name in codes, -telling[problem.numbers[name].index]))
    rest = (name for name in ranked if name not in names)
    chosen = [name or next(rest) for name in names] if len(ranked) >= 2 else []
    anchor = preparation.transform(problem.transformer, typical_inputs(problem))[0]
    return plane.framed(plane.choose(problem.X, problem.numbers, chosen, anchor), box)
