"""Pictures of a clustering. A cluster has one colour in all of them."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa

from lib.charts import annotations, layers, scene
from lib.charts.annotations import NO_LABELS, Labels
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
from lib.ml.clustering.comparison import Groups
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering

MOST_NUMBERED, MOST_REGIONS, MOST_IN_LEGEND = 30, 100, 8
BAND_POINTS, MOST_ARROWS = 150, 6
# From low to high. Each shows on white and on black.
RAMP = ("#2f6fc4", "#56b4e9", "#b5b04a", "#e69f00", "#d5401a")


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


def group_colours(known: Groups, rows: np.ndarray) -> np.ndarray:
    """The colours of these rows of the table."""
    return _palette(known)[known.labels[rows]]


def _palette(known: Groups) -> np.ndarray:
    """A colour for each group, and last the one for an empty cell."""
    return np.append(RAMP[: len(known.names)] if known.banded else colours(np.arange(len(known.names))), NOISE)


def group_legend(known: Groups) -> list[Key]:
    shown = zip(_palette(known).tolist(), known.names[:MOST_NUMBERED], strict=False)
    keys = [Key(glyph(group), colour, name) for group, (colour, name) in enumerate(shown)]
    more = [Key("…", INK, "")] if len(known.names) > MOST_NUMBERED else []
    return [*keys, *more, Key("✕", NOISE, _("missing"))] if (known.labels < 0).any() else [*keys, *more]


def by_groups(points: Points, known: Groups | None, *more: Layer, height: int = HEIGHT) -> Figure:
    """The points in the colours and shapes of their `known` groups, or else all alike."""
    groups = known.labels[points.rows] if known else np.zeros(len(points), dtype=int)
    rows = shown_rows(groups)
    tips = points.called(rows)
    if known is None:
        return scene.figure(points.plane, members(points, groups, rows, tip=tips), *more, height=height)
    names = [*known.names, preparation.MISSING]
    tips = [f"{tip}, {names[group]}" for tip, group in zip(tips, groups[rows].tolist(), strict=True)]
    dots = members(points, groups, rows, tip=tips, fill=group_colours(known, points.rows[rows]))
    return scene.figure(points.plane, dots, *more, legend=group_legend(known), height=height)


def heat(leanings: np.ndarray) -> list[str]:
    """Shades for a table's cells: orange above 0 and blue below, strongest from 1.5 away."""
    alphas = np.rint(130 * np.minimum(np.abs(np.nan_to_num(leanings)) / 1.5, 1)).astype(int)
    return [f"{COLOURS[int(leaning > 0)]}{alpha:02x}" for leaning, alpha in zip(leanings, alphas, strict=True)]


def weightiest(loadings: np.ndarray, count: int) -> np.ndarray:
    """The features that count most in these components."""
    return np.argsort(-np.linalg.norm(loadings, axis=0).round(9), kind="stable")[:count]


def annotated(figure: Figure, points: Points, names: pd.Series | None, arrows: bool = True) -> Figure:
    """The picture with the `names` of the table's rows beside its dots. A PCA picture also gets arrows."""
    has_arrows = arrows and points.plane.explained is not None and points.plane.y.title
    labels = NO_LABELS if names is None else _beside_dots(pa.table(figure.data["dots"]).to_pandas(), names)
    return annotations.annotated(figure, points.plane, labels, _arrows(points) if has_arrows else NO_LABELS)


def _beside_dots(dots: pd.DataFrame, names: pd.Series) -> Labels:
    dots = dots.assign(text=names.to_numpy()[dots["row"]]).query("text != ''")
    shades = dots["fill"].where(dots["fill"] != "transparent", dots["stroke"])
    return Labels(dots[["x", "y"]].to_numpy(), dots["text"].tolist(), shades.tolist())


def _arrows(points: Points) -> Labels:
    """The loadings of the weightiest features, all stretched by one factor to fill the picture."""
    features = weightiest(points.loadings, MOST_ARROWS)
    ends = points.loadings.T[features]
    room = min(axis.half - abs(axis.middle) for axis in (points.plane.x, points.plane.y))
    ends = ends * 0.85 * room / (np.abs(ends).max() or 1)
    return Labels(ends, [points.titles[feature] for feature in features])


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
