import math

import pytest

from lib import run
from lib.analysis.result import Score
from lib.formats import formatted, significant
from lib.i18n import _


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.2231326, "0.223"), (1.0, "1.000"), (4.4603, "4.46"), (-13.21, "-13.2"), (2015.0, "2,015"), (-1e-9, "0.000")],
)
def test_a_cell_has_about_three_digits_and_keeps_whole_numbers(value, text):
    assert formatted(value) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [(13210.489, "13,200"), (211704.357, "212,000"), (0.00041234, "0.000412"), (9.996, "10.0"), (math.nan, "–")],
)
def test_an_amount_has_three_significant_digits(value, text):
    assert Score("mae", "MAE", value).as_amount().text == significant(value) == text


def test_no_sentence_shows_a_negative_zero():
    assert _("{share:.0%}, {score:,.3f}", share=-0.001, score=-1e-9) == "0%, 0.000"


def test_guessing_the_mean_is_a_score_but_no_headline():
    result = run("/svr")
    assert [score.id for score in result.headline] == ["r2", "mae", "baseline_mae"]
    assert result.scores["baseline_r2"] == pytest.approx(0, abs=0.01)
