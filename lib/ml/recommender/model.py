"""A recommender: the ratings, a method, and what that method learned from them."""

from dataclasses import dataclass

import pandas as pd

from lib.errors import UserError
from lib.ml.recommender import item_weights, rating_matrix
from lib.ml.recommender.item_weights import ItemWeights
from lib.ml.recommender.rating_matrix import RatingMatrix
from lib.ml.recommender.similarity import SIMILARITIES

METHODS = ("tuned", "textbook", "items")
N_NEIGHBORS = 100


@dataclass(frozen=True, eq=False)
class Model:
    """Neighbours are found on demand, so their settings need no new fit: `Model(model.matrix, ...)`."""

    matrix: RatingMatrix  # the ratings
    method: str = "tuned"  # one of METHODS
    similarity: str = "pearson"  # one of SIMILARITIES
    n_neighbors: int = N_NEIGHBORS  # for the tuned method; the textbook method has no limit
    weights: ItemWeights | None = None  # for the items method, and for no other

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UserError("The method must be tuned, textbook or items, not {method}.", method=self.method)
        if self.similarity not in SIMILARITIES:
            raise UserError("The similarity must be pearson or euclidean, not {name}.", name=self.similarity)
        if self.n_neighbors < 1:
            raise UserError("The number of neighbours must be at least 1.")
        if (self.method == "items") != (self.weights is not None):
            raise ValueError("The items method needs weights, and no other method takes them.")


def default_method(matrix: RatingMatrix) -> str:
    return "items" if matrix.is_log else "tuned"


def fit(
    frame: pd.DataFrame,
    *,
    method: str | None = None,
    similarity: str = "pearson",
    n_neighbors: int = N_NEIGHBORS,
    is_log: bool | None = None,
) -> Model:
    """A model of a frame with columns user, item and perhaps rating.

    `is_log` says that the ratings are counts, such as quantities. By default their values tell.
    """
    matrix = rating_matrix.build(frame, is_log)
    method = method or default_method(matrix)
    return Model(matrix, method, similarity, n_neighbors, item_weights.fit(matrix) if method == "items" else None)
