"""The decision between two classes: which is positive, what mistakes cost, and the threshold."""

from dataclasses import dataclass, replace
from typing import Any

from lib.analysis.computing import Compute
from lib.analysis.form import Context
from lib.analysis.result import Finding, sentences
from lib.analysis.saved.predictions import on_balancing
from lib.analysis.settings import Name, Number, decades, setting
from lib.analysis.supervised.inputs import Inputs
from lib.analysis.supervised.models import Classifier
from lib.errors import UserError
from lib.formats import as_text
from lib.i18n import N_, _
from lib.ml.supervised import decision, fits
from lib.ml.supervised.decision import Costs, Rule
from lib.ml.supervised.learner import Learner

# Fine steps at the low end, where the threshold for a rare class lies.
THRESHOLDS = (*decades(0.002, 0.02), *(step / 100 for step in range(3, 10)), *(step / 50 for step in range(5, 50)))


def _positive(context: Context) -> dict[str, Any] | None:
    problem = context.data.problem
    if not problem.classes:
        return None
    options = context.data.source.by_id(problem.classes)
    return {"options": options, "default": problem.classes[decision.usual_positive(problem)]}


def _if_two_classes(context: Context) -> dict[str, Any] | None:
    return {} if len(context.data.problem.classes) == 2 else None


def _threshold(context: Context) -> dict[str, Any] | None:
    """On the slider, "auto" stands where exact probabilities would put it. Balancing puts it at the class's rate."""
    if _if_two_classes(context) is None:
        return None
    if context["cost_miss"] is None and context["cost_false"] is None and context["class_weight"] == "balanced":
        problem = context.data.problem
        return {"worth": float(problem.rates[problem.classes.index(context["positive"])])}
    costs = _costs(context["cost_miss"], context["cost_false"])
    return {"worth": costs.false_alarm / ((costs.miss + costs.false_alarm) or 1)}


def _costs(miss: float | None, false_alarm: float | None) -> Costs:
    return Costs(1.0 if miss is None else miss, 1.0 if false_alarm is None else false_alarm)


def _cost(label: str, help: str) -> Any:
    number = Number(label, help, low=0, high=1e12, slider=False, blank="1", place="report", scope="names")
    return setting(number, resets=("threshold",), adapt=_if_two_classes)


@dataclass(frozen=True)
class DecisionSettings:
    """The positive class, the costs and the threshold. They adapt to `Inputs`."""

    positive: str = setting(
        Name(
            N_("Positive class"),
            N_("The class that you want to find. The curves compare it with all other classes together."),
            place="report",
        ),
        resets=("threshold",),
        adapt=_positive,
    )
    cost_miss: float | None = _cost(N_("Cost of a miss"), N_("What it costs to overlook a row of the positive class."))
    cost_false: float | None = _cost(
        N_("Cost of a false alarm"), N_("What it costs to predict the positive class for a row that is not in it.")
    )
    threshold: float | str = setting(
        Number(
            N_("Threshold"),
            N_(
                "A row is predicted positive if its probability is at least this. Once you have typed a cost, “auto” "
                "picks the value with the lowest total cost."
            ),
            "auto",
            low=0,
            high=1,
            only=THRESHOLDS,
            refits=False,
            place="report",
            scope="names",
        ),
        adapt=_threshold,
    )

    @property
    def priced(self) -> bool:
        return self.cost_miss is not None or self.cost_false is not None

    @property
    def costs(self) -> Costs:
        return _costs(self.cost_miss, self.cost_false)


def trained(inputs: Inputs, learner: Learner, chosen: DecisionSettings, cv: int, compute: Compute) -> Classifier:
    """The classifier before any threshold is set."""
    fit, positive = compute(fits.of_classes, inputs.problem, learner), inputs.problem.classes.index(chosen.positive)
    return Classifier(inputs, learner, fit, cv=cv, positive=positive, costs=chosen.costs)


def decided(classifier: Classifier, chosen: DecisionSettings, compute: Compute) -> tuple[Classifier, str]:
    """The classifier with its rule, and a sentence on that. With no cost and no threshold the model decides alone."""
    if chosen.threshold == "auto" and not chosen.priced:
        return classifier, ""
    problem = classifier.inputs.problem
    classifier = replace(classifier, held=classifier.held_out(compute))
    rule = Rule(classifier.positive, classifier.calibration(compute))
    cheapest = compute(decision.proposed, problem, classifier.held_out(compute), rule, classifier.costs)
    threshold = cheapest if isinstance(chosen.threshold, str) else chosen.threshold
    facts = {"name": chosen.positive, "threshold": as_text(threshold), "cheapest": as_text(cheapest)}
    if threshold == cheapest:
        text = _(
            "The model predicts “{name}” when its probability is at least {threshold}. That threshold cost least in "
            "cross-validation.",
            **facts,
        )
    else:
        text = _(
            "The model predicts “{name}” when its probability is at least {threshold}. In cross-validation, a "
            "threshold of {cheapest} cost least.",
            **facts,
        )
    return replace(classifier, rule=replace(rule, threshold=threshold)), text


def about_balancing(classifier: Classifier, compute: Compute) -> list[Finding]:
    """Where balancing has put the threshold. It takes cross-validation, so it belongs to a result's slow part."""
    if classifier.rule or not classifier.settings.balanced:
        return []
    try:
        calibration = classifier.calibration(compute)
    except UserError:  # Then there are no probabilities to speak of.
        return []
    return sentences(on_balancing(calibration, classifier.inputs.problem.classes, classifier.positive))
