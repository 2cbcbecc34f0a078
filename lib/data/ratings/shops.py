"""What shops' exports do: guests under one id, the customer on an order's first line only, codes with descriptions."""

import pandas as pd

from lib.data.model import Table
from lib.data.ratings.roles import ENOUGH_ROWS, named, order_column
from lib.data.ratings.rows import ids
from lib.i18n import Message

GUESTS = {"0", "-1", "guest", "anonymous", "unknown", "游客", "散客"}
# Descriptions serve as titles if this share of rows have their product's usual one, and this share of those differ.
USUALLY = 0.7


def customers(table: Table, user: str) -> tuple[pd.Series, tuple[Message, ...]]:
    """Each row's user, and a note if an id stood for all guests."""
    users, order = ids(table.written[user]), order_column(table)
    if order and order != user and users.hasnans:
        users = users.fillna(users.groupby(table.frame[order]).transform("first"))
    guests = _guests_id(users) if order or named("shopper", [user]) else None
    if guests is None:
        return users, ()
    note = Message("The user “{id}” is left out, because all guests seem to share this id.", id=guests)
    return users.mask(users == guests), (note,)


def _guests_id(users: pd.Series) -> str | None:
    """The commonest id, if it stands for all guests. Where ids count 0, 1, 2, the 0 must be far commoner."""
    counts = users.value_counts()
    if len(counts) < 3 or len(users) < ENOUGH_ROWS or (busiest := str(counts.index[0])).lower() not in GUESTS:
        return None
    return None if busiest == "0" and "1" in counts and counts.iloc[0] < 3 * counts.iloc[1] else busiest


def products(table: Table, item: str, used: list[str]) -> tuple[pd.Series, pd.Series | None]:
    """Each row's item, and the items' titles if a column has them."""
    items, rest = ids(table.written[item]), [name for name in table.frame if name not in used]
    descriptions = [] if named("title", [item]) else named("description", rest)
    for name in named("title", rest) + descriptions:
        texts = ids(table.written[name])
        titles, fitting = _usual_titles(items, texts)
        if len(titles) and (fitting or name not in descriptions):
            return _with_uncoded(items, texts, titles) if items.hasnans else (items, titles)
    return items, None


def _usual_titles(items: pd.Series, texts: pd.Series) -> tuple[pd.Series, bool]:
    """Each item's commonest text, as stock-taking leaves remarks such as "damaged", and whether these name items."""
    pairs = pd.DataFrame({"item": items, "title": texts}).value_counts().reset_index()
    usual = pairs.drop_duplicates("item")
    steady = usual["count"].sum() >= USUALLY * pairs["count"].sum()
    return usual.set_index("item")["title"], steady and usual["title"].nunique() >= USUALLY * len(usual)


def _with_uncoded(items: pd.Series, texts: pd.Series, titles: pd.Series) -> tuple[pd.Series, pd.Series]:
    """A row without a code gets the one that its title has elsewhere, or else goes by that title."""
    codes = {title: code for code, title in titles.items()}
    uncoded = [title for title in texts[items.isna()].dropna().unique() if title not in codes]
    items = items.fillna(texts.map(codes).astype("str")).fillna(texts)
    return items, pd.concat([titles, pd.Series(uncoded, uncoded, dtype="str")])
