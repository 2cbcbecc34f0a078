"""Nearest neighbours: a row is judged by the training rows that are most like it."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lib.analysis.blocks import Block, Cure, hint, note, say, table
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.form import Context
from lib.analysis.result import Result
from lib.analysis.settings import Choice, Number, setting
from lib.analysis.supervised import any_task, matters
from lib.analysis.supervised.any_task import AnySettings, Aside, Model
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.inputs import ANY_TASK, Inputs
from lib.analysis.supervised.models import Classifier
from lib.formats import listed, readable
from lib.i18n import N_, _
from lib.ml.supervised.neighbours import MOST_NEIGHBOURS, Neighbours, Voters

MOST_LISTED, SMOOTH_K = 7, 15


def _k(context: Context) -> dict[str, Any]:
    """No more than half of the training rows, beyond which most rows would get the same answer."""
    high = int(np.clip(len(context.data.problem.train) // 2, 1, MOST_NEIGHBOURS))
    return {"high": high, "default": min(Neighbours.k, high)}


@dataclass(frozen=True)
class Controls:
    k: int = setting(
        Number(
            N_("Neighbours (k)"),
            N_("How many of the nearest training rows have a say. More of them give a smoother model."),
            Neighbours.k,
            low=1,
            high=MOST_NEIGHBOURS,
            whole=True,
            only=(*range(1, 16), *range(17, 32, 2), 35, 41, 45, 51, 61, 75, 101),
        ),
        adapt=_k,
    )
    weighting: str = setting(
        Choice(
            N_("Weighting"),
            N_("Whether all neighbours count the same, or nearer ones count more (by 1 / distance)."),
            Neighbours.weighting,
            options={"uniform": N_("Equal"), "distance": N_("By distance")},
        )
    )


@dataclass(frozen=True)
class Settings(AnySettings, Controls):
    pass


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    learner = Neighbours(settings.k, settings.weighting, balanced=settings.balanced)
    smooth = Neighbours(min(max(settings.k, SMOOTH_K), len(inputs.problem.train) // 2), balanced=learner.balanced)
    guide = Guide(
        _("Nearest neighbours"),
        reset=any_task.reset_cure(inputs, Controls),
        smoother=None if smooth == learner else Cure(_("Smooth the model"), {"k": smooth.k, "weighting": None}),
        memorises=settings.weighting == "distance" and settings.k >= Neighbours.k,  # A row outvotes all others.
    )
    return any_task.result(inputs, learner, guide, partial(_voters, settings.row, compute), settings, compute)


def _voters(number: int, compute: Compute, model: Model) -> Aside:
    """The training rows that vote on one row, the nearest first."""
    problem, voters, x = model.inputs.problem, model.predictor, matters.prepared_row(model, number)
    assert isinstance(voters, Voters)
    nearest, distances, weights = (part[0] for part in compute(voters.votes, x))
    rows, y = problem.rows[problem.train[nearest]], problem.y[problem.train[nearest]]
    if isinstance(model, Classifier):
        targets = [problem.classes[label] for label in y]
        votes = [_("{count} for “{name}”", count=count, name=name) for name, count in Counter(targets).most_common()]
        how = _("The votes are {votes}.", votes=listed(votes))
    else:
        targets = [readable(amount) for amount in y]
        how = _("The prediction is an average of its neighbours' values.")
    shares = [f"{share:.0%}" for share in weights / weights.sum()]
    lines = list(
        zip(problem.numbering.of(rows).tolist(), targets, (f"{gap:.3g}" for gap in distances), shares, strict=True)
    )
    own = problem.numbering.position(number)
    blocks: list[Block] = [
        say(matters.answer(model, number), how),
        table([_("Row"), problem.target, _("Distance"), _("Share of the vote")], lines[:MOST_LISTED]),
        hint(_("Click on a point to see the rows that vote on it.")),
        note(
            len(lines) > MOST_LISTED and _("The nearest {count} are listed.", count=MOST_LISTED),
            own in rows and _("This is a training row, so it is its own nearest neighbour."),
            problem.X.shape[1] > 2 and _("Distances use all the features, so neighbours may look far apart here."),
        ),
    ]
    return Aside(blocks, own, rows, _("its neighbours"), joined=True)


ANALYSIS = Analysis(ANY_TASK, "centre", Settings, analyse, Inputs.preview, card="data=moons&noise=0.3&k=3")
