"""The four clusterers on the same data, and which of them suits it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lib.analysis import columns, gestures
from lib.analysis.blocks import Block, Buttons, Cure, note, row, say, table
from lib.analysis.clustering import advice, presenting, suggesting
from lib.analysis.clustering.agglomerative import LINKAGE
from lib.analysis.clustering.dbscan import EPS, MIN_SAMPLES, default_eps
from lib.analysis.clustering.inputs import FAMILY, N_CLUSTERS, Columns, Inputs, prepare, sample_note
from lib.analysis.clustering.mean_shift import QUANTILE
from lib.analysis.clustering.suggesting import TITLES
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis, address
from lib.analysis.form import Context
from lib.analysis.result import Finding, Result, Score, Tab, sentences
from lib.analysis.settings import Name, Params, setting
from lib.charts import clusters
from lib.data import roles
from lib.errors import UserError
from lib.formats import listed
from lib.i18n import N_, _
from lib.ml.clustering import agglomerative, comparison, dbscan, kmeans, mean_shift, suggestion
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering

PANEL_HEIGHT = 195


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


def _proposed(context: Context) -> dict[str, Any]:
    """Every clusterer's best settings. Two share k, so agglomerative clustering has its way only if it is suggested.

    A drawing has none, so that its sliders stay put while points are added.
    """
    proposals = [] if context.data.source.reach else suggesting.proposals(context.data, context.form.compute)
    if not proposals:
        return {}
    heeded = [*(one for one in proposals if one.method != "agglomerative"), suggestion.best_of(proposals)]
    return {name: value for proposal in heeded for name, value in proposal.settings.items()}


def _as_proposed(id: str) -> Callable[[Context], dict[str, Any]]:
    return lambda context: {"default": proposed[id]} if id in (proposed := _proposed(context)) else {}


def _count(context: Context) -> dict[str, Any]:
    """As many clusters as there are true groups, where those are known."""
    if truth := context.data.columns.truth:
        return {"default": int(min(roles.distinct(context.data.source.table)[truth], N_CLUSTERS.high)) or 1}
    return _as_proposed("n_clusters")(context)


def _eps(context: Context) -> dict[str, Any]:
    proposed = _proposed(context)
    eps = proposed["eps"] if proposed.get("min_samples") == context["min_samples"] else default_eps(context)
    return {"default": eps, "around": eps}


@dataclass(frozen=True)
class Settings:
    n_clusters: int = setting(N_CLUSTERS, adapt=_count)
    quantile: float = setting(QUANTILE, adapt=_as_proposed("quantile"))
    linkage: str = setting(LINKAGE, adapt=_as_proposed("linkage"))
    min_samples: int = setting(MIN_SAMPLES, adapt=_as_proposed("min_samples"))
    eps: float = setting(EPS, adapt=_eps)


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
    fits: Mapping[str, partial[Any]] = {
        "kmeans": partial(kmeans.fit, sample, n_clusters=k, seed=source.seed),
        "mean_shift": partial(mean_shift.fit, sample, quantile=settings.quantile),
        "agglomerative": partial(agglomerative.fit, sample, n_clusters=k, linkage=settings.linkage),
        "dbscan": partial(dbscan.fit, sample, eps=settings.eps, min_samples=settings.min_samples),
    }
    entrants = []
    for (path, fit), outcome in zip(fits.items(), compute.each(list(fits.values())), strict=True):
        params = suggesting.link_to(inputs, fit.keywords, outcome.count if isinstance(outcome, Clustering) else 0)
        agreement = None
        if truth and isinstance(outcome, Clustering):
            agreement = comparison.agreement(source.table.frame[truth].iloc[sample.rows], outcome.labels)
        entrants.append(Entrant(path, _(TITLES[path]), params, outcome, agreement))
    merits = {entrant.path: merit for entrant in entrants if (merit := _merit(entrant)) is not None}
    suggested, link = _suggestion(inputs, compute)
    return Result(
        headline=[_score(entrant, merits, truth) for entrant in entrants],
        findings=[
            *sentences(truth and _closest(entrants, merits, truth), advice.on_the_log(inputs)),
            *suggested,
            *source.advice,
            *columns.unscaled(sample.spread, inputs.recipe),
        ],
        tabs={"picture": Tab(_("Picture"), partial(_side_by_side, inputs, sample, entrants, truth))},
        model=entrants,
        link=link,
    )


def _suggestion(inputs: Inputs, compute: Compute) -> tuple[list[Finding], str]:
    """The finding and its link. There is none if all rows are the same."""
    proposals = suggesting.proposals(inputs, compute)
    if not proposals:
        return [], ""
    best = suggestion.best_of(proposals)
    params = suggesting.link_to(inputs, best.settings, best.count)
    cure = Cure(_("Open it"), params, best.method)
    return [Finding(suggesting.explained(best), advice=True, cure=cure)], address(best.method, params)


def _merit(entrant: Entrant) -> float | None:
    """An entrant's score, to the digits that are shown: the agreement, or else the silhouette."""
    if entrant.agreement is not None:
        return round(entrant.agreement, 3)
    if isinstance(entrant.outcome, UserError) or entrant.outcome.silhouette.reason:
        return None
    return round(entrant.outcome.silhouette.mean, 3)


def _score(entrant: Entrant, merits: Mapping[str, float], truth: str) -> Score:
    measure = _("Adjusted Rand index") if truth else _("Silhouette")
    if entrant.path not in merits:
        return Score(entrant.path, entrant.title, math.nan, note=measure, instead=_("not defined"))
    return Score(entrant.path, entrant.title, merits[entrant.path], note=measure)


def _closest(entrants: list[Entrant], merits: Mapping[str, float], truth: str) -> str:
    names = listed([one.title for one in entrants if merits and merits.get(one.path) == max(merits.values())])
    return names and _(
        "Closest to “{truth}”: {names}. An index of 1 is a perfect match, and 0 is chance.", truth=truth, names=names
    )


def _side_by_side(inputs: Inputs, sample: Points, entrants: list[Entrant], truth: str) -> list[Block]:
    panels = [_panel(inputs, sample, entrant) for entrant in entrants]
    if truth:
        known = inputs.source.table.frame[truth].iloc[sample.rows]
        title = say(_("True labels: “{truth}”", truth=truth))
        panels.append([title, clusters.classes(sample, known, PANEL_HEIGHT)])
        panels.append([note(_("No clusterer sees the true labels, nor does the suggestion."))])
    rows = []
    for entrant in entrants:
        if isinstance(found := entrant.outcome, Clustering):
            cells = [entrant.title, found.count, f"{found.noise_share:.1%}", presenting.silhouette_score(found).text]
            rows.append([*cells, f"{1000 * found.seconds:,.0f} ms", *([entrant.agreement] if truth else [])])
    header = [_("Algorithm"), _("Clusters"), _("Noise share"), _("Silhouette"), _("Time")]
    return [
        row(*panels[:2], *panels[4:5]),
        row(*panels[2:4], *panels[5:]),
        table([*header, _("Adjusted Rand index")] if truth else header, rows),
        note(*inputs.notes, sample_note(sample), *presenting.picture_notes(sample)),
    ]


def _panel(inputs: Inputs, sample: Points, entrant: Entrant) -> list[Block]:
    label = entrant.title
    if len(sample) < sample.total:
        label = _("{method}, on a sample; all rows may differ", method=label)
    title = Buttons([Cure(label, entrant.params, entrant.path)])
    if isinstance(entrant.outcome, UserError):
        return [title, note(entrant.outcome)]
    figure = clusters.scatter(sample, entrant.outcome, height=PANEL_HEIGHT)
    return [title, gestures.movable(figure, inputs.source, len(sample.kinds))]


JUDGED = replace(FAMILY, settings=(*FAMILY.settings, JudgedColumns), prepare=partial(prepare, choice=JudgedColumns))
ANALYSIS = Analysis(JUDGED, "moons", Settings, analyse, card="data=stretched")
