"""The first screen of a clustering page: scores, picture, and what they mean."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from lib.charts import clusters
from lib.charts.base import Figure
from lib.i18n import _
from lib.ml import sampling
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering
from lib.ui import columns, link, page, sketchpad
from lib.ui.clustering import inspector, segments
from lib.ui.clustering.inputs import Inputs
from lib.ui.page import Score
from lib.ui.run import Cure
from lib.ui.runtime import compute

CLEAR, OVERLAPPING = 0.5, 0.25
TINY_SHARE = 0.02


def silhouette_score(result: Clustering) -> Score:
    found = result.silhouette
    return Score(
        _("Silhouette"),
        _("not defined") if found.reason else found.mean,
        _("Near 1: tight and apart. Near 0: overlapping. Below 0: misplaced. A noise point counts as 0."),
        _("estimate, ± {error:.3f}", error=found.error) if found.error else None,
    )


def show(
    inputs: Inputs,
    shown: Points,
    result: Clustering,
    *own_scores: Score,
    picture: Callable[..., Figure] = clusters.scatter,
    beside: Figure | None = None,
    shaped: bool = True,
) -> None:
    """`shown` is all the points or a preview's, in which case this waits for the full result.

    The silhouette plot stands next to the picture, unless something else is to go `beside` it.
    """
    complete = len(shown) == shown.total
    page.scores(Score(_("Clusters"), result.count), silhouette_score(result), *own_scores)
    clicked = inspector.look(shown, result) if complete else None
    rows = clusters.shown_rows(result.labels)

    def inspect(x: float, y: float) -> None:
        nearest = shown.plane.nearest(shown.place(rows), x, y)
        link.write({"point": int(shown.rows[rows[nearest]]) + 1})

    left, right = st.columns([3, 2], gap="medium")
    with left:
        legend = clusters.legend(result, segments.names(result), shaped=shaped)
        figure = picture(shown, result, *(clicked.layers if clicked else ()), legend=legend, clickable=True)
        page.draw(figure, key="picture", on_click=sketchpad.on_click(inspect))
    with right:
        if clicked:
            inspector.explain(shown, result, clicked)
        elif beside is not None or not result.silhouette.reason:
            page.draw(beside or clusters.silhouettes(result))
    page.say(*_meaning(result), *result.notes)
    with st.container():
        if inputs.unscaled:
            page.advice(inputs.unscaled, columns.scaling_cure())
        elif shown.skewed and result.count > 1 and result.sizes[-1] < TINY_SHARE * len(shown):
            sentence = _(
                "A few huge values make clusters of their own. Long tails: {names}.",
                names=columns.listed(shown.skewed, 3),
            )
            page.advice(sentence, Cure(_("Take their log"), {columns.LOG.id: True}))
    page.note(
        *inputs.notes,
        *picture_notes(shown),
        segments.sampled_note(result),
        _("Click a point to see its arithmetic."),
    )
    compute.finish()


def _meaning(result: Clustering) -> list[object]:
    found = result.silhouette
    if found.reason:
        return [found.reason]
    if found.clustered_mean >= CLEAR:
        quality = _("Most points are much closer to their own cluster than to the next.")
    elif found.clustered_mean >= OVERLAPPING:
        quality = _("The clusters are close together, or far from round.")
    else:
        quality = _("The clusters overlap, or have shapes that the silhouette does not reward.")
    least, most = result.sizes[[-1, 0]]
    misplaced = float(np.mean(found.values < 0))
    noise = _(
        "{share:.1%} of the points are noise; the rest alone have a silhouette of {mean:.3f}.",
        share=result.noise_share,
        mean=found.clustered_mean,
    )
    return [
        _("{count} clusters of {least:,} to {most:,} points.", count=result.count, least=least, most=most)
        if least < most
        else _("{count} clusters of {size:,} points each.", count=result.count, size=most),
        quality,
        _("{share:.0%} lie closer to another cluster.", share=misplaced) if misplaced >= 0.01 else "",
        noise if result.noise_share else "",
    ]


def picture_notes(shown: Points) -> list[str]:
    """What the picture is: a projection, a sample, or stretched."""
    plane, count, notes = shown.plane, min(len(shown), sampling.CHART_ROWS), []
    if plane.explained is not None:
        notes.append(
            _(
                "The picture is a PCA projection that keeps {share:.0%} of the variance.",
                share=plane.explained,
            )
        )
    elif not plane.complete:
        notes.append(_("The picture shows two of the {count} features.", count=len(shown.kinds)))
    if not plane.y.title:
        notes.append(_("There is one feature; points are spread upwards only to be seen."))
    elif not plane.equal:
        notes.append(_("The axes are not to the same scale."))
    if count < shown.total:
        notes.append(
            _("The picture shows a sample of {count:,} of the {total:,} rows.", count=count, total=shown.total)
        )
    return notes
