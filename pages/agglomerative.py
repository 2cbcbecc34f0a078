"""Agglomerative clustering: merge the closest two clusters, again and again."""

from dataclasses import replace

import streamlit as st

from lib.charts import clusters, trees
from lib.i18n import N_, _
from lib.ml import sampling
from lib.ml.clustering import agglomerative, steps
from lib.settings import Number
from lib.ui import controls, page, sources
from lib.ui.clustering import inputs, overview, segments, tabs
from lib.ui.runtime.compute import compute, previewed

N_NEIGHBORS = Number(
    "n_neighbors",
    N_("Connectivity"),
    N_("Only clusters joined by a graph of this many nearest neighbours may merge. With 0, any may."),
    0,
    low=0,
    high=50,
    step=1,
    whole=True,
)
USUAL_NEIGHBOURS = 10

page.start(_("Agglomerative clustering"), columns=True)
chosen = inputs.choose(sources.table("sine"))
with controls.main():
    count = controls.integer(replace(inputs.N_CLUSTERS, default=3))
    linkage = controls.choice(inputs.LINKAGE)
    neighbours = controls.integer(N_NEIGHBORS)

# The tree does not depend on the number of clusters, so moving that slider only cuts it again.
tree = previewed(agglomerative.grow, chosen.points, linkage, neighbours)[1]
tree, result = previewed(agglomerative.cut, tree, count)

largest = page.Score(_("Largest cluster"), int(result.sizes[0]), _("Its number of rows."))
overview.show(chosen, chosen.points.sample(len(tree.points)), result, largest, beside=trees.dendrogram(tree, result))

tab, place = tabs.start(_("Connectivity and silhouettes"))
with place, page.section():
    if tab == "tune":
        sample, graph_size = chosen.points.sample(sampling.CHART_ROWS), neighbours or USUAL_NEIGHBOURS
        free, joined, bands = st.columns(3)
        for column, size in ((free, 0), (joined, graph_size)):
            cut = compute(agglomerative.cut, compute(agglomerative.grow, sample, linkage, size), count)
            edges = [trees.graph(sample, compute(agglomerative.edges, sample, size))] if size else []
            with column:
                page.say(_("With a graph of {count} neighbours", count=size) if size else _("Without connectivity"))
                page.draw(clusters.scatter(sample, cut, *edges, height=300))
        with bands:
            page.draw(clusters.silhouettes(result, height=300))
        page.note(inputs.sample_note(sample))
    elif tab == "segments":
        segments.show(chosen, result)
    elif tab == "steps":
        tabs.show_steps(chosen, steps.of_agglomerative, count, linkage, neighbours)
    elif tab == "learn":
        page.how_it_works(
            _(
                "Every point starts as a cluster of its own, and the two closest clusters merge until one is left. "
                "The dendrogram records the merges, and cutting it gives any number of clusters. The linkage says "
                "what *closest* means: the nearest pair of points (single), the farthest pair (complete), the mean "
                "over all pairs (average), or the least rise in inertia (Ward, below). A connectivity graph lets "
                "only neighbours merge, so that clusters follow a curve instead of jumping across it."
            ),
            [r"d(A, B) = \sqrt{\frac{2\,|A|\,|B|}{|A| + |B|}}\; \lVert \bar{x}_A - \bar{x}_B \rVert"],
            _("When groups nest inside larger groups, or lie along curves, and the table is not huge."),
            _("When new points must be placed later: there are no centres. You also still have to choose k."),
        )
    else:
        tabs.show_code(chosen, result, {_("Largest cluster"): ("np.bincount(labels).max()", ",")})
