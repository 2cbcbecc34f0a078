"""The suggested clusterer in words, and the links from the comparison to the clusterers' own pages."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from lib.analysis import columns
from lib.analysis.clustering.agglomerative import LINKAGE
from lib.analysis.clustering.dbscan import MIN_SAMPLES
from lib.analysis.clustering.inputs import FAMILY, Inputs
from lib.analysis.computing import Compute
from lib.analysis.settings import Params
from lib.formats import as_text, joined, listed
from lib.i18n import N_, _
from lib.ml.clustering import comparison, suggestion
from lib.ml.clustering.suggestion import Proposal, Suggestion
from lib.ml.clustering.verdict import Verdict

TITLES = {
    "kmeans": N_("K-means"),
    "mean_shift": N_("Mean shift"),
    "agglomerative": N_("Agglomerative clustering"),
    "dbscan": N_("DBSCAN"),
}
WHY = {
    "kmeans": N_("No other method does clearly better."),
    "mean_shift": N_("Each cluster lies around a dense peak, and K-means separates them less cleanly."),
    "agglomerative": N_(
        "Agglomerative clustering follows the clusters' borders better than the straight cuts of K-means do."
    ),
    "dbscan": N_("DBSCAN follows the clusters' shapes and leaves out noise, which the other methods cannot do."),
}


def proposals(inputs: Inputs, compute: Compute) -> list[Proposal]:
    """Every clusterer's trials."""
    sample = inputs.points.sample(comparison.ROWS)
    calls = [partial(suggestion.propose, method, sample, inputs.source.seed) for method in suggestion.TRIALS]
    return [proposal for found in compute.each(calls) if isinstance(found, list) for proposal in found]


def suggested(inputs: Inputs, compute: Compute) -> Suggestion | None:
    sample = inputs.points.sample(comparison.ROWS)
    return compute(suggestion.suggest, proposals(inputs, compute), sample, inputs.source.seed)


def best_settings(inputs: Inputs, compute: Compute) -> dict[str, Any]:
    """Every clusterer's best settings. Two share k, so agglomerative clustering has its way only if it is suggested."""
    tried, settings = proposals(inputs, compute), dict[str, Any]()
    for method in ("kmeans", "mean_shift", "dbscan"):
        if own := [proposal for proposal in tried if proposal.method == method]:
            settings |= suggestion.best_of(own).settings
    if best := suggested(inputs, compute):
        settings |= best.proposal.settings
    return settings


def link_to(inputs: Inputs, settings: Mapping[str, Any], count: int) -> Params:
    """The parameters of a clusterer's page, for settings that gave `count` clusters on the comparison's rows."""
    source, points, changes = inputs.source, inputs.points, dict(settings)
    if len(points.kinds) <= columns.MOST_LISTED:
        changes["features"] = list(source.by_id(points.kinds))
    if points.total > comparison.ROWS:
        changes["compared"] = count or None
        if "min_samples" in changes:
            # The same circle holds more of all rows than of the sample.
            denser = round(changes["min_samples"] * points.total / comparison.ROWS)
            changes["min_samples"] = min(denser, int(MIN_SAMPLES.high))
    return columns.carried(source, FAMILY.settings, **changes)


def named(proposal: Proposal) -> str:
    settings = listed([_spelled(name, value) for name, value in proposal.settings.items()])
    return _("Suggested: {method} with {settings}.", method=_(TITLES[proposal.method]), settings=settings)


def explained(best: Suggestion | None) -> str:
    """Which clusterer suits, with which settings, and why."""
    if best is None:
        return _("Nothing is suggested: no method finds clusters that come back in random samples of the rows.")
    if best.judgement.has_groups:
        return joined(named(best.proposal), _groups_found(best), _(WHY[best.proposal.method]))
    if best.judgement.verdict == Verdict.TOO_FEW:
        why = _("The rows are too few to tell whether its {count} clusters are real groups.", count=best.count)
    else:
        why = _(
            "No method finds separate groups, so its {count} clusters are only a handy way to divide the rows.",
            count=best.count,
        )
    return joined(named(best.proposal), why)


def _groups_found(best: Suggestion) -> str:
    if len(best.judgement.groups) < best.count:
        return _("It finds {count} clusters, though not every one is a group of its own.", count=best.count)
    if best.judgement.verdict == Verdict.SEPARATED:
        return _("It finds {count} groups with clear gaps between them.", count=best.count)
    return _("It finds {count} groups, between which the points thin out.", count=best.count)


def _spelled(name: str, value: Any) -> str:
    if name == "linkage":
        return _("linkage = {name}", name=_(LINKAGE.options[value]))
    return f"{'k' if name == 'n_clusters' else name} = {as_text(value)}"
