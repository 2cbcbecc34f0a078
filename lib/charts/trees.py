"""Agglomerative clustering's own pictures: the dendrogram and the connectivity graph."""

from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa

from lib.charts import clusters, layers
from lib.charts.base import ALERT, AS_CANVAS, HEIGHT, INK, Figure, Key, colours, data_set, glyph, source, spec
from lib.charts.layers import Layer
from lib.i18n import _
from lib.ml.clustering import agglomerative
from lib.ml.clustering.comparison import Groups
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering

BRANCHES = 40
# A tree of up to MOST_LEAVES rows is drawn whole.
MOST_LEAVES, FOLDED_LEAVES = 110, 60
# Dragging the cut gives at most this many clusters.
MOST_CLUSTERS = 30


def brackets(tree: agglomerative.Dendrogram) -> tuple[np.ndarray, np.ndarray]:
    """x and y (merges, 4) of the path of each merge: up from one child, across, and down to the other."""
    return tree.x[:, [0, 0, 1, 1]], np.column_stack([tree.below[:, 0], tree.height, tree.height, tree.below[:, 1]])


def labelled(tree: agglomerative.Tree, result: Clustering, known: Groups | None, labels: pd.Series | None) -> Figure:
    """The whole tree with each row's name or, of a larger one, the top with each branch's number of rows.

    `labels` stand in for the names, and the `known` groups for the clusters' colours.
    """
    count = tree.leaves if tree.leaves <= MOST_LEAVES else FOLDED_LEAVES
    branch = tree.groups(count)
    _branch, first, sizes = np.unique(branch, return_index=True, return_counts=True)
    figure, rows, shades = dendrogram(tree, result, count), tree.points.rows, colours(result.labels[first])
    names = tree.points.called(first) if labels is None else labels.iloc[rows[first]].tolist()
    texts = [name if size == 1 else f"({size:,})" for name, size in zip(names, sizes.tolist(), strict=True)]
    if known:
        groups = known.labels[rows]
        # A branch has a group's colour only if all its rows are in that group.
        mixed = np.isin(np.arange(count), branch[groups != groups[first][branch]]) | (groups[first] < 0)
        shades = np.where(mixed, INK, clusters.group_colours(known, rows[first]))
        texts = [text if mixed[at] else f"{glyph(groups[first[at]])} {text}" for at, text in enumerate(texts)]
        figure = replace(figure, legend=[*figure.legend, *clusters.group_legend(known)])
    leaves = data_set(x=(np.arange(count) + 0.5) / count, text=texts, colour=shades)
    return replace(figure, spec=_dendrogram(count), data={**figure.data, "leaves": leaves})


def dendrogram(tree: agglomerative.Tree, result: Clustering, branches: int = BRANCHES) -> Figure:
    """The top merges. Each branch below the cut has its cluster's colour."""
    count = min(tree.leaves, max(branches, 2 * result.count))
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
    legend = [
        Key("┄", ALERT, _("The cut: drag it"), on_paper=_("The cut")),
        Key("⊓", INK, _("The last {count} {count:merge|merges}", count=count - 1)),
    ]
    data = {"branches": pa.concat_tables(pieces).combine_chunks(), "cut": data_set(y=cut, handle="cut")}
    return Figure(_dendrogram(0), data, legend, gestures={"merges": top.height[1 - MOST_CLUSTERS :].tolist()})


@spec
def _dendrogram(labels: int) -> Any:
    y = alt.Y("y:Q", title=_("Distance at which clusters merge"), axis=alt.Axis(grid=False, titlePadding=6))
    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[0, 1]))
    colour = alt.Color("colour:N", scale=None)
    parts = [
        source("branches")
        .mark_rule(strokeWidth=1.8, strokeCap="square", aria=False)
        .encode(x=x, y=y, x2="x2", y2="y2", color=colour),
        source("cut").mark_rule(color=ALERT, strokeDash=[5, 4], strokeWidth=2).encode(y=y),
    ]
    if labels:
        size = alt.ExprRef(f"min(13, 1.15 * width / {labels})")
        leaves = source("leaves").mark_text(angle=270, align="right", dx=-4, limit=105, fontSize=size)
        parts.append(leaves.encode(x=x, y=alt.value("height"), text="text:N", tooltip="text:N", color=colour))
    return alt.layer(*parts, height=HEIGHT, usermeta=AS_CANVAS)


def graph(points: Points, edges: np.ndarray) -> Layer:
    """The layer that draws the graph's edges."""
    xy = points.place()
    return layers.strokes(points.plane, xy[edges])
