import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lib.ml.saved import drift
from tests.benchmarks.drift import false_alarms, made_table, shifts_named


@pytest.mark.parametrize("rows", [50, 500, 5000])
def test_batches_without_drift_seldom_raise_an_alarm(rows):
    assert false_alarms(made_table(20_000), 400, rows, trials=30) <= 1 / 15


def test_half_a_standard_deviation_is_named():
    assert shifts_named(made_table(20_000), 1000, trials=40) >= 0.95


def test_the_test_of_a_shift_is_mann_and_whitneys():
    counts = np.array([[10, 30, 25, 5], [4, 11, 20, 9]])
    then, now = (np.repeat(np.arange(4), row) for row in counts)
    expected = stats.mannwhitneyu(then, now, use_continuity=False).pvalue
    assert drift._chance_of_shift(counts) == pytest.approx(expected)


def test_two_labels_get_a_g_test():
    change = drift.change(drift.describe(pd.Series(["a"] * 70 + ["b"] * 30)), pd.Series(["a"] * 20 + ["b"] * 30))
    expected = stats.chi2_contingency([[70, 30], [20, 30]], lambda_="log-likelihood").pvalue
    assert (change.size, change.chance) == pytest.approx((0.3, 2 * expected))


def test_gaps_new_labels_and_spread_are_found_worst_first():
    rng = np.random.default_rng(0)

    def table():
        numbers = {name: rng.normal(size=600) for name in ("same", "gaps", "spread")}
        return pd.DataFrame({**numbers, "label": rng.choice(["a", "b"], 600)})

    training, batch = {name: drift.describe(values) for name, values in table().items()}, table()
    batch.loc[:29, "gaps"], batch.loc[:299, "label"] = np.nan, "c"
    batch["spread"] *= 2
    assert list(drift.drifted(training, batch)) == ["label", "spread", "gaps"]
