"""User-based collaborative filtering: lists, predicted ratings and the reasons for both."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.errors import UserError
from lib.ml.recommender import neighbours, rating_matrix
from lib.ml.recommender.neighbours import Neighbours
from lib.ml.recommender.rating_matrix import Profile, RatingMatrix, User
from lib.ml.recommender.similarity import DECIMALS, SIMILARITIES

METHODS = ("tuned", "textbook")
N_NEIGHBORS = 100


@dataclass(frozen=True, eq=False)
class Model:
    """Neighbours are found on demand, so other settings need no new fit: `Model(model.matrix, ...)`."""

    matrix: RatingMatrix  # the ratings
    method: str = "tuned"  # one of METHODS
    similarity: str = "pearson"  # one of SIMILARITIES
    n_neighbors: int = N_NEIGHBORS  # the textbook method has no limit

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UserError("The method must be tuned or textbook, not {method}.", method=self.method)
        if self.similarity not in SIMILARITIES:
            raise UserError("The similarity must be pearson or euclidean, not {name}.", name=self.similarity)
        if self.n_neighbors < 1:
            raise UserError("The number of neighbours must be at least 1.")


@dataclass(frozen=True, eq=False)
class Advice:
    """What the neighbours say to one person. The arrays have shape (items,)."""

    model: Model  # that gave the advice
    person: Profile  # whom it is for
    near: Neighbours  # the neighbours
    score: np.ndarray  # what ranks each item
    predicted: np.ndarray  # each item's rating, within the scale
    raters: np.ndarray  # how many neighbours rated each item


def fit(
    frame: pd.DataFrame, *, method: str = "tuned", similarity: str = "pearson", n_neighbors: int = N_NEIGHBORS
) -> Model:
    """A model of a frame with columns user, item and rating."""
    return Model(rating_matrix.build(frame), method, similarity, n_neighbors)


def recommend(model: Model, user: User, n: int = 10) -> pd.DataFrame:
    """Up to n items that the user has not rated, best first; see `top_list` for the columns.

    `user` is an id, or a visitor's ratings as {item: rating}.
    """
    return top_list(advise(model, user), n)


def predict(model: Model, users: Iterable[str | int], items: Iterable[str | int]) -> np.ndarray:
    """The predicted rating of each (user, item) pair.

    The tuned method always has one: an unknown user or item has no bias and no neighbours. The textbook
    method gives NaN where no neighbour rated the item.
    """
    matrix = model.matrix
    pairs = pd.DataFrame({"user": list(users), "item": list(items)}).astype(str)
    columns = matrix.items.get_indexer(pairs["item"])
    predicted = np.empty(len(pairs))
    for user, at in pairs.groupby("user").indices.items():
        predicted[at] = predicted_at(advise(model, user), columns[at])
    return predicted


def advise(model: Model, user: User) -> Advice:
    """Every item's score and predicted rating for one person."""
    matrix = model.matrix
    person = rating_matrix.profile(matrix, user)
    if model.method == "textbook":
        near = neighbours.textbook(matrix, person, model.similarity)
    else:
        near = neighbours.tuned(matrix, person, model.similarity, model.n_neighbors)
    predicted = np.clip(near.start + near.pulls.sum(axis=0), matrix.low, matrix.high)
    raters = np.bincount(near.ratings.indices, minlength=len(matrix.items))
    return Advice(model, person, near, near.votes.sum(axis=0), predicted, raters)


def predicted_at(advice: Advice, columns: np.ndarray) -> np.ndarray:
    """The predicted ratings of some items, where column -1 is an item that nobody rated."""
    matrix = advice.model.matrix
    unknown = matrix.mean + advice.person.bias if advice.model.method == "tuned" else np.nan
    return np.where(columns >= 0, advice.predicted[columns], np.clip(unknown, matrix.low, matrix.high))


def ranked(advice: Advice, n: int) -> tuple[np.ndarray, bool]:
    """The columns of the best n unrated items, and whether popular items stand in for lack of neighbours."""
    score = np.round(advice.score, DECIMALS)
    backed = score > 0 if advice.model.method == "tuned" else advice.raters > 0
    backed[advice.person.items] = False
    if not backed.any():
        return most_liked(advice.model.matrix, advice.person, n), True
    return _best(np.flatnonzero(backed), score, advice.raters, n), False


def most_liked(matrix: RatingMatrix, person: Profile, n: int) -> np.ndarray:
    """The columns of the n items that most users liked, among those that the person has not rated."""
    unrated = np.delete(np.arange(len(matrix.items)), person.items)
    return _best(unrated, matrix.likes, matrix.item_mean, n)


def _best(columns: np.ndarray, score: np.ndarray, tie_break: np.ndarray, n: int) -> np.ndarray:
    if len(columns) > n > 0:
        columns = columns[score[columns] >= np.partition(score[columns], -n)[-n]]
    return columns[np.lexsort((-tie_break[columns], -score[columns]))][: max(n, 0)]


def top_list(advice: Advice, n: int = 10) -> pd.DataFrame:
    """Columns: item, score (what ranks it), predicted, plain_mean and raters (both of neighbours), popular.

    Where `popular` is true no neighbour had anything to offer. The score is then the number of users who
    liked the item, the prediction is the baseline, and the plain mean and raters are those of all users.
    """
    matrix = advice.model.matrix
    columns, popular = ranked(advice, n)
    if popular:
        score, raters, mean = matrix.likes, np.diff(matrix.by_item.indptr), matrix.item_mean
        predicted = np.clip(rating_matrix.baseline(matrix, advice.person), matrix.low, matrix.high)
    else:
        score, raters, predicted = advice.score, advice.raters, advice.predicted
        mean = advice.near.ratings.sum(axis=0) / np.maximum(raters, 1)
    return pd.DataFrame(
        {
            "item": matrix.items[columns],
            "score": score[columns],
            "predicted": predicted[columns],
            "plain_mean": mean[columns],
            "raters": raters[columns],
            "popular": popular,
        }
    )


def neighbour_table(advice: Advice) -> pd.DataFrame:
    """Columns user, similarity, overlap, closeness, weight and rating_weight, nearest first."""
    near = advice.near
    return pd.DataFrame(
        {
            "user": advice.model.matrix.users[near.rows],
            "similarity": near.similarity,
            "overlap": near.overlap,
            "closeness": near.closeness,
            "weight": near.weight,
            "rating_weight": near.rating_weight,
        }
    )


def reasons(advice: Advice, item: str) -> pd.DataFrame:
    """The neighbours who rated an item, weightiest first: `neighbour_table` with five more columns.

    They are rating, its liking and surprise, vote and pull. The votes add up to the item's score. The pulls
    add up to its predicted rating, less the tuned method's baseline, before that is held within the scale.
    """
    near, matrix = advice.near, advice.model.matrix
    column = matrix.items.get_loc(item)
    entries = np.flatnonzero(near.ratings.indices == column)
    raters = near.ratings.tocoo().row[entries]
    ratings = near.ratings.data[entries]
    table = neighbour_table(advice).iloc[raters]
    table = table.assign(
        rating=ratings,
        liking=rating_matrix.liking(ratings, matrix.neutral, matrix.top),
        surprise=ratings - matrix.mean - matrix.user_bias[near.rows[raters]] - matrix.item_bias[column],
        vote=near.votes.data[entries] + 0.0,  # Adding 0 turns -0.0 into 0.0.
        pull=near.pulls.data[entries] + 0.0,
    )
    return table.sort_values("vote", ascending=False, kind="stable", ignore_index=True)
