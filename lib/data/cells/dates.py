"""Times of day and dates, recognised in text."""

import re

import numpy as np
import pandas as pd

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
    rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
    rf"{_DAY}[-/.] ?{_MONTH}[-/.] ?{_ANY_YEAR}",
    rf"{_MONTH}[-/]{_DAY}[-/]{_ANY_YEAR}",
    rf"{_DAY}(?:st|nd|rd|th|\.)?[- /]?{_MONTH_NAME}[-, /]*{_ANY_YEAR}",
    rf"{_MONTH_NAME}[- ]{_DAY}(?:st|nd|rd|th)?[-, ]+{_ANY_YEAR}",
    rf"{_YEAR}年{_MONTH}月(?:{_DAY}日)?",
    rf"{_YEAR}[-/]{_MONTH}|{_MONTH}/{_YEAR}|{_MONTH_NAME}[- ]{_ANY_YEAR}",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )"
_AND_TIME = r"(?:(?:T|,? +)\d\d?[:.]\d\d.{0,24})"
# A date is only recognised, never converted, so the order of day and month does not matter.
DATE = rf"{_WEEKDAY}?(?:{'|'.join(_DAYS)}){_AND_TIME}?"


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
