"""Values that stand for "no value": -999 among measurements, and NA among labels."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

_NINES = [10**digits - 1 for digits in range(2, 10)]
_HIGH = frozenset([*_NINES, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99, 99999.9, 888, 8888, 88888, 32767, 65535])
_LOW = frozenset([*(-code for code in _HIGH), -9, -9.9, -9.99, -88, -200, -32768])
# Surveys tell "refused" from "does not know" by such neighbours of a code.
_COMPANIONS = frozenset(
    [*(sign * (nines - step) for nines in _NINES for step in (1, 2, 3) for sign in (1, -1)), 77, 88, 777, 7777, -7, -8]
)
_CODES = _HIGH | _LOW
_FEWEST_OTHERS = 5
_REPEATS = 3

NA_LABELS = ("NA", "N/A", "n/a", "N.A.", "n.a.", "<NA>")
# Beside any of these, NA is North America or Namibia. None of them is also a state of the US.
_PLACES = re.compile(
    r"EU|EUR|EMEA|APAC|APJ|LATAM|ANZ|MENA|ROW|SA|AS|AF|OC|OCE|US|UK|GB|FR|JP|CN|ZA|BW|NG|KE|BR|AU"
    r"|(?i:europe|asia|africa|oceania)"
)
_PLACE_COLUMN = re.compile(r"(?i)continent|country|\biso")
_REFUSAL = re.compile(
    r"(?i)[-\d\W]*(refus(al|ed)|(do ?n.?t|does ?n.?t|do not) know|no (answer|response)|not (applicable|answered|asked)"
    r"|prefer not to|inapplicable|missing$|dk\b|拒绝回答|拒答|不知道|不适用|缺失)"
)


def among_numbers(values: np.ndarray, known: Collection[float] = ()) -> list[float]:
    """The codes that stand far from the rest of a column. Those `known` from other columns need not stand as far."""
    if not len(values) or not {np.fmin.reduce(values), np.fmax.reduce(values)} & (_CODES | _COMPANIONS):
        return []
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    low, high = _run_of_codes(distinct), _run_of_codes(distinct[::-1])
    # A code at one end must not hide the one at the other, so the most that could go is tried first.
    tries = [(below, above) for below in range(low + 1) for above in range(high + 1) if below or above]
    for below, above in sorted(tries, key=sum, reverse=True):
        end = len(distinct) - above
        rest = np.repeat(distinct[below:end], counts[below:end])
        if end - below < 2 or len(rest) < _FEWEST_OTHERS:
            continue
        if below and not _far_below(distinct[:below], counts[:below].sum(), rest, known):
            continue
        if not above or _far_above(distinct[end:], counts[end:].sum(), rest, known):
            return [float(code) for code in (*distinct[:below], *distinct[end:])]
    return []


def _run_of_codes(distinct: np.ndarray) -> int:
    """How many of the first values could be codes."""
    return next((at for at, value in enumerate(distinct) if value not in _CODES | _COMPANIONS), len(distinct))


def _far_below(codes: np.ndarray, count: int, rest: np.ndarray, known: Collection[float]) -> bool:
    """Whether the `codes`, which `count` cells hold, lie far below the `rest` of the column. Both are sorted."""
    if codes[-1] >= 0 or not _LOW.intersection(codes):
        return False
    gap, spread = rest[0] - codes[-1], rest[-1] - rest[0]
    expected = set(codes) <= set(known)
    if rest[0] >= 0:
        # No other value is negative. A lone -200 or -9 may still be a refund or a frost.
        return bool(expected or count >= _REPEATS or codes[-1] <= -999 or gap > 2 * spread)
    return bool(gap > (1 if expected else 2) * spread and codes[-1] <= 3 * rest[0])


def _far_above(codes: np.ndarray, count: int, rest: np.ndarray, known: Collection[float]) -> bool:
    if codes[0] <= 0 or not _HIGH.intersection(codes):
        return False
    code, top = codes[0], rest[-1]
    # Prices such as 19, 49 and 99.99 may well go on to 999.
    if (np.floor(np.unique(rest)) % 10 == 9).mean() > 0.5:
        return False
    if code < 2.5 * top or code - top < 1.5 * (top - rest[0]):
        return False
    if top <= 0 or set(codes) <= set(known):
        return True
    # In a long tail, each step up is a multiple of the last, so a code must stand out as a ratio too.
    tail = top / np.median(rest[rest > 0])
    return bool(code / top > tail ** (0.5 if count >= _REPEATS else 1.5))


def among_labels(labels: Collection[str], column: str) -> list[str]:
    """The spellings of "not available" among a column's distinct labels."""
    found = [label for label in NA_LABELS if label in labels]
    if "NA" in found:
        others = [label for label in labels if label not in found]
        abbreviated = _PLACE_COLUMN.search(column) and all(label.isupper() and len(label) <= 3 for label in others)
        if abbreviated or any(_PLACES.fullmatch(label) for label in others):
            found.remove("NA")
    return found


def among_labelled(distinct: Collection[Any], labels: Mapping[Any, str]) -> list[Any]:
    """The values of a survey's variable that its labels mark as "no answer".

    In any language, that is a labelled code apart from a scale of bare numbers, unless it reads like "99 or more".
    """
    labelled = sorted(value for value in distinct if value in labels)
    scale = [value for value in distinct if value not in labels and not isinstance(value, str)]

    def stands_apart(value: float) -> bool:
        return value < 0 <= min(scale) or (value in _CODES | _COMPANIONS and value > max(scale) + 1)

    return [
        value
        for value in labelled
        if _REFUSAL.match(labels[value])
        or (len(scale) >= _FEWEST_OTHERS and stands_apart(value) and not re.search(r"\d", labels[value]))
    ]
