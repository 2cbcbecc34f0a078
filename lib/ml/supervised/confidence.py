"""How sure an SVM is: calibrated probabilities, and the sum behind one decision value."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from lib.i18n import N_, Message
from lib.ml import regions
from lib.ml.plane import Plane
from lib.ml.supervised.machines import QuickSVC, pairs
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.search import HeldOut
from lib.ml.supervised.svm import Settings

COARSE_PIXELS = 9000
LEADING = 5
BALANCED = N_("With balancing, the probabilities assume that all classes are equally common.")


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


def calibrate(problem: Problem, held: HeldOut, balanced: bool) -> float:
    """The temperature T at which softmax(decision values / T) best fits held-out training rows.

    Unlike a fitted sigmoid it has no offset, so the probabilities change sides where the SVM does.
    """
    y, scores = problem.y[np.concatenate(held.rows)], _by_class(np.concatenate(held.decisions))
    counts = np.bincount(y, minlength=len(problem.classes))
    weights = compute_sample_weight("balanced" if balanced else None, y)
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
        return Message(BALANCED)
    return None


def _by_class(decisions: np.ndarray) -> np.ndarray:
    """Decision values with a column for each class. For two classes scikit-learn gives only the second."""
    return np.column_stack([-decisions, decisions]) if decisions.ndim == 1 else decisions


def probabilities(decisions: np.ndarray, temperature: float) -> np.ndarray:
    """A column for each class."""
    return softmax(_by_class(decisions) / temperature, axis=1)


def judge(model: QuickSVC, temperature: float, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The SVM's own class for each row, and the probabilities (n, classes), of which that class has the largest."""
    classes, decisions = model.judge(X)
    return classes, shares_of(classes, decisions, temperature)


def shares_of(classes: np.ndarray, decisions: np.ndarray, temperature: float) -> np.ndarray:
    shares = probabilities(decisions, temperature)
    # Among classes with equally many votes the SVM takes the first, so that one gets the largest of their shares.
    rows, largest = np.arange(len(classes)), shares.argmax(axis=1)
    shares[rows, classes], shares[rows, largest] = shares[rows, largest], shares[rows, classes]
    return shares


def shading(model: SVC, temperature: float, plane: Plane, owned: regions.Regions) -> np.ndarray:
    """At each pixel, the probability of the class that owns it, interpolated from a coarse grid."""
    xs, ys = plane.grid(COARSE_PIXELS)
    u = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    largest = probabilities(model.decision_function(plane.origin + u @ plane.basis), temperature).max(axis=1)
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
    for first, second, vectors, weights, intercept in pairs(model):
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
