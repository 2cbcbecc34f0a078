"""The tabs of a search, and its heatmap while it runs."""

from functools import partial

import numpy as np

from lib.analysis.blocks import Block, Buttons, Cure, note, row, say, table
from lib.analysis.computing import Compute
from lib.analysis.form import Form
from lib.analysis.settings import changed
from lib.analysis.supervised import kernels, picture, svr
from lib.analysis.supervised.grid_search.found import Search
from lib.analysis.supervised.grid_search.settings import Settings
from lib.analysis.supervised.models import Classifier
from lib.analysis.supervised.scores import MEASURES
from lib.charts import curves, heatmaps
from lib.errors import UserError
from lib.i18n import _
from lib.ml.supervised import grid, search
from lib.ml.supervised.grid import Board, State, Trial
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.search import Candidate

BRACKETS = (State.DROPPED, State.SLOW)


def sketch(problem: Problem, scoring: str, board: Board) -> list[Block]:
    """The heatmap while the search runs. It is empty until there is a score to show."""
    if not any(trial.scores for trial in board.values()):
        return []
    return [
        say(_("{measure} of each candidate so far. The scores are not final.", measure=_(MEASURES[scoring]))),
        heatmaps.search(board, scoring, (), problem.scale_gamma, height=375),
        note(_brackets_note(board)),
    ]


def _brackets_note(board: Board) -> str:
    dropped = any(board[candidate].scores for candidate in grid.having(board, *BRACKETS))
    return _("A score in brackets is from a sample, after which the candidate was dropped.") if dropped else ""


def _sample_note(found: Search) -> str:
    if rows := found.board[found.best].sample:
        return _("In the search, each candidate was trained on samples of {count:,} rows.", count=rows)
    if not found.automatic and len(found.winner.inputs.problem.train) > search.ROWS:
        return _("The search used a sample of {count:,} training rows.", count=search.ROWS)
    return ""


def winner_and_heatmap(
    found: Search, settings: Settings, onward: Cure, further: list[Cure], compute: Compute
) -> list[Block]:
    winner, inputs = found.winner, found.winner.inputs
    figure: Block
    if isinstance(winner, Classifier):
        pictured = picture.make(winner, settings, compute)
        figure, notes = pictured.figure(height=400), pictured.notes
    else:
        own = Form(changed({}, onward.changes), compute).read(svr.Settings, inputs)
        figure, notes = svr.analyse(inputs, own, compute).figures[0], []
    ranks = grid.ranks(grid.means(found.board, found.scoring))
    starred = [found.best] if found.automatic else [candidate for candidate in ranks if ranks[candidate] == 1]
    heatmap = heatmaps.search(found.board, found.scoring, starred, inputs.problem.scale_gamma, height=355)
    shows = _("The grid shows each candidate's cross-validated {measure}.", measure=_(MEASURES[found.scoring]))
    return [
        row([figure], [Buttons([*further, onward]), heatmap]),
        note(shows, _brackets_note(found.board), _sample_note(found), *inputs.notes, *notes),
    ]


def candidates(found: Search) -> list[Block]:
    """The table of candidates: first those that finished, by rank, and then those that got furthest."""
    board, scoring = found.board, found.scoring
    ranks, rows = grid.ranks(grid.means(board, scoring)), []

    def order(one: Candidate) -> tuple[int, int, float]:
        if one in ranks:
            return ranks[one], 0, 0
        return len(board) + 1, -board[one].sample, -np.nan_to_num(board[one].mean(scoring))

    for one in sorted(board, key=order):
        if one not in ranks:
            place = _why_unranked(board[one])
        elif list(ranks.values()).count(ranks[one]) > 1:
            place = _("{rank} (tie)", rank=ranks[one])
        else:
            place = str(ranks[one])
        name = _("{settings} (current)", settings=kernels.described(one)) if one == found.current else None
        rows.append((place, name or kernels.described(one), board[one].mean(scoring), board[one].spread(scoring)))
    means = _("Mean of {count} folds", count=found.folds)
    blocks: list[Block] = [table([_("Rank"), _("Candidate"), means, _("Standard deviation")], rows)]
    if grid.having(board, *BRACKETS) and not found.automatic:
        blocks.insert(0, Buttons([Cure(_("Score every candidate in full"), {"drop": False})]))
    return [*blocks, note(_sample_note(found))]


def _why_unranked(trial: Trial) -> str:
    if trial.state is State.DROPPED and trial.sample:
        return _("Dropped on a sample of {count:,} rows", count=trial.sample)
    return {State.DROPPED: _("Dropped"), State.SLOW: _("Dropped: too slow")}.get(trial.state, _("Not finished"))


def validation_curve(found: Search, name: str, compute: Compute) -> list[Block]:
    """The score against one setting, with the winner's others kept. One that its kernel lacks gives way to C."""
    best, problem = found.best, found.winner.inputs.problem
    names = list(best.params())[1:]
    name = name if name in names else "C"
    varied, folds = grid.around(best, name, problem.scale_gamma), compute(search.folds, problem, found.cv)
    tried = compute.each([partial(search.both_scores, folds, found.scoring, one) for one in varied])
    unknown = np.full((len(folds.parts), 2), np.nan)
    scores = np.array([unknown if isinstance(score, UserError) else score for score in tried])
    # A fold that does not define the score is left out.
    sides = {_("Validation folds"): scores[..., 0], _("Training folds"): scores[..., 1]}
    masked = {side: np.ma.masked_invalid(values) for side, values in sides.items()}
    curve = curves.curve(
        [getattr(one, name) for one in varied],
        {side: values.mean(axis=1).filled(np.nan) for side, values in masked.items()},
        (name, _(MEASURES[found.scoring])),
        marks=[(_("Winner"), grid.gamma_of(best, problem.scale_gamma) if name == "gamma" else getattr(best, name))],
        spread={side: values.std(axis=1).filled(np.nan) for side, values in masked.items()},
        log=name != "degree",
    )
    return [
        Buttons([Cure(other, {"vary": other}) for other in names], _("Parameter"), names.index(name)),
        curve,
        note(
            _(
                "Where both curves are low, the model is too simple. Where the training curve is far above the other, "
                "it is memorising the training rows."
            )
        ),
    ]
