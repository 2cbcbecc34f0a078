"""How much liking one item speaks for another: a ridge regression of each item on all items, as in EASE.

With X the users' likings, the weights B minimise Σ_u a_u²·‖X_u − X_u·B‖² + λ·Σ_i ‖B_i‖² / b_i². A user's scores are X_u·B.
Here a_u = (the user's items)^-0.2 and b_i = (the item's users)^-0.1, so that neither the busiest users nor the
best-known items decide everything. With Y = a·X·b, the solution is

    B = b·H / b,  where H = (YᵀY + λ)⁻¹·YᵀY = Yᵀ·(YYᵀ + λ)⁻¹·Y.

An item's weight on itself is never used, since nobody is recommended what they already have.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize, sparse

from lib.formats import rounded
from lib.ml.recommender.rating_matrix import RatingMatrix, likings_of

USER_DAMPING, ITEM_DAMPING = 0.2, 0.1
# The side of the largest system that is solved. It takes 50 MB and a few seconds.
MOST_SOLVED = 2500
# Beyond that, about this many weights are kept.
MOST_WEIGHTS = 4_000_000
# The penalty is judged on this many users and best-known items, and sought within these multiples of the mean eigenvalue.
JUDGED_USERS, JUDGED_ITEMS = 300, 200
PENALTY_RANGE = (0.05, 50)
# Work on many rows goes in blocks of this many cells.
BLOCK_CELLS = 4_000_000

Matrix = np.ndarray | sparse.csr_array


@dataclass(frozen=True, eq=False)
class ItemWeights:
    """The weights from each item (a row) to each item (a column)."""

    factors: tuple[Matrix, ...]  # their product is the weights, which would often be too large to write out
    penalty: float  # λ
    exact: bool  # False if users and items were both too many, so that the weights are approximate
    digest: str | None = None  # stands for the weights in cache keys


def fit(matrix: RatingMatrix) -> ItemWeights:
    """The weights, solved on the smaller side of the matrix, with the penalty that predicts best."""
    likings = likings_of(matrix, matrix.by_user)
    user_scale = sparse.diags_array(np.diff(likings.indptr) ** -USER_DAMPING)
    item_scale = matrix.raters**-ITEM_DAMPING
    scaled = (user_scale @ likings @ sparse.diags_array(item_scale)).tocsr()
    n_users, n_items = scaled.shape
    users = np.linspace(0, n_users - 1, min(n_users, JUDGED_USERS)).astype(int)
    best_known = np.argsort(-matrix.raters, kind="stable")

    factors: tuple[Matrix, ...]
    if n_users <= min(n_items, MOST_SOLVED):
        inverse, penalty = _ridge_inverse(scaled, users, best_known[:JUDGED_ITEMS])
        to_users = (scaled @ sparse.diags_array(item_scale)).T.tocsr()
        factors = (to_users, inverse, (user_scale @ likings).tocsr())
    elif n_items <= MOST_SOLVED:
        inverse, penalty = _ridge_inverse(scaled.T.tocsr(), best_known[:JUDGED_ITEMS], users)
        factors = ((np.eye(n_items) - penalty * inverse) * item_scale[:, None] / item_scale,)
    else:
        head = best_known[:MOST_SOLVED]
        inverse, penalty = _ridge_inverse(scaled[:, head].T.tocsr(), np.arange(len(head))[:JUDGED_ITEMS], users)
        hat = _approximate_hat(scaled, head, inverse, penalty)
        factors = ((sparse.diags_array(item_scale) @ hat @ sparse.diags_array(1 / item_scale)).tocsr(),)
        factors[0].sort_indices()
    digest = matrix.digest and f"{matrix.digest}/weights"
    return ItemWeights(factors, penalty, min(n_users, n_items) <= MOST_SOLVED, digest)


def _ridge_inverse(wide: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, float]:
    """(wide·wideᵀ + λ)⁻¹, and the λ with the least `leave_one_out_error` at these rows and columns."""
    eigenvalues, vectors = linalg.eigh((wide @ wide.T).toarray(), driver="evd", overwrite_a=True)
    judged_rows, judged_columns = vectors[rows], (wide[:, columns].T @ vectors).T

    def error(log_penalty: float) -> float:
        return leave_one_out_error(1 / (eigenvalues + np.exp(log_penalty)), judged_rows, judged_columns)

    bounds = np.log(PENALTY_RANGE) + np.log(eigenvalues.mean() or 1)
    best = optimize.minimize_scalar(error, bounds=bounds, method="bounded", options={"xatol": 0.3})
    penalty = rounded(np.exp(best.x))
    vectors /= np.sqrt(eigenvalues + penalty)
    return vectors @ vectors.T, penalty


def leave_one_out_error(shrink: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> float:
    """The squared error of predicting each cell from the user's other items, by a regression fitted on other users.

    `shrink` is 1 / (eigenvalue + λ), `rows` are rows of the eigenvectors, and `columns` are columns of the data in
    their basis. Leaving out a user and an item are two rank-one updates, so nothing is fitted again. The formula is
    the same whether the rows are users or items.
    """
    solved = (rows * shrink) @ columns
    row_terms, column_terms = rows**2 @ shrink, 1 - shrink @ columns**2
    errors = solved / (np.outer(row_terms, column_terms) + solved**2)
    return float(np.sum(errors**2))


def _approximate_hat(
    scaled: sparse.csr_array, head: np.ndarray, inverse: np.ndarray, penalty: float
) -> sparse.csr_array:
    """The largest entries of H, where only the best-known items, the `head`, are solved together.

    Every item is regressed on the head. Two rarer items share so few users that the penalty outweighs what other
    items explain, so their entry is their own product over the penalty and their sizes. H is symmetric.
    """
    n_items, by_item = scaled.shape[1], scaled.T.tocsr()
    keep = max(MOST_WEIGHTS // n_items, 10)
    rare_scale = 1 / np.sqrt(by_item.power(2).sum(axis=1) + penalty)
    rare_scale[head] = 0
    to_columns = sparse.eye_array(n_items, format="csr")[head]
    of_head, of_rare = scaled[:, head], (scaled @ sparse.diags_array(rare_scale)).tocsr()
    blocks, single = [], inverse.astype(np.float32)
    for rows in spans(n_items, BLOCK_CELLS // n_items):
        on_head = (by_item[rows] @ of_head).astype(np.float32).toarray() @ single
        on_rare = sparse.diags_array(rare_scale[rows]) @ by_item[rows] @ of_rare
        blocks.append(_largest(_largest(sparse.csr_array(on_head), keep) @ to_columns + on_rare, keep))
    found = sparse.vstack(blocks, format="csr")
    # An entry that only one of its two items kept is given to the other too.
    return _largest(found + found.T - found.multiply(found.T.astype(bool)), 2 * keep)


def _largest(block: sparse.csr_array, keep: int) -> sparse.csr_array:
    """Drop all but the `keep` entries of each row that are furthest from 0. Changes the block."""
    for row in np.flatnonzero(np.diff(block.indptr) > keep):
        values = block.data[block.indptr[row] : block.indptr[row + 1]]
        values[np.argpartition(np.abs(values), -keep)[:-keep]] = 0
    block.eliminate_zeros()
    return block.copy()  # A copy holds on to no more memory than it needs.


def spans(count: int, step: int) -> Iterator[slice]:
    """Slices that cover range(count), each `step` long but at least 1."""
    step = max(step, 1)
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def scores(weights: ItemWeights, likings: sparse.csr_array) -> Matrix:
    """Every item's score for each row of likings. It is sparse if the weights are."""
    product = likings @ weights.factors[0]
    for factor in weights.factors[1:]:
        product = (product.toarray() if sparse.issparse(product) else product) @ factor
    return product


def dense_scores(weights: ItemWeights, likings: sparse.csr_array) -> np.ndarray:
    """Every item's score for one row of likings."""
    found = scores(weights, likings)
    return (found.toarray() if isinstance(found, sparse.csr_array) else found)[0]


def between(weights: ItemWeights, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The weight from each source to each of its targets: `sources` is (m,), and `targets` and the result (m, n)."""
    if len(weights.factors) == 1:
        found = weights.factors[0][sources[:, None], targets]
        return found.toarray() if isinstance(found, sparse.csr_array) else found
    to_users, inverse, to_items = weights.factors
    is_target = np.bincount(targets.ravel(), minlength=to_items.shape[1]) > 0
    columns = to_users @ (to_items[:, np.flatnonzero(is_target)].T @ inverse).T
    return columns[sources[:, None], (np.cumsum(is_target) - 1)[targets]]
