"""Dates as numbers: days since the start of 1970."""

import numpy as np
import pandas as pd

EPOCH = pd.Timestamp("1970-01-01", tz="UTC")
# Such as 31/12/2024 or 12-31-24, in which only the column as a whole tells the day from the month.
_YEAR_LAST = r"^(?:[A-Za-z]+,? )?(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b"


def _distinct(values: pd.Series) -> pd.Series:
    return pd.Series(values.dropna().unique()).astype("str")


def day_comes_first(values: pd.Series, usual: bool | None = None) -> bool:
    """Whether 03/04/2024 in this column is the 3rd of April. `usual` settles it where no number is above 12."""
    texts = _distinct(values)
    parts = texts[texts.str.contains(r"^\D*\d\d?[-/.]")].str.extract(_YEAR_LAST).dropna()
    first, second = parts[0].astype(int), parts[2].astype(int)
    if (first > 12).any() or (second > 12).any():
        return bool((first > 12).sum() > (second > 12).sum())
    if usual is not None:
        return usual
    monthly = (first == 1).all() and parts[3].nunique() > 1
    return bool(len(parts) and (monthly or (parts[1] == ".").any()))


def days(values: pd.Series, usual_day_first: bool | None = None) -> pd.Series:
    """Each date in days, with its time of day as a fraction. NaN where one is missing or unreadable."""
    written = _distinct(values)
    day, month = (r"\1", r"\3") if day_comes_first(written, usual_day_first) else (r"\3", r"\1")
    texts = written.str.replace(_YEAR_LAST, rf"{month}/{day}/\4", regex=True)
    texts = texts.str.replace(r"^(\d{4})年(\d+)月(?:(\d+)日)", r"\1-\2-\3", regex=True)
    texts = texts.str.replace(r"^(\d{4})年(\d+)月", r"\1-\2", regex=True)
    texts = texts.str.replace(r"^([A-Za-z]{3,9})[- ](\d\d)$", r"1 \1 \2", regex=True)  # Jan-24 is a month.
    texts = texts.str.replace(r" (\d\d?)\.(\d\d)\.(\d\d)$", r" \1:\2:\3", regex=True)
    moments = pd.to_datetime(texts, format="mixed", errors="coerce", utc=True)
    numbers = ((moments - EPOCH) / pd.Timedelta(days=1)).to_numpy(float)
    return values.astype("str").map(pd.Series(numbers, index=written)).astype(float)


def as_date(day: float) -> str:
    """Such as 2024-12-31."""
    return (EPOCH + pd.Timedelta(int(day // 1) * 86400, "s")).strftime("%Y-%m-%d")


def as_years(day: np.ndarray) -> np.ndarray:
    """For an axis: the middle of 2024 is 2024.5."""
    return 1970 + day / 365.25
