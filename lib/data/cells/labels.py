"""Labels that a later file spells in another way than the first: 1 or WAHR for True, and 7 for 007."""

from collections.abc import Collection, Iterable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lib.data.cells import numerals
from lib.data.cells.spellings import essence
from lib.data.cells.text import sample

YES = ("1", "1.0", "1,0", "true", "t", "yes", "y", "wahr", "vrai", "verdadero", "是", "真")
_NO = ("0", "0.0", "0,0", "false", "f", "no", "n", "falsch", "faux", "falso", "否", "假")
TRUTHS = dict.fromkeys(YES, True) | dict.fromkeys(_NO, False)


def respelled(values: pd.Series, known: Iterable[str]) -> pd.Series:
    """The labels, with the known spelling for those that differ from it only as “YES.” and 1 do from “Yes”."""
    exact, labels = dict.fromkeys(known), values.unique().dropna()
    others = [label for label in labels if label not in exact]
    if not others:
        return values
    changes = _same_truths(labels, exact)
    numbers = dict(zip(unpadded(exact), exact, strict=True))
    if len(numbers) == len(exact):  # Otherwise the padding tells known labels apart.
        pairs = zip(others, unpadded(others), strict=True)
        changes |= {label: numbers[bare] for label, bare in pairs if bare in numbers}
    spellings = {essence(label): label for label in exact}
    changes |= {label: spellings[essence(label)] for label in others if essence(label) in spellings}
    return values.mask(values.isin(list(changes)), values.map(changes)) if changes else values


def unpadded(labels: Iterable[str]) -> pd.Index:
    """The labels with 007 and 7.0 as 7, since spreadsheets and pandas turn one into another."""
    return pd.Index(list(labels), dtype="str").str.replace(r"^0*(\d+?)(?:[.,]0{1,2})?$", r"\1", regex=True)


def _meanings(labels: Collection[str]) -> dict[str, bool]:
    """Whether each label means yes. Empty unless all are a yes or a no, since beside a 2, a 1 may mean anything."""
    if not all(essence(label) in TRUTHS for label in labels):
        return {}
    return {label: TRUTHS[essence(label)] for label in labels}


def _same_truths(labels: Collection[str], known: Collection[str]) -> dict[str, str]:
    """For each label, the known one that means the same, if those are one yes and one no."""
    spelled = {truth: label for label, truth in _meanings(known).items()}
    if not len(known) == len(spelled) == 2:
        return {}
    present = [label for label in labels if label not in numerals.GAPS]
    return {label: spelled[truth] for label, truth in _meanings(present).items()}


def as_digits(cells: pa.StringArray) -> pa.StringArray | None:
    """The cells as 1 and 0. None unless they are words for yes and no."""
    some = [cell for cell in sample(cells).to_pylist() if cell not in numerals.GAPS]
    if all(cell[0].isdigit() for cell in some) or not _meanings(some):
        return None
    labels = pc.unique(cells).to_pylist()
    digits = _same_truths(labels, ["1", "0"])
    spelled = pa.array([digits.get(label, label) for label in labels], pa.string())
    return spelled.take(pc.index_in(cells, pa.array(labels, pa.string()))) if digits else None
