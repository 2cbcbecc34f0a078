"""Good settings without a grid from the user: which candidates to try, and which of them to take."""

import math
from dataclasses import replace

from lib.formats import rounded
from lib.ml.supervised import grid
from lib.ml.supervised.grid import Board, Grid, State
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.search import Candidate

SAMPLE_ROWS, FINAL_ROWS = 1000, 5000
# As multiples of gamma="scale". The last two are tried only if the leader has the one before them.
GAMMAS, FIRST_GAMMAS = (0.03, 0.2, 1, 5, 25, 125), 4
RBF_C, LINEAR_C = (0.1, 1, 10, 100), (0.01, 0.1, 1, 10)
# The least and the most that a link takes, since the winner needs one.
C_RANGE, GAMMA_RANGE = (0.001, 100_000), (0.00001, 1000)
MOST_STEPS = 2
# A near tie has at most this share more error than the best, where error is 1 - AUC or 1 - R².
NEAR_TIE = 0.02
MOST_TRAILING = 0.05
CHANCE = {"auc": 0.5, "r2": 0.0}
# Classes are about even if the commonest is no more than this many times the rarest.
EVEN = 1.25


def fold_count(problem: Problem) -> int:
    """A small table needs more folds for a steady mean, and can afford them."""
    return 5 if len(problem.train) <= SAMPLE_ROWS else 3


def needs_balancing(problem: Problem) -> bool:
    return bool(problem.rates.max() > EVEN * problem.rates.min() + grid.TIE)


def effort(problem: Problem) -> int:
    """The solver's steps for each row of the sample. A candidate that needs more would be slow on all rows."""
    return min(100, max(5, 100_000 // len(problem.train)))


def candidates(problem: Problem, base: Candidate) -> list[Candidate]:
    """The first candidates. They suit the size of the prepared features and of an unscaled target."""
    unscaled_amounts = not problem.classes and problem.recipe.scale == "none"
    target_size = _power_of_ten(problem.y[problem.train].std()) if unscaled_amounts else 1.0
    linear_size = target_size * _power_of_ten(problem.scale_gamma * problem.X.shape[1])
    return Grid(
        linear_C=_in_range(LINEAR_C, linear_size),
        poly_C=(),
        rbf_C=_in_range(RBF_C, target_size),
        rbf_gamma=_gammas(problem, GAMMAS[:FIRST_GAMMAS]),
    ).candidates(base)


def _power_of_ten(size: float) -> float:
    """The size, rounded towards 1 to a power of ten."""
    return 10.0 ** math.trunc(math.log10(size)) if size > 0 else 1.0


def _in_range(costs: tuple[float, ...], size: float) -> list[float]:
    low, high = C_RANGE
    return sorted({float(min(max(rounded(C * size), low), high)) for C in costs})


def _gammas(problem: Problem, multiples: tuple[float, ...]) -> list[float | str]:
    low, high = GAMMA_RANGE
    values = {multiple: rounded(multiple * problem.scale_gamma) for multiple in multiples}
    return [
        "scale" if multiple == 1 else value
        for multiple, value in values.items()
        if multiple == 1 or low <= value <= high
    ]


def scoring(board: Board, problem: Problem) -> str:
    """AUC, unless no fold holds two classes to rank."""
    if not problem.classes:
        return "r2"
    return "auc" if grid.means(board, "auc") or not grid.means(board, "accuracy") else "accuracy"


def misplaced(board: Board) -> list[Candidate]:
    """The candidates that trail in balanced accuracy. A tiny C can rank rows well, yet misplace the boundary."""
    scores = grid.means(board, "balanced_accuracy")
    return [candidate for candidate, score in scores.items() if score < max(scores.values()) - MOST_TRAILING]


def choose(board: Board, problem: Problem) -> Candidate | None:
    """The smoothest of those that nearly tie with the best: linear, else the least gamma, and then the least C."""
    scores = grid.means(board, scoring(board, problem))
    if not scores:
        return None
    for candidate in misplaced(board):
        del scores[candidate]
    top = max(scores.values())
    near = [candidate for candidate, score in scores.items() if _nearly_ties(score, top)]
    return min(near, key=lambda one: (one.kernel != "linear", grid.gamma_of(one, problem.scale_gamma), one.C))


def replaces(best: Candidate, current: Candidate, board: Board, scoring: str) -> bool:
    """Whether the search has found a reason to change the current settings. A near tie is none."""
    scores = grid.means(board, scoring)
    if best not in scores or current not in scores:
        return current not in scores
    if scores[best] <= CHANCE.get(scoring, 0):
        # Where nothing does better than chance, the worst folds decide the means.
        return not (board[best].scores[scoring] <= board[current].scores[scoring]).any()
    return current in misplaced(board) or not _nearly_ties(scores[current], scores[best])


def _nearly_ties(score: float, top: float) -> bool:
    return score >= top - NEAR_TIE * (1 - top) - grid.TIE


def beyond(board: Board, problem: Problem) -> list[Candidate]:
    """The next candidates to try, if the leader has the largest gamma or C so far."""
    leader = choose(board, problem)
    if leader is None or leader.kernel != "rbf":
        return []
    ladder = [one for one in board if replace(one, C=leader.C) == leader]
    found = []
    if max(one.C for one in ladder) == leader.C:
        found += [replace(leader, C=C) for C in _in_range((10,), leader.C)]
    gammas = _gammas(problem, GAMMAS)
    for gamma in gammas[gammas.index(leader.gamma) + 1 :][:1]:
        found += [replace(one, gamma=gamma) for one in ladder if board[one].state is State.SCORED]
    tried = {one.gamma for one in board} - {leader.gamma}
    return [one for one in found if one not in board and one.gamma not in tried]
