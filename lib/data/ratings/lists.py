"""Several items in one cell: `milk, bread`, `milk|bread`, `{milk,bread}` or `['milk', 'bread']`."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

import pandas as pd

from lib.data.guesses import Guess
from lib.data.ratings.rows import check_count, ids
from lib.i18n import Message

# Where several are equally common, the first wins: a name may hold a comma, but hardly a bar.
SEPARATORS = ("|", ";", "；", "、", ",", "，")
CELLS_SEEN = 500
# Lists are told by this share of cells with several parts, of which this share stand in another place than usual.
LEAST_LISTS, LEAST_MOVED = 0.3, 0.15

_BRACKETS = re.compile(r"(?:frozenset\()?[\[{]([^\[\]{}]*|\s*['\"].*)[\]}]\)?|\((['\"].*)\)", re.S)
_QUOTED = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""")


def moved_share(lists: Iterable[Sequence[str]]) -> float:
    """Of the items that come again, the share that stand elsewhere than in their usual place.

    In baskets an item can stand anywhere. A table's values keep to their column, and so do the parts of "Mug, red".
    """
    places: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for items in lists:
        for place, item in enumerate(items):
            if item:
                places[item][place] += 1
    repeats = sum(seen.total() - 1 for seen in places.values())
    return sum(seen.total() - max(seen.values()) for seen in places.values()) / max(repeats, 1)


def are_lists(cells: pd.Series, *, plural: bool) -> Guess[bool] | None:
    """Whether a column holds lists; None if nothing suggests it. `plural` says that its name is such as "items"."""
    seen = _first_cells(cells)
    separator = separator_of(seen)
    lists = [parts(cell, separator) for cell in seen]
    if sum(len(items) > 1 for items in lists) <= LEAST_LISTS * len(seen):
        return None
    bracketed = all(map(_BRACKETS.fullmatch, seen))
    moving = moved_share(lists) >= LEAST_MOVED
    if bracketed or moving or plural:
        reason = Message("A cell such as “{cell}” is read as a list of items.", cell=max(seen[:5], key=len)[:60])
        return Guess(True, reason, sure=bracketed or (moving and plural))
    reason = Message("A cell such as “{cell}” is read as one item.", cell=max(seen[:5], key=len)[:60])
    return Guess(False, reason, sure=len(set(map(len, lists))) < 3)


def _first_cells(cells: pd.Series) -> list[str]:
    return cells.head(20 * CELLS_SEEN).dropna().drop_duplicates().head(CELLS_SEEN).astype(str).tolist()


def separator_of(cells: Sequence[str]) -> str:
    """The one that most cells hold. A space separates only codes, because it also stands within names."""
    held = {mark: sum(mark in cell for cell in cells) for mark in SEPARATORS}
    commonest = max(held, key=held.__getitem__)
    codes = all(re.search(r"\d", word) for cell in cells for word in cell.split())
    return " " if codes and not held[commonest] else commonest


def parts(cell: str, separator: str) -> list[str]:
    """The items in a cell."""
    if within := _BRACKETS.fullmatch(cell):
        cell = (within[1] or within[2] or "").strip()
        if cell.startswith(("'", '"')):
            return [_unescaped(single or double) for single, double in _QUOTED.findall(cell)]
    return [item for part in cell.split(separator) if (item := part.strip())]


def _unescaped(text: str) -> str:
    text = text.replace("\\'", "'")
    if "\\" in text:
        with suppress(ValueError):
            return str(json.loads(f'"{text}"').encode(errors="replace").decode())
    return text


def spread(frame: pd.DataFrame) -> pd.DataFrame:
    """One row for each item in the lists of the column `item`."""
    separator = separator_of(_first_cells(frame["item"]))
    check_count(int(frame["item"].str.count(re.escape(separator)).sum()))
    lists = frame["item"].map(lambda cell: parts(cell, separator), na_action="ignore")
    frame = frame.assign(item=lists).explode("item", ignore_index=True)
    check_count(len(frame))
    return frame.assign(item=ids(frame["item"]))
