"""Agglomerative clustering's own pictures: the dendrogram and the connectivity graph."""

from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa

from lib.charts import layers
from lib.charts.base import ALERT, AS_CANVAS, HEIGHT, INK, Figure, Key, colours, data_set, source, spec
from lib.charts.layers import Layer
from lib.i18n import _
from lib.ml.clustering import agglomerative
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering

BRANCHES = 40
# Dragging the cut gives at most this many clusters.
MOST_CLUSTERS = 30


def brackets(tree: agglomerative.Dendrogram) -> tuple[np.ndarray, np.ndarray]:
    """x and y (merges, 4) of the path of each merge: up from one child, across, and down to the other."""
    return tree.x[:, [0, 0, 1, 1]], np.column_stack([tree.below[:, 0], tree.height, tree.height, tree.below[:, 1]])


def dendrogram(tree: agglomerative.Tree, result: Clustering) -> Figure:
    """The top merges. Each branch below the cut has its cluster's colour."""
    count = min(tree.leaves, max(BRANCHES, 2 * result.count))
    top, made = agglomerative.dendrogram(tree, count), count - result.count
    heights = np.concatenate([[0.0], top.height, [1.05 * top.height[-1]]])
    cut = (heights[made] + heights[made + 1]) / 2
    starts = tree.start[tree.roots(result.count)]
    cluster = np.full(result.count, -1)
    cluster[tree.groups(result.count)] = result.labels
    x, y = brackets(top)
    shade = colours(cluster[np.searchsorted(starts, top.position, side="right") - 1]).astype(object)
    shade[made:] = INK
    # A cluster's stem keeps its colour up to the cut, so that a cluster of one leaf shows too.
    crossing = np.argwhere((top.below <= cut) & (np.arange(count - 1) >= made)[:, None] & (top.height >= cut)[:, None])
    stems = sorted((top.x[row, side], top.below[row, side]) for row, side in crossing)
    pieces = [
        data_set(x=x[:, i], y=y[:, i], x2=x[:, i + 1], y2=y[:, i + 1], colour=shade.astype(str)) for i in range(3)
    ]
    if len(stems) == result.count:
        across, foot = np.array(stems).T
        pieces.append(data_set(x=across, y=foot, x2=across, y2=cut, colour=colours(cluster)))
    legend = [Key("┄", ALERT, _("The cut: drag it")), Key("⊓", INK, _("The last {count} merges", count=count - 1))]
    data = {"branches": pa.concat_tables(pieces).combine_chunks(), "cut": data_set(y=cut, handle="cut")}
    return Figure(_dendrogram(), data, legend, gestures={"merges": top.height[1 - MOST_CLUSTERS :].tolist()})


@spec
def _dendrogram() -> Any:
    y = alt.Y("y:Q", title=_("Distance at which clusters merge"), axis=alt.Axis(grid=False, titlePadding=6))
    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[0, 1]))
    return alt.layer(
        source("branches")
        .mark_rule(strokeWidth=1.8, strokeCap="square", aria=False)
        .encode(x=x, y=y, x2="x2", y2="y2", color=alt.Color("colour:N", scale=None)),
        source("cut").mark_rule(color=ALERT, strokeDash=[5, 4], strokeWidth=2).encode(y=y),
        height=HEIGHT,
        usermeta=AS_CANVAS,
    )


def graph(points: Points, edges: np.ndarray) -> Layer:
    """The layer that draws the graph's edges."""
    xy = points.place()
    return layers.strokes(points.plane, xy[edges])
