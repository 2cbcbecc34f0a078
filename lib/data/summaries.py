"""One row per customer: a log summarised by an identifier that repeats."""

from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lib.data import roles
from lib.data.cells import dates
from lib.data.columns import Column, digest, table_parts, unique_names
from lib.data.model import Kind, Table
from lib.data.periods import Period
from lib.errors import UserError

# A few ids that come twice are slips, not a log.
ROWS_PER_ID = 1.5
FEWEST_IDS = 5


@dataclass(frozen=True)
class Summary:
    """What is made of each column. These are names alone, so that it can be saved and repeated on another file."""

    by: str  # the identifier
    dates: tuple[str, ...] = ()  # give "days since last …"
    amounts: tuple[str, ...] = ()  # give "… (sum)" and "… (mean)"
    categories: tuple[str, ...] = ()  # give "… (commonest)"
    identifiers: tuple[str, ...] = ()  # others that repeat, such as an order's number, give "… (distinct)"
    fixed: tuple[str, ...] = ()  # never change within one id, as a birth year does not, and are kept as they are

    @property
    def columns(self) -> tuple[str, ...]:
        """All that it reads."""
        return (self.by, *self.dates, *self.amounts, *self.categories, *self.identifiers, *self.fixed)

    def within(self, names: Container[str]) -> Self:
        """The summary without the columns that are not among these."""
        lists = {part: columns for part, columns in vars(self).items() if part != "by"}
        kept: dict[str, Any] = {
            part: tuple(name for name in columns if name in names) for part, columns in lists.items()
        }
        return replace(self, **kept)


def repeating(table: Table) -> list[str]:
    """The columns worth summarising by. Those that name a person come first."""
    return [name for name in roles.identifiers(table) if _repeats(table, name)]


def _repeats(table: Table, name: str) -> bool:
    count = table.frame[name].count()
    return 2 * count >= len(table.frame) and FEWEST_IDS <= roles.distinct(table)[name] <= count / ROWS_PER_ID


def plan(table: Table, by: str) -> Summary:
    """The summary that suits this table. Times of day and the ids of single rows have no part in it."""
    ids = _ids(table, by)
    rows = table.frame[ids >= 0] if ids.min() < 0 else table.frame
    ids = ids[ids >= 0]
    others = [name for name in table.kinds if name != by]
    fixed = [name for name in others if table.kinds[name] is not Kind.DATE and _is_fixed(rows[name], ids)]

    def varying(kind: Kind) -> tuple[str, ...]:
        return tuple(name for name in others if table.kinds[name] is kind and name not in fixed)

    identifiers = tuple(name for name in varying(Kind.IDENTIFIER) if not rows[name].is_unique)
    return Summary(by, varying(Kind.DATE), varying(Kind.NUMBER), varying(Kind.CATEGORY), identifiers, tuple(fixed))


def summarise(table: Table, summary: Summary) -> Table:
    """A row for each id, in the order of their first rows. Rows without an id are left out.

    Days are counted back from the latest date of the whole column. The new columns' names are never translated.
    Other columns than the identifier may be absent, as the target is from next month's log.
    """
    if summary.by not in table.kinds:
        raise UserError("The table has no column “{column}”.", column=summary.by)
    summary = summary.within(table.kinds)
    ids = _ids(table, summary.by)
    if ids.max() < 0:
        raise UserError("“{column}” has no values to summarise by.", column=summary.by)
    groups = pd.Categorical.from_codes(ids, range(ids.max() + 1))

    def grouped(values: pd.Series) -> "pd.api.typing.SeriesGroupBy":
        return values.groupby(groups, observed=False)

    def first(name: str, kind: Kind) -> Column:
        rows = grouped(pd.Series(table.frame.index).where(table.frame[name].notna())).first()
        parts = (frame[name].reindex(rows).reset_index(drop=True) for frame in (table.frame, table.written))
        return Column(kind, *parts)

    made = [("count", grouped(table.frame[summary.by]).size())]
    dated = {name: pd.Series(dates.parse(table.frame[name]).astype("datetime64[D]")) for name in summary.dates}
    for name, days in dated.items():
        made.append((f"days since last {name}", (days.max() - grouped(days).max()).dt.days))
    for name in summary.amounts:
        amounts = grouped(table.frame[name])
        made += [(f"{name} (sum)", amounts.sum(min_count=1)), (f"{name} (mean)", amounts.mean())]
    made += [(f"{name} (distinct)", grouped(table.frame[name]).nunique()) for name in summary.identifiers]
    made += [(f"{name} (commonest)", _commonest(table.frame[name], ids)) for name in summary.categories]

    columns = {summary.by: first(summary.by, Kind.IDENTIFIER)}
    names = unique_names((name for name, _values in made), taken=[summary.by, *summary.fixed])
    for name, (_name, values) in zip(names, made, strict=True):
        values = values.reset_index(drop=True)
        columns[name] = Column(Kind.NUMBER if values.dtype.kind in "iuf" else Kind.CATEGORY, values, values)
    columns |= {name: first(name, table.kinds[name]) for name in summary.fixed}
    target = table.declared_target if table.declared_target in summary.fixed else None
    stamp, period = digest(table.digest, summary), Period.of(dated.values())
    return Table(table.name, *table_parts(columns), stamp, declared_target=target, period=period)


def _ids(table: Table, by: str) -> np.ndarray:
    """A number from 0 for each row's id, and -1 where it has none. As written, 007 and 7 are two ids."""
    written = table.kinds[by] is Kind.IDENTIFIER
    return pd.factorize(table.written[by].where(table.frame[by].notna()) if written else table.frame[by])[0]


def _is_fixed(values: pd.Series, ids: np.ndarray) -> bool:
    # The first rows usually settle it.
    return all(values[part].groupby(ids[part]).nunique().max() <= 1 for part in (slice(5000), slice(None)))


def _commonest(values: pd.Series, ids: np.ndarray) -> pd.Series:
    """Each id's commonest label. A tie goes to the first in the alphabet, whatever the order of the rows."""
    codes, labels = pd.factorize(values, sort=True)
    present = (ids >= 0) & (codes >= 0)
    pairs, counts = np.unique(ids[present] * len(labels) + codes[present], return_counts=True)
    owners, choices = np.divmod(pairs[np.argsort(-counts, kind="stable")], len(labels))
    owners, best = np.unique(owners, return_index=True)
    return pd.Series(labels[choices[best]], index=owners, dtype="str").reindex(range(ids.max() + 1))
