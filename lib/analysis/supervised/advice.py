"""What a model's result means, and what to do about it."""

import numpy as np

from lib.analysis import columns
from lib.analysis.blocks import Cure
from lib.analysis.computing import Compute
from lib.analysis.result import Finding, sentences
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.inputs import Inputs
from lib.analysis.supervised.models import Classifier
from lib.formats import joined, listed
from lib.i18n import _
from lib.ml.supervised import estimates, fits, leaks
from lib.ml.supervised.problem import Problem

WIDE_GAP = 0.12
# A gap of no more test rows than this is chance.
FEW_MISTAKES = 2


def meaning(problem: Problem, fit: fits.ClassFit) -> str:
    test = fit.test
    counts = {"right": int(test.counts.trace()), "rows": int(test.counts.sum())}
    if not problem.tested:
        return _("{right:,} of {rows:,} training rows {right:is|are} right.", **counts)
    if counts["right"] == counts["rows"]:
        return _("All {rows:,} test rows are classified correctly.", rows=counts["rows"])
    if estimates.rare_class(problem) is not None and fit.baseline > 0.5:
        return _(
            "Accuracy is {accuracy:.3f}, but says little here: "
            "always guessing the commonest class scores {baseline:.3f}.",
            accuracy=test.accuracy,
            baseline=fit.baseline,
        )
    hardest = int(np.nanargmin(test.recall))
    return _(
        "{right:,} of {rows:,} test rows {right:is|are} right. The hardest class is “{name}”: the model finds "
        "{recall:.0%} of its rows.",
        name=problem.classes[hardest],
        recall=test.recall[hardest],
        **counts,
    )


def about_data(inputs: Inputs, compute: Compute) -> list[Finding]:
    """The headline's sentence on the target and the split, then any advice on the table."""
    problem = inputs.problem
    found = [
        Finding(inputs.headline, assumed=True),
        *sentences(problem.weighted and problem.sampled),
        *filter(None, [inputs.source.offer_to_look_ahead]),
        *_on_formula(inputs),
        *_on_overlap(problem),
        *columns.unscaled(problem.spread, problem.recipe),
    ]
    if (name := compute(leaks.telltale, problem)) and name not in inputs.leaks:
        text = _(
            "“{name}” alone predicts the target almost perfectly, which is suspicious. Will you know its value at the"
            " time that you need a prediction?",
            name=name,
        )
        cure = Cure(_("Leave it out"), inputs.leaving_out(name))
        found.append(Finding(text, advice=True, cure=cure))
    return [*found, *inputs.source.advice]


def _on_formula(inputs: Inputs) -> list[Finding]:
    """How the target was worked out from other columns, and whether the model sees them."""
    if inputs.formula is None:
        return []
    formula, features = inputs.formula.reason, inputs.problem.kinds
    used = [name for name in inputs.leaks if name in features]
    if not used:
        gone = _(
            "These columns reveal the answer, so the model does not use them: {names}.", names=listed(inputs.leaks)
        )
        return [Finding(joined(formula, gone))]
    text = joined(formula, _("Will you know {names} when you need a prediction?", names=listed(used)))
    cure = Cure(_("Leave out {names}", names=listed(used)), inputs.leaving_out(*used))
    return [Finding(text, advice=True, cure=cure if len(used) < len(features) else None)]


def _on_overlap(problem: Problem) -> list[Finding]:
    if problem.overlap is None:
        return []
    cure = Cure(_("Split automatically"), {"split": "auto"}) if problem.split.how == "random" else None
    return [Finding(str(problem.overlap.text), advice=problem.overlap.flatters, cure=cure)]


def about_classifier(classifier: Classifier, guide: Guide) -> list[Finding]:
    """Advice on a model that beats guessing. Only the gravest is given, since the rest tends to follow from it."""
    test, train = classifier.fit.test, classifier.fit.train
    if not classifier.rule and (missing := on_missed_classes(classifier, guide)):
        return [missing]
    if not guide.memorises and train.accuracy - test.accuracy > max(WIDE_GAP, FEW_MISTAKES / test.counts.sum()):
        text = _(
            "Accuracy is {train:.3f} on the training rows but {test:.3f} on the test rows: the model is memorising.",
            train=train.accuracy,
            test=test.accuracy,
        )
        return [Finding(text, advice=True, cure=guide.smoother)]
    return []


def balancing_cure() -> Cure:
    return Cure(_("Balance the classes"), {"class_weight": "balanced"})


def on_missed_classes(classifier: Classifier, guide: Guide) -> Finding | None:
    problem, settings = classifier.inputs.problem, classifier.settings
    test, train = classifier.fit.test, classifier.fit.train
    balance = balancing_cure()
    if len(ignored := np.flatnonzero(test.counts.sum(axis=0) + train.counts.sum(axis=0) == 0)):
        uneven = problem.rates.max() > 1.5 * problem.rates[ignored[0]] and not settings.balanced
        text = _("Class “{name}” is never predicted.", name=problem.classes[ignored[0]])
        return Finding(text, advice=True, cure=balance if uneven else guide.reset)
    rare = estimates.rare_class(problem)
    if rare is None or not test.recall[rare] < 0.5:
        return None
    text = _(
        "Most of the rare class “{name}” is missed: {found:,} of {count:,} {found:is|are} found.",
        name=problem.classes[rare],
        found=int(test.counts[rare, rare]),
        count=int(test.support[rare]),
    )
    if not settings.balanced:
        return Finding(text, advice=True, cure=balance)
    if len(problem.classes) > 2:
        return Finding(text, advice=True, cure=guide.search)
    # At this price, all the rare rows together weigh as much as all the others.
    name = classifier.inputs.source.ids.get(problem.classes[rare], problem.classes[rare])
    priced = {"positive": name, "cost_miss": round(problem.rates.max() / problem.rates.min()), "tab": "report"}
    return Finding(text, advice=True, cure=Cure(_("Make a miss cost more"), priced))
