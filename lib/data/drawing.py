"""Points that the user draws. Every edit gives a new drawing, so undoing is going back to the one before."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from lib.data.columns import from_frame
from lib.data.model import Table
from lib.data.samples import CLASS, kinds_of, plane_frame
from lib.errors import UserError

CLASSES = ("A", "B", "C", "D", "E")
MAX_POINTS = 1500
SPRAY = 8


@dataclass(frozen=True)
class Drawing:
    """`points` are (x, y, class). `box` is the canvas: left, right, bottom, top."""

    points: tuple[tuple[float, float, str], ...] = ()
    box: tuple[float, float, float, float] = (0.0, 15.0, 0.0, 10.0)
    reach: float = 0.6  # the radius of a spray and of the eraser

    @property
    def xy(self) -> np.ndarray:
        return np.array([point[:2] for point in self.points], dtype=float).reshape(-1, 2)

    @cached_property
    def table(self) -> Table:
        frame = plane_frame(self.xy, np.array([point[2] for point in self.points]))
        frame = frame.astype({CLASS: "str"})
        return from_frame(frame, "drawing", kinds_of(frame))


def _with(drawing: Drawing, points: list[tuple[float, float, str]]) -> Drawing:
    """The drawing with these points, its canvas grown to hold them."""
    if len(points) > MAX_POINTS:
        raise UserError("A drawing holds at most {limit:,} points.", limit=MAX_POINTS)
    xs, ys = [*drawing.box[:2], *(p[0] for p in points)], [*drawing.box[2:], *(p[1] for p in points)]
    return Drawing(tuple(points), (min(xs), max(xs), min(ys), max(ys)), drawing.reach)


def add(drawing: Drawing, x: float, y: float, label: str) -> Drawing:
    return _with(drawing, [*drawing.points, (float(x), float(y), label)])


def move(drawing: Drawing, index: int, x: float, y: float) -> Drawing:
    points = [(float(x), float(y), old[2]) if at == index else old for at, old in enumerate(drawing.points)]
    return _with(drawing, points)


def spray(drawing: Drawing, stroke: Sequence[Sequence[float]], label: str) -> Drawing:
    """With points scattered around each place of a stroke. A single place gets more of them."""
    places = np.repeat(stroke, SPRAY if len(stroke) == 1 else SPRAY // 2, axis=0)
    scattered = np.random.default_rng(len(drawing.points)).normal(places, drawing.reach / 1.5).round(3)
    return _with(drawing, [*drawing.points, *((x, y, label) for x, y in scattered.tolist())])


def erase(drawing: Drawing, stroke: Sequence[Sequence[float]]) -> Drawing:
    """Without the points within reach of a stroke. A single place takes only the nearest."""
    if not drawing.points:
        return drawing
    distances = cdist(drawing.xy, stroke).min(axis=1)
    limit = min(drawing.reach, distances.min()) if len(stroke) == 1 else drawing.reach
    return replace(drawing, points=tuple(compress(drawing.points, distances > limit)))


def with_rows(drawing: Drawing, rows: pd.DataFrame) -> Drawing:
    """The same canvas with the points of a table of x, y and class. Rows without a position are skipped."""
    cells = rows.itertuples(index=False)
    return _with(
        drawing,
        [(float(x), float(y), c if c in CLASSES else CLASSES[0]) for x, y, c in cells if pd.notna(x) and pd.notna(y)],
    )


def from_sample(table: Table) -> Drawing:
    """A flat sample as a starting point."""
    xy = table.frame[["x", "y"]].round(3)
    codes = pd.factorize(table.frame[CLASS], sort=True)[0] if CLASS in table.frame else np.zeros(len(xy), dtype=int)
    low, high = xy.min() - 0.1 * np.ptp(xy.to_numpy(), axis=0), xy.max() + 0.1 * np.ptp(xy.to_numpy(), axis=0)
    canvas = Drawing(
        box=(float(low["x"]), float(high["x"]), float(low["y"]), float(high["y"])),
        reach=0.04 * float((high - low).max()),
    )
    return with_rows(canvas, xy.assign(label=np.array(CLASSES)[codes]))
