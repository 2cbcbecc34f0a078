"""How well liking one item predicts liking another: a ridge regression of each item on all items, as in EASE.

With X the users' likings, the weights B minimise Σ_u a_u²·‖X_u − X_u·B‖² + λ·Σ_i ‖B_i‖² / b_i².
A user's scores are X_u·B. Here a_u = (the user's items)^-0.2 and b_i = (the item's users)^-0.1, so that neither
the busiest users nor the best-known items decide everything.
With Y = a·X·b, the solution is

    B = b·H / b,  where H = (YᵀY + λ)⁻¹·YᵀY = Yᵀ·(YYᵀ + λ)⁻¹·Y.

An item's weight on itself is never used, since nobody is recommended what they already have.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import linalg, optimize, sparse
from sklearn.utils import gen_batches

from lib.formats import rounded
from lib.ml.recommender.rating_matrix import RatingMatrix, likings_of

USER_DAMPING, ITEM_DAMPING = 0.2, 0.1
# The side of the largest system that is solved. It takes 50 MB and a few seconds.
MOST_SOLVED = 2500
# Beyond that, each item is regressed on this many related ones, and this many items share a pool of those.
RELATED, GROUP = 100, 400
# A best-seller is related to nearly everything. It keeps this many of its weights, so that scoring stays quick.
MOST_TARGETS = 1000
# The penalty is judged on the best-known items, and on as many users as have so many ratings, up to a limit.
JUDGED_ITEMS, JUDGED_RATINGS, MOST_JUDGED_USERS = 200, 40_000, 5000
# It is sought within these multiples of the mean eigenvalue.
PENALTY_RANGE = (0.05, 50)
# Lists are best with somewhat more shrinkage than gives the least squared error.
RANKING_FACTOR = 1.5

Matrix: TypeAlias = np.ndarray | sparse.csr_array


@dataclass(frozen=True, eq=False)
class ItemWeights:
    """The weights from each item (a row) to each item (a column)."""

    factors: tuple[Matrix, ...]  # their product is the weights, which would often be too large to write out
    penalty: float  # λ
    exact: bool  # False if users and items were both too many, so that only related items have weights
    digest: str | None = None  # stands for the weights in cache keys

    @cached_property
    def by_target(self) -> Matrix:
        """Weights that are written out, as one factor, with a row for each item that they lead to."""
        turned = self.factors[0].T
        return turned.tocsr() if isinstance(turned, sparse.sparray) else turned


def fit(matrix: RatingMatrix) -> ItemWeights:
    """The weights, solved on the smaller side of the matrix, with the penalty that predicts best."""
    likings = likings_of(matrix, matrix.by_user)
    user_scale = sparse.diags_array(np.diff(likings.indptr) ** -USER_DAMPING)
    item_scale = matrix.raters**-ITEM_DAMPING
    scaled = (user_scale @ likings @ sparse.diags_array(item_scale)).tocsr()
    n_users, n_items = scaled.shape
    n_judged = min(n_users, MOST_JUDGED_USERS, 1 + n_users * JUDGED_RATINGS // likings.nnz)
    users = np.linspace(0, n_users - 1, n_judged).astype(int)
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
        head = scaled[:, best_known[: MOST_SOLVED // 2]].T.tocsr()
        penalty = _ridge_inverse(head, np.arange(head.shape[0])[:JUDGED_ITEMS], users)[1]
        hat = _pruned(_among_related(scaled, best_known, penalty))
        factors = ((sparse.diags_array(item_scale) @ hat @ sparse.diags_array(1 / item_scale)).tocsr(),)
    digest = matrix.digest and f"{matrix.digest}/weights"
    return ItemWeights(factors, penalty, min(n_users, n_items) <= MOST_SOLVED, digest)


def _ridge_inverse(wide: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, float]:
    """(wide·wideᵀ + λ)⁻¹, and λ, which follows from the least `leave_one_out_error` at these rows and columns."""
    eigenvalues, vectors = linalg.eigh((wide @ wide.T).toarray(), driver="evd", overwrite_a=True)
    judged_rows, judged_columns = vectors[rows], (wide[:, columns].T @ vectors).T

    def error(log_penalty: float) -> float:
        return leave_one_out_error(1 / (eigenvalues + np.exp(log_penalty)), judged_rows, judged_columns)

    bounds = np.log(PENALTY_RANGE) + np.log(eigenvalues.mean() or 1)
    best = optimize.minimize_scalar(error, bounds=bounds, method="bounded", options={"xatol": 0.3})
    penalty = rounded(RANKING_FACTOR * np.exp(best.x))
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


def _among_related(scaled: sparse.csr_array, order: np.ndarray, penalty: float) -> sparse.csr_array:
    """H, where each item is regressed only on the items that go with it most.

    The products of all pairs of items would not fit in memory. So a group of items shares a pool of related ones,
    and only that pool's products are held.
    """
    by_item = scaled.T.tocsr()
    size = np.sqrt(by_item.power(2).sum(axis=1) + penalty)
    columns = []
    for span in gen_batches(len(order), GROUP):
        products = by_item[order[span]] @ scaled
        pool = _pool(order[span], products, size)
        members = by_item[pool]
        gram = (members @ members.T).toarray()
        gram[np.diag_indices(len(pool))] += penalty
        for with_pool in products[:, pool].toarray():
            related = _strongest(with_pool / size[pool])
            columns.append(
                (pool[related], np.linalg.solve(gram.take(related[:, None] * len(pool) + related), with_pool[related]))
            )
    sources, values = zip(*columns, strict=True)
    targets = np.repeat(order, [len(column) for column in sources])
    places = np.array([np.concatenate(sources), targets], dtype=np.int32)
    return sparse.csr_array((np.concatenate(values), tuple(places)), shape=(len(order),) * 2)


def _pool(group: np.ndarray, products: sparse.csr_array, size: np.ndarray) -> np.ndarray:
    """The group's items, then each one's most related item, then each one's second, until the pool is full."""
    turns = np.tile(group, (RELATED + 1, 1))
    for at in range(len(group)):
        span = slice(*products.indptr[at : at + 2])
        items = products.indices[span]
        best = items[_strongest(products.data[span] / size[items])]
        turns[1 : len(best) + 1, at] = best
    return pd.unique(turns.ravel())[:MOST_SOLVED]


def _strongest(values: np.ndarray) -> np.ndarray:
    """The positions of the RELATED values that are furthest from 0, the furthest first. None of them is 0."""
    strength, at = np.abs(values), np.flatnonzero(values)
    if len(at) > RELATED:
        at = at[np.argpartition(strength[at], -RELATED)[-RELATED:]]
    return at[np.argsort(-strength[at])]


def _pruned(hat: sparse.csr_array) -> sparse.csr_array:
    """Drop all but the MOST_TARGETS entries of each row that are furthest from 0."""
    for row in np.flatnonzero(np.diff(hat.indptr) > MOST_TARGETS):
        values = hat.data[slice(*hat.indptr[row : row + 2])]
        values[np.argpartition(np.abs(values), -MOST_TARGETS)[:-MOST_TARGETS]] = 0
    hat.eliminate_zeros()
    return hat


def scores(weights: ItemWeights, likings: sparse.csr_array) -> np.ndarray:
    """Every item's score for each row of likings."""
    product = likings
    for factor in weights.factors:
        product = _dense(product @ factor)
    return product


def _dense(values: Matrix) -> np.ndarray:
    return values.toarray() if isinstance(values, sparse.sparray) else values


def between(weights: ItemWeights, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The weight from each source to each of its targets: `sources` is (m,), and `targets` and the result (m, n)."""
    if not targets.size:
        return np.zeros(targets.shape)
    if len(weights.factors) == 1:
        # A sparse matrix is searched along its rows, and few weights lead to any one item.
        return _dense(weights.by_target[targets, sources[:, None]])
    to_users, inverse, to_items = weights.factors
    is_target = np.bincount(targets.ravel(), minlength=to_items.shape[1]) > 0
    columns = to_users @ (to_items[:, np.flatnonzero(is_target)].T @ inverse).T
    return columns[sources[:, None], (np.cumsum(is_target) - 1)[targets]]
