"""The dates, times and durations that SPSS and Stata store as numbers. A column's display format tells which."""

import re

import numpy as np
import pyarrow as pa

_DAY = 86_400
_SPSS_START = np.datetime64("1582-10-14", "ms")
_STATA_START = np.datetime64("1960-01-01", "ms")
_STATA_MONTHS = {"m": 1, "q": 3, "h": 6, "y": 12}
# No date lies this many units from the start, and larger numbers would overflow.
_MOST_MILLISECONDS = 9e14
_MOST_MONTHS = 300_000


def from_spss(seconds: np.ndarray, form: str) -> pa.Array | None:
    """Timestamps or times of day. None for other numbers, which include durations in seconds."""
    if re.match(r"[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS", form):
        return pa.array(_SPSS_START + _steps(seconds * 1000, "ms", _MOST_MILLISECONDS))
    return _times_of_day(seconds) if form.startswith("TIME") else None


def from_stata(numbers: np.ndarray, form: str) -> pa.Array | None:
    """Timestamps or times of day. None for other numbers. A week, month or quarter is given by its first day."""
    found = re.match(r"%-?(?:t([cCdwmqhy])|d)(.*)", form)
    if not found:
        return None
    unit, shown = (found[1] or "d").lower(), found[2]
    if unit == "c" and shown and not re.search("[YyDdNn]", shown):
        times = _times_of_day(numbers / 1000)
        return pa.array(numbers / 1000, from_pandas=True) if times is None else times
    if unit in "cd":
        return pa.array(_STATA_START + _steps(numbers * (1000 * _DAY if unit == "d" else 1), "ms", _MOST_MILLISECONDS))
    if unit == "w":
        # Every year has 52 weeks, and the first starts on 1 January.
        return pa.array(_months_on(numbers // 52 * 12) + _steps(numbers % 52 * 7, "D", 366))
    return pa.array(_months_on((numbers - 1960 * (unit == "y")) * _STATA_MONTHS[unit]))


def _months_on(months: np.ndarray) -> np.ndarray:
    return (_STATA_START.astype("M8[M]") + _steps(months, "M", _MOST_MONTHS)).astype("M8[ms]")


def _steps(numbers: np.ndarray, unit: str, most: float) -> np.ndarray:
    """NaT for NaN."""
    return np.rint(np.clip(numbers, -most, most)).astype(f"m8[{unit}]")


def _times_of_day(seconds: np.ndarray) -> pa.Array | None:
    """None if some lie outside a day, so that they are durations."""
    if ((seconds < 0) | (seconds >= _DAY)).any():
        return None
    return pa.array(np.floor(seconds * 1000), from_pandas=True).cast(pa.int32()).cast(pa.time32("ms"))
