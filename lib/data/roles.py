"""Which columns are features and which is the target, until the user says otherwise."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from lib.data.model import Kind, Table

MAX_CLASSES = 50
# Whole numbers with more values than this are taken for amounts, unless the column is named like a class.
MAX_CODES = 10
CLASS_NAME = re.compile(
    r"^(y|type|group|cluster|category|result|status)$"
    r"|(^|[^a-z])(target|class|classes|label|labels|species|variety|outcome|survived|churn|purchased|diagnosis)$"
    r"|^(target|class|label)[^a-z]|类别|分类|标签|目标"
)
AMOUNT_NAME = re.compile(r"^y$|(^|[^a-z])(target|response|price|value|sales|charges)$|目标|价格|销量")

_distinct: WeakKeyDictionary[Table, dict[str, int]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Features:
    """The columns that can serve as features."""

    options: tuple[str, ...]  # all that the user may choose
    default: tuple[str, ...]  # those chosen at first
    reasons: dict[str, str]  # why each of the rest is left out: "identifier", "date", "constant" or "class"


def distinct(table: Table) -> dict[str, int]:
    """The number of different values in each column, counted once for a table."""
    if table not in _distinct:
        _distinct[table] = {name: int(count) for name, count in table.frame.nunique().items()}
    return _distinct[table]


def _named(pattern: re.Pattern[str], names: Sequence[str]) -> list[str]:
    return [name for name in names if pattern.search(name.strip().lower())]


def _holds_classes(table: Table, name: str) -> bool:
    count, values = distinct(table)[name], table.frame[name]
    # Classes repeat; in a handful of rows they need only repeat once.
    if not 2 <= count <= MAX_CLASSES or count > max(0.6 * values.count(), min(3, values.count() - 1)):
        return False
    if table.kinds[name] == Kind.NUMBER:
        named = name.lower() != "y" and bool(_named(CLASS_NAME, [name]))
        return (named or count <= MAX_CODES) and (count == 2 or bool((values.dropna() % 1 == 0).all()))
    return table.kinds[name] == Kind.CATEGORY


def class_columns(table: Table) -> list[str]:
    return [name for name in table.kinds if _holds_classes(table, name)]


def default_class(table: Table) -> str | None:
    """A column named like a class, else the last that could be one."""
    suitable = class_columns(table)
    vague = {"type", "group", "category", "status", "y"}
    named = _named(CLASS_NAME, suitable)
    clear = [name for name in named if name.lower() not in vague]
    ranked = clear or [name for name in named if name.lower() == "y"]
    return (ranked or suitable)[-1] if suitable else None


def true_labels(table: Table) -> str | None:
    """The class column, if its name or its place at the end says that it is the answer."""
    name = default_class(table)
    return name if name and (name == list(table.kinds)[-1] or _named(CLASS_NAME, [name])) else None


def amount_columns(table: Table) -> list[str]:
    return [name for name, kind in table.kinds.items() if kind == Kind.NUMBER and distinct(table)[name] > 1]


def default_amount(table: Table) -> str | None:
    """A number column named like a target, else the last with more than two values."""
    suitable = amount_columns(table)
    varied = [name for name in suitable if distinct(table)[name] > 2]
    return (_named(AMOUNT_NAME, suitable) or varied or suitable)[-1] if suitable else None


def features(table: Table, target: str | None = None, *, clustering: bool = False) -> Features:
    """Every column but the target. For `clustering`, columns of classes are left out by default too."""
    counts, reasons = distinct(table), {}
    for name, kind in table.kinds.items():
        if kind in (Kind.IDENTIFIER, Kind.DATE):
            reasons[name] = kind.value
        elif counts[name] < 2:
            reasons[name] = "constant"
    reasons.pop(target or "", None)
    if clustering:
        reasons |= dict.fromkeys(_classes_among(table, [n for n in table.kinds if n not in reasons]), "class")
    options = tuple(name for name in table.kinds if name != target and counts[name] > 0)
    return Features(options, tuple(name for name in options if name not in reasons), reasons)


def _classes_among(table: Table, usable: Sequence[str]) -> set[str]:
    """The class column, and codes such as region 1 to 3 beside real measurements. Some column is always left."""
    counts, classes = distinct(table), class_columns(table)
    numbers = [name for name in usable if table.kinds[name] == Kind.NUMBER]
    found = {name for name in numbers if name in classes and counts[name] <= 3}
    if sum(name not in classes for name in numbers) < 2:
        found = set()
    main = default_class(table)
    if main and len(usable) > (2 if main in numbers and len(classes) > 1 else 1):
        found.add(main)
    return found
