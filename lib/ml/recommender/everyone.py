"""Every user's list, with the reason for each item."""

import numpy as np
import pandas as pd
from sklearn.utils import gen_batches

from lib.ml.recommender import advice, explanations, item_weights
from lib.ml.recommender.item_weights import ItemWeights
from lib.ml.recommender.model import Model
from lib.ml.recommender.rating_matrix import RatingMatrix, likings_of

# Users are scored in blocks of about this many scores.
BLOCK_CELLS = 3_500_000


def recommend_all(model: Model, n: int = 10, users: slice = slice(None)) -> pd.DataFrame:
    """Each user's best n items, as `recommend` gives them, with columns user, rank, item, score and reason.

    The score is NaN for an item that is listed only for being popular. `users` selects rows of the matrix.
    """
    matrix, weights = model.matrix, model.weights
    rows = np.arange(len(matrix.users))[users]
    if weights is None:
        lists = [list_of(advice.advise(model, user), n).assign(user=user) for user in matrix.users[rows]]
    else:
        step = 1 + BLOCK_CELLS // len(matrix.items)
        lists = [_by_item_weights(matrix, weights, rows[span], n) for span in gen_batches(len(rows), step)]
    return pd.concat(lists, ignore_index=True)[["user", "rank", "item", "score", "reason"]]


def list_of(given: advice.Advice, n: int = 10) -> pd.DataFrame:
    """One person's list, with columns rank, item, score and reason."""
    top = advice.top_list(given, n)
    return pd.DataFrame(
        {
            "rank": np.arange(1, len(top) + 1),
            "item": top["item"],
            "score": top["score"].where(~top["popular"]),
            "reason": pd.array(explanations.short_reasons(given, top), dtype="str"),
        }
    )


def _by_item_weights(matrix: RatingMatrix, weights: ItemWeights, rows: np.ndarray, n: int) -> pd.DataFrame:
    """The lists of a block of users, whose scores and reasons are worked out together."""
    ratings = matrix.by_user[rows]
    scores = item_weights.scores(weights, likings_of(matrix, ratings))
    listed = advice.best_or_popular(matrix, scores, ratings, n)
    listed_scores = np.take_along_axis(scores, listed, axis=1)
    backed, filled = advice.is_positive(listed_scores), listed >= 0
    first, second = explanations.two_best_sources(matrix, weights, ratings, listed.clip(0))
    owners, places = np.nonzero(filled)
    reasons = explanations.because(matrix, first[filled], second[filled], backed[filled])
    return pd.DataFrame(
        {
            "user": matrix.users[rows[owners]],
            "rank": places + 1,
            "item": matrix.items[listed[filled]],
            "score": np.where(backed, listed_scores, np.nan)[filled],
            "reason": pd.array(reasons, dtype="str"),
        }
    )
