"""The reasons for a recommendation: neighbours with their votes, or the person's own items with their parts."""

import numpy as np
import pandas as pd
from scipy import sparse

from lib.errors import UserError
from lib.i18n import N_, _
from lib.ml.recommender import item_weights, rating_matrix
from lib.ml.recommender.advice import Advice, is_positive
from lib.ml.recommender.item_weights import ItemWeights
from lib.ml.recommender.model import Model
from lib.ml.recommender.rating_matrix import RatingMatrix

# By whether the data is a log: the reason with no liked item to name, with one, and with two.
BECAUSE = {
    False: (
        N_("Because of the items that you gave middle or low ratings"),
        N_("Because you liked “{first}”"),
        N_("Because you liked “{first}” and “{second}”"),
    ),
    True: (
        N_("Because of your other items"),
        N_("Because you chose “{first}”"),
        N_("Because you chose “{first}” and “{second}”"),
    ),
}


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
    """The neighbours who rated an item, largest vote first: `neighbour_table` with five more columns.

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


def parts(advice: Advice, item: str) -> pd.DataFrame:
    """With item weights, what each of the person's own items adds to an item's score, largest first.

    The columns are item, rating, liking, weight and part = liking × weight. The parts add up to the score.
    """
    matrix, person, weights = advice.model.matrix, advice.person, advice.model.weights
    if weights is None:
        raise UserError("Only the items method has parts. Use reasons for the others.")
    target = np.full((len(person.items), 1), matrix.items.get_loc(item))
    weight = item_weights.between(weights, person.items, target)[:, 0]
    liking = rating_matrix.liking(person.ratings, matrix.neutral, matrix.top)
    table = pd.DataFrame({"item": matrix.items[person.items], "rating": person.ratings})
    table = table.assign(liking=liking, weight=weight, part=liking * weight + 0.0)
    return table.sort_values("part", ascending=False, kind="stable", ignore_index=True)


def similar_items(model: Model, item: str, n: int = 10) -> pd.DataFrame:
    """Up to n items that best predict this one, with columns item, weight and shared (the users who have both).

    A model of another method has no weights, so they are fitted first.
    """
    matrix = model.matrix
    if str(item) not in matrix.items:
        raise UserError("There is no item “{item}”.", item=item)
    column, everything = matrix.items.get_loc(str(item)), np.arange(len(matrix.items))
    weights = model.weights or item_weights.fit(matrix)
    weight = item_weights.between(weights, everything, np.full((len(everything), 1), column))[:, 0]
    shared = np.bincount(matrix.by_user[matrix.by_item[:, [column]].indices].indices, minlength=len(everything))
    others = np.flatnonzero(is_positive(weight) & (shared > 0) & (everything != column))
    best = others[np.argsort(-weight[others], kind="stable")[:n]]
    return pd.DataFrame({"item": matrix.items[best], "weight": weight[best], "shared": shared[best]})


def short_reasons(advice: Advice, top: pd.DataFrame) -> list[str]:
    """A few words for each row of a person's `top_list`."""
    matrix, weights = advice.model.matrix, advice.model.weights
    if top["popular"].all():
        return [_("Popular with others")] * len(top)
    if weights is not None:
        ratings, listed = rating_matrix.as_row(matrix, advice.person), matrix.items.get_indexer(top["item"])
        first, second = two_best_sources(matrix, weights, ratings, listed[None])
        return because(matrix, first[0], second[0], ~top["popular"].to_numpy())
    text = N_("{count:,} similar {count:user|users} rated it, at {mean:.2f} on average")
    if matrix.is_log:
        text = N_("{count:,} similar {count:user|users} chose it")
    return [_(text, count=count, mean=mean) for count, mean in zip(top["raters"], top["plain_mean"], strict=True)]


def two_best_sources(
    matrix: RatingMatrix, weights: ItemWeights, ratings: sparse.csr_array, listed: np.ndarray
) -> np.ndarray:
    """For each row of ratings and each item `listed` for it, the two liked items that add most to its score.

    The shape is (2, *listed.shape). Where there is no such item, the column is -1.
    """
    liked = rating_matrix.likings_of(matrix, ratings)
    liked = sparse.csr_array(liked.multiply(rating_matrix.with_values(ratings, ratings.data >= matrix.liked_from)))
    counts, best = np.diff(liked.indptr), np.full((2, *listed.shape), -1)
    added = item_weights.between(weights, liked.indices, np.repeat(listed, counts, axis=0)) * liked.data[:, None]
    places = np.arange(listed.shape[1])
    for row in np.flatnonzero(counts):
        span = slice(*liked.indptr[row : row + 2])
        own, sources = added[span], liked.indices[span]
        for turn in range(2):
            largest = own.argmax(axis=0)
            best[turn, row] = np.where(is_positive(own[largest, places]), sources[largest], -1)
            own[largest, places] = 0
    return best


def because(matrix: RatingMatrix, first: np.ndarray, second: np.ndarray, backed: np.ndarray) -> list[str]:
    """The reasons in words, from `two_best_sources`. An item that is not `backed` by a score is just popular."""
    # Translating once and filling in later is several times quicker, and there may be a million.
    texts = [_(text, first="{0}", second="{1}") for text in BECAUSE[matrix.is_log]] + [_("Popular with others")]
    kinds = np.where(backed, (first >= 0).astype(int) + (second >= 0), -1)
    names = zip(matrix.items[first].tolist(), matrix.items[second].tolist(), strict=True)
    return [texts[kind].format(*pair) for kind, pair in zip(kinds.tolist(), names, strict=True)]
