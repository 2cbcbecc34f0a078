"""Putting 5% and 0.07 on one scale."""

import numpy as np
import pyarrow as pa

from lib.data.cells.text import matches, raw_bytes
from lib.data.model import Notation


def on_one_scale(
    cells: pa.StringArray, values: np.ndarray, wanted: Notation | None
) -> tuple[np.ndarray, Notation | None]:
    """Rescale `values`, which were read without their percent signs. The scale is None if no cell has that sign.

    Unless a scale is `wanted`, 5% is 5 among percentages, and 0.05 among fractions.
    """
    text = bytes(raw_bytes(cells))
    # Looking for several bytes is many times slower than for one.
    if b"%" not in text and (text.isascii() or "％".encode() not in text):
        return values, None
    signed = matches(cells, ".*[%％].*")
    telling = np.abs(values) > 0
    percentages, bare = np.abs(values[signed & telling]), np.abs(values[~signed & telling])
    fractions = len(bare) > 0 and len(percentages) > 0 and _are_fractions(bare, np.median(percentages))
    scale = wanted or (Notation.FRACTION if fractions else Notation.PERCENT)
    if scale is Notation.FRACTION:
        return np.where(signed, np.round(values / 100, 14), values), scale
    return (np.where(signed, values, np.round(values * 100, 12)) if fractions else values), scale


def _are_fractions(bare: np.ndarray, usual_percentage: float) -> bool:
    """Whether the numbers without a sign fit the percentages better when multiplied by 100."""
    return bool(bare.max() < 1 < usual_percentage or np.median(bare) < usual_percentage / 10)
