"""Reading dates."""

import numpy as np
import pandas as pd
import pytest

from lib.data.cells import dates

MOMENTS = pd.Series(np.datetime64("1995-01-01") + np.random.default_rng(0).integers(0, 10**9, 80).astype("m8[s]"))


@pytest.mark.parametrize(
    ("form", "unit"),
    [
        ("%Y-%m-%d", "D"),
        ("%Y-%m-%d %H:%M:%S", "s"),
        ("%Y-%m-%dT%H:%M:%S+02:00", "s"),
        ("%Y/%m/%d %H:%M", "m"),
        ("%d/%m/%Y", "D"),
        ("%m/%d/%y %I:%M %p", "m"),
        ("%d.%m.%Y %H.%M.%S", "s"),
        ("%d %b %Y", "D"),
        ("%d-%b-%y", "D"),
        ("%A, %B %d, %Y %H:%M", "m"),
        ("%Y年%m月%d日", "D"),
        ("%Y-%m", "M"),
        ("%m/%Y", "M"),
        ("%b-%y", "M"),
    ],
)
def test_each_spelling_gives_the_moment_back(form, unit):
    found = dates.parse(pd.Series([*MOMENTS.dt.strftime(form), None, "soon"]))
    np.testing.assert_array_equal(found[:-2], MOMENTS.to_numpy().astype(f"M8[{unit}]"))
    assert np.isnat(found[-2:]).all()


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["03/04/2024", "13/04/2024"], "2024-04-03"),
        (["03/04/2024", "03/14/2024"], "2024-03-04"),
        (["01/02/2024", "01/03/2024"], "2024-02-01"),
        (["03.04.2024", "05.06.2024"], "2024-04-03"),
        (["03/04/2024", "05/06/2024"], "2024-03-04"),
        (["2024-02-30", "2024-02-28"], "NaT"),
        ([None, None], "NaT"),
    ],
)
def test_the_column_settles_the_order_of_day_and_month(cells, first):
    assert str(dates.parse(pd.Series(cells, dtype="str"))[0].astype("M8[D]")) == first
