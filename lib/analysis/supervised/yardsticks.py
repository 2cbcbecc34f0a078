"""A model beside two other models, and the way to better settings."""

from collections.abc import Mapping
from functools import partial

from lib.analysis import columns
from lib.analysis.blocks import Block, Buttons, Cure, heading, note, say, table
from lib.analysis.computing import Compute
from lib.analysis.settings import declared
from lib.analysis.supervised import kernels, scores
from lib.analysis.supervised.deciding import DecisionSettings
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.inputs import CLASSIFICATION, REGRESSION, Inputs
from lib.analysis.supervised.models import Classifier, Regressor
from lib.errors import UserError
from lib.formats import formatted
from lib.i18n import _
from lib.ml.intervals import Estimate
from lib.ml.supervised import estimates, yardsticks
from lib.ml.supervised.problem import Problem

# The settings that an automatic search starts from.
CURRENT = (*kernels.DEFAULTS, "class_weight", "epsilon", "level", *declared(DecisionSettings))


def search_cure(inputs: Inputs) -> Cure:
    """The link to the automatic search, on the same rows and with the current settings."""
    current = {name: inputs.source.params.get(name) for name in CURRENT}
    if inputs.problem.classes:
        params = columns.carried(inputs.source, CLASSIFICATION.settings, search="auto", **current)
    else:
        params = columns.carried(inputs.source, REGRESSION.settings, search="auto", task="regression", **current)
    return Cure(_("Find good settings"), params, "grid_search")


def blocks(model: Classifier | Regressor, guide: Guide, compute: Compute) -> list[Block]:
    inputs, problem, balanced = model.inputs, model.inputs.problem, model.settings.balanced
    own = _own_scores(model)
    names = [_("Logistic regression") if problem.classes else _("Ridge regression"), _("Boosted trees")]
    results = compute.each([partial(yardsticks.tested, problem, id, balanced) for id in yardsticks.IDS])
    others = {name: found for name, found in zip(names, results, strict=True) if not isinstance(found, UserError)}
    every = [(guide.name, own), *others.items()]
    rows = [(name, *(_with_interval(problem, found[id]) for id in own)) for name, found in every]
    wide = len(problem.kinds) > yardsticks.MOST_TREE_FEATURES
    return [
        heading(_("Yardsticks")),
        *_verdict(inputs, guide, own, others),
        table([_("Model"), *(scores.label(problem, id) for id in own)], rows),
        note(
            _("All have the same rows and preparation, and decide by their own boundary."),
            problem.tested and _("In brackets are 95% intervals."),
            wide and _("The trees use the {count} most telling features.", count=yardsticks.MOST_TREE_FEATURES),
        ),
    ]


def _own_scores(model: Classifier | Regressor) -> dict[str, Estimate]:
    problem, test = model.inputs.problem, model.inputs.problem.testing
    if isinstance(model, Regressor):
        return estimates.of_amounts(problem.y[test.rows], model.fit.on_test)
    return estimates.of_classes(test.classes, model.fit.on_test, model.fit.decisions[test.rows], test.row_weights)


def _with_interval(problem: Problem, estimate: Estimate) -> str:
    interval = scores.span(problem, estimate)
    return f"{formatted(estimate.value)} ({interval})" if interval else formatted(estimate.value)


def _verdict(
    inputs: Inputs, guide: Guide, own: Mapping[str, Estimate], others: Mapping[str, Mapping[str, Estimate]]
) -> list[Block]:
    """The model against the better yardstick, by the interval of their difference on the same rows."""
    problem, id = inputs.problem, estimates.main_measure(inputs.problem)
    if not problem.tested:
        return [say(_("Training scores cannot tell which model is better. Hold some rows back to compare them."))]
    if not others:
        return []
    best = max(others, key=lambda name: others[name][id].value)
    lead = others[best][id].minus(own[id])
    low, high = lead.interval(estimates.blocks_of(problem))
    facts = {"name": best, "score": scores.label(problem, id), "gap": formatted(abs(lead.value))}
    if low > 0:
        text = _("{name}: clearly better than this model. The gap of {gap} in {score} is more than noise.", **facts)
        return [say(text), Buttons([guide.search])] if guide.search else [say(text)]
    if high < 0:
        return [
            say(_("This model is clearly ahead of both. Its lead of {gap} in {score} is more than noise.", **facts))
        ]
    return [
        say(
            _(
                "{name} and this model cannot be told apart on these rows. The gap of {gap} in {score} may be noise.",
                **facts,
            )
        )
    ]
