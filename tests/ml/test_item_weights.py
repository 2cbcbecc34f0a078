import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.metrics import ndcg_score

from lib import run
from lib.analysis.computing import Compute
from lib.analysis.recommender import takeaway
from lib.data import rating_samples
from lib.data.ratings import read_ratings
from lib.errors import UserError
from lib.ml.recommender import (
    advise,
    evaluation,
    fit,
    item_weights,
    parts,
    rating_matrix,
    recommend,
    recommend_all,
    similar_items,
)
from lib.ml.recommender.search import find_items
from tests.ml.test_recommender import long, random_ratings
from tests.ratings import purchases
from tests.shared import shared

TASTES = rating_samples.tastes()


@pytest.fixture
def small_limits(monkeypatch):
    """The sample then counts as having many users and many items."""
    for name, value in {"MOST_SOLVED": 100, "RELATED": 40, "GROUP": 20, "MOST_TARGETS": 80}.items():
        monkeypatch.setattr(item_weights, name, value)


@pytest.mark.parametrize("frame", [TASTES, TASTES[:1500]], ids=["more users", "more items"])
def test_scores_equal_those_of_scikit_learns_ridge(frame):
    model = fit(frame, method="items")
    wide = frame.pivot(index="user", columns="item", values="rating")
    likings = ((wide - model.matrix.neutral) / (5 - model.matrix.neutral)).clip(-0.5, 1).fillna(0)
    inputs = likings * wide.count() ** -0.1
    ridge = Ridge(model.weights.penalty, fit_intercept=False).fit(inputs, likings, wide.count(axis=1) ** -0.4)
    np.testing.assert_allclose(
        [advise(model, user).score for user in wide.index[:9]], ridge.predict(inputs[:9]), atol=1e-9
    )


@pytest.mark.parametrize("turned", [False, True])
def test_the_leave_one_out_error_equals_that_of_fitting_again(turned):
    data, penalty, expected = np.random.default_rng(0).normal(size=(6, 9)), 1.5, 0
    for user, item in np.ndindex(data.shape):
        inputs = np.delete(data, item, axis=1)
        ridge = Ridge(penalty, fit_intercept=False).fit(np.delete(inputs, user, axis=0), np.delete(data[:, item], user))
        expected += (ridge.predict(inputs[[user]])[0] - data[user, item]) ** 2
    data = data.T if turned else data
    values, vectors = np.linalg.eigh(data @ data.T)
    assert item_weights.leave_one_out_error(1 / (values + penalty), vectors, vectors.T @ data) == pytest.approx(
        expected
    )


def test_noise_gets_a_larger_penalty_than_tastes():
    noise = TASTES.assign(item=np.random.default_rng(0).permutation(TASTES["item"]))
    assert fit(noise, method="items").weights.penalty > 1.5 * fit(TASTES, method="items").weights.penalty


def check_lists(frame, model, n):
    everyone, counts = recommend_all(model, n), frame.groupby("user").size()
    assert everyone.merge(frame, on=["user", "item"]).empty
    for user in counts.index[:9]:
        top, listed = recommend(model, user, n), everyone[everyone["user"] == user]
        assert list(listed["item"]) == list(top["item"]) and list(listed["rank"]) == list(range(1, len(top) + 1))
        np.testing.assert_allclose(listed["score"], top["score"].where(~top["popular"]))
        if model.weights is None:
            continue
        advice = advise(model, user)
        others = np.sort(np.delete(advice.score, advice.person.items))[::-1][:n]
        assert len(top) == len(others)
        np.testing.assert_allclose(listed["score"].fillna(0), others.clip(0), atol=1e-9)
        for row in listed.dropna()[:2].itertuples():
            why = parts(advice, row.item)
            assert why["part"].sum() == pytest.approx(row.score)
            liked = why[(why["rating"] >= model.matrix.liked_from) & (why["part"] > 1e-9)]
            named = liked[liked["item"].isin(re.findall("“(.*?)”", row.reason))]
            np.testing.assert_allclose(named["part"], liked["part"][:2])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("method", ["items", "tuned"])
def test_everyones_lists_are_each_users_list_and_name_the_largest_parts(method, seed):
    frame = random_ratings(seed)
    check_lists(frame, fit(frame, method=method), n=1 + seed % 4)


def test_with_many_users_and_items_the_lists_are_sound_and_nearly_as_good(request):
    trial = evaluation.trial(TASTES)
    exact = evaluation.judge(trial, "items", "pearson").precision
    request.getfixturevalue("small_limits")
    model = fit(TASTES, method="items")
    assert not model.weights.exact and model.weights.factors[0].nnz <= 150 * 40
    check_lists(TASTES, model, 10)
    assert evaluation.judge(trial, "items", "pearson").precision > 0.9 * exact


def test_pairs_get_item_weights_and_a_list_is_filled_up_with_popular_items():
    baskets = {"Ann": ["tea"], "Ben": ["tea", "jam"], "Cai": ["oil"], "Dev": ["oil"], "Eva": ["egg"]}
    model = fit(pd.Series(baskets).explode().rename_axis("user").reset_index(name="item"))
    assert recommend_all(model, 2)[:2][["item", "reason"]].to_numpy().tolist() == [
        ["jam", "Because you chose “tea”"],
        ["oil", "Popular with others"],
    ]
    assert similar_items(model, "tea")[["item", "shared"]].to_numpy().tolist() == [["jam", 1]]
    with pytest.raises(UserError, match="no item"):
        similar_items(model, "ham")


@pytest.mark.parametrize("frame", [long({"a": {"p": 1}}), long({"a": {"p": 5}, "b": {"p": 1}})])
def test_nothing_left_gives_empty_lists(frame):
    assert recommend_all(fit(frame, method="items")).empty


def test_a_single_purchase_is_a_like_beside_large_counts():
    matrix = fit(purchases().set_axis(["user", "item", "rating", "date"], axis=1), is_log=True).matrix
    assert set(rating_matrix.likings_of(matrix, matrix.by_user).data) == {0.5, 0.75, 1}


def test_similar_films_are_of_one_genre():
    assert similar_items(fit(TASTES), "Red Orbit (sci-fi)", 5)["item"].str.contains("sci-fi").sum() >= 4


def test_batches_give_the_same_lists_and_slow_ones_are_refused(monkeypatch):
    monkeypatch.setattr(takeaway, "MOST_IN_BATCH", 70)
    model = fit(TASTES, method="items")
    pd.testing.assert_frame_equal(takeaway.everyones_lists(model, Compute()), recommend_all(model))
    monkeypatch.setattr(takeaway, "MOST_BATCHES", 1)
    with pytest.raises(UserError, match="too long"):
        takeaway.everyones_lists(fit(TASTES), Compute())


TITLES = [
    "Wallet",
    "WALL·E (2008)",
    "Misérables, Les (1998)",
    "Spider-Man (2002)",
    "Ocean's Eleven",
    "Søren",
    "千与千寻",
    "?!",
]


@pytest.mark.parametrize(
    ("words", "at"),
    [
        ("Wall-E", 1),
        ("Les Miserables", 2),
        ("Spiderman", 3),
        ("spider man", 3),
        ("Ocean’s", 4),
        ("SOREN", 5),
        ("千寻", 6),
        ("?", 7),
    ],
)
def test_search_ignores_accents_case_and_punctuation(words, at):
    matrix = rating_matrix.build(long({"a": dict.fromkeys(TITLES, 1), "b": {"Wallet": 1}}))
    assert find_items(matrix, words, 1) == [TITLES[at]]


def test_with_dates_each_users_latest_fifth_is_held_out():
    frame = pd.DataFrame({"user": list("aaaaaaaaaabbc"), "item": list("pqrstuvwxypqp")})
    times = np.array([9, 1, 2, 3, 8, 4, 5, 6, 7, np.nan, 2, 1, 5])
    assert list(evaluation.split(frame, times=times)[1].index) == [0, 4, 10]


def test_ndcg_and_its_interval_equal_those_of_scikit_learn_and_scipy():
    train, test = evaluation.split(TASTES[:3000])
    model, gains = fit(train, method="items"), []
    for user, liked in test[test["rating"] >= 4].groupby("user")["item"]:
        listed = list(recommend(model, user)["item"])
        items = listed + list(set(liked) - set(listed))
        gains.append(ndcg_score([np.isin(items, liked)], [-np.arange(len(items))], k=10))
    scores = evaluation.judge(evaluation.trial(TASTES[:3000]), "items", "pearson")
    assert scores.gains.mean() == pytest.approx(np.mean(gains))
    interval = stats.ttest_1samp(gains, 0).confidence_interval()
    assert evaluation.margin(scores.gains) == pytest.approx((interval.high - interval.low) / 2)


def test_no_method_wins_on_noise():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame({"user": rng.integers(60, size=900), "item": rng.integers(80, size=900)})
    assert "No method wins" in run("/recommender", noise).tabs["evaluate"].blocks()[0].text


def test_item_weights_on_movielens():
    frame = pd.read_csv(shared("ratings/ml-latest-small/ratings.csv"), usecols=range(3))
    trial = evaluation.trial(frame.set_axis(["user", "item", "rating"], axis=1))
    assert evaluation.judge(trial, "items", "pearson").precision > 1.85 * evaluation.judge_popular(trial).precision


def test_the_courses_file_opens_on_a_list_with_evidence():
    top = run("/recommender", read_ratings(shared("course/ratings.json").read_bytes(), "ratings.json")).rows
    assert len(top) > 1 and top["score"].min() > 0.01
