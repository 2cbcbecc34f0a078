"""The verdict on a clustering and its stability, in words."""

from collections.abc import Sequence

import numpy as np

from lib.analysis import columns
from lib.analysis.blocks import Block, Buttons, Cure, heading, row, say
from lib.analysis.clustering.inputs import FAMILY
from lib.analysis.clustering.segments import Segmentation
from lib.analysis.computing import Compute
from lib.formats import listed
from lib.i18n import N_, _
from lib.ml.clustering import stability, verdict
from lib.ml.clustering.verdict import Judgement, Verdict

MOST_MASSES = 3


def judge(found: Segmentation, compute: Compute) -> Judgement:
    return compute(verdict.judge, found.inputs.points, found.clustering.labels)


def overlaps(found: Segmentation, compute: Compute) -> np.ndarray | None:
    """Each cluster's stability, or None if there are fewer than two clusters."""
    inputs, clustering = found.inputs, found.clustering
    if clustering.count < 2:
        return None
    return compute(stability.measure, inputs.points, clustering.labels, clustering.refit, inputs.source.seed)


def describe(found: Segmentation, stable: np.ndarray | None, compute: Compute) -> list[Block]:
    """Whether the clusters are real groups and, beside that, how `stable` they are according to `overlaps`."""
    judgement, count = judge(found, compute), found.clustering.count
    real: list[Block] = [heading(summary(judgement)), say(*details(judgement, count))]
    if judgement.verdict == Verdict.NO_EVIDENCE:
        params = columns.carried(found.inputs.source, FAMILY.settings)
        real.append(Buttons([Cure(_("See whether another method finds groups"), params, "compare")]))
    if stable is None:
        return real
    return [
        row(
            real,
            [heading(_("Are the clusters found again in other samples?")), say(*_stability(stable, judgement))],
            widths=(3, 2),
        )
    ]


def summary(judgement: Judgement) -> str:
    if judgement.verdict == Verdict.TOO_FEW:
        return _("Too few rows to judge whether these are separate groups")
    if judgement.verdict == Verdict.NO_EVIDENCE:
        return _("No evidence that these are separate groups")
    if judgement.verdict == Verdict.SEPARATED:
        return _("These are separate groups, with gaps between them")
    if judgement.apart or judgement.masses:
        return _("There are real groups here, but not every cluster is clearly apart")
    return _("These are real groups, but they touch")


def details(judgement: Judgement, count: int) -> list[str]:
    """What was found of each of `count` clusters."""
    if judgement.verdict == Verdict.TOO_FEW:
        text = _(
            "With fewer than {rows} rows in a cluster, only a wide gap can be detected, and there is none. "
            "They may still be real groups. More rows, or fewer clusters, would tell.",
            rows=verdict.FEW_ROWS,
        )
        return [text]
    if not judgement.groups:
        return [_("It takes two clusters with enough rows to look for a gap between them.")]
    said = []
    if len(judgement.apart) == 1:
        said.append(_("Cluster {one} stands apart.", one=_numbers(judgement.apart)))
    elif judgement.apart:
        said.append(_("Clusters {several} stand apart.", several=_numbers(judgement.apart)))
    if judgement.touching:
        text = N_("{count:Cluster|Clusters} {clusters} {count:touches|touch} others, with fewer points in between.")
        said.append(_(text, count=len(judgement.touching), clusters=_numbers(judgement.touching)))
    for mass in judgement.masses[:MOST_MASSES]:
        text = N_("Clusters {several} are slices of one continuous cloud, not separate groups.")
        said.append(_(text, several=_numbers(mass)))
    if more := judgement.masses[MOST_MASSES:]:
        said.append(_("The same holds for {count} more {count:set|sets} of clusters.", count=len(more)))
    if small := sorted(set(range(count)).difference(*judgement.groups)):
        said.append(_("Clusters with too few rows to judge: {clusters}.", clusters=_numbers(small)))
    if judgement.verdict == Verdict.NO_EVIDENCE:
        said.append(_("They can still be useful segments, as clothes sizes are."))
    return said


def _stability(means: np.ndarray, judgement: Judgement) -> list[str]:
    bands = {
        _("Highly stable: {clusters}."): means >= stability.HIGHLY_STABLE,
        _("Stable: {clusters}."): (means >= stability.STABLE) & (means < stability.HIGHLY_STABLE),
        _("Doubtful: {clusters}."): (means >= stability.DOUBTFUL) & (means < stability.STABLE),
        _("Not to be trusted: {clusters}."): means < stability.DOUBTFUL,
    }
    said = [text.format(clusters=_numbers(np.flatnonzero(own).tolist())) for text, own in bands.items() if own.any()]
    if judgement.verdict != Verdict.SEPARATED and (means >= stability.STABLE).any():
        said.append(_("Stable does not mean separate: one cloud can be cut in the same way every time."))
    return [_("A cluster is stable if it is found again in random samples of the rows."), *said]


def _numbers(clusters: Sequence[int]) -> str:
    *first, last = numbers = [str(cluster + 1) for cluster in clusters]
    if 0 < len(first) < 6:
        return _("{several} and {last}", several=listed(first), last=last)
    return listed(numbers)


def notes(found: Segmentation) -> list[str]:
    """How the verdict and the stability were measured."""
    said = [
        _(
            "For stability, {count} random samples of the rows are clustered. The rows that a cluster shares with its "
            "best match are divided by the rows in either. A mean of 0.85 is highly stable, 0.75 is stable, "
            "and under 0.6 is not to be trusted.",
            count=stability.RESAMPLES,
        )
    ]
    if found.inputs.points.total > stability.ROWS:
        text = _(
            "The search for gaps uses at most {judged:,} rows, and each of those samples has at most {refitted:,}.",
            judged=verdict.ROWS,
            refitted=stability.ROWS,
        )
        said.append(text)
    return said
