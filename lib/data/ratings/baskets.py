"""One basket a line, with any number of items, perhaps after the basket's or the customer's name."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, pairwise

import pandas as pd

from lib.data.ratings import lists
from lib.data.ratings.roles import ENOUGH_ROWS, named
from lib.data.ratings.rows import Doubt, Format, Rows, check_count, ids
from lib.errors import UserError
from lib.i18n import Message

LAYOUTS = ("baskets", "named")
SEPARATORS = ("\t", "|", ";", ",", "，", "、")
LINES_SEEN, HEAD_BYTES = 300, 100_000
# A title and remarks take at most this many lines.
TOP_LINES = 10
# A rule about lines holds if it is true of this share of them.
NEARLY_ALL = 0.9
# At most this many cells before the items describe the basket: its id, its customer, its date.
MOST_LABELS = 3

Line = Sequence[str]
_DATE = re.compile(r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}.*")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
_FILLERS = {"", "NA", "NaN", "nan", "None", "NULL", "N/A", "#N/A"}


@dataclass(frozen=True)
class Shape:
    """Where the items are."""

    top: int  # the lines above the first basket
    labels: int  # the cells before the items in each line
    name: int | None  # which of them names the basket or its customer
    sure: bool  # whether `labels` and `name` are certain
    end: int | None = None  # the place of a last column that holds no items


def lines_of(text: bytes) -> Iterator[Line]:
    """The cells of each line of UTF-8 text."""
    head = text[:HEAD_BYTES].decode(errors="ignore").splitlines()[:LINES_SEEN]
    separator = _separator([re.sub(r'"[^"]*"', '"', line).strip(" ") for line in head if line.strip()])
    source = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="")
    try:
        unfenced = (line for line in source if not line.startswith("```"))
        yield from csv.reader(unfenced, delimiter=separator, skipinitialspace=True)
    except csv.Error:
        raise UserError(
            "A cell of the file runs on for pages. Look for a quotation mark that is never closed."
        ) from None


def _separator(lines: list[str]) -> str:
    """The separator that nearly all lines have equally often, as in a table, or else the one that most lines have."""
    tallies = {mark: Counter(line.count(mark) for line in lines if mark in line) for mark in SEPARATORS}
    for mark, tally in tallies.items():
        if max(tally.values(), default=0) >= NEARLY_ALL * len(lines):
            return mark
    commonest = max(tallies, key=lambda mark: tallies[mark].total())
    spaced = tallies[commonest].total() <= (1 - NEARLY_ALL) * len(lines) and '"' not in lines
    return " " if spaced else commonest


def read(lines: Iterable[Line], layout: str | None) -> Rows | None:
    """The baskets, or None if no `layout` is given and the lines are of another kind."""
    rest: Iterator[Line] = map(_without_padding, lines)
    head = list(islice(rest, LINES_SEEN))
    if separator := _separator_within(head):
        head = [lists.parts("".join(line), separator) for line in head]
        rest = (lists.parts(separator.join(line), separator) for line in rest)
    shape = _shape(head, layout)
    if shape is None:
        return None
    users, items = _pairs(chain(head[shape.top :], rest), shape)
    frame = pd.DataFrame({"user": ids(pd.Series(users)), "item": ids(pd.Series(items)), "rating": 1.0})
    notes = [Message("Each line is read as one shopping basket: a set of items that were chosen together.")]
    if skipped := sum(map(bool, head[: shape.top])):
        notes.append(Message("Lines outside the table are left out: {count:,}.", count=skipped))
    if shape.end:
        notes.append(Message("The last column holds no items, and is left out."))
    questions = () if shape.sure or not items else (_question(shape, users[0], items[0]),)
    layout = "baskets" if shape.name is None else "named"
    return Rows(frame, layout, tuple(notes), counts=True, questions=questions)


def look_like_baskets(lines: Iterable[Line]) -> bool:
    head = [_without_padding(line) for line in islice(lines, LINES_SEEN)]
    return bool(_separator_within(head) or _shape(head, None))


def _without_padding(line: Line) -> Line:
    """Drop the empty cells with which spreadsheets and pandas make every line as long as the longest."""
    return list(dropwhile(_FILLERS.__contains__, map(str.strip, reversed(line))))[::-1]


def _separator_within(head: list[Line]) -> str:
    """The separator of the lists, if each line is one cell that holds a list."""
    if not any(head) or max(map(len, head)) > 1:
        return ""
    cells = [line[0] for line in head if line]
    guess = lists.are_lists(pd.Series(cells), plural=bool(named("items", cells[:1])))
    return lists.separator_of(cells) if guess and guess.value else ""


def _pairs(lines: Iterable[Line], shape: Shape) -> tuple[list[str], list[str]]:
    users: list[str] = []
    items: list[str] = []
    for number, line in enumerate(filter(None, lines), 1):
        chosen = [cell for cell in line[shape.labels : shape.end] if cell]
        if chosen:
            users += [str(number) if shape.name is None else line[shape.name]] * len(chosen)
            items += chosen
            check_count(len(items))
    return users, items


def _question(shape: Shape, user: str, item: str) -> Doubt:
    if shape.name is None:
        text = Message("The first cell of a line, such as “{cell}”, is read as an item.", cell=item)
        return Doubt(text, Message("It names the basket"), Format(layout="named"))
    text = Message("The first cell of a line, such as “{cell}”, is read as the basket's name.", cell=user)
    return Doubt(text, Message("It is an item"), Format(layout="baskets"))


def _shape(head: list[Line], layout: str | None) -> Shape | None:
    """Find where the items are. None if no `layout` is given and these first lines do not look like baskets."""
    top = _title_lines(head)
    header = top < len(head) and (_is_header(head[top]) or _names_its_columns(head[top:]))
    body = [line for line in head[top + header :] if line]
    end = _last_column(body)
    body = [line[:end] for line in body]
    labels = _label_count(body)
    if layout is None and not _are_baskets([line[labels:] for line in body], first=body[0] if body else []):
        return None
    names = [at for at in range(labels) if not _is_date_or_size(body, at)]
    if layout == "baskets" and names:
        return Shape(top + header, 0, None, sure=True, end=end)
    if layout == "named" and not names:
        return Shape(top + header, max(labels, 1), 0, sure=True, end=end)
    people = [at for at in names if header and named("user", head[top][at : at + 1])]
    # In a few lines, an item may stand nowhere but first by chance.
    sure = bool(layout) or header or len(body) >= ENOUGH_ROWS or (not labels and _share_elsewhere(body, 0) >= 0.5)
    return Shape(top + header, labels, next(iter(people + names), None), sure, end)


def _last_column(body: list[Line]) -> int | None:
    """The position of a last column that holds no items, such as totals to the right of the empty cells."""
    if len(set(map(len, body))) != 1 or not any("" in line for line in body):
        return None
    last = {line[-1] for line in body}
    return None if any(last.intersection(line[:-1]) for line in body) else len(body[0]) - 1


def _names_its_columns(lines: list[Line]) -> bool:
    """Whether each item has a column of its own, which holds its name or nothing."""
    header, *body = lines
    own = all(cell in ("", name) for line in body for cell, name in zip(line[1:], header[1:], strict=False))
    return own and len(header) > 2 and "" not in header[1:] and any("" in line for line in body)


def _title_lines(head: list[Line]) -> int:
    """How many lines at the top are remarks, or a title with an empty line below it."""
    filled = [at for at, line in enumerate(head) if line]
    items = {cell for line in head[TOP_LINES:] or head[-3:] for cell in line}
    top = filled[0] if filled else 0
    for at, following in pairwise(filled[:TOP_LINES]):
        if items.intersection(head[at]):
            break
        remark = re.match(r"#\D|#$|sep=", head[at][0])
        if remark or (following > at + 1 and len(filled) > len(head) / 2 + 1):
            top = following
    return top


def _is_header(line: Line) -> bool:
    """Whether a line is such as "Item 1, Item 2, Item 3", "0, 1, 2" or "order, items"."""
    if named("items", line[-1:]) or (len(line) <= 2 and named("item", line[-1:])):
        return True
    stems = {re.sub(r"\d+$", "", cell) for cell in line[-3:]}
    numbers = [int(found[0]) for cell in line[-3:] if (found := re.search(r"\d{1,4}$", cell))]
    if len(stems) > 1 or len(numbers) < 3 or numbers != list(range(numbers[0], numbers[0] + 3)):
        return False
    stem = stems.pop()
    return bool(named("item", [stem])) or stem in ("V", "X", "Column", "Unnamed: ") or (not stem and "0" in line[:2])


def _label_count(body: list[Line]) -> int:
    """How many cells at the start of a line are not items, but ids, dates, sizes or line numbers."""
    for at in range(MOST_LABELS):
        if not body or sum(len(line) > at + 1 and bool(line[at]) for line in body) < NEARLY_ALL * len(body):
            return at
        if not (_share_elsewhere(body, at) < 0.1 or _is_date_or_size(body, at) or _counts_lines(body, at)):
            return at
    return MOST_LABELS


def _column(body: list[Line], at: int) -> list[str]:
    return [line[at] for line in body if len(line) > at]


def _share_elsewhere(body: list[Line], at: int) -> float:
    """The share of a column's values that also stand further right."""
    values = set(_column(body, at))
    return len(values & {cell for line in body for cell in line[at + 1 :]}) / max(len(values), 1)


def _is_date_or_size(body: list[Line], at: int) -> bool:
    """Whether a column holds dates, or the number of items that follow."""
    lines = [line for line in body if len(line) > at]
    return all(_DATE.fullmatch(line[at]) or line[at] == str(len(line) - at - 1) for line in lines)


def _counts_lines(body: list[Line], at: int) -> bool:
    cells = _column(body, at)
    return all(map(str.isdecimal, cells)) and all(float(a) < float(b) for a, b in pairwise(cells))


def _are_baskets(baskets: list[Line], first: Line) -> bool:
    """Whether lines are sets of items, and not a table's rows. `first` is the whole first line."""
    gaps = sum("" in basket for basket in baskets) > (1 - NEARLY_ALL) * len(baskets)
    sets = [[cell for cell in basket if cell] for basket in baskets]
    cells, lengths = [cell for items in sets for cell in items], Counter(map(len, sets))
    if not cells or max(lengths) < 2 or sum(len(set(items)) == len(items) for items in sets) < NEARLY_ALL * len(sets):
        return False
    if named("user", first) and named("item", first) and not set(first) <= set(cells[len(first) :]):
        return False
    ragged = len(lengths) >= 3 and max(lengths.values()) <= 0.8 * len(sets)
    if sum(map(bool, map(_NUMBER.fullmatch, cells))) > len(cells) / 4:
        # Ids and ratings also turn up in several columns, so numbers need more evidence.
        return ragged and not gaps and all(map(str.isdecimal, cells))
    places = {(at, cell) for basket in baskets for at, cell in enumerate(basket) if cell}
    if ragged and len(places) == len({at for at, cell in places}) == len(set(cells)):
        return True  # Each item has a column of its own.
    return lists.moved_share(baskets) >= lists.LEAST_MOVED and (max(lengths) > 2 or len(lengths) > 1)
