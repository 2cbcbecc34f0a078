"""How sure an SVM is: calibrated probabilities, and the sum behind one decision value."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from lib.errors import UserError
from lib.i18n import Message
from lib.ml import regions
from lib.ml.plane import Plane
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.svm import Settings

FOLDS = 5
COARSE_PIXELS = 9000
LEADING = 5


@dataclass(frozen=True, eq=False)
class Decision:
    """The contest of two classes at one point. Positive terms favour the winner."""

    winner: int  # the predicted class
    rival: int  # the class that came closest
    vectors: np.ndarray  # the indices of the support vectors that weigh most
    weights: np.ndarray  # their dual coefficients
    kernels: np.ndarray  # their kernel values at the point
    rest: float  # the summed terms of all other support vectors
    intercept: float  # the constant term

    @property
    def value(self) -> float:
        return float(self.weights @ self.kernels + self.rest + self.intercept)


def calibrate(problem: Problem, settings: Settings) -> float:
    """The temperature T at which softmax(decision values / T) best fits held-out training rows.

    Unlike a fitted sigmoid it has no offset, so the probabilities change sides where the SVM does.
    """
    X, y = problem.X[problem.train], problem.y[problem.train]
    counts = np.bincount(y)
    if counts.min() < 2:
        raise UserError(
            "Probabilities need at least two training rows of every class, and “{name}” has one.",
            name=problem.classes[counts.argmin()],
        )
    folds = min(FOLDS, int(counts.min()))
    scores = _by_class(cross_val_predict(settings.estimator(), X, y, cv=folds, method="decision_function"))
    weights = compute_sample_weight("balanced" if settings.balanced else None, y)
    # Platt's targets stop short of 1. Otherwise classes that do not overlap would be certain right up to the boundary.
    doubt = 1 / (counts[y, None] + 2)
    targets = np.where(y[:, None] == np.arange(len(counts)), 1 - doubt, doubt / (len(counts) - 1))

    def log_loss(log_temperature: float) -> float:
        log_shares = log_softmax(scores / np.exp(log_temperature), axis=1)
        return -weights @ (targets * log_shares).sum(axis=1)

    return float(np.exp(minimize_scalar(log_loss, bounds=(-10, 10)).x))


def assumption(settings: Settings) -> Message | None:
    """The sentence to show beside the probabilities, if they need one."""
    if settings.balanced:
        return Message("With balancing, the probabilities assume that all classes are equally common.")
    return None


def _by_class(decisions: np.ndarray) -> np.ndarray:
    """Decision values with a column for each class. For two classes scikit-learn gives only the second."""
    return np.column_stack([-decisions, decisions]) if decisions.ndim == 1 else decisions


def _probabilities(model: SVC, temperature: float, X: np.ndarray) -> np.ndarray:
    return softmax(_by_class(model.decision_function(X)) / temperature, axis=1)


def judge(model: SVC, temperature: float, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The SVM's own class for each row, and the probabilities (n, classes), of which that class has the largest."""
    classes, shares = model.predict(X), _probabilities(model, temperature, X)
    # Among classes with equally many votes the SVM takes the first, so that one gets the largest of their shares.
    rows, largest = np.arange(len(X)), shares.argmax(axis=1)
    shares[rows, classes], shares[rows, largest] = shares[rows, largest], shares[rows, classes]
    return classes, shares


def shading(model: SVC, temperature: float, plane: Plane, owned: regions.Regions) -> np.ndarray:
    """At each pixel, the probability of the class that owns it, interpolated from a coarse grid."""
    xs, ys = plane.grid(COARSE_PIXELS)
    u = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    largest = _probabilities(model, temperature, plane.origin + u @ plane.basis).max(axis=1)
    coarse = Image.fromarray(largest.reshape(len(ys), len(xs)).astype(np.float32))
    # The grids share their corner points, which lie half a pixel inside the coarse image's edge.
    box, size = (0.5, 0.5, len(xs) - 0.5, len(ys) - 0.5), owned.labels.shape[::-1]
    return np.asarray(coarse.resize(size, Image.Resampling.BILINEAR, box), dtype=np.float16)


def decision(model: SVC, x: np.ndarray) -> Decision:
    """The winning class's closest contest at the point x."""
    winner = int(model.predict(x[None])[0])
    settings = {"gamma": model.gamma, "degree": model.degree, "coef0": model.coef0}
    kernels = pairwise_kernels(x[None], model.support_vectors_, model.kernel, filter_params=True, **settings)[0]
    contests = []
    for first, second, vectors, weights, intercept in regions.pairs(model):
        if winner not in (first, second):
            continue
        sign, rival = (1, second) if winner == first else (-1, first)
        signed = sign * weights
        terms = signed * kernels[vectors]
        top = np.argsort(-np.abs(terms), kind="stable")[:LEADING]
        rest = float(terms.sum() - terms[top].sum())
        leading = vectors[top]
        contests.append(Decision(winner, rival, leading, signed[top], kernels[leading], rest, sign * intercept))
    return min(contests, key=lambda contest: contest.value)
