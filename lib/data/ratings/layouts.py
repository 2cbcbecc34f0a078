"""From a table to (user, item, rating) rows: a long list of ratings or purchases, or a matrix either way round."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.data.cells import dates
from lib.data.cells.text import to_text
from lib.data.columns import unique_names, with_kinds
from lib.data.model import Kind, Table
from lib.data.ratings import roles
from lib.data.ratings.roles import LARGEST_RATING, named
from lib.errors import UserError
from lib.i18n import N_, Message

MAX_RATINGS = 2_000_000

_LOOKS_LIKE_TITLE = r"(?i)\(\d{4}\)|\b(?:the|of|and)\b|《"


@dataclass(frozen=True, eq=False)
class Rows:
    """Ratings as a file has them, before cleaning."""

    frame: pd.DataFrame  # columns user, item, rating and perhaps time, with gaps and repeats still in it
    layout: str  # "long", "users" or "items"
    notes: tuple[Message, ...] = ()  # what was guessed or left out
    columns: tuple[str, ...] = ()  # all that a long table had
    roles: tuple[str, ...] = ()  # which of them are the user, the item and the rating ("" for none)
    titles: pd.Series | None = None  # by item id, if the table had a column of them
    time: str = ""  # the column that dates the rows, if any
    counts: bool | None = None  # whether the ratings are counts; None if only their values can tell
    count_columns: tuple[str, ...] = ()  # those that would be counts if they were chosen as the rating
    unsure: bool = False  # whether the user's or the item's column is a guess among several


def check_count(count: int) -> None:
    if count > MAX_RATINGS:
        raise UserError(
            "The file has more ratings than the limit of {limit:,}. Upload a part of it.", limit=MAX_RATINGS
        )


def ids(values: pd.Series) -> pd.Series:
    """Ids as text, so that 196, 196.0 and "196" are one. A blank is missing."""

    def text(value: object) -> str | None:
        words = unicodedata.normalize("NFC", " ".join(to_text(value).split()))
        return re.sub(r"^(\d+)\.0+$", r"\1", words) or None

    codes, distinct = pd.factorize(values)
    return pd.Series(pd.array([text(value) for value in distinct], dtype="str").take(codes, allow_fill=True))


def find_layout(table: Table, header: bool) -> str:
    columns = list(table.frame)
    user, item, rating = (named(role, columns) for role in ("user", "item", "rating"))
    one_value = len(rating + named("count", columns)) == 1
    if (item and (user or named("basket", columns))) or (one_value and (item or user) and len(columns) <= 4):
        return "long"
    corner = name_column(table)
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
    if corner in user + item:
        return "users" if corner in user else "items"
    return orientation(ids(labels), pd.Series(others))


def name_column(table: Table) -> str:
    """The column that names a matrix's rows: the first, unless another is headed "user" or "movie"."""
    columns = list(table.frame)
    return next(iter(named("user", columns) + named("item", columns)), columns[0])


def orientation(outer: pd.Series, inner: pd.Series) -> str:
    """Rows are users, unless their names look more like titles than the others do."""
    outer_share, inner_share = (names.str.contains(_LOOKS_LIKE_TITLE).mean() for names in (outer, inner))
    return "items" if outer_share > inner_share + 0.1 else "users"


def oriented(outer: pd.Series, inner: pd.Series, ratings: np.ndarray, layout: str) -> pd.DataFrame:
    user, item = (outer, inner) if layout == "users" else (inner, outer)
    return pd.DataFrame({"user": user.array, "item": item.array, "rating": ratings})


def wide(table: Table, layout: str) -> Rows:
    """A matrix with a header and a column of names. An empty cell is no rating."""
    first = name_column(table)
    others = [name for name in table.frame if name != first]
    numbers, left_out = {}, []
    for name in others:
        try:
            numbers[name] = with_kinds(table, {name: Kind.NUMBER}).frame[name]
        except UserError:
            left_out.append(name)
    if not numbers:
        raise UserError("No column but the names holds numbers, so this is not a matrix of ratings.")
    notes = []
    if left_out:
        notes.append(Message("Columns without numbers are left out: {names}.", names=", ".join(left_out)))
    # The header keeps two people of one name apart, so the rows do too.
    labels = ids(table.written[first]).dropna()
    labels = pd.Series(unique_names(labels), labels.index, dtype="str").reindex(table.frame.index)
    cells = pd.DataFrame(numbers).to_numpy(float)
    rated = ~np.isnan(cells)
    check_count(int(rated.sum()))
    rows, columns = np.nonzero(rated)
    headings = ids(pd.Series(list(numbers)))
    frame = oriented(labels.take(rows), headings.take(columns), cells[rated], layout)
    return Rows(frame, layout, tuple(notes))


def long(table: Table, chosen: Sequence[str] | None = None, time: str | None = None) -> Rows:
    """One rating or interaction a row. `chosen` names the user, item and rating columns. What is None is found."""
    columns = list(table.frame)
    check_count(len(table.frame))
    if len(columns) < 2:
        raise UserError("The file has only one column. It needs one of users and one of items.")
    user, item = chosen[:2] if chosen else roles.user_and_item(table)
    value = chosen[2] if chosen else roles.value_column(table, user, item)
    time = roles.time_column(table, user, item, value) if time is None else time
    used = [user, item, *filter(None, [value])]
    if len(set(used) & set(columns)) < len(used):
        raise UserError("Choose three different columns of the file for the user, the item and any rating or count.")
    frame = pd.DataFrame({"user": ids(table.written[user]), "item": ids(table.written[item]), "rating": 1.0})
    if value:
        frame["rating"] = with_kinds(table, {value: Kind.NUMBER}).frame[value].astype(float)
    if time:
        frame["time"] = _times(table, time)
    titles = None
    if title := [name for name in named("title", columns) if name not in used]:
        titles = ids(table.written[title[0]]).set_axis(frame["item"])
    guessed = not chosen and not (named("user", [user]) and named("item", [item]))
    numbers = table.frame.drop(columns=[user, item]).select_dtypes("number")
    # Without a header, user, item, rating and time are the custom.
    usual = value and columns == [f"x{at + 1}" for at in range(len(columns))] and set(columns) <= {*used, time}
    return Rows(
        frame,
        "long",
        notes=() if chosen else _role_notes(table, user, item, value),
        columns=tuple(columns),
        roles=(user, item, value),
        titles=titles,
        time=time,
        counts=not value or roles.are_counts(value, frame["rating"]),
        count_columns=tuple(name for name in numbers if roles.are_counts(name, numbers[name])),
        unsure=guessed and not usual,
    )


def _times(table: Table, name: str) -> np.ndarray:
    """Numbers in the order of a column's dates, with NaN where there is none."""
    if name in table.frame and table.frame[name].dtype.kind in "iuf":
        return table.frame[name].to_numpy(float)
    if table.kinds.get(name) is not Kind.DATE:
        raise UserError("“{column}” holds neither dates nor numbers. Choose another date column, or none.", column=name)
    return (dates.parse(table.frame[name]) - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def _role_notes(table: Table, user: str, item: str, value: str) -> tuple[Message, ...]:
    """What was guessed, and which column was passed over although its name says rating."""
    notes = []
    said = not value or named("rating", [value]) or named("count", [value])
    if not (named("user", [user]) and named("item", [item]) and said):
        text = N_("“{user}” is read as the user and “{item}” as the item.")
        if value:
            text = N_("“{user}” is read as the user, “{item}” as the item and “{rating}” as the rating or count.")
        notes.append(Message(text, user=user, item=item, rating=value))
    for name in named("rating", list(table.frame)):
        if name not in (user, item, value) and roles.repeats_within(table, name, user, item):
            text = N_("“{name}” is not the rating: it has one value for each item or each user.")
            notes.append(Message(text, name=name))
    return tuple(notes)
