"""Tell a long table from a matrix, and read a matrix whose rows are either users or items."""

from contextlib import suppress

import numpy as np
import pandas as pd

from lib.data.cells.labels import TRUTHS
from lib.data.columns import unique_names, with_kinds
from lib.data.model import Kind, Table
from lib.data.ratings.roles import LARGEST_RATING, look_counted, named
from lib.data.ratings.rows import Doubt, Format, Rows, check_count, ids, row_numbers
from lib.errors import UserError
from lib.i18n import N_, Message

MATRICES = ("users", "items")
ROWS_SEEN = 200
_LOOKS_LIKE_TITLE = r"(?i)\(\d{4}\)|\b(?:the|of|and)\b|《"
_TICKS = {**TRUTHS, **dict.fromkeys("x✓√", True), **dict.fromkeys(["?", "-", "na", "nan"], np.nan)}


def find_layout(table: Table, header: bool) -> str:
    columns = list(table.frame)
    user, item, rating = (named(role, columns) for role in ("user", "item", "rating"))
    if header and _is_ticked(table):
        return "items" if name_column(table) in item else _way_round(table)
    one_value = len(rating + named("count", columns)) == 1
    if (item and (user or named("basket", columns))) or (one_value and (item or user) and len(columns) <= 4):
        return "long"
    if not (corner := name_column(table)):
        return "long"
    others = [name for name in columns if name != corner]
    labels, numbers = table.frame[corner], table.frame[others].select_dtypes("number")
    if numbers.shape[1] < max(2, 0.6 * len(others)) or numbers.median().max() > LARGEST_RATING:
        return "long"
    low, high = numbers.min().min(), numbers.max().max()
    more_ratings = labels.dtype.kind in "if" and labels.dropna().between(low, high).all()
    unnamed = not header or (more_ratings and not labels.is_unique and corner not in user + item)
    if unnamed and len(columns) > 3 and high <= 10:
        raise UserError(
            "This looks like a matrix of ratings without names. Put the items' names in the first row, "
            "and the users' names in the first column."
        )
    if not header or labels.nunique() <= 0.7 * len(labels):
        return "long"
    return "items" if corner in item else _way_round(table)


def _way_round(table: Table) -> str:
    corner = name_column(table)
    if not corner or named("user", [corner]) or named("basket", [corner]):
        return "users"
    return orientation(ids(table.frame[corner]), pd.Series([name for name in table.frame if name != corner]))


def _ticks(cells: pd.Series) -> np.ndarray | None:
    """1, 0 or NaN for each cell, if a column holds nothing but yes and no, however they are written."""
    if len(cells.head(ROWS_SEEN).unique()) > 6:
        return None
    codes, distinct = pd.factorize(cells)
    words = [str(value).lower() for value in distinct]
    return np.array([*map(_TICKS.get, words), np.nan])[codes] if set(words) <= set(_TICKS) else None


def has_names_above_ticks(table: Table) -> bool:
    """Whether the first row is a header that was read as data, because the True and False below it are text too."""
    columns = [cells for _name, cells in table.frame.iloc[:ROWS_SEEN, :20].items()]
    return sum(_ticks(cells) is None and _ticks(cells[1:]) is not None for cells in columns) > len(columns) / 2


def _is_ticked(table: Table) -> bool:
    """Whether a table has a column of yes and no for each item, and a row for each basket."""
    head = table.frame.head(ROWS_SEEN)
    # A few columns from all over settle most tables.
    if all(_ticks(head[name]) is None for name in head.columns[:: 1 + len(head.columns) // 10]):
        return False
    others = [name for name in head if _ticks(head[name]) is None]
    ticked, corner = len(head.columns) - len(others), name_column(table)
    if ticked < max(2, 0.6 * (len(head.columns) - 1)) or (named("item", others) and len(others) > 1):
        return False
    return not corner or bool(named("user", [corner])) or head[corner].nunique() > 0.7 * len(head)


def name_column(table: Table) -> str:
    """The column that names a matrix's rows: the first that is no item, unless another is headed "user" or "movie".

    It is "" if all columns hold yes and no.
    """
    columns = list(table.frame)
    owners = named("user", columns) + named("item", columns) + named("basket", columns)
    # The first ids of a small table can be 0 and 1, and "book" can be an item.
    if owners[:1] == columns[:1] and not named("item", columns[:1]):
        return str(columns[0])
    return next((name for name in owners + columns if _ticks(table.frame[name][:ROWS_SEEN]) is None), "")


def orientation(outer: pd.Series, inner: pd.Series) -> str:
    """Rows are users, unless their names look more like titles than the others do."""
    outer_share, inner_share = (names.str.contains(_LOOKS_LIKE_TITLE).mean() for names in (outer, inner))
    return "items" if outer_share > inner_share + 0.1 else "users"


def oriented(outer: pd.Series, inner: pd.Series, ratings: np.ndarray, layout: str) -> pd.DataFrame:
    user, item = (outer, inner) if layout == "users" else (inner, outer)
    return pd.DataFrame({"user": user.array, "item": item.array, "rating": ratings})


def wide(table: Table, layout: str, counts: bool | None) -> Rows:
    """Read a matrix with a header. Empty cells are skipped, and so are zeros if the numbers are counts."""
    first = name_column(table)
    numbers, notes = _numbers(table, [name for name in table.frame if name != first])
    cells = pd.DataFrame(numbers).to_numpy(float)
    questions: tuple[Doubt, ...] = ()
    if counts is None:
        counts, questions = _are_choices(cells, of_baskets=bool(named("basket", [first])))
    rated = ~np.isnan(cells) & (cells != 0) if counts else ~np.isnan(cells)
    check_count(int(rated.sum()))
    rows, columns = np.nonzero(rated)
    # Two rows with one name are two people, as two columns would be. In a log they are one customer.
    labels = ids(table.written[first]) if first else row_numbers(len(cells))
    if not (counts and named("user", [first])):
        labels = pd.Series(unique_names(labels.dropna()), labels.dropna().index, dtype="str").reindex(labels.index)
    frame = oriented(labels.take(rows), ids(pd.Series(list(numbers))).take(columns), cells[rated], layout)
    return Rows(frame, layout, notes, counts=counts, questions=questions)


def _numbers(table: Table, names: list[str]) -> tuple[dict[str, np.ndarray], tuple[Message, ...]]:
    """The columns that stand for items, and a note on the others."""
    ticked, numbers = _is_ticked(table), {}
    for name in names:
        values = _ticks(table.frame[name]) if ticked else None
        if values is None:
            with suppress(UserError):
                values = with_kinds(table, {name: Kind.NUMBER}).frame[name].to_numpy(float)
            # Beside yes and no, a column of quantities is mostly 0. A total or a price is not.
            if ticked and values is not None and np.mean(values > 1) > 0.5:
                values = None
        if values is not None:
            numbers[name] = values
    if not numbers:
        raise UserError("No column but the names holds numbers. Choose another answer to “A row of the file holds”.")
    left_out = ", ".join(name for name in names if name not in numbers)
    text = (
        N_("These columns do not seem to be items, and are left out: {names}.")
        if ticked
        else N_("Columns without numbers are left out: {names}.")
    )
    return numbers, (Message(text, names=left_out),) if left_out else ()


def _are_choices(cells: np.ndarray, *, of_baskets: bool) -> tuple[bool, tuple[Doubt, ...]]:
    """Whether the numbers are counts, so that 0 means "not chosen", and any doubt about that."""
    zeros, ones, blanks = (int(np.sum(mask)) for mask in (cells == 0, cells == 1, np.isnan(cells)))
    if of_baskets or (zeros + ones == cells.size) or (ones + blanks == cells.size):
        return True, ()
    if zeros + ones + blanks == cells.size and zeros > blanks:
        text = Message("A 0 is read like an empty cell: the user did not choose that item.")
        return True, (Doubt(text, Message("0 means disliked"), Format(counts=False)),)
    if look_counted(pd.Series(cells.ravel())):
        return True, ()
    if zeros + ones + blanks == cells.size or zeros > (cells.size - blanks) / 2:
        text = Message("A 0 is read as a low rating.")
        return False, (Doubt(text, Message("0 means not chosen"), Format(counts=True)),)
    return False, ()
