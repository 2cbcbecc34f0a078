"""Lengths of time, such as 32:28, 1:05:09 or 1 h 30 min, as numbers."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lib.data.cells.text import matches, numbers_in
from lib.data.model import Notation

SECONDS = {Notation.SECONDS: 1, Notation.MINUTES: 60, Notation.HOURS: 3600, Notation.DAYS: 86400}

_CLOCK = (
    r"(?:(?P<days>\d+) ?d(?:ays?)?,? )?"
    r"(?P<first>\d+):(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?P<fraction>[.,]\d+)?"
)
_UNITS = {
    Notation.DAYS: "d|days?|天",
    Notation.HOURS: "h|hrs?|hours?|小时",
    Notation.MINUTES: "m|mins?|minutes?|分钟|分",
    Notation.SECONDS: "s|secs?|seconds?|秒",
}
_WORDS = "P?" + "".join(rf"T?(?:(?P<{unit}>\d+(?:[.,]\d+)?) ?(?:{words})[.,]? ?)?" for unit, words in _UNITS.items())
# Alone, these are as often metres, millions, decades or points.
_UNCLEAR = r"[\d.,]+ ?[dms分]|[PT]*"
_NAME = re.compile(
    r"\b(duration|elapsed|length|runtime|laps?|pace|spent|taken|wait|waiting|delay|(run|chip|net|gun|race|talk) time)\b"
    r"|时长|用时|耗时|历时|配速"
)
_NAMED_HOURS = re.compile(r"\b(hh? mm|hrs|hours (worked|slept)|(sleep|flight|shift) (duration|length))\b")


def notation(cells: pa.StringArray, words: str, most: float, *, certain: bool = False) -> Notation | None:
    """The smallest unit of these cells if a share of `most` are durations, else None. `words` name their column.

    13:30 is a time of day, unless something shows otherwise or the caller is `certain`.
    """
    clocks, worded = matches(cells, _CLOCK), matches(cells, _WORDS)
    if not len(cells) or (clocks | worded).mean() < most:
        return None
    named = certain or bool(_NAME.search(words))
    if clocks.any():
        in_hours = bool(_NAMED_HOURS.search(words))
        if not (named or in_hours or _no_times_of_day(cells.filter(clocks))):
            return None
        return Notation.MINUTES if in_hours else Notation.SECONDS
    if matches(cells.filter(worded), _UNCLEAR).all() and not (certain or (named and "length" not in words)):
        return None
    parts = numbers_in(cells, f"(?i)^{_WORDS}$")
    return next((unit for unit in SECONDS if parts[unit].notna().any()), None)


def _no_times_of_day(clocks: pa.StringArray) -> bool:
    parts = numbers_in(clocks, f"(?i)^{_CLOCK}$")
    impossible = (parts["first"] > 24) | parts["days"].notna() | (parts["fraction"].notna() & parts["third"].isna())
    # Little happens only in the small hours, while many things last an hour or three.
    small = parts["first"].median() < 4 and parts["first"].max() < 12 and pc.count_distinct(clocks).as_py() >= 10
    return bool(impossible.mean() > 0.02 or small)


def parse(cells: pa.StringArray, unit: Notation) -> np.ndarray:
    """The cells in this unit, NaN for what is no duration. In seconds 1:30 is m:ss, and otherwise h:mm."""
    coded = pc.dictionary_encode(cells)
    clock = numbers_in(coded.dictionary, f"(?i)^{_CLOCK}$")
    two_parts = 60 * clock["first"] + clock["second"]
    seconds = (60 * two_parts + clock["third"]).fillna(two_parts * (1 if unit is Notation.SECONDS else 60))
    seconds += clock["fraction"].fillna(0) + SECONDS[Notation.DAYS] * clock["days"].fillna(0)
    worded = numbers_in(coded.dictionary, f"(?i)^{_WORDS}$")
    seconds = seconds.fillna((worded * [SECONDS[name] for name in worded]).sum(axis="columns", min_count=1))
    return (seconds.to_numpy() / SECONDS[unit])[coded.indices]
