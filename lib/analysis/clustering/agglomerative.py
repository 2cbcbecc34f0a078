"""Agglomerative clustering: merge the closest two clusters, again and again."""

from dataclasses import dataclass
from functools import partial

from lib.analysis.blocks import Block, note, row, say
from lib.analysis.clustering import screen
from lib.analysis.clustering.inputs import FAMILY, N_CLUSTERS, Inputs, Inspection, sample_note
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.result import Result, Score, Tab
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


@dataclass(frozen=True)
class Settings(Inspection):
    n_clusters: int = setting(N_CLUSTERS, default=3)
    linkage: str = setting(LINKAGE)
    n_neighbors: int = setting(
        Number(
            N_("Connectivity"),
            N_("Only clusters joined by a graph of this many nearest neighbours may merge. With 0, any may."),
            0,
            low=0,
            high=50,
            only=(*range(21), 25, 30, 40, 50),
            whole=True,
        )
    )


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    count, linkage, neighbours = settings.n_clusters, settings.linkage, settings.n_neighbors
    # The tree does not depend on the number of clusters, so moving that slider only cuts it again.
    tree = compute(agglomerative.grow, inputs.points, linkage, neighbours)
    found = compute(agglomerative.cut, tree, count)
    size, code = int(found.sizes[0]), "np.bincount(labels).max()"
    return screen.result(
        inputs,
        found,
        compute,
        point=settings.point,
        scores=[Score("largest", _("Largest cluster"), size, _("Its number of rows."), code=code)],
        tune=Tab(_("Connectivity and silhouettes"), partial(_connectivity, inputs, settings, found, compute)),
        steps=partial(screen.show_steps, inputs, compute, steps.of_agglomerative, count, linkage, neighbours),
        beside=partial(trees.dendrogram, tree, found),
    )


def _connectivity(inputs: Inputs, settings: Settings, found: Clustering, compute: Compute) -> list[Block]:
    sample = inputs.points.sample(sampling.CHART_ROWS)
    pictures: list[list[Block]] = []
    for size in (0, settings.n_neighbors or USUAL_NEIGHBOURS):
        tree = compute(agglomerative.grow, sample, settings.linkage, size)
        edges = [trees.graph(sample, compute(agglomerative.edges, sample, size))] if size else []
        title = _("With a graph of {count} neighbours", count=size) if size else _("Without connectivity")
        cut = compute(agglomerative.cut, tree, settings.n_clusters)
        pictures.append([say(title), clusters.scatter(sample, cut, *edges)])
    return [row(*pictures, [clusters.silhouettes(inputs.points, found)]), note(sample_note(sample))]


ANALYSIS = Analysis(FAMILY, "sine", Settings, analyse, Inputs.preview, card="data=blobs&n_clusters=4", card_figure=1)
