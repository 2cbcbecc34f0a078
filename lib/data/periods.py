"""The days that a log covers. A customer's counts and sums grow with them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from lib.data.cells.days import as_date
from lib.i18n import _

# Months differ by a tenth, and a log need not have rows on its first and last days.
ALIKE = 1.25
SPARE_DAYS = 2
# A date this many times the middle half's length away from it is a slip, such as 1970-01-01.
_FENCE = 10


@dataclass(frozen=True)
class Period:
    first: int  # in days since 1970
    last: int

    @classmethod
    def of(cls, dates: Iterable[ArrayLike]) -> Self | None:
        """From a log's columns of dates. The latest counts, as birthdays come before purchases."""
        days = (np.asarray(column).astype("datetime64[D]") for column in dates)
        columns = [column[~np.isnat(column)].astype(int) for column in days if not np.isnat(column).all()]
        if not columns:
            return None
        latest = max(columns, key=np.median)
        low, high = np.quantile(latest, [0.25, 0.75])
        reach = _FENCE * (high - low + 1)
        usual = latest[(latest >= low - reach) & (latest <= high + reach)]
        return cls(int(usual.min()), int(usual.max()))

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    def is_as_long_as(self, other: Self) -> bool:
        shorter, longer = sorted([self.length, other.length])
        return longer <= ALIKE * shorter + SPARE_DAYS

    def __str__(self) -> str:
        first, last = as_date(self.first), as_date(self.last)
        return _("{first} to {last} ({count:,} {count:day|days})", first=first, last=last, count=self.length)
