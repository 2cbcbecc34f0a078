"""Support vector classification."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.svm import SVC, SVR
from sklearn.utils.class_weight import compute_class_weight

from lib.errors import UserError
from lib.ml.supervised.learner import Learner, class_weight
from lib.ml.supervised.machines import Machine, Solved, scale_gamma
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.solver import fitting
from lib.ml.supervised.solver.kernels import Gram

# Up to so many training rows the model is scikit-learn's own, at its default tolerance.
SMALL_ROWS = 1500
# With RBF, libsvm is also the quicker up to so many rows, and where the average pair of classes has few cells.
# There a row counts as at least so many columns.
FEW_ROWS, FEW_PAIR_CELLS, ROW_COLUMNS = 2000, 16_000, 20
# libsvm gains from a whole kernel matrix from so many rows; for a single fit, only from so many columns.
MATRIX_ROWS, MATRIX_COLUMNS = 750, 8


@dataclass(frozen=True)
class Kernel:
    """The settings that classification and regression share, under scikit-learn's names."""

    kernel: str = "rbf"  # "linear", "poly" or "rbf"
    C: float = 1.0  # the cost of an error
    gamma: float | str = "scale"  # for poly and rbf
    degree: int = 3  # for poly
    coef0: float = 1.0  # poly's constant term

    def params(self) -> dict[str, Any]:
        """The settings that apply to this kernel."""
        applying = {"linear": (), "poly": ("gamma", "degree", "coef0"), "rbf": ("gamma",)}[self.kernel]
        return {name: getattr(self, name) for name in ("kernel", "C", *applying)}


@dataclass(frozen=True)
class KernelLearner(Kernel, Learner):
    """Its trained model is a `Solved`, since the SVM's views read the support vectors from that."""

    @abstractmethod
    def machine(self, rows: int, weights: np.ndarray | None = None) -> SVC | SVR:
        """The estimator for a table of so many training rows. It takes an amount as it is given."""

    @property
    def tolerance(self) -> float:
        """Fine enough for two solvers to give the same scores. Above C = 10, libsvm's own rounding limits that."""
        return min(self.C / 10_000, max(1e-5, self.C / 1_000_000), 1e-3)

    def params_for(self, rows: int) -> dict[str, Any]:
        """The settings on a table of so many training rows."""
        return self.params() | ({"tol": float(f"{self.tolerance:.0e}")} if rows > SMALL_ROWS else {})

    def plain(self, estimator: Any, X: np.ndarray, y: np.ndarray) -> Machine:
        return trained(estimator, X, y).machine.folded()


@dataclass(frozen=True)
class Settings(KernelLearner):
    def estimator(self, problem: Problem, weighted: bool = False) -> SVC:
        return self.machine(len(problem.train))

    def machine(self, rows: int, weights: np.ndarray | None = None) -> SVC:
        return SVC(**self.params_for(rows), class_weight=class_weight(self.balanced, weights))

    def train(self, problem: Problem, X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Solved:
        return trained(self.machine(len(problem.train), weights), X, y, table_rows=len(problem.train))

    def on_fewer_rows(self, share: float) -> Self:
        return replace(self, C=self.C / share)


def kernel_matrix(estimator: SVC | SVR, X: np.ndarray, table_rows: int = 0, fits: int = 1) -> np.ndarray | None:
    """The kernel among the rows, for so many `fits` that differ in C. None unless libsvm would gain from it."""
    if not MATRIX_ROWS <= len(X) <= FEW_ROWS or (fits == 1 and X.shape[1] < MATRIX_COLUMNS):
        return None
    if not _suits_libsvm(estimator.kernel, X, table_rows, 0):
        return None
    return Gram.of(_with_gamma(estimator, X), X, X).matrix()


def _with_gamma(estimator: SVC | SVR, X: np.ndarray) -> SVC | SVR:
    if estimator.gamma == "scale":
        estimator.gamma = scale_gamma(X)
    return estimator


def _suits_libsvm(kernel: str, X: np.ndarray, table_rows: int, classes: int) -> bool:
    """Whether libsvm fits this rather than our solver. At a large table's fine tolerance, only its RBF is quick."""
    if max(len(X), table_rows) <= SMALL_ROWS:
        return True
    pair_cells = 2 * len(X) / max(classes, 2) * max(X.shape[1], ROW_COLUMNS)
    return kernel == "rbf" and (len(X) <= FEW_ROWS or pair_cells < FEW_PAIR_CELLS)


def trained(
    estimator: SVC | SVR, X: np.ndarray, y: np.ndarray, matrix: np.ndarray | None = None, table_rows: int = 0
) -> Solved:
    """What the estimator would find. libsvm can use a kernel `matrix`. X may be a fold of `table_rows` rows."""
    estimator, classes, weights = _with_gamma(estimator, X), np.empty(0, dtype=int), np.empty(0)
    if isinstance(estimator, SVC):
        classes = np.unique(y)
        weights = compute_class_weight(estimator.class_weight, classes=classes, y=y)
    try:
        if _suits_libsvm(estimator.kernel, X, table_rows, len(classes)):
            matrix = kernel_matrix(estimator, X) if matrix is None else matrix
            found = fitting.by_libsvm(estimator, X, y, matrix)
        elif len(classes):
            found = fitting.of_classes(estimator, X, y, weights[np.searchsorted(classes, y)])
        else:
            found = fitting.of_amounts(estimator, X, y, np.ones(len(y)))
    except FloatingPointError as error:
        raise UserError(
            "The kernel's values grew too large. Scale the features, or lower gamma or the degree."
        ) from error
    support = found.support
    counts = (y[support, None] == classes).sum(axis=0).tolist()
    kernel = estimator.kernel, float(estimator.gamma), int(estimator.degree), float(estimator.coef0)
    machine = Machine(*kernel, X[support], counts, found.coefficients, found.intercepts)
    return Solved(machine.folded(), classes, support, machine=machine, C=estimator.C, class_weight_=weights)
