"""A table whose only feature is a date."""

import numpy as np
import pandas as pd
import pytest

from lib import load_model, read_table, run, save_model


@pytest.fixture(scope="module")
def fitted():
    dates = pd.date_range("2020-01-01", periods=1100)
    sales = 100 + 30 * (dates.day_of_week >= 5) + 20 * np.sin(2 * np.pi * dates.day_of_year / 365)
    return run("/svr?split=random", pd.DataFrame({"date": dates.strftime("%d/%m/%Y"), "sales": sales}))


def test_the_week_and_the_seasons_are_learnt(fitted):
    assert fitted.scores["r2"] > 0.95


def test_a_new_date_is_read_day_first_as_the_training_dates_were(fitted):
    """3 April 2022 was a Sunday, near the year's peak. 4 March was a Friday, which would give 118."""
    model = load_model(save_model(fitted))
    for new in (pd.DataFrame({"date": ["03/04/2022"]}), read_table(b"date\n03/04/2022\n04/04/2022\n", "new.csv")):
        assert model.apply(new)["predicted"][0] == pytest.approx(150, abs=4)
