"""How often drift is reported where there is none, and how often a shift is named.

python -m tests.benchmarks.drift [TRIALS]
"""

import sys

import numpy as np
import pandas as pd

from lib import read_table
from lib.data import roles
from lib.ml import preparation
from lib.ml.saved import drift
from tests.shared import SHARED

MOST_ALARMS, LEAST_NAMED = 1 / 15, 19 / 20


def made_table(rows):
    """Columns of the kinds on which tests for drift tend to fail."""
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "normal": rng.normal(size=rows),
            "long tail": rng.lognormal(0, 1.5, rows),
            "both tails": rng.standard_t(3, rows),
            "mostly zero": rng.exponential(size=rows) * (rng.random(rows) < 0.1),
            "count": rng.poisson(2, rows).astype(float),
            "rare flag": (rng.random(rows) < 0.01).astype(float),
            "gaps": np.where(rng.random(rows) < 0.2, np.nan, rng.uniform(size=rows)),
            "many labels": rng.zipf(1.3, rows).astype(str),
            "even labels": rng.integers(60, size=rows).astype(str),
        }
    )


def _samples(table, training_rows, rows, trials):
    """For each trial: a new training table's description, and a batch of other rows."""
    rng = np.random.default_rng(rows)
    for _ in range(trials):
        drawn = table.iloc[rng.choice(len(table), training_rows + rows, replace=False)]
        yield {name: drift.describe(values) for name, values in drawn[:training_rows].items()}, drawn[training_rows:]


def false_alarms(table, training_rows, rows, trials):
    return np.mean([bool(drift.drifted(*pair)) for pair in _samples(table, training_rows, rows, trials)])


def shifts_named(table, training_rows, trials):
    """The number columns take turns to move by half a standard deviation, up and then down."""
    numbers, named = list(table.select_dtypes(float)), []
    for trial, (training, batch) in enumerate(_samples(table, training_rows, 500, trials)):
        turn, place = divmod(trial, len(numbers))
        name = numbers[place]
        shifted = batch[name] + (-1) ** turn * table[name].std() / 2
        named.append(name in drift.drifted(training, batch.assign(**{name: shifted})))
    return np.mean(named)


def _real(name):
    table = read_table((SHARED / "tables" / name).read_bytes(), name)
    return preparation.inputs(table.frame, preparation.feature_kinds(table, roles.features(table).default))


def main(trials=60):
    cases = [("made", made_table(50_000), 200), ("made", made_table(50_000), 5000)]
    if SHARED.exists():
        cases += [(name, _real(name), 2000) for name in ("Telco-Customer-Churn.csv", "california_housing.csv")]
    met = True
    for name, table, size in cases:
        alarms = [false_alarms(table, size, rows, trials) for rows in (50, 500, 5000)]
        named = shifts_named(table, size, trials)
        print(f"{name}, {size} training rows: alarms", *(f"{one:.1%}" for one in alarms), f"named {named:.1%}")
        met &= max(alarms) <= MOST_ALARMS and named >= LEAST_NAMED
    return met


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
