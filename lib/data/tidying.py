"""Cells that mean something else than they say: codes for a missing value, and second spellings of a label.

Only a column's values change. Downloads keep the cells as they were written.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from lib.data.cells import codes, spellings
from lib.data.cells.text import matches, to_text
from lib.data.columns import Column
from lib.data.model import Kind
from lib.i18n import N_, Message

_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")
_NAMED_COLUMNS = 3


class Change(Message):
    """A note on cells that were tidied. Keeping its `columns` as written undoes that."""

    def __init__(self, template: str, columns: Sequence[str], /, **values: object) -> None:
        super().__init__(template, **values)
        self.columns = tuple(columns)


@dataclass(frozen=True)
class Tidied:
    columns: dict[str, Column]  # all of them, changed or not
    codes: dict[str, tuple[str, ...]]  # by column, the values that were found to mean "missing"
    notes: list[Change]


def codes_by_column(entries: Sequence[str], names: Collection[str]) -> dict[str, tuple[str, ...]]:
    """The codes that a user has named. `-1` holds for every column, and `glucose=0` for that one."""
    found = defaultdict(list)
    for entry in entries:
        column, _sign, code = (part.strip() for part in entry.rpartition("="))
        for name in [column] if column in names else names:
            found[name].append(code if column in names else entry.strip())
    return {name: tuple(named) for name, named in found.items()}


def spelled_like(cells: pa.StringArray, named: Sequence[str]) -> np.ndarray:
    """Which cells hold one of these codes, in either letter case."""
    return matches(cells, "|".join(re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", code) for code in named))


def without_numbers(column: Column, named: Sequence[str]) -> Column:
    """A column of numbers without those among the codes, however its cells spell them: -1, -1.0 or -1,00."""
    numbers = [float(code.replace(",", ".")) for code in named if _NUMBER.fullmatch(code)]
    if not numbers or column.values.dtype.kind not in "iuf":
        return column
    return replace(column, values=column.values.mask(column.values.isin(numbers)))


def tidy(columns: Mapping[str, Column], untouched: Collection[str], refusals: Mapping[str, tuple[str, ...]]) -> Tidied:
    """Find the codes and the second spellings in all but the `untouched` columns. `refusals` are known codes."""
    result = dict(columns) | {name: _without(columns[name], named) for name, named in refusals.items()}
    kinds = {name: column.kind for name, column in columns.items() if name not in untouched}
    found = _number_codes({name: result[name].values for name, kind in kinds.items() if kind is Kind.NUMBER})
    for name, named in found.items():
        result[name] = without_numbers(result[name], named)
    notes = []
    for name in (name for name, kind in kinds.items() if kind is Kind.CATEGORY):
        values = result[name].values
        counts = values.value_counts(sort=False).to_dict()
        if gaps := codes.among_labels(counts, name):
            found[name] = tuple(gaps)
            values = values.mask(values.isin(gaps))
        if usual := spellings.usual({label: count for label, count in counts.items() if label not in gaps}):
            values = values.mask(values.isin(list(usual)), values.map(usual))
            notes.append(_spelling_note(name, usual, sum(counts[label] for label in usual)))
        result[name] = replace(columns[name], values=values)
    found |= {name: (*named, *found.get(name, ())) for name, named in refusals.items()}
    lost = {name: int(columns[name].values.count() - result[name].values.count()) for name in found}
    return Tidied(result, found, [*_code_notes(found, lost), *notes])


def _without(column: Column, named: Sequence[str]) -> Column:
    if column.values.dtype.kind in "iuf":
        return without_numbers(column, named)
    return replace(column, values=column.values.mask(column.values.isin(named)))


def _number_codes(columns: Mapping[str, pd.Series]) -> dict[str, tuple[str, ...]]:
    """A code that is plain in one column is looked for again in the others."""
    arrays = {name: values.to_numpy() for name, values in columns.items()}
    found = {name: codes.among_numbers(values) for name, values in arrays.items()}
    if known := {code for some in found.values() for code in some}:
        found = {name: codes.among_numbers(values, known) for name, values in arrays.items()}
    return {name: tuple(map(to_text, some)) for name, some in found.items() if some}


def _code_notes(found: Mapping[str, tuple[str, ...]], lost: Mapping[str, int]) -> list[Change]:
    """One note for all the columns that have the same codes."""
    sharing = defaultdict(list)
    for name, named in found.items():
        sharing[named].append(name)
    notes = []
    for named, names in sharing.items():
        facts = {"codes": ", ".join(named), "count": sum(lost[name] for name in names)}
        if len(names) == 1:
            text = N_("In “{column}”, {codes} is taken to mean “missing” (cells: {count:,}).")
            notes.append(Change(text, names, column=names[0], **facts))
        else:
            text = N_("In {number:,} columns ({names}), {codes} is taken to mean “missing” (cells: {count:,}).")
            some = ", ".join(names[:_NAMED_COLUMNS]) + ("…" if len(names) > _NAMED_COLUMNS else "")
            notes.append(Change(text, names, number=len(names), names=some, **facts))
    return notes


def _spelling_note(name: str, usual: Mapping[str, str], count: int) -> Change:
    other, label = next(iter(usual.items()))
    text = N_("In “{column}”, spellings such as “{label}” and “{other}” are one category (cells changed: {count:,}).")
    return Change(text, [name], column=name, label=label[:40], other=other[:40], count=count)
