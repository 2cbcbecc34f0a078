"""What a user should know about a clustering before trusting it, each with its cure."""

from lib.analysis import columns
from lib.analysis.blocks import Cure
from lib.analysis.clustering.inputs import Inputs
from lib.analysis.result import Finding
from lib.formats import listed
from lib.i18n import _
from lib.ml.clustering import comparison
from lib.ml.clustering.result import Clustering


def about(inputs: Inputs, clustering: Clustering, lopsided: Finding | None) -> list[Finding]:
    """`lopsided` is the algorithm's own reason for one giant cluster, if it has one."""
    points = inputs.points
    if unscaled := columns.unscaled(points.spread, inputs.recipe):
        return unscaled
    if not clustering.has_tiny_cluster:
        return []
    advice = []
    if points.skewed:
        text = _(
            "A few huge values can make clusters of their own. These columns have some: {names}.",
            names=listed(points.skewed, 3),
        )
        advice.append(Finding(text, advice=True, cure=Cure(_("Use a log scale for them"), {"log": True})))
    if clustering.is_lopsided:
        text = _(
            "One cluster holds {share:.0%} of the rows. The others are a few outlying rows, not segments.",
            share=clustering.sizes[0] / len(points),
        )
        advice.insert(0, Finding(text))
        advice += [lopsided] if lopsided else []
    return advice


def on_the_log(inputs: Inputs) -> list[Finding]:
    """Tell the user if the page chose a log scale by itself."""
    logged = [name for name, scaling in inputs.points.numbers.items() if scaling.log]
    if not logged or "log" in inputs.source.params:
        return []
    text = _("A log scale keeps a few huge values from deciding the result: {names}.", names=listed(logged, 3))
    return [Finding(text, advice=True, cure=Cure(_("Turn off the log scale"), {"log": False}))]


def on_components(inputs: Inputs) -> str:
    if (reduction := inputs.points.reduction) is None:
        return ""
    return _(
        "The rows are clustered on {count} principal {count:component|components}, with {share:.1%} of the variance.",
        count=len(reduction),
        share=reduction.shares.sum(),
    )


def after_comparison(count: int) -> str:
    """For a visitor who followed a panel of the comparison that showed `count` clusters."""
    if not count:
        return ""
    return _(
        "The comparison showed {count} {count:cluster|clusters} in a sample of {rows:,} rows. "
        "On all rows it can differ.",
        count=count,
        rows=comparison.ROWS,
    )
