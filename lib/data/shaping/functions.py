"""What formulas can do to columns of pandas' nullable types. Exported scripts hold copies of these functions."""

import numpy as np
import pandas as pd


def log(x: pd.Series) -> pd.Series:
    return pd.Series(np.log(x.where(x > 0)), copy=False)


def log10(x: pd.Series) -> pd.Series:
    return pd.Series(np.log10(x.where(x > 0)), copy=False)


def sqrt(x: pd.Series) -> pd.Series:
    return pd.Series(np.sqrt(x.where(x >= 0)), copy=False)


def exp(x: pd.Series) -> pd.Series:
    return pd.Series(np.exp(x), copy=False)


def rounded(x: pd.Series, digits: float = 0) -> pd.Series:
    return x.round(int(digits))


def is_missing(x: pd.Series) -> pd.Series:
    return x.isna().astype("boolean")


def fill(x: pd.Series, other: object) -> pd.Series:
    return x.where(x.notna(), other)


def among(x: pd.Series, values: list) -> pd.Series:
    return x.isin(values).astype("boolean").mask(x.isna())


def contains(x: pd.Series, word: str) -> pd.Series:
    return x.str.lower().str.contains(word.lower(), regex=False)


def choose(condition: pd.Series, then: object, otherwise: object, dtype: str) -> pd.Series:
    first, second = (pd.Series(part, index=condition.index, dtype=dtype) for part in (then, otherwise))
    return first.where(condition.fillna(False), second).mask(condition.isna())


def bins(x: pd.Series, edges: list) -> pd.Series:
    """Each bin includes its upper edge. The outer two are open, so that every new value has one."""
    ends = [f"{edge:.12g}" for edge in edges]
    names = [f"≤ {ends[0]}", *(f"{ends[at - 1]} – {ends[at]}" for at in range(1, len(ends))), f"> {ends[-1]}"]
    places = np.where(x.isna(), -1, np.searchsorted(edges, x.to_numpy(float, na_value=0)))
    return pd.Series(pd.array(names, dtype="string").take(places, allow_fill=True), index=x.index)


def as_dates(days: pd.Series) -> pd.Series:
    """Days since the start of 1970, in the years 1 to 9999."""
    known = days.where(days.between(-719162, 2932896)).to_numpy(float, na_value=np.nan)
    return pd.Series(np.floor(known).astype("datetime64[D]"), index=days.index)


def date_part(days: pd.Series, part: str) -> pd.Series:
    dates = as_dates(days).dt
    return (dates.day_of_week + 1 if part == "weekday" else getattr(dates, part)).astype("Float64")


def as_truth(x: pd.Series) -> pd.Series:
    meanings = {"true": True, "yes": True, "是": True, "false": False, "no": False, "否": False}
    return x.str.lower().map(meanings).astype("boolean")


def as_number(x: pd.Series) -> pd.Series:
    return x.astype("Float64")


def as_column(x: pd.Series) -> pd.Series:
    """A result as the models take it. What is infinite, as after dividing by zero, is missing."""
    if x.dtype == "boolean":
        places = x.to_numpy("int8", na_value=-1)
        return pd.Series(pd.array(["False", "True"], dtype="str").take(places, allow_fill=True), index=x.index)
    if x.dtype != "Float64":
        return x.astype("str")
    numbers = x.to_numpy(float, na_value=np.nan, copy=True)
    numbers[np.isinf(numbers)] = np.nan
    return pd.Series(numbers, index=x.index, copy=False)
