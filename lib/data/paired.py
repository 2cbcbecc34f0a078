"""A table with a second file that holds its test rows."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import pandas as pd

from lib.data.cells.labels import respelled
from lib.data.columns import digest, with_kinds
from lib.data.model import Kind, Table
from lib.data.tables import matching
from lib.errors import UserError


@dataclass(frozen=True, eq=False)
class Paired(Table):
    """To anything but `split=file`, this is the first table."""

    own: Table  # the rows to learn from
    test: Table  # the rows to test on


def with_test_rows(own: Table, test: Table) -> Paired:
    """The data for a link with `split=file`."""
    parts = {field.name: getattr(own, field.name) for field in fields(Table)}
    return replace(Paired(**parts, own=own, test=test), digest=digest(own.digest, test.digest))


def joined(own: Table, test: Table, needed: Sequence[str]) -> Table:
    """The first table's rows, then the second's. Columns are found by name, in any order and letter case."""
    found = matching(own.kinds, test.kinds)
    if missing := [name for name in needed if name not in found]:
        raise UserError(
            "The test file lacks columns that the model needs: {names}. To predict rows that have no target, "
            "use the Predict tab.",
            names=", ".join(missing[:10]),
        )
    test = with_kinds(test, {found[name]: own.kinds[name] for name in needed})
    rows = test.frame.copy(deep=False)
    for name in needed:
        if own.kinds[name] is Kind.CATEGORY:
            rows[found[name]] = respelled(rows[found[name]], own.frame[name].dropna().unique())

    def stacked(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([first, second[list(found.values())].set_axis(list(found), axis=1)], ignore_index=True)

    frame, written = stacked(own.frame, rows), stacked(own.written, test.written)
    numbering = own.numbering.followed_by(test.numbering, len(own.frame), len(test.frame))
    return replace(own, frame=frame, written=written, numbering=numbering, digest=digest(own.digest, test.digest))
