"""Linear models: one weight for each column, which can be read as an equation."""

from dataclasses import dataclass

import numpy as np

from lib.analysis.blocks import Block, Cure, formula, heading, hint, note, say, table
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.result import Result
from lib.analysis.settings import Number, decades, setting
from lib.analysis.supervised import any_task, equation
from lib.analysis.supervised.any_task import AnySettings, Aside, Model
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.inputs import ANY_TASK, Inputs
from lib.analysis.supervised.models import Classifier
from lib.formats import as_text, listed, readable, rounded
from lib.i18n import N_, _
from lib.ml.supervised import equations
from lib.ml.supervised.linear import Linear, Weights

# So many terms fit beside the picture: in the equation, and in the table.
SHORT_EQUATION, MOST_LISTED = 3, 8


@dataclass(frozen=True)
class Controls:
    alpha: float = setting(
        Number(
            N_("Regularisation"),
            N_("How strongly the weights are pulled towards 0. It is ridge's alpha, and 1 / C in logistic regression."),
            Linear.alpha,
            low=0.000001,
            high=1_000_000,
            only=decades(0.01, 10_000),
        )
    )


@dataclass(frozen=True)
class Settings(AnySettings, Controls):
    pass


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    learner = Linear(settings.alpha, balanced=settings.balanced)
    guide = Guide(
        _("Logistic regression") if inputs.problem.classes else _("Ridge regression"),
        reset=any_task.reset_cure(inputs, Controls),
        smoother=Cure(_("Smooth the model"), {"alpha": min(100 * max(settings.alpha, 1), 1_000_000)}),
        equation=_in_full,
    )
    return any_task.result(inputs, learner, guide, _weights, settings, compute)


def _equations(model: Model) -> dict[str, equations.Linear]:
    """The equations by their left sides, the positive class first. All are against the commonest other class."""
    problem, weights = model.inputs.problem, model.predictor
    assert isinstance(weights, Weights)
    if not isinstance(model, Classifier):
        return {model.learnt: equations.of_weights(problem, weights, log=model.settings.log)}
    others = [label for label in np.argsort(-problem.rates, kind="stable").tolist() if label != model.positive]
    names, base = problem.classes, others[0]
    return {
        f"ln(P({names[label]}) / P({names[base]}))": equations.of_weights(problem, weights, (base, label))
        for label in [model.positive, *others[1 : equation.MOST_EQUATIONS]]
    }


def _weights(model: Model) -> Aside:
    """What a step in each term does, the strongest first."""
    (left, linear), *others = _equations(model).items()
    strongest = [at for at in np.argsort(-linear.effects, kind="stable") if linear.effects[at] > 0]
    rows = [(linear.terms[at], *_step(model, linear, at)) for at in strongest[:MOST_LISTED]]
    is_short = len(strongest) <= SHORT_EQUATION
    if isinstance(model, Classifier):
        effect = _("Odds ratio")
        meaning = _(
            "Raising a feature by one step multiplies these odds by its odds ratio, if the other features stay the "
            "same."
        )
    else:
        effect = _("Change in {name}", name=model.inputs.problem.target)
        meaning = _(
            "Each line shows how the prediction changes when that feature rises by one step, and the others stay the "
            "same."
        )
    blocks: list[Block] = [
        formula(f"{left} = {linear.text(SHORT_EQUATION)}"),
        table([_("Term"), _("One step"), effect], rows),
        say(meaning),
        note(*_remarks(model, linear)),
        hint((others or not is_short) and _("“What matters” has the equation in full.")),
    ]
    return Aside(blocks)


def _step(model: Model, linear: equations.Linear, at: int) -> tuple[str, str]:
    """A round step of about the term's usual variation, and what it does."""
    spread = linear.effects[at] / abs(linear.weights[at])
    is_category = linear.terms[at].startswith("[")
    step = 1.0 if is_category or 0.3 <= spread < 10 else 10.0 ** np.floor(np.log10(spread))
    change = float(linear.weights[at] * step)
    if isinstance(model, Classifier) or model.settings.log:
        effect = f"× {readable(rounded(np.exp(min(change, 700)), 3))}"
    else:
        effect = f"{'+' if change > 0 else ''}{readable(rounded(change, 3))}"
    return _("if it holds") if is_category else f"+{readable(step) if step >= 1 else as_text(step)}", effect


def _remarks(model: Model, linear: equations.Linear) -> list[object]:
    return [
        linear.bases
        and _(
            "Each category is compared with the most common one of its column: {names}.", names=listed(linear.bases, 3)
        ),
        model.settings.balanced and _("Balancing is on, so these odds assume that the classes are equally common."),
    ]


def _in_full(model: Model) -> list[Block]:
    every, problem = _equations(model), model.inputs.problem
    return [
        heading(_("The equation, in your units")),
        *(formula(f"{left} = {linear.text()}") for left, linear in every.items()),
        note(
            *equation.remarks(problem, len(problem.classes) - 1),
            *_remarks(model, next(iter(every.values()))),
        ),
    ]


ANALYSIS = Analysis(ANY_TASK, "moons", Settings, analyse, Inputs.preview)
