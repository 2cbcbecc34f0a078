"""Which column of a long table holds the rating or the count, if any does."""

import pandas as pd

from lib.data.guesses import Guess
from lib.data.model import Kind, Table
from lib.data.ratings import roles
from lib.data.ratings.roles import ENOUGH_ROWS, LARGEST_RATING, look_counted, named, repeats_within
from lib.i18n import Message

# People buy a thing again, but seldom rate it again. From this share of repeated pairs, a table is a log.
REPEATS_IN_A_LOG = 0.05
ROWS_SEEN = 20_000


def by_name(table: Table, user: str, item: str) -> str:
    """The column whose name says that it holds ratings or else counts, or "" if there is none."""
    rest = [name for name in table.frame if name not in (user, item)]
    candidates = named("rating", rest) + named("count", table.frame[rest].select_dtypes("number").columns)
    repeats = {name: repeats_within(table, name, user, item) for name in candidates}
    # A few equal values may be chance, so such a column is still taken if there is no better one.
    believed = [name for name in candidates if repeats[name] < ENOUGH_ROWS / 4]
    return min(believed, key=lambda name: repeats[name] > 0, default="")


def unnamed(table: Table, user: str, item: str) -> str:
    """The first column whose numbers could be ratings or counts although its name says nothing, or ""."""
    rest = [name for name in table.frame if name not in (user, item) and not roles.has_role(name)]
    numbers = (name for name in rest if _could_be_values(table, name, user))
    varying = (name for name in numbers if repeats_within(table, name, user, item) < 2)
    return next((name for name in varying if not _belongs_to_the_order(table, name, user)), "")


def is_value(table: Table, name: str, user: str, item: str) -> Guess[bool]:
    """Whether to take the `unnamed` column. In a shop's log, a small number is more likely a code than a rating."""
    if _is_a_log(table, user, item) and not look_counted(table.frame[name]):
        reason = Message("“{name}” is not read as a rating or count, as the file seems to list purchases.", name=name)
        return Guess(False, reason, sure=False)
    reason = Message(
        "The numbers in “{name}” are used as ratings or counts, though the column's name does not say so. Check that"
        " this is right.",
        name=name,
    )
    return Guess(True, reason, sure=roles.is_headless(table))


def _is_a_log(table: Table, user: str, item: str) -> bool:
    columns = list(table.frame)
    if named("basket", columns) or (named("shopper", [user]) and Kind.DATE in table.kinds.values()):
        return True
    if roles.is_headless(table) or len(table.frame) < ENOUGH_ROWS:
        return False
    return bool(table.frame[[user, item]].head(ROWS_SEEN).duplicated().mean() >= REPEATS_IN_A_LOG)


def _could_be_values(table: Table, name: str, user: str) -> bool:
    values = table.frame[name]
    if values.dtype.kind not in "iuf" or table.kinds[name] is Kind.TIME or roles.are_unix_times(values):
        return False
    if roles.counts_rows(values) and table.frame.columns.get_loc(name) < table.frame.columns.get_loc(user):
        return False
    return values.median() <= LARGEST_RATING or (look_counted(values) and values.min() < values.median() / 2)


def _belongs_to_the_order(table: Table, name: str, user: str) -> bool:
    """Whether a column numbers the lines of each order, or is the same in all of them, as a store's number is."""
    frame = table.frame.head(ROWS_SEEN)
    dates = [column for column, kind in table.kinds.items() if kind is Kind.DATE]
    orders = [[basket] for basket in named("basket", list(frame))] + [[user, date] for date in dates[:1]]
    for keys in [*orders, [user]]:
        grouped = frame.groupby(keys, sort=False)[name]
        if len(frame) - grouped.ngroups < ENOUGH_ROWS or frame[name].nunique() < 2:
            continue
        if _are_positions(frame[name], grouped.rank(method="first")) or (grouped.nunique() <= 1).all():
            return True
    return False


def _are_positions(values: pd.Series, ranks: pd.Series) -> bool:
    """Whether values run 1, 2, 3 within each group. They may start at 0, or go in tens."""
    return any((values == expected).mean() > 0.95 for expected in (ranks, ranks - 1, 10 * ranks))
