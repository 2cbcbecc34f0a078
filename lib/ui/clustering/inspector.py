"""The arithmetic of the point that was clicked."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from lib.charts import clusters, density, layers
from lib.charts.base import ALERT, colours
from lib.charts.layers import Layer
from lib.i18n import _
from lib.ml.clustering import inspection
from lib.ml.clustering.dbscan import DBSCANResult
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering
from lib.settings import Number
from lib.ui import link, page
from lib.ui.runtime.compute import compute

MOST_CENTRES, MOST_TERMS = 6, 3


@dataclass(frozen=True)
class Clicked:
    """`layers` highlight the point, its cluster and the nearest other one."""

    row: int
    standing: inspection.Standing | None
    neighbours: np.ndarray | None
    layers: list[Layer]


def look(points: Points, result: Clustering) -> Clicked | None:
    """The point that the link names, if any."""
    number = link.read("point", Number("point", "", "", 0, 1, len(points), whole=True).parse, 0)
    if not number:
        return None
    row, plane, labels = int(number) - 1, points.plane, result.labels
    here = points.place([row])
    standing, neighbours, drawn = compute(inspection.standing, points, labels, row), None, []
    if standing:
        rows = clusters.shown_rows(labels)
        rows = rows[np.isin(labels[rows], (labels[row], standing.nearest))]
        xy = points.place(rows)
        for cluster in (labels[row], standing.nearest):
            spokes = [np.vstack([here, end]) for end in xy[labels[rows] == cluster][:150]]
            drawn.append(layers.lines(spokes, f"{colours(cluster)}66", 0.8))
    if isinstance(result, DBSCANResult):
        neighbours = compute(inspection.within, points, row, result.eps)
        drawn.append(layers.lines(layers.circles(plane, points[[row]], result.eps), ALERT, 2))
    return Clicked(row, standing, neighbours, [*drawn, layers.marks(here, stroke=ALERT, size=260, width=3)])


def explain(points: Points, result: Clustering, clicked: Clicked) -> None:
    row, standing = clicked.row, clicked.standing
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(_("Row {row}", row=row + 1), anchor=False)
        st.button(_("Close"), key="close-point", on_click=link.write, args=({"point": None},))
    if isinstance(result, DBSCANResult) and clicked.neighbours is not None:
        page.say(
            _(
                "Its circle of radius {eps:g} holds {count:,} points, itself included, and {cores:,} of them are core. "
                "A core point needs {needed}, and a periphery point one core neighbour. Its role: {role}.",
                eps=result.eps,
                count=len(clicked.neighbours),
                cores=int(result.core[clicked.neighbours].sum()),
                needed=result.min_samples,
                role=density.role_names()[result.roles[row]],
            )
        )
    if standing is None:
        page.say(result.silhouette.reason or _("Noise belongs to no cluster, so it has no silhouette."))
    elif result.sizes[result.labels[row]] == 1:
        page.say(_("It is alone in its cluster, so its silhouette is 0 by convention."))
    else:
        a, b = f"{standing.a:.4g}", f"{standing.b:.4g}"
        page.say(
            _(
                "Its mean distance to the rest of its own cluster, {own}, is a = {a}.",
                own=result.labels[row] + 1,
                a=a,
            ),
            _("To the nearest other cluster, {other}, it is b = {b}.", other=standing.nearest + 1, b=b),
        )
        st.latex(
            rf"s = \frac{{b - a}}{{\max(a, b)}} "
            rf"= \frac{{{b} - {a}}}{{{max(standing.a, standing.b):.4g}}} = {standing.value:.3f}"
        )
    if result.centres is not None:
        differences, distances = inspection.to_centres(points, result.centres, row)
        nearest = np.argsort(distances)[:MOST_CENTRES].tolist()
        page.table(
            [(c + 1, f"√({_squares(differences[c])}) = {distances[c]:.4g}") for c in nearest],
            [_("Centre"), _("Euclidean distance")],
        )
    page.note(_("Distances are measured on all the features, after preparation."))


def _squares(differences: np.ndarray) -> str:
    """The sum of squares, term by term. Past the first few, the rest is one number."""
    terms = [f"{abs(difference):.4g}²" for difference in differences[:MOST_TERMS]]
    rest = [f"{(differences[MOST_TERMS:] ** 2).sum():.4g}"] if len(differences) > MOST_TERMS else []
    return " + ".join(terms + rest)
