"""What a model's result means, and what to do about it."""

import numpy as np

from lib.i18n import _
from lib.ml.supervised import leaks, svm
from lib.ml.supervised.problem import Problem
from lib.ui import columns, page
from lib.ui.run import Cure
from lib.ui.runtime.compute import compute
from lib.ui.supervised.inputs import Inputs

WIDE_GAP = 0.12
# A gap of no more test rows than this is chance.
FEW_MISTAKES = 2
Advice = tuple[str, Cure | None]


def meaning(problem: Problem, fit: svm.Fit) -> str:
    test = fit.test
    counts = {"right": int(test.counts.trace()), "rows": int(test.counts.sum())}
    if counts["right"] == counts["rows"]:
        return _("All {rows:,} test rows are classified correctly.", rows=counts["rows"])
    hardest = int(np.nanargmin(test.recall))
    return _(
        "{right:,} of {rows:,} test rows are right. Class “{name}” is the hardest: {recall:.0%} of it is found.",
        name=problem.classes[hardest],
        recall=test.recall[hardest],
        **counts,
    )


def about_data(inputs: Inputs) -> list[Advice]:
    found: list[Advice] = [(inputs.unscaled, columns.scaling_cure())] if inputs.unscaled else []
    if name := compute(leaks.telltale, inputs.problem):
        others = [inputs.source.ids.get(other, other) for other in inputs.problem.kinds if other != name]
        sentence = _(
            "“{name}” alone all but gives the target away. Will you know it when you need a prediction?",
            name=name,
        )
        found.append((sentence, Cure(_("Leave it out"), {"features": others, "x": None, "y": None, "along": None})))
    return found


def about_classifier(problem: Problem, fit: svm.Fit, settings: svm.Settings) -> list[Advice]:
    """Only the gravest finding, since the others tend to follow from it."""
    label = _("Use the default settings") if settings.kernel == "rbf" else _("Try the RBF kernel")
    test, flexible = fit.test, Cure(label, {"kernel": "rbf", "gamma": None, "C": None})
    ignored = np.flatnonzero(test.counts.sum(axis=0) + fit.train.counts.sum(axis=0) == 0)
    if len(ignored):
        uneven = fit.train.support.max() > 1.5 * fit.train.support[ignored[0]] and not settings.balanced
        cure = Cure(_("Balance the classes"), {"class_weight": "balanced"}) if uneven else flexible
        sentence = _("Class “{name}” is never predicted.", name=problem.classes[ignored[0]])
        return [(sentence, cure if uneven or settings.params() != svm.Kernel().params() else None)]
    if fit.train.accuracy - test.accuracy > max(WIDE_GAP, FEW_MISTAKES / test.counts.sum()):
        sentence = _(
            "Accuracy is {train:.3f} on the training rows but {test:.3f} on the test rows: the model is memorising.",
            train=fit.train.accuracy,
            test=test.accuracy,
        )
        smoother = {"C": min(settings.C, 1), "gamma": None}
        tame = settings.C <= 1 and settings.gamma == "scale"
        return [(sentence, None if tame else Cure(_("Smooth the model"), smoother))]
    # Balancing gives up accuracy on purpose, so it is judged by balanced accuracy.
    chance = 1 / np.count_nonzero(test.support)
    if test.balanced_accuracy <= chance + 0.02 if settings.balanced else test.accuracy <= fit.baseline:
        sentence = _("The model is no better than always guessing the commonest class.")
        return [(sentence, flexible if settings.params() != svm.Kernel().params() else None)]
    return []


def show(found: list[Advice]) -> None:
    for sentence, cure in found:
        page.advice(sentence, cure)
