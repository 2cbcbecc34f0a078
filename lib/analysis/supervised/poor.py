"""A model that does no better than guessing. That is said first, with what to do about it."""

from dataclasses import replace

import numpy as np

from lib.analysis.result import Finding
from lib.analysis.supervised import advice, scores
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.models import Classifier, Regressor
from lib.formats import formatted, joined
from lib.i18n import _
from lib.ml.supervised.problem import Problem

# A lead over the baseline of no more than this is none.
SLIGHT_BALANCED_ACCURACY, SLIGHT_R2 = 0.02, 0.01


def findings(model: Classifier | Regressor, guide: Guide) -> list[Finding]:
    """Says so if the model is no better than guessing, with a button that changes its settings."""
    if not (verdict := _verdict(model)):
        return []
    remedy = _remedy(model, guide)
    return [replace(remedy, text=joined(verdict, remedy.text))]


def after_search(winner: Classifier | Regressor, may_balance: bool) -> list[Finding]:
    if not (verdict := _verdict(winner)):
        return []
    missed = isinstance(winner, Classifier) and advice.on_missed_classes(winner, Guide("SVM"))
    if missed and missed.cure == advice.balancing_cure() and may_balance:
        return [replace(missed, text=joined(verdict, missed.text))]
    return [Finding(joined(verdict, _beyond_settings(winner.inputs.problem)), advice=True)]


def _verdict(model: Classifier | Regressor) -> str:
    """The sentence on a poor model. It is empty if the model beats guessing."""
    return _on_classes(model) if isinstance(model, Classifier) else _on_amounts(model)


def _on_classes(classifier: Classifier) -> str:
    problem, test = classifier.inputs.problem, classifier.fit.test
    id, value, baseline, slight = "accuracy", test.accuracy, classifier.fit.baseline, 0.0
    # Balancing and thresholds give up accuracy on purpose, so they are judged by balanced accuracy or by AUC.
    if classifier.rule:
        id, value, baseline = "auc", scores.estimated(classifier)["auc"].value, 0.5
    elif classifier.settings.balanced:
        id, value, baseline = "balanced_accuracy", test.balanced_accuracy, 1 / np.count_nonzero(test.support)
        slight = SLIGHT_BALANCED_ACCURACY
    if not value <= baseline + slight:
        return ""
    guessing = _("The model is no better than always guessing the commonest class.")
    return joined(guessing, _below(problem, id, value, float(baseline)))


def _on_amounts(regressor: Regressor) -> str:
    problem, fit = regressor.inputs.problem, regressor.fit
    if fit.r2 <= fit.baseline_r2 + SLIGHT_R2:
        guessing = _("The model is no better than always guessing the mean.")
        return joined(guessing, _below(problem, "r2", fit.r2, fit.baseline_r2))
    return (
        _("R² is below 0: the model's errors are larger than the spread of the test rows themselves.")
        if fit.r2 < 0
        else ""
    )


def _below(problem: Problem, id: str, value: float, baseline: float) -> str:
    shown = {"score": scores.label(problem, id), "value": formatted(value), "baseline": formatted(baseline, "z,.3f")}
    return _("{score} is {value}, below the baseline of {baseline}.", **shown) if value < baseline - 0.001 else ""


def _remedy(model: Classifier | Regressor, guide: Guide) -> Finding:
    """The likeliest cause among the settings. If they are the usual ones, it may lie in the table."""
    missed = isinstance(model, Classifier) and not model.rule and advice.on_missed_classes(model, guide)
    if missed and missed.cure:
        return missed
    if guide.reset:
        return Finding("", advice=True, cure=guide.reset)
    return Finding(_beyond_settings(model.inputs.problem), advice=True, cure=guide.search)


def _beyond_settings(problem: Problem) -> str:
    if problem.split.how == "time":
        return _(
            "The pattern in the earlier rows may not continue in the later ones. Try other columns, or predict the "
            "change from one period to the next."
        )
    return _("The features may say little about “{target}”. Try other columns, or more rows.", target=problem.target)
