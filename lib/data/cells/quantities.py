"""Numbers with a unit or a multiplier: 150 kg, 58㎡, 556万, $6.08M."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from lib.data.cells import numerals
from lib.data.cells.identifiers import FEW

_WORDS = {
    **{"万亿": 1e12, "千万": 1e7, "百万": 1e6, "亿": 1e8, "億": 1e8, "万": 1e4, "萬": 1e4},
    **{"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12, "lakh": 1e5, "crore": 1e7},
}
_WORD = re.compile(rf"(?i)({'|'.join(_WORDS)})s? ?(.*)")
# These are as often units (5 m, 300 K), so they multiply only in a column that is `abbreviated`.
_LETTERS = {"k": 1e3, "千": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "t": 1e12}
_PLAINLY_MULTIPLIERS = ("k", "K", "M", "千", "bn")
# More endings than this, and a slip in every 50 cells, are words: 12 Elm St, 7 Oak Rd.
_MOST_UNITS = 3
_UNIT = re.compile(r"(?!(?:st|nd|rd|th|s)\b)(?:°?[^\W\d_]+|°|[$€£¥₹₩])(?:[ ./·]*(?:[^\W\d_]+|(?<=m)[23]))*")


@dataclass(frozen=True)
class Measure:
    """How a column writes its quantities."""

    unit: str | None = None  # None for bare numbers and multipliers
    abbreviated: bool = False  # whether k, M and B stand for thousands, millions and billions


@dataclass(frozen=True)
class Finding:
    measure: Measure  # that of most cells
    other: str | None = None  # the second commonest unit


def find(cells: pa.StringArray, mark: str, *, certain: bool = False) -> Finding | None:
    """The measure of some filled cells. None if they are labels that begin with a number, such as 4G or seat 12A.

    A caller who is `certain` that they are numbers gets the measure of few or small values too.
    """
    bare, affixes = numerals.without_affixes(cells)
    numbers = numerals.parse(bare, mark).values
    counts = Counter(affix for affix, number in zip(affixes.to_pylist(), numbers, strict=True) if not np.isnan(number))
    suffixes = [affix.partition("|")[2] for affix in counts]
    if not any(suffixes) or (not certain and _are_labels(numbers[~np.isnan(numbers)], suffixes)):
        return None
    abbreviated = any(map(_is_abbreviation, counts))
    units: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    multiplied = 0
    for affix, count in counts.most_common():
        factor, unit = _meaning(affix, abbreviated)
        multiplied += count * (factor > 1 and not unit)
        if unit:
            units[spellings.setdefault(_essence(unit), unit)] += count
    named = [unit for unit, _count in units.most_common()]
    if units.total() >= len(cells) / 2:
        lettered = len(named) > 1 and all(re.fullmatch(r"[A-Za-z]?", suffix) for suffix in suffixes)
        if lettered or len(named) > _MOST_UNITS + len(cells) // 50 or not _UNIT.fullmatch(_plain(named[0])):
            return None
        return Finding(Measure(named[0], abbreviated), *named[1:2])
    return Finding(Measure(None, abbreviated)) if multiplied > units.total() else None


def parse(cells: pa.StringArray, mark: str, measure: Measure) -> numerals.Numbers:
    """The cells as numbers, with their multipliers applied. A cell in another unit is a stray."""
    plain = numerals.parse(cells, mark)
    if not plain.strays.any() and (not measure.unit or numerals.currency(cells) in (None, measure.unit)):
        return plain
    bare, affixes = numerals.without_affixes(cells)
    positions, distinct = pd.factorize(affixes.to_pandas())
    factors = np.array([_factor(affix, measure) for affix in distinct])[positions]
    values = numerals.parse(bare, mark).values * factors
    # 1.1 times 10,000 is not quite 11,000 in binary.
    values = np.where(factors > 1, np.round(values, 3), values)
    if not measure.unit:
        values = np.where(plain.strays, values, plain.values)
    strays = np.isnan(values) & (plain.strays | ~np.isnan(plain.values))
    return numerals.Numbers(values, strays, suffixed=bool((plain.strays & ~strays).any()))


def _are_labels(numbers: np.ndarray, suffixes: list[str]) -> bool:
    """Such as 1990s and 2000s, or 3班: two values, or small whole numbers joined to a sign."""
    if any(_WORD.match(suffix.strip()) for suffix in suffixes):
        return False
    joined = all(len(suffix) <= 1 or (not suffix.isascii() and suffix[0] != " ") for suffix in suffixes)
    return len(np.unique(numbers)) < 3 or (joined and bool(np.isin(numbers, range(FEW + 1)).all()))


def _is_abbreviation(affix: str) -> bool:
    currency, _bar, suffix = affix.partition("|")
    letters = suffix.rstrip(f" {numerals.CURRENCIES}")
    money = bool(currency) or letters != suffix
    return letters in _PLAINLY_MULTIPLIERS or (money and letters.strip().lower() in _LETTERS)


def _meaning(affix: str, abbreviated: bool) -> tuple[float, str]:
    """The multiplier and the unit of what stands around a number."""
    currency, _bar, suffix = affix.partition("|")
    factor, unit = 1.0, suffix.strip()
    letters = unit.rstrip(f" {numerals.CURRENCIES}")
    if word := _WORD.fullmatch(unit):
        factor, unit = _WORDS[word[1].lower()], word[2]
    elif abbreviated and letters.lower() in _LETTERS:
        factor, unit = _LETTERS[letters.lower()], unit.removeprefix(letters).strip()
    return factor, currency + unit


def _factor(affix: str, measure: Measure) -> float:
    """NaN for another unit."""
    factor, unit = _meaning(affix, measure.abbreviated)
    return factor if not unit or _essence(unit) == _essence(measure.unit or "") else np.nan


def _plain(unit: str) -> str:
    return unicodedata.normalize("NFKC", unit).rstrip(".")


def _essence(unit: str) -> str:
    """The same for all spellings of a unit: Kg and kgs, ㎡ and m2, ¥ and 元. Not for mW and MW."""
    unit = _plain(unit).replace("¥", "元")
    if len(unit) == 1 or re.match(r"[mM][A-Z]", unit):
        return unit
    return unit.lower().removesuffix("s") if len(unit) > 2 else unit.lower()
