"""Which columns say when a row was recorded."""

import re
from functools import reduce

import numpy as np
import pandas as pd

from lib.data.guesses import Guess
from lib.data.model import Kind, Table
from lib.data.roles import evidence
from lib.data.roles.evidence import codes, distinct, once_per_table, words
from lib.i18n import N_, Message

LEAST_DATES = 5
SERIES = N_("The table is a time series: it has one row for each value of “{name}”.")
PANEL = N_("The table follows each “{unit}” over time, with one row per “{name}”.")
EVEN_YEARS = N_("The table seems to run through time: each “{name}” has the same number of rows.")
# These patterns are searched for in a name's words.
BIRTH = re.compile(r"birth|\bborn\b|\bdob\b|出生|生日")
DATE_NAME = re.compile(r"\b(date|datetime|timestamp)\b|日期|时间戳")
YEAR_NAME = re.compile(r"^((fiscal |calendar )?year|yr|fy|jahr|año|ano|anno|année|год|年份?|年度)$")
STEP_NAME = re.compile(r"^(period|quarter|month|week|day|doy|time|t|月份?|周|期)$")
HOUR_NAME = re.compile(r"^(hour|hr|时)$")
# The parts of a year that may stand beside it, each with a number above its largest value.
YEAR_PARTS = (
    (re.compile(r"^(month|mnth|mo|monat|mes|mois|月份?)$"), 13),
    (re.compile(r"^(quarter|qtr|季度?)$"), 5),
    (re.compile(r"^(week|周)$"), 54),
    (re.compile(r"^(day|日)$"), 32),
    (HOUR_NAME, 25),
)
MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTHS = {name: number for number, name in enumerate(MONTH_NAMES, 1)}


@once_per_table
def clocks(table: Table) -> list[str]:
    """The columns that may say when a row was recorded."""
    known = {guess.value for guess in periods(table)}
    return [name for name in table.kinds if name not in table.made and (name in known or _holds_dates(table, name))]


def _holds_dates(table: Table, name: str) -> bool:
    named = DATE_NAME.search(words(name)) and pd.api.types.is_numeric_dtype(table.frame[name])
    return (table.kinds[name] == Kind.DATE or bool(named)) and not BIRTH.search(words(name))


@once_per_table
def periods(table: Table) -> list[Guess[str]]:
    """The columns of numbers that count the periods of a series or panel. Only that of a panel is sure to be time."""
    numbers = [name for name in evidence.examined(table) if table.kinds[name] == Kind.NUMBER and name not in table.made]
    found = (_as_years(table, name) or _as_steps(table, name) for name in numbers)
    return [guess for guess in found if guess]


@once_per_table
def holds_years(table: Table, name: str) -> bool:
    if table.kinds[name] != Kind.NUMBER or not evidence.is_whole(table, name):
        return False
    values = evidence.sampled(table, name)
    return bool(YEAR_NAME.search(words(name)) or 1800 <= values.min() <= values.max() <= 2100)


def _as_years(table: Table, name: str) -> Guess[str] | None:
    """A year of building or of birth comes any number of times. A series has each once, and a panel once per unit."""
    if BIRTH.search(words(name)) or not holds_years(table, name):
        return None
    named = YEAR_NAME.search(words(name))
    times = timeline(table, name, evidence.sample_rows(table))
    moments = pd.factorize(times, sort=True)[0]
    count = moments.max() + 1
    if count < LEAST_DATES:
        return None
    if count >= 0.9 * len(moments):
        series = named or (len(table.kinds) > 2 and _is_regular(times))
        return Guess(name, Message(SERIES, name=name), sure=False) if series else None
    # Numbers that merely lie between 1800 and 2100 may be ids, which are crossed with visits as years are with firms.
    if not named and not re.search(r"year|\byr\b|season|年", words(name)):
        return None
    if unit := _panel_unit(table, name, moments):
        return Guess(name, Message(PANEL, unit=unit, name=name))
    return Guess(name, Message(EVEN_YEARS, name=name)) if evidence.are_even(moments) else None


def _panel_unit(table: Table, year: str, moments: np.ndarray) -> str | None:
    """The column, or the categories together, of which no value has a moment twice."""
    most = len(table.frame) / 2
    names = [name for name in evidence.examined(table) if name != year and distinct(table)[name] <= most]
    units = {name: codes(table, name) for name in names}
    if labels := [name for name in names if table.kinds[name] == Kind.CATEGORY][:3]:
        units["”, “".join(labels)] = reduce(evidence.combined, (units[name] for name in labels))
    return next((name for name, unit in units.items() if evidence.are_crossed(unit, moments)), None)


def _as_steps(table: Table, name: str) -> Guess[str] | None:
    """Weeks 1, 2, 3…, each with one row or one for each hour. With one other column, they are a curve's axis."""
    if len(table.kinds) <= 2 or not STEP_NAME.search(words(name)):
        return None
    hours = (codes(table, other) for other in evidence.examined(table) if HOUR_NAME.search(words(other)))
    once = distinct(table)[name] >= 0.95 * len(table.frame)
    hourly = (evidence.are_crossed(codes(table, name), hour) for hour in hours)
    if (once or any(hourly)) and _is_regular(table.frame[name].head(1000).drop_duplicates()):
        return Guess(name, Message(SERIES, name=name), sure=False)
    return None


def _is_regular(times: pd.Series) -> bool:
    steps = np.diff(times.to_numpy(float, na_value=np.nan))
    return len(steps) >= LEAST_DATES and np.median(steps) != 0 and np.isclose(steps, np.median(steps)).mean() >= 0.75


def timeline(table: Table, name: str, rows: np.ndarray) -> pd.Series:
    """These rows' numbers in a column. Years get a fraction from any month, day and so on that stand beside them."""
    times, length = table.frame[name].iloc[rows].astype(float), 1.0
    if not YEAR_NAME.search(words(name)):
        return times
    for pattern, limit in YEAR_PARTS:
        for part in [other for other in evidence.examined(table) if pattern.search(words(other))][:1]:
            values = table.frame[part].iloc[rows]
            if not pd.api.types.is_numeric_dtype(values):
                values = values.str[:3].str.lower().map(MONTHS)
            if values.notna().any() and 0 <= values.min() <= values.max() < limit:
                length /= limit
                times = times + length * values.astype(float).fillna(0)
    return times
