"""How a search spends its time: rounds of fits, the cheap ones first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lib.analysis.blocks import Block
from lib.analysis.computing import Compute, Outcome
from lib.errors import UserError
from lib.ml.supervised import grid, search, tuning
from lib.ml.supervised.grid import Board, State, Trial
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.search import Candidate, Folds, Scores
from lib.ml.supervised.svm import SMALL_ROWS

# Up to this size, which the Cookbook's files have, nothing is dropped.
MEDIUM_ROWS, MEDIUM_CELLS = 4000, 50_000
SAMPLE_ROWS = 800
# In libsvm's steps for each training row. The default settings take about one.
CHEAP_EFFORT = 30


@dataclass
class Race:
    """A search under way."""

    problem: Problem
    compute: Compute
    sketch: Callable[[Board], Sequence[Block]]  # what to show of it meanwhile
    board: Board  # replaced after each round

    def run(self, ladders: Sequence[Sequence[Candidate]], folds: Folds, effort: int | None = None) -> None:
        """One round. See `search.climb` for ladders and effort."""
        pieces = folds.each_alone() if folds.rows > SMALL_ROWS else [folds]

        def updated(outcomes: Sequence[Outcome[list[Scores]]]) -> Board:
            board = dict(self.board)
            for number, ladder in enumerate(ladders):
                own = outcomes[number * len(pieces) : (number + 1) * len(pieces)]
                for step, candidate in enumerate(ladder):
                    board[candidate] = _trial(board.get(candidate, Trial()), own, step, folds.sample)
            return board

        calls = [partial(search.climb, piece, ladder, effort) for ladder in ladders for piece in pieces]
        self.board = updated(self.compute.each(calls, meanwhile=lambda so_far: self.sketch(updated(so_far))))

    def keep_only(self, kept: Sequence[Candidate]) -> None:
        """Drop every other candidate that has a score."""
        for candidate in set(grid.having(self.board, State.SCORED)) - set(kept):
            self.board[candidate] = replace(self.board[candidate], state=State.DROPPED)

    def sample(self, cv: int, rows: int, **options: int) -> Folds:
        return self.compute(search.sampled_folds, self.problem, cv, rows, **options)


def _trial(before: Trial, outcomes: Sequence[Outcome[list[Scores]]], step: int, sample: int) -> Trial:
    """What the calls on its ladder say of the candidate at this step. An earlier score stays until all have ended."""
    if any(isinstance(outcome, UserError) for outcome in outcomes):
        return Trial(State.UNFINISHED)
    climbs = [outcome for outcome in outcomes if isinstance(outcome, list)]
    if any(len(climb) <= step for climb in climbs):
        return replace(before, state=State.SLOW)
    complete = len(climbs) == len(outcomes)
    if not climbs or (before.scores and not complete):
        return before
    scores = {name: np.concatenate([climb[step][name] for climb in climbs]) for name in climbs[0][step]}
    return Trial(State.SCORED if complete else State.WAITING, scores, sample)


def is_large(problem: Problem) -> bool:
    """Whether a grid may rule out candidates on a sample."""
    rows = len(problem.train)
    return rows > SMALL_ROWS and (rows > MEDIUM_ROWS or rows * problem.X.shape[1] > MEDIUM_CELLS)


def through_grid(race: Race, cv: int, scoring: str, may_drop: bool) -> None:
    """Give every candidate scikit-learn's score, except those that a large table lets a sample rule out."""
    left = _finalists(race, cv, scoring) if may_drop and is_large(race.problem) else list(race.board)
    folds = race.compute(search.folds, race.problem, cv)
    if folds.rows <= SMALL_ROWS:
        race.run(grid.ladders(left), folds, CHEAP_EFFORT)
        left = grid.having(race.board, State.SLOW)
        race.board |= dict.fromkeys(left, Trial())
    # Each goes alone, so that one which runs out of time takes no other with it.
    race.run([[candidate] for candidate in sorted(left, key=lambda one: one.C)], folds)


def _finalists(race: Race, cv: int, scoring: str) -> list[Candidate]:
    """The better half on a sample, and the linear candidates.

    Those are quick on all rows, and so alike that they would crowd out the rest.
    """
    linear = [candidate for candidate in race.board if candidate.kernel == "linear"]
    race.run(grid.ladders(one for one in race.board if one not in linear), race.sample(cv, SAMPLE_ROWS))
    kept = grid.leaders(race.board, scoring, 1 / 2)
    race.keep_only(kept)
    return linear + kept


def find_good_settings(race: Race, current: Candidate) -> Candidate | None:
    """The best candidate on a sample, after following it for as long as it lies on their edge; or else `current`."""
    problem = race.problem
    cv, effort = tuning.fold_count(problem), tuning.effort(problem)
    folds = race.sample(cv, tuning.SAMPLE_ROWS, least=tuning.SAMPLE_ROWS)
    race.run(grid.ladders(race.board), folds, effort)
    for _step in range(tuning.MOST_STEPS):
        race.run(grid.ladders(tuning.beyond(race.board, problem)), folds, effort)
    best = tuning.choose(race.board, problem)
    if current not in grid.having(race.board, State.SCORED):
        race.run([[current]], folds)
    if best is None or best == current:
        return tuning.choose(race.board, problem)
    return best if _beats(race, best, current) else current


def _beats(race: Race, best: Candidate, current: Candidate) -> bool:
    """Whether `best` should replace `current`. Samples favour smooth settings, so a large table tries more rows."""
    problem, board = race.problem, race.board
    if len(problem.train) > search.ROWS and current in grid.having(board, State.SCORED):
        folds = race.sample(tuning.fold_count(problem), tuning.FINAL_ROWS, least=tuning.FINAL_ROWS)
        final = replace(race, board={}, sketch=lambda _so_far: race.sketch(race.board))
        final.run([[best], [current]], folds.each_alone()[-1])
        board = final.board
    return tuning.replaces(best, current, board, tuning.scoring(race.board, problem))
