"""The days of the week in their own order, which is not that of the alphabet."""

from collections.abc import Iterable
from functools import cache

from babel.dates import get_day_names

from lib.i18n import LANGUAGES


@cache
def _numbers() -> dict[str, int]:
    """From Monday as 0, by each day's full and short name in every language of the app."""
    spellings = [get_day_names(width, locale=code) for width in ("wide", "abbreviated") for code in LANGUAGES]
    return {name.lower(): number for names in spellings for number, name in names.items()}


def in_order(values: Iterable[str]) -> list[str]:
    """From Monday to Sunday if all the values are weekdays, and otherwise as they are."""
    values = list(values)
    if all(str(value).lower() in _numbers() for value in values):
        return sorted(values, key=lambda value: _numbers()[value.lower()])
    return values
