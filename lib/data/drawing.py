"""Points that the user draws. Every edit gives a new drawing, so undoing is going back to the one before."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lib.data.columns import from_frame
from lib.data.model import Table
from lib.data.samples import CLASS, kinds_of, plane_frame
from lib.errors import UserError

CLASSES = ("A", "B", "C", "D", "E")
MAX_POINTS = 1500
SPRAY = 8


@dataclass(frozen=True)
class Drawing:
    """Labelled points on a canvas."""

    points: tuple[tuple[float, float, str], ...] = ()  # x, y and class
    box: tuple[float, float, float, float] = (0.0, 15.0, 0.0, 10.0)  # the canvas: left, right, bottom, top

    @property
    def xy(self) -> np.ndarray:
        return np.array([point[:2] for point in self.points], dtype=float).reshape(-1, 2)

    @property
    def reach(self) -> float:
        """The radius of a spray and of the eraser."""
        return 0.04 * max(self.box[1] - self.box[0], self.box[3] - self.box[2])

    @cached_property
    def table(self) -> Table:
        frame = plane_frame(self.xy, np.array([point[2] for point in self.points]))
        frame = frame.astype({CLASS: "str"})
        return from_frame(frame, "drawing", kinds_of(frame))


def _with_points(drawing: Drawing, points: list[tuple[float, float, str]]) -> Drawing:
    """The drawing with these points, its canvas grown to hold them."""
    if len(points) > MAX_POINTS:
        raise UserError("A drawing holds at most {limit:,} points.", limit=MAX_POINTS)
    xs = [*drawing.box[:2], *(point[0] for point in points)]
    ys = [*drawing.box[2:], *(point[1] for point in points)]
    return Drawing(tuple(points), (min(xs), max(xs), min(ys), max(ys)))


def add(drawing: Drawing, x: float, y: float, label: str, count: int = 1) -> Drawing:
    """One point at (x, y), or a spray of `count` around it."""
    spread = drawing.reach / 1.5 if count > 1 else 0
    offsets = np.random.default_rng(len(drawing.points)).normal(0, spread, (count, 2))
    new = [(round(x + dx, 3), round(y + dy, 3), label) for dx, dy in offsets.tolist()]
    return _with_points(drawing, [*drawing.points, *new])


def remove(drawing: Drawing, x: float, y: float) -> Drawing:
    """The drawing without the point nearest to (x, y), if one is within reach."""
    distances = np.hypot(*(drawing.xy - (x, y)).T)
    if not len(distances) or distances.min() > drawing.reach:
        return drawing
    nearest = int(distances.argmin())
    return replace(drawing, points=drawing.points[:nearest] + drawing.points[nearest + 1 :])


def with_rows(drawing: Drawing, rows: pd.DataFrame) -> Drawing:
    """The same canvas with the points of a table of x, y and class. Rows without a position are skipped."""
    placed = rows.dropna(subset=rows.columns[:2]).itertuples(index=False)
    points = [(float(x), float(y), label if label in CLASSES else CLASSES[0]) for x, y, label in placed]
    return _with_points(drawing, points)


def from_sample(table: Table) -> Drawing:
    """A flat sample as a starting point."""
    xy = table.frame[["x", "y"]].round(3)
    codes = pd.factorize(table.frame[CLASS], sort=True)[0] if CLASS in table.frame else np.zeros(len(xy), dtype=int)
    margin = 0.1 * (xy.max() - xy.min())
    low, high = xy.min() - margin, xy.max() + margin
    canvas = Drawing(box=(float(low["x"]), float(high["x"]), float(low["y"]), float(high["y"])))
    return with_rows(canvas, xy.assign(label=np.array(CLASSES)[codes]))
