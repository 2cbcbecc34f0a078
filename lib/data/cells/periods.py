"""Dates that are not spelled as a day, a month and a year: 2000Q2, 20240501, 2024, and a spreadsheet's 45413."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lib.data.cells.text import numbers_in, to_text

QUARTER = r"[12]\d{3}[- /]?Q[1-4]|Q[1-4][- /]?[12]\d{3}|[12]\d{3}年第?(?:[1-4]|一|二|三|四)季度"
NUMBER = r"\d+(?:[.,]\d+)?"

_DIGITS = (
    r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)"
    r"(?:(?P<day>\d\d)(?:[T ]?(?P<hour>[01]\d|2[0-3])(?::?(?P<minute>[0-5]\d)(?::?(?P<second>[0-5]\d))?)?)?)?$"
)
_SHEET_START = np.datetime64("1899-12-30", "s")
_UNIX_START = np.datetime64("1970-01-01", "s")
# A spreadsheet's days from 1930 to 2050, and from 2000 to 2035.
_LIKELY_SERIALS = (10_959, 54_789)
_RECENT_SERIALS = (36_526, 49_310)
# These are searched for in a column's words. The second kind may also name a length of time.
_DATE_NAME = re.compile(r"(?<!to )(?<!up)(?<!candi)date\b|\b(datum|fecha|dob|birthday)\b|^born$|日期|生日")
_TIME_NAME = re.compile(r"\b(day|month|period|dt|(date)?time|timestamp|yyyymm|yearmonth)$|时间$|年月|月份")


def are_dates(numbers: np.ndarray, words: str, most: float, *, identify: bool) -> bool:
    """Whether a share of `most` among some numbers of a column are dates. `words` name the column.

    Few other numbers fit a calendar as 20240501 does, unless they `identify` rows. 202405 and 45413 need a name.
    """

    def within(low: float, high: float) -> bool:
        return len(numbers) > 0 and ((numbers >= low) & (numbers < high)).mean() >= most

    dated = bool(_DATE_NAME.search(words))
    named = dated or bool(_TIME_NAME.search(words))
    if named and within(*(_LIKELY_SERIALS if dated else _RECENT_SERIALS)):
        return True
    if not (within(19e6, 21e6) or within(19e12, 21e12) or (named and within(19e4, 21e4))):
        return False
    if not dated and (identify or (not named and len(np.unique(numbers)) < 3)):
        return False
    digits = pa.array([to_text(number) for number in numbers.tolist()], pa.string())
    return bool((~np.isnat(_from_digits(digits))).mean() >= most)


def parse(cells: pa.StringArray) -> np.ndarray:
    """The cells as datetime64[us], NaT for what is none of these. A quarter or a year is given by its first day."""
    numbers = numbers_in(cells, f"^(?P<number>{NUMBER})$")["number"]
    years = numbers.where(numbers.between(1000, 2999) & (numbers % 1 == 0))
    readings = (
        _from_digits(cells),
        _from_quarters(cells),
        from_parts(pd.DataFrame({"year": years, "month": 1, "day": 1})),
        _SHEET_START + _seconds(numbers.where(numbers.between(10_000, 73_050)) * 86_400),
        _UNIX_START + _seconds(numbers.where(numbers.between(1e8, 4e9))),
        _UNIX_START + _seconds(numbers.where(numbers.between(1e11, 4e12)) / 1000),
    )
    return np.select([~np.isnat(moments) for moments in readings], readings, np.datetime64("NaT", "us"))


def from_parts(parts: pd.DataFrame) -> np.ndarray:
    """Days from the columns year, month and day. NaT where one is missing, or the calendar has no such day."""
    months = (12 * (parts["year"] - 1970) + parts["month"] - 1).where(parts["month"].between(1, 12))
    month = np.datetime64("1970-01") + months.to_numpy(float).astype("m8[M]")
    days = month + (parts["day"].to_numpy(float) - 1).astype("m8[D]")
    return np.where(days.astype("M8[M]") == month, days, np.datetime64("NaT", "D")).astype("M8[us]")


def _seconds(numbers: pd.Series) -> np.ndarray:
    return np.rint(numbers.to_numpy()).astype("m8[s]")


def _from_digits(cells: pa.StringArray) -> np.ndarray:
    parts = numbers_in(cells, _DIGITS).fillna({"day": 1, "hour": 0, "minute": 0, "second": 0})
    return from_parts(parts) + _seconds(3600 * parts["hour"] + 60 * parts["minute"] + parts["second"])


def _from_quarters(cells: pa.StringArray) -> np.ndarray:
    for digit, numeral in enumerate("一二三四", 1):
        cells = pc.replace_substring(cells, numeral, str(digit))
    cells = pc.replace_substring_regex(cells, r"(?i)^Q(\d)[- /]?(\d{4})$", r"\2Q\1")
    parts = numbers_in(cells, r"(?i)^(?P<year>\d{4})(?:[- /]?Q|年第?)(?P<quarter>[1-4])(?:季度)?$")
    return from_parts(parts.assign(month=3 * parts["quarter"] - 2, day=1))
