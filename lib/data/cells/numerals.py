"""Numbers as people write them: decimal commas, thousands separators, currency signs and marks for a gap."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lib.data.cells.text import is_filled, is_in, matches, raw_bytes, sample

# What stands for "no value" among numbers. Among words, NA and None may well be values.
_GAP_WORDS = (
    *("", "?", "??", "-", "--", "---", "–", "—", ".", "..", "...", "*", "/", "\\N", "无", "缺失", "未知"),
    *("NA", "N/A", "N.A.", "<NA>", "NaN", "-NaN", "NaT", "null", "nil", "None", "missing", "unknown"),
    *("inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"),
)
GAPS = frozenset(form for word in _GAP_WORDS for form in (word, word.lower(), word.upper(), word.title()))

CURRENCIES = "$€£¥￥₹₩"
_UNITS = CURRENCIES + "%"
_SPACES = " \xa0\u2009\u202f"
_GROUPING = _SPACES + "'’"
_OTHER = {".": ",", ",": "."}
_TO_ASCII = str.maketrans("０１２３４５６７８９．，＋－−–％", "0123456789.,+---%")


def _number_pattern(mark: str) -> str:
    group = f"[{_OTHER[mark]}{_GROUPING}]"
    # Groups of two are the Indian way: 12,34,567.
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
    return rf"[+-]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?"


_NUMBER = {mark: _number_pattern(mark) for mark in ".,"}
_EITHER_WAY = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
_AFFIXED = (
    rf"^(?P<sign>[(+−-]?)(?P<currency>[{CURRENCIES}]?)[{_SPACES}]?(?P<number>[+−-]?[\d.,{_GROUPING}]*\d)"
    rf"(?P<suffix>[{_SPACES}]?(?:[^\d{_SPACES}.,%％()+:'-][^\d()]{{0,11}}|\D{{0,8}}m[23]))?(?P<end>\)?)$"
)


@dataclass(frozen=True)
class Numbers:
    """A column read as floats."""

    values: np.ndarray  # NaN for a gap or a stray
    strays: np.ndarray  # a mask of the cells that are neither a number nor a gap
    suffixed: bool = False  # whether some were read with a unit or a multiplier after them


@dataclass(frozen=True)
class Evidence:
    """What a column's cells show about its decimal mark."""

    mark: str | None = None  # the mark, if some cell can be read in only one way
    doubtful: str | None = None  # otherwise a cell that reads both ways, such as 1,234


def _without_units(cells: pa.StringArray) -> pa.StringArray:
    """The cells in ASCII, without the column's currency or percent sign. Accountants' (5) and 5- are -5."""
    text = bytes(raw_bytes(cells))
    if not text.isascii():
        cells = pa.array([cell.translate(_TO_ASCII) for cell in cells.to_pylist()], pa.string())
        text = bytes(raw_bytes(cells))
    # Only the commonest sign goes: dollars among euros are not on one scale.
    if sign := _commonest(_UNITS, text):
        unit = f"[{_SPACES}]?[{sign}][{_SPACES}]?"
        cells = pc.replace_substring_regex(cells, rf"^([(+-]?){unit}|{unit}(\)?)$", r"\1\2")
    if b"(" in text:
        cells = pc.replace_substring_regex(cells, r"^\((\d[\d.,]*)\)$", r"-\1")
    if pc.any(pc.ends_with(cells, "-")).as_py():
        cells = pc.replace_substring_regex(cells, r"^(\d[\d.,]*)-$", r"-\1")
    return cells


def _commonest(signs: str, text: bytes) -> str | None:
    found = [sign for sign in signs if sign.encode() in text]
    return max(found, key=lambda sign: text.count(sign.encode()), default=None)


def currency(cells: pa.StringArray) -> str | None:
    """The currency sign that `parse` drops."""
    return _commonest(CURRENCIES, bytes(raw_bytes(cells)))


def without_affixes(cells: pa.StringArray) -> tuple[pa.StringArray, pa.StringArray]:
    """The cells without what stands around their numbers, and that: "$6.1M" gives "6.1" and "$|M"."""
    sign, money, number, suffix, end = pc.extract_regex(cells, _AFFIXED).flatten()
    bare = pc.coalesce(pc.binary_join_element_wise(sign, number, end, ""), cells)
    return bare, pc.binary_join_element_wise(money, suffix, "|").fill_null("|")


def _without_suffixes(cells: pa.StringArray) -> pa.StringArray:
    """The look at the bytes spares most columns the pattern."""
    lettered = bytes(raw_bytes(cells)).translate(None, b"0123456789.,+-% ").replace(b"NA", b"")
    suffixed = lettered and re.search(rb"\d ?[A-Za-z\x80-\xff]", raw_bytes(cells)[:100_000])
    return without_affixes(cells)[0] if suffixed else cells


def is_number(cells: pa.StringArray) -> np.ndarray:
    """Which cells are numbers with either decimal mark."""
    return matches(_without_units(cells), "|".join(_NUMBER.values()))


def _are_bare(cells: pa.StringArray) -> bool:
    """Whether all of a few cells are numbers as Python writes them. This is the quickest test for most columns."""
    try:
        return len(cells) > 0 and bool(np.isfinite(cells.cast(pa.float64()).to_numpy()).all())
    except pa.ArrowInvalid:
        return False


def number_share(cells: pa.StringArray) -> float:
    """The share of numbers among the cells that are not gaps, with or without a unit, estimated from a sample."""
    some = sample(cells)
    if _are_bare(some):
        return 1.0
    if is_in(some, GAPS).all():
        some = sample(cells.filter(~is_in(cells, GAPS)))
    some = some.filter(~is_in(some, GAPS))
    # A few cells rule most columns of words out.
    if not matches(some[:: 1 + len(some) // 40], r"\W{0,4}[\d０-９].*").any():
        return 0.0
    return float(is_number(_without_suffixes(some)).mean())


def evidence(cells: pa.StringArray) -> Evidence:
    """Look for the decimal mark in a sample, and in the whole column if the sample does not show it."""
    some = sample(cells)
    if _are_bare(some) and any("." in cell[-3:] or "." in cell[:-4] for cell in some[:10].to_pylist()):
        return Evidence(mark=".")  # A point between thousands has three digits after it.
    text = bytes(raw_bytes(cells))
    if text.isascii() and b"." not in text and b"," not in text:
        return Evidence()
    found = _evidence_in(some)
    return found if found.mark or len(some) == len(cells) else _evidence_in(pc.unique(cells))


def _evidence_in(cells: pa.StringArray) -> Evidence:
    bare = _without_units(_without_suffixes(cells))
    point, comma = matches(bare, _NUMBER["."]), matches(bare, _NUMBER[","])
    for_point, for_comma = (point & ~comma).sum(), (comma & ~point).sum()
    if for_point or for_comma:
        return Evidence(mark="." if for_point >= for_comma else ",")
    doubtful = cells.filter(matches(bare, _EITHER_WAY))
    if matches(doubtful, r".*[$£¥￥].*,.*").any():
        return Evidence(mark=".")  # Nobody writes these currencies with a comma and three decimals.
    return Evidence(doubtful=doubtful[0].as_py() if len(doubtful) else None)


def parse(cells: pa.StringArray, mark: str) -> Numbers:
    """The cells as numbers with this decimal mark."""
    strays = np.zeros(len(cells), bool)
    values = _plain_numbers(cells, mark)
    if values is None:
        present = ~is_in(cells, GAPS)
        bare = _without_units(cells)
        readable = matches(bare, _NUMBER[mark])
        digits = pc.replace_substring_regex(bare.filter(readable), f"[{_OTHER[mark]}{_GROUPING}]", "")
        values = np.full(len(cells), np.nan)
        values[readable] = pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy()
        strays = present & ~readable
    return Numbers(np.where(np.isinf(values), np.nan, values), strays)


def _plain_numbers(cells: pa.StringArray, mark: str) -> np.ndarray | None:
    """The fast path, for a column of only bare numbers and gaps. None for any other column."""
    # Arrow is slow to fail, because it words an error for every bad cell, so a sample goes first.
    some = sample(cells)
    present = is_filled(cells)
    if mark != "." or not _are_bare(some):
        gaps = is_in(some, GAPS)
        if not (gaps | matches(some, rf"[+-]?\d*[{mark}]?\d*(?:e[+-]?\d+)?")).all():
            return None
        present = ~is_in(cells, GAPS) if gaps.any() else present
    if mark == ",":
        # Swapping both marks leaves 1.234,5 unreadable, as it must. Arrow's own replacing is several times slower.
        _nulls, bounds, text = cells.buffers()
        swapped = pa.py_buffer(bytes(text).translate(bytes.maketrans(b".,", b",.")))
        cells = pa.StringArray.from_buffers(len(cells), bounds, swapped, offset=cells.offset)
    try:
        if present.all():
            return cells.cast(pa.float64()).to_numpy()
        values = np.full(len(cells), np.nan)
        values[present] = cells.filter(present).cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return values
