"""Every kind of model, tuned a little on the same folds of the training rows. No test row takes part."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lib.errors import UserError
from lib.formats import rounded
from lib.ml.intervals import Estimate
from lib.ml.sampling import Weighted
from lib.ml.supervised import estimates, fits, folds, logarithm, svm, svr, tuning
from lib.ml.supervised.learner import Learner
from lib.ml.supervised.linear import Linear
from lib.ml.supervised.neighbours import Neighbours
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.trees import MOST_DEPTH, Boosting, Forest, Tree

# The simplest comes first.
KINDS = ("linear", "tree", "neighbours", "svm", "forest", "boosting")
# Up to so many training rows there are five folds, and then three. Beyond, one fold of four is enough.
FIVE_FOLDS, THREE_FOLDS = 1000, 4000
MOST_ROWS, MOST_CELLS, LEAST_ROWS = 6000, 1_000_000, 1000
# In folds × columns × trees a round: from the first, trees get one candidate, and from the second, boosting gets none.
MUCH_WORK, TOO_MUCH_WORK = 1000, 6000
# A boosted tree on fewer columns than this is hardly quicker.
COST_OF_A_TREE = 40
# Above so many rows in a fold, an SVM gets fewer candidates.
MANY_FOR_SVM = 2000
# A forest is tried with few trees. More never do harm, so the winner gets more.
TRIED_TREES, FINAL_TREES = 50, 120
# Two scores tie within this many standard errors of their difference, or this share of 1 - score.
TIE_ERRORS, TIE_SHARE = 0.25, 0.01

Fold = tuple[Weighted, Weighted]
# Candidates that are tried in turn, for as long as each does better than the one before.
Ladder = list[Learner]


@dataclass(frozen=True, eq=False)
class Entry:
    """The best candidate of one kind."""

    kind: str
    learner: Learner
    score: Estimate  # on the validation rows of all folds together
    tried: int  # how many candidates it was chosen from


def parts(problem: Problem) -> list[Fold]:
    """The rows to train on and to validate on. They are samples if the table is large."""
    rows = len(problem.train)
    found = folds.of(problem, 5 if rows <= FIVE_FOLDS else 3 if rows <= THREE_FOLDS else 4)
    limit = int(np.clip(MOST_CELLS / problem.X.shape[1], LEAST_ROWS, MOST_ROWS))
    return [
        (problem.among_training(inside).at_most(limit), problem.among_training(outside).at_most(limit))
        for inside, outside in (found if rows <= THREE_FOLDS else found[-1:])
    ]


def blocks(problem: Problem) -> np.ndarray | None:
    """A block number for each validation row. Related rows share one; see `intervals`."""
    rows = np.concatenate([outside.rows for _inside, outside in parts(problem)])
    return estimates.blocks_of(replace(problem, test=rows))


def measure(problem: Problem) -> str:
    """The id of the score that the candidates compete on."""
    if len(problem.classes) <= 2:
        return "auc" if problem.classes else "r2"
    return "accuracy" if estimates.rare_class(problem) is None else "balanced_accuracy"


def tuned(problem: Problem, kind: str, balanced: bool = False, log: bool = False) -> Entry:
    """The best candidate of one kind. If the target has a long tail, that one is also tried on its logarithm."""
    split, scores = parts(problem), dict[Learner, Estimate]()

    def value(learner: Learner) -> float:
        if learner not in scores:
            scores[learner] = _validated(problem, learner, split)
        return _merit(scores[learner])

    for ladder in _ladders(problem, kind, split):
        reached = -math.inf
        for candidate in ladder:
            if (now := value(replace(candidate, balanced=balanced, log=log))) <= reached:
                break
            reached = now
    if logarithm.is_promising(problem):
        value(replace(max(scores, key=value), log=True))
    best = max(scores, key=value)
    return Entry(
        kind, replace(best, trees=FINAL_TREES) if isinstance(best, Forest) else best, scores[best], len(scores)
    )


def _merit(score: Estimate) -> float:
    return score.value if math.isfinite(score.value) else -math.inf


def _validated(problem: Problem, learner: Learner, split: Sequence[Fold]) -> Estimate:
    models = [fits.trained(replace(problem, weights=inside.weights), learner, inside.rows) for inside, _out in split]
    held = [outside for _inside, outside in split]
    pairs = [(model, problem.X[outside.rows]) for model, outside in zip(models, held, strict=True)]
    y = np.concatenate([problem.y[outside.rows] for outside in held])
    if not problem.classes:
        return estimates.of_amounts(y, np.concatenate([model.predict(X) for model, X in pairs]))["r2"]
    judged = [fits.judged(model, X, len(problem.classes)) for model, X in pairs]
    predicted, decisions = (np.concatenate(part) for part in zip(*judged, strict=True))
    weights = np.concatenate([outside.row_weights for outside in held])
    return estimates.of_classes(y, predicted, decisions, weights)[measure(problem)]


def _ladders(problem: Problem, kind: str, split: Sequence[Fold]) -> list[Ladder]:
    rows, work = max(len(inside.rows) for inside, _outside in split), len(split) * problem.X.shape[1]
    match kind:
        case "linear":
            return [[Linear(1.0), Linear(10.0), Linear(100.0), Linear(1000.0)], [Linear(0.1)]]
        case "tree":
            leaf = int(np.clip(rows // 50, 1, 10))
            return [[Tree(depth, leaf) for depth in (2, 3)], [Tree(depth, leaf) for depth in (4, 6, 9)]]
        case "neighbours":
            return _neighbours(rows)
        case "svm":
            return _machines(problem, rows)
        case "forest":
            return _forests(problem, work)
    return _boosted(problem, len(split))


def _neighbours(rows: int) -> list[Ladder]:
    few = min(5, max(rows // 2, 1))
    return [[Neighbours(few), *(Neighbours(k) for k in (15, 45, 101) if 4 * k < rows)], [Neighbours(few, "distance")]]


def _forests(problem: Problem, work: int) -> list[Ladder]:
    """The forests to try. For amounts they look at a share of the columns, since all of them would be slow."""
    share = float(np.clip(rounded(10 / problem.X.shape[1], 1), 0.01, 1))
    extra, usual = ("auto", "auto") if problem.classes else (share, min(share, 0.4))
    ladder: Ladder = [Forest(MOST_DEPTH, leaf, TRIED_TREES, extra, extra=True) for leaf in (4, 1)]
    return [ladder, [Forest(MOST_DEPTH, 5, TRIED_TREES, usual)]] if work <= MUCH_WORK else [ladder[:1]]


def _machines(problem: Problem, rows: int) -> list[Ladder]:
    """RBF kernels, from smooth to sharp. A larger C takes the solver longer."""

    def machine(C: float, sharpness: float) -> Learner:
        gamma = float(np.clip(rounded(sharpness * problem.scale_gamma), *tuning.GAMMA_RANGE))
        return (svm.Settings if problem.classes else svr.Settings)(C=C, gamma="scale" if sharpness == 1 else gamma)

    if rows > MANY_FOR_SVM:
        return [[machine(1.0, 1)]]
    return [[machine(1.0, sharpness) for sharpness in (0.2, 1, 5, 25)], [machine(10.0, one) for one in (0.2, 1, 5)]]


def _boosted(problem: Problem, fold_count: int) -> list[Ladder]:
    """The boosted trees to try. With more than two classes, each round grows a tree for every class."""
    trees_a_round = len(problem.classes) if len(problem.classes) > 2 else 1
    work = fold_count * max(problem.X.shape[1], COST_OF_A_TREE) * trees_a_round
    if work > TOO_MUCH_WORK:
        raise UserError("There are too many columns or classes to try this quickly.")
    columns = 0.4 if problem.X.shape[1] > 4 else 1.0
    ladder: Ladder = [
        Boosting(2, 10, 120, 0.1, columns),
        Boosting(4, 10, 120, 0.06, columns),
        Boosting(6, 5, 200, 0.08, columns),
    ]
    if work > MUCH_WORK:
        return [ladder[:1]]
    return [ladder if trees_a_round == 1 else ladder[:2]]


def leader(entries: Sequence[Entry]) -> Entry:
    return max(entries, key=lambda entry: _merit(entry.score))


def winner(problem: Problem, entries: Sequence[Entry]) -> Entry:
    """The simplest entry that ties with the leader."""
    best, related = leader(entries), blocks(problem)

    def ties(entry: Entry) -> bool:
        gap = best.score.minus(entry.score)
        near = max(TIE_ERRORS * math.sqrt(gap.variance(related)), TIE_SHARE * (1 - max(best.score.value, 0)))
        return entry is best or gap.value <= near

    return min(filter(ties, entries), key=lambda entry: KINDS.index(entry.kind))
