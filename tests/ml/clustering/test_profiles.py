import numpy as np
import pytest

from lib.data.model import Kind
from lib.ml.clustering import inspection, profiles, rules, tails
from tests.ml.made import points_of, table_of


def test_lines_by_hand():
    table = table_of(
        flat=[1.0, 2, 3, 1, 2, 3],
        spend=[1.0, 2, 6, 10, 20, 3000],
        age=[20.0, np.nan, 40, 30, 50, 70],
        shop=list("aaabba"),
        time=["23:00", "01:00", "00:00"] + ["12:00"] * 3,
    )
    found = profiles.describe(table, table.kinds, np.array([0, 0, 0, 1, 1, 1]))
    lines = {line.column: line for line in found}
    assert [line.column for line in found] == ["time", "spend", "shop", "age", "flat"]
    assert (lines["spend"].statistic, lines["spend"].numbers.tolist()) == ("median", [2, 20, 8])
    assert (lines["age"].statistic, lines["age"].numbers.tolist()) == ("mean", [30, 50, 42])
    assert (lines["shop"].value, lines["shop"].numbers.tolist()) == ("b", pytest.approx([0, 2 / 3, 1 / 3]))
    assert (lines["time"].numbers[:2].round(6) % 24).tolist() == [0, 12]
    assert lines["spend"].leanings == pytest.approx(np.array([-1.5, 1.5]) / np.arange(6).std())


def test_of_a_wide_table_the_telling_columns_are_described():
    X, labels = np.random.default_rng(0).normal(size=(300, 40)), np.arange(40) % 2
    X[217] += 5 * labels
    table = table_of(**{f"g{number}": column for number, column in enumerate(X)})
    found = profiles.describe(table, table.kinds, labels)
    assert (len(found), found[0].column) == (profiles.MOST_COLUMNS, "g217")


def test_shares_of_a_total_count_noise_in_the_whole():
    table, labels = table_of(a=[10.0, 20, np.nan, 30], b=[0.0, 10, 20, 10], loss=[-1.0] * 4), np.array([0, 0, 1, -1])
    assert profiles.shares_of_total(table, ["a", "b"], labels).tolist() == [0.4, 0.2]
    assert profiles.shares_of_total(table, ["loss"], labels) is None


def test_a_planted_rule_is_found():
    rng = np.random.default_rng(0)
    age, city = rng.integers(18, 80, 600).astype(float), rng.choice(["Oslo", "Rome", "Lima"], 600)
    table = table_of(age=age, city=city, other=rng.normal(size=600))
    rule = rules.find(table, table.kinds, ((age > 40) & (city == "Rome")).astype(int))[1]
    assert set(rule.conditions) == {
        rules.Condition("age", Kind.NUMBER, 40),
        rules.Condition("city", Kind.CATEGORY, "Rome"),
    }
    assert (rule.coverage, rule.precision) == (1, 1)


@pytest.mark.parametrize("seed", range(5))
def test_a_rule_fits_as_it_says(seed):
    rng = np.random.default_rng(seed)
    X = 1e9 * (seed % 2) + rng.normal(size=(200, 3))
    labels = (X[:, 0] > X[:, 1]).astype(int)
    X[rng.random(X.shape) < 0.1] = np.nan
    table = table_of(**dict(zip("abc", X.T, strict=True)))
    for cluster, rule in enumerate(rules.find(table, table.kinds, labels)):
        query = " and ".join(f"{one.column} {'>' if one.holds else '<='} {one.value!r}" for one in rule.conditions)
        matched = labels[table.frame.query(query).index] == cluster
        assert (rule.precision, rule.coverage) == (matched.mean(), matched.sum() / (labels == cluster).sum())
        assert rule.precision > 0.6


def test_typical_members_by_hand():
    points, labels = points_of([0, 4, 5, 7, 20, 100]), np.array([0, 0, 0, 0, 0, 1])
    assert [rows.tolist() for rows in inspection.typical_members(points, labels, 2)] == [[2, 1, 3], [5]]


@pytest.mark.parametrize("seed", range(5))
def test_spending_has_long_tails_and_a_small_far_group_has_not(seed):
    rng = np.random.default_rng(seed)
    far = rng.normal(20, 1, 400) + 60 * (np.arange(400) < 20)
    table = table_of(spend=rng.lognormal(6, 1.2, 400), age=rng.normal(40, 9, 400), far=far)
    assert tails.decide(table, ["spend", "age"])
    assert not tails.decide(table, ["far", "age"])
