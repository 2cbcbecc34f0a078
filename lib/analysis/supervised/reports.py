"""The SVM page's report, its comparisons, and its lesson on kernels."""

from dataclasses import replace
from functools import partial

import numpy as np

from lib.analysis.blocks import Block, heading, note, row, say, table
from lib.analysis.computing import Compute
from lib.analysis.sources import Source
from lib.analysis.supervised import kernels
from lib.analysis.supervised.picture import Classifier, PictureSettings
from lib.charts import heatmaps, models
from lib.data import samples
from lib.data.columns import from_frame
from lib.errors import UserError
from lib.i18n import _
from lib.ml import regions
from lib.ml.preparation import Recipe
from lib.ml.supervised import svm
from lib.ml.supervised.metrics import Confusion
from lib.ml.supervised.problem import Problem, Split, prepare, slice_through

LIFTED = "x² + y²"


def classification_report(problem: Problem, fit: svm.Fit) -> list[Block]:
    test = fit.test
    # As scikit-learn does, a class that occurs but has no defined score counts as 0.
    present = np.flatnonzero(np.isfinite(test.f1))
    scores, support = np.nan_to_num([test.precision, test.recall, test.f1]).T[present], test.support[present]
    rows = [(problem.classes[label], *scores[at].tolist(), int(support[at])) for at, label in enumerate(present)]
    rows.append((_("Mean of the classes"), *scores.mean(axis=0).tolist(), int(support.sum())))
    rows.append((_("Weighted by rows"), *np.average(scores, axis=0, weights=support).tolist(), int(support.sum())))
    beside: list[Block] = [
        table([_("Class"), _("Precision"), _("Recall"), "F1", _("Test rows")], rows),
        note(
            _(
                "Precision is the share of a class's predictions that are right, "
                "and recall the share of the class that is found."
            ),
            _("Accuracy on the training rows: {score:.3f}.", score=fit.train.accuracy),
        ),
    ]
    return [row(beside, [heatmaps.confusion(test, problem.classes, height=340)])]


def comparisons(classifier: Classifier, chosen: PictureSettings, compute: Compute) -> list[Block]:
    """The three kernels, and balancing off and on, all on the same split."""
    problem, settings = classifier.inputs.problem, classifier.settings
    rivals = [replace(settings, kernel=kernel) for kernel in kernels.KERNELS]
    rebalanced = replace(settings, balanced=not settings.balanced)
    *fits, other = compute.each([partial(svm.fit, problem, rival) for rival in [*rivals, rebalanced]])
    plane = chosen.plane(classifier.inputs, compute)
    panels: list[list[Block]] = []
    for rival, fit in zip(rivals, fits, strict=True):
        title = heading(kernels.described(rival))
        if isinstance(fit, UserError):
            panels.append([title, note(fit)])
            continue
        scores = _(
            "Test accuracy {score:.3f}, balanced {balanced:.3f}",
            score=fit.test.accuracy,
            balanced=fit.test.balanced_accuracy,
        )
        areas = compute(regions.of_svm, fit.model, plane)
        panels.append([title, say(scores), models.boundary(problem, fit, plane, areas, small=True, height=300)])
    blocks: list[Block] = [row(*panels), note(not plane.complete and _("Each picture is a slice of its model."))]
    if isinstance(other, UserError):
        return blocks
    pair = [classifier.fit.test, other.test]
    return [*blocks, heading(_("Balancing")), _balancing(problem, pair[::-1] if settings.balanced else pair)]


def _balancing(problem: Problem, off_and_on: list[Confusion]) -> Block:
    rows = [
        (_("Recall of “{name}”", name=name), *(float(test.recall[label]) for test in off_and_on))
        for label, name in enumerate(problem.classes)
    ]
    rows.append((_("Test accuracy"), *(test.accuracy for test in off_and_on)))
    rows.append((_("Balanced accuracy"), *(test.balanced_accuracy for test in off_and_on)))
    return table(["", _("Off"), _("On")], rows)


def kernel_trick(source: Source, compute: Compute) -> list[Block]:
    """A linear SVM on the circles, before and after lifting them."""
    frame = (source.table if source.id == "circles" else samples.load("circles")).frame
    frame = frame.set_axis(["x", "y", "class"], axis=1).assign(**{LIFTED: frame["x"] ** 2 + frame["y"] ** 2})
    circles = from_frame(frame, "circles", samples.kinds_of(frame))
    panels: list[list[Block]] = []
    for features in (("x", "y"), ("x", LIFTED)):
        problem = compute(prepare, circles, "class", features, Recipe(), Split(), True)
        fit, plane = (
            compute(svm.fit, problem, svm.Settings("linear", 10)),
            compute(slice_through, problem, features, None),
        )
        caption = _(
            "A linear SVM on {names}: test accuracy {score:.3f}.", names=", ".join(features), score=fit.test.accuracy
        )
        areas = compute(regions.of_svm, fit.model, plane)
        panels.append([note(caption), models.boundary(problem, fit, plane, areas, small=True, height=300)])
    explanation = _(
        "No straight line parts two circles. Add the feature x² + y², and one does. A kernel gives the SVM such "
        "features without ever computing them: (x₁ + x₂)², for one, holds x₁², x₁x₂ and x₂²."
    )
    return [heading(_("The kernel trick")), say(explanation), row(*panels)]
