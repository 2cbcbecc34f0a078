"""Dates as numbers: days since the start of 1970."""

import numpy as np
import pandas as pd

from lib.data.cells import dates

EPOCH = np.datetime64("1970-01-01")


def days(values: pd.Series) -> pd.Series:
    """Each date in days, with its time of day as a fraction. NaN where one is missing or unreadable."""
    return pd.Series((dates.parse(values) - EPOCH) / np.timedelta64(1, "D"), index=values.index)


def as_date(day: float) -> str:
    """Such as 2024-12-31."""
    return str(EPOCH + np.timedelta64(int(day // 1), "D"))


def as_years(day: np.ndarray) -> np.ndarray:
    """For an axis: the middle of 2024 is 2024.5."""
    return 1970 + day / 365.25
