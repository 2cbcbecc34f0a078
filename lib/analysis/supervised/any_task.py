"""The screen of a page whose model predicts classes or amounts, with the page's own view beside the picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from lib.analysis import gestures
from lib.analysis.blocks import Block, Cure, Text, flattened, row
from lib.analysis.computing import Compute
from lib.analysis.result import Result
from lib.analysis.settings import declared
from lib.analysis.supervised import amounts, classes, entrants
from lib.analysis.supervised.amounts import AmountSettings
from lib.analysis.supervised.classes import ClassSettings
from lib.analysis.supervised.guide import Guide, View
from lib.analysis.supervised.inputs import Inputs
from lib.analysis.supervised.models import Classifier, Regressor
from lib.charts import models
from lib.charts.base import Figure
from lib.i18n import _
from lib.ml.supervised.learner import Learner

Model = Classifier | Regressor


@dataclass(frozen=True)
class AnySettings(ClassSettings, AmountSettings):
    """The settings of both tasks. Those of the task that is not in use keep their defaults."""


@dataclass(frozen=True, eq=False)
class Aside:
    """A page's own view, and what it lights in the picture. Rows are positions in the table."""

    blocks: Sequence[Block]
    row: int | None = None  # the row that it explains
    others: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))  # the rows that decide for that one
    label: str = ""  # what the legend calls them
    joined: bool = False  # whether a line runs to each


def result(
    inputs: Inputs, learner: Learner, guide: Guide, aside: Callable[[Any], Aside], settings: Any, compute: Compute
) -> Result:
    """`settings` are `AnySettings`, and `aside` is given the `Model`."""
    screen = classes if inputs.problem.classes else amounts
    picture = partial(_beside, partial(screen.plain_picture, settings, compute), aside)
    guide = replace(guide, picture=picture, search=entrants.comparing(inputs))
    return screen.result(inputs, learner, guide, settings, compute)


def _beside(picture: View, make_aside: Callable[[Any], Aside], model: Model) -> list[Block]:
    """The main chart with the view beside it. The rest of the tab follows below."""
    blocks, aside = list(flattened(picture(model))), make_aside(model)
    chart = next(block for block in blocks if isinstance(block, Figure))
    below = [block for block in blocks if block is not chart]
    below.sort(key=lambda block: not isinstance(block, Text))
    if aside.row is not None:
        number = model.inputs.problem.numbering.of(aside.row)
        lit = models.lit(chart, aside.row, number, aside.others, aside.label, aside.joined)
        chart = gestures.taking(lit, click="row")
    return [row([chart], aside.blocks, widths=(3, 2)), *below]


def reset_cure(inputs: Inputs, controls: type) -> Cure | None:
    """Back to the defaults of a class of settings, if the link has any of them."""
    changed = [id for id in declared(controls) if id in inputs.source.params]
    return Cure(_("Use the default settings"), dict.fromkeys(changed)) if changed else None
