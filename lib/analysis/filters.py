"""A simple filter that is picked from lists: a column, a comparison and a value."""

import numpy as np

from lib.data.cells.text import to_text
from lib.data.model import Table
from lib.data.shaping import functions
from lib.data.shaping.parsing import LONGEST_NAME, spelled_name, spelled_text
from lib.data.shaping.values import Type, of_column
from lib.formats import rounded
from lib.i18n import N_

MOST_LABELS, MOST_NUMBERS = 1000, 40
# Each is a formula with places for the column and the value.
EQUALITY = {"{} == {}": N_("is"), "{} != {}": N_("is not")}
ORDER = {
    "{} < {}": N_("is below"),
    "{} <= {}": N_("is at most"),
    "{} > {}": N_("is above"),
    "{} >= {}": N_("is at least"),
}
GAPS = {"not is_missing({})": N_("is filled in"), "is_missing({})": N_("is missing")}


def choices(table: Table, name: str) -> tuple[dict[str, str], dict[str, str]]:
    """The comparisons and the values on offer for a column: the label of each, by its spelling in a formula."""
    column = of_column(table, name)
    known = column.data.dropna()
    if column.type is Type.TEXT:
        labels = sorted(label for label in known.value_counts().index[:MOST_LABELS] if len(label) <= LONGEST_NAME)
        return EQUALITY | GAPS, {spelled_text(label): label for label in labels}
    is_few = known.nunique() <= MOST_NUMBERS
    values = known if is_few else known.quantile(np.linspace(0, 1, 21), interpolation="nearest")
    comparisons = (EQUALITY | ORDER if is_few else ORDER | EQUALITY) | GAPS
    if column.type is Type.DATE:
        days = np.datetime_as_string(functions.as_dates(values.drop_duplicates().sort_values()).to_numpy(), "D")
        return comparisons, {spelled_text(day): day for day in map(str, days)}
    numbers = sorted({float(value) if is_few else rounded(value) for value in values})
    return comparisons, {text: text for text in map(to_text, numbers)}


def condition(name: str, comparison: str, value: str) -> str:
    return comparison.format(spelled_name(name), value)
