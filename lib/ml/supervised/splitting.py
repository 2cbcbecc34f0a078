"""Which rows a model learns from, and on which it is tested."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from lib.data import roles
from lib.data.guesses import Guess
from lib.data.model import Table
from lib.data.roles.groups import BY_VALUE, Grouping
from lib.errors import UserError
from lib.i18n import Message
from lib.ml.supervised import ties

# Of the units with rows on both sides of a cut in time, one in so many is tested on, and the others are trained on.
ONE_IN = 3
# A random split is mended, not drawn anew, if no more rows than this share of its test rows must change sides.
FEW_MOVED = 0.05


@dataclass(frozen=True)
class Split:
    test_size: float = 0.25  # a share of the rows; in `Problem.split`, their number
    stratify: bool = True  # whether each class keeps its share on both sides
    seed: int = 0  # of the shuffle
    how: str = "auto"  # or "random", "group", "time", "file" or "none"; in `Problem.split`, never "auto"
    column: str = ""  # for "group", the one whose values stay together; for "time", the one that orders the rows
    own_rows: int = 0  # for "file", how many of the table's first rows are not from the test file


@dataclass(frozen=True, eq=False)
class Sides:
    """A split as it was carried out. Both sides are in random order, so that their first rows are a fair sample."""

    train: np.ndarray  # indices among the rows that take part
    test: np.ndarray  # likewise
    split: Split  # what was done
    reason: Message  # how and why, in a sentence
    units: np.ndarray | None = None  # rows with the same number here stay on one side
    moments: np.ndarray | None = None  # under a split by time, each row's place in time


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of a table that take part."""

    table: Table
    positions: np.ndarray  # in the table
    inputs: pd.DataFrame  # their features
    target: str  # the column to predict
    y: np.ndarray  # class numbers, or amounts
    classes: int  # how many there are; 0 for amounts


def divide(rows: Rows, split: Split) -> Sides:
    match split.how:
        case "random":
            return _at_random(rows, split)
        case "group":
            return _by_column(rows, split)
        case "time":
            return _by_chosen_time(rows, split)
        case "file":
            return _by_file(rows, split)
        case "none":
            everything = np.random.default_rng(split.seed).permutation(len(rows.y))
            reason = Message("All rows are fitted and none is held back, so these are training scores.")
            return Sides(everything, everything, split, reason, _tied(rows)[0])
    return _as_the_table_needs(rows, split)


def _copies(rows: Rows) -> np.ndarray | None:
    """The units that copies make. Rows of different dates are not copies, whether or not the date is a feature."""
    clocks = [name for name in roles.clocks(rows.table) if name != rows.target and name not in rows.inputs]
    dates = rows.table.frame[clocks].iloc[rows.positions].reset_index(drop=True)
    return ties.copies(pd.concat([rows.inputs, dates], axis="columns"), rows.y)


def _tied(rows: Rows) -> tuple[np.ndarray | None, list[str]]:
    """The units that identifiers and copies make, if any, and the names of those identifiers."""
    units, names = None, []
    candidates = ties.repeating_identifiers(rows.table, rows.positions, rows.target)
    for name, more in [*candidates.items(), (None, _copies(rows))]:
        if more is None:
            continue
        # Users and the items that they rate would together tie every row to every other.
        if ties.can_be_split(joined := more if units is None else ties.merged(units, more)):
            units = joined
            names += [name] if name else []
    return units, names


def _as_the_table_needs(rows: Rows, split: Split) -> Sides:
    units, names = _tied(rows)
    if found := next(_telling_times(rows, units), None):
        clock, moments, reason = found
        if names:
            reason = Message(
                "{reason} No “{name}” is in both the training and the test rows.", reason=reason, name=names[0]
            )
        sides = _by_time(rows, replace(split, column=clock), moments, units, reason)
        if _can_learn(rows, sides):
            return sides
    if units is None:
        return _at_random(rows, split)
    if not names:
        return _with_copies_together(rows, split, units)
    reason = _grouping(rows.table, names[0]).reason if len(names) == 1 else Message(BY_VALUE, name="”, “".join(names))
    return _by_unit(rows, replace(split, column=names[0]), units, reason)


def _telling_times(rows: Rows, units: np.ndarray | None) -> Iterator[tuple[str, np.ndarray, Message]]:
    """Each column that calls for a split by time, with the rows' moments and the reason. The clearest come first."""
    clocks = [name for name in roles.clocks(rows.table) if name != rows.target]
    times = {name: ties.moments_of(rows.table, name, rows.positions) for name in clocks}
    for name, moments in times.items():
        if ties.in_order(moments):
            yield name, moments, Message("Tested on the latest rows, as the table is in order of “{name}”.", name=name)
    for panel in roles.periods(rows.table):
        if panel.sure and (name := panel.value) in times:
            yield name, times[name], Message("{reason} The latest rows are tested.", reason=panel.reason)
    for name, moments in times.items():
        drifts = ties.drifts(moments, rows.y, rows.classes > 0, units)
        if drifts and not ties.ends_follow_up(rows.table, name, rows.positions, rows.y, rows.classes > 0):
            yield (
                name,
                moments,
                Message("Tested on the latest rows, as the target changes over time (“{name}”).", name=name),
            )


def _grouping(table: Table, column: str) -> Guess[Grouping]:
    """How a column groups the rows: as was detected, or else by its values."""
    plain = Guess(Grouping(column), Message(BY_VALUE, name=column))
    return next((guess for guess in roles.groupings(table) if guess.value.column == column), plain)


def _with_copies_together(rows: Rows, split: Split, units: np.ndarray) -> Sides:
    """scikit-learn's split, with each copy on the side of the first, so that a stray copy changes little."""
    plain, reason = (
        _at_random(rows, split),
        Message("Split at random. Identical rows stay together, so no test row was seen in training."),
    )
    _names, first, codes = np.unique(units, return_index=True, return_inverse=True)
    order = np.concatenate([plain.train, plain.test])
    held = np.isin(first, plain.test)[codes][order]
    done = replace(split, how="group", column="", test_size=int(held.sum()))
    sides = Sides(order[~held], order[held], done, reason, units)
    # Where copies are many, too many rows would change sides.
    moved = np.count_nonzero(held != np.isin(order, plain.test))
    if moved > FEW_MOVED * len(plain.test) or (rows.classes and len(np.unique(rows.y[sides.train])) < rows.classes):
        return _by_unit(rows, replace(split, column=""), units, reason)
    return sides


def _can_learn(rows: Rows, sides: Sides) -> bool:
    """Whether there are rows to learn from, and test rows of a class that was learnt."""
    if len(sides.train) < 2 or len(sides.test) < (1 if rows.classes else 2):
        return False
    known = np.unique(rows.y[sides.train])
    return not rows.classes or (len(known) >= 2 and bool(np.isin(rows.y[sides.test], known).any()))


def _at_random(rows: Rows, split: Split) -> Sides:
    """scikit-learn's split, with the test size moved just enough that each side can hold every class."""
    stratify = split.stratify and rows.classes > 0
    least = 1 if rows.classes else 2  # R² needs two rows.
    if stratify:
        least = rows.classes
    most = len(rows.y) - max(rows.classes, 2)
    size = min(max(math.ceil(split.test_size * len(rows.y)), least), most)
    train, test = train_test_split(
        np.arange(len(rows.y)), test_size=size, stratify=rows.y if stratify else None, random_state=split.seed
    )
    return Sides(train, test, Split(size, stratify, split.seed, "random"), Message("Split at random."))


def _sides(train: np.ndarray, test: np.ndarray, split: Split, how: str, reason: Message) -> Sides:
    """The sides in random order, from a mask of the rows on each."""
    order = np.random.default_rng(split.seed).permutation(len(train))
    return Sides(order[train[order]], order[test[order]], replace(split, how=how, test_size=int(test.sum())), reason)


def _by_column(rows: Rows, split: Split) -> Sides:
    if not split.column:
        raise UserError("Choose the column to split by, under More.")
    grouping = _grouping(rows.table, split.column)
    units = ties.units_of(grouping.value.labels(rows.table, rows.positions))
    if len(np.unique(units)) < 2:
        raise UserError("“{name}” has one value, so it cannot split the rows. Choose another.", name=split.column)
    copies = _copies(rows)
    if copies is not None and ties.can_be_split(joined := ties.merged(units, copies)):
        units = joined
    return _by_unit(rows, split, units, grouping.reason)


def _by_unit(rows: Rows, split: Split, units: np.ndarray, reason: Message) -> Sides:
    """Whole units, drawn at random until they hold the test share. A unit counts for the class of its first row."""
    _names, first, codes, sizes = np.unique(units, return_index=True, return_inverse=True, return_counts=True)
    order = np.random.default_rng(split.seed).permutation(len(sizes))
    strata = rows.y[first] if split.stratify and rows.classes else np.zeros(len(sizes))
    held = np.zeros(len(sizes), dtype=bool)
    for stratum in np.unique(strata):
        members = order[strata[order] == stratum]
        shares = np.cumsum(sizes[members]) / sizes[members].sum()
        held[members[: min(np.abs(shares - split.test_size).argmin() + 1, len(members) - 1)]] = True
    if not held.any():
        held[order[0]] = True
    for label in range(rows.classes):  # Every class needs training rows.
        if held[owners := codes[rows.y == label]].all():
            held[owners[0]] = False
    sides = _sides(~held[codes], held[codes], split, "group", reason)
    if not _can_learn(rows, sides):
        raise UserError("There are too few groups to hold some back for testing. Choose another split under More.")
    return replace(sides, units=units)


def _by_chosen_time(rows: Rows, split: Split) -> Sides:
    if split.column:
        moments = ties.moments_of(rows.table, split.column, rows.positions)
        reason = Message("Tested on the latest rows by “{name}”.", name=split.column)
    else:
        moments, reason = rows.positions.astype(float), Message("Tested on the table's last rows.")
    sides = _by_time(rows, split, moments, _copies(rows), reason)
    if not _can_learn(rows, sides):
        raise UserError(
            "The earlier rows are too few, or too much alike, to learn from. Choose another split under More."
        )
    return sides


def _by_time(rows: Rows, split: Split, moments: np.ndarray, units: np.ndarray | None, reason: Message) -> Sides:
    """The latest rows are tested on. Rows of one moment stay together."""
    distinct, counts = np.unique(moments, return_counts=True)
    later_share = 1 - np.cumsum(counts) / len(moments)
    last_trained = distinct[np.abs(later_share[:-1] - split.test_size).argmin()] if len(distinct) > 1 else distinct[0]
    train, test = apart(moments <= last_trained, moments > last_trained, units, split.seed)
    return replace(_sides(train, test, split, "time", reason), units=units, moments=moments)


def apart(earlier: np.ndarray, later: np.ndarray, units: np.ndarray | None, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The two masks, with each unit that is in both taken out of one of them."""
    if units is None:
        return earlier, later
    both = np.random.default_rng(seed).permutation(np.intersect1d(units[earlier], units[later]))
    tested = both[::ONE_IN]
    return earlier & ~np.isin(units, tested), later & ~np.isin(units, np.setdiff1d(both, tested))


def _by_file(rows: Rows, split: Split) -> Sides:
    own = rows.positions < split.own_rows
    sides = _sides(own, ~own, split, "file", Message("Tested on the rows of the test file."))
    if not _can_learn(rows, sides):
        raise UserError(
            "The test file has too few rows with a known value of “{name}” to score. "
            "To predict its rows instead, use the Predict tab.",
            name=rows.target,
        )
    return replace(sides, units=_tied(rows)[0])
