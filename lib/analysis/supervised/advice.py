"""What a model's result means, and what to do about it."""

import numpy as np

from lib.analysis import columns
from lib.analysis.blocks import Cure
from lib.analysis.computing import Compute
from lib.analysis.result import Finding
from lib.analysis.supervised.inputs import Inputs
from lib.i18n import _
from lib.ml.supervised import leaks, svm
from lib.ml.supervised.problem import Problem

WIDE_GAP = 0.12
# A gap of no more test rows than this is chance.
FEW_MISTAKES = 2


def meaning(problem: Problem, fit: svm.Fit) -> str:
    test = fit.test
    counts = {"right": int(test.counts.trace()), "rows": int(test.counts.sum())}
    if not problem.tested:
        return _("{right:,} of {rows:,} training rows are right.", **counts)
    if counts["right"] == counts["rows"]:
        return _("All {rows:,} test rows are classified correctly.", rows=counts["rows"])
    hardest = int(np.nanargmin(test.recall))
    return _(
        "{right:,} of {rows:,} test rows are right. Class “{name}” is the hardest: {recall:.0%} of it is found.",
        name=problem.classes[hardest],
        recall=test.recall[hardest],
        **counts,
    )


def about_data(inputs: Inputs, compute: Compute) -> list[Finding]:
    """The headline's sentence on the target and the split, then any advice on the table."""
    problem = inputs.problem
    found = [Finding(inputs.headline), *inputs.source.advice, *columns.unscaled(problem.spread, problem.recipe)]
    if name := compute(leaks.telltale, problem):
        text = _(
            "“{name}” alone all but gives the target away. Will you know it when you need a prediction?", name=name
        )
        cure = Cure(_("Leave it out"), {**inputs.leaving_out(name), "x": None, "y": None, "along": None})
        found.append(Finding(text, advice=True, cure=cure))
    return found


def about_classifier(problem: Problem, fit: svm.Fit, settings: svm.Settings) -> list[Finding]:
    """Only the gravest finding, since the others tend to follow from it."""
    test, train = fit.test, fit.train
    if len(ignored := np.flatnonzero(test.counts.sum(axis=0) + train.counts.sum(axis=0) == 0)):
        uneven = train.support.max() > 1.5 * train.support[ignored[0]] and not settings.balanced
        cure = Cure(_("Balance the classes"), {"class_weight": "balanced"}) if uneven else _more_flexible(settings)
        return [
            Finding(_("Class “{name}” is never predicted.", name=problem.classes[ignored[0]]), advice=True, cure=cure)
        ]
    if train.accuracy - test.accuracy > max(WIDE_GAP, FEW_MISTAKES / test.counts.sum()):
        text = _(
            "Accuracy is {train:.3f} on the training rows but {test:.3f} on the test rows: the model is memorising.",
            train=train.accuracy,
            test=test.accuracy,
        )
        tame = settings.C <= 1 and settings.gamma == "scale"
        cure = None if tame else Cure(_("Smooth the model"), {"C": min(settings.C, 1), "gamma": None})
        return [Finding(text, advice=True, cure=cure)]
    # Balancing gives up accuracy on purpose, so it is judged by balanced accuracy.
    chance = 1 / np.count_nonzero(test.support)
    guessing = test.balanced_accuracy <= chance + 0.02 if settings.balanced else test.accuracy <= fit.baseline
    text = _("The model is no better than always guessing the commonest class.")
    return [Finding(text, advice=True, cure=_more_flexible(settings))] if guessing else []


def _more_flexible(settings: svm.Settings) -> Cure | None:
    """The default RBF kernel, unless that is what is in use."""
    if settings.params() == svm.Kernel().params():
        return None
    label = _("Use the default settings") if settings.kernel == "rbf" else _("Try the RBF kernel")
    return Cure(label, {"kernel": "rbf", "gamma": None, "C": None})
