"""Which columns serve as features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.data.model import Kind, Table
from lib.data.roles.clues import class_columns
from lib.data.roles.evidence import distinct
from lib.data.roles.groups import MAX_CLASSES, ORDER_NAME, identifiers
from lib.data.roles.targets import default_class


@dataclass(frozen=True)
class Features:
    """The columns that can serve as features."""

    options: tuple[str, ...]  # all that the user may choose
    default: tuple[str, ...]  # those chosen at first
    reasons: dict[str, str]  # why the rest are left out: "identifier", "date", "constant", "copy", "class", "future"


def features(table: Table, target: str | None = None, *, clustering: bool = False) -> Features:
    """Every column but the target. For `clustering`, columns of classes are left out by default too."""
    counts, reasons, naming = distinct(table), {}, set(identifiers(table))
    has_orders = "orders" in (*counts, *table.made.values())
    for name, kind in table.kinds.items():
        plain = table.id_of(name)
        if name in table.outcomes:
            reasons[name] = "future"
        elif name in naming:
            reasons[name] = "identifier"
        elif counts[name] < 2:
            reasons[name] = "constant"
        elif kind == Kind.DATE:
            reasons[name] = "date"
        elif has_orders and plain.endswith(" (distinct)") and ORDER_NAME.search(plain.lower()):
            reasons[name] = "copy"  # A summary's count of order numbers, with those of returns.
    reasons.pop(target or "", None)
    if clustering:
        reasons |= dict.fromkeys(_classes_among(table, [n for n in table.kinds if n not in reasons]), "class")
    options = tuple(name for name in table.kinds if name != target and counts[name] > 0 and name not in table.outcomes)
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
    if main and main in usable and len(usable) > (2 if main in numbers and len(classes) > 1 else 1):
        found.add(main)
    return found
