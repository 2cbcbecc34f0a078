"""Pictures of a fitted model."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from lib.charts import clusters, layers, scene
from lib.charts.base import ALERT, COLOURS, INK, Figure, Key, colours, glyph, shapes
from lib.charts.layers import Layer
from lib.data.cells.days import as_years
from lib.data.model import Kind
from lib.i18n import _
from lib.ml import plane as planes
from lib.ml.plane import Plane
from lib.ml.regions import Regions, corners
from lib.ml.supervised import fits
from lib.ml.supervised.problem import Problem

MOST_IN_LEGEND = 10
# Half the width and height at which a curve is thinned. On a chart four times that size it strays a fifth of a pixel.
CURVE_PIXELS = (140, 50)


def _points(
    problem: Problem, fit: fits.Fit, xy: np.ndarray, ringed: bool = True, by_prediction: bool = False
) -> list[Layer]:
    """Training rows filled, test rows hollow, and a ring around each support vector."""
    groups, tested = problem.groups(fit.shown), np.isin(fit.shown, problem.test) & problem.tested
    drawn_as = fit.predicted if by_prediction else groups
    colour, size = colours(drawn_as), clusters.dot_size(len(xy))
    looks = {"fill": np.where(tested, "transparent", colour), "stroke": np.where(tested, colour, "transparent")}
    template, names = _("Row {row}: {true}") if problem.classes else _("Row {row}"), problem.classes or ("",)
    tips = [
        template.format(row=r, true=names[g])
        for r, g in zip(problem.numbering.of(problem.rows[fit.shown]).tolist(), groups.tolist(), strict=True)
    ]
    rings = layers.rings(xy[np.isin(fit.shown, fit.support) & ringed], 3.4 * size)
    return [rings, layers.dots(xy, **looks, shape=shapes(drawn_as), size=size, tip=tips, row=problem.rows[fit.shown])]


def class_keys(problem: Problem) -> list[Key]:
    return [Key(glyph(c), str(colours(c)), name) for c, name in enumerate(problem.classes[:MOST_IN_LEGEND])]


def diamond(xy: np.ndarray) -> Layer:
    """Marks the point that is being explained."""
    return layers.marks(xy, shape="diamond", stroke=INK, size=520.0, width=2.5)


def _point_keys(problem: Problem, fit: fits.Fit | None) -> list[Key]:
    keys = [Key("●", INK, _("training"))]
    if problem.tested:
        keys.append(Key("○", INK, _("test")))
    if fit and len(fit.support):
        keys.append(Key("◉", INK, _("support vectors: {count:,}", count=len(fit.support))))
    return keys


def boundary(
    problem: Problem,
    fit: fits.ClassFit,
    plane: Plane,
    regions: Regions | None,
    *more: Layer,
    strength: np.ndarray | None = None,
    small: bool = False,
    **options: Any,
) -> Figure:
    """Regions, margins and points. A `small` one has no legend. Without regions, points show their predictions."""
    xy, true = plane.place(problem.X[fit.shown], problem.rows[fit.shown]), problem.y[fit.shown]
    missed = np.flatnonzero(true != fit.predicted)
    template, names = _("Row {row}: {true}, predicted as {predicted}"), problem.classes
    numbers = problem.numbering.of(problem.rows[fit.shown])
    tips = [template.format(row=numbers[i], true=names[true[i]], predicted=names[fit.predicted[i]]) for i in missed]
    shades = None if strength is None else strength.astype(np.float32) ** 2
    margins = [plane.original(path) for path in regions.margins] if regions else []
    parts = [
        *(layers.classes(plane, regions, shades) if regions else []),
        layers.lines(margins, width=1.2, dashed=True),
        *_points(problem, fit, xy, by_prediction=regions is None),
        layers.marks(xy[missed], shape=layers.CROSS, stroke=ALERT, size=1.5 * clusters.dot_size(len(xy)), tip=tips),
    ]
    legend = [*class_keys(problem), *_point_keys(problem, fit), Key("✕", ALERT, _("mistake"))]
    if margins:
        legend.append(Key("┄", INK, _("margin") if len(fit.support) else _("odds of 3 to 1")))
    return scene.figure(plane, *parts, *more, legend=() if small else legend, **options)


def lit(figure: Figure, row: int, number: int, others: np.ndarray, label: str, joined: bool) -> Figure:
    """The figure with a diamond around one of the table's rows, and rings around `others`, as far as it shows them."""
    dots = pa.table(figure.data["dots"])
    xy, rows = np.column_stack([dots["x"], dots["y"]]), np.asarray(dots["row"])
    own, ringed = xy[rows == row], xy[np.isin(rows, others)]
    spokes = [np.vstack([start, end]) for start in own for end in ringed if joined]
    figure = scene.with_layers(
        figure,
        layers.lines(spokes, INK, 1.2),
        layers.rings(ringed, 3.4 * clusters.dot_size(len(xy))),
        diamond(own),
    )
    keys = [Key("◇", INK, _("Row {row}", row=number))] if len(own) else []
    if len(ringed):
        keys.append(Key("◉", INK, label))
    return replace(figure, legend=[*figure.legend, *keys])


def _tube_sides(fit: fits.AmountFit) -> tuple[float, ...]:
    return () if fit.tube is None else (-fit.tube, fit.tube)


def curve(
    problem: Problem,
    fit: fits.AmountFit,
    name: str,
    values: np.ndarray,
    predicted: np.ndarray,
    box: planes.Box | None = None,
    marked: tuple[float, float] | None = None,
    **options: Any,
) -> Figure:
    """The prediction along one feature. With no other feature, the tube and the support vectors too.

    `marked` is a typed row's value and prediction.
    """
    alone = len(problem.kinds) == 1
    xy = np.column_stack([problem.inputs[name].iloc[fit.shown], problem.y[fit.shown]])
    typed = np.array([marked] if marked else np.empty((0, 2)), dtype=float)
    if problem.kinds[name] == Kind.DATE:
        name, values = _("{name} (year)", name=name), as_years(values)
        xy[:, 0], typed[:, 0] = as_years(xy[:, 0]), as_years(typed[:, 0])
    plane = planes.framed(planes.of_values((name, problem.target), values, np.append(problem.y, typed[:, 1])), box)
    plane = planes.in_units(plane, problem.symbols)
    if len(values) > 2:
        units = np.array([plane.x.half, plane.y.half]) / CURVE_PIXELS
        kept = corners(np.column_stack([values, predicted]) / units)
        values, predicted = values[kept], predicted[kept]
    edges = [np.column_stack([values, predicted + side]) for side in _tube_sides(fit) if alone]
    legend = [*_point_keys(problem, fit if alone else None), Key("━", COLOURS[4], _("prediction"))]
    if edges:
        legend.append(Key("┄", COLOURS[4], _("epsilon tube")))
    line = layers.lines([np.column_stack([values, predicted])], COLOURS[4], 3)
    dots = _points(problem, fit, xy, alone)
    if marked:
        dots.append(layers.marks(typed, fill=ALERT, shape="diamond", size=260.0, tip=_("your row")))
        legend.append(Key("◆", ALERT, _("your row")))
    return scene.figure(plane, layers.lines(edges, COLOURS[4], dashed=True), line, *dots, legend=legend, **options)


def against_actual(problem: Problem, fit: fits.AmountFit, marked: float | None = None, **options: Any) -> Figure:
    """Predicted against actual amounts. `marked` is a typed row's prediction."""
    titles = (_("Actual {name}", name=problem.target), _("Predicted {name}", name=problem.target))
    plane = planes.of_values(titles, problem.y, np.append(problem.y, [] if marked is None else marked))
    plane = planes.in_units(plane, problem.symbols, (problem.target, problem.target))
    ends = [problem.y.min(), problem.y.max()]
    dots = _points(problem, fit, np.column_stack([problem.y[fit.shown], fit.predicted]), False)
    legend = [*_point_keys(problem, None), Key("┄", INK, _("perfect prediction"))]
    if marked is not None:
        dots.append(layers.lines([np.column_stack([ends, [marked, marked]])], ALERT, 2.5))
        legend.append(Key("━", ALERT, _("your row")))
    return scene.figure(
        plane, layers.lines([np.column_stack([ends, ends])], dashed=True), *dots, legend=legend, **options
    )


def residuals(problem: Problem, fit: fits.AmountFit, outside: np.ndarray | None = None, **options: Any) -> Figure:
    """Errors against predictions. `outside` are the test rows whose amounts lie outside their ranges."""
    errors, ends = problem.y[fit.shown] - fit.predicted, [problem.y.min(), problem.y.max()]
    # A range in round steps, so that the axis seldom changes while a slider moves.
    reach = 2 ** np.ceil(np.log2(max(np.abs(errors).max(), fit.tube or 0, 1e-12)))
    titles = (_("Predicted {name}", name=problem.target), _("Actual minus predicted"))
    plane = planes.of_values(titles, problem.y, np.array([-reach, reach]))
    plane = planes.in_units(plane, problem.symbols, (problem.target, problem.target))
    tube = [np.column_stack([ends, [side, side]]) for side in _tube_sides(fit)]
    dots = _points(problem, fit, np.column_stack([fit.predicted, errors]), False)
    legend = _point_keys(problem, None)
    if outside is not None and problem.tested:
        missed = np.column_stack([fit.predicted, errors])[np.isin(fit.shown, outside)]
        size, label = 1.5 * clusters.dot_size(len(errors)), _("outside its range")
        dots.append(layers.marks(missed, shape=layers.CROSS, stroke=ALERT, size=size, tip=label))
        legend.append(Key("✕", ALERT, label))
    if tube:
        legend.append(Key("┄", COLOURS[4], _("epsilon tube")))
    return scene.figure(plane, layers.lines(tube, COLOURS[4], dashed=True), *dots, legend=legend, **options)
