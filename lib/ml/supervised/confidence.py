"""How sure a model is: its probabilities at points and over a picture, and the sum behind an SVM's decision value."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from lib.ml import regions
from lib.ml.plane import Plane
from lib.ml.supervised.calibration import Calibration
from lib.ml.supervised.machines import Solved
from lib.ml.supervised.predictors import Trained
from lib.ml.supervised.solver.kernels import Gram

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


def judge(model: Trained, calibration: Calibration, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The model's own class for each row, and the probabilities (n, classes)."""
    classes, decisions = model.judge(X)
    return classes, calibration.shares(classes, decisions)


def shading(model: Trained, calibration: Calibration, plane: Plane, owned: regions.Regions) -> np.ndarray:
    """At each pixel, the probability of the class that owns it, interpolated from a coarse grid."""
    xs, ys = plane.grid(COARSE_PIXELS)
    u = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    shares = calibration.probabilities(model.decision_function(plane.origin + u @ plane.basis))

    def enlarged(values: np.ndarray) -> np.ndarray:
        coarse = Image.fromarray(values.reshape(len(ys), len(xs)).astype(np.float32))
        # The grids share their corner points, which lie half a pixel inside the coarse image's edge.
        box, size = (0.5, 0.5, len(xs) - 0.5, len(ys) - 0.5), owned.labels.shape[::-1]
        return np.asarray(coarse.resize(size, Image.Resampling.BILINEAR, box), dtype=np.float16)

    if not calibration.balanced:
        return enlarged(shares.max(axis=1))
    labels = np.unique(owned.labels)
    return np.select([owned.labels == label for label in labels], [enlarged(shares[:, label]) for label in labels])


def decision(model: Solved, x: np.ndarray) -> Decision:
    """The winning class's closest contest at the point x."""
    winner = int(model.predict(x[None])[0])
    kernels = Gram.of(model.machine, x[None], model.machine.vectors).matrix()[0]
    contests = []
    for first, second, vectors, weights, intercept in model.machine.pairs():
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
