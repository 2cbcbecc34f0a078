"""How sure an SVM is: calibrated probabilities, and the sum behind one decision value."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from lib.errors import UserError
from lib.ml import regions
from lib.ml.plane import Plane
from lib.ml.problem import Problem
from lib.ml.svm import Settings

FOLDS = 5
COARSE_PIXELS = 9000
LEADING = 5


@dataclass(frozen=True, eq=False)
class Decision:
    """The contest between the `winner` and its closest `rival` at one point; positive favours the winner.

    `vectors` index the model's support vectors that weigh most, and `rest` sums the other ones' terms.
    """

    winner: int
    rival: int
    vectors: np.ndarray
    weights: np.ndarray
    kernels: np.ndarray
    rest: float
    intercept: float

    @property
    def value(self) -> float:
        return float(self.weights @ self.kernels + self.rest + self.intercept)


def calibrate(problem: Problem, settings: Settings) -> CalibratedClassifierCV:
    """A sigmoid from decision value to probability, fitted on decision values of held-out training rows."""
    y = problem.y[problem.train]
    counts = np.bincount(y)
    if counts.min() < 2:
        raise UserError(
            "Probabilities need at least two training rows of every class, and “{name}” has one.",
            name=problem.classes[counts.argmin()],
        )
    calibrated = CalibratedClassifierCV(settings.estimator(), cv=min(FOLDS, int(counts.min())), ensemble=False)
    return calibrated.fit(problem.X[problem.train], y)


def shading(calibrated: CalibratedClassifierCV, plane: Plane, owned: regions.Regions) -> np.ndarray:
    """At each pixel, the probability of the class that owns it. Probabilities are smooth, so a coarse grid will do."""
    xs, ys = plane.grid(COARSE_PIXELS)
    u = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    coarse = calibrated.predict_proba(plane.origin + u @ plane.basis).astype(np.float32)
    # The grids share their corner points, which lie half a pixel inside the coarse image's edge.
    box, size = (0.5, 0.5, len(xs) - 0.5, len(ys) - 0.5), owned.labels.shape[::-1]
    shade = np.zeros(owned.labels.shape, dtype=np.float16)
    for label in np.unique(owned.labels):
        fine = Image.fromarray(coarse[:, label].reshape(len(ys), len(xs))).resize(size, Image.Resampling.BILINEAR, box)
        np.copyto(shade, np.asarray(fine), where=owned.labels == label, casting="same_kind")
    return shade


def judge(model: SVC, calibrated: CalibratedClassifierCV, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The SVM's own class for each row, and the probabilities (n, classes), whose largest may be another class."""
    return model.predict(X), calibrated.predict_proba(X)


def decision(model: SVC, x: np.ndarray) -> Decision:
    winner = int(model.predict(x[None])[0])
    settings = {"gamma": model.gamma, "degree": model.degree, "coef0": model.coef0}
    kernels = pairwise_kernels(x[None], model.support_vectors_, model.kernel, filter_params=True, **settings)[0]
    contests = []
    for first, second, vectors, weights, intercept in regions.pairs(model):
        if winner in (first, second):
            sign, rival = (1, second) if winner == first else (-1, first)
            terms = sign * weights * kernels[vectors]
            top = np.argsort(-np.abs(terms), kind="stable")[:LEADING]
            rest = float(terms.sum() - terms[top].sum())
            contests.append(
                Decision(
                    winner,
                    rival,
                    vectors[top],
                    sign * weights[top],
                    kernels[vectors[top]],
                    rest,
                    sign * intercept,
                )
            )
    return min(contests, key=lambda contest: contest.value)
