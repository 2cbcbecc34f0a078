"""Numbers and names as text."""

import math
from collections.abc import Sequence

from lib.i18n import _


def as_text(value: object) -> str:
    """A value as links and boxes spell it. Parsing it gives the same value back."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return str(value)


def rounded(value: float, digits: int = 2) -> float:
    """The value to so many significant digits."""
    return float(f"{value:.{digits}g}")


def places_for(value: float, digits: int = 3) -> int:
    """The decimal places that leave so many significant digits. For 212,000 that is -3, and for 9.996 it is 1."""
    value = rounded(value, digits)
    return digits - 1 - (math.floor(math.log10(abs(value))) if value and math.isfinite(value) else 0)


def fixed_form(places: int) -> str:
    """The format for a number that was rounded to these places."""
    return f"z,.{max(places, 0)}f"


def usual_form(value: float) -> str:
    """Three decimals up to 1, and three digits beyond, but no whole number is rounded: 0.250, 4.46, 13,210."""
    return fixed_form(3 if abs(value) <= 1 else places_for(value))


def formatted(value: object, form: str = "") -> str:
    """A score or a cell: a float in this form or the usual one, a dash if it is not defined, an int with separators."""
    if isinstance(value, float):
        return "–" if math.isnan(value) else format(value, form or usual_form(value)).replace("inf", "∞")
    return f"{value:,}" if isinstance(value, int) else str(value)


def readable(value: float) -> str:
    """Four significant digits, but never an exponent for everyday amounts."""
    if math.isnan(value):
        return "–"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def significant(value: float, within: float = math.inf) -> str:
    """Three significant digits, as in 212,000. There are more where that would blur a span as short as `within`."""
    if not 1e-6 <= abs(value) < 1e15:
        return "–" if math.isnan(value) else f"{value + 0.0:.3g}"
    places = places_for(value)
    if abs(value) * 1e-9 < within < math.inf:
        places = max(places, places_for(within, 2))
    return format(round(value, places), fixed_form(places))


def percent(share: float) -> str:
    return f"{100 * share:.6g}%"


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = _(", ").join(names[:most])
    return shown if len(names) <= most else _("{names} and {count} more", names=shown, count=len(names) - most)


def joined(*sentences: object) -> str:
    """The sentences that are not empty, as one paragraph. Chinese needs no space after a full stop."""
    return " ".join(str(sentence) for sentence in sentences if sentence).replace("。 ", "。")
