"""A saved model's steps, done to new rows. No row is dropped: those that a filter would not keep are marked."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from lib.data.edits import renamed, with_rows
from lib.data.model import Table
from lib.data.shaping.evaluating import Scope
from lib.data.shaping.formulas import Problems, derived, derived_on_log, passing, with_made
from lib.data.shaping.parsing import parse
from lib.data.shaping.steps import Formula, Shaping
from lib.data.shaping.values import Type, Value
from lib.data.summaries.summary import Summary, id_numbers, summarise

OUTSIDE = "outside the filter"
# These ways of summarising give 0 for no lines. The others give nothing.
TOTALS = ("count", "orders", "spend", "sum", "distinct")


def summarised(log: Table, summary: Summary, shaping: Shaping) -> tuple[Table, pd.Series | None]:
    """Summarise the lines that the filters keep. An id without any keeps its row, and the series names its filter."""
    log = derived_on_log(log, shaping.derive)[0]
    everyone, filters = summarise(log, summary), shaping.part(on_log=True).where
    if not filters or not (failed := _failed(Scope(log), filters)).count():
        return everyone, None
    ids, kept = id_numbers(log, summary.by, tuple(summary.nobody)), failed.isna().to_numpy()
    present = pd.unique(ids[kept & (ids >= 0)])
    rows = summarise(with_rows(log, kept), summary) if len(present) else everyone
    gone, made = ~everyone.frame.index.isin(present), {}
    for name, one in summary.within(log.kinds).made.items():
        values = rows.frame[name].iloc[: len(present)].set_axis(present)
        made[name] = values.reindex(everyone.frame.index, fill_value=0 if one.how in TOTALS else np.nan)
    parts = {part: getattr(everyone, part).assign(**made) for part in ("frame", "written")}
    return replace(rows, **parts), failed.groupby(ids).first().reindex(everyone.frame.index).where(gone)


def _failed(scope: Scope, filters: tuple[Formula, ...]) -> pd.Series:
    """For each row, the first filter that would not keep it."""
    failed = pd.Series(pd.NA, index=scope.table.frame.index, dtype="string")
    for formula in reversed(filters):
        if all(name in scope for name in parse(formula.text).columns):
            failed = failed.where(passing(scope, formula)[0], formula.text)
    return failed


def repeated(table: Table, known: Table, found: Mapping[str, str], shaping: Shaping, marked: pd.Series | None) -> Table:
    """`known` holds the table's columns that the model knows, under its names. `found` gives the table's for those.

    A step is passed over if the table lacks its columns, as it may lack the target. `marked` is from `summarised`.
    """
    scope, problems = Scope(known), Problems()
    for formula in shaping.derive:
        if all(name in scope for name in formula.reads):
            derived(scope, (formula,), problems)
    if problems:
        raise next(iter(problems.values()))
    failed = _failed(scope, shaping.where)
    failed = failed if marked is None else marked.fillna(failed)
    marks = {OUTSIDE: Value(Type.TEXT, failed, "")} if failed.count() or OUTSIDE in table.kinds else {}
    if OUTSIDE in table.kinds:  # These are the marks of an earlier run.
        table = replace(table, written=table.written.assign(**{OUTSIDE: failed.astype("str")}))
    table = with_made(table, scope.made | marks, shaping)
    names = {found.get(old, old): new for old, new in shaping.new_names.items() if new not in table.kinds}
    return renamed(table, names)
