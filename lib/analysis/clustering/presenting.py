"""From any clustering to its `Result`: the scores, the picture, what they mean, and the shared tabs."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from lib.analysis import assumptions, columns, gestures
from lib.analysis.blocks import Block, Table, note, row
from lib.analysis.clustering import advice, evidence, inspector, marking, profile, segments
from lib.analysis.clustering.inputs import Inputs, Inspection, sample_note
from lib.analysis.clustering.segments import Segmentation
from lib.analysis.computing import Compute
from lib.analysis.result import Finding, Result, Score, Tab, sentences
from lib.charts import clusters, film
from lib.charts.base import Figure
from lib.charts.layers import Layer
from lib.formats import formatted, joined
from lib.i18n import _
from lib.ml import sampling
from lib.ml.clustering import steps
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering

CLEAR, OVERLAPPING = 0.5, 0.25
MOST_LOADINGS = 8


def result(
    inputs: Inputs,
    clustering: Clustering,
    settings: Inspection,
    compute: Compute,
    *,
    scores: Sequence[Score] = (),
    tune: Tab | None = None,
    steps: Callable[[], Sequence[Block]] | None = None,
    picture: Callable[..., Figure] = clusters.scatter,
    beside: Callable[[], Figure] | None = None,
    tree: Tab | None = None,
    lopsided: Finding | None = None,
    own_columns: Callable[[], Mapping[str, np.ndarray]] = dict,
) -> Result:
    """`scores`, `tree`, `tune` and `steps` are the algorithm's own, and `own_columns` join the download.

    The silhouette plot stands next to the `picture`, unless something else is to go `beside` it. `lopsided` is advice
    for the case that one cluster takes nearly all rows.
    """
    found = Segmentation(inputs, clustering, settings.total)
    is_marked = inputs.columns.colour or inputs.columns.label
    tabs = {
        "picture": Tab(_("Picture"), partial(_picture, found, compute, settings.point, picture, beside)),
        "tree": tree,
        "tune": tune,
        "segments": Tab(_("Segments"), partial(profile.describe, found, compute)),
        "steps": Tab(_("Steps"), steps) if steps else None,
    }
    return Result(
        headline=[Score("clusters", _("Clusters"), clustering.count), silhouette_score(clustering), *scores],
        findings=[
            *sentences(*_meaning(clustering), *clustering.notes),
            *sentences(advice.on_components(inputs), advice.after_comparison(settings.compared)),
            *inputs.source.advice,
            *advice.on_the_log(inputs),
            *advice.about(inputs, clustering, lopsided),
        ],
        assumptions=assumptions.of_table(inputs.source, inputs.columns.features),
        tabs={id: tab for id, tab in tabs.items() if tab},
        opens="segments" if len(inputs.points.kinds) > columns.MOST_PICTURED and not is_marked else "picture",
        model=found,
        make_rows=lambda: segments.rows(found, compute, own_columns()),
        make_verdict=lambda: evidence.judge(found, compute).verdict,
    )


def silhouette_score(clustering: Clustering) -> Score:
    found = clustering.silhouette
    return Score(
        "silhouette",
        _("Silhouette"),
        found.mean,
        _("Near 1, points are much closer to their own cluster than to the next. Near 0, the clusters overlap."),
        _("estimate, ± {error:.3f}", error=found.error) if found.error else "",
        instead=_("not defined") if found.reason else "",
    )


def show_steps(inputs: Inputs, compute: Compute, make: Callable[..., steps.Film], *settings: Any) -> list[Block]:
    """The film that `make(points, *settings)` gives."""
    sample = inputs.points.sample(steps.ROWS)
    return [film.figure(sample, compute(make, sample, *settings)), note(sample_note(sample))]


def _picture(
    found: Segmentation,
    compute: Compute,
    point: int,
    picture: Callable[..., Figure],
    beside: Callable[[], Figure] | None,
) -> list[Block]:
    inputs, points, clustering = found.inputs, found.inputs.points, found.clustering
    known, names = marking.groups(inputs, compute), marking.labels(inputs, compute)
    layers: Sequence[Layer] = []
    side: Sequence[Block] = []
    if point and len(points) == points.total:
        layers, side = inspector.inspect(found, points.numbering.position(point), compute)
    elif known:
        side = [picture(points, clustering, names=found.titles)]
    elif beside or not clustering.silhouette.reason:
        side = [beside() if beside else clusters.silhouettes(points, clustering)]
    if known:
        main = clusters.by_groups(points, known, *layers)
    else:
        main = picture(points, clustering, *layers, names=found.titles)
    main = gestures.taking(clusters.annotated(main, points, names), click="point")
    main = gestures.movable(main, inputs.source, len(points.kinds))
    twice = (
        known
        and not point
        and _("The first picture is coloured by “{name}”, and the second by cluster.", name=known.column)
    )
    return [
        row([main], side, widths=(3, 2)),
        note(
            twice, *inputs.notes, *picture_notes(points), segments.sampled_note(clustering), marking.label_note(names)
        ),
        gestures.hint(main, _("Click a point to see its arithmetic."), marking.label_hint(names)),
        *(marking.against_clusters(inputs, known, clustering.labels, found.titles) if known else []),
        *_loadings(points),
    ]


def _loadings(points: Points) -> list[Block]:
    """How much each of the weightiest features counts in each principal component."""
    plane = points.plane
    if plane.explained is None:
        return []
    weightiest = clusters.weightiest(points.loadings, MOST_LOADINGS)
    axes = list(zip((plane.x.title, plane.y.title), points.loadings[:, weightiest], strict=True))
    return [
        Table(
            [_("Loadings"), *(points.titles[feature] for feature in weightiest)],
            [[title, *(formatted(weight, "z.2f") for weight in weights)] for title, weights in axes if title],
            [["", *clusters.heat(2 * weights)] for title, weights in axes if title],
        ),
        note(_("A loading is a feature's weight in an axis."), arrows_note(points)),
    ]


def arrows_note(points: Points) -> str:
    if not points.plane.y.title:
        return ""
    count, most = len(points.titles), clusters.MOST_ARROWS
    return joined(
        _("An arrow points the way in which its feature grows. The longer it is, the more the feature counts."),
        count > most and _("The picture shows the {most} longest arrows of {count:,}.", most=most, count=count),
    )


def _meaning(clustering: Clustering) -> list[object]:
    found = clustering.silhouette
    if found.reason:
        return [found.reason]
    if found.clustered_mean >= CLEAR:
        quality = _("Most points are much closer to their own cluster than to the next.")
    elif found.clustered_mean >= OVERLAPPING:
        quality = _("The clusters are close together, or far from round.")
    else:
        quality = _("The clusters overlap, or have long or curved shapes, which get a low silhouette.")
    least, most = clustering.sizes[[-1, 0]]
    misplaced = float(np.mean(found.values < 0))
    noise = _(
        "{share:.1%} of the points are noise: they are in no cluster. Without them, the silhouette is {mean:.3f}.",
        share=clustering.noise_share,
        mean=found.clustered_mean,
    )
    return [
        _("{count} clusters of {least:,} to {most:,} points.", count=clustering.count, least=least, most=most)
        if least < most
        else _("{count} clusters of {size:,} {size:point|points} each.", count=clustering.count, size=most),
        quality,
        _("{share:.0%} of the points lie closer to another cluster than to their own.", share=misplaced)
        if misplaced >= 0.01
        else "",
        noise if clustering.noise_share else "",
    ]


def picture_notes(shown: Points) -> list[str]:
    """What the picture is: a projection, a sample, or stretched."""
    plane, count, notes = shown.plane, min(len(shown), sampling.CHART_ROWS), []
    if plane.explained is not None:
        notes.append(
            _(
                "The picture is a flat view (PCA) that shows {share:.0%} of the variance, the spread of the rows.",
                share=plane.explained,
            )
        )
    elif not plane.complete:
        notes.append(_("The picture shows two of the {count} features.", count=len(shown.kinds)))
    if not plane.y.title:
        notes.append(_("Only the horizontal position counts. The points are spread upwards so that you can see them."))
    elif not plane.equal:
        notes.append(_("The axes are not to the same scale."))
    return [*notes, columns.sample_note(count, shown.total)]
