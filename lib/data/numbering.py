"""The numbers that a user sees for a table's rows. They are the file's own, so a filter leaves gaps."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np


@dataclass(frozen=True, eq=False)
class Numbering:
    """Numbers count from 1, and positions in the table from 0."""

    kept: np.ndarray | None = None  # each row's position before the filters, unless all are kept
    dropped: int = 0  # how many rows the filters took

    def of(self, positions: Any) -> Any:
        """The number of one position, or those of an array."""
        return 1 + (positions if self.kept is None else self.kept[positions])

    def position(self, number: int) -> int:
        """Where the row with this number is. If a filter dropped it, the next kept row stands in, or else the last."""
        if self.kept is None:
            return number - 1
        return min(int(np.searchsorted(self.kept, number - 1)), len(self.kept) - 1)

    def nearest(self, number: int) -> int:
        """This number if its row is kept, or else that of the row that stands in for it."""
        return int(self.of(self.position(number)))

    def followed_by(self, other: Self, own_rows: int, other_rows: int) -> "Numbering":
        """For two tables stacked. The second's numbers go on from the end of the whole first file."""
        if self.kept is None and other.kept is None:
            return self
        later = other.of(np.arange(other_rows)) + own_rows + self.dropped
        return Numbering(np.concatenate([self.of(np.arange(own_rows)), later]) - 1, self.dropped + other.dropped)
