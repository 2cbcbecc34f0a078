"""A saved model's steps, done to new rows. No row is dropped: those that a filter would not keep are marked."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from lib.data.model import Table
from lib.data.shaping.assembling import assembled, renamed
from lib.data.shaping.evaluating import Scope
from lib.data.shaping.formulas import Problems, derived, passing
from lib.data.shaping.parsing import parse
from lib.data.shaping.steps import Shaping
from lib.data.shaping.values import Type, Value

OUTSIDE = "outside the filter"


def repeated(table: Table, known: Table, found: Mapping[str, str], shaping: Shaping) -> Table:
    """`known` holds the table's columns that the model knows, under its names. `found` gives the table's for those.

    A step is passed over if the table lacks its columns, as it may lack the target.
    """
    scope, problems = Scope(known), Problems()
    for formula in shaping.derive:
        if all(name in scope for name in formula.reads):
            derived(scope, (formula,), problems)
    if problems:
        raise next(iter(problems.values()))
    failed = pd.Series(pd.NA, index=table.frame.index, dtype="string")
    for formula in reversed(shaping.where):
        if all(name in scope for name in parse(formula.text).columns):
            failed = failed.where(passing(scope, formula)[0], formula.text)
    marks = {OUTSIDE: Value(Type.TEXT, failed, "")} if failed.count() or OUTSIDE in table.kinds else {}
    if OUTSIDE in table.kinds:  # These are the marks of an earlier run.
        table = replace(table, written=table.written.assign(**{OUTSIDE: failed.astype("str")}))
    table = assembled(Scope(table, scope.made | marks), None, shaping)
    names = {found.get(old, old): new for old, new in shaping.new_names.items() if new not in table.kinds}
    return renamed(table, names)
