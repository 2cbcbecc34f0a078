"""Which columns of a long table hold the user, the item and the time, and what columns' names say."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lib.data.model import Kind, Table
from lib.errors import UserError

_PEOPLE = (
    "user|customer|cust|client|buyer|shopper|household|account|visitor|listener|player|reviewer|rater|critic|viewer"
    "|person|member|student|reader|用户|用戶|观众|顾客|客户|会员"
)
_THINGS = (
    "item|lineitem|movie|film|product|article|book|song|track|album|video|anime|joke|game|business|artist"
    "|电影|影片|物品|商品|产品|图书|歌曲"
)
_RATINGS = "rating|score|star|grade|rate|overall|评分|評分|打分|分数"
_COUNTS = "count|quantity|qty|unit|play|playtime|listen|view|click|visit|purchase|purchased|bought|hours|minutes"
_TITLE = rf"({_THINGS})?(title|名称|片名|标题)|({_THINGS})(name|description|名)"
_ID = "id|no|number|code|key|编号"
# Matched against a whole column name, in lower case and without spaces or punctuation.
_NAMES = {
    "user": rf"({_PEOPLE})s?({_ID}|name|email|名)?|uid",
    "contact": r"email(address)?|邮箱",
    "shopper": rf"(customer|cust|client|buyer|shopper|household|顾客|客户|会员)s?({_ID}|name|email|名)?",
    "basket": rf"(order|basket|cart|invoice|transaction|session|receipt|订单)({_ID}|name|号)?|tid",
    "item": rf"({_THINGS})s?({_ID}|sku)?|iid|mid|isbn|asin|sku|stockcode|{_TITLE}",
    "items": rf"({_THINGS}|sku|purchase)(s|ids|names|s?list|列表|清单)(bought|purchased)?",
    "description": r"description|desc|描述|商品描述",
    "place": rf"(order|invoice)?(store|shop|branch|till|aisle|line|position|pos|seq|sequence)({_ID}|nr|nbr|num)?"
    r"|addtocartorder|(order)?(hour|hourofday|dow|weekday)|门店(号|编号)?|行号|序号",
    "rating": rf"({_PEOPLE}|{_THINGS}|review|star|my|your)?({_RATINGS})s?\d*",
    "count": rf"(n|num|total|order|{_THINGS}|{_COUNTS})?({_COUNTS})s?(played|sold|ordered)?|times|.*(数量|次数)",
    "other": r".*(price|cost|amount|total|revenue|sales|value|discount|tax|id|code|价|金额)|age|year|month|week|day",
    "title": _TITLE,
    "time": r"(?!playtime).*(time|timestamp|date|时间|日期)|(created|ordered|purchased|rated|played)(at|on)|ts",
}
_NO_IDS = ("rating", "count", "time", "title", "place")
# Columns with larger numbers hold ids, times or amounts, unless they look like counts or the header says otherwise.
LARGEST_RATING = 100
# Seconds or milliseconds since 1970, from 1990 to 2065.
_UNIX_TIMES = ((6e8, 3e9), (6e11, 3e12))
# With fewer rows than this to go by, a pattern in a column's values may be chance.
ENOUGH_ROWS = 20


def named(role: str, columns: Sequence[str]) -> list[str]:
    """The columns whose names say that they hold the role, which is a key of `_NAMES`."""
    return [name for name in columns if re.fullmatch(_NAMES[role], re.sub(r"[\W_]", "", name.lower()))]


def has_role(name: str) -> bool:
    """Whether a column's name says anything of what it holds."""
    return any(named(role, [name]) for role in _NAMES)


def is_headless(table: Table) -> bool:
    return list(table.frame) == [f"x{at + 1}" for at in range(len(table.frame.columns))]


def order_column(table: Table) -> str:
    """The column of orders or baskets, or "". Shopify heads it "Name", and numbers them from #1001."""
    columns = list(table.frame)
    shopify = ["Name"] if "Name" in columns and "Lineitem name" in columns else []
    return next(iter(named("basket", columns) + shopify), "")


def look_counted(values: pd.Series) -> bool:
    """Whether numbers are counts: all 1, or whole and with a long tail, as no scale of ratings has."""
    values = values.dropna()
    if (values == 1).all():
        return True
    if len(values) < ENOUGH_ROWS or values.min() < 0 or (values % 1 > 0).any():
        return False
    median, high = np.quantile(values, [0.5, 0.95])
    mostly_once = values.min() == 1 and (values == 1).mean() > 0.6 and values.nunique() > 2
    return bool(mostly_once or high > LARGEST_RATING or high > max(4 * median, 10))


def are_counts(name: str, values: pd.Series) -> bool:
    """Whether a column holds counts and not ratings. Its name decides, or else its values."""
    if named("rating", [name]):
        return bool((values.dropna() == 1).all()) or (look_counted(values) and values.quantile(0.95) > 10)
    return bool(named("count", [name])) or look_counted(values)


def user_and_item(table: Table) -> tuple[str, str]:
    """By name where the header tells, and otherwise the first columns that could be ids, the user's first."""
    columns = list(table.frame)
    found = {role: name for role, name in (("user", named_user(table)), ("item", _named_item(table))) if name}
    taken = [*found.values(), *(name for role in _NO_IDS for name in named(role, columns))]
    rest = [name for name in columns if name not in taken and _could_be_ids(table, name)]
    missing = [role for role in ("user", "item") if role not in found]
    untimed = [name for name in columns if name in taken or not are_unix_times(table.frame[name])]
    # pandas and R write a first column that counts the rows.
    if len(untimed) > 3 and len(rest) > len(missing) and counts_rows(table.frame[rest[0]]):
        rest.pop(0)
    if len(table.frame) >= ENOUGH_ROWS:
        rest = [name for name in rest if not table.frame[name].is_unique]
    found |= zip(missing, rest, strict=False)
    is_catalogue = missing == ["user"] and table.frame[found["item"]].is_unique and not named("rating", columns)
    if len(found) < 2 or is_catalogue:
        raise UserError(
            "No two of the columns {names} look like users and their items. Each row needs a user and an item, "
            "and may have a rating or a count. A file of titles goes under “More”, after the ratings.",
            names=", ".join(columns[:6]) + (", …" if len(columns) > 6 else ""),
        )
    return found["user"], found["item"]


def named_user(table: Table) -> str:
    """The column of people, or else of e-mail addresses, or else of orders. Empty columns are skipped."""
    columns = list(table.frame)
    names = [*named("user", columns), *named("contact", columns), order_column(table)]
    return next((name for name in names if name and table.frame[name].notna().any()), "")


def _named_item(table: Table) -> str:
    """The column of items, or else of their descriptions. An empty one does not count."""
    columns = list(table.frame)
    names = [name for name in named("item", columns) + named("description", columns) if table.frame[name].notna().any()]
    return next(iter(names), "")


def owner_of(table: Table, listed: str) -> str:
    """The column that says whose lists those in `listed` are, or "" if there is none."""
    rest = [name for name in table.frame if name != listed and not has_role(name) and _could_be_ids(table, name)]
    ids = [name for name in table.frame if name.lower() == "id"]
    owner = named_user(table)
    return owner if owner not in ("", listed) else next(iter(ids + rest), "")


def _could_be_ids(table: Table, name: str) -> bool:
    values = table.frame[name]
    fractions = values.dtype.kind == "f" and (values % 1 > 0).any()
    return table.kinds[name] not in (Kind.DATE, Kind.TIME) and not fractions


def counts_rows(values: pd.Series) -> bool:
    return values.dtype.kind in "iu" and bool((values.diff()[1:] == 1).all())


def repeats_within(table: Table, name: str, *ids: str) -> int:
    """How many rows show that a column only describes each user or item, as a price or an age does.

    That is 0 if the column varies within both, or never varies at all.
    """
    most = 0
    for column in ids:
        pairs = table.frame[[column, name]].dropna()
        distinct = pairs.drop_duplicates()
        if distinct[column].is_unique and distinct[name].nunique() > 1:
            most = max(most, len(pairs) - len(distinct))
    return most


def time_column(table: Table, user: str, item: str, value: str) -> str:
    """The column that says when each row happened, or "". A date of birth or of release is not that."""
    rest = [name for name in table.frame if name not in (user, item, value)]
    numbers = list(table.frame[rest].select_dtypes("number"))
    dates = [name for name in rest if table.kinds[name] is Kind.DATE]
    candidates = named("time", dates) + dates
    candidates += [name for name in named("time", numbers) if table.kinds[name] is not Kind.TIME]
    candidates += [name for name in numbers if not named("other", [name]) and are_unix_times(table.frame[name])]
    for name in candidates:
        if table.frame[name].nunique() > 1 and repeats_within(table, name, user, item) < ENOUGH_ROWS / 4:
            return name
    return ""


def are_unix_times(values: pd.Series) -> bool:
    return values.dtype.kind in "iuf" and any(low < values.min() and values.max() < high for low, high in _UNIX_TIMES)
