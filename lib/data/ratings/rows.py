"""What every layout of a file is turned into: (user, item, rating) rows, with what was doubtful about them."""

import re
import unicodedata
from dataclasses import dataclass

import pandas as pd

from lib.data.cells.text import to_text
from lib.errors import UserError
from lib.i18n import Message

MAX_RATINGS = 2_000_000


@dataclass(frozen=True)
class Format:
    """How to read a file. What is None is detected.

    By its `layout`, a row holds one rating ("long"), a user and a list in one cell ("lists"), a basket's items
    ("baskets"), a name and then such items ("named"), or all ratings of a user ("users") or of an item ("items").
    """

    layout: str | None = None
    roles: tuple[str, ...] | None = None  # a long table's user, item and rating columns ("" for no rating)
    encoding: str | None = None  # a Python codec name
    counts: bool | None = None  # whether the numbers are counts, such as quantities or plays, and not ratings
    time: str | None = None  # a long table's column of dates ("" for none)


@dataclass(frozen=True)
class Doubt:
    """A guess that could be wrong, and would then change the answer."""

    text: Message  # what was assumed
    answer: Message  # the other possibility, as a button says it
    reading: Format  # what that would change


@dataclass(frozen=True, eq=False)
class Rows:
    """Ratings as a file has them, before cleaning."""

    frame: pd.DataFrame  # columns user, item, rating and perhaps time, with gaps and repeats still in it
    layout: str  # see `Format`
    notes: tuple[Message, ...] = ()  # what was guessed or left out
    columns: tuple[str, ...] = ()  # all that a long table had
    roles: tuple[str, ...] = ()  # which of them are the user, the item and the rating ("" for none)
    titles: pd.Series | None = None  # by item id, if the table had a column of them
    time: str = ""  # the column that dates the rows, if any
    counts: bool | None = None  # whether the ratings are counts; None if only their values can tell
    count_columns: tuple[str, ...] = ()  # those that would be counts if they were chosen as the rating
    unsure: bool = False  # whether the user's or the item's column is a guess among several
    questions: tuple[Doubt, ...] = ()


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


def row_numbers(count: int) -> pd.Series:
    """Names for baskets that have none: 1, 2, 3 and so on."""
    return pd.Series(range(1, count + 1)).astype("str")
