"""The four clusterers on the same data, and which of them suits it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from lib.analysis import assumptions, columns, gestures
from lib.analysis.addresses import address
from lib.analysis.blocks import Block, Buttons, Cure, heading, note, row, say, table
from lib.analysis.clustering import advice, marking, presenting, suggesting
from lib.analysis.clustering.agglomerative import LINKAGE
from lib.analysis.clustering.dbscan import EPS, MIN_SAMPLES, default_eps
from lib.analysis.clustering.inputs import FAMILY, N_CLUSTERS, Columns, Inputs, prepare, sample_note
from lib.analysis.clustering.mean_shift import QUANTILE
from lib.analysis.clustering.suggesting import TITLES
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.form import Context
from lib.analysis.result import Finding, Result, Score, Tab, sentences
from lib.analysis.settings import Name, Params, setting
from lib.charts import clusters
from lib.data import roles
from lib.errors import UserError
from lib.formats import listed
from lib.i18n import N_, _
from lib.ml.clustering import comparison, suggestion
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import Clustering
from lib.ml.clustering.suggestion import Proposal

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
    """A drawing has no proposed settings, so that its sliders stay put while points are added."""
    return {} if context.data.source.reach else suggesting.best_settings(context.data, context.form.compute)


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
    chosen = [
        Proposal("kmeans", {"n_clusters": k}),
        Proposal("mean_shift", {"quantile": settings.quantile}),
        Proposal("agglomerative", {"n_clusters": k, "linkage": settings.linkage}),
        Proposal("dbscan", {"eps": settings.eps, "min_samples": settings.min_samples}),
    ]
    entrants = _entrants(inputs, sample, chosen, compute)
    merits = {entrant.path: merit for entrant in entrants if (merit := _merit(entrant)) is not None}
    best = suggesting.suggested(inputs, compute)
    suggested, cure = None, None
    if best:
        suggested = _entrants(inputs, sample, [best.proposal], compute)[0]
        suggested = replace(suggested, title=_("Suggested: {method}", method=suggested.title))
        cure = Cure(_("Open it"), suggested.params, suggested.path)
    return Result(
        headline=[_score(entrant, merits, truth) for entrant in entrants],
        findings=[
            *sentences(truth and _closest(entrants, merits, truth), advice.on_components(inputs)),
            Finding(suggesting.explained(best), advice=True, cure=cure),
            *source.advice,
            *advice.on_the_log(inputs),
            *columns.unscaled(sample.spread, inputs.recipe),
        ],
        assumptions=assumptions.of_table(inputs.source, inputs.columns.features),
        tabs={"picture": Tab(_("Picture"), partial(_side_by_side, inputs, sample, entrants, suggested, compute))},
        model=entrants,
        link=address(suggested.path, suggested.params) if suggested else "",
    )


def _entrants(inputs: Inputs, sample: Points, chosen: list[Proposal], compute: Compute) -> list[Entrant]:
    source, truth, entrants = inputs.source, getattr(inputs.columns, "truth", ""), []
    fits = [partial(suggestion.fit, one.method, sample, source.seed, **one.settings) for one in chosen]
    for one, outcome in zip(chosen, compute.each(fits), strict=True):
        params = suggesting.link_to(inputs, one.settings, outcome.count if isinstance(outcome, Clustering) else 0)
        agreement = None
        if truth and isinstance(outcome, Clustering):
            agreement = comparison.agreement(source.table.frame[truth].iloc[sample.rows], outcome.labels)
        entrants.append(Entrant(one.method, _(TITLES[one.method]), params, outcome, agreement))
    return entrants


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


def _side_by_side(
    inputs: Inputs, sample: Points, entrants: list[Entrant], suggested: Entrant | None, compute: Compute
) -> list[Block]:
    """Two rows of clusterers. In a third column, which no slider moves, the suggestion stands above the true labels."""
    truth, names = getattr(inputs.columns, "truth", ""), marking.labels(inputs, compute)
    panels = [_panel(inputs, sample, entrant, names) for entrant in entrants]
    upper: list[Block] = _panel(inputs, sample, suggested, names) if suggested else []
    lower: list[Block] = []
    if known := marking.groups(inputs, compute, otherwise=truth):
        title = N_("True labels: “{truth}”") if known.column == truth else N_("Coloured by “{truth}”")
        figure = clusters.annotated(clusters.by_groups(sample, known, height=PANEL_HEIGHT), sample, names, arrows=False)
        lower = [say(_(title, truth=known.column)), figure]
    unseen = truth and _(
        "The true labels are only used for this comparison. They play no part in the clustering or in the suggestion."
    )
    return [
        row(*panels[:2], upper),
        row(*panels[2:], lower),
        _table([*entrants, suggested] if suggested else entrants, truth),
        note(unseen, *inputs.notes, sample_note(sample), *presenting.picture_notes(sample)),
        *_against_each_other(*(one for one in entrants if one.path in ("kmeans", "agglomerative"))),
    ]


def _against_each_other(first: Entrant, second: Entrant) -> list[Block]:
    """Whether the two methods that are told the same k make the same clusters."""
    if isinstance(first.outcome, UserError) or isinstance(second.outcome, UserError):
        return []
    down, across = first.outcome.labels, second.outcome.labels
    numbers = [str(cluster + 1) for cluster in range(max(first.outcome.count, second.outcome.count))]
    return [
        heading(_("{first} against {second}", first=first.title, second=second.title)),
        marking.counted(f"{first.title} ↓ {second.title} →", down, numbers, across, numbers),
        note(_("Each cell counts rows."), marking.agreement_note(comparison.agreement(pd.Series(down), across))),
    ]


def _table(entrants: list[Entrant], truth: str) -> Block:
    rows = []
    for entrant in entrants:
        if isinstance(found := entrant.outcome, Clustering):
            cells = [entrant.title, found.count, f"{found.noise_share:.1%}", presenting.silhouette_score(found).text]
            rows.append([*cells, f"{1000 * found.seconds:,.0f} ms", *([entrant.agreement] if truth else [])])
    header = [_("Algorithm"), _("Clusters"), _("Noise share"), _("Silhouette"), _("Time")]
    return table([*header, _("Adjusted Rand index")] if truth else header, rows)


def _panel(inputs: Inputs, sample: Points, entrant: Entrant, names: pd.Series | None) -> list[Block]:
    label = entrant.title
    if len(sample) < sample.total:
        label = _("{method}, on a sample; all rows may differ", method=label)
    title = Buttons([Cure(label, entrant.params, entrant.path)])
    if isinstance(entrant.outcome, UserError):
        return [title, note(entrant.outcome)]
    figure = clusters.scatter(sample, entrant.outcome, height=PANEL_HEIGHT)
    figure = clusters.annotated(figure, sample, names, arrows=False)
    return [title, gestures.movable(figure, inputs.source, len(sample.kinds))]


JUDGED = replace(FAMILY, settings=(*FAMILY.settings, JudgedColumns), prepare=partial(prepare, choice=JudgedColumns))
ANALYSIS = Analysis(JUDGED, "moons", Settings, analyse, card="data=stretched")
