"""Every kind of model on the same rows. Validation chooses the winner, which is then tested once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lib.analysis import gestures
from lib.analysis.addresses import address
from lib.analysis.blocks import Block, Buttons, note, row, say, table
from lib.analysis.computing import Compute, Outcome
from lib.analysis.definition import Analysis
from lib.analysis.form import Context
from lib.analysis.result import Finding, Result, Tab
from lib.analysis.settings import changed, declared, setting
from lib.analysis.supervised import advice, amounts, classes, entrants
from lib.analysis.supervised.any_task import AnySettings
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.inputs import ANY_TASK, Inputs
from lib.analysis.supervised.picture import PictureSettings
from lib.analysis.supervised.scores import MEASURES, from_to, with_interval
from lib.charts import curves, models
from lib.charts.base import Figure
from lib.data.model import Kind
from lib.errors import UserError
from lib.formats import formatted, joined
from lib.i18n import _
from lib.ml import regions
from lib.ml.intervals import Interval
from lib.ml.supervised import contest, fits
from lib.ml.supervised.contest import KINDS, Entry
from lib.ml.supervised.problem import Problem

PANEL_HEIGHT, PANELS_IN_A_ROW = 195, 3
# Of the winner's own tabs, those that this page shows too.
SHARED_TABS = ("report", "residuals", "predict")


def _along(context: Context) -> dict[str, Any] | None:
    """Only a typed row's curve uses it here, so it has no control."""
    offered = amounts.along_options(context)
    return offered and offered | {"place": ""}


@dataclass(frozen=True)
class Settings(AnySettings):
    along: str = setting(declared(AnySettings)["along"], adapt=_along)


@dataclass(frozen=True)
class Board:
    """The contest, as far as it has come."""

    inputs: Inputs
    outcomes: Sequence[Outcome[Entry]]  # one for each of KINDS

    @property
    def problem(self) -> Problem:
        return self.inputs.problem

    @property
    def entries(self) -> list[Entry]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, Entry)]

    @property
    def measure(self) -> str:
        return _("{measure} in validation", measure=_(MEASURES[contest.measure(self.problem)]))

    def name(self, entry: Entry) -> str:
        return entrants.name(self.problem, entry.kind)


def analyse(inputs: Inputs, settings: AnySettings, compute: Compute) -> Result:
    calls = [partial(contest.tuned, inputs.problem, kind, settings.balanced, settings.log_target) for kind in KINDS]
    board = Board(inputs, compute.each(calls, partial(_so_far, inputs)))
    if not board.entries:
        raise next(outcome for outcome in board.outcomes if isinstance(outcome, UserError))
    winner = contest.winner(inputs.problem, board.entries)
    own = _own_result(board, winner, settings, compute)
    onward = entrants.opening(_("Open the winner"), inputs, winner.learner)
    picture = Tab(_("Models"), partial(_side_by_side, board, winner, compute))
    about_data = advice.about_data(inputs, compute)
    # The winner's page would cross-validate it again, on the rows that chose it.
    return replace(
        own,
        headline=[score for score in own.headline if not score.id.startswith("cv_")],
        more_scores={id: value for id, value in own.more_scores.items() if not id.startswith("cv_")},
        findings=[
            Finding(_reason(board, winner), advice=True, cure=onward),
            *(one for one in own.findings if one.advice or one in about_data),
        ],
        tabs={"picture": picture, **{id: own.tabs[id] for id in SHARED_TABS if id in own.tabs}},
        opens="picture",
        link=address(onward.path, changed({}, onward.changes)),
        rest=None,
    )


def _own_result(board: Board, winner: Entry, settings: AnySettings, compute: Compute) -> Result:
    """What the winner's page shows. Advice on its settings is left to that page, which has the controls."""
    screen = classes.result if board.problem.classes else amounts.result
    guide = Guide(board.name(winner), memorises=True)
    return screen(board.inputs, winner.learner, guide, replace(settings, log_target=winner.learner.log), compute)


def _reason(board: Board, winner: Entry) -> str:
    leader = contest.leader(board.entries)
    return joined(
        _("The winner is {name} ({settings}).", name=board.name(winner), settings=entrants.described(winner.learner)),
        leader is winner and _("It scores best in validation."),
        leader is not winner
        and _("It is simpler than {name}, and scores about as well in validation.", name=board.name(leader)),
        board.problem.tested and _("The test rows took no part in the choice."),
    )


def _so_far(inputs: Inputs, outcomes: Sequence[Outcome[Entry]]) -> list[Block]:
    board = Board(inputs, outcomes)
    return [say(_("The scores so far. No winner is chosen yet.")), _ranking(board, None)] if board.entries else []


def _side_by_side(board: Board, winner: Entry, compute: Compute) -> list[Block]:
    panels = _panels(board, winner, compute)
    links = [entrants.opening(board.name(entry), board.inputs, entry.learner) for entry in board.entries]
    return [
        *(row(*panels[at : at + PANELS_IN_A_ROW]) for at in range(0, len(panels), PANELS_IN_A_ROW)),
        _ranking(board, winner),
        *([] if panels else [Buttons(links)]),
        note(_method(board), _("The numbers in brackets are 95% confidence intervals."), *board.inputs.notes),
    ]


def _method(board: Board) -> str:
    parts = contest.parts(board.problem)
    return _(
        "Each of the {count} candidates was scored on {validated:,} training rows, in {folds} {folds:round|rounds}. "
        "In each round it learnt from up to {rows:,} other rows.",
        count=sum(entry.tried for entry in board.entries),
        rows=max(len(inside.rows) for inside, _outside in parts),
        validated=sum(len(outside.rows) for _inside, outside in parts),
        folds=len(parts),
    )


def _ranking(board: Board, winner: Entry | None) -> Block:
    """Each kind's score with its interval, as a chart and as a table."""
    blocks, entries = contest.blocks(board.problem), board.entries
    intervals = {entry.kind: entry.score.interval(blocks) for entry in entries}
    lines = [
        _line(board, kind, outcome, winner, intervals) for kind, outcome in zip(KINDS, board.outcomes, strict=True)
    ]
    chart = curves.intervals(
        [board.name(entry) for entry in entries],
        [(entry.score.value, *intervals[entry.kind]) for entry in entries],
        board.measure,
        marked=[entry is winner for entry in entries],
    )
    return row([chart], [table([_("Model"), board.measure, _("Settings")], lines)], widths=(2, 3))


def _line(
    board: Board, kind: str, outcome: Outcome[Entry], winner: Entry | None, intervals: dict[str, Interval]
) -> tuple[str, str, str]:
    name = entrants.name(board.problem, kind)
    if not isinstance(outcome, Entry):
        return name, "…" if outcome is None else "–", str(outcome or "")
    score = with_interval(outcome.score, from_to(*intervals[kind]))
    return f"★ {name}" if outcome is winner else name, score, entrants.described(outcome.learner)


def _panels(board: Board, winner: Entry, compute: Compute) -> list[list[Block]]:
    """A picture of each kind, where one can show a whole model: classes by two numbers, or an amount by one."""
    problem, panels = board.problem, list[list[Block]]()
    if list(problem.kinds.values()) != [Kind.NUMBER] * (2 if problem.classes else 1):
        return []
    fit = fits.of_classes if problem.classes else fits.of_amounts
    fitted = iter(compute.each([partial(fit, problem, entry.learner) for entry in board.entries]))
    for kind, entry in zip(KINDS, board.outcomes, strict=True):
        name = entrants.name(problem, kind)
        one = next(fitted) if isinstance(entry, Entry) else entry
        if not isinstance(entry, Entry) or not isinstance(one, fits.Fit):
            panels.append([say(name), note(one)])
            continue
        score = f"{_(MEASURES[contest.measure(problem)])} {formatted(entry.score.value)}"
        label = _("{name}: {value}", name=f"★ {name}" if entry is winner else name, value=score)
        figure = gestures.movable(_figure(board.inputs, one, compute), board.inputs.source, 2)
        panels.append([Buttons([entrants.opening(label, board.inputs, entry.learner)]), figure])
    return panels


def _figure(inputs: Inputs, fit: fits.Fit, compute: Compute) -> Figure:
    problem, box = inputs.problem, inputs.source.box
    if isinstance(fit, fits.ClassFit):
        plane = PictureSettings().plane(inputs, compute)
        areas = replace(compute(regions.of_model, fit.model, plane), margins=())
        return models.boundary(
            problem, replace(fit, support=fit.support[:0]), plane, areas, small=True, height=PANEL_HEIGHT
        )
    assert isinstance(fit, fits.AmountFit)
    [name] = problem.kinds
    values, rows = compute(fits.along, problem, name)
    bare = replace(fit, support=fit.support[:0], tube=None)
    curve = models.curve(problem, bare, name, values, compute(fit.model.predict, rows), box, height=PANEL_HEIGHT)
    return replace(curve, legend=())


ANALYSIS = Analysis(ANY_TASK, "moons", Settings, analyse, card_figure=KINDS.index("boosting"))
