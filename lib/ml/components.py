"""Principal component analysis: the directions in which the rows vary most."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn import clone
from sklearn.decomposition import PCA

MOST = 100
# Up to so many cells, the full singular value decomposition takes about a second.
FULL_CELLS = 2_000_000
# Up to so many features, their covariance matrix is small.
COVARIANCE_FEATURES = 1000


@dataclass(frozen=True, eq=False)
class Components:
    estimator: PCA  # unfitted, with the settings that gave these
    mean: np.ndarray  # (features,)
    loadings: np.ndarray  # (components, features): each row is a direction of length 1
    variances: np.ndarray  # of the rows along each component
    shares: np.ndarray  # each variance as a share of the total over all features

    def __len__(self) -> int:
        return len(self.loadings)

    @classmethod
    def fitted(cls, estimator: PCA, X: np.ndarray) -> Self:
        with np.errstate(invalid="ignore", divide="ignore"):  # Identical rows have no variance to share out.
            pca = clone(estimator).fit(X)
        shares = np.nan_to_num(pca.explained_variance_ratio_)
        return cls(estimator, pca.mean_, pca.components_, pca.explained_variance_, shares)

    def scores(self, X: np.ndarray) -> np.ndarray:
        """Where these rows lie along each component. It rounds as `PCA.transform` does."""
        return X @ self.loadings.T - self.mean @ self.loadings.T


def first(X: np.ndarray, count: int = MOST) -> Components:
    """The first `count` components, or all that there are. scikit-learn's default solver may only approximate them."""
    rows, features = X.shape
    solver = "full" if X.size <= FULL_CELLS else "covariance_eigh" if features <= COVARIANCE_FEATURES else "arpack"
    return Components.fitted(PCA(min(count, rows - 1, features), svd_solver=solver, random_state=0), X)
