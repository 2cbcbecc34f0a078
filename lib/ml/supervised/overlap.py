"""Test rows that the user chose, by a second file or a random split, and that may not be new to the model."""

from dataclasses import dataclass, replace

import numpy as np

from lib.errors import UserError
from lib.i18n import Message
from lib.ml.supervised import splitting, ties
from lib.ml.supervised.splitting import Rows, Sides, Split

# If no more than this share of the test rows was met in training, the scores hardly change.
FEW = 0.1
# Rows of one person are no further apart than this share of the distance between any two rows.
NEAR = 0.8
LEAST_ROWS = 5


@dataclass(frozen=True)
class Overlap:
    text: Message
    flatters: bool = True  # False if too few rows are affected


def find(rows: Rows, sides: Sides, chosen: Split) -> Overlap | None:
    if chosen.how == "file":
        return _of_file(rows, sides)
    return _of_random_split(rows, sides) if chosen.how == "random" else None


def with_dates(rows: Rows, sides: Sides) -> Sides:
    """A test file's sides, with their places in time if the training table alone would be split by time."""
    own = np.sort(sides.train)
    inputs = rows.inputs.iloc[own].reset_index(drop=True)
    needed = _automatic(replace(rows, positions=rows.positions[own], inputs=inputs, y=rows.y[own]))
    if needed is None or needed.moments is None:
        return sides
    return replace(sides, moments=ties.moments_of(rows.table, needed.split.column, rows.positions))


def _automatic(rows: Rows) -> Sides | None:
    """The split that these rows would get by default, if they are enough for one."""
    if len(rows.y) < LEAST_ROWS:
        return None
    try:
        return splitting.divide(rows, Split(stratify=False))
    except UserError:
        return None


def _met(units: np.ndarray | None, sides: Sides) -> int:
    """How many test rows share their unit with a training row."""
    return 0 if units is None else int(np.isin(units[sides.test], units[sides.train]).sum())


def _of_random_split(rows: Rows, sides: Sides) -> Overlap | None:
    if (found := _repeats(rows, sides)) and found.flatters:
        return Overlap(
            Message(
                "With this random split, the scores look better than they would on new data. {repeats}",
                repeats=found.text,
            )
        )
    if (needed := _automatic(rows)) is None or needed.moments is None:
        return None
    text = Message(
        "With this random split, the scores may look too good: by “{name}”, the model has learnt from rows both "
        "before and after each test row.",
        name=needed.split.column,
    )
    return Overlap(text)


def _of_file(rows: Rows, sides: Sides) -> Overlap | None:
    if (found := _repeats(rows, sides)) and found.flatters:
        text = Message(
            "The test file overlaps with the training rows, so the scores look too good. {repeats} Remove those rows "
            "from one of the files.",
            repeats=found.text,
        )
        return Overlap(text)
    return found


def _repeats(rows: Rows, sides: Sides) -> Overlap | None:
    """How many test rows repeat a training row, or share an identifier with one; whichever are more."""
    people = ties.repeating_identifiers(rows.table, rows.positions, rows.target)
    counts = {"": _met(ties.copies(rows.inputs, rows.y), sides)}
    counts |= {name: _met(units, sides) for name, units in people.items() if _are_people(units, rows, sides)}
    name = max(counts, key=counts.__getitem__)
    if not counts[name]:
        return None
    facts = {"count": counts[name], "rows": len(sides.test)}
    text = Message("Test rows that repeat a training row: {count:,} of {rows:,}.", **facts)
    if name:
        text = Message(
            "Test rows whose “{name}” also occurs in the training rows: {count:,} of {rows:,}.", name=name, **facts
        )
    return Overlap(text, counts[name] > FEW * len(sides.test))


def _are_people(units: np.ndarray, rows: Rows, sides: Sides) -> bool:
    """Whether equal identifiers mean the same person. They do not if each of two files just numbers its rows."""
    train, test = units[sides.train], units[sides.test]
    if not ties.can_be_split(units):
        return False
    if sides.split.how != "file" or np.bincount(train).max() > 1 or np.bincount(test).max() > 1:
        return True
    _shared, first, second = np.intersect1d(train, test, return_indices=True)
    ranks = rows.inputs.rank().fillna(0).to_numpy()
    one, other = ranks[sides.train[first]], ranks[sides.test[second]]
    strangers = np.random.default_rng(0).permutation(other)
    return bool(np.abs(one - other).sum() < NEAR * np.abs(one - strangers).sum())
