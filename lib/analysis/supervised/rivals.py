"""The Compare tab: a page's model beside two of the entrants of /models, on the test rows."""

from collections.abc import Mapping
from functools import partial

from lib.analysis.blocks import Block, Buttons, heading, note, say, table
from lib.analysis.computing import Compute
from lib.analysis.supervised import entrants, scores
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.inputs import Inputs
from lib.analysis.supervised.models import Classifier, Regressor
from lib.errors import UserError
from lib.formats import formatted
from lib.i18n import _
from lib.ml.intervals import Estimate
from lib.ml.supervised import contest, estimates, fits
from lib.ml.supervised.problem import Problem

# The simplest kind and the most flexible. One of them is seldom far behind the best.
KINDS = ("linear", "boosting")

Scores = Mapping[str, Estimate]


def blocks(model: Classifier | Regressor, guide: Guide, compute: Compute) -> list[Block]:
    """The model's own variants come first on a flat sample, where their pictures say most."""
    others, variants = _other_models(model, guide, compute), guide.variants(model)
    return [*variants, *others] if model.inputs.source.flat else [*others, *variants]


def _other_models(model: Classifier | Regressor, guide: Guide, compute: Compute) -> list[Block]:
    inputs, problem = model.inputs, model.inputs.problem
    own, others = _tested(problem, model.fit), _rivals(problem, model.settings.balanced, compute)
    every = [(_("{name}, as it is set here", name=guide.name), own), *others.items()]
    rows = [
        (name, *(scores.with_interval(found[id], scores.span(problem, found[id])) for id in own))
        for name, found in every
    ]
    everything = entrants.comparing(inputs)
    return [
        heading(_("Other models")),
        say(_verdict(inputs, own, others)),
        Buttons([everything, guide.search] if guide.search and guide.search != everything else [everything]),
        table([_("Model"), *(scores.label(problem, id) for id in own)], rows),
        note(
            _("All models use the same rows, prepared in the same way. Costs and thresholds are not applied here."),
            others and _("The other models' settings come from a short search on the training rows."),
            problem.tested and _("The numbers in brackets are 95% confidence intervals."),
        ),
    ]


def _rivals(problem: Problem, balanced: bool, compute: Compute) -> dict[str, Scores]:
    """The scores of each rival that finished, by its name."""
    tuned = compute.each([partial(contest.tuned, problem, kind, balanced, False) for kind in KINDS])
    entries = [entry for entry in tuned if not isinstance(entry, UserError)]
    fit = fits.of_classes if problem.classes else fits.of_amounts
    fitted = compute.each([partial(fit, problem, entry.learner) for entry in entries])
    return {
        entrants.name(problem, entry.kind): _tested(problem, one)
        for entry, one in zip(entries, fitted, strict=True)
        if not isinstance(one, UserError)
    }


def _tested(problem: Problem, fit: fits.Fit) -> Scores:
    if not isinstance(fit, fits.ClassFit):
        return estimates.of_amounts(problem.y[problem.test], fit.on_test)
    test = problem.testing
    return estimates.of_classes(test.classes, fit.on_test, fit.decisions[test.rows], test.row_weights)


def _verdict(inputs: Inputs, own: Scores, others: Mapping[str, Scores]) -> str:
    """The model against the better rival, by the interval of their difference on the same rows."""
    problem, id = inputs.problem, estimates.main_measure(inputs.problem)
    if not problem.tested:
        return _("Training scores cannot tell which model is better. Hold some rows back to compare them.")
    if not others:
        return _("No other model could be tuned on these rows.")
    best = max(others, key=lambda name: others[name][id].value)
    lead = others[best][id].minus(own[id])
    low, high = lead.interval(estimates.blocks_of(problem))
    facts = {"name": best, "score": scores.label(problem, id), "gap": formatted(abs(lead.value))}
    if low > 0:
        return _(
            "{name} is clearly better than this model. The gap of {gap} in {score} is too large to be chance.", **facts
        )
    if high < 0:
        return _(
            "This model is clearly better than {name}. Its lead of {gap} in {score} is too large to be chance.",
            **facts,
        )
    return _("{name} and this model score about the same. The gap of {gap} in {score} may be chance.", **facts)
