"""The samples in Chinese."""

import re

import pytest

from lib import run
from lib.data import samples, weekdays
from lib.data.model import Kind
from lib.i18n import in_language

WITH_WORDS = ["entrance", "entrance_events", "stadium", "visits"]


@pytest.mark.parametrize("name", WITH_WORDS)
def test_categories_are_translated_and_sort_as_in_english(name):
    table = samples.load(name)
    shown, english = in_language("zh", samples.translated, table)
    for column in [column for column, kind in shown.kinds.items() if kind == Kind.CATEGORY]:
        values, originals = sorted(set(shown.frame[column])), sorted(set(table.frame[english[column]]))
        assert not re.search("[a-z]", "".join(values))
        assert [english[value] for value in weekdays.in_order(values)] == weekdays.in_order(originals)


@pytest.mark.parametrize("link", ["svm?data=entrance_events", "svr?data=stadium&categories=ordinal"])
def test_a_link_gives_the_same_scores_in_both_languages(link):
    assert run(f"{link}&lang=zh").scores == pytest.approx(run(link).scores)


def test_a_page_shows_the_translated_values():
    assert set(run("/table?data=visits&lang=zh").rows["是否康复"]) == {"是", "否"}


def test_only_weekdays_are_put_in_the_order_of_the_week():
    assert weekdays.in_order(["Fri", "mon", "Sunday"]) == ["mon", "Fri", "Sunday"]
    assert weekdays.in_order(["星期三", "星期二", "星期日", "星期一"]) == ["星期一", "星期二", "星期三", "星期日"]
    assert weekdays.in_order(["Sun", "Mon", "Rain"]) == ["Sun", "Mon", "Rain"]
