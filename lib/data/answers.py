"""A table with the answers of a model beside its rows."""

from collections.abc import Mapping

import pandas as pd
from numpy.typing import ArrayLike

from lib.data.columns import unique_names
from lib.data.model import Table
from lib.i18n import Message, _


def with_columns(
    table: Table, added: Mapping[str, ArrayLike], skipped: Mapping[int, Message] | None = None
) -> pd.DataFrame:
    """The table as it was written, then the added columns, which are renamed where a name is taken.

    `added` has a value for each row but the `skipped` ones. Skipped rows and the file's unused lines keep their
    places, with the reason in a last column. With nothing added, this is the clean table.
    """
    frame = table.written.copy(deep=False)
    skipped = skipped or {}
    answered = frame.index.delete(list(skipped))
    for name, values in zip(unique_names(added, taken=frame.columns), added.values(), strict=True):
        # By position: a Series would be matched up by its index.
        frame[name] = pd.Series(values.array if isinstance(values, pd.Series) else values, index=answered)
    if not added or not (skipped or table.unused):
        return frame
    [why] = unique_names([_("no result because")], taken=frame.columns)
    frame[why] = pd.Series({row: str(reason) for row, reason in skipped.items()}, dtype="str")
    return _with_unused_lines(frame, table, why) if table.unused else frame


def _with_unused_lines(frame: pd.DataFrame, table: Table, why: str) -> pd.DataFrame:
    lines = pd.DataFrame(
        [(*line.cells, str(line.reason)) for line in table.unused],
        # Half a step before the row that follows it.
        index=[line.rows_above - 0.5 for line in table.unused],
        columns=[*table.written.columns, why],
        dtype="str",
    )
    return pd.concat([frame, lines.where(lines != "")]).sort_index(kind="stable", ignore_index=True)
