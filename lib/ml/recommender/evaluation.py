"""Judge a recommender on ratings that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lib.data.ratings import Ratings
from lib.errors import UserError
from lib.ml import recommender
from lib.ml.recommender import rating_matrix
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


# For a user and the columns held out: the list, the predicted ratings, and which of them had evidence.
Answer = Callable[[str, np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]


def split(frame: pd.DataFrame, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training ratings, and a random fifth to test on."""
    if len(frame) < MIN_RATINGS:
        raise UserError("Holding ratings out needs at least {least} of them.", least=MIN_RATINGS)
    held = np.random.default_rng(seed).permutation(len(frame)) < TEST_SHARE * len(frame)
    return frame[~held], frame[held]


def trial(frame: pd.DataFrame, seed: int = 0) -> Trial:
    """A split that is ready to judge, on a seeded sample of the users where they are many."""
    train, test = split(frame, seed)
    matrix = rating_matrix.build(train)
    users = test["user"].drop_duplicates()
    limit = min(len(users), MAX_USERS, MAX_USERS_TIMES_RATINGS // len(frame))
    test = test[test["user"].isin(users.sample(limit, random_state=seed))]
    test = test[["user", "rating"]].assign(column=matrix.items.get_indexer(test["item"].astype(str)))
    return Trial(matrix, test, len(users))


def trial_of(ratings: Ratings, seed: int) -> Trial:
    return replace(trial(ratings.frame, seed), digest=f"{ratings.digest}/{seed}")


def judge(trial: Trial, method: str, similarity: str, n_neighbors: int = recommender.N_NEIGHBORS) -> Scores:
    """The scores of one method. Where it has no prediction, the RMSE charges it for the overall mean."""
    model = recommender.Model(trial.train, method, similarity, n_neighbors)

    def answer(user: str, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        advice = recommender.advise(model, user)
        predicted = np.nan_to_num(recommender.predicted_at(advice, columns), nan=trial.train.mean)
        listed = recommender.ranked(advice, LIST_LENGTH)[0]
        return listed, predicted, (columns >= 0) & (advice.raters[columns] > 0)

    return _scores(trial, answer)


def judge_popular(trial: Trial) -> Scores:
    """The scores of listing the most-liked items, and predicting each item's mean rating."""
    matrix = trial.train

    def answer(user: str, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        listed = recommender.most_liked(matrix, rating_matrix.profile(matrix, user), LIST_LENGTH)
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
    hits = []
    for user, at in trial.test.groupby("user").indices.items():
        listed, predicted[at], covered[at] = answer(user, columns[at])
        ever_listed[listed] = True
        liked = columns[at][ratings[at] >= trial.train.liked_from]
        if len(liked):
            hits.append(np.isin(listed, liked).sum())
    return Scores(
        rmse=float(np.sqrt(np.mean((predicted - ratings) ** 2))),
        precision=float(np.mean(hits)) / LIST_LENGTH if hits else np.nan,
        coverage=float(covered.mean()),
        variety=float(ever_listed.mean()),
    )
