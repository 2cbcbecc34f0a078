"""Times of day and dates: recognising them in text, and reading them."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lib.data.cells import periods
from lib.data.cells.text import as_cells, is_filled, matches, numbers_in, raw_bytes, sample

_CLOCK = re.compile(
    r"(?P<before>上午|下午|晚上)?\s*(?P<hour>\d{1,2})"
    r"(?:[:：h](?P<minute>[0-5]\d)(?:[:：](?P<second>[0-5]\d(?:[.,]\d+)?))?"
    # With points it takes three parts, since 18.30 is a number.
    r"|\.(?P<dotted_minute>[0-5]\d)\.(?P<dotted_second>[0-5]\d))?"
    r"\s*(?P<after>[ap]\.?m\.?)?",
    re.IGNORECASE,
)

_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_YEAR = r"[12]\d{3}"
_ANY_YEAR = rf"(?:{_YEAR}|\d\d)"
_MONTH_NAME = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAYS = (
    "9999-12-31|0001-01-01",  # Databases write these for "no end" and "no start".
    rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
    rf"{_DAY}[-/.] ?{_MONTH}[-/.] ?{_ANY_YEAR}",
    rf"{_MONTH}[-/]{_DAY}[-/]{_ANY_YEAR}",
    rf"{_DAY}(?:st|nd|rd|th|\.)?[- /]?{_MONTH_NAME}[-, /]*{_ANY_YEAR}",
    rf"{_MONTH_NAME}[- ]{_DAY}(?:st|nd|rd|th)?[-, ]+{_ANY_YEAR}",
    rf"{_YEAR}年{_MONTH}月(?:{_DAY}日)?",
    rf"{_YEAR}[-/]{_MONTH}|{_MONTH}/{_YEAR}|{_MONTH_NAME}[- ]{_ANY_YEAR}",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )"
_AND_TIME = r"(?:(?:T|,? +)\d\d?[:.]\d\d.{0,24})"
DATE = rf"{_WEEKDAY}?(?:{'|'.join(_DAYS)}){_AND_TIME}?"
# Replacing each of these in turn gives a spelling that DATE matches.
_RESPELLINGS = (
    (rf"(?i)^(?:{_WEEKDAY}|[^\d\s]{{2,10}}\.?, (\d))", r"\1"),
    (r"(?i),? +(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?( |$)| ?[(（][^\d\s]{1,9}[)）]( |$)", r"\1\2"),
    (r"^([A-Za-z]{3}) +(\d\d?) (\d\d:[\d:]+)(?: \S+)? (\d{4})$", r"\1 \2 \4 \3"),
)
_EAST_ASIAN_RESPELLINGS = (
    (r"^(?:星期|[周週]).[,， ]*|[,， ]*(?:(?:星期|[周週]).|.曜日)", ""),
    (r" ?(?:上午|凌晨|午前) ?(\d[\d:]+)$", r" \1 AM"),
    (r" ?(?:下午|晚上|午後) ?(\d[\d:]+)$", r" \1 PM"),
    (r"日(\d)", r"日 \1"),
)
_YEAR_FIRST = r"^(?P<year>\d{4})[-/.年](?P<month>\d\d?)(?:[-/.月](?P<day>\d\d?))?(?:\D|$)"
YEAR_LAST = r"^(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)[-/.] ?(?P<year>\d{4}|\d\d)"
_TIME_OF_DAY = (
    r"(?i)\d日?(?:T|,? +)(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:\.\d+)?))?"
    r"(?: ?(?P<am>a)\.?m| ?(?P<pm>p)\.?m)?"
)
# Two-digit years from this one on are in the twentieth century, as in C and Python.
_PIVOT_YEAR = 69


def hour(text: str) -> float:
    """A time of day in hours, from 0 up to 24. NaN if the text is not a time."""
    found = _CLOCK.fullmatch(text.strip())
    if not found:
        return np.nan
    minute = found["minute"] or found["dotted_minute"]
    second = found["second"] or found["dotted_second"] or "0"
    whole = int(found["hour"])
    if half := found["after"] or found["before"]:
        afternoon = half[0] in "pP下晚"
        if whole > 12 and not afternoon:
            return np.nan
        if whole <= 12:
            whole = whole % 12 + (12 if afternoon else 0)
    elif minute is None:
        return np.nan
    value = whole + int(minute or 0) / 60 + float(second.replace(",", ".")) / 3600
    return value % 24 if value <= 24 else np.nan


def hours(values: pd.Series) -> np.ndarray:
    """Times of day as float hours: 13:30 is 13.5. NaN where one is missing or unreadable."""
    codes, distinct = pd.factorize(values)
    # A missing value has the code -1, which picks the NaN at the end.
    return np.array([*(hour(str(value)) for value in distinct), np.nan])[codes]


def is_date(cells: pa.StringArray) -> np.ndarray:
    """Which cells are spelled as dates. Bare numbers are not."""
    found = matches(cells, f"{DATE}|{periods.QUARTER}")
    if found.all() or not re.search(rb"\d{4}|\d/\d", raw_bytes(cells)):
        return found
    return found | matches(_respelled(cells), DATE)


def parse(values: pd.Series, day_first: bool | None = None) -> np.ndarray:
    """A column of dates as datetime64[us], NaT where one is missing or unreadable. Time zones are ignored.

    Give the whole column: unless `day_first` says, all its cells together tell whether 03/04/2024 is in March.
    """
    cells = as_cells(values)
    if (moments := in_iso(cells)) is not None:
        return moments
    coded = pc.dictionary_encode(cells)
    cells = _respelled(coded.dictionary)
    return (days_of(cells, day_first) + _times_of_day(cells))[coded.indices]


def in_iso(cells: pa.StringArray) -> np.ndarray | None:
    """The fast path, for a column of only dates such as 2024-05-01 13:30. None for any other column."""
    # Arrow is slow to fail, so it is only asked if a sample has nothing but ISO dates.
    if matches(sample(cells), r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+)?").all():
        with suppress(pa.ArrowInvalid):
            filled = is_filled(cells)
            return (cells if filled.all() else pc.if_else(filled, cells, None)).cast(pa.timestamp("us")).to_numpy(False)
    return None


def distinct_days(cells: pa.StringArray) -> pa.DictionaryArray:
    """The cells without weekdays and times of day. Few then differ, so that the dictionary is quick to read."""
    time = r"[ T]\d\d?:[\d:.]+ ?(?:[AP]M|Z|UTC|[+-][\d:]+)?$"
    coded = pc.dictionary_encode(pc.replace_substring_regex(cells, time, " 00:00"))
    return pa.DictionaryArray.from_arrays(coded.indices, _respelled(coded.dictionary))


def _respelled(cells: pa.StringArray) -> pa.StringArray:
    """The cells without weekdays, and with AM or PM after the time."""
    east_asian = () if bytes(raw_bytes(cells)).isascii() else _EAST_ASIAN_RESPELLINGS
    if east_asian or re.search(rb"[a-z]{2}", bytes(raw_bytes(cells)).lower()):
        for pattern, replacement in (*_RESPELLINGS, *east_asian):
            cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def day_comes_first(cells: pa.StringArray) -> bool | None:
    """Whether dates such as 03/04/2024 start with the day. None if no cell shows it, and False if none is like that."""
    found = numbers_in(cells, YEAR_LAST).dropna()
    if found.empty:
        return False
    days_first, days_second = (found["first"] > 12).sum(), (found["second"] > 12).sum()
    if days_first or days_second:
        return bool(days_first > days_second)
    # Monthly figures are dated the first of each month. Within one year, they could as well be days of January.
    if found["year"].nunique() > 1 and ((found["first"] == 1).all() or (found["second"] == 1).all()):
        return bool((found["first"] == 1).all())
    # Nobody who writes points puts the month first.
    return True if matches(cells, r"\d+\..*").any() else None


def days_of(cells: pa.StringArray, day_first: bool | None) -> np.ndarray:
    """The days of cells that have no weekdays. NaT for what is no date."""
    if day_first is None:
        day_first = bool(day_comes_first(cells))
    order = ["day", "month", "year"] if day_first else ["month", "day", "year"]
    year_last = numbers_in(cells, YEAR_LAST).set_axis(order, axis="columns")
    year = year_last["year"]
    year_last["year"] += np.select([year < _PIVOT_YEAR, year < 100], [2000, 1900])
    parts = year_last.fillna(numbers_in(cells, _YEAR_FIRST)).fillna({"day": 1})
    days = periods.from_parts(parts)

    worded = parts["year"].isna().to_numpy() & matches(cells, DATE)
    texts = pc.replace_substring_regex(cells.filter(worded), rf"(\d){_AND_TIME}$", r"\1")
    # Mar-24 is a month, which pandas would take for a day.
    texts = pc.replace_substring_regex(texts, r"^([A-Za-z.]+)[- ](\d\d)$", r"1 \1 \2")
    days[worded] = pd.to_datetime(texts.to_pandas(), format="mixed", dayfirst=True, errors="coerce")
    if (others := matches(cells, periods.QUARTER) | (np.isnat(days) & is_filled(cells))).any():
        days[others] = periods.parse(cells.filter(others))
    return days


def _times_of_day(cells: pa.StringArray) -> np.ndarray:
    clock = numbers_in(cells, _TIME_OF_DAY).fillna(0)
    hour = clock["hour"].where(clock["am"] + clock["pm"] == 0, clock["hour"] % 12 + 12 * clock["pm"])
    seconds = 3600 * hour + 60 * clock["minute"] + clock["second"]
    return np.rint(seconds.to_numpy() * 1e6).astype("timedelta64[us]")
