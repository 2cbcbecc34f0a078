"""Three dimensions on a scene. What is shown lies within 1 of the upright axis, and heights are about as large."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lib.charts import layers, scene
from lib.charts.base import HEIGHT, NOISE, Figure, Key
from lib.charts.layers import Layer
from lib.ml.plane import Axis, Plane
from lib.ml.preparation import Scaling

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]], dtype=float)


class _Screen(Plane):
    """Has no axes to show, and yet the same scale both ways."""

    @property
    def equal(self) -> bool:
        return True


@dataclass(frozen=True)
class Camera:
    turn: float  # degrees around the upright axis
    tilt: float  # degrees above the floor: 0 looks from the side, and 90 from above
    level: float = 0  # the height that it looks at

    def see(self, points: np.ndarray) -> np.ndarray:
        """Where points (n, 3) appear on the screen (n, 2)."""
        turn, tilt = np.radians([self.turn, self.tilt])
        right = [np.cos(turn), -np.sin(turn), 0]
        up = [np.sin(turn) * np.sin(tilt), np.cos(turn) * np.sin(tilt), np.cos(tilt)]
        return (points - (0, 0, self.level)) @ np.transpose([right, up])

    def sheet(self, centre: np.ndarray, sides: np.ndarray, colour: str) -> Layer:
        """A shaded square, which reaches from its centre along each of two `sides` (2, 3) both ways."""
        return layers.lines([self.see(centre + SQUARE @ sides)], colour, 1.2, fill=f"{colour}30")

    def floor(self) -> Layer:
        return self.sheet(np.zeros(3), np.eye(3)[:2], NOISE)


def figure(*parts: Layer, legend: Sequence[Key] = (), description: str, height: int = HEIGHT) -> Figure:
    """The layers are placed by a `Camera`."""
    screen = _Screen(Axis("", Scaling(0), 0, 1.45), Axis("", Scaling(1), 0, 1.05), np.eye(2), np.zeros(2))
    empty = scene.figure(screen, legend=legend, height=height)
    # A place on the screen means nothing, so the tips must not get theirs.
    data = {kind: layers.stacked([part for part in parts if part.kind == kind]) for kind in scene.KINDS}
    return Figure({**empty.spec, "description": description}, data, legend, empty.signals)
