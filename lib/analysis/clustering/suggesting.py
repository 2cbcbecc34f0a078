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
from lib.ml.clustering.suggestion import Proposal
from lib.ml.clustering.verdict import Verdict

TITLES = {
    "kmeans": N_("K-means"),
    "mean_shift": N_("Mean shift"),
    "agglomerative": N_("Agglomerative clustering"),
    "dbscan": N_("DBSCAN"),
}
WHY = {
    "kmeans": N_("No other method does clearly better."),
    "mean_shift": N_("They lie around peaks of density, which K-means parts less cleanly."),
    "agglomerative": N_("Merging follows their borders better than K-means' straight cuts."),
    "dbscan": N_("It follows their shapes and leaves out noise, as the other methods cannot."),
}


def proposals(inputs: Inputs, compute: Compute) -> list[Proposal]:
    """Each clusterer at its best."""
    sample = inputs.points.sample(comparison.ROWS)
    calls = [partial(suggestion.propose, method, sample, inputs.source.seed) for method in suggestion.TRIALS]
    return [found for found in compute.each(calls) if isinstance(found, Proposal)]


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


def explained(best: Proposal) -> str:
    """Which clusterer suits, with which settings, and why."""
    settings = listed([_spelled(name, value) for name, value in best.settings.items()])
    suggested = _("Suggested: {method} with {settings}.", method=_(TITLES[best.method]), settings=settings)
    if not best.merit:
        why = _(
            "No method finds groups that stand apart, so this is only a practical division, with a good silhouette."
        )
        return joined(suggested, why)
    count = len(best.judgement.groups)
    if best.judgement.verdict == Verdict.SEPARATED:
        found = _("It finds {count} groups with clear gaps between them.", count=count)
    else:
        found = _("It finds {count} groups, between which the points thin out.", count=count)
    return joined(suggested, found, _(WHY[best.method]))


def _spelled(name: str, value: Any) -> str:
    if name == "linkage":
        return _("linkage = {name}", name=_(LINKAGE.options[value]))
    return f"{'k' if name == 'n_clusters' else name} = {as_text(value)}"
