"""The errors of a model of amounts, and how well its ranges hold on the test rows."""

from dataclasses import dataclass

import numpy as np

from lib.analysis.blocks import Block, Buttons, Cure, note, row, say
from lib.analysis.computing import Compute
from lib.analysis.settings import Flag, Number, setting
from lib.analysis.supervised import scores
from lib.analysis.supervised.inputs import if_amounts
from lib.analysis.supervised.models import Regressor
from lib.charts import models
from lib.errors import UserError
from lib.formats import percent
from lib.i18n import N_, _
from lib.ml.supervised import estimates, logarithm, ranges
from lib.ml.supervised.ranges import Ranges

LOG_TARGET = Flag(
    N_("Fit the target's logarithm"),
    N_("Often suits prices and other amounts with a long tail. Scores and predictions stay in the target's units."),
    place="more",
    scope="names",
    adapt=lambda context: {} if logarithm.is_possible(context.data.problem) else None,
)


@dataclass(frozen=True)
class RangeSettings:
    level: float = setting(
        Number(
            N_("Level of the ranges"),
            N_(
                "Each prediction comes with a range from low to high. This is the share of new rows whose true value "
                "should fall inside it."
            ),
            ranges.LEVEL,
            low=0.01,
            high=0.999,
            slider=False,
            place="more",
        ),
        adapt=if_amounts,
    )


def tab(regressor: Regressor, compute: Compute) -> list[Block]:
    problem, fit = regressor.inputs.problem, regressor.fit
    pattern = note(_("A pattern here is something that the model has missed. An even band around 0 is just noise."))
    try:
        found = regressor.ranges(compute)
    except UserError as reason:
        return [models.residuals(problem, fit), pattern, note(reason)]
    low, high = found.around(problem.X[problem.test], fit.on_test)
    held = (low <= problem.y[problem.test]) & (problem.y[problem.test] <= high)
    chart = models.residuals(problem, fit, outside=problem.test[~held])
    beside = [*_coverage(regressor, found, held), *_on_the_tail(regressor)]
    return [row([chart, pattern], beside, widths=(5, 2))]


def _coverage(regressor: Regressor, found: Ranges, held: np.ndarray) -> list[Block]:
    problem, level = regressor.inputs.problem, percent(found.level)
    method = _("A row's range is worked out from the model's errors on similar training rows, which it had not seen.")
    if not problem.tested:
        return [say(_("No rows are held back, so the {level} ranges cannot be checked.", level=level)), note(method)]
    share = estimates.share(held)
    facts = {
        "level": level,
        "share": share.value,
        "count": len(held),
        "interval": scores.span(problem, share, "{:.0%}".format),
    }
    return [
        say(
            _(
                "The {level} ranges contain the true value for {share:.0%} of the {count:,} test rows (95% interval: "
                "{interval}).",
                **facts,
            ),
            share.interval(estimates.blocks_of(problem))[1] < found.level
            and _("That is less than promised, so the ranges may be too narrow for new rows too."),
        ),
        note(method),
    ]


def _on_the_tail(regressor: Regressor) -> list[Block]:
    problem = regressor.inputs.problem
    if regressor.settings.log or not logarithm.is_promising(problem):
        return []
    return [
        note(
            _(
                "“{target}” has a few very large values, so its logarithm may be easier to predict.",
                target=problem.target,
            )
        ),
        Buttons([Cure(_("Try the logarithm"), {"log_target": True})]),
    ]
