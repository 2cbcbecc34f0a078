"""A table, split and prepared for predicting one of its columns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer

from lib.data.model import Kind, Table
from lib.data.numbering import Numbering
from lib.data.roles import MAX_CLASSES
from lib.errors import UserError
from lib.i18n import Message
from lib.ml import plane, preparation, sampling
from lib.ml.preparation import Recipe, Scaling
from lib.ml.sampling import Weighted
from lib.ml.supervised import overlap, splitting
from lib.ml.supervised.machines import scale_gamma
from lib.ml.supervised.overlap import Overlap
from lib.ml.supervised.splitting import Rows, Sides
from lib.ml.supervised.splitting import Split as Split

# The time of an SVM or of neighbours grows with the square of the rows: so much for a pair, and for each column.
PAIR_SECONDS, COLUMN_SECONDS, FIT_SECONDS = 20e-9, 0.75e-9, 10
LEAST_TRAINING_ROWS, MOST_ROWS = 6000, 25_000
# The SVM's own pages take so many times as many rows, as long as the prepared table has at most so many cells.
# Amounts get half of that, since most of their rows become support vectors.
SVM_TIMES, SVM_CELLS = 6, 8_000_000
FEW_VALUES = 8
PREVIEW_TRAIN, PREVIEW_TEST = 1100, 400


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows of a table that take part in training and testing, ready for a model."""

    target: str  # the column to predict
    classes: tuple[str, ...]  # their names; empty for regression
    inputs: pd.DataFrame  # the features before the transformer
    X: np.ndarray  # the features after it
    y: np.ndarray  # indices into `classes`, or amounts
    rows: np.ndarray  # each row's position in the table
    numbering: Numbering  # the table's
    train: np.ndarray  # indices into `inputs`, `X` and `y`
    test: np.ndarray  # likewise; the training rows again if none are held back
    weights: np.ndarray  # for each class, how many rows a training row counts for; all 1 unless rare rows were kept
    test_weights: np.ndarray  # likewise for a test row
    split: Split  # as it was carried out
    reason: Message  # how it was split and why
    overlap: Overlap | None  # says so if test rows that the user chose are not new to the model
    units: np.ndarray | None  # rows with the same number here stay on one side of any split
    moments: np.ndarray | None  # each row's place in time, if folds must follow it
    kinds: Mapping[str, Kind]  # of the features
    symbols: Mapping[str, str]  # by column, the unit of its numbers, such as kg
    recipe: Recipe  # how they were prepared
    transformer: ColumnTransformer  # fitted on the training rows alone
    numbers: Mapping[str, Scaling]  # for each number feature, the way back to its units
    scale_gamma: float  # the value of gamma="scale"
    spread: tuple[float, str, str]  # see `preparation.spread_ratio`
    filled: int  # how many missing cells were filled in
    sampled: Message | None  # says so if only a sample of the table takes part
    notes: tuple[Message, ...]  # on the rows that were left out
    digest: str  # stands for all of this in cache keys
    complete: bool = True  # False for a preview

    @property
    def tested(self) -> bool:
        """Whether any rows are held back. If not, every score is a training score."""
        return self.split.how != "none"

    @property
    def weighted(self) -> bool:
        """Whether a sample has kept rare rows, so that some classes count for more than others."""
        return bool(np.ptp(self.weights))

    @property
    def training(self) -> Weighted:
        return self.among_training(self.train)

    @property
    def testing(self) -> Weighted:
        return Weighted(self.test, self.groups(self.test), self.test_weights)

    @property
    def rates(self) -> np.ndarray:
        """Each class's share of the rows that the training rows stand for."""
        counts = np.bincount(self.groups(self.train)) * self.weights
        return counts / counts.sum()

    def among_training(self, rows: np.ndarray) -> Weighted:
        return Weighted(rows, self.groups(rows), self.weights)

    def groups(self, rows: np.ndarray) -> np.ndarray:
        return self.y[rows] if self.classes else np.zeros(len(rows), dtype=int)

    def preview(self) -> Self | None:
        if len(self.train) <= 2 * PREVIEW_TRAIN:
            return None
        train = self.training.at_most(PREVIEW_TRAIN)
        test = self.testing.at_most(PREVIEW_TEST) if self.tested else train
        sides = replace(self, train=train.rows, weights=train.weights, test=test.rows, test_weights=test.weights)
        return replace(sides, complete=False, digest=f"{self.digest}/preview")

    def shown(self) -> np.ndarray:
        """The training and test rows that a chart draws."""
        used = np.union1d(self.train, self.test)
        return used[sampling.keeping_rare(self.groups(used), sampling.CHART_ROWS)]


def prepare(
    table: Table, target: str, features: Sequence[str], recipe: Recipe, split: Split, classify: bool, many: bool = False
) -> Problem:
    """Sample, split and prepare a table. `many` allows the rows that an SVM can take, more than other models can."""
    kinds = preparation.feature_kinds(table, features)
    values = table.frame[target].dropna()
    notes = []
    if len(values) < len(table.frame):
        notes.append(
            Message("Rows left out because their target is missing: {count:,}.", count=len(table.frame) - len(values))
        )
    classes: tuple[str, ...] = ()
    if classify:
        rows, y, classes, rare = _encode_classes(values, target, table.kinds[target])
        notes += rare
    else:
        rows = values.index.to_numpy()
        y = preparation.inputs(values.to_frame(), {target: Kind.NUMBER})[target].to_numpy()
        if len(y) < 5:
            raise UserError("Regression needs at least five rows with a target.")
    times = (SVM_TIMES if classify else SVM_TIMES // 2) if many else 1
    kept, counts_for, sampled = _sample(y, classes, _most_rows(table, kinds, recipe, split, times))
    rows, y = rows[kept], y[kept]

    inputs = preparation.inputs(table.frame.iloc[rows], kinds).reset_index(drop=True)
    taking_part = Rows(table, rows, inputs, target, y, len(classes))
    sides = splitting.divide(taking_part, split)
    if split.how == "file":
        sides = overlap.with_dates(taking_part, sides)
    met = overlap.find(taking_part, sides, split)
    if classify:
        kept, sides, classes, unlearnt = _without_unlearnt(sides, y, classes)
        rows, inputs, y = rows[kept], inputs[kept].reset_index(drop=True), np.unique(y[kept], return_inverse=True)[1]
        notes += unlearnt
    train, test = sides.train, sides.test
    weights = np.array([counts_for.get(name, 1.0) for name in classes] or [1.0])
    if (unused := len(y) - len(np.union1d(train, test))) > 0:
        notes.append(Message("Rows left out so that training and test rows do not overlap: {count:,}.", count=unused))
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
        numbering=table.numbering,
        train=train,
        test=test,
        weights=weights,
        test_weights=weights,
        split=sides.split,
        reason=sides.reason,
        overlap=met,
        units=sides.units,
        moments=sides.moments,
        kinds=kinds,
        symbols=table.units,
        recipe=recipe,
        transformer=transformer,
        numbers=numbers,
        scale_gamma=scale_gamma(X[train]),
        spread=preparation.spread_ratio(X[train], numbers),
        filled=int(inputs.isna().to_numpy().sum()),
        sampled=sampled,
        notes=tuple(notes),
        digest=repr((table.digest, target, tuple(features), recipe, split, classify, len(y))),
    )


def _sample(y: np.ndarray, classes: tuple[str, ...], limit: int) -> tuple[np.ndarray, dict[str, float], Message | None]:
    """The rows that take part, by class name the weights that undo keeping rare rows, and a sentence on a sample."""
    if len(y) <= limit:
        return np.arange(len(y)), {}, None
    groups = y if classes else np.zeros(len(y), dtype=int)
    sampled = Message(
        "The model is trained and tested on a sample of {count:,} of the {total:,} rows.", count=limit, total=len(y)
    )
    if not sampling.has_rare(groups):
        return sampling.keeping_rare(groups, limit), {}, sampled
    sample, rarest = Weighted(np.arange(len(y)), y, np.ones(len(classes))).at_most(limit), np.bincount(y).argmin()
    sampled = Message(
        "{sampled} It has {kept:,} of the {count:,} rows of “{name}”. "
        "Scores and probabilities are weighted back to the whole table's mix.",
        sampled=sampled,
        kept=np.count_nonzero(sample.classes == rarest),
        count=np.count_nonzero(y == rarest),
        name=classes[rarest],
    )
    return sample.rows, dict(zip(classes, sample.weights, strict=True)), sampled


def _most_rows(table: Table, kinds: Mapping[str, Kind], recipe: Recipe, split: Split, times: int) -> int:
    """As many rows as the default settings can fit in some seconds. Wide tables get fewer.

    It is an estimate and not a measurement, so that a link gives the same model on every machine.
    """
    width = preparation.width(table.frame, kinds, recipe)
    training_share = 1 if split.how in ("none", "file") else 1 - split.test_size
    affordable = int(math.sqrt(FIT_SECONDS / (PAIR_SECONDS + COLUMN_SECONDS * width)))
    rows = int(min(MOST_ROWS, max(LEAST_TRAINING_ROWS, affordable) / training_share, preparation.MAX_CELLS // width))
    return max(rows, min(times * rows, SVM_CELLS // width))


def _encode_classes(
    values: pd.Series, target: str, kind: Kind
) -> tuple[np.ndarray, np.ndarray, tuple[str, ...], list[Message]]:
    """The rows that take part, their class numbers, the classes in order, and a note on any that were left out."""
    counts = values.value_counts().sort_index()
    if kind == Kind.IDENTIFIER or len(counts) > MAX_CLASSES or (len(values) > 10 and len(counts) > 0.6 * len(values)):
        raise UserError(
            "“{name}” has {count:,} different values in {rows:,} rows, too many to be classes. Choose another target "
            "in the sidebar, or predict an amount with SVM regression.",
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


def _without_unlearnt(
    sides: Sides, y: np.ndarray, classes: tuple[str, ...]
) -> tuple[np.ndarray, Sides, tuple[str, ...], list[Message]]:
    """Leave out each class that has no training row. Returns which rows are kept, and their sides and classes."""
    learnt = np.unique(y[sides.train])
    absent = [name for label, name in enumerate(classes) if label not in learnt]
    if absent and sides.split.how == "random":
        raise UserError(
            "The split left no row of class “{name}” for training. Turn on “Stratify” under More, "
            "or lower the test share.",
            name=absent[0],
        )
    kept = np.isin(y, learnt)
    places = np.cumsum(kept) - 1
    sides = replace(
        sides,
        train=places[sides.train],
        test=places[sides.test[kept[sides.test]]],
        units=None if sides.units is None else sides.units[kept],
        moments=None if sides.moments is None else sides.moments[kept],
    )
    notes = [Message("Class “{name}” has no training row, so its rows are left out.", name=name) for name in absent]
    return kept, sides, tuple(classes[label] for label in learnt), notes


def typical_inputs(problem: Problem) -> pd.DataFrame:
    return preparation.typical_row(problem.inputs.iloc[problem.training.in_real_mix()], problem.kinds)


def telling_shares(problem: Problem) -> np.ndarray:
    """For each prepared column, the share of its variance over the training rows that goes with the target."""
    X, y = problem.X[problem.train], problem.y[problem.train]
    centred = X - X.mean(axis=0)
    if problem.classes:
        between = sum(np.mean(y == c) * centred[y == c].mean(axis=0) ** 2 for c in np.unique(y))
    else:
        between = ((y - y.mean()) / (y.std() or 1) @ centred / len(y)) ** 2
    return between / np.maximum(X.var(axis=0), 1e-300)


def most_telling(problem: Problem, most: int) -> list[str]:
    """Up to `most` features, in the table's order: those that on their own go most with the target."""
    if len(problem.kinds) <= most:
        return list(problem.kinds)
    shares, places = telling_shares(problem), preparation.columns_by_feature(problem.transformer)
    chosen = set(sorted(places, key=lambda name: -shares[places[name]].max())[:most])
    return [name for name in problem.kinds if name in chosen]


def slice_through(problem: Problem, names: tuple[str, str], box: plane.Box | None) -> plane.Plane:
    """The plane of two number features through the typical training row.

    A feature that is not named is the one that best tells the classes apart. Without two numbers, it is PCA's.
    """
    ranked = list(problem.numbers)
    if len(problem.kinds) > 2 or len(ranked) < len(problem.kinds):
        X, telling = problem.X[problem.train], telling_shares(problem)
        # Between the few values of a code there are no rows, so a slice along it is mostly guesswork.
        is_code = (np.diff(np.sort(X, axis=0), axis=0) > 0).sum(axis=0) < FEW_VALUES
        ranked.sort(key=lambda name: (is_code[problem.numbers[name].index], -telling[problem.numbers[name].index]))
    rest = (name for name in ranked if name not in names)
    chosen = [name or next(rest) for name in names] if len(ranked) >= 2 else []
    anchor = preparation.transform(problem.transformer, typical_inputs(problem))[0]
    return plane.in_units(plane.framed(plane.choose(problem.X, problem.numbers, chosen, anchor), box), problem.symbols)
