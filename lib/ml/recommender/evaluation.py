"""Judge a recommender on ratings that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import stats

from lib.data.ratings import Ratings
from lib.errors import UserError
from lib.ml.intervals import Total
from lib.ml.recommender import advice, item_weights, rating_matrix
from lib.ml.recommender.item_weights import ItemWeights
from lib.ml.recommender.model import N_NEIGHBORS, Model
from lib.ml.recommender.rating_matrix import RatingMatrix

TEST_SHARE = 0.2
LIST_LENGTH = 10
MIN_RATINGS = 10
# One user's list costs time in proportion to the ratings, so larger data is judged on fewer users.
MAX_USERS = 1000
MAX_USERS_TIMES_RATINGS = 150_000_000


@dataclass(frozen=True, eq=False)
class Trial:
    """Ratings split for judging."""

    train: RatingMatrix  # the ratings to learn from
    test: pd.DataFrame  # the judged users' held-out ratings: user, rating and column (-1 if not in `train`)
    n_users: int  # all who have held-out ratings, judged or not
    digest: str | None = None  # stands for the split in cache keys


@dataclass(frozen=True)
class Scores:
    """NaN stands for a score that does not apply."""

    rmse: float  # of the predicted held-out ratings
    precision: float  # the share of list places that hold a liked held-out item, over users who have one
    coverage: float  # the share of held-out ratings with evidence: a neighbour, or any user for a baseline
    variety: float  # the share of all items that reach someone's list
    # One value for each user with a liked held-out item. Every method has these users in the same order.
    precisions: np.ndarray = field(default_factory=lambda: np.zeros(0), compare=False)  # precision@10
    gains: np.ndarray = field(default_factory=lambda: np.zeros(0), compare=False)  # nDCG@10


def margin(values: np.ndarray) -> float:
    """Half the width of the 95% interval of the mean, by Student's t. NaN with fewer than two values."""
    if len(values) < 2:
        return np.nan
    return float(stats.t.ppf(0.975, len(values) - 1) * values.std(ddof=1) / np.sqrt(len(values)))


def interval(values: np.ndarray) -> tuple[float, float]:
    """The 95% interval of the mean of two or more users' scores. It is widened by one hit, as most may be 0."""
    count = len(values)
    influence = (values - values.mean()) / np.sqrt(count * (count - 1))
    luckiest = max(values.max(), 1 / LIST_LENGTH) / count
    low, high = Total(float(values.mean()), influence, np.ones(count, dtype=bool), luckiest).interval()
    return low, min(high, 1.0)


def is_ahead(first: Scores, second: Scores) -> bool:
    """Whether the first's precision is higher by more than chance, comparing the two user by user."""
    return first.precision - second.precision > margin(first.precisions - second.precisions)


# For a user and the columns held out: the list, the predicted ratings, and which of them had evidence.
Answer = Callable[[str, np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]


def split(frame: pd.DataFrame, seed: int = 0, times: np.ndarray | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training ratings, and a fifth to test on: each user's latest if there are `times`, or else a random one."""
    if len(frame) < MIN_RATINGS:
        raise UserError("Testing the methods needs at least {least} rows. Use a larger file.", least=MIN_RATINGS)
    shuffled = np.random.default_rng(seed).permutation(len(frame))
    held = shuffled < TEST_SHARE * len(frame) if times is None else _latest(frame["user"], times, shuffled)
    if not held.any():
        raise UserError("No user has more than one item, so none can be hidden to test the methods on.")
    return frame[~held], frame[held]


def _latest(users: pd.Series, times: np.ndarray, tie_break: np.ndarray) -> np.ndarray:
    """Which rows are in their user's latest fifth: at least one, but never a user's only one. No time is earliest."""
    codes = pd.factorize(users)[0]
    counts = np.bincount(codes)
    order = np.lexsort((tie_break, np.nan_to_num(times, nan=-np.inf), codes))
    from_end = np.empty(len(codes), dtype=int)
    from_end[order] = np.cumsum(counts)[codes[order]] - np.arange(len(codes))
    held = np.minimum(np.maximum(np.round(TEST_SHARE * counts), 1), counts - 1)
    return from_end <= held[codes]


def trial(frame: pd.DataFrame, seed: int = 0, times: np.ndarray | None = None, is_log: bool | None = None) -> Trial:
    """A split that is ready to judge, on a seeded sample of the users where they are many."""
    train, test = split(frame, seed, times)
    matrix = rating_matrix.build(train, is_log)
    users = test["user"].drop_duplicates()
    limit = min(len(users), MAX_USERS, MAX_USERS_TIMES_RATINGS // len(frame))
    test = test[test["user"].isin(users.sample(limit, random_state=seed))]
    test = test[["user", "rating"]].assign(column=matrix.items.get_indexer(test["item"].astype(str)))
    return Trial(matrix, test, len(users))


def trial_of(ratings: Ratings, seed: int) -> Trial:
    made, digest = trial(ratings.frame, seed, ratings.times, ratings.is_log), f"{ratings.digest}/{seed}"
    return replace(made, train=replace(made.train, digest=digest), digest=digest)


def judge(
    trial: Trial, method: str, similarity: str, n_neighbors: int = N_NEIGHBORS, weights: ItemWeights | None = None
) -> Scores:
    """The scores of one method. Where it has no prediction, the RMSE charges it for the overall mean.

    `weights` saves the items method from fitting them.
    """
    if method == "items":
        weights = weights or item_weights.fit(trial.train)
    model = Model(trial.train, method, similarity, n_neighbors, weights)

    def answer(user: str, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        given = advice.advise(model, user)
        predicted = np.nan_to_num(advice.predicted_at(given, columns), nan=trial.train.mean)
        listed = advice.ranked(given, LIST_LENGTH)[0]
        return listed, predicted, (columns >= 0) & (given.raters[columns] > 0)

    scores = _scores(trial, answer)
    # Item weights rank items, and predict no rating of their own.
    return replace(scores, rmse=np.nan, coverage=np.nan) if method == "items" else scores


def judge_popular(trial: Trial) -> Scores:
    """The scores of listing the most-liked items, and predicting each item's mean rating."""
    matrix = trial.train

    def answer(user: str, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        listed = advice.most_liked(matrix, rating_matrix.profile(matrix, user).items, LIST_LENGTH)
        return listed, np.where(columns >= 0, matrix.item_mean[columns], matrix.mean), columns >= 0

    return _scores(trial, answer)


def judge_mean(trial: Trial) -> Scores:
    """The scores of predicting the overall mean every time, which ranks nothing."""
    errors = trial.test["rating"].to_numpy() - trial.train.mean
    return Scores(float(np.sqrt(np.mean(errors**2))), np.nan, 1.0, np.nan)


def _scores(trial: Trial, answer: Answer) -> Scores:
    columns, ratings = trial.test["column"].to_numpy(), trial.test["rating"].to_numpy()
    predicted, covered = np.empty(len(ratings)), np.empty(len(ratings), dtype=bool)
    ever_listed = np.zeros(len(trial.train.items), dtype=bool)
    # For nDCG, a hit is worth less the further down it is, and the best possible list scores 1.
    worth = 1 / np.log2(np.arange(LIST_LENGTH) + 2)
    hits, gains = [], []
    for user, at in trial.test.groupby("user").indices.items():
        listed, predicted[at], covered[at] = answer(user, columns[at])
        ever_listed[listed] = True
        liked = columns[at][trial.train.is_log | (ratings[at] >= trial.train.liked_from)]
        if len(liked):
            places = np.flatnonzero(np.isin(listed, liked))
            hits.append(len(places))
            gains.append(worth[places].sum() / worth[: len(liked)].sum())
    return Scores(
        rmse=float(np.sqrt(np.mean((predicted - ratings) ** 2))),
        precision=float(np.mean(hits)) / LIST_LENGTH if hits else np.nan,
        coverage=float(covered.mean()),
        variety=float(ever_listed.mean()),
        precisions=np.array(hits) / LIST_LENGTH,
        gains=np.array(gains),
    )
