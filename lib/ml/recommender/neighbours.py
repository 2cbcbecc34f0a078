"""Choose a person's neighbours and weigh them, with one function for each method of recommending."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize, sparse

from lib.ml.recommender.rating_matrix import Profile, RatingMatrix, baseline, liking, likings_of, with_values
from lib.ml.recommender.similarity import DECIMALS, similarities

# Any two points lie on a line, so a correlation on fewer shared items than this says nothing.
MIN_OVERLAP = 3
# With this many shared items, a similarity is trusted by half.
HALF_TRUST = 5
# The ridge penalty on the rating weights, in variances of the ratings.
RATING_PENALTY = 60


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A person's neighbours, nearest first. The matrices are (neighbours, items), and store the same entries."""

    rows: np.ndarray  # each neighbour's row in the rating matrix
    similarity: np.ndarray  # to the person
    overlap: np.ndarray  # how many items both rated
    closeness: np.ndarray  # what the neighbours were chosen by
    weight: np.ndarray  # in an item's score
    rating_weight: np.ndarray  # in a predicted rating
    ratings: sparse.csr_array  # the neighbours' own
    votes: sparse.csr_array  # an item's score is the sum of its column
    pulls: sparse.csr_array  # an item's predicted rating is `start` plus the sum of its column
    start: np.ndarray  # (items,), NaN where the method has no prediction


def textbook(matrix: RatingMatrix, person: Profile, similarity: str) -> Neighbours:
    """Everyone with positive similarity s. Score and prediction are both Σ s·rating / Σ s."""
    score, overlap = similarities(matrix, person, similarity)
    rows = _nearest(score, overlap, person)
    ratings, weight = matrix.by_user[rows], score[rows]
    weights = _per_entry(ratings, weight)
    total = np.bincount(ratings.indices, weights, len(matrix.items))
    votes = with_values(ratings, weights * ratings.data / total[ratings.indices])
    start = np.where(total > 0, 0.0, np.nan)
    return Neighbours(rows, weight, overlap[rows], weight, weight, weight, ratings, votes, votes, start)


def tuned(matrix: RatingMatrix, person: Profile, similarity: str, n_neighbors: int) -> Neighbours:
    """The closest users, weighted by how well they account for the person's own ratings.

    Score (the evidence) = Σ weight·liking. Prediction = baseline + Σ rating weight·surprise, where a
    surprise is a neighbour's rating less that neighbour's own baseline.
    """
    score, overlap = similarities(matrix, person, similarity)
    close = closeness(matrix, person, similarity, score, overlap)
    rows = _nearest(close, overlap, person)[:n_neighbors]
    ratings, start = matrix.by_user[rows], baseline(matrix, person)

    likings = likings_of(matrix, ratings)
    weight = _evidence_weights(matrix, person, likings, close[rows])

    expected = matrix.mean + _per_entry(ratings, matrix.user_bias[rows]) + matrix.item_bias[ratings.indices]
    surprises = with_values(ratings, ratings.data - expected)
    shared = surprises[:, person.items]
    gram = (shared @ shared.T).toarray() + RATING_PENALTY * matrix.spread**2 * np.eye(len(rows))
    rating_weight = np.linalg.solve(gram, shared @ (person.ratings - start[person.items]))

    votes = with_values(ratings, likings.data * _per_entry(ratings, weight))
    pulls = with_values(ratings, surprises.data * _per_entry(ratings, rating_weight))
    return Neighbours(
        rows, score[rows], overlap[rows], close[rows], weight, rating_weight, ratings, votes, pulls, start
    )


def nobody(matrix: RatingMatrix, person: Profile) -> Neighbours:
    """No neighbours, so that every prediction is the baseline."""
    none, empty = np.zeros(0, dtype=int), sparse.csr_array((0, len(matrix.items)))
    return Neighbours(none, none, none, none, none, none, empty, empty, empty, baseline(matrix, person))


def closeness(
    matrix: RatingMatrix, person: Profile, similarity: str, score: np.ndarray, overlap: np.ndarray
) -> np.ndarray:
    """Per user, agreement × n / (n + 5) × n / √(own ratings × their ratings), for n shared items."""
    if similarity == "pearson":
        agreement = (1 + score) / 2
    else:
        # The plain distance grows with every shared item, which would punish the best-known neighbours.
        distance = 1 / np.where(overlap > 0, score, 1) - 1
        agreement = 1 / (1 + distance / (matrix.spread * np.sqrt(np.maximum(overlap, 1))))
    share = overlap / np.sqrt(max(len(person.items), 1) * np.diff(matrix.by_user.indptr).astype(float))
    return agreement * overlap / (overlap + HALF_TRUST) * share


def _nearest(score: np.ndarray, overlap: np.ndarray, person: Profile) -> np.ndarray:
    """The rows of other users with a positive score, highest first, and those with little overlap last."""
    score = np.round(score, DECIMALS)
    rows = np.flatnonzero(score > 0)
    rows = rows[rows != person.row]
    return rows[np.lexsort((-overlap[rows], -score[rows], overlap[rows] < MIN_OVERLAP))]


def _evidence_weights(
    matrix: RatingMatrix, person: Profile, likings: sparse.csr_array, close: np.ndarray
) -> np.ndarray:
    """The w ≥ 0 that minimises ‖own likings − Σ w·their likings‖² + Σ penalty·w², unrated counting as 0.

    Fitting the weights together stops ten neighbours who all say the same from counting ten times.
    """
    if not len(close):
        return np.zeros(0)
    own = np.zeros(len(matrix.items))
    own[person.items] = liking(person.ratings, matrix.neutral, matrix.top)
    penalty = matrix.typical_liking * close.mean() / close
    # The Cholesky factor poses the same problem in (neighbours, neighbours), with no dense row of items.
    factor = np.linalg.cholesky((likings @ likings.T).toarray() + np.diag(penalty))
    return optimize.nnls(factor.T, linalg.solve_triangular(factor, likings @ own, lower=True))[0]


def _per_entry(block: sparse.csr_array, per_row: np.ndarray) -> np.ndarray:
    return np.repeat(per_row, np.diff(block.indptr))
