import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import optimize

from lib.data import rating_samples
from lib.errors import UserError
from lib.ml.recommender import (
    advise,
    evaluation,
    fit,
    neighbour_table,
    predict,
    rating_matrix,
    reasons,
    recommend,
    similarity,
)
from lib.ml.recommender.search import find_items
from tests.shared import shared

SETTINGS = [
    {"method": method, "similarity": name} for method in ("tuned", "textbook") for name in ("pearson", "euclidean")
]
every_setting = pytest.mark.parametrize("settings", SETTINGS, ids=lambda s: "-".join(s.values()))


def long(nested):
    rows = [(user, item, rating) for user, rated in nested.items() for item, rating in rated.items()]
    return pd.DataFrame(rows, columns=["user", "item", "rating"])


def random_ratings(seed):
    """Small and sparse, on a scale that holds 0 and negative ratings and tenths that floats cannot."""
    rng = np.random.default_rng(seed)
    scale = [np.arange(6), np.arange(-2, 3), np.array([0.1, 0.2, 0.7]), np.array([1])][seed % 4]
    n = rng.integers(1, 120)
    frame = pd.DataFrame({"user": rng.integers(9, size=n), "item": rng.integers(14, size=n)}).astype(str)
    return frame.assign(rating=rng.choice(scale, n).astype(float)).drop_duplicates(["user", "item"])


def pair_of(model, *users):
    return similarity.pair(model.matrix, *(rating_matrix.profile(model.matrix, user) for user in users))


BY_HAND = long(
    {
        "me": {"a": 1, "b": 2, "c": 3},
        "twin": {"a": 2, "b": 3, "c": 4, "x": 5, "y": 0},
        "cousin": {"a": 1, "b": 3, "c": 2, "x": 2},
        "opposite": {"a": 3, "b": 2, "c": 1, "z": 5},
        "stranger": {"z": 5},
    }
)


@pytest.fixture(scope="module")
def cookbook():
    return fit(long(json.loads(shared("course/ratings.json").read_text())), method="textbook")


@pytest.mark.parametrize(
    ("first", "second", "euclidean", "pearson"),
    [
        ("John Carson", "Michelle Peterson", 0.2943, 0.3961),
        ("John Carson", "Michael Henry", 0.3483, 0.9912),
        ("William Reynolds", "Michael Henry", 0.3874, -1),
    ],
)
def test_the_cookbooks_similarities(cookbook, first, second, euclidean, pearson):
    for name, expected in [("euclidean", euclidean), ("pearson", pearson)]:
        table = similarity.similarity_table(cookbook.matrix, [first, second], name)
        assert table["similarity"][1] == pytest.approx(expected, abs=5e-5)
        assert getattr(pair_of(cookbook, first, second), name) == pytest.approx(expected, abs=5e-5)


def test_the_cookbooks_list(cookbook):
    top = recommend(cookbook, "Michael Henry")
    assert list(top["item"]) == ["Jerry Maguire", "Inception", "Anger Management"]
    assert list(top["score"]) == pytest.approx([3.3478, 2.8325, 2.5310], abs=5e-5)
    assert list(top["plain_mean"]) == pytest.approx([3.3, 2.875, 2.375])


def test_a_pair_by_hand():
    pair = pair_of(fit(BY_HAND), "me", "cousin")
    assert (pair.squared_distance, pair.sxy, pair.sxx, pair.syy) == (2, 1, 2, 2)
    assert (pair.pearson, pair.euclidean) == pytest.approx((0.5, 1 / (1 + 2**0.5)))
    nothing = pair_of(fit(BY_HAND), "me", "stranger")
    assert (nothing.pearson, nothing.euclidean, len(nothing.items)) == (0, 0, 0)


def test_the_textbook_list_by_hand_where_zero_is_a_rating():
    model = fit(BY_HAND, method="textbook")
    top = recommend(model, "me")
    assert list(top["item"]) == ["x", "y"]
    assert list(top["score"]) == pytest.approx([(1 * 5 + 0.5 * 2) / 1.5, 0])
    assert list(top["plain_mean"]) == [3.5, 0]
    np.testing.assert_allclose(predict(model, ["me"] * 3, ["x", "z", "unheard of"]), [4, np.nan, np.nan])


@every_setting
def test_an_item_rated_zero_counts_as_seen_and_as_shared(settings):
    model = fit(long({"a": {"p": 0, "q": 5, "r": 3}, "b": {"p": 0, "q": 4, "r": 3, "s": 4}}), **settings)
    assert list(recommend(model, "a")["item"]) == ["s"]
    assert list(neighbour_table(advise(model, "a"))["overlap"]) == [3]


@every_setting
def test_a_user_who_rates_everything_four_gets_a_list_without_nan(settings):
    frame = pd.concat([BY_HAND, long({"flat": {"a": 4, "b": 4, "c": 4}})])
    top = recommend(fit(frame, **settings), "flat")
    assert len(top) and top.notna().all(axis=None)
    assert top["popular"].all() == (settings == {"method": "textbook", "similarity": "pearson"})


@every_setting
def test_two_shared_films_do_not_make_the_nearest_neighbour(settings):
    mine = dict(zip("abcdef", [5, 1, 4, 2, 5, 3], strict=True))
    frame = long({"me": mine, "lucky": {"a": 5, "b": 1, "x": 5}, "friend": mine | {"f": 4, "c": 3, "y": 4}})
    model = fit(frame, **settings)
    table = neighbour_table(advise(model, "me"))
    assert table[["user", "overlap"]].to_numpy().tolist() == [["friend", 6], ["lucky", 2]]
    assert table["similarity"][1] == 1
    # The textbook's list does fall for it, which is what the tuned method is there to show.
    assert recommend(model, "me")["item"][0] == {"tuned": "y", "textbook": "x"}[settings["method"]]


def test_a_number_and_its_text_are_one_id_and_the_last_repeat_counts():
    frame = pd.DataFrame({"user": [196, "196", 7], "item": [1, "1", 2], "rating": [2, 5, 3]})
    model = fit(frame)
    assert rating_matrix.profile(model.matrix, 196).ratings.tolist() == [5]
    assert predict(model, [196], [2]) == predict(model, ["196"], ["2"])


@every_setting
@pytest.mark.parametrize("user", ["nobody", {}, {"unheard of": 5}])
def test_without_neighbours_the_most_liked_items_are_listed_as_such(settings, user):
    top = recommend(fit(BY_HAND, **settings), user, n=1)
    assert top[["item", "score", "popular"]].to_numpy().tolist() == [["z", 2, True]]


@pytest.mark.parametrize("genre", ["sci-fi", "horror", "western"])
@pytest.mark.parametrize("name", similarity.SIMILARITIES)
def test_a_visitor_who_likes_three_films_of_a_genre_gets_that_genre(genre, name):
    model = fit(rating_samples.tastes(), similarity=name)
    liked = [item for item in find_items(model.matrix, "", 150) if genre in item][:3]
    top = recommend(model, dict.fromkeys(liked, 5), n=5)
    assert top["item"].str.contains(genre).sum() >= 4
    assert not set(liked) & set(top["item"])


@pytest.mark.parametrize("seed", range(16))
def test_similarities_equal_those_of_pandas(seed):
    frame = random_ratings(seed)
    wide, matrix = frame.pivot(index="item", columns="user", values="rating"), fit(frame).matrix
    pearson = similarity.similarity_table(matrix, list(wide), "pearson")
    np.testing.assert_allclose(pearson["similarity"], wide.corr().fillna(0).to_numpy().ravel(), atol=1e-9)
    distance = [((wide[a] - wide[b]) ** 2).sum(min_count=1) ** 0.5 for a in wide for b in wide]
    euclidean = similarity.similarity_table(matrix, list(wide), "euclidean")
    np.testing.assert_allclose(euclidean["similarity"], np.nan_to_num(1 / (1 + np.array(distance))))
    for name, table in [("pearson", pearson), ("euclidean", euclidean)]:
        at_once = [similarity.similarities(matrix, rating_matrix.profile(matrix, user), name) for user in wide]
        np.testing.assert_allclose(np.hstack(at_once), table[["similarity", "overlap"]].T, atol=1e-9)


@every_setting
@pytest.mark.parametrize("seed", range(8))
def test_lists_are_sound_and_their_reasons_add_up(settings, seed):
    frame = random_ratings(seed)
    model, shuffled = fit(frame, **settings), fit(frame.sample(frac=1, random_state=1), **settings)
    for user in frame["user"].unique()[:3]:
        advice, top = advise(model, user), recommend(model, user, n=3)
        pd.testing.assert_frame_equal(top, recommend(shuffled, user, n=3))
        assert top.notna().all(axis=None) and top["score"].round(9).is_monotonic_decreasing
        assert not set(top["item"]) & set(frame["item"][frame["user"] == user])
        for row in top[~top["popular"]].itertuples():
            why, start = reasons(advice, row.item), advice.near.start[model.matrix.items.get_loc(row.item)]
            assert len(why.merge(frame[frame["item"] == row.item], on=["user", "rating"])) == row.raters
            assert why["vote"].sum() == pytest.approx(row.score)
            if settings["method"] == "tuned":
                np.testing.assert_allclose(why["vote"], why["liking"] * why["weight"])
                np.testing.assert_allclose(why["pull"], why["surprise"] * why["rating_weight"], atol=1e-12)
            total = np.clip(start + why["pull"].sum(), frame["rating"].min(), frame["rating"].max())
            assert total == pytest.approx(row.predicted) == predict(model, [user], [row.item])[0]


def test_tuned_weights_equal_a_dense_bounded_regression():
    frame = rating_samples.tastes()
    advice = advise(fit(frame, n_neighbors=20), "001-sci-fi")
    near = neighbour_table(advice)
    wide = frame.pivot(index="item", columns="user", values="rating")
    likings, counts, n = (0.375 * wide - 0.875).fillna(0), wide.count(), near["overlap"].to_numpy()
    close = (1 + near["similarity"]) / 2 * n / (n + 5) * n / np.sqrt(counts[near["user"]].to_numpy())
    penalty = (likings**2).sum().mean() * close.mean() / close
    expected = optimize.lsq_linear(
        np.vstack([likings[near["user"]], np.diag(np.sqrt(penalty))]),
        np.r_[likings["001-sci-fi"], np.zeros(20)],
        bounds=(0, np.inf),
    )
    np.testing.assert_allclose(near["weight"], expected.x, atol=1e-5)


@pytest.mark.parametrize("name", similarity.SIMILARITIES)
def test_the_tuned_list_does_not_depend_on_the_rating_scale(name):
    frame = rating_samples.tastes()
    stars = recommend(fit(frame, similarity=name), "002-romance")
    percent = recommend(fit(frame.assign(rating=frame["rating"] * 25 - 25), similarity=name), "002-romance")
    assert list(stars["item"]) == list(percent["item"])
    np.testing.assert_allclose(stars["predicted"] * 25 - 25, percent["predicted"])


def test_one_mistyped_rating_barely_changes_the_list():
    frame = rating_samples.tastes()
    slip = pd.concat([frame, long({"slip": {frame["item"][0]: 45}})])
    clean, slipped = (recommend(fit(ratings), "002-romance")["item"] for ratings in (frame, slip))
    assert clean.isin(slipped).sum() >= 9


@pytest.mark.parametrize("values", [lambda stars: 1.0, lambda stars: 3.0**stars], ids=["purchases", "plays"])
def test_purchases_and_play_counts_beat_the_most_liked_list(values):
    frame = rating_samples.tastes()
    trial = evaluation.trial(frame.assign(rating=values(frame["rating"])))
    assert evaluation.judge(trial, "tuned", "pearson").precision > evaluation.judge_popular(trial).precision


def test_the_tuned_method_predicts_for_unknown_users_and_items():
    model = pickle.loads(pickle.dumps(fit(BY_HAND)))
    unknown, good_film = predict(model, ["nobody", "nobody"], ["unheard of", "z"])
    assert unknown == pytest.approx(BY_HAND["rating"].mean())
    assert unknown < good_film < 5


@pytest.mark.parametrize("settings", [{"method": "best"}, {"similarity": "cosine"}, {"n_neighbors": 0}])
def test_unknown_settings_are_refused(settings):
    with pytest.raises(UserError, match="must be"):
        fit(BY_HAND, **settings)


def test_too_few_ratings_are_refused():
    with pytest.raises(UserError, match="no ratings"):
        fit(BY_HAND.assign(rating=np.nan))
    with pytest.raises(UserError, match="at least 10"):
        evaluation.trial(BY_HAND[:9])


@pytest.mark.parametrize("method", ["tuned", "textbook"])
def test_held_out_scores_equal_those_from_the_public_functions(method):
    frame = rating_samples.tastes()[:1500]
    train, test = evaluation.split(frame, seed=2)
    assert (len(train), len(test)) == (1200, 300)
    model = fit(train, method=method)
    predicted = np.nan_to_num(predict(model, test["user"], test["item"]), nan=train["rating"].mean())
    liked = test[test["rating"] >= 4].groupby("user")["item"]
    hits = [recommend(model, user)["item"].isin(items).sum() for user, items in liked]
    scores = evaluation.judge(evaluation.trial(frame, seed=2), method, "pearson")
    assert scores.rmse == pytest.approx(np.sqrt(np.mean((predicted - test["rating"]) ** 2)))
    assert scores.precision == pytest.approx(np.mean(hits) / 10)


def test_baselines_by_hand():
    train = rating_matrix.build(long({"a": {"p": 5, "q": 1}, "b": {"p": 4, "r": 2}}))
    test = pd.DataFrame({"user": ["a", "b"], "column": [2, -1], "rating": [4.0, 3.0]})
    trial = evaluation.Trial(train, test, 2)
    assert evaluation.judge_popular(trial) == evaluation.Scores(2**0.5, 0.1, 0.5, 2 / 3)
    assert evaluation.judge_mean(trial).rmse == 0.5**0.5


def test_many_users_are_judged_on_a_sample(monkeypatch):
    monkeypatch.setattr(evaluation, "MAX_USERS", 25)
    trial = evaluation.trial(rating_samples.tastes())
    assert trial.test["user"].nunique() == 25 < trial.n_users


def test_the_defaults_beat_the_baselines_on_taste_groups():
    trial = evaluation.trial(rating_samples.tastes())
    tuned, popular = evaluation.judge(trial, "tuned", "pearson"), evaluation.judge_popular(trial)
    assert tuned.precision > 1.45 * popular.precision
    assert tuned.rmse < 0.9 * popular.rmse


def test_the_defaults_beat_the_most_liked_list_on_movielens():
    frame = pd.read_csv(shared("ratings/ml-latest-small/ratings.csv"), usecols=range(3))
    trial = evaluation.trial(frame.set_axis(["user", "item", "rating"], axis=1))
    tuned = evaluation.judge(trial, "tuned", "pearson")
    assert tuned.precision > 1.75 * evaluation.judge_popular(trial).precision
    assert tuned.rmse < 0.86
