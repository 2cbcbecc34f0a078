"""From a table to (user, item, rating) rows: a long list of ratings, or a matrix either way round."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.data.cells.text import to_text
from lib.data.columns import unique_names, with_kinds
from lib.data.model import Kind, Table
from lib.errors import UserError
from lib.i18n import N_, Message

MAX_RATINGS = 2_000_000

_PEOPLE = "user|customer|reviewer|rater|critic|viewer|person|member|student|reader|用户|用戶|观众|顾客"
_THINGS = "item|movie|film|product|book|song|anime|joke|game|business|artist|电影|影片|物品|商品|图书"
_RATINGS = "rating|score|star|grade|rate|overall|评分|評分|打分|分数"
_TITLE = rf"({_THINGS})?(title|名称|片名|标题)|({_THINGS})(name|名)"
# Matched against a whole column name, in lower case and without spaces or punctuation.
_NAMES = {
    "user": rf"({_PEOPLE})s?(id|name|no|名|编号)?|uid",
    "item": rf"({_THINGS})s?(id|no|编号)?|iid|mid|isbn|asin|{_TITLE}",
    "rating": rf"({_PEOPLE}|{_THINGS}|review|star)?({_RATINGS})s?\d*",
    "title": _TITLE,
    "time": r".*(time|timestamp|date|时间|日期)",
}
_LOOKS_LIKE_TITLE = r"(?i)\(\d{4}\)|\b(?:the|of|and)\b|《"
# Columns with larger numbers hold ids, times or amounts, unless the header or the user says otherwise.
_LARGEST_RATING = 100


@dataclass(frozen=True, eq=False)
class Rows:
    """Ratings as a file has them, before cleaning."""

    frame: pd.DataFrame  # columns user, item and rating, with gaps and repeats still in it
    layout: str  # "long", "users" or "items"
    notes: tuple[Message, ...] = ()  # what was guessed or left out
    columns: tuple[str, ...] = ()  # all that a long table had
    roles: tuple[str, ...] = ()  # which of them are the user, the item and the rating
    titles: pd.Series | None = None  # by item id, if the table had a column of them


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


def named(role: str, columns: Sequence[str]) -> list[str]:
    """The columns whose names say that they hold the role: user, item, rating, title or time."""
    return [name for name in columns if re.fullmatch(_NAMES[role], re.sub(r"[\W_]", "", name.lower()))]


def find_layout(table: Table, header: bool) -> str:
    columns = list(table.frame)
    user, item, rating = (named(role, columns) for role in ("user", "item", "rating"))
    if (item and user) or (len(rating) == 1 and (item or user) and len(columns) <= 4):
        return "long"
    corner = name_column(table)
    others = [name for name in columns if name != corner]
    labels, numbers = table.frame[corner], table.frame[others].select_dtypes("number")
    if numbers.shape[1] < max(2, 0.6 * len(others)) or numbers.median().max() > _LARGEST_RATING:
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


def long(table: Table, chosen: Sequence[str] | None) -> Rows:
    """One rating a row. `chosen` names the user, item and rating columns, which are otherwise found."""
    columns = list(table.frame)
    check_count(len(table.frame))
    if len(columns) < 3:
        raise UserError(
            "Ratings need three columns (user, item and rating), and this file has {count}.",
            count=len(columns),
        )
    user, item, rating = roles = tuple(chosen or _find_roles(table))
    if len(set(roles) & set(columns)) < 3:
        raise UserError("Choose three different columns of the file for the user, the item and the rating.")
    frame = pd.DataFrame(
        {
            "user": ids(table.written[user]),
            "item": ids(table.written[item]),
            "rating": with_kinds(table, {rating: Kind.NUMBER}).frame[rating].astype(float),
        }
    )
    notes = []
    if not chosen and not (named("user", [user]) and named("item", [item]) and named("rating", [rating])):
        _check_guess(table, frame, roles)
        text = N_("“{user}” is read as the user, “{item}” as the item and “{rating}” as the rating.")
        notes.append(Message(text, user=user, item=item, rating=rating))
    titles = None
    if title := [name for name in named("title", columns) if name not in roles]:
        titles = ids(table.written[title[0]]).set_axis(frame["item"])
    return Rows(frame, "long", tuple(notes), tuple(columns), roles, titles)


def _find_roles(table: Table) -> list[str]:
    """By name where the header tells, and otherwise in the usual order: user, item, rating."""
    columns = list(table.frame)
    found = {role: names[0] for role in ("user", "item", "rating") if (names := named(role, columns))}
    rest = [name for name in columns if name not in [*found.values(), *named("time", columns)]]
    rest = [name for name in rest if table.kinds[name] not in (Kind.DATE, Kind.TIME)]
    numbers = table.frame[rest].select_dtypes("number")
    small = [name for name in numbers if numbers[name].median() <= _LARGEST_RATING]
    missing = [role for role in ("user", "item") if role not in found]
    # pandas and R write a first column that counts the rows.
    spare = len(rest) > len(missing) and ("rating" in found or set(rest[len(missing) + 1 :]) & set(small))
    if spare and rest[0] in numbers and (numbers[rest[0]].diff()[1:] == 1).all():
        rest.pop(0)
    found |= zip(missing, rest, strict=False)
    if candidates := [name for name in rest[len(missing) :] if name in small]:
        found.setdefault("rating", candidates[0])
    if len(found) < 3:
        raise _no_ratings(table)
    return [found["user"], found["item"], found["rating"]]


def _check_guess(table: Table, frame: pd.DataFrame, roles: Sequence[str]) -> None:
    """Refuse guessed roles if the user and item columns look like measurements."""
    fractions = (table.frame[list(roles[:2])].select_dtypes("float") % 1 > 0).any(axis=None)
    pointless = len(frame) > 100 and frame["user"].is_unique
    if fractions or pointless or frame.duplicated(["user", "item"]).mean() > 0.5:
        raise _no_ratings(table)


def _no_ratings(table: Table) -> UserError:
    names = ", ".join(table.frame.columns[:6])
    return UserError(
        "It is not clear which of the columns {names} hold the user, the item and a numeric rating. "
        "Name them user, item and rating in the first row. "
        "A file of titles goes under “More”, after the ratings.",
        names=f"{names}, …" if table.frame.shape[1] > 6 else names,
    )
