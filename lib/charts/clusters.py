"""Pictures of a clustering. A cluster has one colour in all of them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from lib.charts import layers, scene
from lib.charts.base import (
    ALERT,
    AS_CANVAS,
    COLOURS,
    HEIGHT,
    INK,
    NOISE,
    Figure,
    Key,
    colours,
    data_set,
    glyph,
    shapes,
    source,
    spec,
)
from lib.charts.layers import Layer
from lib.i18n import _
from lib.ml import preparation, regions, sampling
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering, by_size
from lib.ml.plane import Plane

MOST_NUMBERED, MOST_REGIONS, MOST_IN_LEGEND = 30, 100, 8
BAND_POINTS, MOST_ARROWS = 150, 6


def shown_rows(labels: np.ndarray) -> np.ndarray:
    return sampling.keeping_rare(labels, sampling.CHART_ROWS)


def dot_size(count: int) -> int:
    return 48 if count <= 600 else 22


def members(points: Points, labels: np.ndarray, rows: np.ndarray, **looks: Any) -> Layer:
    """The dots of these rows, in their clusters' colours and shapes."""
    groups, noise = labels[rows], labels[rows] < 0
    clustered, stray = _("{name}, cluster {cluster}"), _("{name}, noise")
    tips = [
        (stray if group < 0 else clustered).format(name=name, cluster=group + 1)
        for name, group in zip(points.called(rows), groups.tolist(), strict=True)
    ]
    usual = {
        "tip": tips,
        "fill": colours(groups),
        "stroke": np.where(noise, NOISE, "transparent"),
        "shape": np.where(noise, layers.CROSS, shapes(groups)),
        "size": dot_size(len(rows)),
    }
    return layers.dots(points.place(rows), row=points.rows[rows], **(usual | looks))


def centres_and_regions(points: Points, result: Clustering) -> list[Layer]:
    """Numbered centres, where there are any. Regions would mislead on a projection, so it gets none."""
    if result.centres is None:
        return []
    plane, numbered = points.plane, np.arange(min(result.count, MOST_NUMBERED))
    tips = [_("Centre of cluster {cluster}", cluster=number + 1) for number in numbered]
    drawn = list(layers.badges(plane.place(result.centres[numbered]), numbered, tips))
    if plane.complete and result.count <= MOST_REGIONS:
        drawn.append(layers.cells([plane.original(path) for path in regions.nearest_centre(result.centres, plane)]))
    return drawn


def legend(result: Clustering, names: Sequence[str], shaped: bool = True) -> list[Key]:
    keys = [Key(glyph(c if shaped else 0), str(colours(c)), name) for c, name in enumerate(names[:MOST_IN_LEGEND])]
    return [*keys, Key("…", INK, "")] if names and result.count > MOST_IN_LEGEND else keys


def scatter(points: Points, result: Clustering, *more: Layer, names: Sequence[str] = (), **options: Any) -> Figure:
    """The plain picture of a clustering, with `more` layers on top of the points, and `names` in its legend."""
    options["legend"] = [*options.get("legend", ()), *legend(result, names)]
    dots = members(points, result.labels, shown_rows(result.labels))
    return scene.figure(points.plane, dots, *more, *centres_and_regions(points, result), **options)


def classes(points: Points, known: pd.Series, height: int) -> Figure:
    """The points by their true labels. These are coloured by size as clusters are, so that a match looks the same."""
    codes, values = pd.factorize(preparation.as_labels(known))
    groups, order = by_size(codes)
    names, rows = [*values[order], preparation.MISSING], shown_rows(groups)
    tips = [f"{name}, {names[group]}" for name, group in zip(points.called(rows), groups[rows].tolist(), strict=True)]
    return scene.figure(points.plane, members(points, groups, rows, tip=tips), height=height)


def heat(leanings: np.ndarray) -> list[str]:
    """Shades for a table's cells: orange above 0 and blue below, strongest from 1.5 away."""
    alphas = np.rint(130 * np.minimum(np.abs(np.nan_to_num(leanings)) / 1.5, 1)).astype(int)
    return [f"{COLOURS[int(leaning > 0)]}{alpha:02x}" for leaning, alpha in zip(leanings, alphas, strict=True)]


def weightiest(plane: Plane, count: int) -> np.ndarray:
    """The features that lie most nearly in the plane."""
    return np.argsort(-np.linalg.norm(plane.basis, axis=0).round(9), kind="stable")[:count]


def with_loadings(figure: Figure, points: Points) -> Figure:
    """A PCA picture with a labelled arrow for each of its weightiest features. Any other picture stays as it is."""
    plane = points.plane
    if plane.explained is None or not plane.y.title:
        return figure
    features = weightiest(plane, MOST_ARROWS)
    ends = plane.basis.T[features]
    room = min(axis.half - abs(axis.middle) for axis in (plane.x, plane.y))
    ends = ends * 0.85 * room / (np.abs(ends).max() or 1)
    # Features that go together point the same way. Their labels are spread out, from the bottom up.
    heights, order = ends[:, 1].copy(), np.lexsort((ends[:, 1], ends[:, 0] < 0))
    for lower, upper in pairwise(order):
        if (ends[lower, 0] < 0) == (ends[upper, 0] < 0):
            heights[upper] = max(heights[upper], heights[lower] + 0.11 * plane.y.half)
    titles = [points.titles[feature] for feature in features]
    arrows = data_set(x=ends[:, 0], y=ends[:, 1], label_y=heights, text=titles)
    more = [{**layer, "data": {"name": "loadings"}} for layer in _arrows()["layer"]]
    layered = {**figure.spec, "layer": [*figure.spec["layer"], *more]}
    return replace(figure, spec=layered, data={**figure.data, "loadings": arrows})


@spec
def _arrows() -> Any:
    arrows = source("loadings")
    align, dx = alt.ExprRef("datum.x < 0 ? 'right' : 'left'"), alt.ExprRef("datum.x < 0 ? -8 : 8")
    angle = alt.ExprRef("atan2(scale('x', datum.x) - scale('x', 0), scale('y', 0) - scale('y', datum.y)) * 180 / PI")
    quiet: dict[str, Any] = {"color": INK, "clip": True, "aria": False}
    return alt.layer(
        arrows.mark_rule(strokeWidth=1.3, **quiet).encode(x2=alt.datum(0), y2=alt.datum(0)),
        arrows.mark_point(shape="wedge", filled=True, opacity=1, size=220, angle=angle, **quiet),
        arrows.mark_text(fontSize=12, fontWeight="bold", limit=140, align=align, dx=dx, **quiet).encode(
            y="label_y:Q", text="text:N"
        ),
    )


def silhouettes(points: Points, result: Clustering, height: int = HEIGHT) -> Figure:
    """One sorted band for each cluster, as thick as the cluster is large, and the mean as a dashed line.

    The data set "bars" is not drawn. It says where the bar of each dot lies, for the browser to light it.
    """
    found, top, gap = result.silhouette, 0.0, 0.012
    groups, sizes = result.labels[found.rows], result.sizes
    bands: list[np.ndarray] = [np.empty((0, 3))]
    numbers: list[np.ndarray] = [np.empty((0, 2))]
    places = np.full(len(groups), np.nan)
    for cluster in np.unique(groups)[:MOST_NUMBERED]:
        own = np.flatnonzero(groups == cluster)
        own = own[np.argsort(-found.values[own])]
        values, share = found.values[own], sizes[cluster] / sizes.sum()
        places[own] = top + share * np.linspace(0, 1, len(own))
        along = np.linspace(0, 1, max(2, min(len(values), round(share * BAND_POINTS))))
        picked = values[np.rint(along * (len(values) - 1)).astype(int)]
        bands.append(np.column_stack([picked, top + share * along, np.full(len(along), cluster)]))
        numbers.append(np.array([[top + share / 2, cluster]]))
        top += share + gap
    value, place, band = np.vstack(bands).T
    middle, number = np.vstack(numbers).T
    lit = np.isin(found.rows, shown_rows(result.labels))
    data = {
        "bars": data_set(row=points.rows[found.rows[lit]], x=found.values[lit].round(3), y=places[lit].round(4)),
        "lit": data_set(x=np.empty(0)),
        "bands": data_set(value=value, place=place, band=band, colour=colours(band)),
        "numbers": data_set(place=middle, text=(number + 1).astype(int)),
        "mean": data_set(value=found.clustered_mean),
    }
    return Figure(_silhouettes(height), data, [Key("┆", ALERT, _("Mean silhouette of clustered points"))])


@spec
def _silhouettes(height: int) -> Any:
    scale = alt.Scale(domain={"unionWith": [-0.2, 1]}, nice=False)
    x = alt.X("value:Q", title=_("Silhouette"), scale=scale, stack=None, axis=alt.Axis(tickCount=6, titlePadding=6))
    y = alt.Y("place:Q", axis=None, scale=alt.Scale(reverse=True, nice=False))
    return alt.layer(
        source("bands")
        .mark_area(orient="horizontal", aria=False, opacity=0.9)
        .encode(x=x, y=y, color=alt.Color("colour:N", scale=None), detail="band:N"),
        source("numbers").mark_text(x=4, align="left", color=INK, fontWeight="bold").encode(y=y, text="text:N"),
        source("mean")
        .mark_rule(color=ALERT, strokeDash=[5, 4], strokeWidth=1.5)
        .encode(x=alt.X("value:Q", title=_("Silhouette"))),
        source("lit")
        .mark_rule(color=ALERT, strokeWidth=3)
        .encode(x=alt.X("x:Q", title=_("Silhouette")), x2=alt.datum(0), y="y:Q"),
        height=height,
        usermeta=AS_CANVAS,
    )
