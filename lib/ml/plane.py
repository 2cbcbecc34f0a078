"""The flat piece of feature space that a chart shows: two columns, or two principal components."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.decomposition import PCA

from lib.ml import sampling
from lib.ml.components import Components
from lib.ml.preparation import Scaling

# Regions are drawn for charts from this narrow to this wide, as width over height.
NARROWEST, WIDEST = 0.78, 2.6
# At equal scales, data that is narrower or wider than this (width over height) would leave most of the chart empty.
TALLEST, FLATTEST = 0.5, 6.0
# Columns whose spreads differ by more than this factor are in different units, such as days and dollars.
MOST_UNLIKE = 3.0
GRID_PIXELS = 330_000
# Left, right, bottom and top, in original units.
Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Axis:
    """One axis of a chart."""

    title: str  # empty for the dummy axis of one-dimensional data
    scaling: Scaling  # between the user's units and prepared ones
    middle: float  # of the range to show, in prepared units
    half: float  # half the length of that range
    unit: str | None = None  # such as kg
    room: float = math.inf  # how far the range may be widened downwards before it holds impossible values

    def widened(self, half: float) -> tuple[float, float]:
        """The two ends once the range is widened to this half length, as `scene.positions` does on a wide chart."""
        down = min(half - self.half, self.room)
        return self.middle - self.half - down, self.middle - self.half - down + 2 * half

    @property
    def label(self) -> str:
        """The title, with the unit unless it ends in one already."""
        return f"{self.title} ({self.unit})" if self.unit and not self.title.endswith((")", "）", "]")) else self.title


@dataclass(frozen=True, eq=False)
class Plane:
    """The points `origin + u @ basis`, where u is a pair of prepared coordinates."""

    x: Axis  # across
    y: Axis  # up
    basis: np.ndarray  # (2, features): the direction of each axis
    origin: np.ndarray  # (features,)
    explained: float | None = None  # the share of variance, for principal components
    distances: bool = True  # False where the axes are not two directions of one space

    @property
    def complete(self) -> bool:
        """Whether the plane is the whole feature space, and so hides nothing."""
        return self.basis.shape[1] <= 2

    @property
    def equal(self) -> bool:
        """Whether a distance is drawn equally long on both axes."""
        if not self.distances or not self.y.title:
            return False
        across, up = self.x.scaling, self.y.scaling
        if across.log or up.log or not 1 / MOST_UNLIKE <= across.unit / up.unit <= MOST_UNLIKE:
            return False
        return TALLEST <= self.x.half / self.y.half <= FLATTEST

    def original(self, u: np.ndarray) -> np.ndarray:
        """Prepared coordinates (n, 2) in the units of the axes."""
        return np.column_stack([self.x.scaling.original(u[:, 0]), self.y.scaling.original(u[:, 1])])

    def place(self, X: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """Where points (n, features) are drawn. On a dummy axis, their row numbers spread them out."""
        u = (X - self.origin) @ self.basis.T
        if not self.y.title and rows is not None:
            # Multiples of the golden ratio spread evenly and repeat no pattern.
            u[:, 1] = 1.6 * (rows * 0.6180339887 % 1) - 0.8
        return self.original(u)

    def prepared(self, xy: np.ndarray) -> np.ndarray:
        """Positions on the chart (n, 2) as prepared coordinates."""
        return np.column_stack([self.x.scaling.prepared(xy[:, 0]), self.y.scaling.prepared(xy[:, 1])])

    def lift(self, xy: np.ndarray) -> np.ndarray:
        """The points of feature space at these positions on the chart."""
        return self.origin + self.prepared(xy) @ self.basis

    def nearest(self, xy: np.ndarray, x: float, y: float) -> int:
        """Which of the positions `xy` looks closest to (x, y)."""
        stretch = (1.0, 1.0) if self.equal else (self.x.half, self.y.half)
        gaps = (self.prepared(xy) - self.prepared(np.array([[x, y]]))) / stretch
        return int(np.argmin((gaps**2).sum(axis=1)))

    def grid(self, pixels: int = GRID_PIXELS) -> tuple[np.ndarray, np.ndarray]:
        """Prepared x and y of the pixels that fill the chart, whatever its shape."""
        half_x, half_y = self.x.half, self.y.half
        if self.equal:
            half_x, half_y = max(half_x, half_y * WIDEST), max(half_y, half_x / NARROWEST)
        across = round(np.sqrt(pixels * (half_x / half_y if self.equal else 1.6)))
        return np.linspace(*self.x.widened(half_x), across), np.linspace(*self.y.widened(half_y), pixels // across)


def _axis(title: str, scaling: Scaling, values: np.ndarray) -> Axis:
    low, high = float(values.min()), float(values.max())
    half = 0.55 * (high - low) or max(1.0, abs(low) * 1e-6)
    # A column with no negative value probably cannot hold one.
    above_zero = low - float(scaling.prepared(0.0))
    is_bounded = above_zero > -1e-6 * half
    return Axis(title, scaling, (low + high) / 2, half, room=max(above_zero, 0) if is_bounded else math.inf)


DUMMY = Axis("", Scaling(0), 0.0, 1.0)


def through_columns(X: np.ndarray, numbers: Mapping[str, Scaling], names: Sequence[str], anchor: np.ndarray) -> Plane:
    """The plane of one or two number columns, with all other features held as in `anchor`."""
    basis, origin = np.zeros((2, X.shape[1])), anchor.astype(float)
    axes = []
    for place, name in enumerate(names):
        index = numbers[name].index
        basis[place, index], origin[index] = 1.0, 0.0
        axes.append(_axis(name, numbers[name], X[:, index]))
    return Plane(axes[0], axes[1] if len(axes) > 1 else DUMMY, basis, origin)


def of_values(titles: tuple[str, str], x: np.ndarray, y: np.ndarray) -> Plane:
    """Plain axes that hold these values."""
    across, up = _axis(titles[0], Scaling(0), x), _axis(titles[1], Scaling(1), y)
    return Plane(across, up, np.eye(2), np.zeros(2), distances=False)


def component_title(components: Components, number: int) -> str:
    return f"PC{number + 1} ({components.shares[number]:.0%})"


def of_components(X: np.ndarray, components: Components, shown: Sequence[int]) -> Plane:
    """The plane of one or two principal components, given by their numbers from 0. It holds the rows `X`."""
    basis = np.zeros((2, X.shape[1]))
    basis[: len(shown)] = components.loadings[list(shown)]
    u = X @ basis.T - components.mean @ basis.T
    axes = [_axis(component_title(components, number), Scaling(i), u[:, i]) for i, number in enumerate(shown)]
    explained = float(components.shares[list(shown)].sum())
    return Plane(axes[0], axes[1] if len(axes) > 1 else DUMMY, basis, components.mean, explained)


def principal(X: np.ndarray) -> Plane:
    """The plane that keeps most of the variance."""
    found = Components.fitted(PCA(min(2, *X.shape), random_state=0), X[sampling.at_most(len(X), 50_000)])
    return of_components(X, found, range(len(found)))


def of_scores(scores: np.ndarray, components: Components) -> Plane:
    """The same plane for rows that have been reduced to their scores, where each component is one column."""
    count = len(components)
    as_columns = replace(components, mean=np.zeros(count), loadings=np.eye(count))
    return of_components(scores, as_columns, range(min(2, count)))


def choose(X: np.ndarray, numbers: Mapping[str, Scaling], names: Sequence[str], anchor: np.ndarray) -> Plane:
    """The plane of the named columns. With none named, that of the features if there are at most two, else PCA's."""
    if not names and len(numbers) == X.shape[1] <= 2:
        names = list(numbers)
    return through_columns(X, numbers, names, anchor) if names else principal(X)


def in_units(plane: Plane, units: Mapping[str, str], names: tuple[str, str] | None = None) -> Plane:
    """The same plane, with the units of its columns. Their `names` are the axes' titles unless they are given."""
    x, y = names or (plane.x.title, plane.y.title)
    return replace(plane, x=replace(plane.x, unit=units.get(x)), y=replace(plane.y, unit=units.get(y)))


def without_floor(plane: Plane) -> Plane:
    """The same plane for bare coordinates, which may be negative even if none of them is."""
    return replace(plane, x=replace(plane.x, room=math.inf), y=replace(plane.y, room=math.inf))


def framed(plane: Plane, box: Box | None) -> Plane:
    """The same plane, showing a fixed range."""
    if box is None or plane.explained is not None or not plane.y.title:
        return plane

    def fixed(axis: Axis, low: float, high: float) -> Axis:
        start, end = axis.scaling.prepared(np.array([low, high]))
        return replace(axis, middle=float(start + end) / 2, half=float(end - start) / 2, room=math.inf)

    return replace(plane, x=fixed(plane.x, *box[:2]), y=fixed(plane.y, *box[2:]))


def holding(plane: Plane, X: np.ndarray) -> Plane:
    """The same plane, widened where these points (n, features) would lie outside it."""
    u = (X - plane.origin) @ plane.basis.T

    def widened(axis: Axis, values: np.ndarray) -> Axis:
        margin = 0.08 * axis.half
        low = min(axis.middle - axis.half, float(values.min()) - margin)
        high = max(axis.middle + axis.half, float(values.max()) + margin)
        return replace(axis, middle=(low + high) / 2, half=(high - low) / 2)

    return replace(plane, x=widened(plane.x, u[:, 0]), y=widened(plane.y, u[:, 1]))
