"""What shops' exports do: guests under one id, the customer on an order's first line only, codes with descriptions."""

import pandas as pd

from lib.data.model import Table
from lib.data.ratings.roles import named, order_column
from lib.data.ratings.rows import ids
from lib.data.roles.groups import is_among, placeholders
from lib.i18n import N_, Message

# Descriptions serve as titles if this share of rows have their product's usual one, and this share of those differ.
USUALLY = 0.7


def customers(table: Table, user: str) -> tuple[pd.Series, tuple[Message, ...]]:
    """Each row's user, and a note if an id stood for all guests."""
    order = order_column(table)
    guests = placeholders(table, user) if order or named("shopper", [user]) else ()
    users = ids(table.written[user]).mask(is_among(table.frame[user], guests))
    if order and order != user and users.hasnans:
        users = users.fillna(users.groupby(table.frame[order]).transform("first"))
    text = N_("The user “{id}” is left out, because all guests seem to share this id.")
    return users, tuple(Message(text, id=id) for id in guests)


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
