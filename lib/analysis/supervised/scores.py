"""The scores of the pages that predict, with their intervals."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from lib.analysis.result import Score
from lib.analysis.supervised.models import Classifier, Regressor
from lib.formats import formatted
from lib.i18n import N_, _
from lib.ml.intervals import Estimate
from lib.ml.supervised import estimates, metrics
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.search import HeldOut

# By id: the label on test rows, the label where no rows are held back, and the help.
TEXTS = {
    "accuracy": (N_("Test accuracy"), N_("Training accuracy"), N_("The share of rows that is classified correctly.")),
    "balanced_accuracy": (
        N_("Balanced accuracy"),
        N_("Training balanced accuracy"),
        N_(
            "For each class, the share of its rows that the model finds, averaged over the classes. A rare class "
            "counts as much as a common one."
        ),
    ),
    "auc": (
        N_("Test AUC"),
        N_("Training AUC"),
        N_(
            "How well the model ranks: the chance that it rates a row of a class above a row that is not in it. 0.5 "
            "is guessing, and 1 is perfect."
        ),
    ),
    "recall": (
        N_("Recall of “{name}”"),
        N_("Training recall of “{name}”"),
        N_("Of the rows that really are in this class, the share that the model finds."),
    ),
    "precision": (
        N_("Precision of “{name}”"),
        N_("Training precision of “{name}”"),
        N_("Of the rows that the model puts in this class, the share that really are in it."),
    ),
    "cost": (
        N_("Cost on the test rows"),
        N_("Cost on the training rows"),
        N_(
            "The total cost of the mistakes: the misses times the cost of a miss, plus the false alarms times the "
            "cost of a false alarm."
        ),
    ),
    "r2": (N_("Test R²"), N_("Training R²"), N_("The share of the target's variance that is explained. 1 is perfect.")),
    "mae": (N_("Test MAE"), N_("Training MAE"), N_("The mean absolute error, in the target's own units.")),
}
VALIDATED = {
    "cv_accuracy": N_("Cross-validated accuracy"),
    "cv_balanced_accuracy": N_("Cross-validated balanced accuracy"),
}
# The short names of the scores that models compete on.
MEASURES = {
    "f1_macro": N_("Macro F1"),
    "accuracy": N_("Accuracy"),
    "balanced_accuracy": N_("Balanced accuracy"),
    "auc": N_("AUC"),
    "r2": N_("R²"),
    "mae": "MAE",
}


def label(problem: Problem, id: str, name: str = "") -> str:
    return _(TEXTS[id][0 if problem.tested else 1], name=name)


def span(problem: Problem, estimate: Estimate, spell: Callable[[float], str] = formatted) -> str:
    """The 95% interval. Training scores have none, since they say nothing of new rows."""
    return from_to(*estimate.interval(estimates.blocks_of(problem)), spell) if problem.tested else ""


def from_to(low: float, high: float, spell: Callable[[float], str] = formatted) -> str:
    return "" if math.isnan(low) else _("{low} to {high}", low=spell(float(low)), high=spell(float(high)))


def with_interval(estimate: Estimate, interval: str) -> str:
    return f"{formatted(estimate.value)} ({interval})" if interval else formatted(estimate.value)


def of(model: Classifier | Regressor) -> dict[str, Score]:
    """By id, the scores on the test rows, and then that of guessing."""
    problem, made = model.inputs.problem, {}
    name = problem.classes[model.positive] if isinstance(model, Classifier) else ""
    for id, estimate in estimated(model).items():
        score = Score(id, label(problem, id, name), estimate.value, _(TEXTS[id][2]))
        if id == "cost" and estimate.value.is_integer():
            score = replace(score, form=",.0f")
        elif id in ("cost", "mae"):
            score = score.as_amount()
        interval = span(problem, estimate, score.spell)
        made[id] = replace(score, note=interval and _("95%: {interval}", interval=interval))
    baseline = _baseline(model)
    return made | {baseline.id: baseline}


def estimated(model: Classifier | Regressor) -> dict[str, Estimate]:
    problem = model.inputs.problem
    if isinstance(model, Regressor):
        return estimates.of_amounts(problem.y[problem.test], model.fit.on_test)
    positive, costs = model.positive, model.costs
    y, predicted, weights = problem.y[problem.test], model.tested(), problem.testing.row_weights
    found = estimates.of_classes(y, predicted, model.fit.decisions[problem.test], weights)
    found["recall"] = estimates.share(predicted == y, y == positive)
    found["precision"] = estimates.share(predicted == y, predicted == positive, weights)
    if len(problem.classes) == 2:
        costs = costs.weighted(problem.test_weights, positive)
        dearest = max(costs.miss, costs.false_alarm)
        found["cost"] = estimates.total(costs.of_rows(y == positive, predicted == positive), dearest)
    return found


def _baseline(model: Classifier | Regressor) -> Score:
    if isinstance(model, Regressor):
        meaning = _("The error that you would get with no model, by always predicting the mean of the training rows.")
        return Score("baseline_mae", _("MAE of guessing the mean"), model.fit.baseline_mae, meaning).as_amount()
    meaning = _("The accuracy of always guessing the commonest class.")
    return Score("baseline", _("Majority baseline"), model.fit.baseline, meaning)


def unvalidated(remark: str) -> dict[str, Score]:
    return _validated(dict.fromkeys(VALIDATED, math.nan), remark)


def cross_validated(classifier: Classifier, held: HeldOut, remark: str) -> dict[str, Score]:
    problem, rule = classifier.inputs.problem, classifier.rule
    predicted = [rule.classes(values) for values in held.decisions] if rule else held.predicted
    folds = [
        metrics.confusion(problem.y[rows], classes, len(problem.classes), held.weights)
        for rows, classes in zip(held.rows, predicted, strict=True)
    ]
    means = {id: float(np.mean([getattr(fold, id.removeprefix("cv_")) for fold in folds])) for id in VALIDATED}
    return _validated(means, remark)


def _validated(means: Mapping[str, float], remark: str) -> dict[str, Score]:
    meaning = _(
        "The training rows are cut into parts, and each part is scored by a model trained on the rest. This is the "
        "mean. The test rows are not used."
    )
    return {id: Score(id, _(VALIDATED[id]), mean, meaning, remark) for id, mean in means.items()}


def headline_ids(classifier: Classifier) -> tuple[str, ...]:
    problem = classifier.inputs.problem
    if classifier.rule:
        return "cost", "recall", "precision", "auc"
    if estimates.rare_class(problem) is not None:
        return "balanced_accuracy", "recall", "auc", "cv_balanced_accuracy"
    return "accuracy", "auc" if len(problem.classes) == 2 else "balanced_accuracy", "baseline", "cv_accuracy"
