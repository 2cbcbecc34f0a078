"""The pictures of the two density methods, each with its radius drawn to scale."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lib.charts import clusters, layers, scene
from lib.charts.base import INK, NOISE, Figure, Key, colours
from lib.charts.layers import Layer
from lib.i18n import _
from lib.ml.clustering.dbscan import DBSCANResult
from lib.ml.clustering.mean_shift import MeanShiftResult
from lib.ml.clustering.points import Points


def role_names() -> list[str]:
    return [_("core"), _("periphery"), _("noise")]


def roles(points: Points, result: DBSCANResult, *more: Layer, names: Sequence[str] = (), **options: Any) -> Figure:
    """Colour for the cluster and shape for the role.

    Without `more` layers, eps is drawn around the outermost core point, where it hides least.
    """
    rows = clusters.shown_rows(3 * result.labels + result.roles)
    role, colour = result.roles[rows], colours(result.labels[rows])
    dots = clusters.members(
        points,
        result.labels,
        rows,
        shape=np.array(["circle", "diamond", layers.CROSS])[role],
        fill=np.where(role == 0, colour, "transparent"),
        stroke=np.where(role == 0, "transparent", colour),
        size=clusters.dot_size(len(rows)) * np.where(role == 1, 1.6, 1),
    )
    if not more:
        candidates = rows[role == 0] if (role == 0).any() else rows
        chosen = candidates[dots.columns["x"][np.isin(rows, candidates)].argmax()]
        more = (layers.lines(layers.circles(points.plane, points[[chosen]], result.eps)),)
    counts = np.bincount(result.roles, minlength=3)
    legend = [
        Key(mark, shade, f"{name}: {count:,}")
        for mark, shade, name, count in zip("●◇✕", (INK, INK, NOISE), role_names(), counts, strict=True)
    ]
    legend += [Key("◯", INK, _("eps, to scale")), *clusters.legend(result, names, shaped=False)]
    return scene.figure(points.plane, dots, *more, legend=legend, **options)


def modes(points: Points, result: MeanShiftResult, *more: Layer, **options: Any) -> Figure:
    """The plain picture, with a window around each mode."""
    centres = np.asarray(result.centres)[: clusters.MOST_NUMBERED]
    windows = layers.lines(layers.circles(points.plane, centres, result.bandwidth), dashed=True)
    legend = [Key("◌", INK, _("Bandwidth, to scale"))]
    return clusters.scatter(points, result, windows, *more, legend=legend, **options)
