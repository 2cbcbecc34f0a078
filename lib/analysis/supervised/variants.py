"""On the SVM page's Compare tab: the same rows with other settings."""

from dataclasses import replace
from functools import partial

from lib.analysis.blocks import Block, heading, note, row, say, table
from lib.analysis.computing import Compute
from lib.analysis.supervised import kernels
from lib.analysis.supervised.models import Classifier
from lib.analysis.supervised.picture import PictureSettings
from lib.analysis.supervised.scores import label
from lib.charts import models
from lib.errors import UserError
from lib.i18n import _
from lib.ml import regions
from lib.ml.supervised import fits, svm
from lib.ml.supervised.metrics import Confusion
from lib.ml.supervised.problem import Problem


def blocks(chosen: PictureSettings, compute: Compute, classifier: Classifier) -> list[Block]:
    """The three kernels, and balancing off and on, all on the same split."""
    problem, settings = classifier.inputs.problem, classifier.settings
    assert isinstance(settings, svm.Settings)
    # One kernel's gamma means nothing to another, and a large one keeps a polynomial from ever finishing.
    kernels_tried = [
        settings if one == settings.kernel else replace(settings, kernel=one, gamma="scale") for one in kernels.KERNELS
    ]
    rebalanced = replace(settings, balanced=not settings.balanced)
    *by_kernel, other = compute.each(
        [partial(fits.of_classes, problem, rival) for rival in [*kernels_tried, rebalanced]]
    )
    plane = chosen.plane(classifier.inputs, compute)
    panels: list[list[Block]] = []
    for rival, fit in zip(kernels_tried, by_kernel, strict=True):
        title = heading(kernels.described(rival))
        if isinstance(fit, UserError):
            panels.append([title, note(fit)])
            continue
        scores = _(
            "{accuracy} {score:.3f}, balanced {balanced:.3f}",
            accuracy=label(problem, "accuracy"),
            score=fit.test.accuracy,
            balanced=fit.test.balanced_accuracy,
        )
        areas = compute(regions.of_model, fit.model, plane)
        panels.append([title, say(scores), models.boundary(problem, fit, plane, areas, small=True, height=300)])
    shown: list[Block] = [
        row(*panels),
        note(not plane.complete and _("Each picture shows its model along two features, with the others held fixed.")),
    ]
    if isinstance(other, UserError):
        return shown
    pair = [classifier.fit.test, other.test]
    return [*shown, heading(_("Balancing")), _balancing(problem, pair[::-1] if settings.balanced else pair)]


def _balancing(problem: Problem, off_and_on: list[Confusion]) -> Block:
    rows = [
        (_("Recall of “{name}”", name=name), *(float(test.recall[at]) for test in off_and_on))
        for at, name in enumerate(problem.classes)
    ]
    rows.append((label(problem, "accuracy"), *(test.accuracy for test in off_and_on)))
    rows.append((_("Balanced accuracy"), *(test.balanced_accuracy for test in off_and_on)))
    return table(["", _("Off"), _("On")], rows)
