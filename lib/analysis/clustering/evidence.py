"""The verdict on a clustering and its stability, in words."""

from collections.abc import Sequence

import numpy as np

from lib.analysis import columns
from lib.analysis.blocks import Block, Buttons, Cure, heading, row, say
from lib.analysis.clustering.inputs import FAMILY
from lib.analysis.clustering.segments import Segmentation
from lib.analysis.computing import Compute
from lib.formats import listed
from lib.i18n import _
from lib.ml.clustering import stability, verdict
from lib.ml.clustering.verdict import Judgement, Verdict

MOST_MASSES = 3


def judge(found: Segmentation, compute: Compute) -> Judgement:
    return compute(verdict.judge, found.inputs.points, found.clustering.labels)


def overlaps(found: Segmentation, compute: Compute) -> np.ndarray | None:
    """Each cluster's stability, if there are two or more."""
    inputs, clustering = found.inputs, found.clustering
    if clustering.count < 2:
        return None
    return compute(stability.measure, inputs.points, clustering.labels, clustering.refit, inputs.source.seed)


def describe(found: Segmentation, stable: np.ndarray | None, compute: Compute) -> list[Block]:
    """`stable` is what `overlaps` gives."""
    judgement, count = judge(found, compute), found.clustering.count
    real: list[Block] = [heading(summary(judgement)), say(*details(judgement, count))]
    if judgement.verdict == Verdict.NO_EVIDENCE:
        params = columns.carried(found.inputs.source, FAMILY.settings)
        real.append(Buttons([Cure(_("See whether another method finds groups"), params, "compare")]))
    if stable is None:
        return real
    return [row(real, [heading(_("Stability")), say(*_stability(stable))], widths=(3, 2))]


def summary(judgement: Judgement) -> str:
    if judgement.verdict == Verdict.TOO_FEW:
        return _("Too few rows to judge.")
    if judgement.verdict == Verdict.NO_EVIDENCE:
        return _("No evidence.")
    if judgement.verdict == Verdict.SEPARATED:
        return _("Separated.")
    return _("Partly separated.") if judgement.apart or judgement.masses else _("Groups without clear gaps.")


def details(judgement: Judgement, count: int) -> list[str]:
    """What was found of each of `count` clusters."""
    if judgement.verdict == Verdict.TOO_FEW:
        text = _(
            "In clusters of under {rows} rows only a wide gap shows, and there is none. "
            "They may still be real groups: more rows, or fewer clusters, would tell.",
            rows=verdict.FEW_ROWS,
        )
        return [text]
    if not judgement.groups:
        return [_("There are not two clusters large enough to judge.")]
    said = []
    if len(judgement.apart) == 1:
        said.append(_("Cluster {one} stands apart.", one=_numbers(judgement.apart)))
    elif judgement.apart:
        said.append(_("Clusters {several} stand apart.", several=_numbers(judgement.apart)))
    if judgement.touching:
        text = _("Only a thinning, not a gap, sets off {clusters}.", clusters=_numbers(judgement.touching))
        said.append(text)
    for mass in judgement.masses[:MOST_MASSES]:
        said.append(_("Clusters {several} are one mass cut in {count}.", several=_numbers(mass), count=len(mass)))
    if more := judgement.masses[MOST_MASSES:]:
        said.append(_("Other masses that are cut: {count}.", count=len(more)))
    if small := sorted(set(range(count)).difference(*judgement.groups)):
        said.append(_("Too small to judge: {clusters}.", clusters=_numbers(small)))
    if judgement.verdict == Verdict.NO_EVIDENCE:
        said.append(_("A division can still be useful, as clothes sizes are: judge it by the differences below."))
    return said


def _stability(means: np.ndarray) -> list[str]:
    bands = {
        _("Highly stable: {clusters}."): means >= stability.HIGHLY_STABLE,
        _("Stable: {clusters}."): (means >= stability.STABLE) & (means < stability.HIGHLY_STABLE),
        _("Doubtful: {clusters}."): (means >= stability.DOUBTFUL) & (means < stability.STABLE),
        _("Not to be trusted: {clusters}."): means < stability.DOUBTFUL,
    }
    said = [text.format(clusters=_numbers(np.flatnonzero(own).tolist())) for text, own in bands.items() if own.any()]
    return [*said, _("Cuts through noise can be stable too.")]


def _numbers(clusters: Sequence[int]) -> str:
    *first, last = numbers = [str(cluster + 1) for cluster in clusters]
    if 0 < len(first) < 6:
        return _("{several} and {last}", several=listed(first), last=last)
    return listed(numbers)


def notes(found: Segmentation) -> list[str]:
    """How the verdict and the stability were measured."""
    said = [
        _(
            "Stability is a cluster's mean Jaccard overlap with its best match in {count} refits to resampled rows: "
            "0.85 is highly stable, 0.75 stable, and under 0.6 not to be trusted.",
            count=stability.RESAMPLES,
        )
    ]
    if found.inputs.points.total > stability.ROWS:
        text = _(
            "The verdict uses at most {judged:,} rows, and each refit {refitted:,}.",
            judged=verdict.ROWS,
            refitted=stability.ROWS,
        )
        said.append(text)
    return said
