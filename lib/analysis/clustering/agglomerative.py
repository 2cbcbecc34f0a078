"""Agglomerative clustering: merge the closest two clusters, again and again."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lib.analysis.blocks import Block, Cure, note, row, say
from lib.analysis.clustering import marking, presenting, segments
from lib.analysis.clustering.inputs import FAMILY, N_CLUSTERS, Inputs, Inspection, sample_note
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.form import Context
from lib.analysis.result import Finding, Result, Score, Tab
from lib.analysis.settings import Choice, Number, setting
from lib.charts import clusters, trees
from lib.i18n import N_, _
from lib.ml import sampling
from lib.ml.clustering import agglomerative, steps
from lib.ml.clustering.result import Clustering

USUAL_NEIGHBOURS = 10
LINKAGE = Choice(
    N_("Linkage"),
    N_("How the distance between two clusters is measured."),
    "ward",
    options={"ward": N_("Ward"), "average": N_("Average"), "complete": N_("Complete"), "single": N_("Single")},
    in_a_row=False,
)


METRICS = {
    "euclidean": N_("Euclidean"),
    "manhattan": N_("Manhattan"),
    "cosine": N_("Cosine"),
    "correlation": N_("Correlation"),
}
# The features that a distance needs. With fewer, every row would be at one of two distances from any other.
LEAST_FEATURES = {"cosine": 2, "correlation": 3}


def _metrics(context: Context) -> dict[str, Any] | None:
    """Ward's linkage is defined for Euclidean distances only."""
    if context["linkage"] == "ward":
        return None
    width = context.data.points.width
    return {"options": {id: label for id, label in METRICS.items() if width >= LEAST_FEATURES.get(id, 1)}}


@dataclass(frozen=True)
class Settings(Inspection):
    n_clusters: int = setting(N_CLUSTERS, default=3)
    linkage: str = setting(LINKAGE)
    metric: str = setting(
        Choice(
            N_("Distance"),
            N_("Manhattan is less swayed by outliers. Cosine and correlation compare rows' patterns, not sizes."),
            "euclidean",
            options=METRICS,
            in_a_row=False,
        ),
        adapt=_metrics,
    )
    n_neighbors: int = setting(
        Number(
            N_("Connectivity"),
            N_("Each point is linked to this many neighbours, and only linked clusters merge. 0 turns this off."),
            0,
            low=0,
            high=50,
            only=(*range(21), 25, 30, 40, 50),
            whole=True,
        ),
        # scikit-learn cannot follow a graph by correlation.
        adapt=lambda context: None if context["metric"] == "correlation" else {},
    )


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    count, linkage, neighbours = settings.n_clusters, settings.linkage, settings.n_neighbors
    inputs = replace(inputs, points=inputs.points.measured_by(settings.metric))
    # The tree does not depend on the number of clusters, so moving that slider only cuts it again.
    tree = compute(agglomerative.grow, inputs.points, linkage, neighbours)
    found = compute(agglomerative.cut, tree, count)
    size, code = int(found.sizes[0]), "np.bincount(labels).max()"
    result = presenting.result(
        inputs,
        found,
        settings,
        compute,
        scores=[
            Score("largest", _("Largest cluster"), size, _("The number of rows in the largest cluster."), code=code)
        ],
        tune=Tab(_("Connectivity and silhouettes"), partial(_connectivity, inputs, settings, found, compute)),
        steps=partial(presenting.show_steps, inputs, compute, steps.of_agglomerative, count, linkage, neighbours),
        beside=partial(trees.dendrogram, tree, found),
        tree=Tab(_("Dendrogram"), partial(_whole_tree, inputs, tree, found, compute)),
        lopsided=_why_lopsided(settings),
    )
    # With few rows that all have names, the tree is what the user came for.
    readable = (inputs.points.names is not None or inputs.columns.label) and tree.leaves <= trees.MOST_LEAVES
    return replace(result, opens="tree") if readable and not inputs.source.box else result


def _why_lopsided(settings: Settings) -> Finding | None:
    if settings.linkage == "ward":
        return None
    text = _("This linkage merges outliers last, so they end up alone. Ward's linkage gives more even sizes.")
    return Finding(text, advice=True, cure=Cure(_("Use Ward's linkage"), {"linkage": "ward", "metric": None}))


def _whole_tree(inputs: Inputs, tree: agglomerative.Tree, found: Clustering, compute: Compute) -> list[Block]:
    folded = tree.leaves > trees.MOST_LEAVES
    return [
        trees.labelled(tree, found, marking.groups(inputs, compute), marking.labels(inputs, compute)),
        note(folded and _("A number in brackets stands for a branch of that many rows."), segments.sampled_note(found)),
    ]


def _connectivity(inputs: Inputs, settings: Settings, found: Clustering, compute: Compute) -> list[Block]:
    sample = inputs.points.sample(sampling.CHART_ROWS)
    pictures: list[list[Block]] = []
    sizes = [0] if settings.metric == "correlation" else [0, settings.n_neighbors or USUAL_NEIGHBOURS]
    for size in sizes:
        tree = compute(agglomerative.grow, sample, settings.linkage, size)
        edges = [trees.graph(sample, compute(agglomerative.edges, sample, size))] if size else []
        title = (
            _("With a graph of {count} {count:neighbour|neighbours}", count=size) if size else _("Without connectivity")
        )
        cut = compute(agglomerative.cut, tree, settings.n_clusters)
        pictures.append([say(title), clusters.scatter(sample, cut, *edges)])
    return [row(*pictures, [clusters.silhouettes(inputs.points, found)]), note(sample_note(sample))]


ANALYSIS = Analysis(FAMILY, "sine", Settings, analyse, Inputs.preview, card="data=blobs&n_clusters=4", card_figure=1)
