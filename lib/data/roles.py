"""Which columns are features and which is the target, until the user says otherwise."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from lib.data.cells.identifiers import PERSON_NAME, Place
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

# These patterns are searched for in a name's words.
OUTCOME_NAME = re.compile(
    r"\b(default(ed)?|churn(ed)?|attrition|exited|fraud(ulent)?|spam|surviv(ed|al)|died|dead|death|deceased|disease"
    r"|malignant|relapsed?|readmitted|approved|accepted|admit(ted)?|rejected|passed|fail(ed|ure)|success(ful)?|won"
    r"|convert(ed)?|clicked|bought|subscribed|cancell?ed|responded|response|result|decision|verdict|quality|risk"
    r"|defect(ive)?)\b|^left$|是否|结果|违约|流失"
)
# Columns that describe a row, and are seldom what is predicted.
TRAIT_NAME = re.compile(
    r"^(sex|gender|region|country|state|city|race|ethnicity|(week)?day|month|year|season|site|batch|性别|地区|城市)$"
)
# What a summary of a log calls its columns.
SUMMARY_NAME = re.compile(r"^count$|^days since last |\((sum|mean|distinct)\)$")
# A column called "subject" with fewer values than this may hold school subjects.
LEAST_PEOPLE = 8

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
        if SUMMARY_NAME.search(name):
            return False
        named = name.lower() != "y" and bool(_named(CLASS_NAME, [name]))
        return (named or count <= MAX_CODES) and (count == 2 or bool((values.dropna() % 1 == 0).all()))
    return table.kinds[name] == Kind.CATEGORY


def class_columns(table: Table) -> list[str]:
    return [name for name in table.kinds if _holds_classes(table, name)]


@lru_cache(maxsize=2**15)
def words(name: str) -> str:
    """A name in lower case, with single spaces between its words."""
    return Place(name, 0, 0).words


def _in_file_name(table: Table, names: Sequence[str]) -> list[str]:
    """The columns that the file is named after, as `price` in house_prices.csv."""
    stem = words(table.name.rsplit(".", 1)[0])
    return [
        name
        for name in names
        if len(words(name)) >= 3 and re.search(rf"\b{re.escape(words(name))}(s|es)?\b", stem)
        if not PERSON_NAME.search(words(name))
    ]


def _narrowed(table: Table, names: list[str]) -> list[str]:
    """Among columns with equally good names, the one that the file is named after or ends with. Else all of them."""
    if len(named := _in_file_name(table, names)) == 1:
        return named
    return names[-1:] if names[-1] == list(table.kinds)[-1] else names


def likely_classes(table: Table) -> list[str]:
    """The column that holds the class to predict. If it is a toss-up, all that may, with the best guess last."""
    suitable = class_columns(table)
    if table.declared_target in suitable:
        return [str(table.declared_target)]
    vague = {"type", "group", "category", "status", "y"}
    named = _named(CLASS_NAME, suitable)
    plausible = [name for name in suitable if not TRAIT_NAME.search(words(name)) and not _names_people(table, name)]
    for hinted in (
        [name for name in named if name.lower() not in vague],
        [name for name in named if name.lower() == "y"],
        [name for name in suitable if OUTCOME_NAME.search(words(name))],
        _in_file_name(table, plausible),
    ):
        if hinted:
            return _narrowed(table, hinted)
    return _by_place(table, plausible or suitable, named)


def _by_place(table: Table, suitable: list[str], vaguely_named: list[str]) -> list[str]:
    """Tables keep their answer at one end, and mostly at the right."""
    if len(suitable) < 2:
        return suitable
    usable = [name for name, kind in table.kinds.items() if kind not in (Kind.IDENTIFIER, Kind.DATE)]
    first, last, counts = usable[0], usable[-1], distinct(table)
    if last in suitable:
        unnamed = re.fullmatch(r"x\d+", last)
        rivalled = first in suitable and counts[first] <= counts[last] and not unnamed and last not in vaguely_named
        # A table of nothing but categories has one in its first column as a matter of course.
        return [first, last] if rivalled and usable[1] not in suitable else [last]
    return [first] if first in suitable else [name for name in suitable if name in vaguely_named] or suitable


def default_class(table: Table) -> str | None:
    return next(reversed(likely_classes(table)), None)


def true_labels(table: Table) -> str | None:
    """The class column, if its name or its place at the end says that it is the answer."""
    name = default_class(table)
    return name if name and (name == list(table.kinds)[-1] or _named(CLASS_NAME, [name])) else None


def amount_columns(table: Table) -> list[str]:
    return [name for name, kind in table.kinds.items() if kind == Kind.NUMBER and distinct(table)[name] > 1]


def likely_amounts(table: Table) -> list[str]:
    """The number column to predict. If it is a toss-up, all that may be it, with the best guess last."""
    suitable = amount_columns(table)
    if table.declared_target in suitable:
        return [str(table.declared_target)]
    varied = [name for name in suitable if distinct(table)[name] > 2]
    plausible = [name for name in varied if not TRAIT_NAME.search(words(name))]
    for hinted in (_named(AMOUNT_NAME, suitable), _in_file_name(table, plausible)):
        if hinted:
            return _narrowed(table, hinted)
    return (plausible or varied or suitable)[-1:]


def default_amount(table: Table) -> str | None:
    return next(reversed(likely_amounts(table)), None)


def _names_people(table: Table, name: str) -> bool:
    """Whether a column says whose row it is, even if there are too few people for it to be read as an identifier."""
    found, values = PERSON_NAME.search(words(name)), table.frame[name]
    if not found or table.kinds[name] in (Kind.DATE, Kind.TIME):
        return False
    whole = table.kinds[name] != Kind.NUMBER or bool((values.dropna() % 1 == 0).all())
    return whole and distinct(table)[name] >= (4 if found["id"] else LEAST_PEOPLE)


def _people(table: Table) -> list[str]:
    return [name for name in table.kinds if PERSON_NAME.search(words(name)) and _names_people(table, name)]


def identifiers(table: Table) -> list[str]:
    """The columns that say whose or which a row is, those of people first."""
    return list(dict.fromkeys([*_people(table), *(n for n, kind in table.kinds.items() if kind == Kind.IDENTIFIER)]))


def features(table: Table, target: str | None = None, *, clustering: bool = False) -> Features:
    """Every column but the target. For `clustering`, columns of classes are left out by default too."""
    counts, reasons, naming = distinct(table), {}, set(identifiers(table))
    for name, kind in table.kinds.items():
        if name in naming:
            reasons[name] = "identifier"
        elif counts[name] < 2:
            reasons[name] = "constant"
        elif kind == Kind.DATE:
            reasons[name] = "date"
    reasons.pop(target or "", None)
    if clustering:
        reasons |= dict.fromkeys(_classes_among(table, [n for n in table.kinds if n not in reasons]), "class")
    options = tuple(name for name in table.kinds if name != target and counts[name] > 0)
    if all(name in reasons for name in options):  # Dates serve where there is nothing else.
        reasons = {name: why for name, why in reasons.items() if why != "date"}
    return Features(options, tuple(name for name in options if name not in reasons), reasons)


def telling(table: Table, names: Sequence[str], most: int, target: str | None = None) -> list[str]:
    """Up to `most` of these columns, in their order: those that go most with the target, or else that vary most."""
    if len(names) <= most:
        return list(names)
    frame = table.frame.iloc[:: 1 + len(table.frame) // 2000]
    numbers = frame[[name for name in names if table.kinds[name] == Kind.NUMBER]]
    values = pd.DataFrame(numbers.to_numpy(float, na_value=np.nan), index=frame.index, columns=numbers.columns)
    scores = values.var()
    if target and distinct(table)[target] <= MAX_CLASSES:
        scores = values.groupby(frame[target]).transform("mean").var() / scores
    elif target and table.kinds[target] == Kind.NUMBER:
        scores = (values - values.mean()).mul(frame[target] - frame[target].mean(), axis=0).mean() ** 2 / scores
    # Other kinds of column are few in a wide table, and describe its rows. They get up to half of the places.
    others = [name for name in names if table.kinds[name] != Kind.NUMBER]
    ranked = [*others[: most // 2], *scores.sort_values(ascending=False, kind="stable").index, *others[most // 2 :]]
    chosen = set(ranked[:most])
    return [name for name in names if name in chosen]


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
