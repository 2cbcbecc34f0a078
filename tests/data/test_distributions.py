"""Counting a column's values."""

import numpy as np
import pandas as pd
import pytest

from lib.data.distributions import by_hour, commonest, histogram


def test_whole_numbers_get_equal_shares_of_the_bins():
    assert histogram(np.array([0, 1, 1, np.nan])).to_numpy().tolist() == [[-0.5, 0.5, 1], [0.5, 1.5, 2]]
    assert set(histogram(np.arange(60.0))["count"]) == {3}


@pytest.mark.parametrize("values", [[], [0.1, 0.1], [0.25, 0.5, 7.5], [-1e308, 1e308], [1e17, 1e17 + 16]])
def test_every_value_is_counted(values):
    assert histogram(np.array(values))["count"].sum() == len(values)


def test_hours_and_categories():
    assert by_hour(np.array([0.5, 23.9, 23, np.nan]))["count"].tolist() == [1, *[0] * 22, 2]
    assert commonest(pd.Series([*"abbccc", None]), 2).to_numpy().tolist() == [["c", 3], ["b", 2]]
