"""The four clusterers on the same data."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lib.analysis import columns, gestures
from lib.analysis.blocks import Block, Buttons, Cure, note, row, table
from lib.analysis.clustering import screen
from lib.analysis.clustering.agglomerative import LINKAGE
from lib.analysis.clustering.dbscan import EPS, MIN_SAMPLES
from lib.analysis.clustering.inputs import FAMILY, N_CLUSTERS, Columns, Inputs, prepare, sample_note
from lib.analysis.clustering.mean_shift import QUANTILE
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis, address
from lib.analysis.form import Context
from lib.analysis.result import Result, Tab, sentences
from lib.analysis.settings import Name, Params, setting
from lib.charts import clusters
from lib.data import roles
from lib.errors import UserError
from lib.formats import listed
from lib.i18n import N_, _
from lib.ml.clustering import agglomerative, comparison, dbscan, kmeans, mean_shift
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering

PANEL_HEIGHT = 235


def _truth(context: Context) -> dict[str, Any]:
    source = context.data
    default = roles.true_labels(source.table) if len(source.table.kinds) > 1 else None
    return {"options": source.by_id(source.table.kinds), "default": default or ""}


@dataclass(frozen=True)
class JudgedColumns(Columns):
    features: tuple[str, ...] = setting(
        columns.FEATURES, adapt=lambda context: columns.features_on_offer(context.data, truth=context["truth"])
    )
    truth: str = setting(
        Name(N_("True labels"), N_("A column of known groups to judge the clusters against."), blank=N_("None chosen")),
        place="columns",
        adapt=_truth,
    )


def _as_many_as_known(context: Context) -> dict[str, Any]:
    truth, counts = context.data.columns.truth, roles.distinct(context.data.source.table)
    return {"default": int(min(counts[truth], N_CLUSTERS.high)) or 1} if truth else {}


@dataclass(frozen=True)
class Settings:
    n_clusters: int = setting(N_CLUSTERS, adapt=_as_many_as_known)
    quantile: float = setting(QUANTILE)
    linkage: str = setting(LINKAGE)
    min_samples: int = setting(MIN_SAMPLES)
    eps: float = setting(EPS)


@dataclass(frozen=True)
class Entrant:
    path: str
    title: str
    params: Params  # of the link to its own page
    outcome: Clustering | UserError
    agreement: float | None  # the adjusted Rand index against the true labels, where they are known


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    source, sample, k = inputs.source, inputs.points.sample(comparison.ROWS), settings.n_clusters
    truth = getattr(inputs.columns, "truth", "")
    fits: dict[str, tuple[str, partial[Any]]] = {
        "kmeans": (_("K-means"), partial(kmeans.fit, sample, n_clusters=k, seed=source.seed)),
        "mean_shift": (_("Mean shift"), partial(mean_shift.fit, sample, quantile=settings.quantile)),
        "agglomerative": (
            _("Agglomerative clustering"),
            partial(agglomerative.fit, sample, n_clusters=k, linkage=settings.linkage),
        ),
        "dbscan": (_("DBSCAN"), partial(dbscan.fit, sample, eps=settings.eps, min_samples=settings.min_samples)),
    }
    outcomes, entrants = compute.each([fit for title, fit in fits.values()]), []
    for (path, (title, fit)), outcome in zip(fits.items(), outcomes, strict=True):
        params = columns.carried(source, FAMILY.settings, features=list(source.by_id(sample.kinds)), **fit.keywords)
        agreement = None
        if truth and isinstance(outcome, Clustering):
            agreement = comparison.agreement(source.table.frame[truth].iloc[sample.rows], outcome.labels)
        entrants.append(Entrant(path, title, params, outcome, agreement))
    merits = {entrant.path: merit for entrant in entrants if (merit := _merit(entrant)) is not None}
    leaders = [entrant for entrant in entrants if merits and merits.get(entrant.path) == max(merits.values())]
    return Result(
        headline=[],
        findings=[
            *sentences(leaders and _meaning(leaders, truth)),
            *source.advice,
            *columns.unscaled(sample.spread, inputs.recipe),
        ],
        tabs={"picture": Tab(_("Picture"), partial(_side_by_side, inputs, sample, entrants, truth))},
        model=entrants,
        link=address(leaders[0].path, leaders[0].params) if leaders else "",
        more_scores=merits,
    )


def _merit(entrant: Entrant) -> float | None:
    """What the entrants compete on, to the digits that are shown: the agreement, or else the silhouette."""
    if entrant.agreement is not None:
        return round(entrant.agreement, 3)
    if isinstance(entrant.outcome, UserError) or entrant.outcome.silhouette.reason:
        return None
    return round(entrant.outcome.silhouette.mean, 3)


def _meaning(leaders: list[Entrant], truth: str) -> str:
    names = listed([entrant.title for entrant in leaders])
    if truth:
        return _(
            "Closest to “{truth}”: {names}. An index of 1 is a perfect match, and 0 is chance.",
            truth=truth,
            names=names,
        )
    return _("Best silhouette: {names}. That score favours round clusters, so look at the pictures too.", names=names)


def _side_by_side(inputs: Inputs, sample: Points, entrants: list[Entrant], truth: str) -> list[Block]:
    panels: list[list[Block]] = []
    rows = []
    for entrant in entrants:
        found, title = entrant.outcome, Buttons([Cure(entrant.title, entrant.params, entrant.path)])
        if isinstance(found, UserError):
            panels.append([title, note(found)])
            continue
        figure = clusters.scatter(sample, found, height=PANEL_HEIGHT)
        panels.append([title, gestures.movable(figure, inputs.source, len(sample.kinds))])
        cells = [entrant.title, found.count, f"{found.noise_share:.1%}", screen.silhouette_score(found).text]
        rows.append([*cells, f"{1000 * found.seconds:,.0f} ms", *([entrant.agreement] if truth else [])])
    header = [_("Algorithm"), _("Clusters"), _("Noise share"), _("Silhouette"), _("Time")]
    return [
        row(*panels[:2]),
        row(*panels[2:]),
        table([*header, _("Adjusted Rand index")] if truth else header, rows),
        note(*inputs.notes, sample_note(sample), *screen.picture_notes(sample)),
    ]


JUDGED = replace(FAMILY, settings=(*FAMILY.settings, JudgedColumns), prepare=partial(prepare, choice=JudgedColumns))
ANALYSIS = Analysis(JUDGED, "moons", Settings, analyse, card="data=stretched")
