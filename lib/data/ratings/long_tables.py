"""A table with one rating or interaction a row, or with a list of items in one cell of each row."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lib.data.cells.days import days
from lib.data.columns import with_kinds
from lib.data.model import Kind, Table
from lib.data.ratings import lists, roles, shops, values
from lib.data.ratings.roles import named
from lib.data.ratings.rows import Doubt, Format, Rows, check_count, row_numbers
from lib.errors import UserError
from lib.i18n import N_, Message

LAYOUTS = ("long", "lists")


def read(table: Table, reading: Format) -> Rows:
    """Read the table as `reading` says, and detect whatever that leaves open."""
    check_count(len(table.frame))
    if len(table.frame.columns) < 2:
        raise UserError("The file has only one column. It needs one of users and one of items.")
    listed, questions = _list_column(table, reading)
    if reading.roles:
        user, item, value = reading.roles
    else:
        user, item = (roles.owner_of(table, listed), listed) if listed else roles.user_and_item(table)
        value, doubts = ("", ()) if listed else _value_column(table, user, item)
        questions += doubts
    time = roles.time_column(table, user or item, item, value) if reading.time is None else reading.time
    rows = replace(_rows(table, user, item, value, time), questions=questions)
    if listed:
        rows = replace(rows, frame=lists.spread(rows.frame), layout="lists", titles=None)
    if reading.roles or not user:
        return rows
    # Without a header, user, item, rating and time are the custom.
    usual = value and roles.is_headless(table) and set(table.frame) <= {user, item, value, time}
    told = user == roles.named_user(table) and (listed or named("item", [item]))
    return replace(rows, notes=(*_role_notes(table, user, item, value), *rows.notes), unsure=not (told or usual))


def _list_column(table: Table, reading: Format) -> tuple[str, tuple[Doubt, ...]]:
    """The column whose cells are lists of items, or "", and any doubt about that."""
    columns = list(table.frame)
    texts = list(table.frame.select_dtypes("str"))
    likely = list(reading.roles[1:2]) if reading.roles else (named("items", columns) + named("item", columns))[:1]
    candidates = likely or [name for name in reversed(texts) if not roles.has_role(name)][:1]
    if reading.layout == "lists":
        return (candidates or columns)[-1], ()
    if reading.layout or not candidates or candidates[0] not in texts or named("rating", columns):
        return "", ()
    name = candidates[0]
    guess = lists.are_lists(table.written[name], plural=bool(named("items", [name])))
    if guess is None:
        return "", ()
    question = Doubt(guess.reason, Message("It is a list of items"), Format(layout="lists"))
    if guess.value:
        question = Doubt(guess.reason, Message("It is one item"), Format(layout="long"))
    return name if guess.value else "", () if guess.sure else (question,)


def _value_column(table: Table, user: str, item: str) -> tuple[str, tuple[Doubt, ...]]:
    """The column of ratings or counts, or "", and any doubt about that."""
    if name := values.by_name(table, user, item):
        return name, ()
    if not (name := values.unnamed(table, user, item)):
        return "", ()
    guess = values.is_value(table, name, user, item)
    question = Doubt(guess.reason, Message("Use it as the rating or count"), Format(roles=(user, item, name)))
    if guess.value:
        question = Doubt(guess.reason, Message("Do not use it"), Format(roles=(user, item, "")))
    return name if guess.value else "", () if guess.sure else (question,)


def _rows(table: Table, user: str, item: str, value: str, time: str) -> Rows:
    """Take the ratings from these columns. Without a `user`, each row is a basket of its own."""
    used = [name for name in (user, item, value) if name]
    if len(set(used) & set(table.frame)) < len(used):
        raise UserError("Choose three different columns of the file for the user, the item and any rating or count.")
    users, notes = shops.customers(table, user) if user else (row_numbers(len(table.frame)), ())
    items, titles = shops.products(table, item, used)
    frame = pd.DataFrame({"user": users, "item": items, "rating": 1.0})
    if value:
        frame["rating"] = with_kinds(table, {value: Kind.NUMBER}).frame[value].astype(float)
    if time:
        frame["time"] = _times(table, time)
    numbers = table.frame.drop(columns=[user, item], errors="ignore").select_dtypes("number")
    return Rows(
        frame,
        "long",
        notes=notes,
        columns=tuple(table.frame),
        roles=(user, item, value) if user else (),
        titles=titles,
        time=time,
        counts=not value or roles.are_counts(value, frame["rating"]),
        count_columns=tuple(name for name in numbers if roles.are_counts(name, numbers[name])),
    )


def _times(table: Table, name: str) -> np.ndarray:
    """Numbers in the order of a column's dates, with NaN where there is none."""
    if name in table.frame and table.frame[name].dtype.kind in "iuf":
        return table.frame[name].to_numpy(float)
    if table.kinds.get(name) is not Kind.DATE:
        raise UserError("“{column}” holds neither dates nor numbers. Choose another date column, or none.", column=name)
    return days(table.frame[name]).to_numpy()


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
            text = N_("“{name}” is not the rating: it is the same in all rows of an item, or of a user.")
            notes.append(Message(text, name=name))
    return tuple(notes)
