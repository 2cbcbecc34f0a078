"""The arithmetic of the point that was clicked."""

import numpy as np

from lib.analysis.blocks import Block, Buttons, Cure, formula, heading, note, say, table
from lib.analysis.clustering.segments import Segmentation
from lib.analysis.computing import Compute
from lib.charts import clusters, density, layers
from lib.charts.base import ALERT, colours
from lib.charts.layers import Layer
from lib.i18n import _
from lib.ml.clustering import inspection
from lib.ml.clustering.dbscan import DBSCANResult
from lib.ml.clustering.inspection import Standing
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering

MOST_CENTRES, MOST_TERMS, MOST_SPOKES = 6, 3, 150


def inspect(found: Segmentation, row: int, compute: Compute) -> tuple[list[Layer], list[Block]]:
    """Layers that highlight the point, its cluster and the nearest other one; and its sums."""
    points, clustering = found.inputs.points, found.clustering
    standing = compute(inspection.standing, points, clustering.labels, row)
    drawn = _spokes(points, clustering.labels, row, standing) if standing else []
    blocks: list[Block] = [heading(_title(found, row))]
    if isinstance(clustering, DBSCANResult):
        blocks.append(_role(clustering, row, compute(inspection.within, points, row, clustering.eps)))
        drawn.append(layers.lines(layers.circles(points.plane, points[[row]], clustering.eps), ALERT, 2))
    blocks += _silhouette(clustering, row, standing)
    if clustering.centres is not None:
        differences, distances = inspection.to_centres(points, clustering.centres, row)
        nearest = np.argsort(distances)[:MOST_CENTRES].tolist()
        sums = [(centre + 1, f"√({_squares(differences[centre])}) = {distances[centre]:.4g}") for centre in nearest]
        blocks.append(table([_("Centre"), _("Euclidean distance")], sums))
    blocks.append(
        note(_("Distances are measured after any scaling, on all that is clustered and not only in the picture."))
    )
    ring = layers.marks(points.place([row]), stroke=ALERT, size=260, width=3)
    return [*drawn, ring], [*blocks, Buttons([Cure(_("Close"), {"point": None})])]


def _title(found: Segmentation, row: int) -> str:
    name, cluster = found.inputs.points.called([row])[0], int(found.clustering.labels[row])
    if cluster < 0:
        return _("{name}, noise", name=name)
    return _("{name}, cluster {cluster}", name=name, cluster=f"{cluster + 1} {found.names.get(cluster, '')}".strip())


def _spokes(points: Points, labels: np.ndarray, row: int, standing: Standing) -> list[Layer]:
    here, shown, drawn = points.place([row]), clusters.shown_rows(labels), []
    for cluster in (labels[row], standing.nearest):
        ends = points.place(shown[labels[shown] == cluster][:MOST_SPOKES])
        drawn.append(layers.lines([np.vstack([here, end]) for end in ends], f"{colours(cluster)}66", 0.8))
    return drawn


def _role(clustering: DBSCANResult, row: int, neighbours: np.ndarray) -> Block:
    text = _(
        "Its circle of radius {eps:g} holds {count:,} {count:point|points}, itself included, "
        "and {cores:,} of them {cores:is|are} core. "
        "A core point needs {needed} points there. A periphery point needs just one core point. "
        "This one is {role}.",
        eps=clustering.eps,
        count=len(neighbours),
        cores=int(clustering.core[neighbours].sum()),
        needed=clustering.min_samples,
        role=density.role_names()[clustering.roles[row]],
    )
    return say(text)


def _silhouette(clustering: Clustering, row: int, standing: Standing | None) -> list[Block]:
    own = clustering.labels[row]
    if standing is None:
        return [say(clustering.silhouette.reason or _("Noise belongs to no cluster, so it has no silhouette."))]
    if clustering.sizes[own] == 1:
        return [say(_("It is alone in its cluster, so its silhouette is 0 by convention."))]
    a, b, larger = (f"{value:.4g}" for value in (standing.a, standing.b, max(standing.a, standing.b)))
    return [
        say(
            _("Its mean distance to the rest of its own cluster, {own}, is a = {a}.", own=own + 1, a=a),
            _("To the nearest other cluster, {other}, it is b = {b}.", other=standing.nearest + 1, b=b),
        ),
        formula(f"{_('Silhouette')} = (b − a) / max(a, b) = ({b} − {a}) / {larger} = {standing.value:.3f}"),
    ]


def _squares(differences: np.ndarray) -> str:
    """The sum of squares, term by term. Past the first few, the rest is one number."""
    terms = [f"{abs(difference):.4g}²" for difference in differences[:MOST_TERMS]]
    rest = [f"{(differences[MOST_TERMS:] ** 2).sum():.4g}"] if len(differences) > MOST_TERMS else []
    return " + ".join(terms + rest)
